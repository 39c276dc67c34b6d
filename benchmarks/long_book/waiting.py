"""From Enter to the first word over HTTP, search included."""

import gc
import time
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from typing import Any

import psutil

from app.settings import MEGABYTE
from benchmarks.engine.report import Runs
from benchmarks.first_token import first_token
from benchmarks.long_book.opening import Opening
from benchmarks.long_book.serving import Server, served

_QUESTIONS_A_ROUND = 5
_KEY_S = 0.2
# As in the reader's drafts.js.
_STEADY_S, _FEWEST_CHARS = 1.0, 12
# The seconds between the question mark and Enter.
_WAYS = {"pasted": None, "typed": 0.0, "typed and read over": 2.0}


def measure(pdf: Path, opening: Opening, rounds: int) -> Iterator[tuple[str, float]]:
    """Each question is asked in every way, so that the machine's drift touches them alike."""
    questions = cycle(opening.questions)

    def body(question: str, path: str = "whole_book") -> dict[str, Any]:
        return {"question": question, "path": path, "scope": {"pages": [1, opening.last_page]}}

    for _ in range(rounds):
        with served(pdf) as server:
            server.client.request("DELETE", f"{server.route}/cache")
            yield "whole_book, cold", _wait_s(server, body(next(questions)))
            for question in islice(questions, _QUESTIONS_A_ROUND):
                for path in ("whole_book", "retrieval"):
                    for way, pause_s in _WAYS.items():
                        yield f"{path}, {way}", _wait_s(server, body(question, path), pause_s)
            yield "resident", psutil.Process().memory_info().rss / MEGABYTE
        with served(pdf) as server:
            yield "whole_book, after a restart", _wait_s(server, body(next(questions)))
        del server
        gc.collect()  # or its models would count towards the next round's memory


def summary(runs: Runs) -> str:
    lines = ["| Way | Seconds | Sooner than cold | Than pasted |", "|---|---|---|---|"]
    waits = {way: seconds for way, seconds in runs.items() if way != "resident"}
    for way, seconds in waits.items():
        cold_s, pasted_s = median(runs["whole_book, cold"]), median(runs[f"{way.partition(',')[0]}, pasted"])
        usual_s = median(seconds)
        spread = f"{usual_s:.2f} ({min(seconds):.2f}-{max(seconds):.2f})"
        lines.append(f"| {way} | {spread} | {cold_s / usual_s:.0f}× | {pasted_s / usual_s:.1f}× |")
    return "\n".join([*lines, f"\nAt most {max(runs['resident']):,.0f} MB were resident."])


def _wait_s(server: Server, body: dict[str, Any], pause_s: float | None = None) -> float:
    server.forget_searches()
    if pause_s is not None:
        _type_out(server, body)
        time.sleep(pause_s)
    return first_token(server.client, server.route, body)[0]


def _type_out(server: Server, body: dict[str, Any]) -> None:
    """Key by key, sending the drafts that the reader would."""
    question, sent_at, began = body["question"], 0.0, time.perf_counter()
    for count, key in enumerate(question, start=1):
        steady = key == " " and count > _FEWEST_CHARS and time.perf_counter() - sent_at >= _STEADY_S
        if steady or key == "?":
            sent_at = time.perf_counter()
            server.client.request("POST", f"{server.route}/draft", json=body | {"question": question[:count]})
        time.sleep(max(0, began + count * _KEY_S - time.perf_counter()))

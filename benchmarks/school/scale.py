"""Whether listing, asking and the telemetry summary slow down as a library grows tenfold.

A tenth of the requests is tried in two ways: a smaller school, and the same school when it was younger.
Each library has a real server, and every round goes to each in turn.

    python -m benchmarks.school.scale BOOK.pdf QUESTIONS.jsonl [--postgresql URL]
"""

import random
import time
from collections import defaultdict
from contextlib import ExitStack
from datetime import timedelta
from pathlib import Path
from statistics import median

import httpx
import typer

from app.assembly.core import open_core
from app.db import now
from app.evaluation.questions import read_questions
from benchmarks.school import stand_in
from benchmarks.school.library import add_books, add_requests
from benchmarks.school.serving import Postgresql, empty_library, served

_DAYS = 365
_SHARES = {"Full": (1, 1), "A tenth, over the year": (0.1, 1), "A tenth, over its last tenth": (0.1, 0.1)}
"""Of the books and requests, and of the days."""


def requests_to(admin: httpx.Client, book_id: str, question: str) -> dict[str, httpx.Request]:
    week = {"since": (now() - timedelta(days=7)).isoformat()}
    body = {"question": question, "max_tokens": 1}
    return {
        "List books": admin.build_request("GET", "/v1/books"),
        "Ask": admin.build_request("POST", f"/v1/books/{book_id}/ask", json=body),
        "List requests": admin.build_request("GET", "/v1/telemetry/requests"),
        "Summary of all time": admin.build_request("GET", "/v1/telemetry/summary"),
        "Summary of a week": admin.build_request("GET", "/v1/telemetry/summary", params=week),
        "Summary of a book": admin.build_request("GET", "/v1/telemetry/summary", params={"book_id": book_id}),
    }


def main(
    book: Path,
    questions: Path,
    postgresql: Postgresql = None,
    books: int = 1000,
    requests: int = 1_000_000,
    rounds: int = 30,
) -> None:
    chance, known = random.Random(0), [each.question for each in read_questions(questions)]
    times_ms: defaultdict[str, defaultdict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    with ExitStack() as stack:
        decoder_url, libraries = stack.enter_context(stand_in.started()), {}
        for name, (size, age) in _SHARES.items():
            settings = stack.enter_context(empty_library(decoder_url, postgresql))
            with open_core(settings) as core:
                book_ids = add_books(core, book, round(size * books))
                add_requests(core, book_ids, round(size * requests), age * _DAYS)
            libraries[name] = stack.enter_context(served(settings)).admin, book_ids
        for number in range(rounds):
            question = chance.choice(known)
            for name, (admin, book_ids) in libraries.items():
                for measure, request in requests_to(
                    admin, book_ids[number % len(book_ids)], question
                ).items():
                    began = time.perf_counter()
                    admin.send(request).raise_for_status()
                    times_ms[measure][name].append(1000 * (time.perf_counter() - began))

    print(f"| | {' | '.join(_SHARES)} |\n{'|---' * (1 + len(_SHARES))}|")
    for measure, by_library in times_ms.items():
        full, *tenths = map(median, by_library.values())
        cells = (f"{tenth:.0f} ms ({full / tenth:.2f}×)" for tenth in tenths)
        print(f"| {measure} | {full:.0f} ms | {' | '.join(cells)} |")


if __name__ == "__main__":
    typer.run(main)

"""Time to first token on a running server, as a client sees it, search included.

Each round asks one question three ways, so that the machine's drift touches them alike: on a cold
prefix, on the same prefix after opening the book, and by retrieval, whose short prefix is warm.

    python benchmarks/first_token.py BOOK.pdf QUESTIONS.jsonl
"""

import json
import random
import time
from pathlib import Path
from statistics import median
from typing import Any

import typer

from app.settings import Settings
from bookwarm.client import Client, connect
from bookwarm.commands.add import ingest
from bookwarm.commands.ask import wait_until_warm
from bookwarm.commands.options import BearerToken, Url


def first_token(client: Client, route: str, question: str, path: str) -> tuple[float, dict[str, Any]]:
    """The seconds to the first token, and the answer's usage."""
    began = time.perf_counter()
    events = [
        (name, data, time.perf_counter() - began)
        for name, data in client.events(f"{route}/ask", {"question": question, "path": path, "max_tokens": 4})
    ]
    return next(seconds for name, _, seconds in events if name == "token"), events[-1][1]["usage"]


def main(
    pdf: Path,
    questions: Path,
    path: str = "whole_book",
    rounds: int = 5,
    url: Url = None,
    token: BearerToken = None,
) -> None:
    """QUESTIONS has one JSON object on each line, with a `question`."""
    lines = random.Random(0).sample(questions.read_text().splitlines(), rounds)
    times: dict[str, list[float]] = {"cold": [], "warm": [], "retrieval": []}
    with connect(Settings(), url, token) as client:
        route = f"/books/{ingest(client, pdf)['id']}"
        for question in (json.loads(line)["question"] for line in lines):
            client.call("DELETE", f"{route}/cache")
            seconds, usage = first_token(client, route, question, path)
            if usage["cached_tokens"]:
                raise SystemExit("The cold question found a cache. Is someone else using the book?")
            times["cold"].append(seconds)

            client.call("DELETE", f"{route}/cache")
            wait_until_warm(client, route, {"path": path})
            times["warm"].append(first_token(client, route, question, path)[0])
            times["retrieval"].append(first_token(client, route, question, "retrieval")[0])

    for name, runs in times.items():
        ratio = median(runs) / median(times["warm"])
        spread = f"{min(runs):.2f} to {max(runs):.2f}"
        print(f"{name:<10} median {median(runs):6.2f} s  ({spread})  {ratio:5.2f} x warm")


if __name__ == "__main__":
    typer.run(main)

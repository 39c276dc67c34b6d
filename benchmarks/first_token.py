"""Time to first token on a running server, as a client sees it, search included, and the KV that it takes.

Each round asks one question on every path, cold and then after opening the book, so that the machine's
drift touches them alike. Retrieval's short prefix is always warm.

    python benchmarks/first_token.py BOOK.pdf QUESTIONS.jsonl [--pages 3-16 --path whole_book --path refrag]
"""

import random
import time
from collections import defaultdict
from pathlib import Path
from statistics import median
from typing import Annotated, Any

import typer
from prometheus_client.parser import text_string_to_metric_families

from app.evaluation.questions import read_questions
from app.settings import MEGABYTE, Settings
from bookwarm import Client
from bookwarm.commands.add import ingest
from bookwarm.commands.ask import parse_scope, wait_until_warm
from bookwarm.commands.connecting import connect
from bookwarm.commands.options import BearerToken, Url

BUDGET_BYTES = 2048 * MEGABYTE


def first_token(client: Client, route: str, body: dict[str, Any]) -> tuple[float, dict[str, Any]]:
    """The seconds to the first token, and the answer."""
    began = time.perf_counter()
    events = [
        (name, data, time.perf_counter() - began)
        for name, data in client.events(f"{route}/ask", body | {"max_tokens": 4})
    ]
    return next(seconds for name, _, seconds in events if name == "token"), events[-1][1]


def _of_prefix(answer: dict[str, Any]) -> int:
    return int(answer["usage"]["cached_tokens"] - (answer["usage"]["spliced_tokens"] or 0))


def gauge(client: Client, name: str) -> float:
    """One of the server's Prometheus metrics, which are not JSON, so the client has no call for them."""
    response = client._http.get(f"{client.url}/metrics").raise_for_status()
    families = text_string_to_metric_families(response.text)
    return next(family.samples[0].value for family in families if family.name == name)


def kv_set_aside(client: Client) -> float:
    return gauge(client, "bookwarm_kv_cache_bytes")


def main(
    pdf: Path,
    questions: Path,
    path: Annotated[list[str] | None, typer.Option(help="whole_book by default. May be repeated.")] = None,
    pages: Annotated[str | None, typer.Option(metavar="FIRST-LAST")] = None,
    rounds: int = 5,
    url: Url = None,
    token: BearerToken = None,
) -> None:
    """Ratios are to the first path, warm."""
    paths, scope = path or ["whole_book"], parse_scope(pages, None)
    asked = [
        known.question
        for known in read_questions(questions)
        if not scope or all(scope["pages"][0] <= page <= scope["pages"][1] for page in known.pages)
    ]
    times: defaultdict[str, list[float]] = defaultdict(list)
    cached: dict[str, int] = {}
    set_aside: dict[str, float] = {}
    with connect(Settings(), url, token) as client:
        route = f"/books/{ingest(client, pdf)['id']}"
        for question in random.Random(0).sample(asked, rounds):
            for name in paths:
                arm = {"path": name, "scope": scope}
                client.request("DELETE", f"{route}/cache?keep_stored=true")
                before = kv_set_aside(client)
                wait_until_warm(client, route, arm)
                set_aside[name] = kv_set_aside(client) - before
                seconds, answer = first_token(client, route, arm | {"question": question})
                times[f"{name}, warm"].append(seconds)
                cached[name] = _of_prefix(answer)

                client.request("DELETE", f"{route}/cache?keep_stored=true")
                seconds, answer = first_token(client, route, arm | {"question": question})
                if _of_prefix(answer):
                    raise SystemExit("The cold question found a cache. Is someone else using the book?")
                times[f"{name}, cold"].append(seconds)
            seconds, answer = first_token(
                client, route, {"path": "retrieval", "scope": scope, "question": question}
            )
            times["retrieval"].append(seconds)
        bytes_per_token = client.request("GET", "/calibration")["kv_bytes_per_token"]

    print(f"{answer['route']['scope_tokens']:,} tokens, {rounds} rounds")
    for name, runs in times.items():
        ratio = median(runs) / median(times[f"{paths[0]}, warm"])
        print(
            f"{name:<17} median {median(runs):6.2f} s  ({min(runs):.2f} to {max(runs):.2f})  {ratio:5.2f} x"
        )
    for name in paths if bytes_per_token else []:
        positions = cached[name] - _of_prefix(answer)
        book_mb = positions * bytes_per_token / MEGABYTE
        print(
            f"{name:<17} the book is {positions:,} positions, {book_mb:.1f} MB; "
            f"with instructions and room to answer, {set_aside[name] / MEGABYTE:.1f} MB, "
            f"so {BUDGET_BYTES // set_aside[name]:.0f} stay warm in 2 GB"
        )


if __name__ == "__main__":
    typer.run(main)

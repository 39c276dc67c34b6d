"""From Enter to the first word over HTTP, search included, behind a long run of a book's pages.

    python -m benchmarks.waiting BOOK.pdf QUESTIONS.jsonl --pages 1-60 [--rounds 5]

It starts its own server on the data folder, so that it can restart it, and forgets that book's cache. Each
round asks one question in every way, so that the machine's drift touches them alike. Cold is timed once.
"""

import logging
import random
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median
from typing import Annotated, Any

import httpx
import psutil
import typer

from app.evaluation.questions import read_questions
from app.settings import MEGABYTE, Settings
from app.telemetry.logs import configure_logging
from benchmarks.first_token import first_token
from bookwarm import wiring
from bookwarm.client import Client
from bookwarm.commands.add import ingest
from bookwarm.commands.ask import parse_scope

KEY_S = 0.2
# As in the reader's drafts.js.
STEADY_S, FEWEST_CHARS = 1.0, 12
READING_OVER_S = 2.0
"""How long a learner who checks their question takes before Enter."""


@contextmanager
def server() -> Iterator[tuple[Client, Callable[[], None]]]:
    """Its client, and what makes it forget its searches, or each way would gain by the one before it."""
    settings, listener = Settings(prewarm="open"), wiring.bind("127.0.0.1", 0)
    configure_logging(settings.log_format, logging.ERROR)
    with wiring.serving(settings, listener) as services, ExitStack() as stack:
        token = stack.enter_context(services.core.accounts.temporary_admin_token())
        headers = {"Authorization": f"Bearer {token}"}
        http = httpx.Client(base_url=wiring.url_of(listener), headers=headers, timeout=None, trust_env=False)

        def forget_searches() -> None:
            finder = services.tutoring.finder
            for model in filter(None, (finder.reranker, finder.extractor)):
                vars(model)["_remembered"].cache_clear()

        yield Client(stack.enter_context(http)), forget_searches


def type_out(client: Client, route: str, body: dict[str, Any]) -> None:
    """Key by key, sending the drafts that the reader would. Returns when Enter is due."""
    question, sent_at, began = body["question"], 0.0, time.perf_counter()
    for count, key in enumerate(question, start=1):
        steady = key == " " and count > FEWEST_CHARS and time.perf_counter() - sent_at >= STEADY_S
        if steady or key == "?":
            sent_at = time.perf_counter()
            client.call("POST", f"{route}/draft", json=body | {"question": question[:count]})
        time.sleep(max(0, began + count * KEY_S - time.perf_counter()))


def main(
    pdf: Path,
    questions: Path,
    pages: Annotated[str, typer.Option(metavar="FIRST-LAST")],
    rounds: int = 5,
) -> None:
    scope = parse_scope(pages, None)
    assert scope
    first, last = scope["pages"]
    inside = [q.question for q in read_questions(questions) if first <= min(q.pages) <= max(q.pages) <= last]
    cold, restarted, *asked = random.Random(0).sample([q for q in inside if q.endswith("?")], rounds + 2)
    times: defaultdict[str, list[float]] = defaultdict(list)

    def body(question: str, path: str = "whole_book") -> dict[str, Any]:
        return {"question": question, "path": path, "scope": scope, "max_tokens": 4}

    with server() as (client, forget_searches):
        route = f"/books/{ingest(client, pdf)['id']}"
        client.call("DELETE", f"{route}/cache")
        seconds, answer = first_token(client, route, body(cold))
        times["whole_book, cold"].append(seconds)
        for question in asked:
            for path in ("whole_book", "retrieval"):
                for way, wait_s in (("pasted", None), ("typed", 0), ("typed and read over", READING_OVER_S)):
                    forget_searches()
                    if wait_s is not None:
                        type_out(client, route, body(question, path))
                        time.sleep(wait_s)
                    times[f"{path}, {way}"].append(first_token(client, route, body(question, path))[0])
        resident_mb = psutil.Process().memory_info().rss / MEGABYTE
    with server() as (client, _):
        times["whole_book, after a restart"].append(first_token(client, route, body(restarted))[0])

    print(
        f"{answer['usage']['prompt_tokens']:,} prompt tokens, {rounds} rounds, {resident_mb:,.0f} MB resident"
    )
    print("| Way | Seconds | Sooner than cold | Than pasted |\n|---|---|---|---|")
    for name, runs in times.items():
        cold_s, pasted_s = times["whole_book, cold"][0], median(times[f"{name.partition(',')[0]}, pasted"])
        spread = f"{median(runs):.2f} ({min(runs):.2f}-{max(runs):.2f})"
        print(f"| {name} | {spread} | {cold_s / median(runs):.0f}× | {pasted_s / median(runs):.1f}× |")


if __name__ == "__main__":
    typer.run(main)

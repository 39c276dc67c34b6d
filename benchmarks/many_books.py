"""The first token of thirty learners who read ten books, when memory cannot keep them all warm as text.

The books are ten runs of one PDF's pages. All are warmed first, so what memory drops comes back from disk.

    BOOKWARM_KV_CACHE_MB=400 python -m benchmarks.many_books BOOK.pdf QUESTIONS.jsonl --tokens 8000
"""

import random
from pathlib import Path
from statistics import median, quantiles
from typing import Any

import typer

from app.evaluation.questions import read_questions
from app.settings import MEGABYTE, Settings
from benchmarks.first_token import first_token, kv_set_aside
from bookwarm.commands.add import ingest
from bookwarm.commands.ask import wait_until_warm
from bookwarm.commands.connecting import connect
from bookwarm.commands.options import BearerToken, Url

BOOKS, LEARNERS_OF_EACH = 10, 3


def main(pdf: Path, questions: Path, tokens: int = 8000, url: Url = None, token: BearerToken = None) -> None:
    known, chance = read_questions(questions), random.Random(0)
    with connect(Settings(), url, token) as client:
        book = ingest(client, pdf)
        route, pages_each = f"/books/{book['id']}", book["pages"] * tokens // book["tokens"]
        if not 0 < BOOKS * pages_each <= book["pages"]:
            raise typer.BadParameter(
                f"{pdf} does not hold {BOOKS} books of that length", param_hint="--tokens"
            )
        asked: list[dict[str, Any]] = []
        for first in range(1, BOOKS * pages_each, pages_each):
            pages = range(first, first + pages_each)
            about = [k.question for k in known if k.pages and all(page in pages for page in k.pages)]
            scope = {"pages": [pages[0], pages[-1]]}
            asked += [{"question": words, "scope": scope} for words in chance.sample(about, LEARNERS_OF_EACH)]
        scopes = [body["scope"] for body in asked[::LEARNERS_OF_EACH]]
        chance.shuffle(asked)

        # Searches are remembered, so each is made once beforehand, or the first path alone would pay for it.
        for body in asked:
            first_token(client, route, body | {"path": "retrieval"})
        for path in ("whole_book", "refrag", "retrieval"):
            client.request("DELETE", f"{route}/cache?keep_stored=true")
            for scope in scopes:
                wait_until_warm(client, route, {"path": path, "scope": scope})
            waits_s = [first_token(client, route, body | {"path": path})[0] for body in asked]
            slow_s, kv_mb = quantiles(waits_s, n=10)[-1], kv_set_aside(client) / MEGABYTE
            print(f"{path:<11} median {median(waits_s):.2f} s, p90 {slow_s:.2f} s, {kv_mb:.0f} MB of KV")


if __name__ == "__main__":
    typer.run(main)

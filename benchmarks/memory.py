"""A running server's resident memory with several books warm, and as it answers question after question.

Each book's questions are in a .jsonl beside it. One that is too long to warm has its opening pages warmed.
Every third question follows on in a conversation.

    python benchmarks/memory.py BOOK.pdf BOOK.pdf BOOK.pdf
"""

import random
from itertools import cycle
from pathlib import Path
from typing import Any

import typer

from app.evaluation.questions import read_questions
from app.settings import MEGABYTE, Settings
from benchmarks.first_token import gauge, kv_set_aside
from bookwarm import Client
from bookwarm.commands.add import ingest
from bookwarm.commands.ask import wait_until_warm
from bookwarm.commands.connecting import connect
from bookwarm.commands.options import BearerToken, Url

OPENING_TOKENS = 6500
REPORT_EVERY = 60


def report(client: Client, moment: str) -> None:
    resident, kv = gauge(client, "process_resident_memory_bytes"), kv_set_aside(client)
    print(f"{moment:<20} {resident / MEGABYTE:6.0f} MB resident, of which {kv / MEGABYTE:.0f} MB is KV")


def warmed(client: Client, pdf: Path) -> tuple[str, dict[str, Any] | None, list[str]]:
    """The book's route, the scope that is warm, and questions about that scope."""
    book = ingest(client, pdf)
    route, last_page, scope = f"/books/{book['id']}", book["pages"], None
    if client.request("GET", f"{route}/route")["path"] == "retrieval":
        last_page = last_page * OPENING_TOKENS // book["tokens"]
        scope = {"pages": [1, last_page]}
    wait_until_warm(client, route, {"scope": scope})
    known = read_questions(pdf.with_suffix(".jsonl"))
    return route, scope, [each.question for each in known if max(each.pages) <= last_page]


def main(pdfs: list[Path], count: int = 300, url: Url = None, token: BearerToken = None) -> None:
    chance = random.Random(0)
    with connect(Settings(), url, token) as client:
        books = cycle([warmed(client, pdf) for pdf in pdfs])
        report(client, f"{len(pdfs)} books warm")
        for number in range(count):
            if number % 3 == 0:
                (route, scope, questions), conversation_id = next(books), None
            body = {"question": chance.choice(questions), "scope": scope, "max_tokens": 48}
            answer = client.request("POST", f"{route}/ask", json=body | {"conversation_id": conversation_id})
            conversation_id = answer["conversation_id"] if number % 3 == 1 else None
            if (number + 1) % REPORT_EVERY == 0:
                report(client, f"{number + 1} questions")


if __name__ == "__main__":
    typer.run(main)

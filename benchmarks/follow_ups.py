"""How often a follow-up's page is among the first three citations, with its conversation and without.

Each line of the file has a `book` (a file name), a `question`, a `follow_up`, and the `pages` that answer
the follow-up. `conversations.jsonl` holds 30, model-labelled: 14 about the reference book of
docs/measurements.md, 6 about its stories, and 10 about Think Python.

    python benchmarks/follow_ups.py benchmarks/conversations.jsonl BOOK.pdf...
"""

import json
from pathlib import Path

import typer

from app.settings import Settings
from bookwarm import Answer, Client
from bookwarm.commands.add import ingest
from bookwarm.commands.connecting import connect
from bookwarm.commands.options import BearerToken, Url


def ask(client: Client, book_id: str, question: str, conversation_id: str | None = None) -> Answer:
    return client.ask(question, book_id, conversation_id=conversation_id, max_tokens=48)


def cites(answer: Answer, pages: list[int]) -> bool:
    return any(citation.page in pages for citation in answer.citations[:3])


def main(conversations: Path, books: list[Path], url: Url = None, token: BearerToken = None) -> None:
    """Conversations about other books than those given are left out."""
    names = {book.name for book in books}
    lines = [json.loads(line) for line in conversations.read_text(encoding="utf-8").splitlines()]
    if not (lines := [line for line in lines if line["book"] in names]):
        raise typer.BadParameter("none of the conversations is about these books")
    in_context = alone = 0
    with connect(Settings(), url, token) as client:
        ids = {book.name: ingest(client, book)["id"] for book in books}
        for line in lines:
            book_id, follow_up, pages = ids[line["book"]], line["follow_up"], line["pages"]
            answer = ask(client, book_id, follow_up, ask(client, book_id, line["question"]).conversation_id)
            in_context += cites(answer, pages)
            alone += cites(ask(client, book_id, follow_up), pages)
            verdict = "found " if cites(answer, pages) else "missed"
            typer.echo(f"{verdict} {line['question']} {follow_up} -> {answer.answer}")
    typer.echo(f"Of {len(lines)}: {in_context} in their conversations, {alone} when asked alone.")


if __name__ == "__main__":
    typer.run(main)

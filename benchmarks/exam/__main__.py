"""Put the exam to a new library with default settings, and fail if too few replies are right.

Marks come from matching words, which cannot see a swapped comparison. Read the replies too.

    python -m benchmarks.exam [--bar N]
"""

import os
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

import typer

from app.evaluation.marks import mark
from app.evaluation.questions import KnownQuestion, read_questions
from app.tutor.schemas import Answer
from bookwarm import Book, Client, open_library

BOOK = Path(__file__).with_name("book.md")
QUESTIONS = Path(__file__).with_name("questions.jsonl")
BAR = 9


def main(bar: Annotated[int, typer.Option(help="The fewest right replies that pass.")] = BAR) -> None:
    sit(bar)


def sit(bar: int, **settings: Any) -> None:
    """Prints each question, its reply and the score. Under the `bar`, it exits with 1."""
    # A variable could change the model, or lead to a real library's database.
    for name in [name for name in os.environ if name.upper().startswith("BOOKWARM_")]:
        del os.environ[name]
    questions = read_questions(QUESTIONS)
    with TemporaryDirectory() as folder, open_library(folder, **settings) as client:
        book = client.add(BOOK)
        client.warm(book)
        model = client.request("GET", "/calibration")["model"]
        score = sum(_is_answered(client, book, known) for known in questions)
    print(f"{score} of {len(questions)} right with {model}. The bar is {bar}.")
    if score < bar:
        raise typer.Exit(1)


def _is_answered(client: Client, book: Book, known: KnownQuestion) -> bool:
    conversation_id = None
    for question in [*known.earlier, known.as_typed]:
        body = {"question": question, "conversation_id": conversation_id}
        reply = Answer.model_validate(client.request("POST", f"/books/{book.id}/ask", json=body))
        conversation_id = reply.conversation_id
        print(f"Q: {question}\nA: {reply.answer}")
    right = mark(known, reply).right
    print(f"{'Right' if right else 'WRONG'} ({known.kind}, {reply.route.path}).", end=" ")
    print(f"The book: {known.context}\n", flush=True)
    return right


if __name__ == "__main__":
    typer.run(main)

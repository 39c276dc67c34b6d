"""The words around a book and a question.

Every path uses this one template, and a REFRAG adapter is trained in it. Nothing personal or
time-dependent may enter `opening`, or no cached prefix would be used twice.
"""

from collections.abc import Sequence

from models.messages import Message, Vectors

NOTHING_FOUND = "I found nothing in the book about that. Try other words, or a wider scope."

_INSTRUCTIONS = (
    "You are a tutor. Answer each question from the book's excerpts that come with it. Be brief and exact."
)

# A small model follows examples better than instructions, and in the cached prefix they cost
# nothing per question. The facts in them are made up or commonplace.
_EXAMPLES = [
    (
        [
            "The harbour wall at Kelmouth, begun in 1794, was finished in 1811 by the engineer Ada Thorne.",
            "A storm destroyed the old pier in 1790.",
        ],
        "Who finished the harbour wall?",
        "Ada Thorne.",
    ),
]


def opening(book: str | Vectors | None) -> tuple[Message, ...]:
    """The instructions, the book as text, as vectors or not at all, and the worked examples."""
    system = (_INSTRUCTIONS,) if book is None else (_INSTRUCTIONS, "\n\nThe book:\n", book)
    messages = [Message("system", system)]
    for excerpts, question, answer in _EXAMPLES:
        messages += [question_turn(excerpts, question), Message.of("assistant", answer)]
    return tuple(messages)


def question_turn(excerpts: Sequence[str], question: str) -> Message:
    quoted = "\n".join(excerpts) or "(none)"
    return Message.of("user", f"Excerpts:\n{quoted}\n\nQuestion: {question}")


def past_turn(question: str, answer: str) -> list[Message]:
    """Without its excerpts, which would cost many times as much as what was made of them."""
    return [Message.of("user", f"Question: {question}"), Message.of("assistant", answer)]

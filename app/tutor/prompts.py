"""The words around a book and a question.

Every path uses this one template, and a REFRAG adapter is trained in it. Nothing personal or
time-dependent may enter `opening`, or no cached prefix would be used twice.
"""

from collections.abc import Sequence

from models.messages import Message, Vectors

NOTHING_FOUND = "I found nothing in the book about that. Try other words, or a wider scope."
UNSUPPORTED = "No passage in the book matches that, so do not rely on this: "

_INSTRUCTIONS = (
    "You are a tutor. Answer each question from the book's excerpts that come with it. Be brief and exact."
)

# A small model follows examples better than instructions, and in the cached prefix they cost
# nothing per question. Their facts are made up or commonplace. None shows a refusal, because the
# default model then refuses questions that its excerpts do answer.
_EXAMPLES = [
    (
        [
            "The harbour wall at Kelmouth, begun in 1794, was finished in 1811 by the engineer Ada Thorne.",
            "A storm destroyed the old pier in 1790.",
        ],
        "Who finished the harbour wall?",
        "Ada Thorne finished it.",
    ),
    (
        [
            "Yeast feeds on the sugar in dough and gives off carbon dioxide. "
            "The gas is trapped by gluten, so the dough swells.",
            "Salt slows the yeast down.",
        ],
        "Why does dough rise?",
        "Yeast gives off carbon dioxide, and gluten traps the gas.",
    ),
    (
        ["Of the 640 seedlings planted, 410 survived the first winter, and 95 of those bore fruit."],
        "How many seedlings survived the winter?",
        "410 of them survived.",
    ),
    (
        [
            "A queue is a collection in which items leave in the order that they arrived.",
            "Printers keep their jobs in a queue.",
        ],
        "What is a queue?",
        "It is a collection in which items leave in the order that they arrived.",
    ),
]


def opening(*book: str | Vectors) -> tuple[Message, ...]:
    """The instructions, the book as text, as vectors or not at all, and the worked examples."""
    system = (_INSTRUCTIONS, "\n\nThe book:\n", *book) if book else (_INSTRUCTIONS,)
    messages = [Message("system", system)]
    for excerpts, question, answer in _EXAMPLES:
        messages += [question_turn(excerpts, question), Message.of("assistant", answer)]
    return tuple(messages)


def question_turn(excerpts: Sequence[str], question: str) -> Message:
    """`excerpts` come best first. The best is put last, where a small model heeds it most."""
    quoted = "\n".join(reversed(excerpts)) or "(none)"
    return Message.of("user", f"Excerpts:\n{quoted}\n\nQuestion: {question}")


def bare_question(question: str) -> Message:
    return Message.of("user", f"Question: {question}")


def past_turn(question: str, answer: str) -> list[Message]:
    """Without its excerpts, which would cost many times as much as what was made of them."""
    return [bare_question(question), Message.of("assistant", answer)]

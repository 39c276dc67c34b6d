"""The words around a book and a question.

Every path and every mode uses one opening, and a REFRAG adapter is trained behind it. Nothing personal or
time-dependent may enter it, or no cached prefix would be used twice.

A small model follows examples better than instructions. Their facts are made up or commonplace.
"""

from collections.abc import Sequence

from app.tutor.methods import framing
from models.messages import Message, Vectors

BLANK = "____"
TURN_MARKUP_TOKENS = framing.TURN_MARKUP_TOKENS

_INSTRUCTIONS = (
    "You are a tutor. Answer each question from the book's excerpts that come with it. Be brief and exact."
)

# In the cached prefix these cost nothing per question. None shows a refusal, because a very small model
# then refuses questions that its excerpts do answer. Each is excerpts, question, key words and answer.
_EXAMPLES = [
    (
        ["The harbour wall at Kelmouth, begun in 1794, was finished in 1811 by the engineer Ada Thorne."],
        "Who finished the harbour wall?",
        "Ada Thorne",
        "It was finished by the engineer Ada Thorne.",
    ),
    (
        ["Yeast gives off carbon dioxide. The gas is trapped by gluten, so the dough swells."],
        "Why does dough rise?",
        "gas is trapped by gluten",
        "It rises because yeast gives off carbon dioxide, and the gas is trapped by gluten.",
    ),
    (
        ["When the miller saw the empty sack he grew pale, and he ran to the castle to tell the king."],
        "What did the miller do when he saw the empty sack?",
        "ran to the castle",
        "He grew pale, and he ran to the castle to tell the king.",
    ),
    (
        ["Of the 640 seedlings planted, 410 survived the first winter, and 95 of those bore fruit."],
        "How many seedlings survived the winter?",
        "410",
        "410 of the seedlings survived.",
    ),
    (
        ["A queue is a collection in which items leave in the order that they arrived."],
        "What is a queue?",
        "a collection",
        "It is a collection in which items leave in the order that they arrived.",
    ),
]


def opening(*book: str | Vectors) -> tuple[Message, ...]:
    """The instructions, the book as text, as vectors or not at all, and the worked examples."""
    system = (_INSTRUCTIONS, "\n\nThe book:\n", *book) if book else (_INSTRUCTIONS,)
    messages = [Message("system", system)]
    for excerpts, question, key_words, answer in _EXAMPLES:
        messages += [question_turn(excerpts, question, key_words), Message.of("assistant", answer)]
    return tuple(messages)


def question_turn(excerpts: Sequence[str], question: str, key_words: str = "") -> Message:
    """`excerpts` come best first. The best is put last, where a small model heeds it most."""
    quoted = "\n".join(reversed(excerpts)) or "(none)"
    pointer = f"\nKey words: {key_words}" if key_words else ""
    return Message.of("user", f"Excerpts:\n{quoted}\n\nQuestion: {question}{pointer}")


def bare_question(question: str) -> Message:
    return Message.of("user", f"Question: {question}")


def past_turn(question: str, answer: str) -> list[Message]:
    """Without its excerpts, which would cost many times as much as what was made of them."""
    return [bare_question(question), Message.of("assistant", answer)]


FRAMING = framing.Framing(
    "guided",
    opening,
    page_text=lambda page: page.running_text,
    past_turn=past_turn,
    bare_request=lambda question: question_turn([], question),
    fact_request=question_turn,
    answer_tokens=200,
    uses_expansion_policy=True,
)

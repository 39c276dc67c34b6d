"""What the decoder is asked for besides an answer.

These follow the cached prefix, which is the same for all of them. Each brings its own worked examples.
"""

from collections.abc import Sequence

from app.tutor.methods.guided.prompts import BLANK
from models.messages import Message

_BEES = (
    "Foraging bees carry pollen from flower to flower. This transfer fertilises the plants, which is a "
    "precondition of their setting fruit."
)
_TIDES = "The tides are caused chiefly by the pull of the moon."
_LEVER = "The point on which a lever turns is called the fulcrum."


def explanation(excerpts: Sequence[str], question: str, key_words: str = "") -> list[Message]:
    def ask(text: str, question: str, key_words: str) -> str:
        pointer = f"\nKey words: {key_words}" if key_words else ""
        return (
            f"Text:\n{text}\n\nQuestion: {question}{pointer}\nExplain in simple words, from the text alone."
        )

    plainly = (
        "Bees carry pollen from one flower to another. Plants need that pollen to make fruit. "
        "So without bees, there would be little fruit."
    )
    example = ask(_BEES, "Why do orchards need bees?", "carry pollen" * bool(key_words))
    return _after([(example, plainly)], ask("\n".join(excerpts), question, key_words))


def summary(excerpts: Sequence[str], *, simply: bool) -> list[Message]:
    def ask(text: str) -> str:
        return f"Text:\n{text}\n\nState the main point of this text in one {'simple ' * simply}sentence."

    point = "Bees carry pollen between flowers, which lets plants set fruit."
    return _after([(ask(_BEES), point)], ask("\n".join(excerpts)))


def hint(excerpts: Sequence[str], question: str) -> list[Message]:
    """The excerpts have their answer struck out."""

    def ask(text: str, question: str) -> str:
        return f"Text: {text}\nA pupil asks: {question}\nDo not answer. Ask one question that guides them."

    examples = [
        (
            ask(_TIDES.replace("the moon", BLANK), "What makes the sea rise and fall?"),
            "Tides come from a pull. What could be big enough to pull on a whole sea?",
        ),
        (
            ask(_BEES.replace("pollen", BLANK), "How do bees help plants?"),
            "Think of a bee going from flower to flower. What might it carry with it?",
        ),
    ]
    return _after(examples, ask("\n".join(excerpts), question))


def quiz(excerpts: Sequence[str], answer: str) -> list[Message]:
    def ask(text: str, answer: str) -> str:
        return f"Text: {text}\nWrite a quiz question whose answer is: {answer}"

    examples = [
        (ask(_TIDES, "the moon"), "The pull of what chiefly causes the tides?"),
        (ask("The bridge at Orlesk was opened in 1902.", "1902"), "When was the bridge at Orlesk opened?"),
        (ask(_LEVER, "fulcrum"), "What is the point on which a lever turns called?"),
    ]
    return _after(examples, ask(" ".join(excerpts), answer))


def _after(examples: Sequence[tuple[str, str]], request: str) -> list[Message]:
    shown = [(Message.of("user", asked), Message.of("assistant", reply)) for asked, reply in examples]
    return [*(message for pair in shown for message in pair), Message.of("user", request)]

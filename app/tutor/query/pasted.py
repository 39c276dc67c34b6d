"""Read a pasted test question: multiple choice, or a sentence with a blank."""

import re
from dataclasses import dataclass
from string import ascii_uppercase

_LABEL = re.compile(r"(?:^|(?<=[\s?:]))\(?([A-Ha-h])(?:[.)]|:(?=\s)|(?<=\n.)(?= - |\t))[ \t-]*", re.MULTILINE)
_ASKS = re.compile(r"\?\s*$|^(?:explain|describe|why|how|what|which|compare|list|name)\b", re.IGNORECASE)
_FEWEST_IN_A_LINE = 3

# Not in a name in code, nor after a whole question, where a worksheet leaves room for the answer.
_BLANK = r"(?<!\w)_{3,}(?!\w)"
_GAP = re.compile(rf"[^\s.?:_][ \t]*{_BLANK}|{_BLANK}[^\w\n]*[^\W_]")
_INSTRUCTION = re.compile(
    r"[^_.?:\n]*\b(?:fill in|the (?:blank|gap)s?(?=[.?:\n])|missing (?:word|term)"
    r"|complete th\w+ (?:sentence|statement|following))[^_.?:\n]*[.?:\n]",
    re.IGNORECASE,
)
_QUOTES = '"“” \t\r\n'


@dataclass(frozen=True)
class MultipleChoice:
    stem: str
    options: tuple[str, ...]

    @classmethod
    def read(cls, question: str) -> "MultipleChoice | None":
        """The options may be lettered in any usual way, and stand on one line or on their own."""
        labels: list[re.Match[str]] = []
        for label in _LABEL.finditer(question):
            if label[1].upper() == ascii_uppercase[len(labels)]:
                labels.append(label)
            elif label[1].upper() == "A" and len(labels) == 1:  # the first was a word, as in "vitamin A."
                labels = [label]
        on_own_lines = all(question[: label.start()].rstrip(" \t").endswith("\n") for label in labels)
        if len(labels) < (2 if on_own_lines else _FEWEST_IN_A_LINE):
            return None
        ends = [*(label.start() for label in labels[1:]), len(question)]
        options = [
            question[label.end() : end].strip(" \t\r\n,;") for label, end in zip(labels, ends, strict=True)
        ]
        options[-1], _, afterword = options[-1].partition("\n")
        stem = f"{question[: labels[0].start()].strip()} {afterword.strip()}".strip()
        # The lettered parts of one exercise are each to be answered, not chosen among.
        if not stem or not all(options) or all(map(_ASKS.search, options)):
            return None
        return cls(stem, tuple(" ".join(option.split()) for option in options))

    @property
    def lettered(self) -> list[str]:
        return [f"{letter}. {option}" for letter, option in zip(ascii_uppercase, self.options, strict=False)]

    def __str__(self) -> str:
        return "\n".join([self.stem, *self.lettered])


def gapped_in(question: str) -> str:
    """The words around the blank, or nothing if there is none.

    An instruction to fill it is left out. Searched for, it would find whatever the book says of blanks.
    """
    if not _GAP.search(question):
        return ""
    instruction = _INSTRUCTION.match(question)
    return question[instruction.end() if instruction else 0 :].strip(_QUOTES)

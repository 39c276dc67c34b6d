"""Look up what a book numbers: "Exercise 2.3", "Fig. 4.1", "table 2"."""

import re
from dataclasses import dataclass
from itertools import takewhile

from app.books.layout import Kind, Layout

_NOUNS = {
    "exercise": "exercise|ex|problem|question",
    "figure": "figure|fig",
    "table": "table|tab",
    "example": "example",
    "listing": "listing",
    "equation": "equation|eqn?",
    "theorem": "theorem|thm",
    "definition": "definition",
    "box": "box",
}
_NUMBER = r"(?P<number>(?:[A-Z]\.)?\d{1,3}(?:[.\-–]\d{1,3})*)(?![.\-–]?\d)"
_NOUN = "|".join(f"(?P<{noun}>{ways})" for noun, ways in _NOUNS.items())
_NAMED = re.compile(
    rf"\b(?:{_NOUN})\.?\s*(?:no\.?\s*|#)?{_NUMBER}",
    re.IGNORECASE,
)
_BARE = re.compile(rf"{_NUMBER}[.)]? ")
_NO_REFERENCE = re.compile("for example", re.IGNORECASE)
_HEADS_PASTED = re.compile(r"(?:question|problem) [\d.]+[.:)]\s+\w", re.IGNORECASE)
_MOST_CHARS = 1500


@dataclass(frozen=True)
class Item:
    noun: str
    number: str

    @classmethod
    def named_in(cls, question: str) -> list["Item"]:
        """A label that heads a pasted question is a worksheet's, and "for example 3" names none."""
        named = (
            n for n in _NAMED.finditer(question) if not _NO_REFERENCE.match(question, max(0, n.start() - 4))
        )
        heading = _HEADS_PASTED.match(question)
        return list(dict.fromkeys(cls._of(n) for n in named if n.start() or not heading))

    @staticmethod
    def removed_from(question: str) -> str:
        return _NAMED.sub("", question)

    @classmethod
    def _of(cls, named: re.Match[str]) -> "Item":
        noun = next(noun for noun in _NOUNS if named[noun])
        return cls(noun, re.sub("[-–]", ".", named["number"].upper()))

    def __str__(self) -> str:
        return f"{self.noun} {self.number}"

    def pieces(self, layout: Layout, within: range) -> list[int]:
        """Its label and its body, from the first such among the pieces `within`. Empty if there is none."""
        first = next((n for n in within if self._labels(layout, n)), None)
        if first is None:
            return []
        body, chars = [first], 0
        for n in takewhile(lambda n: self._goes_on(layout, n), range(first + 1, len(layout.pieces))):
            if (chars := chars + len(layout.pieces[n].quote.text)) > _MOST_CHARS:
                break
            body.append(n)
        # A table's caption may stand under it.
        above = self.noun == "table" and layout.pieces[body[-1]].kind is not Kind.DISPLAY
        if above and first and layout.pieces[first - 1].kind is Kind.DISPLAY:
            return sorted({*layout.completed([first - 1]), *body})
        return body

    def _labels(self, layout: Layout, n: int) -> bool:
        piece = layout.pieces[n]
        if not piece.opens_line:
            return False
        if named := _NAMED.match(line := piece.quote.text):
            # "Figure 4.1 shows ..." only refers to it, and an entry in a list of figures has a leader.
            return (
                self._of(named) == self and not line[named.end() :].lstrip()[:1].islower() and "…" not in line
            )
        bare = (
            piece.exercise
            and self.noun == "exercise"
            and piece.kind is not Kind.HEADING
            and _BARE.match(line)
        )
        return bool(bare and bare["number"] == self.number)

    def _goes_on(self, layout: Layout, n: int) -> bool:
        piece = layout.pieces[n]
        if not piece.opens_line:
            return True
        bare = _BARE.match(piece.quote.text)
        begins_another = _NAMED.match(piece.quote.text) or (
            bare and bare["number"].count(".") == self.number.count(".")
        )
        if piece.kind is Kind.HEADING or (begins_another and self.noun != "table"):
            return False
        if self.noun == "figure":
            return False
        return piece.kind is not Kind.PROSE or piece.exercise or self.noun == "example"

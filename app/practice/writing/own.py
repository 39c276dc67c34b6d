"""The exercises that the book itself sets. It prints no answers beside them, so they have no key."""

import re
from collections.abc import Iterator
from itertools import groupby

from app.books.exercises import heads_exercises
from app.books.layout import Kind, Layout
from app.books.spans import Span
from app.practice.schemas import Card
from app.tutor.query.pasted import MultipleChoice
from app.tutor.schemas import Citation

_LABEL = re.compile(r"(?:exercise|problem|question) \d+(?:[.-]\d+)*(?:[.:]|$| (?-i:[^a-z]))", re.IGNORECASE)
_NUMBER = re.compile(r"\d+(?:\.\d+)*[.)] ")
_OPTION = re.compile(r"\(?[a-h][.)] ", re.IGNORECASE)
_PROMPT_CHARS = range(20, 1500)


def own_exercises(layout: Layout, span: Span) -> Iterator[Card]:
    def is_set(n: int) -> bool:
        piece = layout.pieces[n]
        return piece.exercise and piece.kind is not Kind.HEADING and not heads_exercises(piece.quote.text)

    for inside, run in groupby(layout.of_span(span), key=is_set):
        for pieces in _each(layout, list(run)) if inside else ():
            if len(prompt := layout.text_of(pieces)) in _PROMPT_CHARS:
                choice = MultipleChoice.read(prompt)
                yield Card(
                    kind="book",
                    prompt=choice.stem if choice else prompt,
                    expected="",
                    options=list(choice.options) if choice else [],
                    citation=Citation.of(layout.pieces[pieces[0]].quote),
                )


def _each(layout: Layout, run: list[int]) -> Iterator[list[int]]:
    """They begin at labels if the run has any, or else at numbers, or else at each new paragraph."""
    text = {n: layout.pieces[n].quote.text for n in run}
    lines = [n for n in run if layout.pieces[n].opens_line]
    starts = (
        [n for n in run if _LABEL.match(text[n])]
        or ([n for n in lines if _NUMBER.match(text[n])] if _NUMBER.match(text[run[0]]) else [])
        or [n for n in lines if not (_OPTION.match(text[n]) or text[n][0].islower())]
    )
    for start, stop in zip(starts, [*starts[1:], run[-1] + 1], strict=False):
        yield list(range(start, stop))

"""Evidence for a question about the whole book: a little from each place that treats its subject."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from app.books.layout import Kind, Layout
from app.index.words import terms
from app.retrieval.evidence import telling_share
from app.retrieval.passages import PassageSearch
from app.tutor.methods.open.evidence import FIRST_QUOTES, Excerpt, Gathering, Reading, Search

_HITS = 32
_SENTENCES_EACH = 2
# The best passage is read whole, since an author often gathers a subject in one place.
_WHOLE_SHARE = 0.25


def surveyed(engine: PassageSearch, gathering: Gathering, search: Search) -> Reading:
    """There is one excerpt for each section, and the decoder meets them in the book's order."""
    index, layout = gathering.book.index, gathering.book.layout

    def bearing(piece: int) -> float:
        return telling_share(index, search.words, terms(layout.pieces[piece].quote.text))

    hits = engine.hits(index, search.words, search.rows, _HITS, gathering.passage_text)
    if hits:
        gathering.take(gathering.pieces(hits[0].row), _WHOLE_SHARE)
    quotes = []
    for hit in hits:
        prose = [n for n in gathering.pieces(hit.row) if layout.pieces[n].kind is not Kind.DISPLAY]
        best = sorted(filter(gathering.is_quotable, prose), key=bearing, reverse=True)[:_SENTENCES_EACH]
        if best and gathering.take(best, 1):
            quotes.append(layout.pieces[best[0]].quote)
    reading = gathering.reading()
    return replace(
        reading,
        excerpts=_by_section(layout, gathering.taken)[::-1],
        quotes=list(dict.fromkeys(quotes or reading.sentences))[:FIRST_QUOTES],
        hits=hits,
    )


def _by_section(layout: Layout, pieces: Sequence[int]) -> list[Excerpt]:
    """Two sections may have one title, so a new page begins a new excerpt too."""
    places = groupby(pieces, lambda n: (layout.pieces[n].quote.label, layout.title_over(n)))
    return [Excerpt(label, title, layout.text_of(own)) for (label, title), own in places]

"""Say where a book treats a subject, how often and how early, by counting.

A decoder would guess: a few excerpts cannot show it, and it does not read it from a compressed book.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from app.books.concordance import Place, grouped, places_of
from app.books.contents import Entry
from app.index.book_index import Sentence
from app.library.kinds import ENGLISH
from app.retrieval.spelling import respelt
from app.tutor.query.parser import ParsedQuery
from app.tutor.query.whereabouts import Asks, Whereabouts
from app.tutor.replies.reply import Stated, basis_without_keys, not_found

_MOST_PLACES = 5
_MOST_PAGES_NAMED = 3


def counted(asked: Whereabouts, query: ParsedQuery) -> Stated | None:
    """The reply that counting gives. None if the book may treat a subject in other words."""
    found = dict(_mentioned(subject, query) for subject in asked.subjects)
    if not any(found.values()):
        if asked.asks is not Asks.HOW_OFTEN:
            return None
        return not_found(f"I did not find “{'” or “'.join(found)}” in {query.span.title or 'the book'}.")
    if len(asked.subjects) > 1:
        return _compared(asked, found, query) if len(found) == len(asked.subjects) else None
    ((subject, places),) = found.items()
    main = _main(places, asked)
    if asked.asks is Asks.HOW_EARLY:
        main, lead = places[0], f"“{subject}” first comes up {_at(places[0], first_page=True)}."
    elif asked.asks is Asks.HOW_OFTEN:
        main = max(places, key=lambda place: len(place.pieces))
        lead = f"“{subject}” comes up {_times(places)}, most of all {_at(main)}."
    else:
        lead = f"{'Yes. ' * (asked.asks is Asks.WHETHER)}The main place for “{subject}” is {_at(main)}."
    return _with_places(lead, main, places, query)


def pointed_at(quote: Sentence, query: ParsedQuery) -> Stated:
    """The reply for where search found a subject that the book does not name in the learner's words."""
    piece = query.book.layout.pieces[query.book.layout.of_sentence(quote).start]
    (place,) = places = _without_telling_titles(grouped([piece], query.book.contents), query)
    return _with_places(f"The best place that I found is {_at(place)}.", place, places, query)


def _mentioned(subject: str, query: ParsedQuery) -> tuple[str, list[Place]]:
    """The subject as the book spells it, and its places."""
    places = places_of(subject, query.book, query.span)
    if places or query.book.index.language != ENGLISH:
        return subject, _without_telling_titles(places, query)
    mended = respelt(subject, query.book.index)
    places = places_of(mended, query.book, query.span)
    return mended if places else subject, _without_telling_titles(places, query)


def _without_telling_titles(places: Sequence[Place], query: ParsedQuery) -> list[Place]:
    """A section may be named after the very term that the learner's homework asks for."""

    def shown(entry: Entry | None) -> Entry | None:
        return None if entry and query.guidance.closed_keys.given_away_by(entry.name, query.words) else entry

    return [replace(place, topic=shown(place.topic), chapter=shown(place.chapter)) for place in places]


def _main(places: Sequence[Place], asked: Whereabouts) -> Place:
    """The weightiest place or, if a chapter was asked for, that of the weightiest chapter."""
    if asked.of_chapter:
        chapters = (list(its) for _, its in groupby(places, lambda place: place.chapter))
        places = max(chapters, key=lambda its: sum(place.weight for place in its))
    return max(places, key=lambda place: place.weight)


def _with_places(lead: str, main: Place, places: Sequence[Place], query: ParsedQuery) -> Stated:
    """The weightiest others are listed in the book's order, so that one sees how the subject develops."""
    others = sorted((place for place in places if place is not main), key=lambda place: -place.weight)
    shown = sorted(others[: _MOST_PLACES - 1], key=lambda place: place.begins)
    basis = basis_without_keys([place.quote for place in (main, *shown) if query.mode != "hint"], query)

    def quoted(place: Place, before: str) -> str:
        return f"{before}“{place.sentence.text}”" if place.sentence and place.sentence in basis.quotes else ""

    paragraphs = [lead + quoted(main, "\n\n")]
    if shown:
        lines = [f"- {_named(p)} ({_times([p])})" + quoted(p, ": ") for p in shown]
        unnamed = len(others) - len(shown)
        paragraphs += ["It also comes up here:", "\n".join(lines)]
        paragraphs += [f"It is mentioned in {unnamed:,} more place{'s' * (unnamed > 1)}."] * bool(unnamed)
    return Stated("\n\n".join(paragraphs), basis)


def _compared(asked: Whereabouts, found: dict[str, list[Place]], query: ParsedQuery) -> Stated | None:
    """The reply that compares several subjects. None where the counts do not settle it."""
    present = {subject: places for subject, places in found.items() if places}
    at = {subject: _main(places, asked) for subject, places in present.items()}
    if asked.asks is Asks.HOW_EARLY:
        if len(present) < len(found):
            return None
        at = {subject: places[0] for subject, places in present.items()} if asked.of_mention else at
        order = sorted(present, key=lambda subject: at[subject].begins)
        verdict = f"The book comes to “{order[0]}” first."
        lines = [f"- “{s}” is {'first' if asked.of_mention else 'mainly'} {_at(at[s])}." for s in order]
    else:
        order = sorted(present, key=lambda subject: -_mentions(present[subject]))
        if order[1:] and _mentions(present[order[0]]) == _mentions(present[order[1]]):
            return None
        verdict = f"“{order[0]}” comes up the most."
        lines = [f"- “{s}” comes up {_times(present[s])}, mainly {_at(at[s])}." for s in order]
        lines += [f"- I did not find “{subject}”." for subject in found if subject not in present]
    if choice := query.choice:
        verdict = f"{choice.lettered[list(found).index(order[0])]}\n\n{verdict}"
    quotes = [at[subject].quote for subject in order if query.mode != "hint"]
    return Stated("\n".join([verdict, "", *lines]), basis_without_keys(quotes, query))


def _at(place: Place, *, first_page: bool = False) -> str:
    pages = _pages(replace(place, pieces=place.pieces[:1]) if first_page else place)
    titles = dict.fromkeys(entry.title for entry in (place.chapter, place.topic) if entry)
    return f"in {', under '.join(titles)}, on {pages}" if titles else f"on {pages}"


def _named(place: Place) -> str:
    return f"{place.topic.title}, {_pages(place)}" if place.topic else "P" + _pages(place)[1:]


def _pages(place: Place) -> str:
    *earlier, last = dict.fromkeys(piece.quote.label for piece in place.pieces)
    if len(earlier) >= _MOST_PAGES_NAMED:
        return f"pages {earlier[0]} to {last}"
    return f"pages {', '.join(earlier)} and {last}" if earlier else f"page {last}"


def _mentions(places: Sequence[Place]) -> int:
    return sum(len(place.pieces) for place in places)


def _times(places: Sequence[Place]) -> str:
    count = _mentions(places)
    return {1: "once", 2: "twice"}.get(count, f"{count:,} times")

"""Choose a set of exercises that the learner has not had, and word each."""

from collections.abc import Callable, Iterator, Sequence
from itertools import cycle, filterfalse

from app.books.glossary import Term
from app.books.keys import ClosedKeys
from app.books.lexicon import key_of
from app.books.locating import occurrences
from app.books.shelf import LoadedBook
from app.books.spans import Span
from app.clean_text import one_line
from app.index.embedders import Embedder
from app.library.gaps import GAP
from app.practice.blanks import Blank, blanks
from app.practice.schemas import Card, Kind
from app.practice.writing.ideas import Ideas
from app.practice.writing.options import options_for
from app.practice.writing.own import own_exercises
from app.tutor.schemas import Citation

MIXED: tuple[Kind, ...] = ("choice", "question", "explain")
_FEWEST_TERMS_OF_A_TEXTBOOK = 20


class Cards:
    def __init__(
        self, book: LoadedBook, span: Span, embedder: Embedder, had: Sequence[Card], keys: ClosedKeys
    ) -> None:
        """Nothing is asked that has the quote or the answer of a card that was `had`, or tells of a key."""
        self._book, self._span, self._embedder = book, span, book.index.embedder or embedder
        self._ideas = Ideas(book, span)
        self._keys = keys
        self._terms = list(filterfalse(keys.hides_term, self._ideas.terms()))
        self._quoted = {card.citation.quote for card in had if card.kind != "book"}
        self._asked = {_subject(card) for card in had}

    def on_main_ideas(self, kinds: Sequence[Kind], count: int) -> list[Card]:
        """Up to `count`, of each kind in turn."""
        ways: dict[Kind, Callable[[], Iterator[Card]]] = {
            "question": self._questions,
            "cloze": self._gaps,
            "choice": self._choices,
            "explain": self._explanations,
            "book": lambda: own_exercises(self._book.layout, self._span),
        }
        offers = {kind: filter(self._take, ways[kind]()) for kind in kinds}
        chosen: list[Card] = []
        for kind in cycle(kinds):
            if len(chosen) == count or not offers:
                break
            if kind in offers and (card := next(offers[kind], None)):
                chosen.append(card)
            else:
                offers.pop(kind, None)
        return chosen

    def on_key_sentences(self, count: int) -> list[Blank]:
        """For a text that defines too little, as a story does. In a textbook, only terms are asked for."""
        if not count:
            return []
        contents, index = self._book.contents, self._book.index
        sentences = self._span.without_apparatus(contents).sentences(index)
        titles = " ".join(entry.name for entry in self._span.entries(contents))
        used = self._quoted | {
            s.text for s in sentences if any(q in s.text or s.text in q for q in self._quoted)
        }
        found = blanks(index, sentences, count, used, titles, self._keys)
        defined = {key_of(term.name) for term in self._book.glossary if term.listed}
        is_textbook = len(defined) >= _FEWEST_TERMS_OF_A_TEXTBOOK
        keys = ((blank, key_of(blank.expected)) for blank in found)
        return [blank for blank, key in keys if not is_textbook or key in defined - self._asked]

    def _take(self, card: Card) -> bool:
        if self._keys.hides(card.citation.as_sentence()) or GAP.search(
            f"{card.prompt} {card.citation.quote}"
        ):
            return False
        if is_new := card.citation.quote not in self._quoted and _subject(card) not in self._asked:
            self._asked.add(_subject(card))
            self._quoted |= {card.citation.quote} if card.kind != "book" else set()
        return is_new

    def _new_terms(self) -> Iterator[Term]:
        return (term for term in self._terms if key_of(term.name) not in self._asked)

    def _questions(self) -> Iterator[Card]:
        return (_asking_for(term, "question") for term in self._new_terms())

    def _choices(self) -> Iterator[Card]:
        glossary = list(filterfalse(self._keys.hides_term, self._book.glossary))
        for term in self._new_terms():
            if options := options_for(term, glossary, self._embedder):
                yield _asking_for(term, "choice", options)

    def _gaps(self) -> Iterator[Card]:
        for term in self._new_terms():
            if not term.listed and (span := next(occurrences(term.name, term.quote.text), None)):
                yield cloze_of(Blank(term.quote, span))

    def _explanations(self) -> Iterator[Card]:
        for reason in self._ideas.reasons():
            prompt = f"Explain why {reason.effect}."
            yield Card(
                kind="explain", prompt=prompt, expected=reason.cause, citation=Citation.of(reason.quote)
            )
        for term in self._new_terms():
            prompt = f"Explain what “{term.name}” means."
            yield Card(kind="explain", prompt=prompt, expected=term.meaning, citation=Citation.of(term.quote))


def cloze_of(blank: Blank) -> Card:
    return Card(kind="cloze", prompt=blank.cloze, expected=blank.expected, citation=Citation.of(blank.quote))


def _asking_for(term: Term, kind: Kind, options: Sequence[str] = ()) -> Card:
    return Card(
        kind=kind,
        prompt=f"Which term means “{one_line(term.meaning)}”?",
        expected=term.name,
        options=list(options),
        citation=Citation.of(term.quote),
    )


def _subject(card: Card) -> str:
    """One that asks what a term means has the same subject as one that asks for the term."""
    if card.kind in ("book", "explain"):
        return key_of(card.prompt.removeprefix("Explain what “").removesuffix("” means."))
    return key_of(card.expected)

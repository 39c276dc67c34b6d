"""Judge the claims of one reply against all that its decoder read.

Each mark needs evidence of its own. An entailment model is easily misled by sentences that are put together
from several places, so only an unbroken passage can give support. Doubt is the other way round: it is cast
only if not even the best sentences from everywhere make a claim plausible. What lies between gets no mark.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from functools import cache

from app.index.book_index import Sentence
from app.index.words import is_statement, terms
from app.marking.equations import equations_in
from app.tutor.verify.asides import Asides
from app.tutor.verify.claims import Claim
from app.tutor.verify.figures import figures, figures_stated, may_be_worked_out
from app.tutor.verify.findings import Finding, Unmarked
from app.tutor.verify.refusal import disclaims
from app.tutor.verify.sources import Sources, Vectors, joined
from app.tutor.verify.unchecked import Unchecked, UncheckedError

Chances = Callable[[str, str], tuple[float, float]]
"""Of entailment and of contradiction, from a premise and a claim. Raises `UncheckedError`."""

_PASSAGE_CHARS = 700
_GATHERED_CHARS = 1000
_SURE = 0.95
_PLAUSIBLE = 0.3
_CONTRADICTED = 0.9
# The model calls any two unrelated sentences a contradiction, so they must also be about one thing.
_SAME_SUBJECT_SHARE = 0.6
# One word in common with a book may be chance.
_TELLING_TERMS = 2


class Judge:
    """It remembers its findings, and not its failures. What the `question` states needs no source.

    `titles` are by `Sentence.book_id`.
    """

    def __init__(
        self,
        chances: Chances,
        asides: Asides,
        vectors: Vectors | None,
        sources: Collection[Sentence],
        question: str,
        titles: Mapping[str, str],
    ) -> None:
        self._chances, self._asides, self._question = chances, asides, question
        self.shown = Sources(sources, vectors)
        ids = sorted({quote.book_id for quote in sources})
        self._books = {
            each: Sources([q for q in sources if q.book_id == each], vectors) if ids[1:] else self.shown
            for each in ids
        }
        self._titles = {each: titles.get(each, "") if ids[1:] else "" for each in ids}
        self.finding = cache(self._finding)
        """Raises `UncheckedError`."""

    def is_aside(self, claim: Claim) -> bool:
        """So too are an equation, which is the calculator's to check, and word that the book is silent."""
        if equations_in(claim.written) or disclaims(claim.words):
            return True
        return self._asides.has(claim, self.shown.terms)

    def _finding(self, claim: Claim) -> Finding:
        if self.is_aside(claim):
            return self._of_aside(claim)
        if not is_statement(claim.alone):
            raise UncheckedError(Unchecked.TOO_SHORT)
        if quotes := self._support(claim):
            return Finding(claim, "supported", quotes)
        clauses = claim.clauses()
        support = {clause: self._support(clause) for clause in clauses} if clauses[1:] else {}
        if support and all(support.values()):
            return Finding(
                claim, "supported", list(dict.fromkeys(q for own in support.values() for q in own))
            )
        # A clause from the book lends plausibility to the whole, so the others must have their own.
        others = [each for each in support if not support[each]] if any(support.values()) else []
        if all(self._is_plausible(each) for each in (claim, *others) if is_statement(each.alone)):
            return Finding(claim, Unmarked.UNSURE, self.shown.resembling(claim.alone))
        if against := self._against(claim):
            return Finding(claim, "contradicted", against)
        parts = [part for clause in clauses for part in self._parts(clause, support.get(clause, []))]
        return Finding(claim, "beyond", parts=parts if any(part.quotes for part in parts) else ())

    def _of_aside(self, claim: Claim) -> Finding:
        """It need not be in the book, but it may not go against it."""
        for clause in claim.clauses():
            for part in (clause, *(clause.with_remark() or ())):
                with suppress(UncheckedError):
                    if is_statement(part.alone) and (against := self._against(part)):
                        return Finding(claim, "contradicted", against)
        return Finding(claim, Unmarked.ASIDE)

    def _parts(self, clause: Claim, support: Sequence[Sentence]) -> list[Finding]:
        """A doubtful clause may be the book's statement with the tutor's remark after it."""
        if support:
            return [Finding(clause, "supported", support)]
        if (split := clause.with_remark()) and (quotes := self._support(split[0])):
            return [Finding(split[0], "supported", quotes), Finding(split[1], "beyond")]
        return [Finding(clause, "beyond")]

    def _support(self, claim: Claim) -> list[Sentence]:
        """Each book that a claim is about must bear it out. If it is about none, any one may."""
        if not is_statement(words := claim.alone):
            return []
        if not (owners := self._owners(words)):
            return next(filter(None, (self._support_in(book, words) for book in self._books)), [])
        quotes = []
        for book in owners:
            if not (own := self._support_in(book, words)):
                return []
            quotes += own
        return quotes

    def _support_in(self, book: str, words: str) -> list[Sentence]:
        """The model is poor at figures, so they are compared outright."""
        shown = self._books[book]
        text = self._premise(book, passage := shown.passage(words, _PASSAGE_CHARS))
        has_figures = figures(words) <= figures_stated(f"{text} {self._question}")
        if has_figures and shown.is_near(words, passage) and self._chances(text, words)[0] >= _SURE:
            return shown.bearing_on(words, passage)
        return []

    def _is_plausible(self, claim: Claim) -> bool:
        words, shown = claim.alone, self.shown
        gathered = shown.gathered(words, _GATHERED_CHARS)
        stated = figures_stated(f"{joined(shown.quotes)} {self._question}") if figures(words) else set()
        if not (figures(words) <= stated and shown.is_near(words, gathered)):
            return False
        by_book = {book: [q for q in gathered if q.book_id == book] for book in self._books}
        premises = [" ".join(self._premise(book, own) for book, own in by_book.items() if own)]
        if len(self._books) == 1 and shown.is_near(words, passage := shown.passage(words, _PASSAGE_CHARS)):
            premises.append(joined(passage))
        entailed, contradicted = zip(*(self._chances(each, words) for each in premises), strict=True)
        return bool(max(entailed) >= max(_PLAUSIBLE, *contradicted))

    def _against(self, claim: Claim) -> list[Sentence]:
        """The nearest passage must deny it, and nothing elsewhere may put that in doubt."""
        words, shown = claim.alone, self.shown
        passage = shown.passage(words, _PASSAGE_CHARS)
        if (
            may_be_worked_out(words, joined(passage))
            or shown.share_held(words, passage) < _SAME_SUBJECT_SHARE
        ):
            return []
        premises = (passage, shown.gathered(words, _GATHERED_CHARS))
        is_denied = all(self._chances(joined(premise), words)[1] >= _CONTRADICTED for premise in premises)
        return shown.bearing_on(words, passage) if is_denied else []

    def _owners(self, words: str) -> list[str]:
        """The books that some words name, or else those whose own terms they use."""
        used = set(terms(words))
        titles = {book: set(terms(title)) for book, title in self._titles.items()}
        texts = {book: set(shown.terms) for book, shown in self._books.items()}
        named = [book for book in titles if used & _only_in(book, titles)]
        return named or [book for book in texts if len(used & _only_in(book, texts)) >= _TELLING_TERMS]

    def _premise(self, book: str, sentences: Sequence[Sentence]) -> str:
        """Among several books, a claim may say which one it speaks of."""
        title = self._titles[book]
        return f"In {title}: {joined(sentences)}" if title else joined(sentences)


def _only_in(book: str, terms_by_book: Mapping[str, set[str]]) -> set[str]:
    return terms_by_book[book].difference(*(own for other, own in terms_by_book.items() if other != book))

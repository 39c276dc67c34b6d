"""From a reply's finished text to what the learner is told about it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from textwrap import shorten

from app.index.book_index import Sentence
from app.library.kinds import ENGLISH
from app.library.language import main_language
from app.tutor.history.state import Move, Tried
from app.tutor.query.parser import ParsedQuery
from app.tutor.schemas import Statement
from app.tutor.verify.checker import Checker
from app.tutor.verify.claims import Claim, claims_of
from app.tutor.verify.findings import Finding, Unmarked
from app.tutor.verify.refusal import refuses
from app.tutor.verify.unchecked import Unchecked

_MOST_NAMED = 3
_NAMED_CHARS = 40


@dataclass(frozen=True)
class Basis:
    """What a text rests on."""

    quotes: Sequence[Sentence] = ()
    """Best first."""
    sources: Sequence[Sentence] | None = None
    """All that the decoder was shown, to check the text against. None if it makes no claims of its own."""
    found: bool = True
    """False if the text says that the book has no answer."""
    notes: Sequence[str] = ()
    remarks: Sequence[str] = ()
    """Lines of the text that claim nothing about the book, such as a verdict or a question."""
    tried: Tried | None = None
    """It is recorded at once, so that a learner who has seen the key cannot stop the reply and try again."""
    move: Move | None = None
    """None for a reply that is an aside to whatever is under way."""


@dataclass(frozen=True)
class Review:
    found: bool
    quotes: Sequence[Sentence] = ()
    statements: Sequence[Statement] = ()
    """Only those that get a mark."""
    notes: Sequence[str] = ()
    omissions: Sequence[str] = ()
    """Notes of what was not checked, and why."""


class Reviewer:
    """For one reply. A claim is judged once against the same sources. Its methods block."""

    def __init__(self, checker: Checker, query: ParsedQuery) -> None:
        self._query = query
        asked = f"{query.subject} {query.words}" if query.task == "question" else ""
        books = {each.best.book_id: each.excerpt.title.removeprefix("from ") for each in query.lent}
        books[""] = query.book.title
        self._against = cache(partial(checker.against, question=asked, titles=books))
        self.titles = {entry.title for entry in query.book.contents.entries}
        """Lines that the tutor puts in a reply itself."""
        self.titles.update(query.choice.lettered if query.choice else ())

    def prepare(self, claim: Claim, basis: Basis) -> None:
        """Do the work for a claim that the finished text is likely to have."""
        self._judge(basis)(claim, self._in_english(claim))

    def review(self, text: str, basis: Basis) -> Review:
        if basis.sources is None:
            return Review(basis.found, basis.quotes, notes=basis.notes)
        query, judge, is_foreign = self._query, self._judge(basis), self._is_foreign(text)
        findings = [
            judge(claim, not is_foreign and self._in_english(claim))
            for claim in claims_of(text, {*self.titles, *basis.remarks})
        ]
        if query.task == "question" and not (query.selected or query.places) and refuses(findings):
            return Review(False, notes=basis.notes)
        return Review(True, *tied(findings, text, basis.quotes), basis.notes, _omissions(findings))

    def _judge(self, basis: Basis) -> Callable[[Claim, bool], Finding]:
        return self._against(frozenset([*basis.quotes, *(basis.sources or ())]))

    def _in_english(self, claim: Claim) -> bool:
        return self._query.book.index.language == ENGLISH and not self._is_foreign(claim.words)

    def _is_foreign(self, words: str) -> bool:
        """Unless another language was asked for, it takes more than a few words to tell."""
        index, asked_for = self._query.book.index, self._query.reply_language
        return index.is_foreign(words) and bool(asked_for or main_language([words]) != ENGLISH)


def tied(
    findings: Sequence[Finding], answer: str, offered: Sequence[Sentence]
) -> tuple[list[Sentence], list[Statement]]:
    """The quotes to cite, and the answer's checked sentences with their places among those.

    An answer that rests on what was offered keeps that order. Otherwise what it rests on comes first.
    """
    every = [each for found in findings for each in (found, *found.parts)]
    used = list(dict.fromkeys(quote for found in every for quote in found.quotes))
    quotes = list(offered)
    if not set(used) <= set(offered):
        quotes = list(dict.fromkeys([*(quote for quote in offered if quote in used), *used, *offered]))

    def statements(some: Sequence[Finding]) -> list[Statement]:
        return [
            Statement(
                text=answer[found.claim.start : found.claim.end],
                start=found.claim.start,
                end=found.claim.end,
                citations=[quotes.index(quote) for quote in found.quotes if found.verdict == "supported"],
                supported=found.verdict == "supported",
                verdict=found.verdict,
                parts=statements(found.parts),
            )
            for found in some
            if not isinstance(found.verdict, Unchecked | Unmarked)
        ]

    return quotes, statements(findings)


def _omissions(findings: Sequence[Finding]) -> list[str]:
    """For each reason, a note of what was not checked."""
    notes = []
    for because in Unchecked:
        claims = [found.claim.words for found in findings if found.verdict is because]
        if claims and len(claims) == len(findings):
            notes.append(
                f"This answer was not checked against the book, because {because}. Go by the quotes."
            )
        elif claims:
            named = ", ".join(
                f"“{shorten(words, _NAMED_CHARS, placeholder='…')}”" for words in claims[:_MOST_NAMED]
            )
            more = f" and {len(claims) - _MOST_NAMED} more" * (len(claims) > _MOST_NAMED)
            notes.append(
                f"Part of this answer was not checked against the book, because {because}: {named}{more}"
            )
    return notes

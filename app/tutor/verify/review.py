"""From a reply's finished text to what the learner is told about it."""

from collections.abc import Sequence
from dataclasses import dataclass
from textwrap import shorten

from app.index.book_index import Sentence
from app.library.kinds import ENGLISH
from app.library.language import main_language
from app.tutor.query.parser import ParsedQuery
from app.tutor.schemas import Statement
from app.tutor.verify.checker import Checker, Finding
from app.tutor.verify.refusal import refuses
from app.tutor.verify.unchecked import Unchecked

_MOST_NAMED = 3
_NAMED_CHARS = 40


@dataclass(frozen=True)
class Basis:
    """What a finished text rests on."""

    quotes: Sequence[Sentence] = ()
    """Best first."""
    sources: Sequence[Sentence] | None = None
    """All that the decoder was shown, to check the text against. None if it makes no claims of its own."""
    found: bool = True
    """False if the text says that the book has no answer."""
    notes: Sequence[str] = ()


@dataclass(frozen=True)
class Review:
    found: bool
    quotes: Sequence[Sentence] = ()
    statements: Sequence[Statement] = ()
    """Only those that were checked."""
    notes: Sequence[str] = ()
    omissions: Sequence[str] = ()
    """Notes of what was not checked, and why."""


def review(checker: Checker, text: str, basis: Basis, query: ParsedQuery) -> Review:
    index, is_question = query.book.index, query.task == "question"
    if basis.sources is None:
        return Review(basis.found, basis.quotes, notes=basis.notes)

    def is_another_language(words: str) -> bool:
        """Unless one was asked for, it takes more than a few words to tell."""
        return index.is_foreign(words) and bool(query.reply_language or main_language([words]) != ENGLISH)

    is_foreign = (lambda _: True) if is_another_language(text) else is_another_language
    asked = f"{query.subject} {query.words}" if is_question else ""
    titles = {entry.title for entry in query.book.contents.entries}
    titles.update(query.choice.lettered if query.choice else ())
    findings = checker.check(text, [*basis.quotes, *basis.sources], asked, titles, index.language, is_foreign)
    if is_question and not (query.selected or query.places) and refuses(findings):
        return Review(False, notes=basis.notes)
    return Review(True, *tied(findings, text, basis.quotes), basis.notes, _omissions(findings))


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
            if not isinstance(found.verdict, Unchecked)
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

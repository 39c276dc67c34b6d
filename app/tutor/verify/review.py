"""From a reply's finished text to what the learner is told about it."""

from collections.abc import Sequence
from dataclasses import dataclass

from app.index.book_index import Sentence
from app.tutor.query.parser import ParsedQuery
from app.tutor.schemas import Statement
from app.tutor.verify.checker import Checker, Finding
from app.tutor.verify.refusal import refuses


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
    notes: Sequence[str] = ()


def review(checker: Checker, text: str, basis: Basis, query: ParsedQuery) -> Review:
    index, is_question = query.book.index, query.task == "question"
    if basis.sources is None:
        return Review(basis.found, basis.quotes, notes=basis.notes)
    if query.reply_language and index.is_foreign(text):
        note = "This answer is in another language than the book, so its sentences were not checked."
        return Review(True, basis.quotes, notes=[*basis.notes, note])
    asked = f"{query.subject} {query.words}" if is_question else ""
    titles = {entry.title for entry in query.book.contents.entries}
    titles.update(query.choice.lettered if query.choice else ())
    findings = checker.check(text, [*basis.quotes, *basis.sources], asked, titles, index.language)
    if is_question and not (query.selected or query.places) and refuses(findings):
        return Review(False, notes=basis.notes)
    return Review(True, *tied(findings, text, basis.quotes), basis.notes)


def tied(
    findings: Sequence[Finding], answer: str, offered: Sequence[Sentence]
) -> tuple[list[Sentence], list[Statement]]:
    """The quotes to cite, and the answer's sentences with their places among those.

    An answer that rests on what was offered keeps that order. Otherwise what it rests on comes first.
    """
    every = [each for found in findings for each in (found, *found.parts)]
    used = list(dict.fromkeys(quote for found in every for quote in found.quotes))
    quotes = list(offered)
    if not set(used) <= set(offered):
        quotes = list(dict.fromkeys([*(quote for quote in offered if quote in used), *used, *offered]))

    def statement(found: Finding) -> Statement:
        return Statement(
            text=answer[found.claim.start : found.claim.end],
            start=found.claim.start,
            end=found.claim.end,
            citations=[quotes.index(quote) for quote in found.quotes if found.verdict == "supported"],
            supported=found.verdict == "supported",
            verdict=found.verdict,
            parts=[statement(part) for part in found.parts],
        )

    return quotes, [statement(found) for found in findings]

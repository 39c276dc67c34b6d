"""The terms that a book defines: in its glossaries, and in sentences that say what something is called."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from app.books.key_sentences import stands_alone
from app.books.layout import Kind, Layout
from app.books.lexicon import Lexicon, key_of
from app.index.book_index import Sentence
from app.library import text
from app.library.tables import Page

_HEADING = re.compile(
    r"(?:[\dA-Z]{1,3}(?:\.\d+)*\.? )?(?:glossary|key (?:terms|words)|vocabulary|definitions)", re.I
)
_ALIAS = r"(?: \((?:or |also |plural[ :=]*)?(?P<alias>[^()]{2,40})\))?"
_ENTRY = re.compile(rf"(?:[•*-] )?(?P<name>[^\W_][^:.;,()]{{0,50}}?){_ALIAS}(?::| [–—-]) (?=\S)")
_RUN_ON = re.compile(r"(?: \([^()]+\))?: (?=\S)")
_BRACKET = re.compile(r"\([^()]*\)")
_LONGEST_NAME_WORDS = 5
_MOST_LINES_WITHOUT_ENTRY = 3

_SMALL_WORD = (
    r"(?:an?|the|this|that|these|those|it|its|there|here|one|another|each|every|some|many|most|other|such|"
    r"all|both|what|which|if|when|in|on|of|for|to|and|or|but|so|because|by|with|as|you|we|our|your|also)\b"
)
_WORD = rf"(?!{_SMALL_WORD})[^\W\d_][\w’'-]*"
_NAME = rf"[“\"]?(?P<name>{_WORD}(?: (?:of )?{_WORD}){{0,2}})[”\"]?{_ALIAS}"
_IS = re.compile(
    rf"(?:In [^,]{{3,40}}, )?(?:(?P<article>an?|the) )?{_NAME} "
    r"(?:(?:is|are) (?=an? |the )|(?:is|are) defined as |refers? to |means )(?P<meaning>.+)",
    re.IGNORECASE,
)
_IS_CALLED = re.compile(
    rf"(?P<meaning>[^,]+) (?:is|are) (?:called|known as|termed|referred to as) "
    rf"(?:(?P<article>an?|the) )?{_NAME}[.,;].*",
    re.IGNORECASE,
)
# What depends on the sentences around it, or gives an opinion, defines nothing.
_NO_DEFINITION = re.compile(
    r"\b(?:this|these|those|here|above|below|following|previous|same|I|we|our|example|important|good|best"
    r"|the (?:only|first|second|most)|result|opposite|key|common"
    r"|my|alternative|problem|difficult|useful|thus|because)\b|;",
    re.IGNORECASE,
)
_MEANING_WORDS = range(6, 45)
_FEWEST_USES = 3


@dataclass(frozen=True)
class Term:
    name: str
    meaning: str
    quote: Sentence
    listed: bool
    """Whether it is from one of the book's own glossaries."""
    alias: str = ""


def terms_of(pages: Sequence[Page], layout: Layout, lexicon: Lexicon) -> list[Term]:
    """In the book's order. A term may come twice: as a sentence defines it, and as a glossary does."""
    listed = [term for lines in _glossaries(pages, layout) for term in _entries(lines, lexicon)]
    in_glossary = {n for term in listed for n in layout.of_sentence(term.quote)}
    prose = (
        piece.quote
        for n, piece in enumerate(layout.pieces)
        if piece.kind is Kind.PROSE and not piece.exercise and n not in in_glossary
    )
    defined: dict[str, Term] = {}
    for term in filter(None, (_defined_in(sentence, lexicon) for sentence in prose)):
        defined.setdefault(key_of(term.name), term)
    return sorted([*listed, *defined.values()], key=lambda term: term.quote)


def _glossaries(pages: Sequence[Page], layout: Layout) -> Iterator[list[Sentence]]:
    """The lines of each. It ends at the next heading, or where entries stop."""
    headings = {(p.quote.page, p.quote.start) for p in layout.pieces if p.kind is Kind.HEADING}
    lines: list[Sentence] | None = None
    idle = 0
    for line in (Sentence.of(page, *m.span()) for page in pages for m in re.finditer(r".*\S", page.text)):
        idle = 0 if _ENTRY.match(line.text) else idle + 1
        opens = _HEADING.fullmatch(line.text)
        if opens or (line.page, line.start) in headings or idle > _MOST_LINES_WITHOUT_ENTRY:
            yield lines or []
            lines, idle = [] if opens else None, 0
        elif lines is not None and not idle:
            lines.append(line)
    yield lines or []


def _entries(lines: Sequence[Sentence], lexicon: Lexicon) -> Iterator[Term]:
    for line, following in zip(lines, [*lines[1:], None], strict=False):
        starts = [
            0,
            *_run_on_entries(line.text, following.text if following else None, lexicon),
            len(line.text),
        ]
        for start, end in pairwise(starts):
            words = line.text[start:end].rstrip()
            if (entry := _ENTRY.match(words)) and len(entry["name"].split()) <= _LONGEST_NAME_WORDS:
                at = line.start + start
                quote = Sentence(line.page, at, at + len(words), line.label, words)
                yield Term(entry["name"], words[entry.end() :], quote, True, entry["alias"] or "")


def _run_on_entries(line: str, following: str | None, lexicon: Lexicon) -> Iterator[int]:
    """Where further entries begin. One that filled its last line in print is joined to the next.

    A stop shows where, and without one it is the longest phrase of the book that keeps the alphabet's order.
    """
    last = _ENTRY.match(line)
    assert last, "only entries are gathered"
    previous, after = line, last.end()
    brackets = [range(*found.span()) for found in _BRACKET.finditer(line)]
    for colon in _RUN_ON.finditer(line, after):
        if any(colon.end() in bracket for bracket in brackets):
            continue
        starts = [word.start() + after for word in re.finditer(r"\S+", line[after : colon.start()])]
        starts = starts[1:][-_LONGEST_NAME_WORDS:]
        stopped = (at for at in reversed(starts) if text.ends_sentence(line[:at].rstrip()))
        in_order = (
            at
            for at in starts
            if previous.casefold() < line[at:].casefold() < (following or "\uffff").casefold()
            and (at == starts[-1] or lexicon.uses(line[at : colon.start()]) > 1)
        )
        if (start := next(stopped, None) or next(in_order, None)) is not None:
            yield start
            previous, after = line[start:], colon.end()


def _defined_in(sentence: Sentence, lexicon: Lexicon) -> Term | None:
    found = _IS_CALLED.fullmatch(sentence.text) or _IS.fullmatch(sentence.text)
    if not (found and stands_alone(sentence)):
        return None
    name, meaning = lexicon.mid_sentence(found["name"]), found["meaning"].rstrip(".")
    # "The result is the ..." and "... is called Point" are about one thing. "The Product Backlog is" is not.
    article, is_name = (found["article"] or "").lower(), name[0].isupper() and not name.isupper()
    particular = article == "the" and not name[0].isupper() if found.re is _IS else is_name and not article
    if particular or _NO_DEFINITION.search(f"{name} {meaning}") or len(meaning.split()) not in _MEANING_WORDS:
        return None
    if found.re is _IS and lexicon.uses(name) < _FEWEST_USES:
        return None
    return Term(name, lexicon.mid_sentence(meaning), sentence, False, found["alias"] or "")

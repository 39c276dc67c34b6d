"""The parts of a book that a question names, as in "chapter 3" or "p. 12", and the pages that they mean."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from app.books import numerals
from app.books.contents import DOTTED, KINDS, Contents, Entry, Kind
from app.books.numerals import CARDINAL, ORDINAL
from app.books.shelf import LoadedBook
from app.books.spans import Span
from app.library.tables import Page
from app.library.text import printed_numbers
from app.tutor.schemas import Question

_KIND = "|".join(KINDS)
_NUMBER = rf"(?:{DOTTED}|{CARDINAL}|(?-i:[A-Z])\b|(?<=appendix )[a-z]\b)"
_PAGE = rf"(?:\d{{1,6}}\b|{CARDINAL})"
_TO = r"\s*(?:-|–|—|to|through|and|&)\s*"
_OWN = r"(?:the|this|my) (?:text)?book"
_MENTIONS = [
    re.compile(
        # "Chapter 7 of the UN Charter" is not one of this book's.
        rf"(?:\b(?P<preposition>in|on|from|according to)\s+)?\b(?:{pattern})"
        rf"(?:\s+(?:of|in)\s+{_OWN}|(?!\s+of\b|\.\d))",
        re.IGNORECASE,
    )
    for pattern in (
        rf"(?:(?P<kind>page)s?\s+|pp?\.\s*)(?P<first>{_PAGE})(?:{_TO}(?:page )?(?P<last>{_PAGE}))?",
        rf"(?:(?P<kind>{_KIND})s?|(?P<short>ch)\.?)(?:\s+|(?=\d))(?P<first>{_NUMBER})"
        rf"(?:{_TO}(?:(?:{_KIND}) )?(?P<last>{DOTTED}|\d{{1,4}}\b))?",
        rf"the\s+(?P<first>{ORDINAL}|last|final)\s+(?P<kind>chapter|lesson|page)\b",
        r"the\s+(?P<kind>chapter|section)\s+(?:on|about|called|named|titled)\s+"
        r"(?P<title>[^,;?!]+?)(?=\s+(?:says?|about|covers?)\b|[,;?!]|\.?$)",
    )
]
_ON_SCREEN = re.compile(
    rf"(?:\b(?P<preposition>in|on|from|according to)\s+)?\b(?:this|the current)\s+(?P<kind>page|{_KIND})\b"
    rf"(?P<first>)(?:\s+of\s+{_OWN}|(?!\s+of\b))",
    re.IGNORECASE,
)
_BARE = re.compile(r"(?<![\w.])\d{1,4}(?:\.\d{1,4})+(?![\w%])")
COMPARES = re.compile(
    r"\b(?:compar\w+|contrast\w*|differ\w*|distinguish\w*|versus|vs\b\.?"
    r"|as opposed|unlike|similar\w*|between)",
    re.IGNORECASE,
)
# "I am on page 9", "the rule given on page 9", "page 9 says that", "in chapter 2 we saw".
_IN_PASSING_BEFORE = re.compile(
    r"(?:\b(?:I|we)(?:['’]?m|['’]re|['’]ve| am| are| was| have| just| read| saw| got)\b[^.?!,]*"
    r"|\b(?:mentioned|introduced|given|shown|seen|like|as|than)|\(|\bsee)\s*$",
    re.IGNORECASE,
)
_IN_PASSING_AFTER = re.compile(
    r",? (?:(?:it|the book|the author|we|I) )?"
    r"(?:says|said|mentions|claims|states|talks|saw|read|learn\w+)\b.*[.,;:] *\w",
    re.IGNORECASE | re.DOTALL,
)


@dataclass(frozen=True)
class Mention:
    """A part of the book that a question names."""

    kind: Kind | Literal["page"]
    first: str
    """A number as it was written, "last" or "this"; with `by_title`, words of the title."""
    last: str | None
    by_title: bool
    written: str
    before: str
    after: str
    stand_in: str

    @property
    def is_asked_of(self) -> bool:
        """Whether the answer is to come from this part alone. In doubt, the whole book stays in scope."""
        in_passing = _IN_PASSING_BEFORE.search(self.before) or _IN_PASSING_AFTER.match(self.after)
        return not (in_passing or re.search(r"(?i)\b(?:rest|elsewhere|other chapters?)\b", self.rest))

    @property
    def rest(self) -> str:
        """The question without the mention, since pages seldom say where they are."""
        joined = " ".join(f"{self.before}{self.stand_in}{self.after}".split())
        return re.sub(r" (?=[,?.!])", "", joined).lstrip(",:; ")


def mentions_in(question: str, *, on_screen: bool = False) -> list[Mention]:
    """One mention for each part that is named. "This page" counts if a page is `on_screen`."""
    found = list(_mentions(question, [*_MENTIONS, *[_ON_SCREEN] * on_screen]))
    if not COMPARES.search(question):
        # "Section 2 in chapter 3" and "chapter 3, page 40" each name one place, which the first kind gives.
        return [mention for mention in found if mention.kind == found[0].kind]
    ends = ((m, end) for m in found for end in (m.first, m.last) if end)
    return [replace(mention, first=end, last=None) for mention, end in ends]


def bare_section_numbers(message: str) -> tuple[list[Mention], str]:
    """Each figure such as "12.4" read as a section, though it may be a quantity, and the other words."""
    read = [mention for number in _BARE.findall(message) for mention in mentions_in(f"section {number}")]
    return read, _BARE.sub("", message)


def without_mentions(question: str) -> str:
    """The question without the parts that it names, or any word that compares them."""
    bare = question
    for pattern in _MENTIONS:
        bare = pattern.sub("", bare)
    return bare if bare == question else COMPARES.sub("", bare)


def _mentions(question: str, patterns: list[re.Pattern[str]]) -> Iterator[Mention]:
    for pattern in patterns:
        for found in pattern.finditer(question):
            parts = found.groupdict()
            word = (parts["kind"] or ("chapter" if parts.get("short") else "page")).casefold()
            begins = found.end("preposition") if found["preposition"] else found.start()
            yield Mention(
                kind="page" if word == "page" else KINDS[word],
                first=parts.get("title") or re.sub("(?i)final|last", "last", parts["first"]) or "this",
                last=parts.get("last"),
                by_title="title" in parts,
                written=question[begins : found.end()].strip(),
                before=question[: found.start()],
                after=question[found.end() :],
                stand_in="" if found["preposition"] else "the book",
            )


def span_named(mention: Mention, book: LoadedBook, question: Question) -> Span | None:
    """The part of the book that a mention means, or None if the book has no such part."""
    pages, contents = book.index.pages, book.contents
    here = question.page if mention.first == "this" and not mention.by_title else None
    if mention.kind == "page":
        return Span.of_pages([pages[here - 1]]) if here else _pages_named(mention, pages)
    if here:
        entries = [entry] if (entry := contents.at(here, question.offset, mention.kind)) else []
    else:
        entries = _entries_named(mention, mention.kind, contents)
    return _span_over(entries) if entries else None


def _pages_named(mention: Mention, pages: Sequence[Page]) -> Span | None:
    """A learner speaks of the numbers printed on the pages."""
    first = _page(mention.first, pages)
    last = _page(mention.last, pages[first.page - 1 :]) if first and mention.last else first
    return Span.of_pages([first, last]) if first and last else None


def _entries_named(mention: Mention, kind: Kind, contents: Contents) -> list[Entry]:
    """One entry, the two that begin and end a run, or none."""
    if mention.by_title:
        found = [contents.titled(mention.first, exactly=False)]
    elif mention.first == "last":
        found = [*contents.chapters[-1:]]
    else:
        found = [contents.numbered(kind, number) for number in (mention.first, mention.last) if number]
    entries = [entry for entry in found if entry]
    return sorted(entries, key=lambda entry: entry.begins) if entries == found else []


def _span_over(entries: Sequence[Entry]) -> Span:
    first, last = Span.of_entry(entries[0]), Span.of_entry(entries[-1])
    if first.covers(last):
        return first
    pages = range(first.pages.start, last.pages.stop)
    return Span(pages, f"{first.title} to {last.title}", first.start, last.end)


def _page(written: str, pages: Sequence[Page]) -> Page | None:
    if written == "last":
        return next((page for page in reversed(pages) if page.text), None)
    written = written.casefold()
    # Roman and Arabic numerals number different pages.
    label = str(numerals.WORDS.get(written) or (written[0].isdigit() and numerals.value(written)) or written)
    # Unnumbered front matter is labelled by position, and so may repeat the first labels of the text.
    return next((page for page in reversed(pages) if label in printed_numbers(page.label.casefold())), None)

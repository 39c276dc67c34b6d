"""What a question's own words say about where to look and what to do. They are read as English."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from app.books.contents import DOTTED, KINDS, Kind
from app.books.numerals import CARDINAL, ORDINAL
from app.tutor.schemas import Task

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
_QUIZ = re.compile(
    r"\W*(?:(?:please|ok|okay|now|can you|could you)\W+)*"
    r"(?:(?:quiz|test) (?:me|my)|(?:ask|give) me (?:an?|another|some)(?: \w+)? (?:questions?|quiz))\b",
    re.IGNORECASE,
)


def vocabulary(words: str) -> frozenset[str]:
    return frozenset(words.split())


_SUMMARY = vocabulary(
    "summarise summarize summary summarisation summarization recap overview synopsis gist tldr tl dr"
)
_ABOUT = vocabulary("about main key points ideas idea topics happens happen cover covers covered")
_CONTENTS = vocabulary("chapters sections subsections contents outline toc")
_HERE = vocabulary("book textbook document pdf text chapter section page pages selection passage paragraph")
_FILLER = vocabulary(
    "a all an and are briefly brief can could describe did discuss discussed do does entire explain "
    "following for give has have here how i in is it its like list many me mean means name need now of ok "
    "okay on please provide quick read s say says selected short show simple simply table tell terms that "
    "the there these this titles to up us want what which whole words would write written you"
)
_COURTESIES = vocabulary("hello hi hey thanks thank cheers bye goodbye")
_NARROWS = vocabulary("about regarding concerning on say says s")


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
        """Whether the answer is to come from it alone. When in doubt, the whole book stays in scope."""
        in_passing = _IN_PASSING_BEFORE.search(self.before) or _IN_PASSING_AFTER.match(self.after)
        return not (in_passing or re.search(r"(?i)\b(?:rest|elsewhere|other chapters?)\b", self.rest))

    @property
    def rest(self) -> str:
        """The question without it, since the pages that are meant seldom say where they are."""
        joined = " ".join(f"{self.before}{self.stand_in}{self.after}".split())
        return re.sub(r" (?=[,?.!])", "", joined).lstrip(",:; ")


def mention_in(question: str) -> Mention | None:
    return next(_mentions(question, _MENTIONS), None)


def mentions_in(question: str, *, on_screen: bool = False) -> list[Mention]:
    """One for each part that is named. "This page" counts if a page is `on_screen`."""
    found = list(_mentions(question, [*_MENTIONS, *[_ON_SCREEN] * on_screen]))
    if not COMPARES.search(question):
        # "Section 2 in chapter 3" and "chapter 3, page 40" each name one place, which the first kind gives.
        return [mention for mention in found if mention.kind == found[0].kind]
    ends = ((m, end) for m in found for end in (m.first, m.last) if end)
    return [replace(mention, first=end, last=None) for mention, end in ends]


def without_mentions(question: str) -> str:
    """Nor any word that compares them."""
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


def task_of(question: str, mention: Mention | None, *, begins_conversation: bool) -> Task:
    """Only a question with no subject of its own is taken for anything but a question."""
    if _QUIZ.match(question):
        return "quiz"
    before, after = (_words(mention.before), _words(mention.after)) if mention else (_words(question), set())
    words = before | after
    if not subject_of(mention.rest if mention else question):
        if words & _CONTENTS and not words & (_SUMMARY | _ABOUT):
            return "contents"
        # Later on, "explain this" and "what is that about?" speak of the last answer.
        vague = begins_conversation and words & (_ABOUT | {"explain"})
        if mention or words & (_SUMMARY | _HERE) or vague:
            return "summary"
    elif mention and before & _SUMMARY and before <= _SUMMARY | _FILLER and not after & _NARROWS:
        return "summary"  # "... in plain words, for my exam"
    return "question"


def subject_of(question: str) -> str:
    """Its words, without those that only ask for a summary, a list or an explanation."""
    asking = _FILLER | _SUMMARY | _ABOUT | _CONTENTS | _HERE
    return " ".join(word for word in re.findall(r"\w+", _plainly(question)) if word.casefold() not in asking)


def title_to_summarise(question: str) -> str | None:
    """What may be a title, as in "summarise the preface"."""
    cue = "|".join(sorted(_SUMMARY, key=len, reverse=True))
    found = re.fullmatch(
        rf"(?is)(.*?)\b(?:{cue})\b(?: up| of)?(.+?)(?: chapter| section)?(?:,? please)?\W*",
        _plainly(question),
    )
    return found[2] if found and not subject_of(found[1]) else None


def pasted_selection(question: str) -> tuple[str, str] | None:
    """The request and the words, from a question such as `Explain this: ...`."""
    found = re.fullmatch(r"(?s)([^:\"“\n]{4,60})[:\"“\n]\s*(.{20,})", question)
    return (found[1], found[2]) if found and not subject_of(found[1]) else None


def is_courtesy(question: str) -> bool:
    """A greeting or thanks, which a book is sure to have somewhere, and which asks nothing."""
    words = _words(question)
    return bool(words & _COURTESIES) and words <= _COURTESIES | vocabulary("you very much a lot there ok")


def only_moves_on(mention: Mention) -> bool:
    """Whether the question is like "and in chapter 4?", which asks the last one again."""
    words = _words(f"{mention.before} {mention.after}")
    return (
        bool(words)
        and words <= {"and", "what", "how", "about", "now", "for"}
        and "about" not in _words(mention.after)
    )


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", _plainly(text).casefold()))


def _plainly(text: str) -> str:
    """To sum up is to summarise, but a sum is a subject."""
    return re.sub(r"(?i)\bsum\b((?: \w+){0,3}?) up\b", r"summarise\1", _QUIZ.sub("", text))

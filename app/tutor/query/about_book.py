"""Questions about the book as a thing, which no passage of it answers."""

import re
from dataclasses import dataclass
from typing import Literal

Fact = Literal["title", "length", "author"]

# A question asks for one of these if it has a cue, and no other words than the fact's and the common ones.
_COMMON = (
    "a about again are book can could do does have has here i in is it its me name of please pdf reading "
)
_COMMON += "s tell text textbook the there this was we what whats which you"
_FACTS: dict[Fact, tuple[str, str]] = {
    "author": ("author authors wrote written writer", "who whos by"),
    "length": ("pages long", "how many number total altogether"),
    "title": ("title called titled", "full"),
}
_THE_BOOK = frozenset({"book", "textbook", "pdf", "text"})

_HERE = r"(?:the|this) (?:text)?(?:book|text|author)"
_WORDS = r"(?:the (?P<noun>name|word|term|phrase) )?(?P<words>.+?)"
_ANYWHERE = rf"(?: (?:anywhere|somewhere|at all|ever|(?:in|by) {_HERE}))*\W*"
_SOUGHT = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?:where |on (?:what|which) pages? )?(?:is|are) {_WORDS} (?:ever )?(?:mentioned|named){_ANYWHERE}",
        rf"(?:does|do|is) {_WORDS} (?:ever )?(?:appear|occur|come up|show up|used)"
        rf"(?= .*(?:where|book)){_ANYWHERE}",
        rf"(?:where )?does {_HERE} (?:ever )?(?:mention|contain|use(?= the)) {_WORDS}{_ANYWHERE}",
        rf"is there (?:any|a) mention of {_WORDS}{_ANYWHERE}",
    )
]
_CLAUSE = re.compile(r"\b(?:how|why|what|when|where|who|which|that|whether|if|any\w*)\b", re.IGNORECASE)
_MOST_WORDS = 4
_QUOTES = "\"'“”‘’`"


@dataclass(frozen=True)
class Sought:
    words: str
    literally: bool
    """Whether the learner means these very words, and not their subject."""


def fact_asked(question: str, *, in_conversation: bool = False) -> Fact | None:
    """In a conversation, "who wrote it?" may well be about the last answer."""
    words = set(re.findall(r"\w+", question.casefold()))
    is_plain = bool(words & _THE_BOOK or words & {"pages", "title"})
    for fact, (cues, others) in _FACTS.items():
        if words & set(cues.split()) and words <= {*cues.split(), *others.split(), *_COMMON.split()}:
            return fact if is_plain or (fact == "author" and not in_conversation) else None
    return None


def words_sought(question: str) -> Sought | None:
    """The words that a question such as "Does the name Orlo appear in the book?" looks for."""
    found = next(filter(None, (pattern.fullmatch(question) for pattern in _SOUGHT)), None)
    if found is None:
        return None
    written, words = found["words"], found["words"].strip(_QUOTES)
    if not words or (written == words and (len(words.split()) > _MOST_WORDS or _CLAUSE.search(words))):
        return None
    return Sought(words, bool(found["noun"]) or written != words or words[0].isupper())

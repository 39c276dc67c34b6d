"""Questions about where a book treats a subject, how often, and in what order.

Such a question is a subject inside a frame, and all frames are made of the same few words.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise, takewhile

from app.tutor.query.follow_ups import own_terms
from app.tutor.query.intent import vocabulary
from app.tutor.query.shape import questions_in

_BOOK = "\0"  # stands for "the book", whose words alone may be a subject's
_THE_BOOK = re.compile(r"\b(?:the|this|my|our) (?:(?:text)?book|author|text)\b(?= |\W*$|[,:])", re.IGNORECASE)
_PARTS = vocabulary("chapter chapters section sections page pages part parts")
_TREATS = vocabulary(
    "cover covers deal deals discuss discusses explain explains mention mentions treat treats talk talks "
    "speak speaks describe describes introduce introduces define defines teach teaches"
)
_IS_TREATED = vocabulary("covered discussed explained mentioned taught")
_OCCURS = vocabulary("appear appears occur occurs introduced defined described treated talked")
_COMES = vocabulary("come comes")  # only with a particle: an author may come from anywhere
_READS = vocabulary("read learn")
_PARTICLES = vocabulary("about with of on to up more most first out")
_ORDER = vocabulary("first earlier earliest sooner before")
_AMOUNT = vocabulary("often times more most frequently")
_LINKS = vocabulary("in within throughout anywhere at all else again")
_ASKING = vocabulary(
    "where which what how many is are does do can could should i we you me tell please find look these one"
)
_VERBS = _TREATS | _IS_TREATED | _OCCURS | _READS
_FRAME = _VERBS | _COMES | _PARTS | _PARTICLES | _ORDER | _AMOUNT | _LINKS | _ASKING | {_BOOK}
_COMPARED = re.compile(r",? (?:or|than|before) |, ", re.IGNORECASE)
_ARTICLE = re.compile(r"^(?:the (?:topic|subject|idea|concept) of|the (?:word|term)|the|an?) ", re.IGNORECASE)
_POINTERS = vocabulary("it that this they them those")
_MOST_SUBJECTS = 8


class Asks(Enum):
    WHETHER = auto()
    WHERE = auto()
    HOW_OFTEN = auto()
    HOW_EARLY = auto()


@dataclass(frozen=True)
class Whereabouts:
    asks: Asks
    subjects: Sequence[str]
    """One subject, or several that are to be compared."""
    of_chapter: bool = False
    """Whether a chapter is wanted, and not a section or a page."""
    of_mention: bool = False
    """Whether a passing mention counts as treating the subject."""

    @property
    def points_back(self) -> bool:
        """Whether its subject is the conversation's."""
        return " ".join(self.subjects).casefold() in _POINTERS


def whereabouts(question: str, options: Sequence[str] = ()) -> Whereabouts | None:
    """What a question asks about places in the book. None for one such as "Where is DNA found?".

    `options` are those of a multiple-choice question, whose stem it is.
    """
    if len(questions_in(question)) > 1:
        return None
    words = _THE_BOOK.sub(_BOOK, question).replace("the following", "these").strip(" ?.!").split()
    plain = [word.strip(",:").casefold() for word in words]
    start, stop = _subject_within(plain)
    frame, subject = [*plain[:start], *plain[stop:]], " ".join(words[start:stop]).strip(",:")
    if not _is_of_the_book(frame) or _BOOK in subject or (options and subject):
        return None
    compared = options or _COMPARED.split(subject)
    if (asks := _asks([*frame, *["before"] * (" before " in subject)], len(compared))) is None:
        return None
    subjects = compared if asks in (Asks.HOW_OFTEN, Asks.HOW_EARLY) else [subject] * (not options)
    asked = Whereabouts(
        asks,
        [_ARTICLE.sub("", words).strip("\"'“”‘’`") for words in subjects],
        any(word.startswith("chapter") for word in frame),
        any(word.startswith(("mention", "appear", "occur")) for word in frame),
    )
    is_named = 0 < len(subjects) <= _MOST_SUBJECTS and all(map(own_terms, asked.subjects))
    return asked if is_named or asked.points_back else None


def _subject_within(words: Sequence[str]) -> tuple[int, int]:
    """A subject may begin or end with a word of the frames, as "page tables" does. The verb shows where."""
    start = _count(words, _FRAME)
    if start == len(words):
        return start, start
    stop = len(words) - _count(words[::-1], _FRAME)
    verb = next((n for n, word in enumerate(words[:start]) if word in _TREATS | _READS), None)
    if verb is None or words[start - 1] == _BOOK:
        return start, stop
    start = verb + 1 + _count(words[verb + 1 :], _PARTICLES | _AMOUNT)
    adverbs = (n for n in range(stop, len(words)) if words[n] in _LINKS | _ORDER | _AMOUNT)
    return start, next(adverbs, len(words))


def _is_of_the_book(frame: Sequence[str]) -> bool:
    """Whether a frame asks about the book, and not about the world as "Which section of the heart…?" does."""
    words, pairs = set(frame), set(pairwise(frame))
    has_verb = bool(words & _VERBS) or any(a in _COMES and b in _PARTICLES for a, b in pairs)
    if _BOOK in words:
        return has_verb or ("where", "in") in pairs
    if named := words & _PARTS - {"part", "parts"}:
        is_whole = has_verb or frame[-1] in ("on", "in", "about")
        return is_whole and pairs.isdisjoint((part, "of") for part in named)
    if words & _READS:
        return "about" in words
    is_treated = words & _IS_TREATED and words & {"is", "are"} and words & {"where", "often", "times"}
    return bool(is_treated) or {"where", "else", "up"} <= words


def _asks(frame: Sequence[str], subjects: int) -> Asks | None:
    """What a frame asks. None if that is what the book says, as in "How does the book explain tides?"."""
    words = set(frame)
    if "where" in words or any(a in ("which", "what", "many") and b in _PARTS for a, b in pairwise(frame)):
        return Asks.HOW_EARLY if words & _ORDER - {"before"} else Asks.WHERE
    if "how" in words:
        return Asks.HOW_OFTEN if words & {"often", "frequently", "times"} else None
    if subjects > 1 and words & (_ORDER | _AMOUNT):
        return Asks.HOW_EARLY if words & _ORDER else Asks.HOW_OFTEN
    return Asks.WHETHER if frame[0] in ("does", "is", "are") else None


def _count(words: Sequence[str], among: frozenset[str]) -> int:
    """How many of the leading words are in `among`."""
    return sum(1 for _ in takewhile(among.__contains__, words))

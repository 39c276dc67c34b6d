"""Make questions that no one passage answers: where a book treats a subject, how often, and in what order."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice, zip_longest

from app.evaluation.questions import LETTERS, KnownQuestion
from app.index.words import terms

_OPTIONS = 4
_LEAST_MENTIONS = 3
# A subject is at home in the part that has this share of its mentions.
_HOME_SHARE = 0.75
_CLEARLY_OFTENER = 4
_STRETCH_TERMS = 300
_WORD = re.compile(r"\b[^\W\d_]{5,}\b")


@dataclass(frozen=True)
class Part:
    """A chapter or a section."""

    name: str
    text: str
    other_names: tuple[str, ...] = ()
    """By which an answer may call it."""


@dataclass(frozen=True)
class _Subject:
    words: str
    mentions: Counter[int]
    """By part."""
    dwelling: float
    """The mean number of mentions in a stretch of text that has any."""

    @cached_property
    def home(self) -> int | None:
        ((part, count),) = self.mentions.most_common(1)
        return part if count >= _HOME_SHARE * self.mentions.total() else None


class SpreadQuestions:
    """Each answer is settled by counting mentions in the text, and so needs nobody's judgement."""

    def __init__(self, parts: Sequence[Part], noun: str, subjects: Sequence[str] = ()) -> None:
        """`noun` is what a part is called. `subjects` are such as an index gives.

        Without them, a subject is a word that the text dwells on. Other words come one at a time.
        """
        self._parts, self._noun = parts, noun
        names = Counter(part.name.casefold() for part in parts)
        self._nameable = [n for n, part in enumerate(parts) if names[part.name.casefold()] == 1]
        counted = _counted(subjects or [word for part in parts for word in _WORD.findall(part.text)], parts)
        self._subjects = [
            s for s in counted if (max(s.mentions.values()) if subjects else s.dwelling) >= _LEAST_MENTIONS
        ]
        # One that its part is named after could be placed from the outline alone.
        self._at_home = {
            subject.words: home
            for subject in self._subjects
            if (home := subject.home) is not None
            and home in self._nameable
            and set(terms(subject.words)).isdisjoint(terms(parts[home].name))
        }

    def draw(self, count: int, rng: random.Random) -> list[KnownQuestion]:
        """Up to `count`, of each kind in turn."""

        def of_kind(
            make: Callable[[_Subject, random.Random], KnownQuestion | None],
        ) -> Iterator[KnownQuestion]:
            return filter(None, (make(s, rng) for s in rng.sample(self._subjects, len(self._subjects))))

        kinds = (self._where, self._where_else, self._order, self._about, self._how_often)
        return list(islice(filter(None, chain.from_iterable(zip_longest(*map(of_kind, kinds)))), count))

    def _where(self, subject: _Subject, _: random.Random) -> KnownQuestion | None:
        if (home := self._at_home.get(subject.words)) is None:
            return None
        part, question = self._parts[home], f"Which {self._noun} of the book deals with {subject.words}?"
        return KnownQuestion(question=question, answers=[part.name, *part.other_names], kind="where")

    def _where_else(self, subject: _Subject, rng: random.Random) -> KnownQuestion | None:
        treating = [self._parts[n].name for n in self._nameable if subject.mentions[n] >= _LEAST_MENTIONS]
        if len(treating) < 2:
            return None
        known, other = rng.sample(treating, 2)
        silent = [self._parts[n].name for n in self._nameable if not subject.mentions[n]]
        return _choice(
            "where else",
            f"“{known}” speaks of {subject.words}. Where else does the book?",
            other,
            silent,
            rng,
        )

    def _order(self, subject: _Subject, rng: random.Random) -> KnownQuestion | None:
        if subject.words not in self._at_home:
            return None
        last = max(subject.mentions)
        later = [s.words for s in self._subjects if s.words in self._at_home and min(s.mentions) > last]
        return _choice("order", "Which of these does the book come to first?", subject.words, later, rng, 2)

    def _about(self, subject: _Subject, rng: random.Random) -> KnownQuestion | None:
        if (home := self._at_home.get(subject.words)) is None:
            return None
        absent = [s.words for s in self._subjects if s.words in self._at_home and not s.mentions[home]]
        question = f"Which of these does the {self._noun} “{self._parts[home].name}” deal with?"
        return _choice("about", question, subject.words, absent, rng)

    def _how_often(self, subject: _Subject, rng: random.Random) -> KnownQuestion | None:
        rarer = [
            s.words
            for s in self._subjects
            if _CLEARLY_OFTENER * s.mentions.total() <= subject.mentions.total()
        ]
        return _choice(
            "how often", "Which of these does the book speak of more often?", subject.words, rarer, rng, 2
        )


def _counted(subjects: Sequence[str], parts: Sequence[Part]) -> list[_Subject]:
    """Those that occur, each in the commonest of its spellings."""
    spellings: dict[tuple[str, ...], str] = {}
    for words, _ in Counter(subjects).most_common():
        spellings.setdefault(tuple(terms(words)), words)
    places = defaultdict[tuple[str, ...], list[tuple[int, int]]](list)  # the part, and the stretch of it
    for number, part in enumerate(parts):
        read = terms(part.text)
        for length in sorted(set(map(len, spellings))):
            for at, run in enumerate(zip(*(read[n:] for n in range(length)), strict=False)):
                if run in spellings:
                    places[run].append((number, at // _STRETCH_TERMS))
    return [
        _Subject(spellings[run], Counter(part for part, _ in its), len(its) / len(set(its)))
        for run, its in places.items()
    ]


def _choice(
    kind: str, question: str, right: str, wrong: Sequence[str], rng: random.Random, count: int = _OPTIONS
) -> KnownQuestion | None:
    if len(wrong) < count - 1:
        return None
    options = rng.sample(wrong, count - 1)
    options.insert(place := rng.randrange(count), right)
    return KnownQuestion(question=question, answers=[LETTERS[place]], options=options, kind=kind)

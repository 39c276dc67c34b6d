"""The keys of homework that a learner has yet to answer, and which words would give one away.

An answer such as "gluten" is all over its book, and is no secret. What gives a key away is that answer beside
the question's clues.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence, Set
from dataclasses import dataclass
from functools import cached_property

from app.books.glossary import Term
from app.books.lexicon import SHORTEST_ROOT_CHARS, are_akin
from app.index.book_index import Sentence
from app.index.words import terms

# What exercises are worded with, whatever they are about.
_FRAME = frozenset(terms("term means explain called"))
_LONGEST_NAME_TERMS = 3
# A text's likeness to a key is the share of the answer that it holds, plus the share of the clues.
_TELLING = 1.0
_RESTATING = 1.5
_SAME_QUESTION = 0.6


class _Words:
    """A text's terms, found under any ending."""

    def __init__(self, text: str) -> None:
        self._by_root = defaultdict[str, set[str]](set)
        for term in terms(text):
            self._by_root[term[:SHORTEST_ROOT_CHARS]].add(term)

    def share_of(self, wanted: Collection[str]) -> float:
        near = ((term, own) for term in wanted if (own := self._by_root.get(term[:SHORTEST_ROOT_CHARS])))
        return sum(any(are_akin(term, each) for each in own) for term, own in near) / (len(wanted) or 1)


@dataclass(frozen=True)
class Key:
    """A set exercise with its answer."""

    id: str
    prompt: str
    expected: str
    options: Sequence[str]
    quote: Sentence

    @cached_property
    def answer(self) -> frozenset[str]:
        """The terms that the answer adds to the question."""
        own = frozenset(terms(self.expected))
        return own.difference(terms(self.prompt)) or own

    @cached_property
    def clues(self) -> frozenset[str]:
        return frozenset(terms(self.prompt)) - self.answer - _FRAME

    @cached_property
    def names(self) -> frozenset[frozenset[str]]:
        """The terms of whatever a definition would settle it by.

        The wrong options count too, or the one that a glossary lacked would be the answer.
        """
        named = (frozenset(terms(name)) for name in (self.expected, *self.options))
        return frozenset(filter(None, [self.clues, *named]))

    def is_at(self, sentence: Sentence) -> bool:
        quote = self.quote
        return sentence.page == quote.page and sentence.start < quote.end and quote.start < sentence.end

    def likeness(self, words: _Words) -> float:
        """From 0 to 2. An answer that is a statement, and no mere name, needs no clue beside it."""
        if not (answer := words.share_of(self.answer)):
            return 0
        stands_alone = answer == 1 and (len(self.answer) > _LONGEST_NAME_TERMS or not self.clues)
        return answer + (1 if stands_alone else words.share_of(self.clues))


@dataclass(frozen=True)
class ClosedKeys:
    """Those of one book that are still closed to one learner. With none, it holds nothing back."""

    keys: Sequence[Key] = ()
    until_right: bool = False
    """Whether only a right answer opens one, and not any try."""

    def __bool__(self) -> bool:
        return bool(self.keys)

    @property
    def note(self) -> str:
        """For the learner. It says neither how much is missing nor where."""
        until = "got it right" if self.until_right else "answered it"
        return f"Whatever would give away an answer to your homework is held back until you have {until}."

    def but(self, key_id: str | None) -> "ClosedKeys":
        return ClosedKeys([key for key in self.keys if key.id != key_id], self.until_right)

    def given_away_by(self, words: str, asked: str = "") -> bool:
        """Whether they join an answer to its clues, either of which may be in what was `asked`."""
        return any(self._told_by(words, asked))

    def named_in(self, words: str, asked: str) -> bool:
        """Whether they have the whole of an answer that was not `asked`, with or without a clue."""
        said, before = _Words(words), _Words(asked)
        return any(before.share_of(key.answer) < said.share_of(key.answer) == 1 for key in self.keys)

    def hides(self, sentence: Sentence, asked: str = "") -> bool:
        return bool(self.at_stake_in(sentence, asked))

    def hides_term(self, term: Term) -> bool:
        names = {frozenset(terms(name)) for name in (term.name, term.alias)}
        return any(names & key.names for key in self.keys) or self.hides(term.quote)

    def hides_hit(self, sentence: Sentence, sought: str) -> bool:
        """A search that lacked only the key's sentence would confirm a guess.

        So it lacks all on that page, and all for any option.
        """
        words = _Words(sought)
        return self.hides(sentence, sought) or any(
            key.quote.page == sentence.page or any(words.share_of(terms(each)) == 1 for each in key.options)
            for key in self.keys
        )

    def at_stake_in(self, sentence: Sentence, asked: str = "") -> list[Key]:
        """The keys that were made from one of the book's sentences, or that it gives away."""
        told = (key for before in {"", asked} for key in self._told_by(sentence.text, before))
        return [*(key for key in self.keys if key.is_at(sentence)), *told]

    def restated_by(self, words: str, quote: Sentence | None = None) -> bool:
        """Whether they and their quote are one of these in another form, and do not just touch on it."""
        said = _Words(f"{words} {quote.text if quote else ''}")
        return any((quote and key.is_at(quote)) or key.likeness(said) > _RESTATING for key in self.keys)

    def asked_by(self, question: Set[str]) -> Key | None:
        """The one whose question has these terms, with a few more or a few less, but none for another.

        "What raises pH?" is not "What lowers pH?".
        """

        def sameness(key: Key) -> float:
            own, its = question - _FRAME, key.clues
            return min(len(own), len(its)) / max(len(own), len(its), 1) * (own <= its or its <= own)

        best = max(self.keys, key=sameness, default=None)
        return best if best and sameness(best) >= _SAME_QUESTION else None

    def shown(self, sentences: Iterable[Sentence], asked: str = "") -> list[Sentence]:
        return [sentence for sentence in sentences if not self.hides(sentence, asked)]

    def _told_by(self, words: str, asked: str) -> Iterator[Key]:
        if not self.keys:
            return
        both = _Words(f"{asked} {words}")
        for key in (key for key in self.keys if key.likeness(both) > _TELLING):
            before, alone = _Words(asked), key.likeness(_Words(words))
            # To repeat the learner's words tells nothing, unless it confirms them or picks an option.
            picks = alone and before.share_of(terms(" ".join(key.options))) == 1
            if key.likeness(both) > key.likeness(before) or alone > _RESTATING or picks:
                yield key


NO_KEYS = ClosedKeys()

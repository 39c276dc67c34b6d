"""Mark a reply to any kind of exercise, and tell the learner what was missing."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from string import ascii_uppercase

from app.books.glossary import Term
from app.books.lexicon import Lexicon, key_of
from app.clean_text import one_line
from app.index.embedders import Embedder
from app.index.foreign import is_foreign
from app.index.words import is_statement, terms
from app.library.kinds import ENGLISH
from app.library.language import main_language
from app.practice.explanations import Judged, judged
from app.practice.marking import Key, is_bare_key, is_bare_rival, short_verdict, states_something
from app.practice.schemas import Card, Feedback
from app.tutor.schemas import Citation
from app.tutor.verify.checker import Checker
from app.tutor.verify.unchecked import Unchecked, UncheckedError
from models.errors import ModelError

_LETTER = re.compile(r"\(?([A-Za-z])[.)]?")
_LONGEST_NAME_WORDS = 6
_ALIKE = 0.5
_ENTAILED = 0.9


@dataclass(frozen=True)
class Source:
    """What marking may know of the book."""

    lexicon: Lexicon = field(default_factory=Lexicon)
    glossary: Sequence[Term] = ()
    language: str = ENGLISH


class Marker:
    """A reply that would need a model gets no verdict without one."""

    def __init__(self, checker: Checker | None = None, embedder: Embedder | None = None) -> None:
        self._checker = checker
        self._embedder = embedder

    def feedback(self, card: Card, reply: str, source: Source) -> Feedback:
        reply = one_line(reply)
        # Only a teacher's own answer can be without a quote.
        whose, where = (
            ("the book's", f", on page {card.citation.label}")
            if card.citation.quote
            else ("your teacher's", "")
        )
        if not card.expected:
            return _unmarked(card, "the book gives no answer to mark it against", "what the book says.")
        try:
            result = self._judged(card, reply, source)
        except UncheckedError as error:
            return _unmarked(card, error.because, f"{whose}: “{card.expected}”{where}.")
        words = {
            "right": "Right.",
            "partly": f"Partly right. You left out “{result.missing}”{where}."
            if result.missing
            else f"Nearly. {whose.capitalize()} words are “{card.expected}”{where}.",
            "wrong": _mistaken(card, reply, source)
            + f"{whose.capitalize()} answer is “{card.expected}”{where}.",
        }[result.verdict]
        return Feedback(
            verdict=result.verdict, feedback=words, expected=card.expected, citation=card.citation
        )

    def _judged(self, card: Card, reply: str, source: Source) -> Judged:
        """Raises `UncheckedError`."""
        if card.options:
            return Judged("right" if _chosen(card, reply) == card.expected else "wrong")
        if not reply:
            return Judged("wrong")
        key = _key_of(card, source, partial(self._means_the_same, card))
        if is_bare_key(reply, key):
            return Judged("right")
        is_name = _wants_a_name(card, key, source)
        if not _is_english(card, reply, source):  # The rules for a name know only English's "not" and "or".
            if is_name and is_bare_rival(reply, key):
                return Judged("wrong")
            raise UncheckedError(Unchecked.LANGUAGE)
        if is_name:
            return Judged(short_verdict(reply, key))
        if self._checker is None:
            raise UncheckedError(Unchecked.OFF)
        return judged(reply, card.expected, card.prompt, card.citation.quote, self._checker)

    def _means_the_same(self, card: Card, words: str) -> bool:
        """Vectors alone take opposites for alike, and entailment alone lets an unknown word pass."""
        if len(words.split()) > _LONGEST_NAME_WORDS or self._is_unlike(words, card.expected):
            return False
        if self._checker is None or self._embedder is None:
            raise UncheckedError(Unchecked.OFF)
        quote = one_line(card.citation.quote)
        swapped = re.sub(re.escape(card.expected), lambda _: words, quote, flags=re.IGNORECASE)
        if swapped == quote:  # A teacher's key need not be in the book's words.
            quote, swapped = (f"{card.prompt} {answer}" for answer in (card.expected, words))
        pairs = ((quote, swapped), (swapped, quote))
        return all(self._checker.chances(*pair)[0] >= _ENTAILED for pair in pairs)

    def _is_unlike(self, words: str, expected: str) -> bool:
        if self._embedder is None:
            return False
        try:
            said, wanted = self._embedder.embed([words, expected])
        except ModelError as error:
            raise UncheckedError(Unchecked.BROKEN) from error
        return bool(said @ wanted < _ALIKE)


def withheld(feedback: Feedback) -> Feedback:
    """As hints-only allows it: the verdict and where to look."""
    if feedback.verdict == "right":
        return feedback
    places = [] if feedback.expected else [_place_of(citation) for citation in feedback.evidence]
    pages = " and ".join(dict.fromkeys(place.label for place in places or [feedback.citation]))
    opening = {
        "partly": "Partly right.",
        "wrong": "Not yet.",
        "unmarked": f"{feedback.unmarked_because or ''} Mark it yourself.".lstrip(),
    }
    return Feedback(
        verdict=feedback.verdict,
        unmarked_because=feedback.unmarked_because,
        feedback=f"{opening[feedback.verdict]} Your teacher allows hints only: read page {pages} again.",
        expected="",
        citation=_place_of(feedback.citation),
        evidence=places,
    )


def _unmarked(card: Card, because: str, standard: str) -> Feedback:
    why = f"Your answer was not marked, because {because}."
    return Feedback(
        verdict="unmarked",
        unmarked_because=why,
        feedback=f"{why} Compare it with {standard}",
        expected=card.expected,
        citation=card.citation,
    )


def _key_of(card: Card, source: Source, means_the_same: Callable[[str], bool]) -> Key:
    own = key_of(card.expected)
    pairs = [(term.name, term.alias) for term in source.glossary if term.alias]
    aliases = [name for pair in pairs if own in map(key_of, pair) for name in pair]
    aliases += source.lexicon.other_names(card.expected)
    rivals = {key_of(term.name) for term in source.glossary} - {own, *map(key_of, aliases)}
    return Key(
        card.expected, card.prompt, card.citation.quote, source.lexicon, aliases, rivals, means_the_same
    )


def _wants_a_name(card: Card, key: Key, source: Source) -> bool:
    """A teacher may make a statement the answer to any kind."""
    if card.kind in ("explain", "book") or len(card.expected.split()) > _LONGEST_NAME_WORDS:
        return False
    is_term = bool(key.aliases) or any(key_of(term.name) == key_of(card.expected) for term in source.glossary)
    return is_term or not states_something(card.expected)


def _is_english(card: Card, reply: str, source: Source) -> bool:
    """The quote tells too, as the learner may have lost the book. A word or two tell nothing."""
    if source.language != ENGLISH or main_language([card.citation.quote]) != ENGLISH:
        return False
    own = set(terms(f"{card.prompt} {card.expected}"))
    can_tell = is_statement(reply) or not reply.isascii()
    return not (can_tell and is_foreign(reply, ENGLISH, lambda t: t in own or source.lexicon.uses(t) > 0))


def _place_of(citation: Citation) -> Citation:
    return Citation.of_page(citation.page, citation.label)


def _chosen(card: Card, reply: str) -> str | None:
    """By its words, or else by its letter."""
    by_words = next((option for option in card.options if option.casefold() == reply.casefold()), None)
    letter = _LETTER.fullmatch(reply)
    return by_words or dict(zip(ascii_uppercase, card.options, strict=False)).get(
        letter[1].upper() if letter else ""
    )


def _mistaken(card: Card, reply: str, source: Source) -> str:
    """A learner who gave another of the book's terms is told what that one means."""
    said = key_of(re.sub(r"^(?:an?|the) ", "", _chosen(card, reply) or reply, flags=re.IGNORECASE))
    term = next((term for term in source.glossary if key_of(term.name) == said), None)
    return (
        f"“{term.name}” is something else: {term.meaning.rstrip('.')} (page {term.quote.label}). "
        if term
        else ""
    )

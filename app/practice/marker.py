"""Mark a reply to any kind of exercise, and tell the learner what was missing."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from string import ascii_uppercase

from app.books.glossary import Term
from app.books.lexicon import Lexicon, key_of
from app.clean_text import one_line
from app.index.embedders import Embedder
from app.library.kinds import ENGLISH
from app.practice.explanations import Judged, judged
from app.practice.marking import Key, short_verdict
from app.practice.schemas import Card, Feedback
from app.tutor.schemas import Citation
from app.tutor.verify.checker import Checker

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
    def __init__(self, checker: Checker | None = None, embedder: Embedder | None = None) -> None:
        self._checker = checker if checker and checker.has_model else None
        self._embedder = embedder

    def feedback(self, card: Card, reply: str, source: Source) -> Feedback:
        reply, label = one_line(reply), card.citation.label
        if not card.expected:
            words = "The book gives no answer to mark this against. Compare yours with what it says."
            return Feedback(verdict="unmarked", feedback=words, expected="", citation=card.citation)
        result = self._judged(card, reply, source)
        words = {
            "right": "Right.",
            "partly": f"Partly right. You left out “{result.missing}”, on page {label}."
            if result.missing
            else f"Nearly. The book's words are “{card.expected}”, on page {label}.",
            "wrong": _mistaken(card, reply, source)
            + f"The book's answer is “{card.expected}”, on page {label}.",
        }[result.verdict]
        return Feedback(
            verdict=result.verdict, feedback=words, expected=card.expected, citation=card.citation
        )

    def _judged(self, card: Card, reply: str, source: Source) -> Judged:
        if card.options:
            return Judged("right" if _chosen(card, reply) == card.expected else "wrong")
        if reply.casefold() == card.expected.casefold():
            return Judged("right")
        checker = self._checker if source.language == ENGLISH else None
        # A teacher may make a whole sentence the answer to any kind.
        if card.kind in ("explain", "book") or len(card.expected.split()) > _LONGEST_NAME_WORDS:
            return judged(reply, card.expected, card.prompt, card.citation.quote, checker)
        own = key_of(card.expected)
        pairs = [(term.name, term.alias) for term in source.glossary if term.alias]
        aliases = [name for pair in pairs if own in map(key_of, pair) for name in pair]
        aliases += source.lexicon.other_names(card.expected)
        rivals = {key_of(term.name) for term in source.glossary} - {own, *map(key_of, aliases)}
        same = partial(self._means_the_same, card, checker)
        key = Key(card.expected, card.prompt, card.citation.quote, source.lexicon, aliases, rivals, same)
        return Judged(short_verdict(reply, key))

    def _means_the_same(self, card: Card, checker: Checker | None, words: str) -> bool:
        """Vectors alone take opposites for alike, and entailment alone lets an unknown word pass."""
        if checker is None or self._embedder is None or len(words.split()) > _LONGEST_NAME_WORDS:
            return False
        said, wanted = self._embedder.embed([words, card.expected])
        quote = one_line(card.citation.quote)
        swapped = re.sub(re.escape(card.expected), lambda _: words, quote, flags=re.IGNORECASE)
        if said @ wanted < _ALIKE or swapped == quote:
            return False
        return all(checker.entailment(*pair) >= _ENTAILED for pair in ((quote, swapped), (swapped, quote)))


def withheld(feedback: Feedback) -> Feedback:
    """As hints-only allows it: the verdict and where to look."""
    if feedback.verdict == "right":
        return feedback
    places = [_place_of(citation) for citation in feedback.evidence]
    pages = " and ".join(dict.fromkeys(place.label for place in places or [feedback.citation]))
    opening = {"partly": "Partly right.", "wrong": "Not yet.", "unmarked": "Mark this one yourself."}
    return Feedback(
        verdict=feedback.verdict,
        feedback=f"{opening[feedback.verdict]} Your teacher allows hints only: read page {pages} again.",
        expected="",
        citation=_place_of(feedback.citation),
        evidence=places,
    )


def _place_of(citation: Citation) -> Citation:
    return Citation(page=citation.page, label=citation.label, quote="", start=0, end=0)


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

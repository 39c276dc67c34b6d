"""What an exercise and its book add to the marker: options, other names, and the words of the feedback."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from string import ascii_uppercase

from app.books.glossary import Term
from app.books.lexicon import Lexicon, are_akin, key_of
from app.clean_text import one_line
from app.index.words import terms
from app.marking.key import Key, Verdict
from app.marking.literal import is_named, settled
from app.practice.schemas import Card, Feedback
from app.tutor.schemas import Citation

_LETTER = re.compile(r"\(?([A-Za-z])[.)]?")
_ARTICLE = re.compile(r"^(?:an?|the) ", re.IGNORECASE)


class Unmarked(StrEnum):
    """Why a reply got no verdict. Each can follow "because"."""

    NO_KEY = "the book gives no answer to mark it against"
    NO_MODEL = "this server has no language model that can mark it"
    FAILED = "the language model is not working just now"
    UNSURE = "the tutor could not be sure of it"


@dataclass(frozen=True)
class Source:
    """What marking may know of the book."""

    lexicon: Lexicon = field(default_factory=Lexicon)
    glossary: Sequence[Term] = ()

    def key(self, card: Card) -> Key:
        own = key_of(card.expected)
        pairs = [(term.name, term.alias) for term in self.glossary if term.alias]
        aliases = [name for pair in pairs if own in map(key_of, pair) for name in pair]
        aliases += self.lexicon.other_names(card.expected)
        return Key(card.prompt, card.expected, card.citation.quote, aliases)

    def term(self, words: str) -> Term | None:
        """The one that they name, if they do no more."""
        said = key_of(_ARTICLE.sub("", one_line(words)).rstrip("."))
        return next((term for term in self.glossary if key_of(term.name) == said), None)


def plain_outcome(card: Card, reply: str, source: Source) -> Verdict | Unmarked | None:
    """None if the reply has to be judged."""
    if not card.expected:
        return Unmarked.NO_KEY
    if card.options:
        return "right" if _chosen(card, reply) == card.expected else "wrong"
    key = source.key(card)
    is_beside_it = is_named(reply, card.prompt) or _is_another_term(reply, key, source)
    return settled(reply, key) or ("wrong" if is_beside_it else None)


def feedback_on(card: Card, outcome: Verdict | Unmarked, mistaken_for: Term | None = None) -> Feedback:
    # Only a teacher's own answer can be without a quote.
    whose, where = (
        ("the book's", f", on page {card.citation.label}") if card.citation.quote else ("your teacher's", "")
    )
    answer = f"“{card.expected.removesuffix('.')}”{where}."
    if isinstance(outcome, Unmarked):
        why = f"Your answer was not marked, because {outcome}."
        standard = f"{whose}: {answer}" if card.expected else "what the book says."
        return Feedback(
            verdict="unmarked",
            unmarked_because=why,
            feedback=f"{why} Compare it with {standard}",
            expected=card.expected,
            citation=card.citation,
        )
    told = f"{whose.capitalize()} answer is {answer}"
    words = {"right": "Right.", "partly": f"Partly right. {told}", "wrong": _told_apart(mistaken_for) + told}
    return Feedback(verdict=outcome, feedback=words[outcome], expected=card.expected, citation=card.citation)


def term_given(card: Card, reply: str, source: Source) -> Term | None:
    return source.term(_chosen(card, reply) or reply)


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


def _is_another_term(reply: str, key: Key, source: Source) -> bool:
    """The book defines both, so they differ. Terms that share a word may yet be one thing in two forms."""
    if not (source.term(key.answer) and source.term(reply)):
        return False
    wanted = terms(" ".join([key.answer, *key.aliases]))
    return not any(are_akin(said, own) for said in terms(reply) for own in wanted)


def _chosen(card: Card, reply: str) -> str | None:
    """By its words, or else by its letter."""
    reply = one_line(reply)
    by_words = next((option for option in card.options if option.casefold() == reply.casefold()), None)
    letter = _LETTER.fullmatch(reply)
    return by_words or dict(zip(ascii_uppercase, card.options, strict=False)).get(
        letter[1].upper() if letter else ""
    )


def _told_apart(term: Term | None) -> str:
    """A learner who gave another of the book's terms is told what that one means."""
    if term is None:
        return ""
    return f"“{term.name}” is something else: {term.meaning.rstrip('.')} (page {term.quote.label}). "


def _place_of(citation: Citation) -> Citation:
    return Citation.of_page(citation.page, citation.label)

"""A part's main ideas: the terms that it defines, the reasons that it gives, and where it explains them."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, zip_longest
from typing import TypeVar

from app.books.glossary import Term
from app.books.key_sentences import stands_alone
from app.books.layout import Kind
from app.books.lesson_steps import Step, steps_of
from app.books.lexicon import Lexicon, key_of
from app.books.shelf import LoadedBook
from app.books.spans import Span
from app.index.book_index import Sentence
from app.index.words import terms
from app.library import text

_BECAUSE = (
    re.compile(r"(?P<effect>[^,;:]+),? because (?!of\b)(?P<cause>[^;]+)[.;].*"),
    re.compile(r"(?:Because|Since) (?!of\b|\d)(?P<cause>[^,;]+), (?P<effect>[^,;:]+)\."),
)
_OPENING = re.compile(r"^(?:However|Also|Thus|In fact|Finally|In general|In addition|Generally), ")
# Out of its place, a statement with one of these could be about anything.
_NEEDS_CONTEXT = re.compile(
    r"\b(?:this|these|those|it|its|they|them|their|he|she|his|her|I|we|our|here|such|also|too|again|not only"
    r"|example|case|following|previous|last|first|second|other|another|latter|former"
    r"|so|but|then|if|when|us|same|like that)\b"
    r"|^(?:that|which|to|and|or|some)\b|\b(?:only|simply|just|partly|part|is|are)$|[()–—]",
    re.IGNORECASE,
)
# A bracket that stands as words do, and so is no part of a formula or a call.
_ASIDE = re.compile(r"(?:^| )\([^\W\d_]{2}[^()]*\)(?=[ .,;:]|$)")
_EFFECT_WORDS, _CAUSE_WORDS = range(4, 22), range(4, 32)
_FEWEST_MEANING_TERMS = 3
_FEWEST_CAPITALS = 2
_LISTED_WORTH, _TITLED_WORTH = 3.0, 1.5


@dataclass(frozen=True)
class Reason:
    effect: str
    cause: str
    quote: Sentence


@dataclass(frozen=True)
class _Explanation:
    step: Step = field(compare=False)
    quote: Sentence
    """Where it begins."""


Idea = TypeVar("Idea", Term, Reason, _Explanation)


class Ideas:
    """Each list takes the best of every section before the second best of any."""

    def __init__(self, book: LoadedBook, span: Span) -> None:
        self._book = book
        self._span = span = span.without_apparatus(book.contents)
        self._pieces = [book.layout.pieces[n] for n in book.layout.of_span(span)]
        self._titles = Lexicon("\n".join([span.title or "", *(e.name for e in span.entries(book.contents))]))
        self._own = Lexicon(" ".join(piece.quote.text for piece in self._pieces if not piece.exercise))

    def terms(self) -> list[Term]:
        """A meaning is cut to its first sentence, and one that gives its term away is left out."""
        within = self._book.terms_in(self._span)
        listed = {key_of(term.name) for term in within if term.listed}
        briefs = (self._brief(term) for term in within if term.listed or key_of(term.name) not in listed)
        return self._spread({term: self._worth(term) for term in briefs if _is_askable(term)})

    def reasons(self) -> list[Reason]:
        """Those about a defined term come first. "The ..." of anything else is about the example at hand."""
        defined = {key_of(term.name) for term in self._book.glossary}
        prose = (piece.quote for piece in self._pieces if piece.kind is Kind.PROSE and not piece.exercise)

        def worth(reason: Reason) -> float:
            effect = f" {key_of(reason.effect)} "
            return sum(math.log1p(self._own.uses(key)) + 1 for key in defined if f" {key} " in effect)

        worths = {reason: worth(reason) for quote in prose for reason in self._reasons_in(quote)}
        return self._spread({r: w for r, w in worths.items() if w or not r.effect.startswith("the ")})

    def steps(self) -> list[Step]:
        """Those whose prose is fullest of the part's own terms and titles come first."""
        named = [term.name for term in self._book.terms_in(self._span)]
        named += [self._span.title or "", *(entry.name for entry in self._span.entries(self._book.contents))]
        weights = {term: self._book.index.lexical.rarity(term) for name in named for term in terms(name)}
        pieces = self._book.layout.pieces

        def worth(step: Step) -> float:
            prose = [pieces[n].quote for n in step.pieces if pieces[n].kind is not Kind.DISPLAY]
            uses = Counter(term for quote in prose if stands_alone(quote) for term in terms(quote.text))
            return sum(weights.get(term, 0) * math.log1p(count) for term, count in uses.items())

        steps = steps_of(self._book, self._span)
        worths = {_Explanation(step, pieces[step.pieces[0]].quote): worth(step) for step in steps}
        return [each.step for each in self._spread(worths)]

    def _brief(self, term: Term) -> Term:
        """Without asides, and without a clause that is only about the name, as "plural: crusts" is."""
        whole = _ASIDE.sub("", term.meaning)
        start, end = next(iter(text.sentences(whole)), (0, 0))
        clauses = (clause.strip(" ,.;") for clause in whole[start:end].split("; "))
        meaning = "; ".join(c for c in clauses if ": " not in c and not self._spells_out(term, c))
        return replace(term, meaning=self._book.lexicon.mid_sentence(meaning))

    def _spells_out(self, term: Term, words: str) -> bool:
        """Whether the term is an abbreviation, and they say what it stands for."""
        if " " in term.name or sum(map(str.isupper, term.name)) < _FEWEST_CAPITALS:
            return False
        every = re.findall(r"[^\W_]+", words)
        spellings = (
            "".join(word if word.isupper() else word[0] for word in own)
            for own in (every, filter(terms, every))
        )
        return any(term.name.casefold() in spelling.casefold() for spelling in spellings) or any(
            key_of(long) in key_of(words) for long in self._book.lexicon.other_names(term.name)
        )

    def _worth(self, term: Term) -> float:
        """A word that the whole book is full of is less this part's idea than one that it dwells on."""
        here, anywhere = self._own.uses(term.name), self._book.lexicon.uses(term.name)
        dwelt_on = math.log1p(min(here, 30)) * (1 + here / max(1, anywhere)) / 2
        return dwelt_on + _LISTED_WORTH * term.listed + _TITLED_WORTH * bool(self._titles.uses(term.name))

    def _reasons_in(self, quote: Sentence) -> Iterator[Reason]:
        words = _OPENING.sub("", quote.text)
        found = next(filter(None, (pattern.fullmatch(words) for pattern in _BECAUSE)), None)
        if found and stands_alone(quote) and not _NEEDS_CONTEXT.search(effect := found["effect"]):
            cause = found["cause"].rstrip(".")
            if len(effect.split()) in _EFFECT_WORDS and len(cause.split()) in _CAUSE_WORDS:
                yield Reason(self._book.lexicon.mid_sentence(effect), cause, quote)

    def _spread(self, worths: dict[Idea, float]) -> list[Idea]:
        by_topic: dict[int, list[Idea]] = {}
        for idea in sorted(worths, key=lambda idea: -worths[idea]):
            topic = self._book.contents.topic_at(idea.quote.page, idea.quote.start)
            by_topic.setdefault(topic.section.id if topic else -idea.quote.page, []).append(idea)
        return [idea for idea in chain(*zip_longest(*by_topic.values())) if idea]


def _is_askable(term: Term) -> bool:
    name, meaning = set(terms(term.name)), set(terms(term.meaning))
    gives_alias = bool(term.alias) and set(terms(term.alias)) <= meaning
    return not (name <= meaning or gives_alias) and len(meaning - name) >= _FEWEST_MEANING_TERMS

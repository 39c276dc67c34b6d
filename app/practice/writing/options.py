"""Wrong options that tempt: terms from the same pages that are like the answer, and are not it."""

from collections.abc import Sequence

from app.books.glossary import Term
from app.books.lexicon import Lexicon, key_of
from app.index.embedders import Embedder
from app.index.words import terms

WRONG_OPTIONS = 3
_NEAREST = 24
# Two meanings so alike are one, under two names.
_SAME_MEANING = 0.97


def options_for(term: Term, glossary: Sequence[Term], embedder: Embedder) -> list[str]:
    """With the answer, in the order of the alphabet, which tells nothing. Empty if there are too few."""
    near = _nearest_others(term, glossary)
    if len(near) < WRONG_OPTIONS:
        return []
    names = embedder.embed([each.name for each in (term, *near)])
    meanings = embedder.embed([each.meaning for each in (term, *near)])
    likeness = {
        other.name: float(name @ names[0] + meaning @ meanings[0])
        for other, name, meaning in zip(near, names[1:], meanings[1:], strict=True)
        if meaning @ meanings[0] < _SAME_MEANING
    }
    wrong = sorted(likeness, key=lambda name: -likeness[name])[:WRONG_OPTIONS]
    return sorted([term.name, *wrong], key=str.casefold) if len(wrong) == WRONG_OPTIONS else []


def _nearest_others(term: Term, glossary: Sequence[Term]) -> list[Term]:
    """One that the meaning uses, or a wider or narrower name, may be true of it too, and is left out."""
    own, asked, stems = {key_of(term.name), key_of(term.alias)}, Lexicon(term.meaning), set(terms(term.name))
    near: dict[str, Term] = {}
    for other in sorted(
        glossary, key=lambda other: (not other.listed, abs(other.quote.page - term.quote.page))
    ):
        key, its = key_of(other.name), set(terms(other.name))
        if not (
            asked.uses(other.name) or its <= stems or stems <= its or own & {key, key_of(other.alias) or key}
        ):
            near.setdefault(key, other)
        if len(near) == _NEAREST:
            break
    return list(near.values())

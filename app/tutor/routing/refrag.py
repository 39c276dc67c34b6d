"""What the adapters offer for a scope. On the refrag path it is the cached prefix, at a vector for k tokens.

The paper expands chosen chunks in place, which gives each question a prefix of its own. Here the expanded
text follows the compressed book instead, as evidence, so the book is warmed once for everyone.
"""

from collections.abc import Collection
from dataclasses import replace
from functools import lru_cache

from app.books.shelf import LoadedBook
from app.books.spans import Span
from app.decoders.protocol import DecoderInfo
from app.recipes.counting import PageCounter
from app.recipes.service import Recipes
from app.tutor.prompts import TEMPLATE
from app.tutor.routing.compressed import Compressed
from app.tutor.routing.router import RefragOffer
from app.tutor.schemas import RefragOptions
from models.refrag.card import AdapterCard, Expander

_SKELETONS_COUNTED = 128


def offers(
    book: LoadedBook,
    span: Span,
    wanted: RefragOptions,
    recipes: Recipes,
    policies: Collection[str],
    decoder: DecoderInfo,
    room: int,
) -> list[RefragOffer] | str:
    """What each adapter could do for the span, or why none can do anything.

    `policies` names the adapters that have a usable one. Vectors are offered in pairs if they would take
    more positions than `room`.
    """
    if decoder.refuses_embeddings:
        return f"REFRAG is off, as {decoder.refuses_embeddings}"
    adapters = [a for a in recipes.adapters if decoder.in_process or "lora" not in a.card.weights]
    if not adapters:
        return "every adapter has a LoRA, which only the embedded decoder can apply"
    if not book.chunk_vectors:
        card = adapters[0].card
        if book.vectors_skipped and (why := _unfit_because(card, card.expander)):
            return f"the book has no REFRAG vectors, as the adapter {card.name} is not fit ({why})"
        return "the worker has not made this book's REFRAG vectors yet"
    names = [adapter.card.name for adapter in adapters]
    if wanted.adapter not in (None, *names):
        loaded = ", ".join(names)
        return f"the server has no adapter named '{wanted.adapter}' (when it started, it found: {loaded})"
    found = []
    for adapter in (adapter for adapter in adapters if wanted.adapter in (None, adapter.card.name)):
        has_policy = adapter.card.name in policies
        expander = wanted.expander or (adapter.card.expander if has_policy else "reranker")
        if has_policy or expander == "reranker":
            compressed = Compressed(book, span, adapter)
            offer = _offer(compressed, expander, recipes.page_counter)
            if room < offer.positions <= 2 * room:
                offer = _offer(replace(compressed, paired=True), expander, recipes.page_counter)
            found.append(offer)
    return found or "no adapter has an expansion policy that was trained with this reranker and prompt"


def _offer(compressed: Compressed, expander: Expander, counter: PageCounter) -> RefragOffer:
    card = compressed.adapter.card
    return RefragOffer(
        vectors=len(compressed.rows),
        k=compressed.k,
        unfit_because=_unfit_because(card, expander),
        adapter=card.name,
        expander=expander,
        skeleton_tokens=_tokens_in(" ".join(mark.text for mark in compressed.skeleton()), counter),
        helps_with=card.helps_with,
        explains_worse=card.explains_worse,
        paired=compressed.paired,
    )


def _unfit_because(card: AdapterCard, expander: Expander) -> str | None:
    outdated = "it was trained behind another prompt; train it again" if card.prompt != TEMPLATE else None
    return card.unfit_because(expander) or outdated


@lru_cache(maxsize=_SKELETONS_COUNTED)
def _tokens_in(skeleton: str, counter: PageCounter) -> int:
    """Every question needs the count, whichever path then serves it."""
    return counter.count(skeleton)

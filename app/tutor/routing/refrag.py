"""The scope is the cached prefix, at one vector for each k tokens.

The paper expands chosen chunks in place, which gives each question a prefix of its own. By default the
expanded text follows the compressed book instead, as evidence, so the book is warmed once for everyone.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache

from app.books.shelf import LoadedBook
from app.db import new_id
from app.decoders.protocol import DecoderInfo, Prefix
from app.index.book_index import Sentence
from app.recipes.counting import PageCounter
from app.recipes.service import Recipes
from app.tutor.methods.framing import Framing
from app.tutor.methods.guided import prompts
from app.tutor.routing.compressed import Compressed, Filling, Insert
from app.tutor.routing.router import RefragOffer
from app.tutor.schemas import Control, RefragOptions
from models.refrag.adapter import Adapter
from models.refrag.card import AdapterCard, Expander

_SKELETONS_COUNTED = 128


def offers(
    book: LoadedBook,
    pages: range,
    wanted: RefragOptions,
    recipes: Recipes,
    decoder: DecoderInfo,
    framing: Framing = prompts.FRAMING,
    room: int | None = None,
) -> list[RefragOffer] | str:
    """What each adapter could do for the scope, or why none can do anything.

    An adapter with a skeleton offers its vectors in pairs if they would take more positions than `room`.
    """
    if decoder.refuses_embeddings:
        return f"REFRAG is off, as {decoder.refuses_embeddings}"
    cards = [a.card for a in recipes.adapters if decoder.in_process or "lora" not in a.card.weights]
    if not cards:
        return "every adapter has a LoRA, which only the embedded decoder can apply"
    if not book.chunk_vectors:
        return "the worker has not made this book's REFRAG vectors yet"
    if wanted.adapter not in (None, *(card.name for card in cards)):
        loaded = ", ".join(card.name for card in cards)
        return f"the server has no adapter named '{wanted.adapter}' (when it started, it found: {loaded})"
    found = []
    for card in (card for card in cards if wanted.adapter in (None, card.name)):
        has_policy = card.has_policy_for(recipes.reranker.fingerprint)
        expander = wanted.expander or (card.expander if has_policy else "reranker")
        if has_policy or expander == "reranker":
            compressed = Compressed(book, pages, card)
            offer = _offer(compressed, expander, framing, recipes.page_counter)
            if offer.skeleton_tokens and room is not None and room < offer.positions <= 2 * room:
                offer = _offer(replace(compressed, paired=True), expander, framing, recipes.page_counter)
            if offer.skeleton_tokens or not wanted.control:
                found.append(offer)
    if wanted.control and not found:
        return "that control needs an adapter that was trained with a skeleton"
    return found or "no adapter has an expansion policy that was trained with this reranker"


def prefix(
    book: LoadedBook,
    pages: range,
    adapter: Adapter,
    framing: Framing = prompts.FRAMING,
    control: Control | LoadedBook | None = None,
    *,
    paired: bool = False,
) -> Prefix:
    """A `control` puts something else in the place of the vectors. If it is a book, that is its vectors."""
    compressed = Compressed(book, pages, adapter.card, paired)
    filling: Filling = compressed.vectors
    if isinstance(control, LoadedBook):
        filling = replace(compressed, book=control).vectors_going_round
    elif control:
        filling = compressed.key_words if control == "key_words" else lambda _: ""
    bones = _bones(compressed, framing)
    opening = framing.opening(*compressed.parts(bones, filling))
    return Prefix(book.id, opening, adapter.lora_file, framing.frame if bones else ())


def prefix_with_expansions(
    book: LoadedBook,
    pages: range,
    adapter: Adapter,
    quotes: Sequence[Sentence],
    count_tokens: Callable[[str], int],
    framing: Framing = prompts.FRAMING,
    *,
    paired: bool = False,
) -> Prefix:
    """The paper's layout: each quote stands where it does in the book. Nobody else can use this prefix."""
    compressed = Compressed(book, pages, adapter.card, paired)
    expansions = [compressed.expansion(quote, count_tokens) for quote in sorted(quotes)]
    parts = compressed.parts([*_bones(compressed, framing), *expansions], compressed.vectors)
    return Prefix(f"{book.id}/{new_id()}", framing.opening(*parts), adapter.lora_file)


def _offer(compressed: Compressed, expander: Expander, framing: Framing, counter: PageCounter) -> RefragOffer:
    card, skeleton = compressed.card, " ".join(bone.text for bone in _bones(compressed, framing))
    return RefragOffer(
        vectors=len(compressed.rows),
        k=compressed.k,
        unfit_because=card.unfit_because(expander) or _other_prompt(card, framing),
        adapter=card.name,
        expander=expander,
        skeleton_tokens=_tokens_in(skeleton, counter) if skeleton else 0,
        helps_with=card.helps_with,
        explains_worse=card.explains_worse,
        paired=compressed.paired,
    )


@lru_cache(maxsize=_SKELETONS_COUNTED)
def _tokens_in(skeleton: str, counter: PageCounter) -> int:
    """Every question asks, whichever path then serves it."""
    return counter.count(skeleton)


def _bones(compressed: Compressed, framing: Framing) -> list[Insert]:
    """An adapter gets a skeleton only if it was trained behind that one."""
    trained_behind = compressed.card.prompt == framing.source
    return compressed.bones(framing.skeleton) if framing.skeleton and trained_behind else []


def _other_prompt(card: AdapterCard, framing: Framing) -> str | None:
    if card.prompt.name != framing.name:
        return f"it was trained behind the {card.prompt.name} method's prompt; see BOOKWARM_TUTORING"
    if card.prompt != framing.source:
        return "it was trained behind another wording of this prompt; train it again"
    return None

"""The scope is the cached prefix, at one vector for each k tokens.

The paper expands chosen chunks in place, which gives each question a prefix of its own. By default the
expanded text follows the compressed book instead, as evidence, so the book is warmed once for everyone.
"""

from collections.abc import Callable, Sequence

from app.db import new_id
from app.decoders.protocol import DecoderInfo, Prefix
from app.library.recipes import Recipes
from app.search.index import Sentence
from app.tutor.book.shelf import LoadedBook
from app.tutor.methods.framing import Framing
from app.tutor.methods.guided import prompts
from app.tutor.routing.router import RefragOffer
from app.tutor.schemas import RefragOptions
from models.messages import Vectors
from models.refrag.adapter import Adapter
from models.refrag.card import AdapterCard


def offers(
    book: LoadedBook,
    pages: range,
    wanted: RefragOptions,
    recipes: Recipes,
    decoder: DecoderInfo,
    framing: Framing = prompts.FRAMING,
) -> list[RefragOffer] | str:
    """What each adapter could do for the scope, or why none can do anything."""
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
            vectors = len(book.chunk_vectors[card.fingerprint].rows_of(pages))
            unfit = card.unfit_because(expander) or framing.unfit_for_adapters
            found.append(RefragOffer(vectors, card.k, unfit, card.name, expander))
    return found or "no adapter has an expansion policy that was trained with this reranker"


def prefix(book: LoadedBook, pages: range, adapter: Adapter, framing: Framing = prompts.FRAMING) -> Prefix:
    rows = book.chunk_vectors[adapter.card.fingerprint].rows_of(pages)
    vectors = _rows(book, adapter.card, rows.start, rows.stop)
    return Prefix(book.id, framing.opening(vectors), adapter.lora_file)


def prefix_with_expansions(
    book: LoadedBook,
    pages: range,
    adapter: Adapter,
    quotes: Sequence[Sentence],
    count_tokens: Callable[[str], int],
    framing: Framing = prompts.FRAMING,
) -> Prefix:
    """The paper's layout: each quote stands where it does in the book. Nobody else can use this prefix.

    A chunk that a quote only partly covers is kept, so that nothing of the book is lost.
    """
    card, stored = adapter.card, book.chunk_vectors[adapter.card.fingerprint]
    row = stored.rows_of(pages).start
    parts: list[str | Vectors] = []
    for quote in sorted(quotes):
        text, on_page = (
            book.index.pages[quote.page - 1].text,
            stored.rows_of(range(quote.page, quote.page + 1)),
        )
        covered = on_page[card.vectors_for(count_tokens(text[: quote.start].rstrip())) :]
        first = max(row, covered.start)
        parts += [_rows(book, card, row, first), f" {quote.text} "]
        row = max(first, on_page[: count_tokens(text[: quote.end]) // card.k].stop)
    parts.append(_rows(book, card, row, stored.rows_of(pages).stop))
    return Prefix(f"{book.id}/{new_id()}", framing.opening(*filter(len, parts)), adapter.lora_file)


def _rows(book: LoadedBook, card: AdapterCard, start: int, end: int) -> Vectors:
    rows = book.chunk_vectors[card.fingerprint].rows[start:end]
    return Vectors(f"{book.id}/{card.fingerprint}/{start}:{end}", rows)

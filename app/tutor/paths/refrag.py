"""The scope is the cached prefix, at one vector for each k tokens.

The paper expands chosen chunks in place, which gives each question a prefix of its own. By default the
expanded text follows the compressed book instead, as evidence, so the book is warmed once for everyone.
"""

from collections.abc import Callable, Sequence

from app.db import new_id
from app.decoders.protocol import DecoderInfo, Prefix
from app.library.recipes import Recipes
from app.search.index import Sentence
from app.tutor import prompts
from app.tutor.router import RefragOffer
from app.tutor.schemas import RefragOptions
from app.tutor.shelf import LoadedBook
from models.messages import Vectors
from models.refrag.adapter import Adapter
from models.refrag.card import AdapterCard


def offers(
    book: LoadedBook, pages: range, wanted: RefragOptions, recipes: Recipes, decoder: DecoderInfo
) -> list[RefragOffer] | str:
    """What each adapter could do for the scope, or why none can do anything."""
    cards = [adapter.card for adapter in recipes.adapters]
    if not cards:
        return "REFRAG is switched off by BOOKWARM_REFRAG=off"
    if not decoder.takes_embeddings:
        return "the decoder does not take embeddings, which REFRAG needs"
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
            vectors = _count(book, pages, card)
            found.append(RefragOffer(vectors, card.k, card.unfit_because(expander), card.name, expander))
    return found or "no adapter has an expansion policy that was trained with this reranker"


def prefix(book: LoadedBook, pages: range, adapter: Adapter) -> Prefix:
    start = _count(book, range(1, pages.start), adapter.card)
    vectors = _rows(book, adapter.card, start, start + _count(book, pages, adapter.card))
    return Prefix(book.id, prompts.opening(vectors), adapter.lora_file)


def prefix_with_expansions(
    book: LoadedBook,
    pages: range,
    adapter: Adapter,
    quotes: Sequence[Sentence],
    count_tokens: Callable[[str], int],
) -> Prefix:
    """The paper's layout: each quote stands where it does in the book. Nobody else can use this prefix.

    A chunk that a quote only partly covers is kept, so that nothing of the book is lost.
    """
    card = adapter.card
    row = _count(book, range(1, pages.start), card)
    end = row + _count(book, pages, card)
    parts: list[str | Vectors] = []
    for quote in sorted(quotes):
        text, page_row = book.index.pages[quote.page - 1].text, _count(book, range(1, quote.page), card)
        first = max(row, page_row + card.vectors_for(count_tokens(text[: quote.start].rstrip())))
        parts += [_rows(book, card, row, first), f" {quote.text} "]
        row = max(first, page_row + count_tokens(text[: quote.end]) // card.k)
    parts.append(_rows(book, card, row, end))
    return Prefix(f"{book.id}/{new_id()}", prompts.opening(*filter(len, parts)), adapter.lora_file)


def _rows(book: LoadedBook, card: AdapterCard, start: int, end: int) -> Vectors:
    rows = book.chunk_vectors[card.fingerprint][start:end]
    return Vectors(f"{book.id}/{card.fingerprint}/{start}:{end}", rows)


def _count(book: LoadedBook, pages: range, card: AdapterCard) -> int:
    return sum(map(card.vectors_for, book.tokens(pages)))

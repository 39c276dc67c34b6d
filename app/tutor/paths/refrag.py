"""The scope is the cached prefix, at one vector for each k tokens.

The paper expands chosen chunks in place, which gives each question a prefix of its own. Here the
expanded text follows the compressed book, as evidence, so the book is warmed once for everyone.
"""

from app.decoders.protocol import DecoderInfo, Prefix
from app.tutor import prompts
from app.tutor.router import RefragOffer
from app.tutor.shelf import LoadedBook
from models.messages import Vectors
from models.refrag.card import AdapterCard


def offer(
    book: LoadedBook, pages: range, card: AdapterCard | None, decoder: DecoderInfo
) -> RefragOffer | str:
    """What this path could do for the scope, or why it can do nothing."""
    if card is None:
        return "REFRAG is switched off by BOOKWARM_REFRAG=off"
    if not decoder.takes_embeddings:
        return "the decoder does not take embeddings, which REFRAG needs"
    if book.chunk_vectors is None:
        return "the worker has not made this book's REFRAG vectors yet"
    return RefragOffer(_count(book, pages, card), card.k, card.unfit_because)


def prefix(book: LoadedBook, pages: range, card: AdapterCard | None) -> Prefix:
    if card is None or book.chunk_vectors is None:
        raise ValueError("a refrag prefix needs an offer")
    start = _count(book, range(1, pages.start), card)
    end = start + _count(book, pages, card)
    vectors = Vectors(f"{book.id}/{card.fingerprint}/{start}:{end}", book.chunk_vectors[start:end])
    return Prefix(book.id, prompts.opening(vectors))


def _count(book: LoadedBook, pages: range, card: AdapterCard) -> int:
    return sum(map(card.vectors_for, book.tokens(pages)))

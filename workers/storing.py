"""Store books' KV on a worker's GPU, for servers that share its data folder."""

import threading
from contextlib import suppress

from app.assembly.core import Core
from app.assembly.decoders import open_decoders
from app.assembly.foresight import foreseen
from app.books.shelf import Shelf
from app.errors import BookwarmError
from app.tutor.schemas import span_of
from app.tutor.warming.open_books import OpenBooks, Use
from app.tutor.warming.storing import Storer, Wish


def stores_books(core: Core) -> bool:
    """On a CPU, the servers' own decoders read as quickly, and need no more memory for it."""
    settings = core.settings
    if settings.llm or settings.store_url or settings.prewarm == "off" or not settings.kv_disk_mb:
        return False
    from models.devices import pick_device  # Here, not at the top: it brings in torch.

    pick = core.recipes.pick
    return pick.model is not None and pick_device(pick.device).type == "cuda"


class BookStoring:
    """The decoder is loaded only while there may be something to read, so the card is free in between."""

    def __init__(self, core: Core) -> None:
        self._core = core
        self._open_books = OpenBooks(core.database, core.settings.idle_book_s)
        self._met: set[Use | Wish] = set()

    def drain(self, stopped: threading.Event) -> None:
        core = self._core
        opened, wishes = set(self._open_books.exchange({})), set(foreseen(core))
        if opened | wishes <= self._met:
            return
        with open_decoders(core) as (decoder, _):
            pages = core.settings.pages_in_memory
            shelf = Shelf(core.library, core.store, core.recipes, decoder.count_tokens, core.embedders, pages)
            storer = Storer(decoder, shelf, lambda: foreseen(core))
            for use in opened:
                with suppress(BookwarmError):  # It has gone.
                    storer.open(Wish(use.book_id, span_of(shelf.get(use.book_id), use.scope).pages))
            if storer.drain(stopped):
                self._met = opened | wishes

"""Store books' KV on a worker's GPU, for servers that share its data folder."""

import threading

from app.assembly.core import Core
from app.assembly.decoders import open_decoders
from app.assembly.foresight import foreseen
from app.books.shelf import Shelf
from app.tutor.warming.open_books import OpenBooks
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
        self._seen: tuple[set[str], set[Wish]] = (set(), set())

    def drain(self, stopped: threading.Event) -> None:
        core = self._core
        opened, wishes = {use.book_id for use in self._open_books.exchange({})}, foreseen(core)
        (were_open, were_wished), self._seen = self._seen, (opened, set(wishes))
        if opened <= were_open and were_wished.issuperset(wishes):
            return
        with open_decoders(core) as (decoder, _):
            pages = core.settings.pages_in_memory
            shelf = Shelf(core.library, core.store, core.recipes, decoder.count_tokens, core.embedders, pages)
            storer = Storer(decoder, shelf, lambda: foreseen(core))
            for book_id in opened:
                storer.open(Wish(book_id))
            storer.drain(stopped)

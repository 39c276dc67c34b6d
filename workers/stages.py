"""The five steps from an uploaded file to a book that every path can serve. Each is idempotent."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from sqlmodel import col, update

from app.assembly.core import Core
from app.errors import UnreadableBookError
from app.index.lexical import LexicalIndex
from app.library.arrays import PagedVectors, write_vectors
from app.library.reading.document import COVER, UNLOCKED, Document, ReadingPausedError, ReadRequest
from app.library.reading.sandbox import read_book
from app.library.saving import save_text
from app.library.service import MISSING_FILE
from app.library.store import flush_to_disk
from app.library.tables import Book, StageName
from app.settings import MEGABYTE
from models.heap import return_freed_memory
from workers.claims import Claim
from workers.relocating import relocate

if TYPE_CHECKING:
    import torch

    from models.refrag.compressor import Compressor

# A batch is the longest that ingest can keep a question waiting for the processor.
_CPU_BATCH = {StageName.DENSE: 16, StageName.REFRAG: 96}
_ACCELERATOR_BATCH = 2048
# The longest that a scanned book keeps the next one waiting.
_OCR_TURN_S = 20


@dataclass(frozen=True)
class StageRun:
    book: Book
    name: StageName
    recipe: str
    claim: Claim
    report: Callable[[float], None]
    """Takes the fraction done. It raises when the stage should stop."""


class Stages:
    """Models, and torch itself, are loaded when a stage first needs them."""

    def __init__(self, core: Core) -> None:
        self._settings = core.settings
        self._store = core.store
        self._library = core.library
        self._word_index = core.word_index
        self._recipes = core.recipes
        self._embedder = core.embedders.get

    @cached_property
    def _device(self) -> "torch.device":
        from models.devices import pick_device

        return pick_device(self._settings.device)

    def device(self, name: StageName) -> str:
        return str(self._device) if name in _CPU_BATCH else "cpu"

    def run(self, run: StageRun) -> None:
        {
            StageName.TEXT: self._read_text,
            StageName.TOKENS: self._count_tokens,
            StageName.LEXICAL: self._index_words,
            StageName.DENSE: self._embed_passages,
            StageName.REFRAG: self._compress_chunks,
        }[run.name](run)
        return_freed_memory()

    def _read_text(self, run: StageRun) -> None:
        book, settings = run.book, self._settings
        source = self._store.find(self._store.source(book.id, book.format))
        if source is None:
            raise UnreadableBookError(MISSING_FILE)
        with self._spending_password(run) as password, self._store.reading(book.id) as workspace:
            request = ReadRequest(
                path=workspace / UNLOCKED if (workspace / UNLOCKED).exists() else source,
                format=book.format,
                workspace=workspace,
                password=password,
                max_pages=settings.max_pages,
                memory_bytes=settings.parse_memory_mb * MEGABYTE,
                timeout_s=settings.parse_timeout_s,
                ocr=self._recipes.ocr,
                ocr_turn_s=min(_OCR_TURN_S, settings.parse_timeout_s / 4),
                # A book that has been read before goes on answering from all of its old text.
                in_parts=book.stage(StageName.TEXT).recipe is None,
                encoding=book.encoding,
                libreoffice=self._recipes.libreoffice,
            )
            try:
                document = read_book(request, run.report)
            except ReadingPausedError as pause:
                if pause.document:
                    _save(run, pause.document, workspace)
                raise
        _save(run, document, workspace)

    @contextmanager
    def _spending_password(self, run: StageRun) -> Iterator[str | None]:
        """A password is kept only until it has been tried. A right one has by then left an unlocked copy."""
        password, unlocked = self._store.password(run.book.id), self._store.workspace(run.book.id) / UNLOCKED

        def forget() -> None:
            if password:
                if unlocked.exists():
                    flush_to_disk(unlocked, unlocked.parent)
                run.claim.confirm()
                self._store.forget_password(run.book.id)

        try:
            yield password
        except (UnreadableBookError, ReadingPausedError):
            forget()
            raise
        forget()

    def _count_tokens(self, run: StageRun) -> None:
        pages = self._library.pages(run.book.id)
        for page in pages:
            page.tokens = self._recipes.ingest_counter.count(page.running_text)
            run.report(page.page / len(pages))
        with run.claim.transaction() as session:
            session.add_all(pages)
            total = sum(page.tokens or 0 for page in pages)
            session.exec(update(Book).where(col(Book.id) == run.book.id).values(tokens=total))

    def _index_words(self, run: StageRun) -> None:
        with self._building(run) as folder:
            LexicalIndex.build(self._passage_texts(run.book.id)).save(folder)
            self._word_index.update(run.book.id)

    def _embed_passages(self, run: StageRun) -> None:
        texts, embedder = (
            self._passage_texts(run.book.id),
            self._embedder(self._recipes.embedder_for(run.book)),
        )
        with self._building(run) as folder:
            write_vectors(
                folder,
                texts,
                embedder.embed,
                width=embedder.width,
                batch_size=self._batch(run),
                report=run.report,
            )

    def _compress_chunks(self, run: StageRun) -> None:
        pages, compressors = self._library.pages(run.book.id), self._load_compressors()

        def report(adapters_done: int, fraction: float) -> None:
            run.report((adapters_done + fraction) / len(compressors))

        with self._building(run) as folder:
            for done, (fingerprint, compressor) in enumerate(compressors.items()):
                chunks = [compressor.chunk(page.running_text) for page in pages]
                PagedVectors.write_starts(folder, fingerprint, map(len, chunks))
                write_vectors(
                    folder,
                    [chunk for of_page in chunks for chunk in of_page],
                    compressor.compress,
                    width=compressor.width,
                    batch_size=self._batch(run),
                    report=partial(report, done),
                    name=fingerprint,
                )

    def _building(self, run: StageRun) -> AbstractContextManager[Path]:
        return self._store.building(run.book.id, run.name, run.recipe, run.claim.confirm)

    def _passage_texts(self, book_id: str) -> list[str]:
        pages = self._library.pages(book_id)
        return [passage.as_searched(pages) for passage in self._library.passages(book_id)]

    def _batch(self, run: StageRun) -> int:
        return _CPU_BATCH[run.name] if self._device.type == "cpu" else _ACCELERATOR_BATCH

    def _load_compressors(self) -> dict[str, "Compressor"]:
        """By adapter fingerprint. They load in seconds, and are too large to keep between books."""
        from models.encoders import TextEmbedder
        from models.refrag.compressor import Compressor

        recipes, decoder = self._recipes, self._recipes.refrag_decoder
        assert decoder, "without one there are no adapters, and the stage is skipped"
        # Adapters are trained on its exact vectors, so it is never quantised.
        encoder = TextEmbedder(recipes.chunk_encoder, self._device)
        return {a.card.fingerprint: Compressor.load(a, decoder, encoder) for a in recipes.adapters}


def _save(run: StageRun, document: Document, workspace: Path) -> None:
    save_text(
        run.claim.transaction,
        run.book.id,
        document,
        has_cover=(workspace / COVER).is_file(),
        before_replacing=relocate,
    )

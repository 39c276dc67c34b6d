"""The five steps from an uploaded file to a book that every path can serve. Each is idempotent."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

from sqlmodel import col, delete, insert, update

from app.core import Core
from app.library import text
from app.library.arrays import PagedVectors, write_vectors
from app.library.pdf.document import ReadRequest
from app.library.pdf.sandbox import read_pdf
from app.library.service import MAX_TITLE_CHARS
from app.library.tables import Book, Page, Passage, Section, StageName
from app.search.lexical import LexicalIndex
from app.settings import MEGABYTE
from models.devices import pick_device
from models.encoders import TextEmbedder
from models.refrag.compressor import Compressor

# A batch is the longest that ingest can keep a question waiting for the processor.
_CPU_BATCH = {StageName.DENSE: 16, StageName.REFRAG: 96}
_ACCELERATOR_BATCH = 2048


@dataclass(frozen=True)
class StageRun:
    book_id: str
    name: StageName
    recipe: str
    report: Callable[[float], None]
    """Takes the fraction done. It raises when the stage should stop."""


class Stages:
    """Models are loaded when a stage first needs them."""

    def __init__(self, core: Core) -> None:
        self._settings = core.settings
        self._database = core.database
        self._store = core.store
        self._library = core.library
        self._recipes = core.recipes
        self._device = pick_device(core.settings.device)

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

    def _read_text(self, run: StageRun) -> None:
        book_id = run.book_id
        request = ReadRequest(
            path=self._store.source(book_id),
            password=self._store.password(book_id),
            max_pages=self._settings.max_pages,
            memory_bytes=self._settings.parse_memory_mb * MEGABYTE,
            timeout_s=self._settings.parse_timeout_s,
        )
        document = read_pdf(request, run.report)
        pages = list(enumerate(document.pages, start=1))
        spans = [(number, *span) for number, page in pages for span in text.passages(page.text)]
        rows: dict[type[Page | Passage | Section], list[dict[str, object]]] = {
            Page: [{"page": number, **page.model_dump()} for number, page in pages],
            Passage: [
                {"ordinal": ordinal, "page": page, "start_offset": start, "end_offset": end}
                for ordinal, (page, start, end) in enumerate(spans)
            ],
            Section: [
                {"id": n, **heading.model_dump()} for n, heading in enumerate(document.outline, start=1)
            ],
        }
        with self._database.session() as session:
            for table, values in rows.items():
                session.exec(delete(table).where(col(table.book_id) == book_id))
                if values:
                    session.exec(insert(table).values(book_id=book_id), params=values)
            book = session.get_one(Book, book_id)
            book.pages, book.reading_warnings = len(pages), document.warnings
            book.file_title = document.title and document.title[:MAX_TITLE_CHARS]

    def _count_tokens(self, run: StageRun) -> None:
        pages = self._library.pages(run.book_id)
        for page in pages:
            page.tokens = self._recipes.page_counter.count(page.running_text)
            run.report(page.page / len(pages))
        with self._database.session() as session:
            session.add_all(pages)
            total = sum(page.tokens or 0 for page in pages)
            session.exec(update(Book).where(col(Book.id) == run.book_id).values(tokens=total))

    def _index_words(self, run: StageRun) -> None:
        with self._store.building(run.book_id, run.name, run.recipe) as folder:
            LexicalIndex.build(self._passage_texts(run.book_id)).save(folder)

    def _embed_passages(self, run: StageRun) -> None:
        texts, embedder = self._passage_texts(run.book_id), self._embedder
        with self._store.building(run.book_id, run.name, run.recipe) as folder:
            write_vectors(
                folder,
                texts,
                embedder.embed,
                width=embedder.width,
                batch_size=self._batch(run),
                report=run.report,
            )

    def _compress_chunks(self, run: StageRun) -> None:
        pages, compressors = self._library.pages(run.book_id), self._compressors

        def report(adapters_done: int, fraction: float) -> None:
            run.report((adapters_done + fraction) / len(compressors))

        with self._store.building(run.book_id, run.name, run.recipe) as folder:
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

    def _passage_texts(self, book_id: str) -> list[str]:
        pages = self._library.pages(book_id)
        return [passage.text_in(pages) for passage in self._library.passages(book_id)]

    def _batch(self, run: StageRun) -> int:
        return _CPU_BATCH[run.name] if self._device.type == "cpu" else _ACCELERATOR_BATCH

    @cached_property
    def _embedder(self) -> TextEmbedder:
        return TextEmbedder(self._recipes.embedder, self._device)

    @cached_property
    def _compressors(self) -> dict[str, Compressor]:
        """By adapter fingerprint."""
        recipes, decoder = self._recipes, self._recipes.refrag_decoder
        assert decoder, "without one there are no adapters, and the stage is skipped"
        shared = recipes.chunk_encoder.fingerprint == recipes.embedder.fingerprint
        encoder = self._embedder if shared else TextEmbedder(recipes.chunk_encoder, self._device)
        return {a.card.fingerprint: Compressor.load(a, decoder, encoder) for a in recipes.adapters}

"""How ingest's time and memory grow with a book's length.

    python benchmarks/ingest_scaling.py BOOK.pdf --pages 100 --pages 400

Ingests the book's first pages, and then all of it, each in a fresh process and an empty library with the
configured models. A ratio at or below that of the pages is growth no faster than the page count.
"""

import io
import multiprocessing
import resource
import tempfile
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Annotated, NamedTuple

import psutil
import pypdfium2 as pdfium
import typer

from app.assembly.core import open_core
from app.settings import MEGABYTE, Settings
from app.telemetry.logs import configure_logging
from workers.ingest import Ingest
from workers.stages import Stages


class Cost(NamedTuple):
    pages: int
    answerable_s: float
    ready_s: float
    reader_mb: float
    worker_mb: float


def measure(content: bytes, *, vectors: bool) -> Cost:
    configure_logging("console")
    with tempfile.TemporaryDirectory() as folder, open_core(Settings(data_dir=Path(folder))) as core:
        ingest = Ingest(core, Stages(core))
        core.recipes.page_counter.count("A server has loaded the tokenizer before any book arrives.")
        reader_bytes = [0]
        done = threading.Event()
        watcher = threading.Thread(target=_watch_children, args=(done, reader_bytes))
        watcher.start()
        began = time.perf_counter()
        book_id = core.library.add(io.BytesIO(content), "book.pdf")[0].id
        while not (book := core.library.book(book_id)).answerable and not book.error:
            ingest.drain("cpu")
        answerable_s = time.perf_counter() - began
        done.set()
        if book.error:
            raise SystemExit(book.error)
        if vectors:
            ingest.drain("gpu")
        worker_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        return Cost(
            book.pages or 0,
            answerable_s,
            time.perf_counter() - began,
            max(reader_bytes) / MEGABYTE,
            worker_mb,
        )


def _watch_children(done: threading.Event, sizes: list[int]) -> None:
    """The system counts a child from before `exec`, when it is as large as its parent."""
    while not done.wait(0.05):
        with suppress(psutil.Error):
            children = psutil.Process().children()
            sizes += [
                child.memory_info().rss
                for child in children
                if "app.library.reading.child" in child.cmdline()
            ]


def first_pages(book: Path, count: int) -> bytes:
    with pdfium.PdfDocument(book) as whole, pdfium.PdfDocument.new() as part:
        part.import_pages(whole, list(range(min(count, len(whole)))))
        part.save(buffer := io.BytesIO())
    return buffer.getvalue()


def main(
    book: Annotated[Path, typer.Argument(exists=True, dir_okay=False)],
    pages: Annotated[
        list[int] | None, typer.Option(help="Lengths to try besides the whole. By default, 100.")
    ] = None,
    vectors: Annotated[bool, typer.Option(help="Run the dense and refrag stages too.")] = False,
) -> None:
    costs = []
    for content in [*(first_pages(book, count) for count in sorted(pages or [100])), book.read_bytes()]:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
            costs.append(fresh.submit(measure, content, vectors=vectors).result())
    shown = [name for name in Cost._fields if vectors or name != "ready_s"]
    print(f"| {' | '.join(shown)} |\n{'|---' * len(shown)}|")
    for cost in costs:
        cells = (
            f"{getattr(cost, name):,.4g} ({getattr(cost, name) / getattr(costs[0], name):.1f}×)"
            for name in shown
        )
        print(f"| {' | '.join(cells)} |")


if __name__ == "__main__":
    typer.run(main)

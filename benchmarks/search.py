"""How long Search takes in a large library, and find in a long book. No model is loaded.

The library is copies of one book, so every copy has every word, which is the most work for its size.

    python -m benchmarks.search BOOK.pdf [--books 100] [--postgresql URL]
"""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

import typer

from app.assembly.core import Core, open_core
from app.search.excerpts import excerpt_of
from app.search.in_book import BookTexts
from app.search.query import Query
from app.search.ranking import rank
from benchmarks.school.library import add_books
from benchmarks.school.serving import Postgresql, empty_library

_SOUGHT = ("eigenvalue", "sparse matrix inverse", "why", '"of the"', "e")
_ROUNDS = 5


def search(core: Core, typed: str) -> int:
    ranking = rank(core.word_index, core.library.books(), Query.parse(typed), slice(20))
    for book, page in ranking.pages:
        excerpt_of(core.library.page(book.id, page), ranking.query)
    return ranking.total


def timed(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - began)


def main(file: Path, books: int = 100, postgresql: Postgresql = None) -> None:
    with empty_library(None, postgresql) as settings, open_core(settings) as core:
        book = core.library.book(add_books(core, file, books, ["cpu"])[0])
        texts = BookTexts(core.library)
        first_ms = timed(partial(texts.get, book))
        print(f"{books} books of {book.pages} pages. The first find in one takes {first_ms:.0f} ms more.")
        print("| Sought | Pages found | Search | Matches in one book | Find |\n|---|---|---|---|---|")
        for typed in _SOUGHT:
            searching, finding = partial(search, core, typed), partial(texts.get(book).counts, typed)
            search_ms, find_ms = (
                median(timed(work) for _ in range(_ROUNDS)) for work in (searching, finding)
            )
            found = f"{searching():,} | {search_ms:.0f} ms | {sum(finding().values()):,} | {find_ms:.0f} ms"
            print(f"| `{typed}` | {found} |")


if __name__ == "__main__":
    typer.run(main)

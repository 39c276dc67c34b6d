"""Ask where a book explains the subjects in its own index, and mark each reply by the index's pages.

The index is the author's, and counting does not read it. A reply is right if its first paragraph names a
section that holds one of the subject's pages, or such a page.

    python -m benchmarks.whereabouts BOOK.pdf
"""

import random
import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean, median

import typer

from app.assembly.core import open_core
from app.books.contents import Contents
from app.library.listings import PAGE_NUMBER, index_subject
from app.library.tables import Page
from app.settings import Settings
from bookwarm.commands.add import ingest
from bookwarm.commands.connecting import connect


def main(pdf: Path, count: int = 100) -> None:
    with connect(Settings(), None, None) as client, open_core(Settings()) as core:
        book_id = ingest(client, pdf)["id"]
        pages = core.library.pages(book_id)
        contents = Contents(core.library.outline(book_id), pages)
        indexed = index_of(pages, contents)
        if len(indexed) < count:
            raise SystemExit(f"The book's index has {len(indexed)} subjects, and --count asks for {count}.")
        subjects = random.Random(0).sample(sorted(indexed), count)
        for name, fields in (("counting", {}), ("the decoder", {"without_counting": True})):
            right, waits_ms = [], []
            for subject in subjects:
                body = {"question": f"Where does the book explain {subject}?", "max_tokens": 64, **fields}
                reply = client.request("POST", f"/books/{book_id}/ask", json=body | {"path": "retrieval"})
                right.append(names_one_of(indexed[subject], reply["answer"].partition("\n")[0], contents))
                waits_ms.append(reply["timings"]["ttft_ms"])
            print(f"{name:<12} {fmean(right):.0%} of {count} right, first token {median(waits_ms):.0f} ms")


def index_of(pages: Sequence[Page], contents: Contents) -> dict[str, list[Page]]:
    """Inverted entries, such as "loop, for", are left out, since nobody asks in that form."""
    labelled, indexed = {page.label: page for page in pages}, defaultdict[str, list[Page]](list)
    for line in (line for page in pages[contents.body.stop - 1 :] for line in page.text.splitlines()):
        if (subject := index_subject(line)) and "," not in subject and not line.startswith(" "):
            labels = PAGE_NUMBER.findall(line.removeprefix(subject))
            indexed[subject] += [labelled[label] for label in labels if label in labelled]
    return {subject: its for subject, its in indexed.items() if its}


def names_one_of(pages: list[Page], paragraph: str, contents: Contents) -> bool:
    sections = [
        entry.number
        for entry in contents.entries
        if entry.kind == "section"
        and any(entry.section.first_page <= page.page <= entry.section.last_page for page in pages)
    ]
    named = re.findall(r"\b\w+\.\d+\b", paragraph)[:1] + re.findall(r"[Pp]ages? (\w+)", paragraph)[:1]
    return not {*sections, *(page.label for page in pages)}.isdisjoint(named)


if __name__ == "__main__":
    typer.run(main)

"""Find the table's cell that a question asks for. It names the row by a cell, and the column by its head."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from app.index.book_index import Sentence
from app.index.words import terms
from app.library.rows import cells_of


@dataclass(frozen=True)
class Cell:
    row: Sentence
    column: int | None
    """None if the question does not say which."""
    named_by: Sequence[int]
    """The columns by whose cells it named the row."""

    @property
    def text(self) -> str | None:
        return None if self.column is None else cells_of(self.row.text)[self.column]

    def stated(self) -> str:
        """The cell, as a sentence. The question must have named its column."""
        assert self.column is not None
        row = " ".join(cells_of(self.row.text)[n] for n in self.named_by)
        place = f"In the table on page {self.row.label}, the row for {row}"
        heading = cells_of(self.row.header)[self.column]
        return f"{place} has {self.text or 'nothing'} under “{heading}”."


def cell_asked(words: str, rows: Iterable[Sentence]) -> Cell | None:
    """The cell in the row that the question names better than any other. `rows` have headers."""
    asked = set(terms(words))
    naming = {
        row: {
            n: own for n, cell in enumerate(cells_of(row.text)) if (own := set(terms(cell))) and own <= asked
        }
        for row in rows
    }
    uses = Counter(term for named in naming.values() for term in set().union(*named.values()))

    def fit(row: Sentence) -> tuple[float, int]:
        named = set().union(*naming[row].values())
        return round(sum(1 / uses[term] for term in named), 6), len(asked & set(terms(row.header)))

    ranked = sorted((row for row in naming if naming[row]), key=fit, reverse=True)
    if not ranked or (len(ranked) > 1 and fit(ranked[0]) == fit(ranked[1])):
        return None
    row = ranked[0]
    # Naming a second row, it compares the two, and no one cell answers it.
    if any(naming[other].get(n, own) != own for other in ranked[1:] for n, own in naming[row].items()):
        return None
    headings, cells = cells_of(row.header), cells_of(row.text)
    fits = {
        n: (len(asked & own), -len(own))
        for n, heading in enumerate(headings[: len(cells)])
        if n not in naming[row] and asked & (own := set(terms(heading)))
    }
    best = [n for n in fits if fits[n] == max(fits.values())]
    return Cell(row, best[0] if len(best) == 1 else None, list(naming[row]))

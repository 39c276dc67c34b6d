"""Put a question to real search, and see what each choice of expansions does for the answer."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

from app.index.book_index import BookIndex
from app.index.lexical import LexicalIndex
from app.library import text
from app.library.tables import Page, Passage
from app.retrieval.evidence import Selection, select
from app.retrieval.menu import Menu
from models.errors import ModelError
from models.refrag.compressor import chunked
from models.refrag.training.student import Student
from models.refrag.training.tree import Run
from workers.training.bench import Bench
from workers.training.corpus import Asked
from workers.training.material import Excerpt, Material

# Long enough for search to go astray in, as it does in a book.
_SEARCHED_TOKENS = 1200
_PATIENCE = 50


@dataclass(frozen=True)
class Episode:
    excerpt: Excerpt
    asked: Asked
    menu: Menu
    rerankers_choice: Selection


class Episodes:
    def __init__(self, bench: Bench, student: Student, material: Material) -> None:
        self._bench = bench
        self._student = student
        self._material = material

    def draw(self, rng: random.Random) -> Episode:
        """A question for which search offers a choice."""
        bench = self._bench
        for _ in range(_PATIENCE):
            excerpt = self._material.excerpt(rng, _SEARCHED_TOKENS)
            asked, index = excerpt.questions[0], _index(excerpt.paragraphs)
            pages = range(1, len(index.pages) + 1)
            if len(ranked := bench.finder.rank(index, asked.question, pages)) > 1:
                menu = Menu.of(index, asked.question, ranked, pages, bench.encoder, bench.tokenizer.count)
                return Episode(excerpt, asked, menu, select(index, ranked, pages))
        raise ModelError(
            f"Search found nothing to choose among for {_PATIENCE} questions in a row. "
            "Check that the questions are about the texts, or train with --no-policy."
        )

    def rewards(self, episode: Episode, selections: Sequence[Selection]) -> list[float]:
        """The answer's log-likelihood per token, behind the compressed excerpt and each selection."""
        template, asked = self._bench.template, episode.asked
        distinct = list(dict.fromkeys(tuple(selection.excerpts) for selection in selections))
        book = Run(chunked(episode.excerpt.ids, self._student.compressor.projector.k))
        branches = [template.question(excerpts, asked.question, asked.answer) for excerpts in distinct]
        losses = self._student.losses(template.around([book], branches))
        return [-losses[distinct.index(tuple(selection.excerpts))] for selection in selections]


def _index(paragraphs: Sequence[str]) -> BookIndex:
    """As ingest would make it of one long page, before its dense vectors exist."""
    page = Page(book_id="", page=1, label="1", text="\n".join(paragraphs))
    passages = [
        Passage(book_id="", ordinal=n, page=1, start_offset=start, end_offset=end)
        for n, (start, end) in enumerate(text.passages(page.text))
    ]
    return BookIndex([page], passages, LexicalIndex.build([p.text_in([page]) for p in passages]), None)

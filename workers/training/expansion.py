"""Put a question to real search, and see what each choice of expansions does for the answer."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

from app.books.contents import Contents
from app.books.layout import Layout
from app.books.shelf import LoadedBook
from app.index.book_index import BookIndex
from app.index.lexical import LexicalIndex
from app.library import text
from app.library.tables import Page, Passage
from app.retrieval.evidence import Evidence
from app.retrieval.expansion import choices_in
from app.retrieval.gathering import Gathering, Query
from models.errors import ModelError
from models.refrag.choices import Choices
from models.refrag.compressor import chunked
from models.refrag.training.student import Student
from models.refrag.training.tree import Run
from workers.training.bench import Bench
from workers.training.corpus import Asked
from workers.training.material import Excerpt, Material

# Long enough for search to go astray in, as it does in a book.
_SEARCHED_TOKENS = 1200
# Room for about two passages, so that the choice matters.
_EXPANDED_TOKENS = 300
_PATIENCE = 50


@dataclass(frozen=True)
class Episode:
    excerpt: Excerpt
    asked: Asked
    evidence: Evidence
    """As the reranker orders it."""
    choices: Choices


class Episodes:
    def __init__(self, bench: Bench, student: Student, material: Material) -> None:
        self._bench = bench
        self._student = student
        self._material = material

    def draw(self, rng: random.Random) -> Episode:
        """A question for which search offers a choice."""
        for _ in range(_PATIENCE):
            excerpt = self._material.excerpt(rng, _SEARCHED_TOKENS)
            asked, book = excerpt.questions[0], _book_of(excerpt)
            everything = range(len(book.layout.pieces))
            gathering = Gathering(self._bench.search, book, everything)
            gathering.search(Query(asked.question, gathering.rows(everything)))
            if len((evidence := gathering.evidence()).passages) > 1:
                choices = choices_in(evidence, self._bench.encoder, _EXPANDED_TOKENS)
                return Episode(excerpt, asked, evidence, choices)
        raise ModelError(
            f"Search found nothing to choose among for {_PATIENCE} questions in a row. "
            "Check that the questions are about the texts, or train with --no-policy."
        )

    def rewards(self, episode: Episode, tries: Sequence[Evidence]) -> list[float]:
        """The answer's log-likelihood per token, behind the compressed excerpt and each try's evidence."""
        template, asked = self._bench.template, episode.asked
        read = [tuple(evidence.packed(_EXPANDED_TOKENS).excerpts) for evidence in tries]
        distinct = list(dict.fromkeys(read))
        book = Run(chunked(episode.excerpt.ids, self._student.compressor.projector.k))
        branches = [template.question(excerpts, asked.question, asked.answer) for excerpts in distinct]
        losses = self._student.losses(template.around([book], branches))
        return [-losses[distinct.index(excerpts)] for excerpts in read]


def _book_of(excerpt: Excerpt) -> LoadedBook:
    """The excerpt as a book of one long page, before its dense vectors exist."""
    pages = [Page(book_id="", page=1, label="1", text="\n".join(excerpt.paragraphs))]
    passages = [
        Passage(book_id="", ordinal=n, page=1, start_offset=start, end_offset=end)
        for n, (start, end) in enumerate(text.passages(pages[0].text))
    ]
    index = BookIndex(pages, passages, LexicalIndex.build([p.text_in(pages) for p in passages]), None)
    contents = Contents([], pages)
    return LoadedBook("", index, [len(excerpt.ids)], {}, "", contents, Layout(pages, contents))

"""A book's index without a library, and search models whose judgement is known."""

import re

import numpy as np

from app.books.contents import Contents
from app.books.layout import Layout
from app.books.shelf import LoadedBook
from app.index.book_index import BookIndex
from app.index.lexical import LexicalIndex
from app.library.reading.document import PageText
from app.library.reading.outline import Opening, outline_of
from app.library.saving import passage_spans
from app.library.tables import Page, Passage, Section


class Models:
    """Embeds by whether a text speaks of boats, and finds relevant only texts with the given word."""

    def __init__(self, relevant_word):
        self._word = relevant_word

    def embed(self, texts):
        return np.array([[any(word in t for word in ("canoe", "watercraft"))] for t in texts], np.float32)

    def score(self, _query, texts):
        return np.array([5 if self._word in t else -11 for t in texts], np.float32)


class Figures:
    """An extractor for which every answer is a figure, with this lead. It keeps what it was given to read."""

    def __init__(self, lead=12.0):
        self._lead = lead
        self.read = []

    def extract(self, _question, passage):
        self.read.append(passage)
        return [(*found.span(), self._lead) for found in re.finditer(r"\d+ metres", passage)]


def sections_of(texts, outline):
    """`outline` has each section's title, level and first page."""
    found = outline_of([Opening(*row) for row in outline], [PageText(label="", text=t) for t in texts])
    return [Section(id=n, **heading.model_dump()) for n, heading in enumerate(found, start=1)]


def index_of(texts, sections=(), *, dense=False, labels=None):
    labels = labels or [f"p{n + 1}" for n in range(len(texts))]
    pages = [Page(page=n + 1, label=labels[n], text=t) for n, t in enumerate(texts)]
    spans = passage_spans(pages, sections)
    passages = [Passage(page=page, start_offset=start, end_offset=end) for page, start, end in spans]
    corpus = [passage.text_in(pages) for passage in passages]
    return BookIndex(pages, passages, LexicalIndex.build(corpus), Models("").embed(corpus) if dense else None)


def book_of(title, texts, outline=(), **options):
    """A book as the tutor would load it."""
    sections = sections_of(texts, outline)
    index = index_of(texts, sections, **options)
    contents = Contents(sections, index.pages)
    tokens = [len(text) // 4 for text in texts]
    return LoadedBook("book", index, tokens, {}, title, contents, Layout(index.pages, contents))

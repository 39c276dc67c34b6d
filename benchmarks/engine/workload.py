"""Prompts of exact lengths, cut from a real book and its questions, in the tutor's own template."""

import random
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pypdfium2

from app.clean_text import one_line
from app.evaluation.questions import read_questions
from app.index.lexical import LexicalIndex
from app.library import text
from app.tutor import prompts
from app.tutor.replies.explain import STATE
from models.chat import ChatTokenizer
from models.messages import token_ids

BOOK_TOKENS, LONG_BOOK_TOKENS, NEW_TOKENS, ANSWER_TOKENS, LEARNERS = 3250, 7000, 130, 48, 8
_QUESTIONS, _EXCERPTS = 40, 3


@dataclass(frozen=True)
class Workload:
    book: list[int]
    long_book: list[int]
    unseen: list[int]
    questions: list[list[int]]
    """Each is about `book`, and comes with its best sentences by keyword."""
    text: list[int]

    @classmethod
    def of(cls, pdf: Path, questions: Path, tokenizer: ChatTokenizer) -> "Workload":
        with closing(pypdfium2.PdfDocument(pdf)) as document:
            pages = [one_line(page.get_textpage().get_text_range()) for page in document]
        ids = tokenizer.encode(" ".join(pages))
        if len(ids) < BOOK_TOKENS + LONG_BOOK_TOKENS + NEW_TOKENS:
            raise SystemExit(f"{pdf} has only {len(ids):,} tokens. Give a book of 10,400 or more.")

        def prefix(first: int, tokens: int) -> list[int]:
            marked = token_ids(tokenizer.encode_prefix(prompts.opening("~")))
            at = marked.index(tokenizer.encode("~")[0])
            return [*marked[:at], *ids[first : first + tokens - len(marked) + 1], *marked[at + 1 :]]

        book = prefix(0, BOOK_TOKENS)
        read = tokenizer.decode(book)
        last_page = max(number for number, page in enumerate(pages, start=1) if page in read)
        about_it = [known.question for known in read_questions(questions) if max(known.pages) <= last_page]
        sentences = [page[start:end] for page in pages[:last_page] for start, end in text.sentences(page)]
        index = LexicalIndex.build(sentences)
        suffixes = []
        for question in random.Random(0).sample(about_it, min(_QUESTIONS, len(about_it))):
            best = [sentences[n] for n in np.argsort(-index.scores(question))[:_EXCERPTS]]
            turns = prompts.messages(prompts.Request(prompts.asking(question, STATE), best))
            suffixes.append(token_ids(tokenizer.encode_suffix(prompts.opening(), turns)))
        if len(suffixes) < LEARNERS:
            raise SystemExit(f"Fewer than {LEARNERS} questions are about the first {last_page} pages.")
        return cls(
            book, prefix(BOOK_TOKENS, LONG_BOOK_TOKENS), ids[-NEW_TOKENS:], suffixes, ids[:BOOK_TOKENS]
        )

    def questions_of(self, round_number: int) -> list[list[int]]:
        return [self.questions[(round_number * LEARNERS + n) % len(self.questions)] for n in range(LEARNERS)]

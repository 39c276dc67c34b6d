"""A book's first pages, and questions about them, as the tutor would put them to its decoder."""

import random
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

import torch

from app.evaluation.questions import KnownQuestion
from app.settings import Settings
from app.tutor.prompts import PAGE_MARKUP_TOKENS, messages
from app.tutor.schemas import Question, Scope
from benchmarks.long_book.serving import Server
from models.chat import ChatTokenizer
from models.engine.loading import load_runner
from models.engine.runner import Runner
from models.hub import ModelFiles, locate
from models.messages import token_ids

_QUESTIONS, _EXPLANATIONS = 40, 3


@dataclass(frozen=True)
class Opening:
    model: ModelFiles
    last_page: int
    prefix: list[int]
    questions: list[str]
    suffixes: list[list[int]]
    """Requests to explain, each with its evidence."""

    @classmethod
    def of(cls, server: Server, known: Sequence[KnownQuestion], tokens: int) -> "Opening":
        steps = server.services.steps
        book = steps.shelf.get(server.book_id)
        totals = accumulate(count + PAGE_MARKUP_TOKENS for count in book.page_tokens)
        last_page = bisect_right(list(totals), tokens)
        inside = [
            k.question for k in known if k.pages and max(k.pages) <= last_page and k.question[-1] == "?"
        ]
        if len(inside) < _QUESTIONS:
            raise SystemExit(f"Fewer than {_QUESTIONS} questions are about the first {last_page} pages.")
        questions = random.Random(0).sample(inside, _QUESTIONS)

        model, suffixes = locate(server.services.decoder.info.model), []
        tokenizer, scope = ChatTokenizer(model), Scope(pages=(1, last_page))
        asked = [
            Question(question=f"Explain this fully: {words}", scope=scope, path="whole_book")
            for words in questions[:_EXPLANATIONS]
        ]
        plan = steps.when_warm(book.id, asked[0])
        for question in asked:
            if request := steps.retrieve(steps.parse("", book.id, question)).first_request(plan):
                suffixes.append(token_ids(tokenizer.encode_suffix(plan.prefix.messages, messages(request))))
        prefix = token_ids(tokenizer.encode_prefix(plan.prefix.messages))
        return cls(model, last_page, prefix, questions, suffixes)

    def load_runner(self) -> Runner[Any]:
        return load_runner(self.model, torch.device("cpu"), Settings().precision)

"""The book's opening as one long prefix: read for a question, and then warm."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from unittest.mock import patch

from app.tutor.prompts import PAGE_MARKUP_TOKENS
from benchmarks.speed.job import Job, collected, waits
from benchmarks.speed.serving import served
from models.engine.saving import Saving

_TOKENS = 30_000
_QUESTIONS = 9


def rows(job: Job) -> Iterator[str]:
    # The prefix is kept off the disk, so that the next run finds it cold too.
    with patch.object(Saving, "save"), served(job.pdf) as server:
        book = server.services.shelf.get(server.route.rpartition("/")[2])
        totals = list(accumulate(count + PAGE_MARKUP_TOKENS for count in book.page_tokens))
        last_page = bisect_right(totals, _TOKENS)
        inside = [each for each in job.shuffled() if each.pages and max(each.pages) <= last_page]
        fields = {"path": "whole_book", "scope": {"pages": [1, last_page]}, "max_tokens": 4}
        cold, *others = inside[: 1 + (job.count or _QUESTIONS)]
        first = server.ask(cold.as_typed, **fields)
        runs = collected(("warm", server.ask(each.as_typed, **fields).first_word_s) for each in others)
    name = f"First word behind {first.answer.route.scope_tokens:,} tokens"
    yield waits(name, runs["warm"], "cold", [first.first_word_s])

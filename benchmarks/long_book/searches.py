"""A class that asks at once, against the same searches made one at a time."""

import asyncio
import random
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import aclosing
from statistics import fmean, median

from app.evaluation.questions import KnownQuestion
from app.tutor.schemas import Evidence, Question
from benchmarks.engine.report import Runs
from benchmarks.long_book.serving import Server

_LEARNERS = 30


def measure(server: Server, known: Sequence[KnownQuestion], rounds: int) -> Iterator[tuple[str, float]]:
    services = server.services

    def one_by_one(questions: list[str]) -> list[int | None]:
        queries = (services.steps.parse("", server.book_id, Question(question=words)) for words in questions)
        replies = map(services.steps.retrieve, queries)
        return [reply.quotes[0].page if reply.quotes else None for reply in replies]

    async def first_page(learner: int, words: str) -> int | None:
        asking = services.tutor.ask(f"learner {learner}", server.book_id, Question(question=words))
        async with aclosing(asking) as events:
            evidence = await anext(event async for event in events if isinstance(event, Evidence))
        return evidence.citations[0].page if evidence.citations else None

    async def together(questions: list[str]) -> list[int | None]:
        return await asyncio.gather(*map(first_page, range(_LEARNERS), questions))

    with asyncio.Runner() as loop:
        ways: dict[str, Callable[[list[str]], list[int | None]]] = {
            "one by one": one_by_one,
            "together": lambda questions: loop.run(together(questions)),
        }
        for number in range(rounds):
            sample = random.Random(number).sample(known, _LEARNERS)
            for way, search in ways.items():
                server.forget_searches()
                began = time.perf_counter()
                pages = search([each.question for each in sample])
                yield way, _LEARNERS / (time.perf_counter() - began)
                yield f"{way}, right", fmean(p in each.pages for p, each in zip(pages, sample, strict=True))


def summary(runs: Runs) -> str:
    rates = {way: median(runs[way]) for way in ("one by one", "together")}
    return "\n".join(
        f"{_LEARNERS} questions, {way}: {rate:.1f} searches a second, {rate / rates['one by one']:.2f}×; "
        f"first page right {fmean(runs[f'{way}, right']):.2f}"
        for way, rate in rates.items()
    )

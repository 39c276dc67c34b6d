"""Several learners at once, on a server that takes its machine to have 8 GB of memory."""

import random
import resource
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import patch

from app.evaluation.questions import KnownQuestion
from benchmarks.speed.job import Job, collected, rate_together, rates, row, spread
from benchmarks.speed.serving import Reply, Server, served

_MEMORY_BYTES = 8 << 30
_GROUP, _ROUNDS, _ALONE_A_ROUND = 8, 3, 2
_CLASS, _WITHIN_S = 30, 60


def rows(job: Job) -> Iterator[str]:
    """One account asks for everybody, so its own limits are lifted."""
    in_class = job.shuffled()[: job.count or _CLASS]
    unlimited = {"max_questions_each": _CLASS}
    with (
        patch("models.sizing.memory_bytes", return_value=_MEMORY_BYTES),
        served(job.pdf, **unlimited) as server,
    ):
        arrivals = sorted(random.Random(n).uniform(0, _WITHIN_S) for n in range(len(in_class)))
        replies = _together(server, in_class, arrivals)
        others = iter(each for each in job.shuffled(open_only=True) if each not in in_class)
        runs = collected(figure for _ in range(_ROUNDS) for figure in _round(server, others))

    who = f"{len(replies)} learners within a minute"
    yield row(f"{who}: first word", spread([reply.first_word_s for reply in replies], "s"), "", "")
    yield row(f"{who}: whole answer", spread([each.done_at - each.asked_at for each in replies], "s"), "", "")
    yield rates("Eight learners, while all are writing", runs["eight"], "one", runs["one"])
    yield rates(
        "The same from Enter to the checked answer", runs["eight, in all"], "one", runs["one, in all"]
    )
    peak_bytes = 1024 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    yield row("Resident memory at its peak", f"{peak_bytes / 1e9:.1f} GB", "", "")


def _round(server: Server, questions: Iterator[KnownQuestion]) -> Iterator[tuple[str, float]]:
    for name, count in [("one", 1)] * _ALONE_A_ROUND + [("eight", _GROUP)]:
        replies = _together(server, [next(questions) for _ in range(count)], [0] * count)
        pieces = [at for reply in replies for at in reply.piece_times]
        span_s = max(reply.done_at for reply in replies) - min(reply.asked_at for reply in replies)
        yield f"{name}, in all", len(pieces) / span_s
        if rate := rate_together([reply.piece_times for reply in replies]):
            yield name, rate


def _together(server: Server, questions: Sequence[KnownQuestion], delays_s: Sequence[float]) -> list[Reply]:
    def ask(known: KnownQuestion, delay_s: float) -> Reply:
        time.sleep(delay_s)
        return server.ask(known.as_typed)

    with ThreadPoolExecutor(len(questions)) as pool:
        return list(pool.map(ask, questions, delays_s))

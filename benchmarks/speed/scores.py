"""What splicing costs in answers: the same questions from stored KV, and read afresh."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from statistics import fmean, stdev

from app.evaluation.marks import mark
from app.evaluation.questions import KnownQuestion
from benchmarks.speed.job import Job, row
from benchmarks.speed.serving import Server, served

_QUESTIONS = 100
_AT_ONCE = 8


def rows(job: Job) -> Iterator[str]:
    asked = job.shuffled()[: job.count or _QUESTIONS]
    with served(job.pdf, max_questions_each=_AT_ONCE) as server, ThreadPoolExecutor(_AT_ONCE) as pool:
        stored, afresh = (list(pool.map(partial(_score, server, afresh=a), asked)) for a in (False, True))
    changes = [100 * (one - other) for one, other in zip(stored, afresh, strict=True)]
    points = f"{fmean(changes):+.1f} points, standard error {stdev(changes) / len(changes) ** 0.5:.1f}"
    yield row(
        f"Score on {len(asked)} questions", f"{fmean(stored):.3f}", f"afresh: {fmean(afresh):.3f}", points
    )


def _score(server: Server, known: KnownQuestion, *, afresh: bool) -> float:
    """An option is chosen before its explanation is written, so that is cut short."""
    reply = server.ask(known.as_typed, afresh=afresh, **({"max_tokens": 1} if known.options else {}))
    marks = mark(known, reply.answer)
    return marks.right if marks.covered is None else marks.covered

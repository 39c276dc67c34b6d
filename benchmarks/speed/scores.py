"""What splicing costs in answers: the same questions from stored KV, and read afresh."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from statistics import fmean

from app.evaluation.marks import mark
from app.evaluation.questions import KnownQuestion
from benchmarks.speed.job import Job, row
from benchmarks.speed.serving import Server, served

_QUESTIONS = 100
_AT_ONCE = 8


def rows(job: Job) -> Iterator[str]:
    asked = job.shuffled()[: job.count or _QUESTIONS]
    with served(job.pdf, max_questions_each=_AT_ONCE) as server, ThreadPoolExecutor(_AT_ONCE) as pool:
        stored, afresh = (fmean(pool.map(partial(_score, server, afresh=a), asked)) for a in (False, True))
    points = f"{100 * (stored - afresh):+.1f} points"
    yield row(f"Score on {len(asked)} questions", f"{stored:.3f}", f"afresh: {afresh:.3f}", points)


def _score(server: Server, known: KnownQuestion, *, afresh: bool) -> float:
    marks = mark(known, server.ask(known.as_typed, afresh=afresh).answer)
    return marks.right if marks.covered is None else marks.covered

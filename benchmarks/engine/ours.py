"""The engine, driven as the server drives it: through its queue, its thread and its disk tier."""

import math
import os
import random
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

import torch
from transformers import AutoModelForCausalLM

from benchmarks.engine.workload import ANSWER_TOKENS, LEARNERS, Workload
from models.engine.disk import DiskTier
from models.engine.engine import Engine
from models.engine.generation import Finished, Generation, GenerationEvent, Started
from models.engine.jobs import EncodedPrefix
from models.engine.prefix_cache import Claim
from models.engine.runner import Piece, Runner
from models.hub import ModelFiles
from models.threads import briefly_computing

_BUDGET_BYTES = 4 << 30


class Reply:
    def __init__(
        self,
        engine: Engine,
        prefix: EncodedPrefix,
        suffix: list[int],
        max_tokens: int = 1,
        *,
        keep: bool = False,
    ) -> None:
        """With `keep`, the suffix is cached as a conversation's past turns are."""
        self._events: list[tuple[float, GenerationEvent]] = []
        self._ended = threading.Event()
        self._asked = time.perf_counter()
        stop_ids = engine.runner.stop_ids
        engine.submit(
            Generation(
                prefix,
                [suffix],
                self._note,
                max_tokens=max_tokens,
                temperature=0,
                stop_ids=stop_ids,
                history_tokens=len(suffix) - 1 if keep else 0,
            )
        )

    def _note(self, event: GenerationEvent) -> None:
        self._events.append((time.perf_counter(), event))
        if isinstance(event, Finished | Exception):
            self._ended.set()

    def token_times(self) -> list[float]:
        """Waits for the end. A stop counts as a token."""
        self._ended.wait()
        if isinstance(last := self._events[-1][1], Exception):
            raise last
        return [at for at, event in self._events if isinstance(event, int) or event == Finished("stop")]

    def first_token_s(self, *, cached_tokens: int) -> float:
        seconds, started = self.token_times()[0] - self._asked, self._events[0][1]
        if not isinstance(started, Started) or started.cached_tokens != cached_tokens:
            raise SystemExit(f"{cached_tokens} tokens should have been cached: {started}")
        return seconds


def measure(runner: Runner[Any], work: Workload, questions: list[list[int]]) -> Iterator[tuple[str, float]]:
    """One round. Yields each figure's name and value."""
    book, long_book = EncodedPrefix("book", [work.book]), EncodedPrefix("long", [work.long_book])
    # Not in the system's temporary folder, which may be in memory.
    with TemporaryDirectory(dir=".") as folder:
        with started(runner, folder) as engine:
            all_but_one = EncodedPrefix("cold", [work.book[:-1]], lasting=False)
            yield "cold", Reply(engine, all_but_one, work.book[-1:]).first_token_s(cached_tokens=0)
            Reply(engine, book, work.unseen).token_times()
            engine.disk.flush()
            yield "warm", warm_s(engine, book, work.unseen)
            yield from decoding(engine, book, questions)
            yield from _crowds(engine, book, work, questions)
            yield "interrupted", _interrupted_s(engine, book, work)
            yield "long cold", Reply(engine, long_book, work.unseen).first_token_s(cached_tokens=0)
            engine.disk.flush()
            yield "long warm", warm_s(engine, long_book, work.unseen)
        for figure in ("restart", "reboot"):
            if figure == "reboot":
                _drop_from_page_cache(Path(folder))
            with started(runner, folder) as engine:
                yield (
                    figure,
                    Reply(engine, long_book, work.unseen).first_token_s(cached_tokens=long_book.tokens),
                )


@briefly_computing()
@torch.inference_mode()
def perplexities(
    files: ModelFiles, runner: Runner[Any], ids: list[int], last: int | None = None
) -> tuple[float, float]:
    """The engine's, and that of stock transformers in float32, over the `last` tokens or all of them."""
    scored = last or len(ids) - 1
    read, state = ids[: -scored - 1], runner.start(len(ids))
    for first in range(0, len(read), runner.step_tokens):
        runner.run([Piece(state, [read[first : first + runner.step_tokens]])])
    (ours,) = runner.run([Piece(state, [ids[len(read) : -1]], logits=scored)])
    model = AutoModelForCausalLM.from_pretrained(files.folder, dtype=torch.float32)
    (stock,) = model(torch.tensor([ids[:-1]]), logits_to_keep=scored, use_cache=False).logits
    losses = [torch.nn.functional.cross_entropy(each, torch.tensor(ids[-scored:])) for each in (ours, stock)]
    return math.exp(losses[0]), math.exp(losses[1])


@contextmanager
def started(runner: Runner[Any], folder: str) -> Iterator[Engine]:
    with closing(Engine(runner, _BUDGET_BYTES, DiskTier(Path(folder), _BUDGET_BYTES, "benchmark"))) as engine:
        yield engine


def warm_s(engine: Engine, prefix: EncodedPrefix, unseen: list[int]) -> float:
    """What follows a prefix is not cached, so the same tokens are unseen each time."""
    return median(Reply(engine, prefix, unseen).first_token_s(cached_tokens=prefix.tokens) for _ in range(3))


def decoding(engine: Engine, book: EncodedPrefix, questions: list[list[int]]) -> Iterator[tuple[str, float]]:
    """One learner's tokens a second, with guesses and without."""

    def tokens_per_s() -> float:
        times = [Reply(engine, book, each, ANSWER_TOKENS, keep=True).token_times() for each in questions]
        return sum(len(each) - 1 for each in times) / sum(each[-1] - each[0] for each in times)

    yield "decode", tokens_per_s()
    with patch.object(engine.runner, "free_rows", 1):
        yield "undrafted", tokens_per_s()


def _crowds(
    engine: Engine, book: EncodedPrefix, work: Workload, burst: list[list[int]]
) -> Iterator[tuple[str, float]]:
    """Questions are read beforehand, all but their last token, so that only decoding is on the clock."""

    def answer(question: list[int], max_tokens: int = ANSWER_TOKENS) -> int:
        return len(Reply(engine, book, question, max_tokens, keep=True).token_times())

    def tokens_per_s(learners: int, questions: list[list[int]]) -> float:
        with ThreadPoolExecutor(learners) as pool:
            began = time.perf_counter()
            return sum(pool.map(answer, questions)) / (time.perf_counter() - began)

    for question in work.questions:
        answer(question, max_tokens=1)
    for figure, questions in (("crowd", work.questions), ("burst", burst)):
        yield f"{figure} of one", tokens_per_s(1, questions)
        yield figure, tokens_per_s(LEARNERS, questions)


def _interrupted_s(engine: Engine, book: EncodedPrefix, work: Workload) -> float:
    """Questions arrive at random moments throughout another book's warm-up."""
    other, waits = EncodedPrefix("other", [work.long_book], lasting=False), []
    engine.warm(other, Claim.DEMAND)
    while engine.progress(other.key).warming:
        waits.append(Reply(engine, book, work.unseen).first_token_s(cached_tokens=book.tokens))
        time.sleep(random.uniform(0.5, 1))
    return median(waits)


def _drop_from_page_cache(folder: Path) -> None:
    for path in folder.iterdir():
        with path.open("rb") as file:
            os.fsync(file.fileno())
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)

"""The engine against llama.cpp, on the same tokens."""

import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch

from benchmarks.engine import ours, report
from benchmarks.engine.peer import SETTINGS, Peer
from benchmarks.engine.workload import ANSWER_TOKENS, NEW_TOKENS
from benchmarks.long_book.opening import Opening
from models.engine.jobs import EncodedPrefix
from models.engine.runner import Runner


def measure(opening: Opening, gguf: Path, rounds: int) -> Iterator[tuple[str, float]]:
    runner = opening.load_runner()
    longest = max(opening.suffixes, key=len)
    unseen = longest[-NEW_TOKENS:]
    peer = Peer(gguf, runner.stop_ids, len(opening.prefix) + len(longest) + ANSWER_TOKENS)
    print(f"{runner.arithmetic}; {peer.version}; {torch.get_num_threads()} threads", file=sys.stderr)
    for _ in range(rounds):
        yield from _round(runner, peer, opening, unseen)


def compare(opening: Opening, runs: report.Runs) -> list[report.Row]:
    peer = {s: {figure: runs[f"{s}, {figure}"] for figure in ("cold", "warm", "decode")} for s in SETTINGS}
    return report.one_learner(runs, peer, len(opening.prefix))


def _round(
    runner: Runner[Any], peer: Peer, opening: Opening, unseen: list[int]
) -> Iterator[tuple[str, float]]:
    """Each side reads the book once, which is slow. Then they take turns at each question."""
    book, last = EncodedPrefix("book", [opening.prefix[:-1]]), opening.prefix[-1:]
    with TemporaryDirectory(dir=".") as folder, ours.started(runner, folder) as engine:
        yield "cold", ours.Reply(engine, book, last).first_token_s(cached_tokens=0)
        engine.disk.flush()
        yield from _named(peer.measure_cold(opening.prefix))
        for suffix in opening.suffixes:
            yield "warm", ours.warm_s(engine, book, unseen)
            yield from ours.decoding(engine, book, [last + suffix])
            yield from _named(peer.measure_behind(opening.prefix, unseen, [suffix]))


def _named(figures: Iterator[tuple[str, str, float]]) -> Iterator[tuple[str, float]]:
    return ((f"{setting}, {figure}", value) for setting, figure, value in figures)

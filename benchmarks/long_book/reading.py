"""The engine against llama.cpp, on the same tokens."""

import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

import torch

from app.settings import Settings
from benchmarks.engine import ours, report
from benchmarks.engine.peer import SETTINGS, Peer
from benchmarks.engine.workload import ANSWER_TOKENS, NEW_TOKENS
from benchmarks.long_book.opening import Opening
from models.engine.drafting import Drafter
from models.engine.jobs import EncodedPrefix
from models.engine.loading import load_runner
from models.engine.runner import Runner


def measure(opening: Opening, gguf: Path, rounds: int) -> Iterator[tuple[str, float]]:
    runner = load_runner(opening.model, torch.device("cpu"), Settings().precision)
    longest = max(opening.suffixes, key=len)
    unseen = longest[-NEW_TOKENS:]
    peer = Peer(gguf, runner.stop_ids, len(opening.prefix) + len(longest) + ANSWER_TOKENS)
    print(f"{runner.arithmetic}; {peer.version}; {torch.get_num_threads()} threads", file=sys.stderr)
    for _ in range(rounds):
        yield from _engine(runner, opening, unseen)
        for setting, figure, value in peer.measure_behind(opening.prefix, unseen, opening.suffixes):
            yield f"{setting}, {figure}", value


def compare(runs: report.Runs) -> list[report.Row]:
    peer = {s: {figure: runs[f"{s}, {figure}"] for figure in ("cold", "warm", "decode")} for s in SETTINGS}
    return [
        report.against_peer(runs, peer, "Cold prefill", "cold", "cold"),
        report.against_peer(runs, peer, f"First token, {NEW_TOKENS} new on those", "warm", "warm"),
        report.against_peer(runs, peer, "Decode, neither side guessing", "undrafted", "decode"),
        report.Row("Decode with guesses", "decode", runs["decode"], "without", runs["undrafted"]),
    ]


def _engine(runner: Runner[Any], opening: Opening, unseen: list[int]) -> Iterator[tuple[str, float]]:
    book, last = EncodedPrefix("book", [opening.prefix[:-1]]), opening.prefix[-1:]
    questions = [last + suffix for suffix in opening.suffixes]
    with TemporaryDirectory(dir=".") as folder, ours.started(runner, folder) as engine:
        yield "cold", ours.Reply(engine, book, last).first_token_s(cached_tokens=0)
        engine.disk.flush()
        yield "warm", ours.warm_s(engine, book, unseen)
        yield "decode", ours.alone_tokens_per_s(engine, book, questions)
        with patch.object(Drafter, "draft", lambda *_: []):
            yield "undrafted", ours.alone_tokens_per_s(engine, book, questions)

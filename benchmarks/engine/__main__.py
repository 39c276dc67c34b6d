"""python -m benchmarks.engine BOOK.pdf QUESTIONS.jsonl MODEL-Q8_0.gguf [--plot FILE.png]

Each round runs the engine and then the peer at every setting, so that the machine's drift touches all alike.
"""

import sys
from collections import defaultdict
from pathlib import Path

import torch
import typer

from app.decoders.picking import pick_decoder
from app.settings import Settings
from benchmarks.engine import ours, report
from benchmarks.engine.peer import Peer
from benchmarks.engine.workload import Workload
from models.chat import ChatTokenizer
from models.engine.loading import load_runner
from models.hub import locate


def main(pdf: Path, questions: Path, gguf: Path, rounds: int = 5, plot: Path | None = None) -> None:
    """The GGUF must be of the model that BOOKWARM_MODEL names. Both sides use torch's thread count."""
    settings = Settings()
    files = locate(pick_decoder(settings).name)
    work = Workload.of(pdf, questions, ChatTokenizer(files))
    runner = load_runner(files, torch.device("cpu"), settings.precision)
    peer = Peer(gguf, runner.stop_ids)

    our_runs: report.Runs = defaultdict(list)
    peer_runs: dict[str, report.Runs] = defaultdict(lambda: defaultdict(list))
    for number in range(rounds):
        for figure, value in ours.measure(runner, work, work.questions_of(number)):
            our_runs[figure].append(value)
            print(f"round {number + 1}: bookwarm, {figure}: {value:.3f}", file=sys.stderr)
        for setting, figure, value in peer.measure(work, work.questions_of(number)):
            peer_runs[setting][figure].append(value)
            print(f"round {number + 1}: llama.cpp, {setting}, {figure}: {value:.3f}", file=sys.stderr)

    rows = report.compare(our_runs, peer_runs)
    print(f"{files.name}, {runner.arithmetic}; {peer.version}; {torch.get_num_threads()} threads\n")
    print(report.table(rows))
    if plot:
        report.plot(rows, plot)
    engine, stock = ours.perplexities(files, runner, work.text)
    print(f"\nPerplexity {engine:.3f}, against {stock:.3f} in float32: {engine / stock - 1:+.1%}")


typer.run(main)

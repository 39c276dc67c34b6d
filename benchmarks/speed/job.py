"""What each part of the benchmark is given, and the rows that it gives back."""

import random
import sys
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from statistics import median

from app.evaluation.questions import KnownQuestion, read_questions

Runs = dict[str, list[float]]
"""Each measured value, by figure."""


@dataclass(frozen=True)
class Job:
    pdf: Path
    questions: Path
    ggufs: Sequence[Path]
    peer_folder: Path | None
    count: int | None

    def shuffled(self, *, open_only: bool = False) -> list[KnownQuestion]:
        known = [each for each in read_questions(self.questions) if not (open_only and each.options)]
        return random.Random(0).sample(known, len(known))


def measure(part: str, job: Job) -> list[str]:
    """Imports the part only now, in its own process, after the instructions have been limited."""
    return list(import_module(f"benchmarks.speed.{part}").rows(job))


def collected(figures: Iterable[tuple[str, float]]) -> Runs:
    """A run takes long, so each value is shown as it comes."""
    runs: Runs = defaultdict(list)
    for figure, value in figures:
        runs[figure].append(value)
        print(f"{figure}: {value:.3f}", file=sys.stderr)
    return runs


def rate_together(piece_times: Sequence[Sequence[float]]) -> float | None:
    """Several replies' tokens a second, while all of them are writing. None if they never all are."""
    first, last = max(each[0] for each in piece_times), min(each[-1] for each in piece_times)
    pieces = sum(first < at <= last for each in piece_times for at in each)
    return pieces / (last - first) if first < last else None


def row(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


def spread(values: Sequence[float], unit: str) -> str:
    digits = 1 + sum(median(values) < limit for limit in (10, 0.1))
    return f"{median(values):.{digits}f} {unit} ({min(values):.{digits}f}-{max(values):.{digits}f})"


def waits(name: str, ours: Sequence[float], against: str, theirs: Sequence[float]) -> str:
    ratio = median(theirs) / median(ours)
    return row(name, spread(ours, "s"), f"{against}: {spread(theirs, 's')}", f"{ratio:.1f}× sooner")


def rates(name: str, ours: Sequence[float], against: str, theirs: Sequence[float]) -> str:
    ratio = median(ours) / median(theirs)
    return row(name, spread(ours, "tokens/s"), f"{against}: {spread(theirs, 'tokens/s')}", f"{ratio:.2f}×")

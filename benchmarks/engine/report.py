"""Medians and their ratios, as a table and a plot."""

from dataclasses import dataclass
from pathlib import Path
from statistics import median

from matplotlib.figure import Figure

from benchmarks.engine.workload import BOOK_TOKENS, NEW_TOKENS

Runs = dict[str, list[float]]
"""Each round's value, by figure."""

_RATES = ("decode", "undrafted", "crowd", "burst")


@dataclass(frozen=True)
class Row:
    measure: str
    figure: str
    ours: list[float]
    baseline: str
    theirs: list[float]

    @property
    def speedup(self) -> float:
        ratio = median(self.ours) / median(self.theirs)
        return ratio if self.figure in _RATES else 1 / ratio

    def shown(self, values: list[float]) -> str:
        digits, unit = (1, "tokens/s") if self.figure in _RATES else (2, "s")
        return f"{median(values):.{digits}f} {unit} ({min(values):.{digits}f}-{max(values):.{digits}f})"


def one_learner(ours: Runs, peer: dict[str, Runs], book_tokens: int) -> list[Row]:
    def against_peer(measure: str, figure: str, theirs: str) -> Row:
        """At whichever of its settings does best."""
        rows = [
            Row(measure, figure, ours[figure], f"llama.cpp, {s}", runs[theirs]) for s, runs in peer.items()
        ]
        return min(rows, key=lambda row: row.speedup)

    return [
        against_peer(f"Cold prefill, {book_tokens:,} tokens", "cold", "cold"),
        against_peer(f"First token, {NEW_TOKENS} new on those", "warm", "warm"),
        against_peer("Decode, neither side guessing", "undrafted", "decode"),
        Row("Decode with guesses", "decode", ours["decode"], "without", ours["undrafted"]),
    ]


def compare(ours: Runs, peer: dict[str, Runs]) -> list[Row]:
    def against_ours(measure: str, figure: str, baseline: str, theirs: str) -> Row:
        return Row(measure, figure, ours[figure], baseline, ours[theirs])

    return [
        *one_learner(ours, peer, BOOK_TOKENS),
        against_ours("Decode, eight learners who keep asking", "crowd", "one learner", "crowd of one"),
        against_ours("Decode, eight who ask once, to the last word", "burst", "one learner", "burst of one"),
        against_ours("First token, 130 new on 7,000, warm", "long warm", "cold", "long cold"),
        against_ours("The same after a restart, from disk", "restart", "cold", "long cold"),
        against_ours("The same with the file in no page cache", "reboot", "cold", "long cold"),
        against_ours("First token during another book's warm-up", "interrupted", "idle", "warm"),
    ]


def table(rows: list[Row]) -> str:
    lines = [
        f"| {r.measure} | {r.shown(r.ours)} | {r.baseline}: {r.shown(r.theirs)} | {r.speedup:.2f}× |"
        for r in rows
    ]
    return "\n".join(["| Measure | Bookwarm | Against | Speed |", "|---|---|---|---|", *lines])


def plot(rows: list[Row], path: Path) -> None:
    figure = Figure(figsize=(9, 4), layout="constrained")
    axes = figure.add_subplot(xscale="log", xlabel="Bookwarm's speed, as a multiple of the baseline's")
    names = [f"{row.measure}, against {row.baseline.partition(',')[0]}" for row in rows]
    colours = ["C0" if row.baseline.startswith("llama.cpp") else "C7" for row in rows]
    bars = axes.barh(names, [row.speedup - 1 for row in rows], left=1, color=colours)
    axes.bar_label(bars, [f"{row.speedup:.2g}×" for row in rows], padding=3)
    axes.axvline(1, color="black", linewidth=1)
    axes.set_xticks(ticks := [0.5, 1, 2, 5, 10, 20, 50], map(str, ticks))
    axes.set(xlim=(0.35, 1.5 * max(row.speedup for row in rows)))
    axes.invert_yaxis()
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=100)

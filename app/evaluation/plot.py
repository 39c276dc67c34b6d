"""Draw a report: answers against retrieval, and the wait for the first token."""

from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from app.evaluation.report import BASELINE, Report
from models.refrag.card import FIT_POINTS_UNDER


def plot(report: Report, path: Path) -> None:
    figure = Figure(figsize=(10, 3.8), layout="constrained")
    _leads(figure.add_subplot(1, 2, 1), report)
    _waits(figure.add_subplot(1, 2, 2), report)
    figure.savefig(path, dpi=110)


def _leads(axes: Axes, report: Report) -> None:
    others = {name: trial for name, trial in report.trials.items() if name != BASELINE}
    for n, (name, trial) in enumerate(others.items()):
        rows = [row + 0.16 * (n - (len(others) - 1) / 2) for row in range(len(trial.lead))]
        leads = trial.lead.values()
        axes.hlines(rows, [100 * e.low for e in leads], [100 * e.high for e in leads], color=f"C{n}")
        axes.plot([100 * e.mean for e in leads], rows, "o", color=f"C{n}", label=name)
    axes.axvline(0, color="black", linewidth=0.8)
    axes.axvline(-FIT_POINTS_UNDER, color="grey", linestyle=":", label="least that is fit")
    labels = [f"{name} ({count})" for name, count in report.groups.items()]
    axes.set_yticks(range(len(labels)), labels, parse_math=False)
    axes.set(ylim=(len(labels) - 0.5, -0.5), xlabel="Right answers, points over retrieval (95% interval)")
    axes.legend(fontsize="small", loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3, frameon=False)


def _waits(axes: Axes, report: Report) -> None:
    trials = report.trials.values()
    for shift, label, colour, waits in (
        (-0.2, "cold", "lightsteelblue", [trial.cold_first_token_s for trial in trials]),
        (0.2, "warm", "indianred", [trial.warm_first_token_s for trial in trials]),
    ):
        known = {row + shift: wait for row, wait in enumerate(waits) if wait}
        bars = axes.barh(list(known), list(known.values()), height=0.4, color=colour, label=label)
        axes.bar_label(bars, fmt="%.2f", padding=2, fontsize="small")
    axes.set_yticks(range(len(trials)), list(report.trials))
    axes.set(ylim=(len(trials) - 0.5, -0.5), xlabel="Seconds to the first token, search included")
    axes.margins(x=0.12)
    axes.legend(fontsize="small", loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, frameon=False)

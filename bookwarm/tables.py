"""Measurements, laid out for a terminal."""

from collections.abc import Callable
from functools import partial
from statistics import fmean

from rich.table import Column, Table
from rich.text import Text

from app.calibration.findings import Findings
from app.evaluation.report import BASELINE, Report, TrialReport
from app.settings import MEGABYTE
from bookwarm.terminal import output
from models.refrag.card import AdapterCard, Estimate

_UNKNOWN = "-"


def show_findings(found: Findings) -> None:
    advertised = f" of {found.advertised_tokens:,} advertised" if found.advertised_tokens else ""
    output.print(f"{found.model}, {found.runtime}")
    output.print(f"Ceiling: {found.ceiling_tokens:,} tokens{advertised}, limited by {found.limited_by}")
    recall = {row.tokens: row.found for row in found.survey.recall} if found.survey else {}
    table = _numbers("Prompt tokens", "Cold, s", "Warm, s", "Cached tokens", "Facts found")
    for point in found.curve:
        facts = f"{fmean(recall[point.tokens].values()):.0%}" if point.tokens in recall else _UNKNOWN
        cached = _UNKNOWN if point.cached_tokens is None else f"{point.cached_tokens:,}"
        table.add_row(f"{point.tokens:,}", _seconds(point.cold_ms), _seconds(point.warm_ms), cached, facts)
    output.print(table)
    cost = found.cost
    output.print(
        f"Cold prefill starts at {1 / cost.linear:,.0f} tokens/s, after {cost.overhead:.2f} s of overhead."
    )
    if found.survey:
        table = _numbers("Learners at once", "Median first token, s", "Worst, s", "Refused")
        for crowd in found.survey.crowds:
            table.add_row(
                str(crowd.learners), _seconds(crowd.median_ms), _seconds(crowd.worst_ms), str(crowd.refused)
            )
        output.print(table)


def show_probes(card: AdapterCard) -> None:
    for probe, results in card.probes.items():
        table = Table(probe, Column("mean", justify="right"), Column("95% interval", justify="right"))
        for name, result in results.items():
            table.add_row(name, f"{result.mean:.3f}", f"{result.low:.3f} to {result.high:.3f}")
        output.print(table)


def show_report(report: Report) -> None:
    table = Table("", *(Column(name, justify="right") for name in report.trials))

    def row(label: str, value: Callable[[TrialReport], float | None], form: str = ".2f") -> None:
        values = map(value, report.trials.values())
        table.add_row(Text(label), *(_UNKNOWN if v is None else format(v, form) for v in values))

    row("Right answers", lambda trial: trial.right.mean, ".1%")
    for group, count in report.groups.items():
        leads = (_points(t.lead[group]) if name != BASELINE else "" for name, t in report.trials.items())
        table.add_row(Text(f"Points over retrieval: {group} ({count})"), *leads)
    if report.refrag_over:
        leads = (
            _points(report.refrag_over[name]) if name in report.refrag_over else "" for name in report.trials
        )
        table.add_row("Points under refrag", *leads)
    if report.trials[BASELINE].covered is not None:
        row("Points covered", lambda trial: trial.covered, ".1%")
    for kind in report.trials[BASELINE].by_kind:
        row(f"Score: {kind}", partial(_score, kind), ".1%")
    row("Refused", lambda trial: trial.refused, ".1%")
    row("Sentences not borne out", lambda trial: trial.unsupported, ".1%")
    row("Answer F1", lambda trial: trial.f1)
    row("First quote right", lambda trial: trial.first_quote_right, ".1%")
    row("First page right", lambda trial: trial.first_page_right, ".1%")
    row("Empty or looping", lambda trial: trial.degenerate, ".1%")
    row("First token cold, s", lambda trial: trial.cold_first_token_s)
    row("First token warm, s", lambda trial: trial.warm_first_token_s)
    row("Prompt spliced", lambda trial: trial.spliced, ".1%")
    row("Cached KV, MB", lambda trial: trial.kv_bytes and trial.kv_bytes / MEGABYTE, ".1f")
    output.print(table)


def show_verdict(card: AdapterCard) -> None:
    if cause := card.unfit_because(card.expander):
        output.print(
            f"The adapter {card.name} is not fit: {cause}. It serves only when asked for.", style="bold"
        )
    else:
        output.print(
            f"The adapter {card.name} is fit, with evidence chosen by the {card.expander}.", style="bold"
        )
    if card.explains_worse:
        output.print(f"Explanations are left to retrieval: {card.explains_worse}.")
    gain = "a measured gain" if card.vectors_add_a_measured_gain else "no measured gain"
    output.print(f"Given the same evidence, its vectors add {gain} over retrieval.")


def _score(kind: str, trial: TrialReport) -> float:
    return trial.by_kind[kind]


def _numbers(*headings: str) -> Table:
    return Table(*(Column(heading, justify="right") for heading in headings))


def _seconds(ms: float) -> str:
    return f"{ms / 1000:.2f}"


def _points(lead: Estimate) -> str:
    return f"{100 * lead.mean:+.1f}\n({100 * lead.low:+.1f} to {100 * lead.high:+.1f})"

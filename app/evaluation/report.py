"""Compare evaluation arms on the same questions, each against retrieval."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from statistics import fmean, median

from pydantic import BaseModel

from app.evaluation.intervals import estimate, lead
from app.evaluation.marks import Marks, mark
from app.evaluation.questions import KnownQuestion
from app.tutor.schemas import Answer, Usage
from models.refrag.card import Estimate

BASELINE = "retrieval"
CONTROL = "no book"
AFRESH = "retrieval, afresh"
REFRAG = "refrag"
ALL = "all"
_KIND = "kind "
_MISSED = "search missed"
_SMALLEST_GROUP = 5


@dataclass(frozen=True)
class Trial:
    """One arm's replies, in the questions' order, with its prefix warm."""

    replies: Sequence[Answer]
    cold: Answer | None = None


class TrialReport(BaseModel):
    right: Estimate
    lead: dict[str, Estimate]
    """In right answers over retrieval, for each group of questions."""
    f1: float
    first_quote_right: float
    first_page_right: float | None
    degenerate: float
    cold_first_token_s: float | None
    warm_first_token_s: float | None
    kv_bytes: int | None
    """What stays cached between questions."""
    spliced: float | None = None
    """The share of prompt tokens that came from stored KV."""
    covered: float | None = None
    """The share of their points that explanations make."""
    by_kind: dict[str, float] = {}
    """That share, or else the share of right answers."""
    refused: float = 0.0
    unsupported: float | None = None
    """The share of sentences that the book does not bear out."""


class Report(BaseModel):
    groups: dict[str, int]
    """How many questions are in each."""
    trials: dict[str, TrialReport]
    refrag_over: dict[str, Estimate] = {}
    """That path's lead in right answers over each of its controls."""
    explanations: int = 0
    """How many of the questions ask for one."""
    refrag_explaining_lead: Estimate | None = None
    """In the share of their points that it makes, over retrieval."""

    @property
    def refrag_helps_with(self) -> list[str]:
        """The kinds of question on which it clearly beat retrieval."""
        leads = self.trials[REFRAG].lead.items()
        return [name.removeprefix(_KIND) for name, lead in leads if name.startswith(_KIND) and lead.low > 0]

    @classmethod
    def of(
        cls,
        questions: Sequence[KnownQuestion],
        trials: dict[str, Trial],
        kv_bytes_per_token: int | None,
        controls: Collection[str] = (),
    ) -> "Report":
        """`controls` names the trials that the refrag path is to be held against."""
        marks = {name: list(map(mark, questions, trial.replies)) for name, trial in trials.items()}
        groups = _groups(questions, marks[BASELINE])
        right = {name: [m.right for m in its] for name, its in marks.items()}
        covered = {name: [m.covered for m in its if m.covered is not None] for name, its in marks.items()}
        return cls(
            explanations=len(covered[BASELINE]),
            refrag_explaining_lead=lead(covered[REFRAG], covered[BASELINE]) if covered.get(REFRAG) else None,
            refrag_over={name: lead(right[REFRAG], right[name]) for name in controls},
            groups={name: len(rows) for name, rows in groups.items()},
            trials={
                name: _summary(trial, marks[name], marks[BASELINE], groups, kv_bytes_per_token).model_copy(
                    update=_teaching(questions, trial, marks[name])
                )
                for name, trial in trials.items()
            },
        )


def _groups(questions: Sequence[KnownQuestion], baseline: Sequence[Marks]) -> dict[str, list[int]]:
    """Compression can only beat retrieval where the evidence does not already hold the answer."""
    groups = {_MISSED: [n for n, marks in enumerate(baseline) if not marks.evidence_right]}
    for n, question in enumerate(questions):
        if question.kind:
            groups.setdefault(_KIND + question.kind, []).append(n)
    telling = {name: rows for name, rows in groups.items() if _SMALLEST_GROUP <= len(rows) < len(questions)}
    return {ALL: list(range(len(questions)))} | telling


def _teaching(questions: Sequence[KnownQuestion], trial: Trial, marks: Sequence[Marks]) -> dict[str, object]:
    covered = [m.covered for m in marks if m.covered is not None]
    sentences = [sentence for reply in trial.replies for sentence in reply.sentences]
    scores: dict[str, list[float]] = {}
    for question, m in zip(questions, marks, strict=True):
        scores.setdefault(question.kind, []).append(m.right if m.covered is None else m.covered)
    return {
        "covered": round(fmean(covered), 4) if covered else None,
        "by_kind": {kind: round(fmean(each), 4) for kind, each in sorted(scores.items()) if kind},
        "refused": round(fmean(not reply.found for reply in trial.replies), 4),
        "unsupported": round(fmean(not s.supported for s in sentences), 4) if sentences else None,
    }


def _summary(
    trial: Trial,
    marks: Sequence[Marks],
    baseline: Sequence[Marks],
    groups: dict[str, list[int]],
    kv_bytes_per_token: int | None,
) -> TrialReport:
    paged = [m.first_page_right for m in marks if m.first_page_right is not None]
    decoded = [reply for reply in trial.replies if reply.usage.prompt_tokens]
    waits_ms = [reply.timings.ttft_ms for reply in decoded if reply.timings.ttft_ms]
    usages = [reply.usage for reply in decoded]
    # A reply that took several requests counts the prefix once for each, so the least is nearest.
    cached = [usage.cached_tokens - (usage.spliced_tokens or 0) for usage in usages if usage.cached_tokens]
    cold_ms = trial.cold.timings.ttft_ms if trial.cold else None
    return TrialReport(
        right=estimate([m.right for m in marks]),
        lead={
            name: lead([marks[n].right for n in rows], [baseline[n].right for n in rows])
            for name, rows in groups.items()
        },
        f1=round(fmean(m.f1 for m in marks), 4),
        first_quote_right=round(fmean(m.first_quote_right for m in marks), 4),
        first_page_right=round(fmean(paged), 4) if paged else None,
        degenerate=round(fmean(m.degenerate for m in marks), 4),
        cold_first_token_s=round(cold_ms / 1000, 3) if cold_ms else None,
        warm_first_token_s=round(median(waits_ms) / 1000, 3) if waits_ms else None,
        kv_bytes=min(cached) * kv_bytes_per_token if cached and kv_bytes_per_token else None,
        spliced=_spliced_share(usages),
    )


def _spliced_share(usages: Sequence[Usage]) -> float | None:
    prompt_tokens = sum(usage.prompt_tokens or 0 for usage in usages if usage.spliced_tokens is not None)
    spliced_tokens = sum(usage.spliced_tokens or 0 for usage in usages)
    return round(spliced_tokens / prompt_tokens, 4) if prompt_tokens else None

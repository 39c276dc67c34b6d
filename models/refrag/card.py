"""What an adapter is, how it was made and what it was measured to be worth, without loading it."""

from collections.abc import Sequence
from datetime import date
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, computed_field

ChunkTokens = Literal[4, 8, 16, 32]
Expander = Literal["reranker", "policy"]
Part = Literal["projector", "lora", "policy"]

FIT_QUESTIONS = 200
FIT_POINTS_UNDER = 5
JUDGING_EXPLANATIONS = 30
EXPLAINING_POINTS_UNDER = 3


class _Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class Estimate(_Frozen):
    """A mean and its 95% interval."""

    mean: float
    low: float
    high: float


class Source(_Frozen):
    name: str
    fingerprint: str


# What a card that names no prompt was trained behind. No server has that prompt, so its adapter is unfit.
_UNNAMED_PROMPT = Source(name="guided", fingerprint="efe020f3249fff13")


class Course(_Frozen):
    """One run of training."""

    data: str
    command: str


class Evaluation(_Frozen):
    """The refrag path against retrieval, on the same questions about one book."""

    book: Source
    day: date
    runtime: str = ""
    """What the report's times were measured on."""
    questions: int = Field(gt=0)
    lead: dict[Expander, Estimate]
    """The share of right answers, less retrieval's, for each way of choosing the expansions."""
    spread: bool = False
    """Whether the questions were about where things are in the book, which no one passage tells."""
    over_controls: dict[str, Estimate] = {}
    """The share of right answers, less that with something else in the place of the vectors."""
    helps_with: list[str] = []
    """The kinds of question on which the lead's interval is clear of zero."""
    explanations: int = 0
    """How many of the questions asked for an explanation."""
    explaining_lead: Estimate | None = None
    """The share of their needed points that they made, less retrieval's."""
    report: dict[str, Any] = {}


class AdapterCard(_Frozen):
    format: Literal[1] = 1
    name: str
    k: ChunkTokens
    """Tokens per vector."""
    decoder: Source
    encoder: Source
    prompt: Source = _UNNAMED_PROMPT
    """The prompt template that it was trained behind."""
    stem_layers: int = Field(ge=0)
    """How many of the decoder's own layers read a chunk before the projector does."""
    weights: dict[Part, str] = {}
    """The SHA-256 of each part's file."""
    policy_reranker: Source | None = None
    """The reranker whose scores the policy learnt to read."""
    data: str = ""
    command: str = ""
    earlier: list[Course] = []
    """The runs that made the weights which this one began with, oldest first."""
    probes: dict[str, dict[str, Estimate]] = {}
    """Measured after training, on text and questions that were held back."""
    evaluations: list[Evaluation] = []

    @property
    def fingerprint(self) -> str:
        """Equal only for adapters that make the same vectors."""
        return self.weights.get("projector", f"k{self.k}-{self.decoder.fingerprint}")[:24]

    def has_policy_for(self, reranker_fingerprint: str) -> bool:
        return bool(self.policy_reranker and self.policy_reranker.fingerprint == reranker_fingerprint)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def expander(self) -> Expander:
        """Whichever measured better: by answers if they were compared, and else by likelihood."""
        if compared := [e for e in self.evaluations if "policy" in e.lead]:
            return "policy" if _pooled(compared, "policy") > _pooled(compared, "reranker") else "reranker"
        lead = self.probes.get("expansion", {}).get("policy over reranker")
        return "policy" if lead and lead.mean > 0 and not self.evaluations else "reranker"

    @computed_field  # type: ignore[prop-decorator]
    @property
    def fit(self) -> bool:
        """Measured to do no harm. That is not to say that it does good."""
        return self.unfit_because(self.expander) is None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def vectors_add_a_measured_gain(self) -> bool:
        """The path clearly beat retrieval and every control on some book, and clearly lost on none.

        A LoRA changes answers by itself, so with one only a control can show what the vectors add.
        """
        measured = [e for e in self.evaluations if "reranker" in e.lead]
        telling = [e for e in measured if e.over_controls or "lora" not in self.weights]
        gained = any(
            all(lead.low > 0 for lead in (e.lead["reranker"], *e.over_controls.values())) for e in telling
        )
        return gained and not any(e.lead["reranker"].high < 0 for e in measured)

    @property
    def helps_with(self) -> list[str]:
        return sorted({kind for evaluation in self.evaluations for kind in evaluation.helps_with})

    @computed_field  # type: ignore[prop-decorator]
    @property
    def explains_worse(self) -> str | None:
        """How much worse than retrieval it explains, if it does. A fit one may, since facts count too."""
        leads = [(e.explaining_lead.mean, e.explanations) for e in self.evaluations if e.explaining_lead]
        if (count := sum(n for _, n in leads)) < JUDGING_EXPLANATIONS:
            return None
        points_under = round(-100 * sum(mean * n for mean, n in leads) / count, 6)
        if points_under <= EXPLAINING_POINTS_UNDER:
            return None
        return f"its explanations scored {points_under:.1f} points under retrieval's over {count} questions"

    def unfit_because(self, expander: Expander) -> str | None:
        if not self.weights:
            return "it is untrained"
        # A gain on spread-out questions must not hide a loss on the ordinary ones.
        measured = [e for e in self.evaluations if expander in e.lead and not e.spread]
        questions = sum(e.questions for e in measured)
        if questions < FIT_QUESTIONS:
            return f"`bookwarm eval` has tried it on {questions} questions, and {FIT_QUESTIONS} are needed"
        points_under = round(-100 * _pooled(measured, expander), 6)
        if points_under > FIT_POINTS_UNDER:
            return f"it scored {points_under:.1f} points under retrieval over {questions} questions"
        return None

    def with_evaluation(self, new: Evaluation) -> "AdapterCard":
        """A book counts once for each sort of question. A quick look displaces no fuller measurement."""
        alike = (e for e in self.evaluations if e.spread == new.spread)
        old = next((e for e in alike if e.book.fingerprint == new.book.fingerprint), None)
        if old and new.questions < min(old.questions, FIT_QUESTIONS):
            return self
        return self.model_copy(update={"evaluations": [*(e for e in self.evaluations if e is not old), new]})


def _pooled(evaluations: Sequence[Evaluation], expander: Expander) -> float:
    total = sum(e.questions for e in evaluations)
    return sum(e.lead[expander].mean * e.questions for e in evaluations) / total

"""Tie each claim of an answer to the sentences that bear it out, or say that none does.

An entailment model judges, and so accepts a paraphrase and sees the book's own words put in a false order.
What the model has not read gets no verdict, since comparing words does no better than chance.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Protocol

import numpy as np
from numpy.typing import NDArray

from app.index.book_index import Sentence
from app.index.embedders import Embedder
from app.index.words import is_statement
from app.library.kinds import ENGLISH
from app.library.text import printed_numbers
from app.runtime.helper_models import HelperModel
from app.tutor.verify.asides import Asides
from app.tutor.verify.claims import Claim, claims_of
from app.tutor.verify.findings import Finding
from app.tutor.verify.judge import Judge
from app.tutor.verify.sources import Sources, joined
from app.tutor.verify.unchecked import Unchecked, UncheckedError
from app.tutor.verify.vectors import RememberedVectors
from models.errors import ModelError
from models.precision import Precision

if TYPE_CHECKING:
    import torch

_REMEMBERED_PAIRS = 4096
_PREMISE_CHARS = (0, 400)
_CONTRADICTED = 0.9
_SAME_TOPIC_SHARE = 0.35
_ANY_SUPPORT = 0.1


class Entailer(Protocol):
    def fits(self, premise: str, claim: str) -> bool:
        """Whether `infer` would read all of both."""

    def infer(self, pairs: Sequence[tuple[str, str]]) -> NDArray[np.float32]:
        """For each premise and claim, the chances of entailment and of contradiction, [pairs, 2]."""


class Checker:
    def __init__(self, helper: HelperModel[Entailer], embedder: Embedder | None = None) -> None:
        """Without an embedder, premises are nominated and asides are known by their words alone."""
        self.helper = helper
        self._vectors = RememberedVectors(embedder) if embedder else None
        self._asides = Asides(self._vectors)
        # A kept summary is checked again for each learner who reads it.
        self.chances = lru_cache(maxsize=_REMEMBERED_PAIRS)(self._infer)
        """The chances of entailment and of contradiction, from a premise and a claim in English.

        Raises `UncheckedError`.
        """

    def check(self, answer: str, sources: Collection[Sentence], language: str = ENGLISH) -> list[Finding]:
        """A finding for each claim. `language` is the sources'."""
        judge = self.against(sources)
        return [judge(claim, language == ENGLISH) for claim in claims_of(answer)]

    def against(
        self, sources: Collection[Sentence], question: str = "", titles: Mapping[str, str] | None = None
    ) -> Callable[[Claim, bool], Finding]:
        """A `Judge` of claims, given whether each and the sources are in English. It never raises."""
        judge = Judge(self.chances, self._asides, self._vectors, sources, question, titles or {})
        labels = {label for quote in sources for label in printed_numbers(quote.label)}

        def finding(claim: Claim, in_english: bool) -> Finding:
            try:
                if not claim.labels <= labels and not (in_english and judge.is_aside(claim)):
                    return Finding(claim, "beyond")
                self.require(in_english=in_english)
                return judge.finding(claim)
            except UncheckedError as error:
                return Finding(claim, error.because, judge.shown.resembling(claim.words))

        return finding

    def sources(self, quotes: Collection[Sentence]) -> Sources:
        return Sources(quotes, self._vectors)

    @property
    def has_model(self) -> bool:
        return self.helper.model is not None

    def require(self, *, in_english: bool = True) -> None:
        """Raises `UncheckedError` unless there is a model for the language."""
        if not in_english:
            raise UncheckedError(Unchecked.LANGUAGE)
        if not self.has_model:
            raise UncheckedError(Unchecked.BROKEN if self.helper.is_awaited else Unchecked.OFF)

    def contradicting(self, statement: str, sources: Collection[Sentence]) -> list[Sentence]:
        """The sources that are plainly against a statement. Empty if any is for it, or could not be read."""
        shown = Sources(sources)
        against: list[Sentence] = []
        for chars in _PREMISE_CHARS if sources and is_statement(statement) else ():
            premise = shown.gathered(statement, chars)
            try:
                entailed, contradicted = self.chances(joined(premise), statement)
            except UncheckedError:
                return []
            if entailed >= _ANY_SUPPORT:
                return []
            if contradicted >= _CONTRADICTED and shown.share_held(statement, premise) >= _SAME_TOPIC_SHARE:
                against = against or premise
        return against

    def _infer(self, premise: str, claim: str) -> tuple[float, float]:
        self.require()
        if premise == claim:
            return 1.0, 0.0
        try:
            with self.helper.using() as entailer:
                if entailer.fits(premise, claim):
                    [(entailed, contradicted)] = entailer.infer([(premise, claim)]).tolist()
                    return entailed, contradicted
        except ModelError as error:
            raise UncheckedError(Unchecked.BROKEN) from error
        raise UncheckedError(Unchecked.TOO_LONG)


def open_checker(name: str, device: "torch.device", precision: Precision) -> Checker:
    """One whose model cannot be loaded gives no verdicts, which is better than giving no answers."""
    from models import encoders  # brings in torch

    helper = HelperModel[Entailer]("checker", name, lambda files: encoders.Entailer(files, device, precision))
    helper.try_loading()
    return Checker(helper)

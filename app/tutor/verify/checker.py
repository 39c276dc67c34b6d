"""Tie each claim of an answer to the sentences that bear it out, or say that none does.

Shared words only nominate the sentences. An entailment model judges them, and so accepts a paraphrase and
sees the book's own words put in a false order. It is poor at figures, which are compared outright.
What the model has not read gets no verdict, since comparing words does no better than chance.
"""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from typing import TYPE_CHECKING, Protocol

import numpy as np
from numpy.typing import NDArray

from app.clean_text import one_line
from app.index.book_index import Sentence
from app.index.words import is_statement
from app.library.kinds import ENGLISH
from app.library.text import printed_numbers
from app.runtime.helper_models import HelperModel
from app.tutor.schemas import Verdict
from app.tutor.verify.claims import Claim, claims_of
from app.tutor.verify.figures import figures, figures_stated
from app.tutor.verify.sources import Sources
from app.tutor.verify.unchecked import Unchecked, UncheckedError
from models.errors import ModelError
from models.precision import Precision

if TYPE_CHECKING:
    import torch

_REMEMBERED_PAIRS = 4096
# Of a claim's terms. On less, the model goes by what it believes and not by the premise.
_LEAST_SHARE = 0.2
_ENTAILED = 0.7
_CONTRADICTED = 0.9
# The model calls any two unrelated sentences a contradiction, so they must also be about one thing.
_SAME_SUBJECT_SHARE = 0.6
_SAME_TOPIC_SHARE = 0.35
_ANY_SUPPORT = 0.1


class Entailer(Protocol):
    def fits(self, premise: str, claim: str) -> bool:
        """Whether `infer` would read all of both."""

    def infer(self, pairs: Sequence[tuple[str, str]]) -> NDArray[np.float32]:
        """For each premise and claim, the chances of entailment and of contradiction, [pairs, 2]."""


@dataclass(frozen=True)
class Finding:
    claim: Claim
    verdict: Verdict | Unchecked
    quotes: Sequence[Sentence] = ()
    """What supports it, or what it contradicts. If it is unchecked, what has most of its words."""
    parts: Sequence["Finding"] = ()
    """Its clauses, if the book bears out some and not others."""

    @property
    def draws_on_book(self) -> bool:
        """It shows where to look. It is not a verdict."""
        return bool(self.quotes) and self.verdict != "contradicted"


class Checker:
    def __init__(self, helper: HelperModel[Entailer]) -> None:
        self.helper = helper
        # A kept summary is checked again for each learner who reads it.
        self.chances = lru_cache(maxsize=_REMEMBERED_PAIRS)(self._infer)
        """The chances of entailment and of contradiction, from a premise and a claim in English.

        Raises `UncheckedError`.
        """

    def check(self, answer: str, sources: Collection[Sentence], language: str = ENGLISH) -> list[Finding]:
        """A finding for each claim. `language` is the sources'."""
        judge = self.against(sources)
        return [judge(claim, language == ENGLISH) for claim in claims_of(answer)]

    def against(self, sources: Collection[Sentence], question: str = "") -> Callable[[Claim, bool], Finding]:
        """A judge of claims, given whether each and the sources are in English.

        It remembers its verdicts, and not its failures. What the `question` states needs no source.
        """
        shown = Sources(sources)
        labels = {label for quote in shown.quotes for label in printed_numbers(quote.label)}
        of_sentence = cache(partial(self._of_sentence, shown=shown, question=question))
        resembling = cache(shown.resembling)

        def judge(claim: Claim, in_english: bool) -> Finding:
            if not claim.labels <= labels:
                return Finding(claim, "beyond")
            try:
                self.require(in_english=in_english)
                return of_sentence(claim)
            except UncheckedError as error:
                return Finding(claim, error.because, resembling(claim.words))

        return judge

    @property
    def has_model(self) -> bool:
        return self.helper.model is not None

    def require(self, *, in_english: bool = True) -> None:
        """Raises `UncheckedError` unless there is a model for the language."""
        if not in_english:
            raise UncheckedError(Unchecked.LANGUAGE)
        if not self.has_model:
            raise UncheckedError(Unchecked.BROKEN if self.helper.is_awaited else Unchecked.OFF)

    def entailment(self, premise: str, claim: str) -> float:
        """The chance that the one follows from the other, or 0 if it cannot be told. Not for a verdict."""
        with suppress(UncheckedError):
            return self.chances(premise, claim)[0]
        return 0.0

    def contradicting(self, statement: str, sources: Collection[Sentence]) -> list[Sentence]:
        """The sources that are plainly against a statement. Empty if any is for it, or could not be read."""
        shown = Sources(sources)
        against: list[Sentence] = []
        for premise in shown.premises(statement) if is_statement(statement) else ():
            try:
                entailed, contradicted = self.chances(_joined(premise), statement)
            except UncheckedError:
                return []
            if entailed >= _ANY_SUPPORT:
                return []
            if contradicted >= _CONTRADICTED and shown.share_held(statement, premise) >= _SAME_TOPIC_SHARE:
                against = against or premise
        return against

    def _of_sentence(self, claim: Claim, shown: Sources, question: str) -> Finding:
        """A long sentence may join facts from two places, or add the tutor's remark to the book's."""
        if not is_statement(claim.words):
            raise UncheckedError(Unchecked.TOO_SHORT)
        whole = self._finding(claim, shown, question)
        clauses = claim.clauses()
        if whole.verdict != "beyond":
            return whole
        if not all(is_statement(clause.words) for clause in clauses):
            clauses = [claim]
        parts = [part for clause in clauses for part in self._of_clause(clause, shown, question)]
        verdicts = {part.verdict for part in parts}
        if verdicts == {"supported"}:
            return Finding(claim, "supported", list(dict.fromkeys(q for part in parts for q in part.quotes)))
        return Finding(claim, "beyond", parts=parts if "supported" in verdicts else ())

    def _of_clause(self, clause: Claim, shown: Sources, question: str) -> list[Finding]:
        whole, split = self._finding(clause, shown, question), clause.with_remark()
        if whole.verdict == "beyond" and split and is_statement(split[0].words):
            stated = self._finding(split[0], shown, question)
            if stated.verdict == "supported":
                return [stated, Finding(split[1], "beyond")]
        return [whole]

    def _finding(self, claim: Claim, shown: Sources, question: str) -> Finding:
        premises = [
            p for p in shown.premises(claim.words) if shown.share_held(claim.words, p) >= _LEAST_SHARE
        ]
        if not premises:
            return Finding(claim, "beyond")
        contradicted = []
        for premise in premises:  # one at a time, since the first is often enough
            text = _joined(premise)
            entailed, against = self.chances(text, claim.words)
            contradicted.append(against)
            if entailed >= _ENTAILED and figures(claim.words) <= figures_stated(f"{text} {question}"):
                return Finding(claim, "supported", shown.bearing_on(claim.words, premise))
        nearest = shown.share_held(claim.words, premises[0]) >= _SAME_SUBJECT_SHARE
        if nearest and contradicted[0] >= _CONTRADICTED and contradicted[-1] >= _CONTRADICTED:
            return Finding(claim, "contradicted", shown.bearing_on(claim.words, premises[0]))
        return Finding(claim, "beyond")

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


def _joined(premise: Sequence[Sentence]) -> str:
    return one_line(" ".join(quote.as_read for quote in premise))

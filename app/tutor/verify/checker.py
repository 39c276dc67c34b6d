"""Tie each claim of a finished answer to the sentences that bear it out, or say that none does.

Shared words only nominate the sentences. An entailment model judges them, and so accepts a paraphrase and
sees the book's own words put in a false order. It is poor at figures, which are compared outright.
"""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Protocol

import numpy as np
import structlog
from numpy.typing import NDArray

from app.books import numerals
from app.clean_text import one_line
from app.index.book_index import Sentence
from app.library.kinds import ENGLISH
from app.library.text import printed_numbers
from app.tutor.schemas import Verdict
from app.tutor.verify import overlap
from app.tutor.verify.claims import Claim, claims_of
from app.tutor.verify.sources import Sources
from models.errors import ModelError
from models.hub import locate
from models.precision import Precision

if TYPE_CHECKING:
    import torch

log = structlog.get_logger()

_REMEMBERED_PAIRS = 4096
# Of a claim's terms. On less, the model goes by what it believes and not by the premise.
_LEAST_SHARE = 0.2
_ENTAILED = 0.7
_CONTRADICTED = 0.9
# The model calls any two unrelated sentences a contradiction, so they must also be about one thing.
_SAME_SUBJECT_SHARE = 0.6
_SAME_TOPIC_SHARE = 0.35
_ANY_SUPPORT = 0.1
# A bare name or date is no sentence, and so can be neither entailed nor contradicted.
_FEWEST_WORDS = 4


class Entailer(Protocol):
    def infer(self, pairs: Sequence[tuple[str, str]]) -> NDArray[np.float32]:
        """For each premise and claim, the chances of entailment and of contradiction, [pairs, 2]."""


@dataclass(frozen=True)
class Finding:
    claim: Claim
    verdict: Verdict
    quotes: Sequence[Sentence] = ()
    """What supports it, or what it contradicts."""
    parts: Sequence["Finding"] = ()
    """Its clauses, if the book bears out some and not others."""


class Checker:
    def __init__(self, entailer: Entailer | None = None) -> None:
        """Without an entailer, and in any language but English, it compares words."""
        self._entailer = entailer
        # A kept summary is checked again for each learner who reads it.
        self.chances = lru_cache(maxsize=_REMEMBERED_PAIRS)(self._infer)
        """The chances of entailment and of contradiction, from a premise and a claim. It needs the model."""

    def check(
        self,
        answer: str,
        sources: Collection[Sentence],
        question: str = "",
        titles: Collection[str] = (),
        language: str = ENGLISH,
    ) -> list[Finding]:
        """A finding for each claim. What the `question` states may be repeated without a source."""
        shown = Sources(sources)
        return [self._of_sentence(claim, shown, question, language) for claim in claims_of(answer, titles)]

    @property
    def has_model(self) -> bool:
        return self._entailer is not None

    def entailment(self, premise: str, claim: str) -> float:
        """The chance that the one follows from the other. Without a model it is 0."""
        return self.chances(premise, claim)[0] if self._entailer else 0.0

    def contradicting(self, statement: str, sources: Collection[Sentence]) -> list[Sentence]:
        """The sources that are plainly against a statement. Empty if any is for it."""
        if self._entailer is None or len(statement.split()) < _FEWEST_WORDS:
            return []
        shown = Sources(sources)
        against: list[Sentence] = []
        for premise in shown.premises(statement):
            entailed, contradicted = self.chances(_joined(premise), statement)
            if entailed >= _ANY_SUPPORT:
                return []
            if contradicted >= _CONTRADICTED and shown.share_held(statement, premise) >= _SAME_TOPIC_SHARE:
                against = against or premise
        return against

    def _of_sentence(self, claim: Claim, shown: Sources, question: str, language: str) -> Finding:
        """A long sentence may join facts from two places, or add the tutor's remark to the book's."""
        whole = self._finding(claim, shown, question, language)
        clauses = claim.clauses()
        if whole.verdict != "beyond" or self._entailer is None or language != ENGLISH:
            return whole
        if not all(map(_is_statement, clauses)):
            clauses = [claim]
        parts = [part for clause in clauses for part in self._of_clause(clause, shown, question)]
        verdicts = {part.verdict for part in parts}
        if verdicts == {"supported"}:
            return Finding(claim, "supported", list(dict.fromkeys(q for part in parts for q in part.quotes)))
        return Finding(claim, "beyond", parts=parts if "supported" in verdicts else ())

    def _of_clause(self, clause: Claim, shown: Sources, question: str) -> list[Finding]:
        whole, split = self._finding(clause, shown, question, ENGLISH), clause.with_remark()
        if whole.verdict == "beyond" and split and _is_statement(split[0]):
            stated = self._finding(split[0], shown, question, ENGLISH)
            if stated.verdict == "supported":
                return [stated, Finding(split[1], "beyond")]
        return [whole]

    def _finding(self, claim: Claim, shown: Sources, question: str, language: str) -> Finding:
        if not claim.labels <= {label for quote in shown.quotes for label in printed_numbers(quote.label)}:
            return Finding(claim, "beyond")
        if self._entailer is None or language != ENGLISH or not _is_statement(claim):
            cited = overlap.supporters(claim.words, [quote.as_read for quote in shown.quotes], question)
            return Finding(claim, "supported" if cited else "beyond", [shown.quotes[n] for n in cited])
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
            if entailed >= _ENTAILED and overlap.figures(claim.words) <= _figures_stated(
                f"{text} {question}"
            ):
                return Finding(claim, "supported", shown.bearing_on(claim.words, premise))
        nearest = shown.share_held(claim.words, premises[0]) >= _SAME_SUBJECT_SHARE
        if nearest and contradicted[0] >= _CONTRADICTED and contradicted[-1] >= _CONTRADICTED:
            return Finding(claim, "contradicted", shown.bearing_on(claim.words, premises[0]))
        return Finding(claim, "beyond")

    def _infer(self, premise: str, claim: str) -> tuple[float, float]:
        assert self._entailer
        if premise == claim:
            return 1.0, 0.0
        [(entailed, contradicted)] = self._entailer.infer([(premise, claim)]).tolist()
        return entailed, contradicted


def open_checker(name: str, device: "torch.device", precision: Precision) -> Checker:
    """A checker whose model cannot be loaded compares words, which is better than giving no answers."""
    if name == "off":
        return Checker()
    from models.encoders import Entailer  # brings in torch

    try:
        return Checker(Entailer(locate(name), device, precision))
    except ModelError as error:
        log.warning("checking answers by their words only", cause=str(error))
        return Checker()


def _is_statement(claim: Claim) -> bool:
    return len(claim.words.split()) >= _FEWEST_WORDS


def _joined(premise: Sequence[Sentence]) -> str:
    return one_line(" ".join(quote.as_read for quote in premise))


def _figures_stated(words: str) -> set[str]:
    """The figures that are given in digits or in words: "fifteen" gives 15."""
    spelt = (numerals.WORDS.get(word) for word in re.findall(r"[a-z-]+", words.lower()))
    return overlap.figures(words) | {str(number) for number in spelt if number}

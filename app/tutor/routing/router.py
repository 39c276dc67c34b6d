"""Choose a path. Pure functions of token counts, the ceiling, the adapter and the cache."""

from collections.abc import Sequence
from dataclasses import dataclass

from app.errors import ConflictError, InvalidInputError
from app.telemetry.tables import PathName
from app.tutor.schemas import Route, Task
from models.refrag.card import Expander

# These bring all the text that they need, and the rest of the book would distract from it.
_BOOKLESS_TASKS = ("summary", "quiz", "lesson")


@dataclass(frozen=True)
class RefragOffer:
    """An adapter could send the scope as this many vectors."""

    vectors: int
    k: int
    unfit_because: str | None
    adapter: str
    expander: Expander = "reranker"
    skeleton_tokens: int = 0
    """The tokens of the headings and page numbers between the vectors."""
    helps_with: Sequence[str] = ()
    """The kinds of question on which it clearly beat retrieval."""
    explains_worse: str | None = None
    """A clause that says how much worse than retrieval it explains, if it was measured to."""
    paired: bool = False
    """Whether each vector is the mean of two of the adapter's own, and `k` twice the adapter's."""

    @property
    def positions(self) -> int:
        return self.vectors + self.skeleton_tokens


@dataclass(frozen=True)
class Situation:
    scope_tokens: int
    reserve_tokens: int
    ceiling_tokens: int
    refrag_ceiling_tokens: int
    """It differs where that path has a decoder of its own."""
    refrag: Sequence[RefragOffer] | str
    """At least one offer, or why there is none."""
    allow_unfit: bool = False
    forced: PathName | None = None
    task: Task = "question"
    wants_explanation: bool = False
    refused: Sequence[PathName] = ()
    """Paths whose prompt the decoder has just refused as too long, in order, whatever the counts say."""

    rereading_s: float | None = None
    """How long the scope takes to read, if that is too long and the decoder would do it for each question."""

    def ceiling_of(self, path: PathName) -> int:
        return self.refrag_ceiling_tokens if path == "refrag" else self.ceiling_tokens


def choose(situation: Situation) -> Route:
    """The first path that can serve once its prefix is cached. `ConflictError` if a forced one cannot."""
    s = situation
    if s.reserve_tokens > s.ceiling_tokens:
        raise InvalidInputError(
            f"The question and its answer need {s.reserve_tokens:,} tokens, over the ceiling of "
            f"{s.ceiling_tokens:,}. Shorten the question, or lower max_tokens."
        )
    return _route(s, *(_forced(s, s.forced) if s.forced else _preferred(s)))


def while_cold(situation: Situation, preferred: Route, wait_s: float, budget_s: float) -> Route | None:
    """The route that stands in for one whose prefix would take too long to read. A forced path waits."""
    if situation.forced or preferred.path == "retrieval" or wait_s <= budget_s:
        return None
    why = (
        f"the {preferred.path} prefix is still cold, and the predicted wait of {wait_s:.1f} s is over "
        f"the first-token budget of {budget_s:g} s; retrieval answers while it warms"
    )
    return _route(situation, "retrieval", why)


def best_offer(situation: Situation) -> RefragOffer | None:
    """The smallest k that fits, preferring fit adapters and unpaired vectors. Else what comes nearest."""
    if isinstance(offers := situation.refrag, str):
        return None
    fitting = [o for o in offers if o.positions + situation.reserve_tokens <= situation.refrag_ceiling_tokens]
    if not fitting:
        return min(offers, key=lambda offer: offer.positions)
    return min(fitting, key=lambda offer: (offer.unfit_because is not None, offer.paired, offer.k))


def _forced(s: Situation, path: PathName) -> tuple[PathName, str]:
    serves, why = _verdicts(s)[path]
    if not serves:
        raise ConflictError(f"The {path} path cannot serve: {why}. Narrow the scope, or leave `path` out.")
    return path, f"forced by the request; {why}"


def _preferred(s: Situation) -> tuple[PathName, str]:
    verdicts, offer = _verdicts(s), best_offer(s)
    path = next(path for path, (serves, _) in verdicts.items() if serves)
    if path != "retrieval" and s.task in _BOOKLESS_TASKS:
        why = f"a {s.task} is written from passages, a few at a time, so the book is not sent whole"
        return "retrieval", why
    if path == "refrag" and offer and offer.explains_worse and s.wants_explanation and not s.allow_unfit:
        return "retrieval", (
            f"the adapter {offer.adapter} serves this book's facts and multiple-choice questions, but "
            f"{offer.explains_worse}, so only the best passages are sent"
        )
    reasons = [why for _, why in verdicts.values()]
    return path, "; ".join(reasons[: list(verdicts).index(path) + 1])


def _verdicts(s: Situation) -> dict[PathName, tuple[bool, str]]:
    """For each path in order of preference: whether it can serve, and why."""
    return {
        "whole_book": _whole_book(s),
        "refrag": _refrag(s),
        "retrieval": (True, "only the best passages are sent"),
    }


def _fits(s: Situation, path: PathName, positions: int, what: str) -> tuple[bool, str]:
    ceiling = s.ceiling_of(path)
    fits = positions + s.reserve_tokens <= ceiling
    if fits and path in s.refused:
        return False, f"{what} were too many for the decoder"
    verb = "fit" if fits else "exceed"
    return fits, f"{what} and a reserve of {s.reserve_tokens:,} {verb} the ceiling of {ceiling:,}"


def _whole_book(s: Situation) -> tuple[bool, str]:
    fits, why = _fits(s, "whole_book", s.scope_tokens, f"the text's {s.scope_tokens:,} tokens")
    if not fits or s.rereading_s is None or s.forced:
        return fits, why
    return False, f"the model's server keeps no book cached, and reading this takes {s.rereading_s:.1f} s"


def _refrag(s: Situation) -> tuple[bool, str]:
    if (offer := best_offer(s)) is None:
        return False, str(s.refrag)
    by_policy = ", expanded by its policy" * (offer.expander == "policy")
    in_pairs = ", averaged in pairs" * offer.paired
    what = f"{offer.vectors:,} REFRAG vectors (k={offer.k}, adapter {offer.adapter}{in_pairs}{by_policy})"
    if offer.skeleton_tokens:
        what += f", {offer.skeleton_tokens:,} tokens of headings and page numbers,"
    fits, why = _fits(s, "refrag", offer.positions, what)
    if fits and offer.helps_with:
        why += (
            f"; it was measured to beat retrieval on these kinds of question: {', '.join(offer.helps_with)}"
        )
    if not fits or offer.unfit_because is None:
        return fits, why
    unfit = f"{why}, but the adapter is not fit ({offer.unfit_because})"
    if s.forced:
        return True, f"{unfit} and serves only because it was forced"
    if s.allow_unfit:
        return True, f"{unfit} and serves only because BOOKWARM_REFRAG=always"
    return False, unfit


def _route(s: Situation, path: PathName, why: str) -> Route:
    reason = f"{why[0].upper()}{why[1:]}."
    if s.refused:
        reason = f"The decoder refused the {s.refused[0]} prompt as too long, so this is a fallback. {reason}"
    return Route(path=path, reason=reason, scope_tokens=s.scope_tokens, ceiling_tokens=s.ceiling_of(path))

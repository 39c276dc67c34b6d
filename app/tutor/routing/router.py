"""Choose a path. Pure functions of token counts, the ceiling, the adapter and the cache."""

from collections.abc import Sequence
from dataclasses import dataclass

from app.errors import ConflictError, InvalidInputError
from app.tutor.schemas import PathName, Route
from models.refrag.card import Expander


@dataclass(frozen=True)
class RefragOffer:
    """An adapter could send the scope as this many vectors."""

    vectors: int
    k: int
    unfit_because: str | None
    adapter: str
    expander: Expander = "reranker"
    skeleton_tokens: int = 0
    """Of the headings and page numbers between them."""
    helps_with: Sequence[str] = ()
    """The kinds of question on which it clearly beat retrieval."""
    explains_worse: str | None = None
    """By how much, as a clause, if it was measured to."""
    paired: bool = False
    """Whether each is the mean of two of the adapter's own, and `k` twice the adapter's."""

    @property
    def positions(self) -> int:
        return self.vectors + self.skeleton_tokens


@dataclass(frozen=True)
class Situation:
    scope_tokens: int
    reserve_tokens: int
    ceiling_tokens: int
    refrag: Sequence[RefragOffer] | str
    """At least one offer, or why there is none."""
    allow_unfit: bool = False
    refrag_ceiling_tokens: int | None = None
    """Where that path has a decoder of its own."""
    refused: frozenset[PathName] = frozenset()
    """Paths whose prompt the decoder has just refused as too long, whatever the counts say."""

    def ceiling_of(self, path: PathName) -> int:
        return (path == "refrag" and self.refrag_ceiling_tokens) or self.ceiling_tokens


def choose(situation: Situation, forced: PathName | None = None) -> Route:
    """The path to take once its prefix is warm. Raises `ConflictError` if a forced one cannot serve."""
    s = situation
    if s.reserve_tokens > s.ceiling_tokens:
        raise InvalidInputError(
            f"The question and its answer need {s.reserve_tokens:,} tokens, over the ceiling of "
            f"{s.ceiling_tokens:,}. Shorten the question, or lower max_tokens."
        )
    verdicts: dict[PathName, tuple[bool, str]] = {
        "whole_book": _fits(s, "whole_book", s.scope_tokens, f"the text's {s.scope_tokens:,} tokens"),
        "refrag": _refrag(s, forced=forced == "refrag"),
        "retrieval": (True, "only the best passages are sent"),
    }
    if forced:
        serves, why = verdicts[forced]
        if not serves:
            raise ConflictError(
                f"The {forced} path cannot serve: {why}. Narrow the scope, or leave `path` out."
            )
        return _route(s, forced, ["forced by the request", why])

    reasons = []
    for path, (serves, why) in verdicts.items():
        reasons.append(why)
        if serves:
            return _route(s, path, reasons)
    raise AssertionError("retrieval always serves")


def best_offer(situation: Situation) -> RefragOffer | None:
    """The smallest k that fits, preferring fit adapters and unpaired vectors. Else what comes nearest."""
    if isinstance(offers := situation.refrag, str):
        return None
    fitting = [o for o in offers if o.positions + situation.reserve_tokens <= situation.ceiling_of("refrag")]
    if not fitting:
        return min(offers, key=lambda offer: offer.positions)
    return min(fitting, key=lambda offer: (offer.unfit_because is not None, offer.paired, offer.k))


def after_refusal(route: Route, refused: PathName) -> Route:
    reason = f"The decoder refused the {refused} prompt as too long, so this is a fallback. {route.reason}"
    return route.model_copy(update={"reason": reason})


def for_task(route: Route, task: str) -> Route:
    reason = f"A {task} is written from passages, a few at a time, so the book is not sent whole."
    return route.model_copy(update={"path": "retrieval", "reason": reason})


def for_explanation(route: Route, offer: RefragOffer) -> Route:
    """The route of a question that wants more than a fact or an option, given that `offer` was taken."""
    if offer.explains_worse is None:
        return route
    reason = (
        f"The adapter {offer.adapter} serves this book's facts and multiple-choice questions, but "
        f"{offer.explains_worse}, so only the best passages are sent."
    )
    return route.model_copy(update={"path": "retrieval", "reason": reason})


def while_cold(route: Route, predicted_wait_s: float, budget_s: float) -> Route:
    """The route to take now, given that the prefix of `route` is not warm yet."""
    if route.path == "retrieval" or predicted_wait_s <= budget_s:
        return route
    reason = (
        f"The {route.path} prefix is still cold, and the predicted wait of {predicted_wait_s:.1f} s is over "
        f"the first-token budget of {budget_s:g} s; retrieval answers while it warms."
    )
    return route.model_copy(update={"path": "retrieval", "reason": reason})


def _fits(s: Situation, path: PathName, positions: int, what: str) -> tuple[bool, str]:
    ceiling = s.ceiling_of(path)
    fits = positions + s.reserve_tokens <= ceiling
    if fits and path in s.refused:
        return False, f"{what} were too many for the decoder"
    verb = "fit" if fits else "exceed"
    return fits, f"{what} and a reserve of {s.reserve_tokens:,} {verb} the ceiling of {ceiling:,}"


def _refrag(s: Situation, *, forced: bool) -> tuple[bool, str]:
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
    if forced:
        return True, f"{unfit} and serves only because it was forced"
    if s.allow_unfit:
        return True, f"{unfit} and serves only because BOOKWARM_REFRAG=always"
    return False, unfit


def _route(s: Situation, path: PathName, reasons: list[str]) -> Route:
    reason = "; ".join(reasons)
    return Route(
        path=path,
        reason=f"{reason[0].upper()}{reason[1:]}.",
        scope_tokens=s.scope_tokens,
        ceiling_tokens=s.ceiling_of(path),
    )

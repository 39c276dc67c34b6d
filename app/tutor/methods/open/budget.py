"""How much the decoder reads and writes for one question, by its ceiling and its measured speed."""

from dataclasses import dataclass

from app.settings import Settings
from app.tutor.routing.planner import Plan

# Less evidence than the least misses what answers need, so a slow machine waits for it.
_EVIDENCE_TOKENS = (900, 1500, 2500, 4000)
_ANSWER_WORDS = (120, 150, 200, 250)
# Of the first-token budget, which is the longest bearable wait and not the usual one.
_READING_SHARE = 0.1
_EVIDENCE_SHARE_OF_ROOM = 0.55
_HISTORY_SHARE_OF_ROOM = 0.2
_SURVEY_FACTOR = 1.5
# Behind a long book each token is slow to read, and the excerpts only point at what the decoder holds.
_BEARABLE_SLOWDOWN = 2.5
_POINTING_TOKENS = 250


@dataclass(frozen=True)
class Budget:
    evidence_tokens: int
    history_tokens: int
    answer_words: int
    survey_tokens: int
    """The evidence for a question about the whole book."""
    sparing: bool = False
    """Whether the book slows reading so much that a fact should get its sentence and no excerpts."""

    @classmethod
    def of(cls, plan: Plan, settings: Settings, scale: float = 1) -> "Budget":
        """It goes in steps, and by the calibration alone, so that a busy moment changes no answer."""
        cost, aim_s = plan.backend.current.cost, _READING_SHARE * settings.first_token_budget_s
        step = sum(cost.seconds(tokens) <= aim_s for tokens in _EVIDENCE_TOKENS[1:])
        room = _room_tokens(plan, settings)
        most = int(_EVIDENCE_SHARE_OF_ROOM * room)
        evidence, sparing = min(int(scale * _EVIDENCE_TOKENS[step]), most), False
        if doubling := plan.decoder.info.doubling_tokens:
            slowdown = 1 + plan.book_positions / doubling
            sparing = slowdown > _BEARABLE_SLOWDOWN and slowdown * cost.seconds(evidence) > aim_s
            if sparing and plan.route.path == "whole_book":  # vectors cannot stand in for the excerpts
                evidence = min(evidence, max(_POINTING_TOKENS, int(evidence * _BEARABLE_SLOWDOWN / slowdown)))
        history = min(evidence, int(_HISTORY_SHARE_OF_ROOM * room))
        survey = min(int(_SURVEY_FACTOR * evidence), most)
        return cls(evidence, history, _ANSWER_WORDS[step], survey, sparing)


def _room_tokens(plan: Plan, settings: Settings) -> int:
    """Beside the prefix."""
    return plan.route.ceiling_tokens - plan.book_positions

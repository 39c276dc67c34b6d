"""How much the decoder reads and writes for one question, by its ceiling and its measured speed."""

import math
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
    """Whether a fact should get its sentence and no excerpts, which would be too slow to read."""

    @classmethod
    def of(cls, plan: Plan, settings: Settings, scale: float = 1) -> "Budget":
        """It goes in steps, and by the calibration alone, so that a busy moment changes no answer."""
        cost, aim_s = plan.backend.current.cost, _READING_SHARE * settings.first_token_budget_s
        step = sum(cost.seconds(tokens) <= aim_s for tokens in _EVIDENCE_TOKENS[1:])
        room = _room_tokens(plan, settings)
        most = int(_EVIDENCE_SHARE_OF_ROOM * room)
        evidence, decoder = min(int(scale * _EVIDENCE_TOKENS[step]), most), plan.decoder.info
        attended = 0 if plan.prefix.frame else plan.book_positions
        slowdown = 1 + attended / (decoder.doubling_tokens or math.inf)
        is_slow = decoder.in_process and slowdown * cost.seconds(evidence) > aim_s
        holds_text = plan.route.path == "whole_book"  # vectors cannot stand in for the excerpts
        # A larger decoder finds what it needs in the book. A small one is left to try only as a last resort.
        sparing = is_slow and (slowdown > _BEARABLE_SLOWDOWN if decoder.is_small else holds_text)
        if is_slow and holds_text:
            evidence = min(evidence, max(_POINTING_TOKENS, int(evidence * _BEARABLE_SLOWDOWN / slowdown)))
        history = min(evidence, int(_HISTORY_SHARE_OF_ROOM * room))
        survey = min(int(_SURVEY_FACTOR * evidence), most)
        return cls(evidence, history, _ANSWER_WORDS[step], survey, sparing)


def _room_tokens(plan: Plan, settings: Settings) -> int:
    """Beside the prefix."""
    return plan.route.ceiling_tokens - plan.book_positions

"""Fit history, evidence and the question into the room that the prefix leaves."""

from collections.abc import Sequence
from dataclasses import dataclass

from app.decoders.protocol import Decoder
from app.tutor import prompts
from app.tutor.planner import Plan
from app.tutor.schemas import Question
from app.tutor.tables import Turn
from models.messages import Message

# History is read afresh for each question, so it is bounded by time to first token, not by room.
_HISTORY_TOKENS = 320


@dataclass(frozen=True)
class Suffix:
    turns: list[Message]
    has_evidence: bool
    notes: list[str]
    """For the learner: what did not fit."""


def compose(plan: Plan, question: Question, wanted: list[str], history: Sequence[Turn]) -> Suffix:
    """`wanted` are the excerpts, best first.

    When room is short, old turns go first, then the weaker excerpts, then the end of the best.
    """
    decoder = plan.decoder
    room = plan.route.ceiling_tokens - question.max_tokens
    recent = _recent(decoder, history)
    in_place = question.refrag.layout == "in_place"
    excerpts = [] if in_place else list(wanted)

    def turns() -> list[Message]:
        past = [message for turn in recent for message in prompts.past_turn(turn.question, turn.answer)]
        text = question.question
        return [*past, prompts.bare_question(text) if in_place else prompts.question_turn(excerpts, text)]

    while (recent or excerpts) and decoder.count_prompt(plan.prefix, turns()) > room:
        if recent:
            recent.pop(0)
        elif len(excerpts) > 1 or len(excerpts[0]) < 2:
            excerpts.pop()
        else:
            excerpts[0] = excerpts[0][: len(excerpts[0]) * 3 // 4]

    notes = []
    if left_out := len(history) - len(recent):
        notes.append(f"The earliest {left_out} of this conversation's {len(history)} turns were left out.")
    if excerpts != wanted and not in_place:
        notes.append("Not all of the quoted evidence fitted in the prompt.")
    return Suffix(turns(), bool(wanted if in_place else excerpts), notes)


def _recent(decoder: Decoder, history: Sequence[Turn]) -> list[Turn]:
    """The last turn, and as many before it as the allowance holds."""
    kept: list[Turn] = []
    tokens = 0
    for turn in reversed(history):
        tokens += decoder.count_tokens(f"{turn.question}\n{turn.answer}")
        if kept and tokens > _HISTORY_TOKENS:
            break
        kept.insert(0, turn)
    return kept

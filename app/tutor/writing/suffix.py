"""Fit history, evidence and the request into the room that the prefix leaves."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from app.tutor.history.tables import Turn
from app.tutor.methods.framing import TURN_MARKUP_TOKENS
from app.tutor.routing.planner import Plan
from models.messages import Message

Ask = Callable[[Sequence[str]], list[Message]]
"""Words a request around those of its excerpts that fit."""


@dataclass(frozen=True)
class Past:
    turns: Sequence[Turn] = ()
    allowance_tokens: int = 0
    """History that is not cached is read before the first token, so it is bounded by time as well as room."""


@dataclass(frozen=True)
class Suffix:
    turns: list[Message]
    notes: list[str]
    """For the learner: what did not fit."""


def compose(plan: Plan, ask: Ask, wanted: Sequence[str], past: Past, max_tokens: int) -> Suffix:
    """`wanted` are the excerpts, best first.

    When room is short, old turns go first, then the weaker excerpts, then the end of the best.
    """
    decoder, excerpts = plan.decoder, list(wanted)
    recent = _recent(past, decoder.count_tokens)

    def turns() -> list[Message]:
        return [*(message for turn in recent for message in plan.framing.past_turn(*turn)), *ask(excerpts)]

    room = plan.route.ceiling_tokens - max_tokens
    while (recent or excerpts) and decoder.count_prompt(plan.prefix, turns()) > room:
        if recent:
            recent.pop(0)
        elif len(excerpts) > 1 or len(excerpts[0]) < 2:
            excerpts.pop()
        else:
            excerpts[0] = _shortened(excerpts[0])

    notes, count = [], len(past.turns)
    if left_out := count - len(recent):
        notes.append(f"The earliest {left_out} of this conversation's {count} turns were left out.")
    if recent and recent[-1] != (past.turns[-1].question, past.turns[-1].answer):
        notes.append("Only the beginning of the last turn was read again.")
    if excerpts != list(wanted):
        notes.append("Not all of the quoted evidence fitted in the prompt.")
    return Suffix(turns(), notes)


def _recent(past: Past, count_tokens: Callable[[str], int]) -> list[tuple[str, str]]:
    """The latest questions and answers that the allowance holds. One that is over it alone is cut to fit.

    Old turns go several at a time, because history stays cached only while it begins with the same turn.
    """

    def cost(question: str, answer: str) -> int:
        return count_tokens(f"{question}\n{answer}") + TURN_MARKUP_TOKENS

    allowance = past.allowance_tokens
    kept: list[tuple[str, str, int]] = []
    for turn in past.turns:
        question, answer = turn.question, turn.answer
        while (tokens := cost(question, answer)) > allowance and (question or answer):
            if len(question) > len(answer):
                question = _shortened(question)
            else:
                answer = _shortened(answer)
        kept.append((question, answer, tokens))
        if sum(each[-1] for each in kept) > allowance:
            while len(kept) > 1 and sum(each[-1] for each in kept) > allowance / 2:
                kept.pop(0)
    return [(question, answer) for question, answer, tokens in kept if tokens <= allowance]


def _shortened(text: str) -> str:
    return text[: len(text) * 3 // 4]

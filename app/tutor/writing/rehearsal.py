"""Find out what a reply would first put to the decoder, without putting it."""

from collections.abc import AsyncGenerator, Callable, Sequence
from contextlib import aclosing
from dataclasses import dataclass, replace

from app.decoders.protocol import Meter, Sampling
from app.tutor.routing.planner import Plan
from app.tutor.writing.suffix import Ask, Past, Suffix
from app.tutor.writing.writer import Writer
from models.messages import Message


@dataclass(frozen=True)
class Prompt:
    plan: Plan
    turns: Sequence[Message]
    sampling: Sampling

    async def read(self) -> None:
        """Have the decoder cache it. If this is cancelled, what was read so far stays cached."""
        sampling = replace(self.sampling, max_tokens=1, ahead=True)
        async with aclosing(
            self.plan.decoder.generate(self.plan.prefix, self.turns, sampling, Meter())
        ) as said:
            async for _ in said:
                pass


class _Stopped(Exception):  # noqa: N818  (it is no error)
    def __init__(self, prompt: Prompt) -> None:
        self.prompt = prompt


class _Rehearsing(Writer):
    async def _composed(self, ask: Ask, excerpts: Sequence[str], past: Past, sampling: Sampling) -> Suffix:
        suffix = await super()._composed(ask, excerpts, past, sampling)
        raise _Stopped(Prompt(self.plan, suffix.turns, sampling))


async def first_prompt(
    write: Callable[[Writer], AsyncGenerator[str, None]], plan: Plan, sampling: Sampling, past: Past
) -> Prompt | None:
    """None for a reply that needs no decoder."""
    try:
        async with aclosing(write(_Rehearsing(plan, sampling, past))) as pieces:
            async for _ in pieces:
                pass
    except _Stopped as stopped:
        return stopped.prompt
    return None

"""Put requests to the decoder behind a plan's prefix, and account for them as one."""

import asyncio
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from dataclasses import replace

from app.decoders.protocol import Meter, Sampling
from app.tutor.routing.planner import Plan
from app.tutor.writing.suffix import Ask, Past, Suffix, compose

# Models differ, and none says. This is ample for a figure.
_PICTURE_TOKENS = 1200


class Writer:
    def __init__(self, plan: Plan, sampling: Sampling, past: Past | None = None) -> None:
        self.plan = plan
        self.sampling = sampling
        self._past = past or Past()
        self.meter = Meter()
        """The first request's timings, and the tokens of all."""
        self.notes: list[str] = []
        """For the learner: what was left out or cut short."""
        self.cut_short = False
        self._used = False

    async def stream(
        self,
        ask: Ask,
        excerpts: Sequence[str],
        *,
        quoting: str = "",
        bias: float = 0.0,
        opening: str = "",
        grounds: str | None = None,
        alone: bool = False,
    ) -> AsyncGenerator[str, None]:
        """The next turn of the conversation. `bias` draws a decoder that can be drawn towards `quoting`.

        `opening` and `grounds` are as in `Sampling`. With `alone`, the earlier turns are not shown.
        """
        sampling = replace(
            self.sampling,
            evidence=quoting,
            evidence_bias=bias * bool(quoting),
            opening=opening,
            grounds=grounds,
        )
        begun, meter = bool(opening), Meter()
        async with aclosing(
            self._generate(ask, excerpts, Past() if alone else self._past, sampling, meter)
        ) as pieces:
            async for piece in pieces:
                if piece := piece if begun else piece.lstrip():
                    begun = True
                    yield piece
        if meter.finish_reason == "length":
            self.cut_short = True
            chosen = sampling.max_tokens != self.plan.framing.answer_tokens
            limit = f"max_tokens={sampling.max_tokens}" if chosen else "its length limit"
            self.note(f"The answer was cut short at {limit}.")

    def drafting(
        self,
        ask: Ask,
        excerpts: Sequence[str],
        max_tokens: int,
        *,
        opening: str = "",
        grounds: str | None = None,
    ) -> AsyncGenerator[str, None]:
        """A text that is no turn of the learner's conversation, none of which goes into it."""
        sampling = replace(self.sampling, max_tokens=max_tokens, opening=opening, grounds=grounds)
        return self._generate(ask, excerpts, Past(), sampling, Meter())

    async def draft(self, ask: Ask, excerpts: Sequence[str], max_tokens: int, *, opening: str = "") -> str:
        """Such a text whole, to be checked before anyone sees it."""
        async with aclosing(self.drafting(ask, excerpts, max_tokens, opening=opening)) as pieces:
            return "".join([piece async for piece in pieces]).strip()

    async def weigh(
        self, ask: Ask, excerpts: Sequence[str], words: Sequence[str], *, opening: str = ""
    ) -> Sequence[float]:
        """The log-probability that each word comes next. Only a decoder in this process can tell."""
        sampling, meter = replace(self.sampling, max_tokens=1, opening=opening, watched=tuple(words)), Meter()
        async with aclosing(self._generate(ask, excerpts, Past(), sampling, meter)) as pieces:
            async for _ in pieces:
                pass
        return meter.log_probs

    def note(self, note: str) -> None:
        if note not in self.notes:
            self.notes.append(note)

    async def _generate(
        self, ask: Ask, excerpts: Sequence[str], past: Past, sampling: Sampling, meter: Meter
    ) -> AsyncGenerator[str, None]:
        plan, suffix = self.plan, await self._composed(ask, excerpts, past, sampling)
        try:
            async with aclosing(plan.decoder.generate(plan.prefix, suffix.turns, sampling, meter)) as pieces:
                async for piece in pieces:
                    yield piece
        finally:
            self._add(meter)
        for note in suffix.notes:
            self.note(note)
        if meter.truncated:
            self.note("The model's server read only part of the prompt. Ask again, and it will be sent less.")
        await asyncio.to_thread(plan.backend.observe, meter)

    async def _composed(self, ask: Ask, excerpts: Sequence[str], past: Past, sampling: Sampling) -> Suffix:
        said = self.plan.decoder.count_tokens(sampling.opening) if sampling.opening else 0
        said += _PICTURE_TOKENS * len(sampling.pictures)
        return await asyncio.to_thread(compose, self.plan, ask, excerpts, past, said + sampling.max_tokens)

    def _add(self, later: Meter) -> None:
        if not self._used:
            self._used = True
            vars(self.meter).update(vars(later))
            return
        self.meter.truncated |= later.truncated
        for name in ("prompt_tokens", "cached_tokens", "completion_tokens"):
            if (more := getattr(later, name)) is not None:
                setattr(self.meter, name, (getattr(self.meter, name) or 0) + more)

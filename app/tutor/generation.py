"""Put requests to the decoder behind a plan's prefix, and keep account of them."""

import asyncio
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from dataclasses import replace

from app.clean_text import one_line
from app.decoders.protocol import Meter, Sampling
from app.decoders.skills import Prompter
from app.library import text
from app.tutor.prompts import Request, Suffix, suffix_for
from app.tutor.routing.planner import Plan

# Models differ, and none says. This is ample for a figure.
_PICTURE_TOKENS = 1200


class Writer:
    """For one reply. `sampling` has the answer's limit of tokens, which a request may replace."""

    def __init__(self, plan: Plan, sampling: Sampling, prompter: Prompter | None = None) -> None:
        self.plan = plan
        self.prompter = prompter or Prompter(plan.decoder, sampling.learner)
        """For the small jobs that a reply needs done, such as marking."""
        self.sampling = sampling
        self.meters: list[Meter] = []
        """One for each request so far."""
        self.notes: list[str] = []
        """For the learner: what was left out or cut short."""
        self.cut_short = False
        """Whether the answer was stopped at its limit."""

    async def stream(self, request: Request) -> AsyncGenerator[str, None]:
        """The decoder's words as they come, from after the request's opening."""
        plan, sampling, meter = self.plan, self._sampling_for(request), Meter()
        suffix = await asyncio.to_thread(self._suffix_for, request, sampling)
        self.meters.append(meter)
        begun = bool(request.opening)
        async with aclosing(plan.decoder.generate(plan.prefix, suffix.turns, sampling, meter)) as pieces:
            async for piece in pieces:
                if piece := piece if begun else piece.lstrip():
                    begun = True
                    yield piece
        self._note(*suffix.notes)
        if meter.truncated:
            self._note(
                "The model's server read only part of the prompt. Ask again, and it will be sent less."
            )
        if meter.finish_reason == "length" and request.max_tokens is None:
            self.cut_short = True
            is_usual = sampling.max_tokens == plan.budget.answer_tokens
            limit = "its length limit" if is_usual else f"max_tokens={sampling.max_tokens}"
            self._note(f"The answer was cut short at {limit}.")
        await asyncio.to_thread(plan.backend.observe, meter)

    async def text(self, request: Request) -> str:
        """The decoder's words whole, to be checked before anyone sees them."""
        async with aclosing(self.stream(request)) as pieces:
            return "".join([piece async for piece in pieces]).strip()

    async def sentences(self, request: Request, most: int) -> str:
        """The decoder's first few, on one line and without one that was cut short."""
        said = ""
        async with aclosing(self.stream(request)) as pieces:
            async for piece in pieces:
                if text.sentences(said := said + piece)[most:]:
                    break
        firsts = (one_line(said[start:end]) for start, end in text.sentences(said)[:most])
        return " ".join(filter(text.ends_sentence, firsts))

    async def weigh(self, request: Request) -> Sequence[float]:
        """The log-probability that each watched word comes first. Only a decoder in this process can tell."""
        await self.text(request)
        return self.meters[-1].log_probs

    async def prefill(self, request: Request) -> None:
        """Have the decoder cache a prompt that it may soon be sent. If cancelled, what was read stays."""
        plan, sampling = self.plan, self._sampling_for(request)
        suffix = await asyncio.to_thread(self._suffix_for, request, sampling)
        sampling = replace(sampling, max_tokens=1, speculative=True)
        async with aclosing(plan.decoder.generate(plan.prefix, suffix.turns, sampling, Meter())) as pieces:
            async for _ in pieces:
                pass

    def take_notes_of(self, author: "Writer") -> None:
        """For a reply that shares words that another's writer made."""
        self.cut_short |= author.cut_short
        self._note(*author.notes)

    def _sampling_for(self, request: Request) -> Sampling:
        max_tokens = request.max_tokens or self.sampling.max_tokens
        return replace(self.sampling, max_tokens=max_tokens, opening=request.opening, watched=request.watched)

    def _suffix_for(self, request: Request, sampling: Sampling) -> Suffix:
        plan, decoder = self.plan, self.plan.decoder
        opening_tokens = decoder.count_tokens(request.opening) if request.opening else 0
        room = plan.route.ceiling_tokens - opening_tokens - sampling.max_tokens
        room -= _PICTURE_TOKENS * len(sampling.pictures)
        return suffix_for(
            replace(request, excerpts=()) if plan.holds_evidence else request,
            plan.budget.history_tokens,
            decoder.count_tokens,
            lambda turns: decoder.count_prompt(plan.prefix, turns) <= room,
        )

    def _note(self, *notes: str) -> None:
        self.notes += [note for note in notes if note not in self.notes]

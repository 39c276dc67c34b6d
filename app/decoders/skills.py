"""Small jobs that a decoder is shown how to do, such as sorting a message or marking an answer.

Each has a few-shot prefix of its own, which stays cached, so that a job costs only its own words. Any model
may be set, and a weak one gives confident nonsense. So a decoder is first tried on cases with known results.
"""

import asyncio
import math
from collections import defaultdict
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from dataclasses import dataclass, field, replace
from functools import cached_property

from app.decoders.protocol import SHARED_OWNER, Decoder, Meter, Prefix, Sampling
from app.errors import DeclinedError, PromptTooLongError
from models.messages import Cut, Message

Words = str | Sequence[str | Cut]
Example = tuple[str, str]
"""What is asked, and the reply."""

_LABEL_TOKENS, _PREAMBLE_TOKENS = 8, 16
_LEAST_ROOM_TOKENS = 400


@dataclass(frozen=True)
class Skill:
    instructions: str
    examples: tuple[Example, ...]
    trials: tuple[Example, ...] = ()
    """Easy cases that are not among the examples, each with the word that the reply must begin with."""
    preamble_end: str = ""
    """If a reply first thinks aloud, what ends that. A trial's word is then the first after it."""

    @cached_property
    def prefix(self) -> Prefix:
        turns = ((Message.of("user", asked), Message.of("assistant", said)) for asked, said in self.examples)
        opening = Message.of("system", self.instructions)
        return Prefix(SHARED_OWNER, (opening, *(message for turn in turns for message in turn)))


@dataclass
class _Trial:
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    passed: bool | None = None


@dataclass(frozen=True)
class Prompter:
    """Puts skills' jobs to a decoder, greedily. Its methods raise as `Decoder.generate` does."""

    decoder: Decoder
    learner: str = ""
    meters: list[Meter] = field(default_factory=list)
    """One for each job so far."""
    _trials: defaultdict[tuple[str, Skill], _Trial] = field(default_factory=lambda: defaultdict(_Trial))

    def serving(self, learner: str) -> "Prompter":
        """For one request, with meters of its own. What is known of the decoder is shared."""
        return replace(self, learner=learner, meters=[])

    async def can(self, skill: Skill) -> bool:
        """Whether the decoder has room for the skill, and passes its trials. Each model is tried once."""
        if (info := self.decoder.info).absent_because:
            return False
        trial = self._trials[info.fingerprint, skill]
        async with trial.lock:
            if trial.passed is None:
                trial.passed = await self._passes(skill)
        return trial.passed

    async def stream(self, skill: Skill, words: Words, max_tokens: int) -> AsyncGenerator[str, None]:
        async with aclosing(self._generate(skill, words, Sampling(max_tokens, 0, self.learner))) as pieces:
            async for piece in pieces:
                yield piece

    async def text(self, skill: Skill, words: Words, max_tokens: int) -> str:
        return await _joined(self.stream(skill, words, max_tokens))

    async def word(self, skill: Skill, words: Words) -> str:
        """The reply's first word, in lower case and without markup."""
        return _first_word(await self.text(skill, words, _LABEL_TOKENS))

    async def chances(self, skill: Skill, words: Words, labels: Sequence[str]) -> dict[str, float]:
        """Of each label being the reply. A label is one common word, and so one token.

        Where a model's server gives only its reply, one label has 1, or none has.
        """
        if not self.decoder.info.in_process:
            return await self._chances_on_server(skill, words, labels)
        meter, sampling = Meter(), Sampling(1, 0, self.learner, watched=tuple(labels))
        async with aclosing(self._generate(skill, words, sampling, meter)) as pieces:
            async for _ in pieces:
                pass
        return {label: math.exp(log_prob) for label, log_prob in zip(labels, meter.log_probs, strict=True)}

    async def share_of_yes(self, skill: Skill, words: Words) -> float:
        """Against no, from 0 to 1. It is 0 if the reply is neither."""
        chances = await self.chances(skill, words, ("yes", "no"))
        return chances["yes"] / (sum(chances.values()) or 1)

    async def _chances_on_server(self, skill: Skill, words: Words, labels: Sequence[str]) -> dict[str, float]:
        meter, sampling = Meter(), Sampling(_LABEL_TOKENS, 0, self.learner, watched=tuple(labels))
        said = _first_word(await _joined(self._generate(skill, words, sampling, meter)))
        by_word = defaultdict[str, float](float)
        for token, log_prob in meter.top_log_probs.items():
            by_word[_first_word(token)] += math.exp(log_prob)
        # The first token says nothing of the label if it opened a thought, markup or a part of the word.
        is_telling = said and max(by_word, key=by_word.__getitem__, default=None) == said
        chances = by_word if is_telling else {said: 1.0}
        return {label: chances.get(label.casefold(), 0.0) for label in labels}

    async def _passes(self, skill: Skill) -> bool:
        try:
            await self._require_room(skill, _turn(""), _LEAST_ROOM_TOKENS)
            for asked, wanted in skill.trials:
                said = await self.text(
                    skill, asked, _PREAMBLE_TOKENS if skill.preamble_end else _LABEL_TOKENS
                )
                said = said.partition(skill.preamble_end)[2] if skill.preamble_end else said
                if _first_word(said) != wanted.casefold():
                    return False
        except PromptTooLongError:
            return False
        return True

    async def _generate(
        self, skill: Skill, words: Words, sampling: Sampling, meter: Meter | None = None
    ) -> AsyncGenerator[str, None]:
        await self._require_room(skill, turns := _turn(words), sampling.max_tokens)
        self.meters.append(meter := meter or Meter())
        async with aclosing(self.decoder.generate(skill.prefix, turns, sampling, meter)) as pieces:
            async for piece in pieces:
                yield piece

    async def _require_room(self, skill: Skill, turns: Sequence[Message], reply_tokens: int) -> None:
        tokens = await asyncio.to_thread(self.decoder.count_prompt, skill.prefix, turns) + reply_tokens
        if tokens > (ceiling := self.decoder.info.ceiling_tokens or math.inf):
            raise PromptTooLongError(
                f"That needs {tokens:,} tokens, and the model has room for {ceiling:,}.", None
            )


async def _joined(reply: AsyncGenerator[str, None]) -> str:
    """Empty if it was declined, so that one such job costs a verdict, and not a whole exam its marks."""
    try:
        async with aclosing(reply) as pieces:
            return "".join([piece async for piece in pieces]).strip()
    except DeclinedError:
        return ""


def _turn(words: Words) -> list[Message]:
    return [Message("user", (words,) if isinstance(words, str) else tuple(words))]


def _first_word(reply: str) -> str:
    return next(iter("".join(c if c.isalnum() else " " for c in reply.casefold()).split()), "")

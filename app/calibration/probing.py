"""Made-up texts of any size, with facts planted in them, and timed questions about them."""

import random
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import aclosing, contextmanager
from dataclasses import dataclass

from app.decoders.protocol import PROBE_OWNER, Decoder, Meter, Prefix, Sampling
from models.messages import Message

DEPTHS = {"start": 0.1, "middle": 0.5, "end": 0.9}

_WHO = ["The miller", "A carter", "The ferryman", "An old weaver", "The baker's son", "A shepherd"]
_DID = ["walked past", "looked at", "stopped beside", "spoke of", "rested near", "went round"]
_WHAT = ["the orchard", "the stone bridge", "a field of barley", "the market", "the millpond", "a low wall"]
_WHEN = ["in the morning", "after the rain", "before supper", "on a windy day", "at dusk", "in the autumn"]
_KEEPERS = ["Orla", "Benedict", "Tamsin", "Ivo", "Marguerite", "Caspar"]
_SAMPLE_SENTENCES = 200
_FIXED_TOKENS = 80  # instructions, facts, question and template


@dataclass(frozen=True)
class Fact:
    place: str
    question: str
    answer: str


@dataclass(frozen=True)
class Text:
    prefix: Prefix
    facts: list[Fact]


@dataclass(frozen=True)
class Reading:
    ms: float
    """To the first token, as a caller sees it."""
    reply: str
    meter: Meter


class Prober:
    def __init__(self, decoder: Decoder, on_read: Callable[[int], object] = lambda _: None) -> None:
        """`on_read` is told each text's size when it has first been asked."""
        self._on_read = on_read
        self._unread: dict[str, int] = {}
        self._decoder = decoder
        self._rng = random.Random(0)
        sample = " ".join(self._sentence() for _ in range(_SAMPLE_SENTENCES))
        self._tokens_per_sentence = decoder.count_tokens(sample) / _SAMPLE_SENTENCES
        self._sentences: dict[str, int] = {}

    @contextmanager
    def text(self, tokens: int) -> Iterator[Text]:
        """No decoder has seen even its first words. It is forgotten afterwards."""
        count = max(len(DEPTHS), int((tokens - _FIXED_TOKENS) / self._tokens_per_sentence))
        sentences = [self._sentence() for _ in range(count)]
        facts = []
        for (place, depth), keeper in zip(
            DEPTHS.items(), self._rng.sample(_KEEPERS, len(DEPTHS)), strict=True
        ):
            number = str(self._rng.randrange(1000, 10000))
            sentences.insert(int(depth * count), f"The number of {keeper}'s locker is {number}.")
            facts.append(Fact(place, f"What is the number of {keeper}'s locker?", number))
        nonce = uuid.uuid4().hex[:12]
        content = f"{nonce}\nAnswer from these notes, with the number alone.\n\n{' '.join(sentences)}"
        prefix = Prefix(f"{PROBE_OWNER}/{nonce}", (Message.of("system", content),))
        self._sentences[prefix.key], self._unread[prefix.key] = count, tokens
        try:
            yield Text(prefix, facts)
        finally:
            self._decoder.forget(prefix.owner)

    async def ask(self, prefix: Prefix, question: str, max_tokens: int = 1) -> Reading:
        meter, reply, first_s = Meter(), "", None
        turns, began = [Message.of("user", question)], time.perf_counter()
        async with aclosing(self._decoder.generate(prefix, turns, Sampling(max_tokens, 0), meter)) as pieces:
            async for piece in pieces:
                first_s, reply = first_s or time.perf_counter() - began, reply + piece
        self._on_read(self._unread.pop(prefix.key, 0))
        # Where counts are only estimated, the next text is sized by what this one proved to be.
        if (count := self._sentences.get(prefix.key, 0)) > len(_WHO) and meter.prompt_tokens:
            self._tokens_per_sentence = max(1.0, (meter.prompt_tokens - _FIXED_TOKENS) / count)
        return Reading(round(1000 * (first_s or time.perf_counter() - began), 2), reply, meter)

    async def send_words(self, words: int) -> int | None:
        """As `ceiling.Send`."""
        prefix = Prefix(f"{PROBE_OWNER}/ceiling", (Message.of("system", "and" + " and" * (words - 1)),))
        return (await self.ask(prefix, "Go.")).meter.prompt_tokens

    def _sentence(self) -> str:
        return f"{' '.join(self._rng.choice(words) for words in (_WHO, _DID, _WHAT, _WHEN))}."

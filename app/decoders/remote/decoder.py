"""A model on another server, behind the same protocol as the embedded one."""

import asyncio
import math
import time
from collections.abc import AsyncGenerator, Callable, Sequence
from contextlib import aclosing
from dataclasses import replace
from functools import lru_cache

import numpy as np
import structlog

from app.decoders.protocol import PROBE_OWNER, CacheState, CacheUse, DecoderInfo, Meter, Prefix, Sampling
from app.decoders.remote.counting import Counter, estimate_tokens
from app.decoders.remote.dating import HEADER_SWITCH, UNDATED_HEADER
from app.decoders.remote.defusing import restored
from app.decoders.remote.dialects.base import Call, text_of
from app.decoders.remote.faults import RejectedError
from app.decoders.remote.loop import BackgroundLoop
from app.decoders.remote.pool import Pool
from app.decoders.remote.service import Service
from app.decoders.remote.terms import Terms
from app.decoders.remote.warming import Warming
from app.decoders.remote.warmth import DailyBudget, Warmth
from app.decoders.thinking import CLOSES, OPENS, ThinkingFilter
from app.errors import DeclinedError, DecoderError, PromptTooLongError
from models.messages import Message, Vectors

log = structlog.get_logger()

_TEMPLATE_TOKENS_PER_MESSAGE = 5
_REPLY = Message.of("assistant", "")  # The template opens it, as part of the prompt.
# Hosted APIs cache nothing shorter, and on a server with one slot, warming it would displace a book.
_SMALLEST_WORTH_WARMING = 1024
# Servers cache in blocks, some of a thousand tokens, so a hit is seldom the whole prefix.
_HIT_SHARE = 0.5
_WORST_UNDERESTIMATE = 2
_GREETING = Call(
    Prefix(PROBE_OWNER, (Message.of("system", "Be brief."),)),
    [Message.of("user", "Say OK.")],
    Sampling(200, 0),
)
# A reply has a few tokens that are no text, such as the one that ends it.
_MOST_UNSEEN_TOKENS = 16
_THINKING_TOKENS = 2048
# With fewer than there are open books, each question would send its whole book to be counted again.
_PREFIXES_COUNTED = 512
# A hosted API seldom changes, and its list of models can be a megabyte.
_HOSTED_REFRESH_S = 3600


class RemoteDecoder:
    cache_bytes = None
    cache_use = CacheUse()
    store = None

    def __init__(
        self, service: Service, tokenizer: Callable[[str], int] | None = None, vector_width: int | None = None
    ) -> None:
        """Asks the server one short question, and with a `vector_width`, whether it takes vectors."""
        self._service = service
        self._description, self._described_at = service.describe(), time.monotonic()
        self._counter = Counter(service, tokenizer)
        self._count_prefix = lru_cache(_PREFIXES_COUNTED)(lambda prefix: self._count(prefix.messages))
        self._warmth = Warmth(service.dialect.cache_lifetime_s)
        self._pool = Pool(service)
        self._loop = BackgroundLoop("decoder")
        budget = DailyBudget(service.settings.warm_tokens_per_day) if service.charges else None
        self._warming = Warming(self._loop, self._complete, self._warmth, budget)
        self._thinks = self._thinks_unmarked = False
        self._header = ""
        self._vector_width = vector_width
        try:
            self._greet()
        except BaseException:
            self.close()
            raise

    @property
    def info(self) -> DecoderInfo:
        described, service = self._description, self._service
        configured = (
            described.declared_tokens and described.declared_tokens == service.settings.context_tokens
        )
        return DecoderInfo(
            model=described.model,
            fingerprint=service.fingerprint(described.model),
            runtime=f"{service.dialect.name} at {', '.join(sorted(e.url for e in service.endpoints))}",
            refuses_embeddings=self._refuses_embeddings,
            advertised_tokens=described.advertised_tokens,
            ceiling_tokens=described.declared_tokens or described.advertised_tokens,
            limited_by="setting" if configured else "server" if described.declared_tokens else "window",
            charges=service.charges,
            takes_pictures={"on": True, "off": False}.get(
                service.settings.pictures, described.takes_pictures
            ),
        )

    @property
    def alive(self) -> bool:
        return any(endpoint.answers for endpoint in self._service.endpoints)

    @property
    def token_scale(self) -> float:
        return self._counter.scale

    def refresh(self) -> None:
        was_alive = self.alive
        if self._service.charges and was_alive and time.monotonic() < self._described_at + _HOSTED_REFRESH_S:
            return
        described, self._described_at = self._service.describe(), time.monotonic()
        if described != self._description:
            log.info("the decoder has changed", model=described.model, context=described.declared_tokens)
            self._description = described
            self._count_prefix.cache_clear()
            self._warmth.forget(lambda _: True)
            self._pool.terms = Terms()
            self._greet()
        elif not was_alive and not self._service.charges:  # It may have been restarted, with an empty cache.
            self._warmth.forget(lambda _: True)

    def on_warming_overflow(self, listener: Callable[[PromptTooLongError], bool]) -> None:
        self._warming.on_overflow = listener

    def count_tokens(self, text: str) -> int:
        return self._counter.count(self._description.model, text)

    def count_prompt(self, prefix: Prefix, turns: Sequence[Message]) -> int:
        return math.ceil(self.token_scale * (self._count_prefix(prefix) + self._count([*turns, _REPLY])))

    def cache_state(self, prefix: Prefix) -> CacheState:
        tokens = math.ceil(self.token_scale * self._count_prefix(prefix))
        if not self._worth_warming(prefix):
            return CacheState(tokens, tokens, warming=False)
        warm = self._warmth.is_warm(prefix.key, self._replica(prefix))
        return CacheState(tokens, tokens * warm, self._warming.is_running(prefix.key))

    def warm(self, prefix: Prefix, *, evict: bool) -> None:
        """The server alone decides what is evicted. Without `evict` this is upkeep, done only when due."""
        key, replica = prefix.key, self._replica(prefix)
        wanted = not self._warmth.is_warm(key, replica) if evict else self._warmth.is_due(key, replica)
        if not wanted or self._warming.is_running(key) or not self._worth_warming(prefix):
            return
        if evict or not self._service.charges or self._warmth.take_renewal(key):
            self._warming.start(prefix, self.cache_state(prefix).tokens, replica)

    def prepare(self, prefix: Prefix) -> None:
        self.warm(prefix, evict=False)

    def take_warming_error(self, prefix: Prefix) -> str | None:
        return self._warming.take_failure(prefix.key)

    def release(self, owner: str) -> None:
        self.forget(owner)

    def forget(self, owner: str, *, keep_stored: bool = False) -> None:
        """The server keeps what it has, but is no longer asked to."""
        self._warming.stop(lambda key: key.startswith(f"{owner}/"))
        self._warmth.forget(lambda key: key.startswith(f"{owner}/"))

    def generate(
        self, prefix: Prefix, turns: Sequence[Message], sampling: Sampling, meter: Meter
    ) -> AsyncGenerator[str, None]:
        return self._loop.relay(self._answer(Call(prefix, turns, sampling), meter))

    def close(self) -> None:
        self._loop.close(self._pool.close())

    async def _answer(self, call: Call, meter: Meter) -> AsyncGenerator[str, None]:
        thinking = ThinkingFilter(unmarked=self._thinks_unmarked)
        call = await asyncio.to_thread(self._with_room_to_think, call)
        async with aclosing(self._stream(call, meter)) as pieces:
            async for piece in pieces:
                if text := thinking.feed(restored(piece)):
                    yield text
        # A probe's made-up text may well be refused, and has been timed all the same.
        if meter.finish_reason == "content_filter" and not _is_probe(call.prefix):
            raise DeclinedError(
                f"{meter.served_by} stopped the reply: it was filtered, or the model refused."
            )
        if text := thinking.rest(complete=meter.finish_reason == "stop"):
            yield text
        prefix, replica = call.prefix, meter.served_by or ""
        if _is_probe(prefix) or not await asyncio.to_thread(self._worth_warming, prefix):
            return
        if self._warmth.used(prefix.key, replica, hit=meter.cache_hit, asked=True):
            log.info("a warm prefix had been evicted", book_id=prefix.owner, replica=replica)
            # The question has read it again, but that leaves a hybrid model no checkpoint to resume at.
            if not self._service.charges:
                self._warming.start(prefix, meter.prompt_tokens or 0, replica)

    def _with_room_to_think(self, call: Call) -> Call:
        """Thoughts count against `max_tokens`, so a model that cannot be kept from them is allowed more."""
        wanted = call.sampling.max_tokens
        if wanted == 1 or not (self._thinks or self._pool.terms.must_think):
            return call
        more = _THINKING_TOKENS
        if ceiling := self.info.ceiling_tokens:
            more = max(0, min(more, ceiling - self.count_prompt(call.prefix, call.turns) - wanted))
        return replace(call, sampling=replace(call.sampling, max_tokens=wanted + more))

    async def _complete(self, call: Call) -> Meter:
        meter = Meter()
        async for _ in self._stream(call, meter):
            pass
        return meter

    async def _stream(self, call: Call, meter: Meter) -> AsyncGenerator[str, None]:
        """The reply as it comes, thoughts and all. What it shows of the prompt and the cache is noted."""
        call = replace(call, header=call.header or self._header)
        prefix, size, prefix_size = call.prefix, 0, 0
        # A probe's size is what is being measured, and made-up text would teach the estimate nothing.
        if not _is_probe(prefix):
            prefix_size = await asyncio.to_thread(self._count_prefix, prefix)
            size = prefix_size + await asyncio.to_thread(self._count, [*call.turns, _REPLY])
        owner = _book_of(prefix) if _is_probe(prefix) or prefix_size >= _SMALLEST_WORTH_WARMING else None
        began = time.perf_counter()
        try:
            async with aclosing(self._pool.stream(self._description.model, call, owner, meter)) as pieces:
                async for piece in pieces:
                    meter.reading_s = meter.reading_s or time.perf_counter() - began
                    yield piece
        except PromptTooLongError as error:
            if size:
                self._learn_from_refusal(error, size, call.sampling.max_tokens)
            raise
        meter.reading_s = meter.reading_s or time.perf_counter() - began
        if meter.prompt_tokens:
            # An estimate can be twice the truth, so there only a far smaller report is a sure sign.
            meter.truncated = meter.prompt_tokens < size * (0.9 if self._counter.exact else 0.3) - 64
            if not meter.truncated:
                self._counter.correct(size, meter.prompt_tokens)
            if meter.cached_tokens is not None:
                prefix_tokens = meter.prompt_tokens * (prefix_size / size if size else 1)
                meter.cache_hit = meter.cached_tokens >= _HIT_SHARE * prefix_tokens

    def _learn_from_refusal(self, error: PromptTooLongError, size: int, max_tokens: int) -> None:
        """A prompt that seemed to be within the named limit shows that one of the two figures is wrong."""
        room = (error.limit_tokens or 0) - max_tokens
        if not self._counter.exact and size * self.token_scale <= room <= _WORST_UNDERESTIMATE * size:
            self._counter.correct(size, room)
        elif size * self.token_scale <= 0.95 * room:
            error.limit_tokens = None
        error.prompt_tokens = math.ceil(size * self.token_scale)

    def _greet(self) -> None:
        meter, self._header = Meter(), ""
        text = self._reply_to_greeting(_GREETING, meter)
        self._thinks_unmarked = CLOSES in text and not text.lstrip().startswith(OPENS)
        unseen_tokens = (meter.completion_tokens or 0) - estimate_tokens(text)
        self._thinks = OPENS in text or CLOSES in text or unseen_tokens > _MOST_UNSEEN_TOKENS
        self._header = UNDATED_HEADER if self._heeds_header_switch(meter.prompt_tokens) else ""
        self._refuses_embeddings = self._try_vectors()

    def _heeds_header_switch(self, greeting_tokens: int | None) -> bool:
        """Then a prompt with it is the shorter. A paid API has dropped its cache by morning anyway."""
        if self._service.charges or not greeting_tokens:
            return False
        self._reply_to_greeting(
            replace(_GREETING, sampling=Sampling(1, 0), header=HEADER_SWITCH), meter := Meter()
        )
        return (meter.prompt_tokens or math.inf) < greeting_tokens

    def _try_vectors(self) -> str | None:
        """Why the server cannot be sent any, if it cannot."""
        dialect = self._service.dialect
        if dialect.embeddings_cure is None:
            return f"{dialect.name} servers take no embeddings, which REFRAG needs"
        if self._vector_width is None:
            return "BOOKWARM_REFRAG_WEIGHTS does not name the served model's files"
        row = Vectors(f"greeting/{self._vector_width}", np.full((1, self._vector_width), 0.01, np.float16))
        try:
            prefix = Prefix(PROBE_OWNER, (Message.of("system", row),))
            self._reply_to_greeting(replace(_GREETING, prefix=prefix, sampling=Sampling(1, 0)), Meter())
        except DecoderError as error:
            said = error.said if isinstance(error, RejectedError) else str(error).rstrip(".")
            return f"the server refused embeddings ({said}): {dialect.embeddings_cure}"
        return None

    def _reply_to_greeting(self, call: Call, meter: Meter) -> str:
        async def reply() -> str:
            return "".join([piece async for piece in self._stream(call, meter)])

        return self._loop.start(reply()).result()

    def _count(self, messages: Sequence[Message]) -> int:
        vectors = sum(
            len(part) for message in messages for part in message.parts if isinstance(part, Vectors)
        )
        words = self.count_tokens("\n".join(map(text_of, messages)))
        return words + vectors + _TEMPLATE_TOKENS_PER_MESSAGE * len(messages)

    def _worth_warming(self, prefix: Prefix) -> bool:
        return self._description.caches and self._count_prefix(prefix) >= _SMALLEST_WORTH_WARMING

    def _replica(self, prefix: Prefix) -> str:
        return self._pool.replicas(_book_of(prefix))[0].url


def _is_probe(prefix: Prefix) -> bool:
    return _book_of(prefix) == PROBE_OWNER


def _book_of(prefix: Prefix) -> str:
    return prefix.owner.partition("/")[0]

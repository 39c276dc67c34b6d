"""The decoder that runs in this process. Importing this module imports torch."""

import asyncio
import time
from collections.abc import AsyncGenerator, Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache, partial
from typing import Any

import torch

from app.decoders.protocol import CacheState, CacheUse, DecoderInfo, Meter, Prefix, Sampling
from app.decoders.store import EmbeddedStore
from app.decoders.thinking import ThinkingFilter
from app.errors import DecoderError, PromptTooLongError
from app.runtime.activity import Activity
from app.settings import MEGABYTE, Settings
from models.chat import ChatTokenizer
from models.devices import pick_device
from models.engine.disk import DiskTier
from models.engine.engine import Engine
from models.engine.generation import Finished, Generation, GenerationEvent, SpeculativePrefill, Started
from models.engine.jobs import EncodedPrefix
from models.engine.loading import load_runner
from models.engine.prefix_cache import Claim
from models.engine.runner import Runner
from models.engine.store import FORMAT, RunStore
from models.errors import ModelError
from models.hub import ModelFiles, count_parameters
from models.messages import Message, positions
from models.sizing import KvBudget, default_kv_budget


class EmbeddedDecoder:
    token_scale = 1.0

    def __init__(self, files: ModelFiles, settings: Settings, activity: Activity) -> None:
        self._tokenizer = ChatTokenizer(files)
        runner = load_runner(files, pick_device(settings.device), settings.precision)
        if settings.kv_cache_mb:
            budget = KvBudget(int(settings.kv_cache_mb * MEGABYTE))
        else:
            full_window = runner.kv_bytes_per_token * runner.window_tokens
            budget = default_kv_budget(
                count_parameters(files), runner.device, settings.precision, full_window
            )
        disk_for = partial(DiskTier, settings.data_dir / "kv", int(settings.kv_disk_mb * MEGABYTE))
        disk = disk_for(f"{files.fingerprint} {runner.kv_format}")
        self._engine = Engine(
            runner, budget.total_bytes, disk, lambda: activity.questions > 0, budget.branch_bytes
        )
        end_id = self._tokenizer.end_token_id
        self._stop_ids = runner.stop_ids if end_id is None else runner.stop_ids | {end_id}
        self._encode = lru_cache(maxsize=64)(self._encode_prefix)
        self.store: EmbeddedStore | None = None
        if runner.record_shape and disk.budget_bytes:
            runs = RunStore(disk_for(f"{files.fingerprint} {FORMAT}"), runner.record_shape)
            self.store = EmbeddedStore(self._engine, runs, self._tokenizer, self._encode)
        ceiling = self._engine.ceiling_tokens
        self.info = DecoderInfo(
            model=files.name,
            fingerprint=files.fingerprint,
            runtime=_describe(runner),
            refuses_embeddings=None,
            advertised_tokens=runner.window_tokens,
            ceiling_tokens=ceiling,
            limited_by="window" if ceiling == runner.window_tokens else "memory",
            in_process=True,
            kv_bytes_per_token=runner.kv_bytes_per_token,
            doubling_tokens=runner.doubling_tokens,
        )

    @property
    def alive(self) -> bool:
        return self._engine.alive

    @property
    def cache_bytes(self) -> int:
        return self._engine.used_bytes

    @property
    def cache_use(self) -> CacheUse:
        engine = self._engine
        return CacheUse(
            memory_bytes=engine.used_bytes,
            memory_budget_bytes=engine.budget_bytes,
            disk_bytes=engine.disk.used_bytes,
            disk_budget_bytes=engine.disk.budget_bytes,
        )

    def refresh(self) -> None:
        """Nothing about it can change."""

    def on_warming_overflow(self, listener: Callable[[PromptTooLongError], bool]) -> None:
        """Its ceiling is exact, so the router never sends it too much."""

    def count_tokens(self, text: str) -> int:
        return len(self._tokenizer.encode(text))

    def count_prompt(self, prefix: Prefix, turns: Sequence[Message]) -> int:
        return self._encode(prefix).tokens + positions(self._tokenizer.encode_suffix(prefix.messages, turns))

    def cache_state(self, prefix: Prefix) -> CacheState:
        encoded = self._encode(prefix)
        progress = self._engine.progress(encoded.key)
        return CacheState(encoded.tokens, progress.filled_tokens, progress.warming, progress.saved)

    def warm(self, prefix: Prefix, *, evict: bool) -> None:
        with _translated():
            self._engine.warm(self._encode(prefix), Claim.DEMAND if evict else Claim.UPKEEP)

    def prepare(self, prefix: Prefix) -> None:
        with _translated():
            self._engine.warm(self._encode(prefix), Claim.GUESS)

    def take_warming_error(self, prefix: Prefix) -> str | None:
        error = self._engine.take_failure(self._encode(prefix).key)
        return _explain(error) if error else None

    def release(self, owner: str) -> None:
        self._engine.release(owner)

    def forget(self, owner: str, *, keep_stored: bool = False) -> None:
        self._engine.forget(owner, keep_stored=keep_stored)
        self._encode.cache_clear()

    async def generate(
        self, prefix: Prefix, turns: Sequence[Message], sampling: Sampling, meter: Meter
    ) -> AsyncGenerator[str, None]:
        loop, events = asyncio.get_running_loop(), asyncio.Queue[GenerationEvent]()

        def emit(event: GenerationEvent) -> None:
            with suppress(RuntimeError):  # the loop has closed, and nobody is listening
                loop.call_soon_threadsafe(events.put_nowait, event)

        job = await asyncio.to_thread(self._job, prefix, turns, sampling, emit)
        meter.prompt_tokens = job.total_tokens - sampling.max_tokens
        with _translated():
            self._engine.submit(job)
        detokenize, thinking, prefilled_at = self._tokenizer.detokenizer(), ThinkingFilter(), 0.0
        try:
            while meter.finish_reason is None:
                match await events.get():
                    case Started(cached_tokens, queue_s, prefill_s, log_probs, spliced_tokens):
                        meter.cached_tokens, meter.cache_hit = (
                            cached_tokens,
                            cached_tokens - spliced_tokens >= job.prefix.tokens,
                        )
                        meter.queue_s, meter.prefill_s, meter.reading_s = queue_s, prefill_s, prefill_s
                        meter.completion_tokens, prefilled_at = 0, time.perf_counter()
                        meter.log_probs, meter.spliced_tokens = log_probs, spliced_tokens
                    case int(token):
                        meter.completion_tokens = (meter.completion_tokens or 0) + 1
                        if text := thinking.feed(detokenize(token)):
                            meter.first_decode_s = meter.first_decode_s or time.perf_counter() - prefilled_at
                            yield text
                    case Finished(reason):
                        meter.finish_reason = reason
                        if text := thinking.rest(complete=True):
                            yield text
                    case Exception() as error:
                        raise DecoderError(_explain(error)) from error
        finally:
            job.cancel()

    def close(self) -> None:
        self._engine.close()
        if self.store:
            self.store.close()

    def _encode_prefix(self, prefix: Prefix) -> EncodedPrefix:
        segments = self._tokenizer.encode_prefix(prefix.messages)
        book = range(0)
        if prefix.frame:
            before, _, after = self._tokenizer.encode_prefix(prefix.frame)
            book = range(len(before), positions(segments) - len(after))
        return EncodedPrefix(prefix.owner, segments, prefix.lora, prefix.lasting, book)

    def _job(
        self,
        prefix: Prefix,
        turns: Sequence[Message],
        sampling: Sampling,
        emit: Callable[[GenerationEvent], None],
    ) -> Generation:
        suffix = self._tokenizer.encode_suffix(prefix.messages, turns)
        return (SpeculativePrefill if sampling.speculative else Generation)(
            self._encode(prefix),
            [*suffix, self._tokenizer.encode(sampling.opening)] if sampling.opening else suffix,
            emit,
            max_tokens=sampling.max_tokens,
            temperature=sampling.temperature,
            stop_ids=self._stop_ids,
            learner=sampling.learner,
            history_tokens=self._tokenizer.count_history(prefix.messages, turns),
            watched=[self._tokenizer.encode(word)[-1] for word in sampling.watched],
            background_tokens=self._tokenizer.count_background(prefix.messages, turns) if prefix.frame else 0,
            stored=self.store.stored_in(suffix) if self.store else (),
        )


@contextmanager
def _translated() -> Iterator[None]:
    try:
        yield
    except ModelError as error:
        raise DecoderError(str(error)) from error


def _explain(error: BaseException) -> str:
    cure = "Lower BOOKWARM_KV_CACHE_MB." if "memory" in str(error).lower() else "Try again."
    return f"The model failed: {str(error).rstrip('.')}. {cure}"


def _describe(runner: Runner[Any]) -> str:
    if runner.device.type == "cuda":
        hardware = torch.cuda.get_device_name(runner.device)
    else:
        hardware = f"{torch.backends.cpu.get_cpu_capability()}, {torch.get_num_threads()} threads"
    return f"torch {torch.__version__}, {runner.arithmetic} on {runner.device} ({hardware})"

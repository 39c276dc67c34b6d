"""The embedded decoder's stored runs: have one read and kept, and find those that a prompt cuts from."""

import hashlib
import queue
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import partial
from itertools import accumulate

from app.decoders.protocol import SHARED_OWNER, Prefix
from app.errors import DecoderError
from models.chat import ChatTokenizer, CutIds
from models.engine.engine import Engine
from models.engine.generation import GenerationEvent, Storing
from models.engine.jobs import EncodedPrefix
from models.engine.splicing import Stored
from models.engine.store import RunStore
from models.messages import Run, Segment

_POLL_S = 0.1


class EmbeddedStore:
    def __init__(
        self,
        engine: Engine,
        runs: RunStore,
        tokenizer: ChatTokenizer,
        encode: Callable[[Prefix], EncodedPrefix],
    ) -> None:
        self._engine, self._runs, self._tokenizer, self._encode = engine, runs, tokenizer, encode

    def holds(self, run: Run) -> bool:
        return self._runs.disk.holds(self._key(run))

    def fits(self, run: Run) -> bool:
        return self._opening(run).tokens + self._tokenizer.count(run.text) <= self._engine.ceiling_tokens

    def has_room(self, run: Run, sparing: Collection[str] | None) -> bool:
        return self._runs.disk.has_room(self._runs.file_bytes(self._tokenizer.count(run.text)), sparing)

    def read(self, run: Run, given_up: Callable[[], bool]) -> bool:
        events = queue.Queue[GenerationEvent]()
        job = Storing(self._opening(run), self._tokenizer.encode(run.text), events.put)
        self._engine.submit(job)
        try:
            while not given_up():
                with suppress(queue.Empty):
                    if isinstance(event := events.get(timeout=_POLL_S), Exception):
                        raise DecoderError(f"The model failed: {event}") from event
                    return job.records is not None and self._runs.save(self._key(run), job.records)
            return False
        finally:
            job.cancel()

    def mark_used(self, owner: str) -> None:
        self._runs.disk.mark_all_used(owner)

    def trim(self) -> None:
        self._runs.disk.trim()

    def close(self) -> None:
        self._runs.disk.close()

    def stored_in(self, suffix: list[Segment]) -> list[Stored]:
        found = []
        for end, ids in zip(accumulate(map(len, suffix)), suffix, strict=True):
            if isinstance(ids, CutIds):
                load = partial(self._runs.load, self._key(ids.run), range(ids.first, ids.first + len(ids)))
                found.append(
                    Stored(range(end - len(ids), end), self._opening(ids.run).tokens + ids.first, load)
                )
        return found

    def _opening(self, run: Run) -> EncodedPrefix:
        return self._encode(Prefix(SHARED_OWNER, run.opening, run.lora))

    def _key(self, run: Run) -> str:
        made_of = f"{self._opening(run).key} {run.text}"
        return f"{run.owner}/{hashlib.sha256(made_of.encode()).hexdigest()}"

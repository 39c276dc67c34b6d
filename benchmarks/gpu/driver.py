"""An engine with the server's default budgets, which is given token ids."""

import queue
import time
import uuid
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import torch

from models.engine.disk import DiskTier
from models.engine.engine import Engine
from models.engine.generation import Finished, Generation, GenerationEvent, Storing
from models.engine.jobs import EncodedPrefix
from models.engine.loading import load_runner
from models.engine.splicing import Stored
from models.engine.store import FORMAT, RunStore
from models.hub import ModelFiles, count_parameters
from models.sizing import default_kv_budget

_STORE_BYTES = 8 << 30


class Driver:
    def __init__(self, files: ModelFiles, device: torch.device, folder: Path) -> None:
        self.runner = runner = load_runner(files, device)
        if not runner.record_shape:
            raise SystemExit(f"{files.name} is not a fused model whose KV can be stored.")
        runner.free_rows = 1
        window_bytes = runner.kv_bytes_per_token * runner.window_tokens
        budget = default_kv_budget(count_parameters(files), device, "auto", window_bytes)
        self.engine = Engine(runner, budget.total_bytes, DiskTier(folder, 0, runner.kv_format))
        self._store = RunStore(DiskTier(folder / "runs", _STORE_BYTES, FORMAT), runner.record_shape)

    def ask(
        self, prefix: EncodedPrefix, suffixes: Sequence[list[int]], tokens: int, stored: Sequence[Stored] = ()
    ) -> list[list[float]]:
        """All at once. For each, the seconds until each token of its reply."""
        events, began = queue.Queue[tuple[int, GenerationEvent, float]](), time.perf_counter()

        def emit(learner: int, event: GenerationEvent) -> None:
            events.put((learner, event, time.perf_counter() - began))

        request = partial(Generation, max_tokens=tokens, temperature=0, stop_ids=frozenset(), stored=stored)
        for learner, suffix in enumerate(suffixes):
            self.engine.submit(request(prefix, [suffix], partial(emit, learner), learner=str(learner)))
        times: list[list[float]] = [[] for _ in suffixes]
        finished = 0
        while finished < len(suffixes):
            match events.get():
                case learner, int(), at:
                    times[learner].append(at)
                case _, Finished(), _:
                    finished += 1
                case _, Exception() as error, _:
                    raise error
        return times

    def store(self, prefix: EncodedPrefix, run: list[int]) -> str:
        """Returns the key under which the run is on disk."""
        events, key = queue.Queue[GenerationEvent](), f"book/{uuid.uuid4()}"
        self.engine.submit(job := Storing(prefix, run, events.put))
        event = events.get()
        if job.records is None or not self._store.save(key, job.records):
            raise SystemExit(f"A run was not stored: {event}")
        return key

    def cut(self, key: str, prefix: EncodedPrefix, at: int, tokens: int) -> Stored:
        """The opening of a stored run, as it stands at some place in a suffix."""
        return Stored(range(at, at + tokens), prefix.tokens, partial(self._store.load, key, range(tokens)))

    def close(self) -> None:
        self.engine.close()
        self._store.disk.close()

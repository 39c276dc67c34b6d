"""llama.cpp, through llama-cpp-python, at each of the settings that can win a figure."""

import importlib
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import torch

from benchmarks.engine.workload import ANSWER_TOKENS, Workload
from models.threads import briefly_computing

SETTINGS = {"plain": {"flash_attn": False}, "flash attention": {"flash_attn": True}}


class Peer:
    def __init__(self, gguf: Path, stop_ids: frozenset[int], context_tokens: int = 4096) -> None:
        try:
            self._llama = importlib.import_module("llama_cpp")
        except ImportError as error:
            raise SystemExit("The peer is missing: pip install llama-cpp-python") from error
        threads, self._stop_ids = torch.get_num_threads(), stop_ids
        common = {
            "n_ctx": context_tokens,
            "n_threads": threads,
            "n_threads_batch": threads,
            "verbose": False,
        }
        self._models = {
            name: self._llama.Llama(str(gguf), **common, **more) for name, more in SETTINGS.items()
        }
        self.version = f"llama-cpp-python {self._llama.__version__}"

    def measure(self, work: Workload, questions: list[list[int]]) -> Iterator[tuple[str, str, float]]:
        """Yields a setting, a figure's name and its value."""
        yield from self.measure_cold(work.book)
        yield from self.measure_behind(work.book, work.unseen, questions)

    def measure_cold(self, book: list[int]) -> Iterator[tuple[str, str, float]]:
        for setting, model in self._models.items():
            with briefly_computing():
                yield setting, "cold", self._read(model, 0, book)[1]

    def measure_behind(
        self, book: list[int], unseen: list[int], questions: list[list[int]]
    ) -> Iterator[tuple[str, str, float]]:
        """The book must have been read by `measure_cold`."""
        for setting, model in self._models.items():
            with briefly_computing():
                yield setting, "warm", self._read(model, len(book), unseen)[1]
                tokens, seconds = np.sum([self._answer(model, len(book), q) for q in questions], axis=0)
                yield setting, "decode", tokens / seconds

    def _read(self, model: Any, kept_tokens: int, ids: list[int]) -> tuple[int, float]:
        """The next token, and the seconds that it took. The binding's own sampling is left out as slow."""
        began = time.perf_counter()
        model.n_tokens = kept_tokens
        model.eval(ids)
        logits = self._llama.llama_get_logits_ith(model.ctx, -1)
        return int(np.ctypeslib.as_array(logits, [model.n_vocab()]).argmax()), time.perf_counter() - began

    def _answer(self, model: Any, kept_tokens: int, question: list[int]) -> tuple[int, float]:
        """The tokens after the first, the stop among them, and their seconds."""
        token, tokens, seconds = self._read(model, kept_tokens, question)[0], 0, 0.0
        while token not in self._stop_ids and tokens < ANSWER_TOKENS - 1:
            token, took = self._read(model, model.n_tokens, [token])
            tokens, seconds = tokens + 1, seconds + took
        return tokens, seconds

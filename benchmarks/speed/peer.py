"""llama.cpp, through llama-cpp-python. The binding's own sampling is left out, as slow."""

import importlib
import sys
import time
from collections.abc import Collection
from pathlib import Path

import numpy as np
import torch

from models.threads import briefly_computing

_CONTEXT_TOKENS = 6144
_LOOKUP_MATCH = 3


class Peer:
    def __init__(self, gguf: Path, folder: Path | None, *, flash: bool) -> None:
        sys.path[:0] = [str(folder)] if folder else []
        try:
            llama = importlib.import_module("llama_cpp")
        except ImportError as error:
            raise SystemExit("The peer is missing: pip install --target FOLDER llama-cpp-python") from error
        self._lookup = importlib.import_module("llama_cpp.llama_speculative").LlamaPromptLookupDecoding
        threads = dict.fromkeys(("n_threads", "n_threads_batch"), torch.get_num_threads())
        self._model = llama.Llama(
            str(gguf), n_ctx=_CONTEXT_TOKENS, flash_attn=flash, verbose=False, **threads
        )
        self.name = f"llama.cpp {gguf.stem}{', flash attention' * flash}"
        self._held: list[int] = []
        self._first = 0

    @briefly_computing()
    def read(self, prefix: list[int], suffix: list[int]) -> float:
        """The seconds to its first token, with the prefix cached."""
        if self._held[: len(prefix)] != prefix:
            self._pass(0, prefix)
        began = time.perf_counter()
        self._first, self._held = self._pass(len(prefix), suffix)[-1], prefix + suffix
        return time.perf_counter() - began

    @briefly_computing()
    def write(self, most_tokens: int, stop_ids: Collection[int], guesses: int) -> float:
        """Its tokens a second after what it last read, with so many guesses a pass by its prompt lookup."""
        text, lookup = [*self._held, self._first], self._lookup(_LOOKUP_MATCH, guesses)
        began = time.perf_counter()
        while text[-1] not in stop_ids and len(text) - len(self._held) < most_tokens:
            guessed = lookup(np.array(text, dtype=np.intc)).tolist() if guesses else []
            chosen = self._pass(len(text) - 1, [text[-1], *guessed], every_row=True)
            for token, guess in zip(chosen, [*guessed, None], strict=True):
                text.append(token)
                if token != guess or token in stop_ids:
                    break
        return (len(text) - len(self._held) - 1) / (time.perf_counter() - began)

    def _pass(self, position: int, ids: list[int], *, every_row: bool = False) -> list[int]:
        model, context = self._model, self._model._ctx
        context.kv_cache_seq_rm(0, position, -1)
        for start in range(0, len(ids), model.n_batch):
            model._batch.set_batch(ids[start : start + model.n_batch], position + start, every_row)
            context.decode(model._batch)
        rows = (context.get_logits_ith(row) for row in (range(len(ids)) if every_row else [-1]))
        return [int(np.ctypeslib.as_array(row, [model.n_vocab()]).argmax()) for row in rows]

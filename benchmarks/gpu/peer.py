"""Stock transformers on the same card, with its fused attention."""

import time
from typing import Any

import torch
from torch import Tensor
from transformers import AutoModelForCausalLM

from models.devices import wait_for
from models.hub import ModelFiles


class Peer:
    def __init__(self, files: ModelFiles, device: torch.device) -> None:
        self._files, self._device = files, device
        self._model = self._loaded(torch.bfloat16)

    @torch.inference_mode()
    def logits(self, ids: list[int], last: int, *, exact: bool = False) -> Tensor:
        """float32 [last, vocabulary]"""
        model = self._loaded(torch.float32) if exact else self._model
        found: Tensor = model(self._batch([ids]), use_cache=False, logits_to_keep=last).logits[0]
        return found.float()

    @torch.inference_mode()
    def first_token_s(self, cached: list[int], fresh: list[int]) -> float:
        read = {"use_cache": True, "logits_to_keep": 1}
        cache = self._model(self._batch([cached]), **read).past_key_values if cached else None
        wait_for(self._device)
        began = time.perf_counter()
        self._model(self._batch([fresh]), cache=cache, **read).logits.argmax().item()
        return time.perf_counter() - began

    def tokens_per_s(self, prompts: list[list[int]], tokens: int, *, compiled: bool = False) -> float:
        """Of the whole batch, after its first token. With a static cache, `generate` replays a CUDA graph."""
        clock = _Clock()
        self._model.generate(
            self._batch(prompts),
            min_new_tokens=tokens,
            max_new_tokens=tokens,
            do_sample=False,
            use_cache=True,
            streamer=clock,
            cache_implementation="static" if compiled else "dynamic",
        )
        _, first, *later = clock.times
        return len(prompts) * len(later) / (later[-1] - first)

    def _loaded(self, dtype: torch.dtype) -> Any:
        """On the CPU first. Loaded straight onto a card, it would fetch kernels from the hub."""
        model: Any = AutoModelForCausalLM.from_pretrained(self._files.folder, dtype=dtype)
        return model.to(self._device)

    def _batch(self, rows: list[list[int]]) -> Tensor:
        return torch.tensor(rows, device=self._device)


class _Clock:
    """A streamer, which is given the prompt and then each step's tokens."""

    def __init__(self) -> None:
        self.times: list[float] = []

    def put(self, _: Tensor) -> None:
        self.times.append(time.perf_counter())

    def end(self) -> None:
        pass

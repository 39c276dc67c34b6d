"""A causal language model behind three operations: start a state, fork it, extend it."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from transformers import AutoModelForCausalLM
from transformers.cache_utils import Cache

from models.attention import use_fastest_attention
from models.devices import decoder_dtype
from models.engine import kv
from models.errors import ModelError
from models.hub import ModelFiles
from models.linear import use_fastest_linear
from models.lora import Lora
from models.messages import Segment, Vectors
from models.threads import briefly_computing

_WEIGHING_TOKENS = 4


@dataclass(frozen=True)
class State:
    cache: Cache
    lora: Lora | None
    """Keys and values made under a LoRA are good only under it, so it stays with them."""


class Runner:
    """Not thread-safe: the engine's thread is its only caller."""

    def __init__(self, model: Any) -> None:
        self._model = model.eval()
        use_fastest_linear(model)
        use_fastest_attention(model)
        self._loras: dict[Path, Lora] = {}
        config = model.config.get_text_config(decoder=True)
        self.device: torch.device = model.device
        self.dtype: torch.dtype = model.dtype
        self.vocabulary_size: int = config.vocab_size
        self.window_tokens: int = config.max_position_embeddings
        stop = model.generation_config.eos_token_id
        self.stop_ids = frozenset[int](stop if isinstance(stop, list) else [] if stop is None else [stop])
        # A step is the longest that one request can keep another waiting.
        self.step_tokens = 256 if self.device.type == "cpu" else 2048
        self.kv_fixed_bytes, self.kv_bytes_per_token = self._weigh_kv()

    @classmethod
    @briefly_computing()
    def load(cls, files: ModelFiles, device: torch.device, dtype: torch.dtype | None = None) -> "Runner":
        try:
            model: Any = AutoModelForCausalLM.from_pretrained(
                files.folder, dtype=dtype or decoder_dtype(device)
            )
            return cls(model.to(device))
        except Exception as error:
            raise ModelError(f"{files.name} cannot be run as a decoder on {device}: {error}") from error

    def kv_bytes(self, tokens: int) -> int:
        return self.kv_fixed_bytes + tokens * self.kv_bytes_per_token

    def start(self, capacity: int, lora: Path | None = None) -> State:
        if lora and lora not in self._loras:
            self._loras[lora] = Lora.load(self._model, lora).to(self.dtype)
        return State(kv.empty(self._model.config, capacity), self._loras[lora] if lora else None)

    @torch.inference_mode()
    def fork(self, state: State, capacity: int, *, in_place: bool = False) -> State:
        return State(kv.fork(state.cache, capacity, in_place=in_place), state.lora)

    @torch.inference_mode()
    def extend(self, state: State, segments: Sequence[Segment]) -> torch.Tensor:
        """Append `segments` to `state`, in place. Returns the next token's logits, [vocabulary]."""
        if any(isinstance(segment, Vectors) for segment in segments):
            inputs = {"inputs_embeds": torch.cat([self._embed(s) for s in segments]).unsqueeze(0)}
        else:
            ids = [token for segment in segments if isinstance(segment, list) for token in segment]
            inputs = {"input_ids": torch.tensor([ids], device=self.device)}
        with state.lora.applied() if state.lora else nullcontext():
            logits: torch.Tensor = self._model(
                **inputs, cache=state.cache, use_cache=True, logits_to_keep=1
            ).logits
        # Leaving the device also waits for it, so callers' timings are true on a GPU.
        return logits[0, -1].float().cpu()

    def _embed(self, segment: Segment) -> torch.Tensor:
        """[positions, hidden]"""
        if isinstance(segment, Vectors):
            return torch.tensor(segment.rows, dtype=self.dtype, device=self.device)
        embedded: torch.Tensor = self._model.get_input_embeddings()(torch.tensor(segment, device=self.device))
        return embedded

    def _weigh_kv(self) -> tuple[int, int]:
        """Measure real states of two lengths, as no formula holds for every architecture.

        Sliding-window layers are counted as if they grew for ever, which errs on the safe side.
        """
        sizes = []
        for tokens in (_WEIGHING_TOKENS, 2 * _WEIGHING_TOKENS):
            state = self.start(tokens)
            self.extend(state, [[0] * tokens])
            sizes.append(kv.size_bytes(state.cache))
        per_token = (sizes[1] - sizes[0]) // _WEIGHING_TOKENS
        return sizes[0] - per_token * _WEIGHING_TOKENS, max(1, per_token)

"""Any causal model, run by transformers itself: one sequence at a time, and a fork is a copy."""

import io
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
import transformers
from torch import Tensor
from transformers.cache_utils import Cache

from models.attention import use_fastest_attention
from models.devices import most_elements, wait_for
from models.engine import kv
from models.engine.runner import Piece, Runner, embed
from models.linear import use_fastest_linear
from models.lora import Lora
from models.messages import Vectors, token_ids

_WEIGHING_TOKENS = 4


@dataclass(frozen=True)
class PlainState:
    cache: Cache
    lora: Lora | None


class PlainRunner(Runner[PlainState]):
    shares_kv = False

    def __init__(self, model: Any) -> None:
        super().__init__(model, model.device)
        self._model = model.eval()
        use_fastest_linear(model)
        use_fastest_attention(model)
        self._heads: int = getattr(model.config.get_text_config(decoder=True), "num_attention_heads", 1)
        self._loras: dict[Path, Lora] = {}
        self.arithmetic = f"{str(model.dtype).removeprefix('torch.')} through transformers"
        self.kv_format = f"{self.arithmetic} {transformers.__version__} {self.device}"
        self._fixed_bytes, self.kv_bytes_per_token = self._weigh_kv()

    def start(self, capacity: int, lora: Path | None = None) -> PlainState:
        if lora and lora not in self._loras:
            self._loras[lora] = Lora.load(self._model, lora).to(self._model.dtype)
        return PlainState(kv.empty(self._model.config, capacity), self._loras[lora] if lora else None)

    @torch.inference_mode()
    def fork(self, state: PlainState, capacity: int) -> PlainState:
        return PlainState(kv.fork(state.cache, capacity), state.lora)

    def kv_bytes(self, capacity: int) -> int:
        return self._fixed_bytes + capacity * self.kv_bytes_per_token

    def fork_bytes(self, shared_tokens: int, capacity: int) -> int:
        return self.kv_bytes(capacity)

    def longest_within(self, budget_bytes: int) -> int:
        within_budget = (budget_bytes // 2 - self._fixed_bytes) // self.kv_bytes_per_token
        # The largest tensor is a step's scores, which outnumber a layer's keys.
        return min(within_budget, most_elements(self.device) // (self._heads * self.step_tokens))

    def dump(self, state: PlainState) -> Tensor:
        file = io.BytesIO()
        torch.save([vars(layer) for layer in state.cache.layers], file)
        return torch.frombuffer(file.getbuffer(), dtype=torch.uint8)

    def restore(self, dumped: Tensor, tokens: int, lora: Path | None) -> PlainState:
        state = self.start(tokens, lora)
        saved = torch.load(io.BytesIO(dumped.numpy().data), weights_only=True)
        for layer, fields in zip(state.cache.layers, saved, strict=True):
            vars(layer).update(fields)
        return state

    def _run(self, pieces: Sequence[Piece[PlainState]]) -> list[Tensor]:
        logits = [self._extend(piece) for piece in pieces]
        wait_for(self.device)  # or a warm-up would queue its whole book there
        return logits

    def _extend(self, piece: Piece[PlainState]) -> Tensor:
        model, state, segments = self._model, piece.state, piece.segments
        if any(isinstance(segment, Vectors) for segment in segments):
            rows = embed(model.get_input_embeddings(), segments, self.device, model.dtype)
            inputs = {"inputs_embeds": rows.unsqueeze(0)}
        else:
            inputs = {"input_ids": torch.tensor([token_ids(segments)], device=self.device)}
        with state.lora.applied() if state.lora else nullcontext():
            output = model(**inputs, cache=state.cache, use_cache=True, logits_to_keep=max(1, piece.logits))
        logits: Tensor = output.logits[0].float()
        return logits[len(logits) - piece.logits :]

    def _weigh_kv(self) -> tuple[int, int]:
        """Measure real states of two lengths, as no formula holds for every architecture.

        Sliding-window layers are counted as if they grew for ever, which errs on the safe side.
        """
        sizes = []
        for tokens in (_WEIGHING_TOKENS, 2 * _WEIGHING_TOKENS):
            state = self.start(tokens)
            self.run([Piece(state, [[0] * tokens])])
            sizes.append(kv.size_bytes(state.cache))
        per_token = (sizes[1] - sizes[0]) // _WEIGHING_TOKENS
        return sizes[0] - per_token * _WEIGHING_TOKENS, max(1, per_token)

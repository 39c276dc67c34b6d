"""Run several sequences through a fused model in one pass."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import rms_norm

from models.devices import most_elements, wait_for
from models.engine.fused import layers
from models.engine.fused.arithmetic import Arithmetic, Kv, Norm
from models.engine.fused.batch_attention import BatchAttention
from models.engine.records import record_bytes
from models.engine.runner import MOST_TREE_TOKENS, Piece, Runner, Splice, embed, in_whole_blocks
from models.lora import Lora
from models.memory import mapped_bytes, release_mapped
from models.messages import Segment, Vectors, positions, token_ids, window

# From the devices' published ratios of arithmetic to bandwidth. A CPU's differ too much, and are measured.
_GPU_FREE_ROWS = {"mps": 16, "cuda": 128}
_TIMED_ROWS = 48


@dataclass(frozen=True)
class FusedState:
    kv: Kv
    lora: Path | None


class FusedRunner(Runner[FusedState]):
    shares_kv = True

    def __init__(self, load_model: Callable[[], Any], arithmetic: Arithmetic) -> None:
        """`load_model` gives the transformers model, on the CPU. It is not kept; a LoRA loads it again."""
        model = load_model().requires_grad_(False)
        super().__init__(model, arithmetic.device)
        self._load_model, self._arithmetic = load_model, arithmetic
        self._heads = layers.heads_of(model)
        # The largest matrices first, since converting one briefly takes several times its size.
        self._output_head = layers.output_head(model, arithmetic)
        words = model.get_input_embeddings().weight
        self._table = nn.Embedding.from_pretrained(words.to(self.device, copy=True))
        release_mapped(words)
        self._feed_forwards = layers.feed_forwards(model, arithmetic)
        self._input_scale = layers.input_scale(model.config)
        self._attention: dict[Path | None, list[layers.AttentionWeights]] = {
            None: layers.attention_weights(model, arithmetic, {})
        }
        rotary = layers.rotary_table(model, self.window_tokens).to(self.device)
        self._rotaries = {
            rotates: rotary if rotates else layers.unturned_table(rotary)
            for rotates in {attention.rotates for attention in self._attention[None]}
        }

        self._page_tokens = arithmetic.page_tokens
        self._page_shape = (
            len(self._feed_forwards),
            self._heads.keys,
            arithmetic.page_bytes(self._heads.width),
        )
        self._page_bytes = torch.Size(self._page_shape).numel()
        self.kv_bytes_per_token = self._page_bytes // self._page_tokens
        if arithmetic.splices:
            self.record_shape = (*self._page_shape[:2], record_bytes(self._heads.width))
        self.free_rows = _GPU_FREE_ROWS.get(self.device.type) or self._time_free_rows(words.shape[1])
        self.doubling_tokens = layers.doubling_tokens(model)
        self.arithmetic, self.kv_format = f"fused {arithmetic.name}", f"fused {arithmetic.fingerprint}"

    def start(self, capacity: int, lora: Path | None = None) -> FusedState:
        self._merge(lora)
        return FusedState(Kv(self._allocate(self._pages(capacity))), lora)

    @torch.inference_mode()
    def fork(self, state: FusedState, capacity: int) -> FusedState:
        """A started state's full pages are shared. A part-filled one, and a fork's own, are copied."""
        old = state.kv
        if old.shared is None:
            shared, shared_pages = old.own, old.tokens // self._page_tokens
        else:
            shared, shared_pages = old.shared, old.shared_pages
        tokens = min(old.tokens, capacity)
        own = self._allocate(self._pages(capacity) - shared_pages)
        first, count = shared_pages - old.shared_pages, self._pages(tokens) - shared_pages
        own[:, :, :count] = old.own[:, :, first : first + count]
        return FusedState(Kv(own, shared, shared_pages, tokens), state.lora)

    @torch.inference_mode()
    def keep_path(self, state: FusedState, tokens: int, path: Sequence[int]) -> None:
        kv = state.kv
        first = self._among_own(kv, range(kv.tokens - tokens, kv.tokens)).start
        self._arithmetic.compact(self._heads, kv.own, first, [first + place for place in path])
        kv.tokens -= tokens - len(path)

    @torch.inference_mode()
    def cut(self, state: FusedState, positions: range) -> Tensor:
        return self._arithmetic.cut(self._heads, state.kv.own, self._among_own(state.kv, positions))

    def kv_bytes(self, capacity: int) -> int:
        return self._pages(capacity) * self._page_bytes

    def fork_bytes(self, shared_tokens: int, capacity: int) -> int:
        return (self._pages(capacity) - shared_tokens // self._page_tokens) * self._page_bytes

    def longest_within(self, budget_bytes: int) -> int:
        copied_pages = int(self._page_tokens > 1)
        most_bytes = min(budget_bytes, most_elements(self.device))  # a state is one tensor of bytes
        return (most_bytes // self._page_bytes - copied_pages) * self._page_tokens

    def scratch_bytes(self, rows: int, depth: int) -> int:
        return self._arithmetic.scratch_bytes(self._heads, rows, depth)

    def dump_part(self, state: FusedState, positions: range) -> Tensor:
        return state.kv.own[:, :, self._pages(positions.start) : self._pages(positions.stop)].flatten().cpu()

    @torch.inference_mode()
    def restore_part(self, state: FusedState, dumped: Tensor, tokens: int) -> None:
        first, count = self._pages(state.kv.tokens), self._pages(tokens)
        state.kv.own[:, :, first : first + count] = self._paged(dumped, count)
        state.kv.tokens += tokens

    def dump(self, state: FusedState) -> Tensor:
        return state.kv.own.flatten().cpu()

    def restore(self, dumped: Tensor, tokens: int, lora: Path | None) -> FusedState:
        self._merge(lora)
        return FusedState(Kv(self._paged(dumped.to(self.device), self._pages(tokens)), tokens=tokens), lora)

    def _run(self, pieces: Sequence[Piece[FusedState]]) -> list[Tensor]:
        logits: dict[int, Tensor] = {}
        for lora in {piece.state.lora for piece in pieces}:
            batch = {n: piece for n, piece in enumerate(pieces) if piece.state.lora == lora}
            logits.update(zip(batch, self._forward(list(batch.values()), lora), strict=True))
        return [logits[n] for n in range(len(pieces))]

    def _forward(self, pieces: list[Piece[FusedState]], lora: Path | None) -> Sequence[Tensor]:
        batch: list[tuple[Kv, int]] = []
        segments: list[Segment] = []
        predicting: list[int] = []
        for piece in pieces:
            kv = replace(piece.state.kv, unseen=piece.unseen, parents=piece.parents)
            self._check(kv, piece)
            for splice in piece.splices:
                self._splice(kv, splice)
            for fresh in _between(piece.splices, range(kv.tokens, kv.tokens + piece.tokens)):
                batch.append((replace(kv, tokens=fresh.start), len(fresh)))
                segments += window(piece.segments, fresh.start - kv.tokens, fresh.stop - kv.tokens)
            predicting += range(positions(segments) - piece.logits, positions(segments))
        logits = self._layers(batch, segments, predicting, lora) if batch else torch.empty(0, 0)
        for piece in pieces:
            piece.state.kv.tokens += piece.tokens
        return torch.split(logits, [piece.logits for piece in pieces])

    def _layers(
        self, batch: list[tuple[Kv, int]], segments: list[Segment], predicting: list[int], lora: Path | None
    ) -> Tensor:
        attend = {
            rotates: self._arithmetic.attention(self._heads, table, batch)
            for rotates, table in self._rotaries.items()
        }
        hidden = embed(self._table, _joined(segments), self.device, self._arithmetic.dtype)  # [rows, hidden]
        hidden *= self._input_scale
        for n, (attention, feed) in enumerate(zip(self._attention[lora], self._feed_forwards, strict=True)):
            projected = attention.queries_keys_values(hidden)
            if attention.head_norm:
                _normalise_heads(projected, attention.head_norm)
            mixed = attend[attention.rotates](n, projected)
            if feed is self._feed_forwards[-1]:  # the other rows have stored all that is wanted of them
                hidden, mixed = hidden[predicting], mixed[predicting]
            attention.output(mixed, add_to=hidden)
            feed.down(feed.gate_and_up(hidden), add_to=hidden)
        for each in attend.values():
            if isinstance(each, BatchAttention):
                each.finish()
        wait_for(self.device)  # or a warm-up would queue its whole book there
        return self._output_head(hidden).float()

    def _check(self, kv: Kv, piece: Piece[FusedState]) -> None:
        """The kernels trust what they are given."""
        if kv.unseen != in_whole_blocks(kv.unseen) or kv.unseen.stop > kv.shared_pages * self._page_tokens:
            raise ValueError(f"{kv.unseen} is not whole blocks of what a fork shares")
        room = min(self.window_tokens, (kv.shared_pages + kv.own.shape[2]) * self._page_tokens)
        if not 0 < piece.tokens <= room - kv.tokens:
            raise ValueError(f"{piece.tokens} positions cannot be added to {kv.tokens} of {room}")
        if kv.parents and not (
            len(kv.parents) == piece.rows == piece.tokens <= MOST_TREE_TOKENS
            and all(0 <= parent < max(1, row) for row, parent in enumerate(kv.parents))
        ):
            raise ValueError(f"{kv.parents} are not the parents of a tree of {piece.tokens} tokens")
        for splice in piece.splices:
            fits = kv.tokens <= splice.at and splice.positions.stop <= kv.tokens + piece.tokens - piece.logits
            if not fits or splice.records.shape[1:] != self.record_shape:
                raise ValueError(f"records of {splice.records.shape} cannot be spliced at {splice.at}")

    def _splice(self, kv: Kv, splice: Splice) -> None:
        moved = splice.at - splice.origin
        angles = {rotates: layers.rotary_shift(table, moved) for rotates, table in self._rotaries.items()}
        by_layer = torch.stack([angles[attention.rotates] for attention in self._attention[None]])
        first = splice.at - kv.shared_pages * self._page_tokens
        self._arithmetic.splice(self._heads, kv.own, first, splice.records, by_layer)

    def _among_own(self, kv: Kv, span: range) -> range:
        """Positions, counted from the first of a sequence's own pages."""
        shared = kv.shared_pages * self._page_tokens
        if not shared <= span.start <= span.stop <= kv.tokens:
            raise ValueError(f"{span} is not among the positions from {shared} to {kv.tokens}")
        return range(span.start - shared, span.stop - shared)

    @torch.inference_mode()
    def _time_free_rows(self, hidden: int) -> int:
        """One row goes through every layer, which no cache holds. Many rows need only a few."""

        def seconds_a_layer(rows: int, feeds: Sequence[layers.FeedForward]) -> float:
            inputs, times = torch.ones(rows, hidden, dtype=self._arithmetic.dtype), []
            for feed in feeds:
                began = time.perf_counter()
                feed.down(feed.gate_and_up(inputs))
                times.append(time.perf_counter() - began)
            return min(times)

        one, many = (
            seconds_a_layer(1, self._feed_forwards),
            seconds_a_layer(_TIMED_ROWS, self._feed_forwards[:8]),
        )
        return max(1, round(_TIMED_ROWS * min(1, one / many)))

    def _merge(self, lora: Path | None) -> None:
        """A LoRA is merged into a copy of the attention weights, and costs nothing after that."""
        if lora and lora not in self._attention:
            model = self._load_model().requires_grad_(False)
            changes = Lora.load(model, lora).weight_changes()
            self._attention[lora] = layers.attention_weights(model, self._arithmetic, changes)

    def _pages(self, tokens: int) -> int:
        return -(-tokens // self._page_tokens)

    def _allocate(self, pages: int) -> Tensor:
        size = pages * self._page_bytes
        if self.device.type == "cpu":
            return self._paged(mapped_bytes(size), pages)
        return self._paged(torch.empty(size, dtype=torch.uint8, device=self.device), pages)

    def _paged(self, memory: Tensor, pages: int) -> Tensor:
        layer_count, kv_heads, page_bytes = self._page_shape
        return memory.view(layer_count, kv_heads, pages, page_bytes)


def _between(splices: Sequence[Splice], span: range) -> list[range]:
    edges = [span.start, *(edge for each in splices for edge in (each.at, each.positions.stop)), span.stop]
    return [range(start, stop) for start, stop in zip(edges[::2], edges[1::2], strict=True) if start < stop]


def _joined(segments: Sequence[Segment]) -> list[Segment]:
    """Neighbouring tokens as one segment, since each is sent to the device by itself."""
    joined: list[Segment] = []
    for are_vectors, group in groupby(segments, key=lambda segment: isinstance(segment, Vectors)):
        alike = list(group)
        joined += alike if are_vectors else [token_ids(alike)]
    return joined


def _normalise_heads(projected: Tensor, norm: Norm) -> None:
    gains, epsilon = norm
    heads = projected[:, : gains.numel()].unflatten(1, gains.shape)
    heads.copy_(rms_norm(heads, gains.shape[1:], eps=epsilon) * gains)

"""BERT's layers in int8, run on a batch's real tokens laid end to end, so that padding costs nothing."""

import ctypes
from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import pad
from transformers.modeling_outputs import BaseModelOutputWithPastAndCrossAttentions

from models.int8.library import Kernels
from models.int8.projection import Finish, Int8Projection, address

_FAMILY = ("bert", "roberta", "xlm-roberta")


def is_plain_bert(config: Any) -> bool:
    return (
        config.model_type in _FAMILY
        and config.hidden_act == "gelu"
        and not config.is_decoder
        and config._attn_implementation == "sdpa"  # which decides the form of the mask
    )


class Layer(nn.Module):
    _distances: ctypes.Structure | None = None
    """For a model whose attention weighs how far apart tokens are."""

    def __init__(self, kernels: Kernels, layer: Any, reading: Sequence[nn.Linear] = ()) -> None:
        """`reading` are the projections to queries, keys and values, if they have other names than BERT's."""
        super().__init__()

        def joined(*linears: nn.Linear, finish: Finish = Finish.PLAIN) -> Int8Projection:
            weight, bias = (
                torch.cat([each.weight for each in linears]),
                torch.cat([each.bias for each in linears]),
            )
            return Int8Projection(kernels, weight, bias, finish=finish, coarse=True)

        attention = layer.attention.self
        self._attend_within = kernels.call.attend_within
        self.heads = attention.num_attention_heads
        query, key, value = reading or (attention.query, attention.key, attention.value)
        self._query, self._key_value = joined(query), joined(key, value)
        self._mix = joined(layer.attention.output.dense)
        self._widen = joined(layer.intermediate.dense, finish=Finish.GELU)
        self._narrow = joined(layer.output.dense)
        self._attention_norm, self._output_norm = layer.attention.output.LayerNorm, layer.output.LayerNorm

    def forward(self, states: Tensor, starts: Tensor, *, first_token_only: bool = False) -> Tensor:
        """[tokens, width], which is used up, to the same or to [texts, width].

        `starts` is each text's first row, and then the number of rows.
        """
        keys_values, query_starts = self._key_value(states), starts
        if first_token_only:
            states, query_starts = states[starts[:-1]], torch.arange(len(starts))
        attended = self._attend(self._query(states), query_starts, keys_values, starts)
        states = self._attention_norm(self._mix(attended, add_to=states))
        output: Tensor = self._output_norm(self._narrow(self._widen(states), add_to=states))
        return output

    def _attend(self, queries: Tensor, query_starts: Tensor, keys_values: Tensor, starts: Tensor) -> Tensor:
        width, attended = queries.shape[1], torch.empty_like(queries)
        self._attend_within(
            address(queries, int(query_starts[-1]), width),
            query_starts.data_ptr(),
            address(keys_values, int(starts[-1]), 2 * width),
            starts.data_ptr(),
            len(starts) - 1,
            self.heads,
            width // self.heads,
            self._distances and ctypes.byref(self._distances),
            attended.data_ptr(),
            torch.get_num_threads(),
        )
        return attended


class PackedLayers(nn.Module):
    """Stands in for the model's `encoder`. With `first_token_only`, it gives only each text's first state."""

    def __init__(
        self,
        kernels: Kernels,
        encoder: Any,
        *,
        first_token_only: bool,
        layer: Callable[[Kernels, Any], Layer] = Layer,
    ) -> None:
        super().__init__()
        self._layers = nn.ModuleList(layer(kernels, stock) for stock in encoder.layer)
        self._first_token_only = first_token_only

    def forward(self, states: Tensor, attention_mask: Tensor | None = None, **_: Any) -> Any:
        """`states` is [texts, tokens, width], and the mask [texts, 1, tokens, tokens]."""
        real = states.new_ones(states.shape[:2]).bool() if attention_mask is None else attention_mask[:, 0, 0]
        packed, starts = states[real], pad(real.sum(dim=1).cumsum(dim=0), (1, 0))
        *earlier, last = self._layers
        for layer in earlier:
            packed = layer(packed, starts)
        if self._first_token_only:
            states = last(packed, starts, first_token_only=True)[:, None]
        else:
            states = torch.zeros_like(states).index_put_((real,), last(packed, starts))
        return BaseModelOutputWithPastAndCrossAttentions(last_hidden_state=states)

"""DeBERTa's layers in int8. They are BERT's, but their attention also weighs how far apart tokens are."""

import ctypes
from functools import partial
from typing import Any

import torch
from torch import Tensor
from transformers.models.deberta_v2.modeling_deberta_v2 import make_log_bucket_position

from models.int8.bert import Layer, PackedLayers
from models.int8.library import Kernels

_MOST_TOKENS = 512
_STRIP = 32  # the most keys that the kernel takes at once


def is_plain_deberta(config: Any) -> bool:
    """As every DeBERTa-v3 is."""
    return (
        config.model_type == "deberta-v2"
        and config.hidden_act == "gelu"
        and getattr(config, "relative_attention", False)
        and getattr(config, "share_att_key", False)
        and getattr(config, "position_buckets", 0) > 0
        and set(config.pos_att_type or ()) == {"c2p", "p2c"}
        and not getattr(config, "conv_kernel_size", 0)
    )


class PackedDeberta(PackedLayers):
    def __init__(self, kernels: Kernels, encoder: Any, *, first_token_only: bool) -> None:
        layer = partial(_Layer, encoder=encoder)
        super().__init__(kernels, encoder, first_token_only=first_token_only, layer=layer)

    def forward(self, states: Tensor, attention_mask: Tensor | None = None, **_: Any) -> Any:
        """The mask is [texts, tokens]."""
        if states.shape[1] > _MOST_TOKENS:
            raise ValueError(f"a text may have {_MOST_TOKENS} tokens, not {states.shape[1]}")
        output = super().forward(
            states, None if attention_mask is None else attention_mask[:, None, None] > 0
        )
        output["hidden_states"] = (output.last_hidden_state,)  # where its model looks for them
        return output


class _Distances(ctypes.Structure):
    _fields_ = (("keys", ctypes.c_void_p), ("queries", ctypes.c_void_p), ("columns", ctypes.c_int64))


class _Layer(Layer):
    @torch.no_grad()
    def __init__(self, kernels: Kernels, layer: Any, encoder: Any) -> None:
        attention = layer.attention.self
        super().__init__(kernels, layer, (attention.query_proj, attention.key_proj, attention.value_proj))
        each_way, farthest = encoder.position_buckets, encoder.max_relative_positions
        key_less_query = torch.arange(-_MOST_TOKENS, _MOST_TOKENS + _STRIP)
        signed = make_log_bucket_position(-key_less_query, each_way, farthest)
        buckets = (signed.long() + each_way).clamp(0, 2 * each_way - 1)

        # Stock code projects these again for every text, which costs as much as reading 85 more tokens.
        self._by_distance = [  # [heads * width, distances]
            linear(encoder.get_rel_embedding())[buckets].T.contiguous()
            for linear in (attention.key_proj, attention.query_proj)
        ]
        zeros = (each[:, _MOST_TOKENS:].data_ptr() for each in self._by_distance)
        self._distances = _Distances(*zeros, len(buckets))

"""DeBERTa's layers in int8. They are BERT's, but their attention also weighs how far apart tokens are."""

from functools import partial
from itertools import pairwise
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import scaled_dot_product_attention
from transformers.models.deberta_v2.modeling_deberta_v2 import make_log_bucket_position

from models.int8.bert import Layer, PackedLayers
from models.int8.library import Kernels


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
        output = super().forward(
            states, None if attention_mask is None else attention_mask[:, None, None] > 0
        )
        output["hidden_states"] = (output.last_hidden_state,)  # where its model looks for them
        return output


class _Layer(Layer):
    @torch.no_grad()
    def __init__(self, kernels: Kernels, layer: Any, encoder: Any) -> None:
        attention = layer.attention.self
        super().__init__(kernels, layer, (attention.query_proj, attention.key_proj, attention.value_proj))
        self._buckets, self._farthest = encoder.position_buckets, encoder.max_relative_positions

        # Stock code projects these again for every text, which costs as much as reading 85 more tokens.
        def of_distances(linear: nn.Linear) -> Tensor:
            return self._by_head(linear(encoder.get_rel_embedding())).half()  # [heads, 2 * buckets, width]

        self._distance_queries = of_distances(attention.query_proj)
        self._distance_keys = of_distances(attention.key_proj)

    def attend(self, queries: Tensor, query_starts: Tensor, keys_values: Tensor, starts: Tensor) -> Tensor:
        texts = zip(pairwise(query_starts.tolist()), pairwise(starts.tolist()), strict=True)
        return torch.cat([self._within(queries[a:b], keys_values[c:d]) for (a, b), (c, d) in texts])

    def _within(self, queries: Tensor, keys_values: Tensor) -> Tensor:
        """One text's first queries, over all of its keys and values."""
        query, key, value = map(self._by_head, (queries, *keys_values.chunk(2, dim=1)))
        count, tokens = query.shape[1], key.shape[1]
        buckets = make_log_bucket_position(torch.arange(1 - tokens, count), self._buckets, self._farthest)
        buckets = (buckets.long() + self._buckets).clamp(0, 2 * self._buckets - 1)
        used = slice(int(buckets[0]), int(buckets[-1]) + 1)
        apart = buckets[torch.arange(count)[:, None] - torch.arange(tokens) + tokens - 1] - used.start
        apart = apart.expand(len(query), -1, -1)  # [heads, count, tokens]
        bias = (query @ self._distance_keys[:, used].float().mT).gather(2, apart)
        bias += (self._distance_queries[:, used].float() @ key.mT).gather(1, apart)
        scale = (3 * query.shape[2]) ** -0.5
        attended = scaled_dot_product_attention(
            query[None], key[None], value[None], bias * scale, scale=scale
        )
        return attended[0].transpose(0, 1).flatten(1)

    def _by_head(self, rows: Tensor) -> Tensor:
        return rows.view(len(rows), self.heads, -1).transpose(0, 1)

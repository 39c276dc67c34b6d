"""Rebuild the layers of a transformers model of the Llama family from fused operations.

Granite is of the family once its multipliers are folded into its weights, and SmolLM3 once some of its
layers turn by an angle of zero.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn

from models.engine.fused.arithmetic import Arithmetic, Heads, Norm, Projection
from models.memory import release_mapped

_FAMILY = ("llama", "mistral", "qwen2", "qwen3", "smollm3", "granite", "granitemoehybrid")
# The other kinds change their angles as the text grows.
_FIXED_ROTARY = ("default", "linear", "llama3", "yarn")


@dataclass(frozen=True)
class AttentionWeights:
    queries_keys_values: Projection
    output: Projection
    head_norm: Norm | None
    """With gains of [query heads + KV heads, width]."""
    rotates: bool = True


@dataclass(frozen=True)
class FeedForward:
    gate_and_up: Projection
    down: Projection


def can_fuse(config: Any) -> bool:
    if config.model_type not in _FAMILY or hasattr(config, "quantization_config"):
        return False
    rotary = config.rope_parameters
    return (
        config.hidden_act == "silu"
        and not getattr(config, "sliding_window", None)
        and not getattr(config, "num_local_experts", 0)
        and set(getattr(config, "layer_types", None) or ()) <= {"attention", "full_attention"}
        and getattr(config, "position_embedding_type", "rope") == "rope"
        and rotary["rope_type"] in _FIXED_ROTARY
        and rotary.get("partial_rotary_factor", 1) == 1
    )


def heads_of(model: Any) -> Heads:
    width = model.model.layers[0].self_attn.head_dim
    return Heads(model.config.num_attention_heads, model.config.num_key_value_heads, width)


def doubling_tokens(model: Any) -> int:
    """Each earlier position costs a query two products of a head's width, and each weight one."""
    heads, weights = heads_of(model), sum(each.numel() for each in model.model.layers[0].parameters())
    return int(weights // (2 * heads.queries * heads.width))


def rotary_table(model: Any, positions: int) -> Tensor:
    """float32 [positions, width]: cosines, then sines."""
    cosines, sines = model.model.rotary_emb(torch.empty(0), torch.arange(positions)[None])
    return torch.cat([cosines[0].chunk(2, dim=-1)[0], sines[0].chunk(2, dim=-1)[0]], dim=-1)


def unturned_table(rotary: Tensor) -> Tensor:
    """Like `rotary`, with every angle zero."""
    cosines, sines = rotary.chunk(2, dim=-1)
    return torch.cat([torch.ones_like(cosines), torch.zeros_like(sines)], dim=-1)


def rotary_shift(rotary: Tensor, distance: int) -> Tensor:
    """The row that moves a key so far on, or back. Any scale in the table is in the key already."""
    cosines, sines = (rotary[abs(distance)] / rotary[0, 0]).chunk(2)
    return torch.cat([cosines, -sines if distance < 0 else sines])


def input_scale(config: Any) -> float:
    """Of the first layer's input, whether that comes as tokens or as vectors."""
    return float(getattr(config, "embedding_multiplier", 1))


def attention_weights(
    model: Any, arithmetic: Arithmetic, changes: Mapping[nn.Linear, Tensor]
) -> list[AttentionWeights]:
    """`changes` are added to their layers' weights."""
    heads, found = heads_of(model), []
    for layer in model.model.layers:
        own, head_norm = layer.self_attn, None
        if hasattr(own, "q_norm"):
            gains = [own.q_norm.weight.expand(heads.queries, -1), own.k_norm.weight.expand(heads.keys, -1)]
            head_norm = (
                torch.cat(gains).to(arithmetic.device, arithmetic.dtype),
                own.q_norm.variance_epsilon,
            )
        # The kernels divide scores by the root of the width, so any other scaling goes into the queries.
        query_scale = round(own.scaling * heads.width**0.5, 12)
        joined = _joined([own.q_proj, own.k_proj, own.v_proj], changes, first_scale=query_scale)
        found.append(
            AttentionWeights(
                arithmetic.projection(*joined, _norm(layer.input_layernorm)),
                arithmetic.projection(*_joined([own.o_proj], changes, _residual_scale(model))),
                head_norm,
                rotates=bool(getattr(own, "use_rope", True)),
            )
        )
    return found


def feed_forwards(model: Any, arithmetic: Arithmetic) -> list[FeedForward]:
    found = []
    for layer in model.model.layers:
        if hasattr(layer, "shared_mlp"):
            widening, narrowing = [layer.shared_mlp.input_linear], layer.shared_mlp.output_linear
        else:
            widening, narrowing = [layer.mlp.gate_proj, layer.mlp.up_proj], layer.mlp.down_proj
        norm = _norm(layer.post_attention_layernorm)
        found.append(
            FeedForward(
                arithmetic.projection(*_joined(widening, {}), norm, gated=True),
                arithmetic.projection(*_joined([narrowing], {}, _residual_scale(model))),
            )
        )
    return found


def output_head(model: Any, arithmetic: Arithmetic) -> Projection:
    scale = 1 / getattr(model.config, "logits_scaling", 1)
    return arithmetic.projection(*_joined([model.lm_head], {}, scale), _norm(model.model.norm))


def _residual_scale(model: Any) -> float:
    return float(getattr(model.config, "residual_multiplier", 1))


def _joined(
    linears: Sequence[nn.Linear], changes: Mapping[nn.Linear, Tensor], first_scale: float = 1
) -> tuple[Tensor, Tensor | None]:
    """A copy, so that nothing keeps the model's file mapped. `first_scale` is of the first one's outputs."""

    def stacked(first: Tensor, *others: Tensor) -> Tensor:
        return torch.cat([first if first_scale == 1 else first.float() * first_scale, *others])

    weight = stacked(*(one.weight + changes[one] if one in changes else one.weight for one in linears))
    for one in linears:
        release_mapped(one.weight)
    return weight, None if linears[0].bias is None else stacked(*(one.bias for one in linears))


def _norm(module: Any) -> Norm:
    return module.weight.clone(), module.variance_epsilon

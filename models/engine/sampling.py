"""Choose the next token."""

import torch

# Tokens this much less likely than the best are never drawn, so that heat varies the wording
# without letting in nonsense.
_MIN_RELATIVE_PROBABILITY = 0.05
_GREEDY_BELOW = 1e-3


def sample(logits: torch.Tensor, temperature: float) -> int:
    """`logits` is [vocabulary]. A temperature of 0 is greedy."""
    if logits.isnan().any():
        raise FloatingPointError("the model produced NaN logits")
    if temperature < _GREEDY_BELOW:
        return int(logits.argmax())
    weights = torch.softmax(logits / temperature, dim=-1)
    weights = weights * (weights >= _MIN_RELATIVE_PROBABILITY * weights.max())
    return int(torch.multinomial(weights, 1))

"""Choose the next token."""

import torch

# Tokens this much less likely than the best are never drawn, so that heat varies the wording
# without letting in nonsense.
_MIN_RELATIVE_PROBABILITY = 0.05
_GREEDY_BELOW = 1e-3


def sample(logits: torch.Tensor, temperature: float) -> int:
    """`logits` is [vocabulary]. A temperature of 0 is greedy."""
    best = int(logits.numpy().argmax())  # a NaN counts as the largest
    if logits[best].isnan():
        raise FloatingPointError("the model produced NaN logits")
    if temperature < _GREEDY_BELOW:
        return best
    weights = ((logits - logits[best]) / temperature).exp()
    likely = (weights >= _MIN_RELATIVE_PROBABILITY).nonzero()[:, 0]
    return int(likely[torch.multinomial(weights[likely], 1)])

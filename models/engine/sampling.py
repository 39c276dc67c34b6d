"""Choose the next token."""

from collections.abc import Callable
from dataclasses import dataclass

import torch

# Tokens this much less likely than the best are never drawn, so that heat varies the wording
# without letting in nonsense.
_MIN_RELATIVE_PROBABILITY = 0.05
_GREEDY_BELOW = 1e-3

# In logits. The penalty is for going on with a run of this many tokens as the reply did before.
_GROUNDING_BIAS = 1.0
_REPEAT_PENALTY = 3.0
_REPEAT_TOKENS = 3


@dataclass(frozen=True)
class Leaning:
    """Favours the tokens that begin or go on with a phrase, until the reply has said it once."""

    opening: list[int]
    """The phrase's tokens when it opens the reply."""
    later: list[int]
    """Its tokens after another word."""
    bias: float

    @classmethod
    def towards(cls, phrase: str, encode: Callable[[str], list[int]], bias: float) -> "Leaning":
        """A reply opens with a capital, unless the phrase may be code or a symbol, like len or pH."""
        first, _, rest = phrase.partition(" ")
        is_prose = rest and first.isalpha() and first.islower()
        return cls(encode(f"{first.capitalize()} {rest}" if is_prose else phrase), encode(f" {phrase}"), bias)

    def favoured(self, reply: list[int]) -> list[int]:
        spellings = (self.opening, self.later)
        if any(reply[n : n + len(ids)] == ids for ids in spellings for n in range(len(reply))):
            return []
        begun = [(n, ids[n]) for ids in spellings for n in range(1, len(ids)) if reply[-n:] == ids[:n]]
        if not begun:
            return self.later[:1] if reply else self.opening[:1]
        longest, _ = max(begun)
        return list({token for n, token in begun if n == longest})

    def applied(self, logits: torch.Tensor, reply: list[int]) -> torch.Tensor:
        leaning = logits.clone()
        leaning[self.favoured(reply)] += self.bias
        return leaning


@dataclass(frozen=True)
class Grounding:
    """Keeps a small model to the vocabulary of what it has read, and from saying the same thing twice."""

    read: list[int]
    """Distinct tokens."""

    def applied(self, logits: torch.Tensor, reply: list[int]) -> torch.Tensor:
        grounded, tail = logits.clone(), reply[-_REPEAT_TOKENS:]
        grounded[self.read] += _GROUNDING_BIAS
        starts = range(len(reply) - _REPEAT_TOKENS)
        repeating = {reply[n + _REPEAT_TOKENS] for n in starts if reply[n : n + _REPEAT_TOKENS] == tail}
        grounded[list(repeating)] -= _REPEAT_PENALTY
        return grounded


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

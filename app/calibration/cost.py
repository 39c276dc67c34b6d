"""How long a prompt takes to read."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

# Which of linear, quadratic and overhead a fit may use. A short or noisy curve supports fewer.
_FORMS = ((0, 1, 2), (0, 1), (0, 2), (0,))


@dataclass(frozen=True)
class PrefillCost:
    """From cold, n tokens take `overhead + linear * n + quadratic * n**2` seconds: weights, and attention."""

    linear: float
    quadratic: float = 0.0
    overhead: float = 0.0

    @classmethod
    def fit(cls, curve: Sequence[tuple[float, float]], doubling_tokens: int | None = None) -> "PrefillCost":
        """`curve` is pairs of tokens and seconds. Noise never makes a longer prompt come out faster.

        A curve that ends short of `doubling_tokens` shows too little of its bend, so that gives it.
        """
        tokens, seconds = np.array(curve, dtype=np.float64).T
        if doubling_tokens and tokens.max() < doubling_tokens:
            linear = float(np.median(seconds / (tokens + tokens**2 / (2 * doubling_tokens))))
            return cls(linear, linear / (2 * doubling_tokens))
        # Divided by the seconds, so that it is relative errors that are made small.
        terms = np.stack([tokens, tokens**2, np.ones_like(tokens)], axis=1) / seconds[:, None]
        fits = []
        for form in (form for form in _FORMS if len(form) < max(2, len(curve))):
            weights = np.zeros(3)
            weights[list(form)] = np.linalg.lstsq(terms[:, form], np.ones(len(curve)))[0]
            if weights[0] > 0 and (weights >= 0).all():
                fits.append((np.square(terms @ weights - 1).sum(), weights.tolist()))
        return cls(*min(fits)[1])

    def slowdown(self, depth_tokens: int) -> float:
        """How many times as long a token takes to read behind so many others."""
        return 1 + 2 * self.quadratic * depth_tokens / self.linear

    def seconds(self, tokens: int, cached_tokens: int = 0) -> float:
        fresh = self.linear * (tokens - cached_tokens) + self.quadratic * (tokens**2 - cached_tokens**2)
        return self.overhead + fresh

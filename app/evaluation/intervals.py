"""How sure a measured mean is."""

from collections.abc import Sequence

import numpy as np

from models.refrag.card import Estimate

_RESAMPLES = 4000


def estimate(values: Sequence[float]) -> Estimate:
    """The mean, with a seeded bootstrap interval."""
    return share(values, [1.0] * len(values))


def lead(values: Sequence[float], others: Sequence[float]) -> Estimate:
    """The mean of `values` less that of `others`, resampled in pairs: each place is one question."""
    return estimate([value - other for value, other in zip(values, others, strict=True)])


def share(parts: Sequence[float], wholes: Sequence[float]) -> Estimate:
    """The sum of `parts` over the sum of `wholes`, resampled in pairs."""
    pairs = np.array([parts, wholes], dtype=np.float64)
    generator = np.random.default_rng(0)
    sums = np.array(
        [pairs[:, generator.integers(len(parts), size=len(parts))].sum(1) for _ in range(_RESAMPLES)]
    )
    low, high = np.percentile(sums[:, 0] / sums[:, 1], [2.5, 97.5])
    return Estimate(mean=round(pairs[0].sum() / pairs[1].sum(), 6), low=round(low, 4), high=round(high, 4))

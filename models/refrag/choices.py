"""One question's candidates for expansion, and the budget that limits the choice."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

MOST_PICKS = 8


@dataclass(frozen=True)
class Choices:
    features: NDArray[np.float32]
    """[candidates, features]. The first is search's opinion, as a logit."""
    question: NDArray[np.float32]  # [width]
    candidates: NDArray[np.float32]  # [candidates, width]
    tokens: list[int]
    budget_tokens: int

    def within_budget(self, order: Iterable[int]) -> list[int]:
        """Take candidates in this order until one does not fit. The first is always taken."""
        picks: list[int] = []
        spent = 0
        for candidate in order:
            spent += self.tokens[candidate]
            if picks and (spent > self.budget_tokens or len(picks) == MOST_PICKS):
                break
            picks.append(candidate)
        return picks

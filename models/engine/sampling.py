"""Choose the next token."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import pad

# Tokens this much less likely than the best are never drawn, so that heat varies the wording
# without letting in nonsense.
_MIN_RELATIVE_PROBABILITY = 0.05
_GREEDY_BELOW = 1e-3
_CANDIDATES = 32
_GROUP = 64


@dataclass(frozen=True)
class Prediction:
    """What may follow one position. Only the likeliest tokens have left the model's device."""

    tokens: NDArray[np.int64]
    """The likeliest first. A NaN counts as the largest."""
    scores: NDArray[np.float32]
    """Their logits."""
    logits: Tensor  # [vocabulary]

    def sample(self, temperature: float) -> int:
        """A temperature of 0 is greedy."""
        if np.isnan(self.scores[0]):
            raise FloatingPointError("the model produced NaN logits")
        if temperature < _GREEDY_BELOW:
            return int(self.tokens[0])
        weights = np.exp((self.scores - self.scores[0]) / temperature)
        likely = torch.from_numpy(weights[weights >= _MIN_RELATIVE_PROBABILITY])
        return int(self.tokens[int(torch.multinomial(likely, 1))])

    def log_probs(self, tokens: Sequence[int]) -> tuple[float, ...]:
        return tuple(self.logits.log_softmax(-1)[list(tokens)].tolist()) if tokens else ()


def predictions_of(logits: Sequence[Tensor]) -> list[list[Prediction]]:
    """For each piece's [rows, vocabulary], one a row. A whole pass is ranked at once, on its device."""
    if not (predicting := [each for each in logits if len(each)]):
        return [[] for _ in logits]
    rows = torch.cat(predicting) if predicting[1:] else predicting[0]
    scores, tokens = (each.cpu().numpy() for each in _top(rows))
    found = map(Prediction, tokens, scores, rows)
    return [[next(found) for _ in range(len(each))] for each in logits]


def _top(logits: Tensor) -> tuple[Tensor, Tensor]:
    """As `topk`, but far quicker on a CPU: the best tokens lie in the groups with the best peaks."""
    count, spare = min(_CANDIDATES, logits.shape[1]), -logits.shape[1] % _GROUP
    groups = (pad(logits, (0, spare), value=-torch.inf) if spare else logits).unflatten(1, (-1, _GROUP))
    best = groups.amax(-1).topk(min(count, groups.shape[1])).indices  # [rows, groups]
    scores, places = groups.take_along_dim(best[..., None], dim=1).flatten(1).topk(count)
    return scores, best.gather(1, places // _GROUP) * _GROUP + places % _GROUP

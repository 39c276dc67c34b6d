"""A small network that chooses what to expand to text, seeing the question and the candidates."""

from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import nn

from models.refrag.choices import Choices

# Rewards are dear, so there are only hundreds of questions. A wider view would learn them by heart.
_VIEW_WIDTH = 4
_HIDDEN_WIDTH = 32


class Policy(nn.Module):
    """It starts out agreeing with search, and learns a correction."""

    def __init__(self, features: int, encoder_width: int) -> None:
        super().__init__()
        self.see_question = nn.Linear(encoder_width, _VIEW_WIDTH, bias=False)
        self.see_candidate = nn.Linear(encoder_width, _VIEW_WIDTH, bias=False)
        self.hidden = nn.Linear(features + 2 * _VIEW_WIDTH, _HIDDEN_WIDTH)
        self.correct = nn.Linear(_HIDDEN_WIDTH + features, 1, bias=False)
        nn.init.zeros_(self.correct.weight)

    @classmethod
    def load(cls, path: Path) -> "Policy":
        weights = load_file(path)
        features = weights["correct.weight"].shape[1] - _HIDDEN_WIDTH
        policy = cls(features, weights["see_question.weight"].shape[1])
        policy.load_state_dict(weights)
        return policy

    def forward(self, choices: Choices) -> torch.Tensor:
        """A logit for each candidate."""
        features = torch.tensor(choices.features)
        question = self.see_question(torch.tensor(choices.question)).expand(len(features), -1)
        seen = torch.cat([features, question, self.see_candidate(torch.tensor(choices.candidates))], dim=1)
        hidden = nn.functional.gelu(self.hidden(seen))
        correction: torch.Tensor = self.correct(torch.cat([hidden, features], dim=1))[:, 0]
        return features[:, 0] + correction

    @torch.no_grad()
    def choose(self, choices: Choices) -> list[int]:
        return choices.within_budget(self(choices).argsort(descending=True, stable=True).tolist())

"""Group-relative policy gradient with a clipped ratio, for picks made without replacement."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import torch

from models.refrag.choices import MOST_PICKS, Choices
from models.refrag.policy import Policy

_RATE = 3e-3
_VIEW_RATE = 1e-3
_UPDATES_PER_ROUND = 8
_CLIP = 0.2
# Added to a group's spread of rewards, so that one whose picks hardly mattered teaches little.
_REWARD_NOISE = 0.1


@dataclass(frozen=True)
class Group:
    """Several tries at one question."""

    choices: Choices
    orders: torch.Tensor
    """[tries, candidates]: each try's order of preference."""
    decisive: torch.Tensor
    """[tries, candidates]: true for the draws that shaped the picks, including the one that did not fit."""
    log_probs: torch.Tensor
    """[tries, candidates]: of each draw, under the policy that made it."""
    rewards: torch.Tensor  # [tries]


class PolicyLearner:
    def __init__(self, policy: Policy) -> None:
        self.policy = policy
        views = [policy.see_question.weight, policy.see_candidate.weight]
        rest = [*policy.hidden.parameters(), *policy.correct.parameters()]
        groups: list[dict[str, Any]] = [{"params": views, "lr": _VIEW_RATE}, {"params": rest, "lr": _RATE}]
        self._optimizer = torch.optim.AdamW(groups)

    @torch.no_grad()
    def try_out(
        self, choices: Choices, tries: int, reward: Callable[[list[list[int]]], list[float]], seed: int
    ) -> Group:
        """`reward` takes each try's picks, and returns what each was worth."""
        logits = self.policy(choices)
        # Sorting logits under Gumbel noise is the same as drawing one by one without replacement.
        noise = torch.empty(tries, len(logits)).exponential_(generator=torch.Generator().manual_seed(seed))
        orders = (logits - noise.log()).argsort(dim=1, descending=True)
        picks = [choices.within_budget(order) for order in orders.tolist()]
        draws = torch.tensor([min(len(picked) + 1, MOST_PICKS) for picked in picks])
        decisive = torch.arange(len(logits)) < draws[:, None]
        return Group(choices, orders, decisive, _log_probs(logits, orders), torch.tensor(reward(picks)))

    def learn(self, groups: Sequence[Group]) -> None:
        """Raises `FloatingPointError` rather than learn from a NaN."""
        for _ in range(_UPDATES_PER_ROUND):
            loss = -torch.stack([self._objective(group) for group in groups]).mean()
            if not loss.isfinite():
                raise FloatingPointError("the policy's loss is NaN or infinite")
            self._optimizer.zero_grad()
            loss.backward()
            self._optimizer.step()

    def state_dict(self) -> dict[str, Any]:
        return {"weights": self.policy.state_dict(), "optimizer": self._optimizer.state_dict()}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self.policy.load_state_dict(state["weights"])
        self._optimizer.load_state_dict(state["optimizer"])

    def _objective(self, group: Group) -> torch.Tensor:
        advantages = ((group.rewards - group.rewards.mean()) / (group.rewards.std() + _REWARD_NOISE))[:, None]
        ratios = (_log_probs(self.policy(group.choices), group.orders) - group.log_probs).exp()
        gains = torch.minimum(ratios * advantages, ratios.clamp(1 - _CLIP, 1 + _CLIP) * advantages)
        return (gains * group.decisive).sum(dim=1).mean()


def _log_probs(logits: torch.Tensor, orders: torch.Tensor) -> torch.Tensor:
    """Of each draw, among the candidates that were still left."""
    ordered = logits[orders]
    return ordered - ordered.flip(1).logcumsumexp(dim=1).flip(1)

"""Map a chunk's token states, and an encoder's view of it, to one vector in the decoder's input space."""

import math

import torch
from torch import nn

# The rank at which a token gets half weight.
_HALF_WEIGHT_RANK = 1000
_POOLS = 4
_MLP_WIDTH = 768
_SINGLED_OUT = 8.0
# A vector this much larger than a token's state is still legible after the first layers have added to it.
_STARTING_GAIN = 3.0
# The best trade, for Granite, between telling what a chunk says and leaving answers as they were.
_SHARE_OF_AN_EMBEDDING, _MEAN_EMBEDDINGS = 0.65, 1.3


class Projector(nn.Module):
    """Several weighted means of the chunk's token states, mixed, plus a learned correction.

    A new one is of no use until it is given saved weights, or one of the two `start_` methods is called.
    """

    def __init__(self, hidden: int, encoder_width: int, k: int) -> None:
        super().__init__()
        self.k = k
        self.centre = nn.Buffer(torch.zeros(hidden))
        self.spread = nn.Buffer(torch.ones(hidden))

        # The pools begin as: the rare words, the last token, the one before it, and the late rare words.
        self.rarity_weight = nn.Parameter(torch.tensor([1.0, 0.0, 0.0, 1.0]))
        place_bias = torch.zeros(k, _POOLS)
        place_bias[-1, 1] = place_bias[-2, 2] = _SINGLED_OUT
        place_bias[:, 3] = torch.linspace(-4, 0, k)
        self.place_bias = nn.Parameter(place_bias)
        self.token_score = nn.Parameter(torch.zeros(hidden, _POOLS))

        self.mix = nn.Parameter(torch.zeros(_POOLS))
        self.centre_weight = nn.Parameter(torch.zeros(()))
        self.log_gain = nn.Parameter(torch.zeros(()))
        self.shortcut = nn.Linear(_POOLS * hidden, hidden, bias=False)
        self.expand = nn.Linear(_POOLS * hidden + encoder_width, _MLP_WIDTH)
        self.contract = nn.Linear(_MLP_WIDTH, hidden)
        for parameter in (self.shortcut.weight, self.contract.weight, self.contract.bias):
            nn.init.zeros_(parameter)

    @torch.no_grad()
    def start_from_embeddings(self, table: torch.Tensor) -> None:
        """Become harmless without training. `table` is [vocabulary, hidden].

        A plain mean of embeddings is dominated by what all tokens share, and wrecks the decoder's
        output. Centred, weighted by rarity and rescaled, it looks enough like a token to leave it fluent.
        """
        usual_norm = torch.linalg.vector_norm(table, dim=1, dtype=torch.float32).median()
        self.centre.copy_(table.mean(dim=0, dtype=torch.float32))
        self.spread.fill_(usual_norm * table.shape[1] ** -0.5)
        self.mix[0] = 1

    @torch.no_grad()
    def start_from_states(self, ids: torch.Tensor, states: torch.Tensor) -> None:
        """Become a good start for training: the rare words plus the last token, at a legible size.

        `ids`, [tokens], and their `states`, [tokens, hidden], are a sample of real text.
        """
        weights = _log_rarity(ids).softmax(dim=0)
        self.centre.copy_(weights @ states)
        self.spread.copy_((weights @ (states - self.centre).square()).sqrt().clamp(min=1e-6))
        self.mix[:2] = 1
        self.centre_weight.fill_(1)
        self.log_gain.fill_(math.log(_STARTING_GAIN))

    @torch.no_grad()
    def move_among(self, table: torch.Tensor) -> None:
        """Make that start look like the embeddings in `table`, for a decoder that multiplies its input.

        What all states share would be multiplied too, and a few dozen such vectors wreck every answer.
        """
        usual_norm = torch.linalg.vector_norm(table, dim=1).median()
        gain = _SHARE_OF_AN_EMBEDDING * usual_norm / (self.mix.norm() * self.spread.norm())
        self.log_gain.copy_(gain.log())
        self.centre_weight.zero_()
        self.contract.bias.copy_(_MEAN_EMBEDDINGS * table.mean(dim=0) / (gain * self.spread))

    def forward(self, ids: torch.Tensor, states: torch.Tensor, encoded: torch.Tensor) -> torch.Tensor:
        """ids: [chunks, k], negative where padded on the left; states: [chunks, k, hidden];
        encoded: [chunks, encoder_width]. Returns [chunks, hidden].
        """
        tokens = (states - self.centre) / self.spread
        scores = _log_rarity(ids.clamp(min=0)).unsqueeze(-1) * self.rarity_weight + self.place_bias
        scores = scores + tokens @ self.token_score * tokens.shape[-1] ** -0.5  # [chunks, k, pools]
        weights = scores.masked_fill(ids.unsqueeze(-1) < 0, -torch.inf).softmax(dim=1)
        pools = _unit_variance(torch.einsum("ckp,ckh->cph", weights, tokens))
        joined = pools.flatten(1)  # [chunks, pools * hidden]
        features = nn.functional.gelu(self.expand(torch.cat([joined, _unit_variance(encoded)], dim=-1)))
        vectors: torch.Tensor = self.mix @ pools + self.shortcut(joined) + self.contract(features)
        return self.log_gain.exp() * (vectors * self.spread + self.centre_weight * self.centre)


def _log_rarity(ids: torch.Tensor) -> torch.Tensor:
    """Subword vocabularies are numbered roughly by falling frequency, so an id stands in for a rank."""
    return torch.log((ids + 1) / (ids + 1 + _HALF_WEIGHT_RANK))


def _unit_variance(vectors: torch.Tensor) -> torch.Tensor:
    return nn.functional.rms_norm(vectors, vectors.shape[-1:], eps=1e-12)

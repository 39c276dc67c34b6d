"""Map a chunk of tokens, and an encoder's view of it, to one vector in the decoder's input space."""

import torch
from torch import nn

# The rank at which a token gets half weight.
_HALF_WEIGHT_RANK = 1000


class Projector(nn.Module):
    """Rarity-weighted pooling of the decoder's own embeddings, plus a learned correction.

    A plain mean of embeddings is dominated by what all tokens share, and wrecks the decoder's
    output. Centred, weighted and rescaled, it looks enough like a token to leave it fluent. The
    correction starts at zero, so training begins from there.
    """

    table: torch.Tensor

    def __init__(self, embedding_table: torch.Tensor, encoder_width: int) -> None:
        """`embedding_table` is [vocabulary, hidden], as the decoder's first layer receives it."""
        super().__init__()
        vocabulary, hidden = embedding_table.shape
        self.register_buffer("table", embedding_table, persistent=False)
        self.centre = nn.Buffer(embedding_table.mean(dim=0, dtype=torch.float32))
        self.usual_norm = nn.Buffer(
            torch.linalg.vector_norm(embedding_table, dim=1, dtype=torch.float32).median()
        )
        # Subword vocabularies are numbered roughly by falling frequency, so an id stands in for a
        # rank, and Zipf's law for a corpus.
        rank = torch.arange(1, vocabulary + 1, dtype=torch.float32)
        self.log_rarity = nn.Parameter(torch.log(rank / (rank + _HALF_WEIGHT_RANK)))
        output = nn.Linear(hidden, hidden)
        nn.init.zeros_(output.weight)
        nn.init.zeros_(output.bias)
        self.correction = nn.Sequential(nn.Linear(hidden + encoder_width, hidden), nn.GELU(), output)

    def forward(self, ids: torch.Tensor, mask: torch.Tensor, encoded: torch.Tensor) -> torch.Tensor:
        """ids, mask: [chunks, k]; encoded: [chunks, encoder_width]. Returns [chunks, hidden]."""
        weights = self.log_rarity[ids].exp() * mask  # [chunks, k]
        pooled = torch.einsum("ck,ckh->ch", weights, self.table[ids].float() - self.centre)
        direction = nn.functional.normalize(pooled, dim=-1)
        correction: torch.Tensor = self.correction(torch.cat([direction, encoded], dim=-1))
        return self.usual_norm * (direction + correction)

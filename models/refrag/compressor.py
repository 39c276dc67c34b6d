"""Text in, chunk vectors out: tokenizer, decoder stem, chunk encoder and projector joined up."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.torch import load_file

from models.chat import ChatTokenizer
from models.devices import using
from models.encoders import TextEmbedder
from models.hub import ModelFiles
from models.refrag.adapter import Adapter
from models.refrag.projector import Projector
from models.refrag.stem import Stem
from models.threads import briefly_computing

Chunk = tuple[int, ...]
"""Up to k of the decoder's tokens, which become one vector."""


def chunked(ids: Sequence[int], k: int) -> list[Chunk]:
    """The last may be shorter."""
    return [tuple(ids[start : start + k]) for start in range(0, len(ids), k)]


class Compressor:
    def __init__(self, tokenizer: ChatTokenizer, stem: Stem, encoder: TextEmbedder, k: int) -> None:
        """Its projector is new: load weights into it, or call `start`."""
        self._tokenizer = tokenizer
        self._stem = stem
        self._encoder = encoder
        self._newline = tokenizer.encode("\n")[-1]
        self.width = stem.width
        self.projector = Projector(stem.width, encoder.width, k).to(encoder.device)

    @classmethod
    @briefly_computing()
    def load(cls, adapter: Adapter, decoder: ModelFiles, encoder: TextEmbedder) -> "Compressor":
        card = adapter.card
        with using(encoder.device):
            stem = Stem(decoder, card.stem_layers, encoder.device)
            compressor = cls(ChatTokenizer(decoder), stem, encoder, card.k)
            if card.weights:
                compressor.projector.load_state_dict(load_file(adapter.weights_file("projector")))
            else:
                compressor.start()
        return compressor

    def start(self, sample: Sequence[Chunk] = ()) -> None:
        """Set the projector to its untrained state. A stem with layers needs a `sample` of real text."""
        if self._stem.layers:
            ids, states = self._read(sample)
            self.projector.start_from_states(ids[ids >= 0], states[ids >= 0])
            if self._stem.multiplies_input:
                self.projector.move_among(self._stem.embeddings.weight.float())
        else:
            vocabulary = torch.arange(self._stem.embeddings.num_embeddings, device=self._encoder.device)
            self.projector.start_from_embeddings(self._stem.states(vocabulary))

    def chunk(self, text: str) -> list[Chunk]:
        return chunked(self._tokenizer.encode(text), self.projector.k)

    def project(self, chunks: Sequence[Chunk]) -> torch.Tensor:
        """[len(chunks), width], with gradients. A vector does not depend on the rest of its batch."""
        encoded = torch.from_numpy(self._encoder.embed([self._tokenizer.decode(chunk) for chunk in chunks]))
        vectors: torch.Tensor = self.projector(*self._read(chunks), encoded.to(self._encoder.device))
        return vectors

    @briefly_computing()
    @torch.inference_mode()
    def compress(self, chunks: Sequence[Chunk]) -> NDArray[np.float16]:
        """`project`, as it is stored."""
        with using(self._encoder.device):
            return self.project(chunks).half().cpu().numpy()

    def _read(self, chunks: Sequence[Chunk]) -> tuple[torch.Tensor, torch.Tensor]:
        """The ids, [chunks, k], negative where padded, and their states, [chunks, k, width]."""
        # Every chunk follows at least one newline, as a decoder treats its first position unlike any other.
        rows = [[-1] * (self.projector.k + 1 - len(chunk)) + list(chunk) for chunk in chunks]
        ids = torch.tensor(rows, device=self._encoder.device)
        return ids[:, 1:], self._stem.states(ids.masked_fill(ids < 0, self._newline))[:, 1:]

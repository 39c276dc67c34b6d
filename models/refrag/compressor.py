"""Text in, chunk vectors out: tokenizer, chunk encoder and projector joined up."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn.utils.rnn import pad_sequence

from models.chat import ChatTokenizer
from models.encoders import TextEmbedder
from models.refrag.projector import Projector


class Compressor:
    def __init__(self, tokenizer: ChatTokenizer, encoder: TextEmbedder, projector: Projector, k: int) -> None:
        self._tokenizer = tokenizer
        self._encoder = encoder
        self._projector = projector.to(encoder.device).eval()
        self._k = k
        self.width = projector.table.shape[1]

    def chunk(self, text: str) -> list[list[int]]:
        """Runs of k decoder tokens. The last may be shorter."""
        ids = self._tokenizer.encode(text)
        return [ids[start : start + self._k] for start in range(0, len(ids), self._k)]

    @torch.inference_mode()
    def compress(self, chunks: Sequence[list[int]]) -> NDArray[np.float16]:
        """[len(chunks), width]. A vector does not depend on the rest of its batch."""
        device = self._encoder.device
        encoded = torch.from_numpy(self._encoder.embed([self._tokenizer.decode(chunk) for chunk in chunks]))
        ids = pad_sequence([torch.tensor(chunk) for chunk in chunks], batch_first=True)  # [chunks, k]
        mask = torch.arange(ids.shape[1]) < torch.tensor([len(chunk) for chunk in chunks]).unsqueeze(1)
        vectors: torch.Tensor = self._projector(ids.to(device), mask.to(device), encoded.to(device))
        return vectors.half().cpu().numpy()

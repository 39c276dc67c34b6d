"""A whole prompt as vectors, for a server that cannot take tokens and vectors together."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import AutoConfig

from models.chat import ChatTokenizer
from models.hub import ModelFiles
from models.messages import Message, Vectors
from models.refrag.stem import Stem


class PromptEmbedder:
    """The embeddings are loaded when they are first needed."""

    def __init__(self, files: ModelFiles) -> None:
        self._files = files
        self._tokenizer = ChatTokenizer(files)
        self.width: int = AutoConfig.from_pretrained(files.folder).get_text_config(decoder=True).hidden_size

    def embed(self, prefix: Sequence[Message], turns: Sequence[Message]) -> NDArray[np.float32]:
        """[positions, width]"""
        segments = self._tokenizer.encode_prefix(prefix) + self._tokenizer.encode_suffix(prefix, turns)
        rows = [
            s.rows if isinstance(s, Vectors) else self._stem.states(torch.tensor(s)).numpy() for s in segments
        ]
        return np.concatenate(rows, dtype=np.float32)

    @cached_property
    def _stem(self) -> Stem:
        return Stem(self._files, layers=0, device=torch.device("cpu"))

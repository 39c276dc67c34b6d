"""Text and vectors as one run of vectors, for a server that cannot take them side by side as they are."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import AutoConfig

from models.chat import ChatTokenizer
from models.engine.fused.layers import input_scale
from models.hub import ModelFiles
from models.messages import Message, Part, Segment, Vectors
from models.refrag.stem import Stem


class PromptEmbedder:
    """The embeddings are loaded when they are first needed."""

    def __init__(self, files: ModelFiles) -> None:
        self._files = files
        self._tokenizer = ChatTokenizer(files)
        config = AutoConfig.from_pretrained(files.folder).get_text_config(decoder=True)
        self.width: int = config.hidden_size
        self.model_type: str = config.model_type
        self.multiplier = input_scale(config)
        """What the model multiplies its input by. The rows that are given here have not been."""

    def prompt(self, prefix: Sequence[Message], turns: Sequence[Message]) -> NDArray[np.float32]:
        """In the chat template, as [positions, width]."""
        return self._rows(
            self._tokenizer.encode_prefix(prefix) + self._tokenizer.encode_suffix(prefix, turns)
        )

    def parts(self, parts: Sequence[Part]) -> NDArray[np.float32]:
        """Some of one message, as [positions, width]."""
        segments: list[Segment] = []
        text = ""
        for part in parts:
            if isinstance(part, Vectors):
                segments += [self._tokenizer.encode(text), part]
            text = "" if isinstance(part, Vectors) else text + str(part)
        return self._rows([*segments, self._tokenizer.encode(text)])

    def _rows(self, segments: Sequence[Segment]) -> NDArray[np.float32]:
        rows = [
            s.rows if isinstance(s, Vectors) else self._stem.states(torch.tensor(s)).numpy()
            for s in segments
            if len(s)
        ]
        return np.concatenate(rows, dtype=np.float32)

    @cached_property
    def _stem(self) -> Stem:
        return Stem(self._files, layers=0, device=torch.device("cpu"))

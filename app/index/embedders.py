"""Load embedders when they are first needed, and once."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol

import numpy as np
from numpy.typing import NDArray

from app.runtime.helper_models import LOADING_TURN
from models.hub import ModelFiles
from models.precision import Precision

if TYPE_CHECKING:
    from models.encoders import TextEmbedder


class Embedder(Protocol):
    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]: ...


class Embedders:
    def __init__(self, device: str, precision: Precision) -> None:
        self._device = device
        self._precision = precision
        self._loaded: dict[str, TextEmbedder] = {}

    def get(self, files: ModelFiles) -> "TextEmbedder":
        # Here, not at the top: these bring in torch.
        from models.devices import pick_device
        from models.encoders import TextEmbedder

        if files.fingerprint not in self._loaded:
            with LOADING_TURN:
                if files.fingerprint not in self._loaded:
                    device = pick_device(self._device)
                    self._loaded[files.fingerprint] = TextEmbedder(files, device, self._precision)
        return self._loaded[files.fingerprint]

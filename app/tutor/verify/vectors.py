"""Embed each sentence once, since a class asks about the same pages."""

import threading
from collections import OrderedDict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from app.index.embedders import Embedder
from app.tutor.verify.unchecked import Unchecked, UncheckedError
from models.errors import ModelError

_REMEMBERED = 4096


class RememberedVectors:
    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder
        self._known = OrderedDict[str, NDArray[np.float32]]()
        self._lock = threading.Lock()

    def __call__(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """Unit vectors, [len(texts), width]. Raises `UncheckedError`."""
        with self._lock:
            if new := [text for text in dict.fromkeys(texts) if text not in self._known]:
                try:
                    self._known.update(zip(new, self._embedder.embed(new), strict=True))
                except ModelError as error:
                    raise UncheckedError(Unchecked.BROKEN) from error
            vectors = np.stack([self._known[text] for text in texts])
            for text in texts:
                self._known.move_to_end(text)
            while len(self._known) > _REMEMBERED:
                self._known.popitem(last=False)
            return vectors

"""Count a remote model's tokens: by its server, else by its tokenizer, else by a cautious estimate."""

import math
import re
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache

from app.decoders.remote.service import Service
from app.errors import BusyError, DecoderError

ESTIMATE_VERSION = "estimate1"
"""Change it with `estimate_tokens`, and stored counts are made again."""

# Runs of up to five letters, each digit and sign, and line breaks. Common tokenizers make fewer tokens
# than this of English prose, and about as many of code and numbers.
_PIECE = re.compile(r"[A-Za-z]{1,5}|\n|[ \t]{2,8}|[!-~]")
_BYTES_PER_TOKEN_BEYOND_ASCII = 2
_PROMPTS_REMEMBERED = 16
_SHORTEST_TELLING_PROMPT = 200
_MARGIN = 1.03
# Each question counts its conversation's turns again, and each count is a request.
_COUNTS_REMEMBERED = 1024
_LONGEST_REMEMBERED_CHARS = 4000


def estimate_tokens(text: str) -> int:
    other_bytes = len(text.encode(errors="replace")) - len(text.encode("ascii", errors="ignore"))
    return len(_PIECE.findall(text)) + math.ceil(other_bytes / _BYTES_PER_TOKEN_BEYOND_ASCII)


class Counter:
    def __init__(self, service: Service, tokenizer: Callable[[str], int] | None) -> None:
        self._service = service
        self._tokenizer = tokenizer
        self.exact = service.counts_tokens or tokenizer is not None
        self._ratios: deque[float] = deque(maxlen=_PROMPTS_REMEMBERED)
        self._remembered = lru_cache(_COUNTS_REMEMBERED)(service.count)

    @property
    def scale(self) -> float:
        """What turns a `count` into the model's tokens. It errs high: the worst of the recent prompts."""
        return _MARGIN * max(self._ratios) if self._ratios else 1.0

    def count(self, model: str, text: str) -> int:
        if self._service.counts_tokens:
            # If the server is down, it is the question that should say so, not its arithmetic.
            with suppress(BusyError, DecoderError):
                short = len(text) <= _LONGEST_REMEMBERED_CHARS
                return self._remembered(model, text) if short else self._service.count(model, text)
        return self._tokenizer(text) if self._tokenizer else estimate_tokens(text)

    def correct(self, counted: int, real: int) -> None:
        """Learn from a prompt whose real size the server told."""
        if not self.exact and counted >= _SHORTEST_TELLING_PROMPT:
            self._ratios.append(real / counted)

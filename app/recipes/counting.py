"""How a page's tokens are counted, so that a server and a worker agree."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial

from app.decoders.remote.counting import ESTIMATE_VERSION, estimate_tokens
from app.decoders.remote.service import Service
from models.hub import ModelFiles, TokenizerFile


@dataclass(frozen=True)
class PageCounter:
    fingerprint: str
    count: Callable[[str], int]

    @classmethod
    def embedded(cls, decoder: ModelFiles) -> "PageCounter":
        @cache
        def load() -> Callable[[str], int]:
            from models.chat import ChatTokenizer

            return ChatTokenizer(decoder).count

        return cls(decoder.fingerprint, lambda text: load()(text))

    @classmethod
    def remote(cls, service: Service, tokenizer: TokenizerFile | None) -> "PageCounter":
        if service.counts_tokens:
            model = service.describe().model
            return cls(service.fingerprint(model), partial(service.count, model))
        return cls(tokenizer.fingerprint, tokenizer) if tokenizer else ESTIMATE


ESTIMATE = PageCounter(ESTIMATE_VERSION, estimate_tokens)

"""Name what each stage's output is made with, so that a server and a worker agree on what is stale."""

import hashlib
from functools import cached_property

from app.decoders.remote.service import Service
from app.library.adapters import find_adapters
from app.library.counting import PageCounter
from app.library.tables import StageName
from app.search import lexical
from app.settings import Settings
from models.hub import ModelFiles, TokenizerFile, locate
from models.refrag.adapter import Adapter

TEXT_VERSION = "pdf1"
"""Change it when pages or passages would come out differently, and every book is read again."""


class Recipes:
    """Models are located, and downloaded if need be, on first use."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    @cached_property
    def decoder(self) -> ModelFiles:
        """The embedded one."""
        return locate(self._settings.model)

    @cached_property
    def service(self) -> Service | None:
        """What serves in its place, if anything does."""
        return Service.find(self._settings.llm) if self._settings.llm else None

    @cached_property
    def tokenizer(self) -> TokenizerFile | None:
        return TokenizerFile(self._settings.tokenizer) if self._settings.tokenizer else None

    @cached_property
    def page_counter(self) -> PageCounter:
        if self.service:
            return PageCounter.remote(self.service, self.tokenizer)
        return PageCounter.embedded(self.decoder)

    @cached_property
    def refrag_decoder(self) -> ModelFiles | None:
        """The model that is sent vectors. None if it is on a server, and its files were not named."""
        settings = self._settings
        if not settings.llm_url and not settings.refrag_url:
            return self.decoder
        return locate(settings.refrag_weights) if settings.refrag_weights else None

    @cached_property
    def embedder(self) -> ModelFiles:
        return locate(self._settings.embedder)

    @cached_property
    def reranker(self) -> ModelFiles:
        return locate(self._settings.reranker)

    @cached_property
    def chunk_encoder(self) -> ModelFiles:
        return locate(self._settings.chunk_encoder)

    @cached_property
    def adapters(self) -> list[Adapter]:
        """Smallest k first. Empty when the refrag path is off."""
        if self._settings.refrag == "off" or self.refrag_decoder is None:
            return []
        return find_adapters(self._settings, self.refrag_decoder, self.chunk_encoder)

    def refresh(self) -> None:
        """A server may have been restarted with another model, whose tokens are not the last one's."""
        if self.service:
            self.page_counter = PageCounter.remote(self.service, self.tokenizer)

    def close(self) -> None:
        if service := vars(self).get("service"):
            service.close()

    def of(self, stage: StageName) -> str | None:
        """None for a stage that is switched off."""
        match stage:
            case StageName.TEXT:
                return TEXT_VERSION
            case StageName.TOKENS:
                return f"{TEXT_VERSION}-{self.page_counter.fingerprint}"
            case StageName.LEXICAL:
                return f"{TEXT_VERSION}-{lexical.VERSION}"
            case StageName.DENSE:
                return f"{TEXT_VERSION}-{self.embedder.fingerprint}"
            case StageName.REFRAG:
                joined = " ".join(sorted(adapter.card.fingerprint for adapter in self.adapters))
                return (
                    f"{TEXT_VERSION}-{hashlib.sha256(joined.encode()).hexdigest()[:16]}" if joined else None
                )

"""Name what each stage's output is made with, so that a server and a worker agree on what is stale."""

import hashlib
from functools import cached_property

from app.library.adapters import find_adapters
from app.library.tables import StageName
from app.search import lexical
from app.settings import Settings
from models.hub import ModelFiles, locate
from models.refrag.adapter import Adapter

TEXT_VERSION = "pdf1"
"""Change it when pages or passages would come out differently, and every book is read again."""


class Recipes:
    """Models are located, and downloaded if need be, on first use."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    @cached_property
    def decoder(self) -> ModelFiles:
        return locate(self._settings.model)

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
        if self._settings.refrag == "off":
            return []
        return find_adapters(self._settings, self.decoder, self.chunk_encoder)

    def of(self, stage: StageName) -> str | None:
        """None for a stage that is switched off."""
        match stage:
            case StageName.TEXT:
                return TEXT_VERSION
            case StageName.TOKENS:
                return f"{TEXT_VERSION}-{self.decoder.fingerprint}"
            case StageName.LEXICAL:
                return f"{TEXT_VERSION}-{lexical.VERSION}"
            case StageName.DENSE:
                return f"{TEXT_VERSION}-{self.embedder.fingerprint}"
            case StageName.REFRAG:
                joined = " ".join(sorted(adapter.card.fingerprint for adapter in self.adapters))
                return (
                    f"{TEXT_VERSION}-{hashlib.sha256(joined.encode()).hexdigest()[:16]}" if joined else None
                )

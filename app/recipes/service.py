"""Name what each stage's output is made with, so that a server and a worker agree on what is stale."""

from functools import cached_property

from app.decoders.picking import locate_decoder
from app.decoders.remote.service import Service
from app.index import lexical
from app.library.kinds import ENGLISH, BookFormat
from app.library.pdf.tesseract import find_engine
from app.library.reading.document import OcrEngine
from app.library.saving import digest
from app.library.tables import Book, StageName
from app.recipes.adapters import find_adapters
from app.recipes.counting import PageCounter
from app.settings import Settings
from models.hub import ModelFiles, TokenizerFile, locate
from models.refrag.adapter import Adapter

TEXT_VERSION = "text3"
"""Change it when pages or passages would come out differently, and every book is read again."""


class Recipes:
    """Models are located, and downloaded if need be, on first use."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    @cached_property
    def decoder(self) -> ModelFiles:
        """The embedded one."""
        return locate_decoder(self._settings)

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
    def multilingual_embedder(self) -> ModelFiles:
        return locate(self._settings.multilingual_embedder)

    @cached_property
    def ocr(self) -> OcrEngine | None:
        settings = self._settings
        return None if settings.ocr == "off" else find_engine(settings.ocr, settings.ocr_languages)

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

    def embedder_for(self, book: Book) -> ModelFiles:
        """The multilingual one is four times the size and weaker in English, so it is not the only one."""
        return self.embedder if book.language == ENGLISH else self.multilingual_embedder

    def of(self, stage: StageName, book: Book) -> str | None:
        """None for a stage that is switched off."""
        match stage:
            case StageName.TEXT:
                ocr = None if book.format == BookFormat.TEXT else self.ocr
                return f"{TEXT_VERSION}-{digest([ocr.version, *ocr.languages])}" if ocr else TEXT_VERSION
            case StageName.TOKENS:
                return f"{book.text_key}-{self.page_counter.fingerprint}"
            case StageName.LEXICAL:
                return f"{book.text_key}-{lexical.VERSION}"
            case StageName.DENSE:
                return f"{book.text_key}-{self.embedder_for(book).fingerprint}"
            case StageName.REFRAG:
                fingerprints = sorted(adapter.card.fingerprint for adapter in self.adapters)
                return f"{book.text_key}-{digest(fingerprints)}" if fingerprints else None

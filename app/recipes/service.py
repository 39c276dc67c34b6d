"""Name what each stage's output is made with, so that a server and a worker agree on what is stale."""

from functools import cached_property
from typing import Literal

from app.decoders.picking import Pick, pick_decoder
from app.decoders.remote.service import Service
from app.index import lexical
from app.library.kinds import ENGLISH, BookFormat
from app.library.pdf.tesseract import find_engine
from app.library.reading.document import OcrEngine
from app.library.reading.libreoffice import find_libreoffice
from app.library.saving import digest
from app.library.tables import VECTORS_WANTED, Book, StageName
from app.recipes.adapters import can_serve, find_adapters
from app.recipes.counting import ESTIMATE, PageCounter
from app.search import word_index
from app.settings import Settings
from models.catalogue import hub_name
from models.hub import ModelFiles, TokenizerFile, locate
from models.refrag.adapter import Adapter

TEXT_VERSION = "text4"
"""Change it when pages or passages would come out differently, and every book is read again."""


class Recipes:
    """Models are located, and downloaded if need be, on first use."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.awaited: set[Literal["embedder", "decoder"]] = set()
        """The models that a starting process is still getting. `of` never waits for these."""

    @cached_property
    def pick(self) -> Pick:
        """What to run in this process, if no model's server is set."""
        return pick_decoder(self._settings)

    @cached_property
    def decoder(self) -> ModelFiles:
        """The embedded one. Raises `DecoderError` if this machine has no room for one."""
        return locate(self.pick.name)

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
        return PageCounter.embedded(self.decoder) if self.pick.model else ESTIMATE

    @property
    def ingest_counter(self) -> PageCounter:
        """It estimates until the decoder is here, so that a new book can be opened meanwhile."""
        return ESTIMATE if "decoder" in self.awaited else self.page_counter

    @cached_property
    def refrag_decoder(self) -> ModelFiles | None:
        """The model that is sent vectors. None if there is none, or a server has it and it was not named."""
        settings = self._settings
        if not settings.llm_url and not settings.refrag_url:
            return self.decoder if self.pick.model else None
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
    def libreoffice(self) -> str | None:
        return find_libreoffice(self._settings.libreoffice)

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

    def names_for_decoding(self) -> list[str]:
        """The hub names or folders of what `decoder` and `adapters` will locate, the largest last."""
        settings = self._settings
        embedded = [self.pick.name] if not settings.llm_url and self.pick.model else []
        takes_vectors = embedded
        if settings.llm_url or settings.refrag_url:
            takes_vectors = [hub_name(settings.refrag_weights)] if settings.refrag_weights else []
        refrag = (
            [settings.chunk_encoder, *takes_vectors] if takes_vectors and settings.refrag != "off" else []
        )
        return refrag + embedded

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

    def must_wait(self, stage: StageName, book: Book) -> bool:
        """Whether the stage needs a model that is awaited."""
        if stage == StageName.DENSE and book.language == ENGLISH:
            return "embedder" in self.awaited
        return stage in (StageName.DENSE, StageName.REFRAG) and "decoder" in self.awaited

    def can_judge(self, stage: StageName, book: Book) -> bool:
        """Whether this process knows enough to call the stage's output stale.

        One with no decoder leaves alone what depends on a decoder, since the library's other machines may
        have one. They replace its estimates, and it never replaces their counts.
        """
        if stage in (StageName.TOKENS, StageName.REFRAG):
            return "decoder" not in self.awaited and bool(self._settings.llm_url or self.pick.model)
        return not self.must_wait(stage, book)

    def of(self, stage: StageName, book: Book) -> str | None:
        """None for a stage that has nothing to make, or that must wait."""
        if self.must_wait(stage, book):
            return None
        match stage:
            case StageName.TEXT:
                ocr = None if book.format == BookFormat.TEXT else self.ocr
                text = f"{TEXT_VERSION}-{digest([ocr.version, *ocr.languages])}" if ocr else TEXT_VERSION
                return f"{text}-drawn" if book.format == BookFormat.SLIDES and self.libreoffice else text
            case StageName.TOKENS:
                return f"{book.text_key}-{self.ingest_counter.fingerprint}"
            case StageName.LEXICAL:
                return f"{book.text_key}-{lexical.VERSION}-{word_index.VERSION}"
            case StageName.DENSE:
                return f"{book.text_key}-{self.embedder_for(book).fingerprint}"
            case StageName.REFRAG:
                return self._of_vectors(book)

    def _of_vectors(self, book: Book) -> str | None:
        """Vectors take minutes, so they are made only if they would serve or were asked for."""
        if not self.adapters:
            return None
        recipe = f"{book.text_key}-{digest(sorted(adapter.card.fingerprint for adapter in self.adapters))}"
        wanted = self._settings.refrag == "always" or book.stage(StageName.REFRAG).recipe in (
            VECTORS_WANTED,
            recipe,
        )
        return recipe if wanted or any(can_serve(a.card, self._settings) for a in self.adapters) else None

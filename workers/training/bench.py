"""The models that training needs, loaded once."""

from collections.abc import Sequence
from functools import cached_property

from app.errors import InvalidInputError
from app.recipes.service import Recipes
from app.retrieval.evidence import EvidenceFinder
from app.retrieval.extraction import open_extractor
from app.tutor.methods.framing import Framing
from app.tutor.methods.guided import prompts
from models.chat import ChatTokenizer
from models.devices import pick_device
from models.encoders import CrossEncoder, TextEmbedder
from models.precision import Precision
from models.refrag.compressor import Chunk, Compressor
from models.refrag.stem import Stem
from models.refrag.training.reader import Reader
from workers.training.template import Template


class Bench:
    def __init__(
        self,
        recipes: Recipes,
        device: str,
        extractor: str = "off",
        framing: Framing = prompts.FRAMING,
        precision: Precision = "half",
    ) -> None:
        if recipes.refrag_decoder is None:
            raise InvalidInputError(
                "Training needs the served model's files. Name them in BOOKWARM_REFRAG_WEIGHTS."
            )
        self.recipes = recipes
        self._extractor = extractor
        self.decoder = recipes.refrag_decoder
        self._device = pick_device(device)
        self.tokenizer = ChatTokenizer(self.decoder)
        self.template = Template(self.tokenizer, framing)
        self.reader = Reader(self.decoder, self._device, precision)
        self.encoder = TextEmbedder(recipes.chunk_encoder, self._device)

    @cached_property
    def finder(self) -> EvidenceFinder:
        reranker = CrossEncoder(self.recipes.reranker, self._device)
        return EvidenceFinder(self.encoder, reranker, open_extractor(self._extractor, self._device))

    def untrained(self, k: int, stem_layers: int, sample: Sequence[Chunk] = ()) -> Compressor:
        stem = Stem(self.decoder, stem_layers, self._device)
        compressor = Compressor(self.tokenizer, stem, self.encoder, k)
        compressor.start(sample)
        return compressor

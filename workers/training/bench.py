"""The models that training needs, loaded once."""

from collections.abc import Sequence
from functools import cached_property

from app.errors import InvalidInputError
from app.recipes.service import Recipes
from app.retrieval.search import PassageSearch
from app.settings import Settings
from models.chat import ChatTokenizer
from models.devices import pick_device
from models.encoders import CrossEncoder, TextEmbedder
from models.refrag.compressor import Chunk, Compressor
from models.refrag.stem import Stem
from models.refrag.training.reader import Reader
from workers.training.template import Template


class Bench:
    def __init__(self, recipes: Recipes, settings: Settings) -> None:
        if recipes.refrag_decoder is None:
            raise InvalidInputError(
                "Training needs the served model's files. Name them in BOOKWARM_REFRAG_WEIGHTS."
            )
        self.recipes = recipes
        self.decoder = recipes.refrag_decoder
        self._device = pick_device(settings.device)
        self.tokenizer = ChatTokenizer(self.decoder)
        self.template = Template(self.tokenizer)
        self.reader = Reader(self.decoder, self._device, settings.precision)
        self.encoder = TextEmbedder(recipes.chunk_encoder, self._device)

    @cached_property
    def search(self) -> PassageSearch:
        return PassageSearch(self.encoder, CrossEncoder(self.recipes.reranker, self._device), None)

    def untrained(self, k: int, stem_layers: int, sample: Sequence[Chunk] = ()) -> Compressor:
        stem = Stem(self.decoder, stem_layers, self._device)
        compressor = Compressor(self.tokenizer, stem, self.encoder, k)
        compressor.start(sample)
        return compressor

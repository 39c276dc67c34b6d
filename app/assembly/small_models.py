"""Load the models that search and check, besides the decoder, and go on trying for those that cannot be."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from app.assembly.core import Core
from app.index.embedders import Embedder
from app.retrieval.expansion import Expander
from app.retrieval.extraction import Extractor
from app.retrieval.search import PassageSearch, Reranker
from app.runtime.helper_models import OFF, HelperModel, HelperStatus
from app.tutor.prompts import TEMPLATE
from app.tutor.verify.checker import Checker, open_checker
from models.errors import ModelError

# Each wait is twice the last, up to the longest.
_FIRST_RETRY_S = 10.0
_LONGEST_RETRY_S = 300.0


@dataclass(frozen=True)
class SmallModels:
    """Search calls its three models through this, so that it sees a failure, and a model that comes late."""

    embedder: HelperModel[Embedder]
    reranker: HelperModel[Reranker]
    extractor: HelperModel[Extractor]
    checker: Checker
    expanders: dict[str, Expander]
    """By their adapters' names."""

    @property
    def search(self) -> PassageSearch:
        return PassageSearch(self, self, None if self.extractor.status.name == OFF else self)

    @property
    def statuses(self) -> list[HelperStatus]:
        return [each.status for each in (self.checker.helper, self.extractor, self.reranker, self.embedder)]

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        with self.embedder.using() as model:
            return model.embed(texts)

    def score(self, query: str, texts: Sequence[str]) -> NDArray[np.float32]:
        with self.reranker.using() as model:
            return model.score(query, texts)

    def extract(self, question: str, text: str) -> list[tuple[int, int, float]]:
        """Without the model, answers are less exact, which is no reason to give none."""
        with suppress(ModelError), self.extractor.using() as model:
            return model.extract(question, text)
        return []

    @contextmanager
    def retrying(self) -> Iterator[None]:
        """While the block lasts, a checker or an extractor that is lacking is fetched and loaded again."""
        ended, optional = threading.Event(), (self.checker.helper, self.extractor)

        def retry() -> None:
            wait_s = _FIRST_RETRY_S
            while any(helper.is_awaited for helper in optional) and not ended.wait(wait_s):
                for helper in optional:
                    helper.try_loading()
                wait_s = min(2 * wait_s, _LONGEST_RETRY_S)

        # It is not waited for at the end, since a download goes on from wherever it stopped.
        threading.Thread(target=retry, name="helper-models", daemon=True).start()
        try:
            yield
        finally:
            ended.set()


def load_small_models(core: Core) -> SmallModels:
    """Raises `ModelError` if the embedder or the reranker cannot be had. The tutor does without the rest."""
    # Here, not at the top: these bring in torch.
    from models.devices import pick_device
    from models.encoders import CrossEncoder
    from models.extractor import AnswerExtractor
    from models.refrag.policy import Policy

    settings, recipes = core.settings, core.recipes
    device, precision = pick_device(settings.device), settings.precision
    embedder = HelperModel[Embedder]("embedder", settings.embedder, core.embedders.get)
    reranker = HelperModel[Reranker](
        "reranker", settings.reranker, lambda files: CrossEncoder(files, device, precision)
    )
    extractor = HelperModel[Extractor](
        "extractor", settings.extractor, lambda files: AnswerExtractor(files, device, precision)
    )
    embedder.load()
    reranker.load()
    extractor.try_loading()
    expanders = {
        adapter.card.name: Expander(
            core.embedders.get(recipes.chunk_encoder), Policy.load(adapter.weights_file("policy")).choose
        )
        for adapter in recipes.adapters
        if adapter.card.prompt == TEMPLATE and adapter.card.has_policy_for(recipes.reranker.fingerprint)
    }
    checker = open_checker(settings.checker, device, precision)
    return SmallModels(embedder, reranker, extractor, checker, expanders)

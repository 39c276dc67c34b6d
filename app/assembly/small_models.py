"""Load the models that search and check, besides the decoder."""

from dataclasses import dataclass

from app.assembly.core import Core
from app.retrieval.expansion import Expander
from app.retrieval.extraction import open_extractor
from app.retrieval.search import PassageSearch
from app.tutor.prompts import TEMPLATE
from app.tutor.verify.checker import Checker, open_checker


@dataclass(frozen=True)
class SmallModels:
    search: PassageSearch
    checker: Checker
    expanders: dict[str, Expander]
    """By their adapters' names."""


def load_small_models(core: Core) -> SmallModels:
    # Here, not at the top: these bring in torch.
    from models.devices import pick_device
    from models.encoders import CrossEncoder
    from models.refrag.policy import Policy

    settings, recipes = core.settings, core.recipes
    device, precision = pick_device(settings.device), settings.precision
    search = PassageSearch(
        core.embedders.get(recipes.embedder),
        CrossEncoder(recipes.reranker, device, precision),
        open_extractor(settings.extractor, device, precision),
    )
    expanders = {
        adapter.card.name: Expander(
            core.embedders.get(recipes.chunk_encoder), Policy.load(adapter.weights_file("policy")).choose
        )
        for adapter in recipes.adapters
        if adapter.card.prompt == TEMPLATE and adapter.card.has_policy_for(recipes.reranker.fingerprint)
    }
    return SmallModels(search, open_checker(settings.checker, device, precision), expanders)

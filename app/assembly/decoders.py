"""Load or reach the decoders that the settings name."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager

from app.assembly.core import Core
from app.decoders.absent import AbsentDecoder
from app.decoders.protocol import Decoder
from app.decoders.remote.decoder import RemoteDecoder
from app.decoders.remote.service import Service
from app.recipes.service import Recipes


@contextmanager
def open_decoders(core: Core) -> Iterator[tuple[Decoder, Decoder]]:
    """The one for text, and the one for the refrag path, which may be the same."""
    recipes, apart = core.recipes, core.settings.refrag_llm
    with ExitStack() as stack:
        text: Decoder
        if recipes.service:
            width = None if apart else _ready_for_vectors(recipes.service, recipes)
            text = RemoteDecoder(recipes.service, recipes.tokenizer, width)
        elif recipes.pick.model is None:
            text = AbsentDecoder(recipes.pick.why)
        else:
            # Here, not at the top: it brings in torch.
            from app.decoders.embedded import EmbeddedDecoder

            on_its_device = core.settings.model_copy(update={"device": recipes.pick.device})
            text = EmbeddedDecoder(recipes.decoder, on_its_device, core.activity)
        stack.callback(text.close)
        if apart is None:
            yield text, text
            return
        service = stack.enter_context(closing(Service.find(apart)))
        with closing(RemoteDecoder(service, vector_width=_ready_for_vectors(service, recipes))) as refrag:
            yield text, refrag


def _ready_for_vectors(service: Service, recipes: Recipes) -> int | None:
    """Returns the width of the served model's vectors, if it is to be sent any."""
    if service.dialect.embeddings_cure is None or not recipes.adapters or not recipes.refrag_decoder:
        return None
    from models.refrag.prompt_embedder import PromptEmbedder

    service.dialect.embedder = PromptEmbedder(recipes.refrag_decoder)
    return service.dialect.embedder.width

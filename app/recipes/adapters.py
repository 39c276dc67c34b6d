"""Which REFRAG adapters serve this decoder."""

import os
from pathlib import Path

import structlog

from app.settings import Settings
from models.errors import ModelError
from models.hub import ModelFiles
from models.refrag.adapter import CARD, SHIPPED, Adapter
from models.refrag.card import AdapterCard

log = structlog.get_logger()


def find_adapters(settings: Settings, decoder: ModelFiles, encoder: ModelFiles) -> list[Adapter]:
    """Smallest k first, and among equals the admin's own first. With none, the untrained one.

    An adapter that the settings name must be usable. One that is merely lying in the data folder may be
    left from another model, and must not stop the server.
    """
    found: list[Adapter] = []
    if settings.adapters:
        for folder in filter(None, settings.adapters.split(os.pathsep)):
            found.append(Adapter.open(Path(folder).expanduser()))
            found[-1].require_match(decoder, encoder)
    else:
        own = [(card.parent, card) for card in sorted(settings.adapters_dir.glob(f"*/{CARD}"))]
        # The package may be read-only, so this library's own results are kept in its data folder.
        shipped = [(f, settings.adapters_dir / f"{f.name}.{CARD}") for f in sorted(SHIPPED.glob("*/"))]
        for place, card_file in own + shipped:
            try:
                adapter = Adapter.open(place, card_file)
                adapter.require_match(decoder, encoder)
            except ModelError as error:
                # A shipped adapter is for one model, and it is no fault to run another.
                (log.warning if (place, card_file) in own else log.debug)("adapter refused", cause=str(error))
            else:
                # The untrained adapter is better than a shipped one that cannot be applied.
                if (place, card_file) in own or _can_apply(adapter.card, settings):
                    found.append(adapter)
    by_name: dict[str, Adapter] = {}
    for adapter in found:
        if by_name.setdefault(adapter.card.name, adapter) is not adapter:
            log.warning("adapter refused", cause=f"Another is already named {adapter.card.name}.")
    return sorted(by_name.values(), key=lambda a: a.card.k) or [Adapter.starter(decoder, encoder)]


def can_serve(card: AdapterCard, settings: Settings) -> bool:
    """Whether the router may take the adapter unasked. One trained behind another prompt is never fit."""
    return card.fit and card.prompt.name == "open" and _can_apply(card, settings)


def _can_apply(card: AdapterCard, settings: Settings) -> bool:
    """A model server cannot apply a LoRA."""
    return "lora" not in card.weights or not (settings.llm_url or settings.refrag_url)

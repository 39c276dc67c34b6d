"""Which decoder runs in the server. With none set, one is picked once, and the data folder remembers it."""

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import structlog

from app.settings import Settings
from models.catalogue import ADAPTED, LISTED, hub_name
from models.errors import ModelError
from models.hub import ModelFiles, is_on_disk, locate
from models.refrag.adapter import CARD, Adapter

if TYPE_CHECKING:
    from models.sizing import Forecast

log = structlog.get_logger()

PICK_FILE = "decoder.txt"
"""In the data folder: the model on the first line, and the reason on the second."""

_USUAL_PROMPT_TOKENS = 1200
# Search and other learners need the rest of the first-token budget.
_READING_SHARE = 0.5
# Besides the weights: warm books, the search models and the system.
_OTHER_BYTES = 6e9


@dataclass(frozen=True)
class Pick:
    model: str
    """As `BOOKWARM_MODEL` takes it."""
    why: str

    @property
    def name(self) -> str:
        """A hub name or a folder."""
        return hub_name(self.model)

    def announcement(self) -> str:
        listed = LISTED.get(self.model)
        said = [f"The decoder is {f'{self.model} ({self.name})' if listed else self.name}, as {self.why}."]
        if not is_on_disk(self.model):
            said.append(f"It is downloaded now{f' ({listed.download_gb:g} GB)' if listed else ''}, once.")
        others = " or ".join(f"BOOKWARM_MODEL={name}" for name in LISTED if name != self.model)
        return " ".join([*said, f"To change it, set {others}, or name any chat model there."])


def pick_decoder(settings: Settings, *, remember: bool = True) -> Pick:
    if settings.model != "auto":
        return Pick(settings.model, "BOOKWARM_MODEL says")
    file = settings.data_dir / PICK_FILE
    if file.is_file() and len(lines := file.read_text(encoding="utf-8").splitlines()) == 2:
        return Pick(*lines)
    pick = _first_pick(settings)
    if remember and settings.data_dir.is_dir():
        file.write_text(f"{pick.model}\n{pick.why}\n", encoding="utf-8")
    return pick


def locate_decoder(settings: Settings) -> ModelFiles:
    """A server with no network goes on with the decoder that it has, rather than stop for want of a pick."""
    try:
        return locate(pick_decoder(settings).model)
    except ModelError as error:
        if settings.model != "auto" or not is_on_disk(ADAPTED.hub_name):
            raise
        log.warning("using the decoder that is on disk", model=ADAPTED.hub_name, cause=str(error))
        return locate(ADAPTED.hub_name)


def by_forecast(found: "Forecast", first_token_budget_s: float) -> Pick:
    needed_gb, memory_gb = (found.weight_bytes + _OTHER_BYTES) / 1e9, found.memory_bytes / 1e9
    if memory_gb < needed_gb:
        return Pick(
            "quick", f"the thorough one needs {needed_gb:.0f} GB of memory, and there are {memory_gb:.0f}"
        )
    wait_s = _USUAL_PROMPT_TOKENS / found.prompt_tokens_per_s
    if wait_s > _READING_SHARE * first_token_budget_s:
        return Pick(
            "quick", f"the thorough one, which teaches better, would take {wait_s:.0f} s to begin an answer"
        )
    return Pick(
        "thorough", f"this machine has the memory for it, and should begin an answer in {wait_s:.1f} s"
    )


def _first_pick(settings: Settings) -> Pick:
    if adapted := _adapted_decoder(settings):
        return Pick(adapted, "this library has a REFRAG adapter for it")
    if settings.store_url or (settings.database_url or "").startswith("postgres"):
        return Pick("quick", "the machines that share a library must all pick alike")
    # Here, not at the top: these bring in torch.
    from models.devices import pick_device
    from models.sizing import forecast

    return by_forecast(
        forecast(pick_device(settings.device), settings.precision), settings.first_token_budget_s
    )


def _adapted_decoder(settings: Settings) -> str | None:
    """An adapter took hours to train and fits one model. If that was a default, it stays in use."""
    named = [Path(folder).expanduser() for folder in (settings.adapters or "").split(os.pathsep) if folder]
    defaults = {ADAPTED.hub_name: ADAPTED.hub_name} | {each.hub_name: name for name, each in LISTED.items()}
    for folder in named or sorted(card.parent for card in settings.adapters_dir.glob(f"*/{CARD}")):
        with suppress(ModelError):
            if model := defaults.get(Adapter.open(folder).card.decoder.name):
                return model
    return None

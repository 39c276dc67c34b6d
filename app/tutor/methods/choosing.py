"""Which method a server teaches by."""

from collections.abc import Sequence
from typing import Literal

from app.calibration.service import Calibrator
from app.decoders.protocol import DecoderInfo
from app.settings import Settings
from app.tutor.methods.framing import Framing
from app.tutor.methods.guided import prompts as guided_prompts
from app.tutor.methods.open import prompts as open_prompts
from models.catalogue import LISTED
from models.refrag.card import AdapterCard

_LEAST_OPEN_CEILING = 4096
_SHORT_WINDOW = 8192


def framing_for(settings: Settings, backend: Calibrator, adapters: Sequence[AdapterCard]) -> Framing:
    method = settings.tutoring
    if method == "auto" and (settings.refrag_url or settings.refrag_weights) and settings.refrag != "off":
        method = "guided"  # a server was set up for vectors, and adapters are trained behind that prompt
    elif method == "auto":
        method = method_for(backend.decoder.info, backend.ceiling_tokens, adapters)
    return open_prompts.FRAMING if method == "open" else guided_prompts.FRAMING


def method_for(
    decoder: DecoderInfo, ceiling_tokens: int, adapters: Sequence[AdapterCard]
) -> Literal["guided", "open"]:
    """What `auto` means."""
    if ceiling_tokens < _LEAST_OPEN_CEILING:
        return "guided"
    if decoder.model in (listed.hub_name for listed in LISTED.values()):
        return "open"
    if any(card.weights for card in adapters):  # they were trained behind the guided prompt
        return "guided"
    # Small models with short windows are of a generation that was not trained to read long evidence.
    return "guided" if decoder.is_small and (decoder.advertised_tokens or 0) <= _SHORT_WINDOW else "open"

"""Which method a server teaches by."""

from collections.abc import Sequence

from app.calibration.service import Calibrator
from app.decoders.protocol import DecoderInfo
from app.settings import Settings
from app.tutor.methods.framing import Framing
from app.tutor.methods.guided import prompts as guided_prompts
from app.tutor.methods.open import prompts as open_prompts
from models.catalogue import LISTED
from models.refrag.card import AdapterCard

FRAMINGS = {framing.name: framing for framing in (guided_prompts.FRAMING, open_prompts.FRAMING)}

_LEAST_OPEN_CEILING = 4096
_SHORT_WINDOW = 8192


def framing_for(settings: Settings, backend: Calibrator, adapters: Sequence[AdapterCard]) -> Framing:
    if settings.tutoring != "auto":
        return FRAMINGS[settings.tutoring]
    if (settings.refrag_url or settings.refrag_weights) and settings.refrag != "off":  # set up for vectors
        return FRAMINGS[_suiting(adapters, "guided")]
    return FRAMINGS[method_for(backend.decoder.info, backend.ceiling_tokens, adapters)]


def framing_to_train(settings: Settings, model: str) -> Framing:
    """A server on `auto` follows its adapters, so an unknown model gets the method that trusts it least."""
    usual = "open" if _is_listed(model) else "guided"
    return FRAMINGS[usual if settings.tutoring == "auto" else settings.tutoring]


def method_for(decoder: DecoderInfo, ceiling_tokens: int, adapters: Sequence[AdapterCard]) -> str:
    """What `auto` means."""
    if ceiling_tokens < _LEAST_OPEN_CEILING:
        return "guided"
    if _is_listed(decoder.model):
        return "open"
    # Small models with short windows are of a generation that was not trained to read long evidence.
    dated = decoder.has_few_parameters and (decoder.advertised_tokens or 0) <= _SHORT_WINDOW
    return _suiting(adapters, "guided" if dated else "open")


def _suiting(adapters: Sequence[AdapterCard], usual: str) -> str:
    """The usual method, unless every adapter was trained behind another."""
    trained = [card.prompt.name for card in adapters if card.weights and card.prompt.name in FRAMINGS]
    return trained[0] if trained and usual not in trained else usual


def _is_listed(model: str) -> bool:
    return any(model == listed.hub_name for listed in LISTED.values())

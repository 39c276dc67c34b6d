"""Which decoder runs in the server, and on which device. With none set, it goes by memory alone."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from app.errors import DecoderError
from app.settings import Settings
from models.catalogue import LISTED, THOROUGH, hub_name
from models.precision import INTEGER_PRECISIONS

if TYPE_CHECKING:
    import torch


@dataclass(frozen=True)
class Pick:
    model: str | None
    """As `BOOKWARM_MODEL` takes it. None if there is to be no language model."""
    device: str
    """As `BOOKWARM_DEVICE` takes it."""
    why: str
    """Whole sentences. If there is no model, they also say how to get one, and a learner may see them."""

    @property
    def name(self) -> str:
        """A hub name or a folder. Raises `DecoderError`, with the reason, if there is no model."""
        if self.model is None:
            raise DecoderError(self.why)
        return hub_name(self.model)

    def announcement(self) -> str:
        if self.model is None:
            return self.why
        called = f"{self.model} ({self.name})" if self.model in LISTED else self.name
        others = " or ".join(f"BOOKWARM_MODEL={name}" for name in LISTED if name != self.model)
        return (
            f"The decoder is {called}. {self.why} To change it, set {others}, or name any chat model there."
        )


def pick_decoder(settings: Settings) -> Pick:
    """For `auto` and `thorough` it imports torch, to ask about the devices."""
    named = Pick(settings.model, settings.device, "BOOKWARM_MODEL names it.")
    if settings.model != "auto" and (settings.model, settings.device) != ("thorough", "auto"):
        return named
    from models.devices import pick_device

    preferred, cpu = pick_device(settings.device), pick_device("cpu")
    why = "This machine has the memory for it." if settings.model == "auto" else named.why
    if not (shortfall := _shortfall(preferred, settings)):
        return Pick("thorough", settings.device, why)
    if not (on_cpu := _shortfall(cpu, settings)):
        return Pick("thorough", "cpu", f"{why} It runs on the CPU, since on {preferred} it {shortfall}.")
    if settings.model != "auto":
        return named
    return Pick(
        None,
        settings.device,
        "There is no language model here, so answers are the book's own sentences. "
        f"The one that teaches {on_cpu}.{_without_int8(settings)} "
        "For explanations, an admin can set BOOKWARM_LLM_URL to a model server, "
        "or BOOKWARM_MODEL=quick for a small model that often explains wrongly.",
    )


def _shortfall(device: "torch.device", settings: Settings) -> str | None:
    """Why the thorough model does not fit the device, as a predicate. None if it fits."""
    from models import sizing

    needed = sizing.needed_bytes(THOROUGH.parameters, device, settings.precision)
    if (present := sizing.memory_bytes(device)) >= needed:
        return None
    return f"needs {needed / 1e9:.1f} GB of memory, and there are {present / 1e9:.1f}"


def _without_int8(settings: Settings) -> str:
    from models.int8.library import native_kernels

    allowed = settings.precision in INTEGER_PRECISIONS
    cause = native_kernels() if allowed else f"BOOKWARM_PRECISION is {settings.precision}"
    return f" It would need far less in int8, which is off because {cause}." if isinstance(cause, str) else ""

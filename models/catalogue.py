"""The decoders that have plain names."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Listed:
    hub_name: str
    download_gb: float
    parameters: float
    narrow: bool = False
    """Whether it was measured to lose little with weights of six bits."""


QUICK = Listed("ibm-granite/granite-4.0-350m", 0.7, 0.35e9)
THOROUGH = Listed("HuggingFaceTB/SmolLM3-3B", 6.2, 3.08e9, narrow=True)
LISTED = {"quick": QUICK, "thorough": THOROUGH}


def hub_name(name: str) -> str:
    """The hub's name for a plain one. Any other is returned as it is."""
    return LISTED[name].hub_name if name in LISTED else name

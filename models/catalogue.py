"""The decoders that have plain names."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Listed:
    hub_name: str
    download_gb: float


QUICK = Listed("ibm-granite/granite-4.0-350m", 0.7)
THOROUGH = Listed("HuggingFaceTB/SmolLM3-3B", 6.2)
LISTED = {"quick": QUICK, "thorough": THOROUGH}

ADAPTED = Listed("HuggingFaceTB/SmolLM2-360M-Instruct", 0.7)
"""A shipped adapter's decoder, and that of any adapter trained with no model set under schema 0005."""


def hub_name(name: str) -> str:
    """Where nothing is known of the machine, `auto` is the quick one."""
    listed = QUICK if name == "auto" else LISTED.get(name)
    return listed.hub_name if listed else name

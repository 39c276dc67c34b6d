"""Real decoders, of which a mirror of the hub may lack some."""

import re

import pytest

from models.errors import ModelError
from models.hub import locate

SMALLEST = "HuggingFaceTB/SmolLM2-135M-Instruct"


def first_served(*names):
    """Skips the test if the hub refuses them all. Any other fault in downloading fails it."""
    for name in names:
        try:
            return locate(name).name
        except ModelError as error:
            if not re.search("403 Forbidden|404 Not Found", str(error)):
                raise
    pytest.skip(f"the hub does not serve {' or '.join(names)}")

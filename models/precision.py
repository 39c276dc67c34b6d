"""The choices of arithmetic. They stand apart so that settings can name them without importing torch."""

from typing import Literal

Precision = Literal["auto", "int8", "half", "float32"]
INTEGER_PRECISIONS = ("auto", "int8")
"""On a CPU. `auto` also gives a listed model six-bit weights, if it was measured to bear them."""

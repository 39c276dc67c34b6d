"""Text that remembers where each of its characters is drawn, whatever is done to it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from app.library.boxes import Boxes


@dataclass(frozen=True, slots=True)
class Placed:
    text: str
    boxes: Boxes

    @classmethod
    def nowhere(cls, text: str) -> "Placed":
        return cls(text, np.full((len(text), 4), np.nan, dtype=np.float32))

    @classmethod
    def joined(cls, parts: Sequence["Placed"]) -> "Placed":
        if not parts:
            return cls.nowhere("")
        return cls("".join(part.text for part in parts), np.concatenate([part.boxes for part in parts]))

    @classmethod
    def spaced(cls, parts: Sequence["Placed"], joint: str = " ") -> "Placed":
        between = cls.nowhere(joint)
        return cls.joined([each for part in parts for each in (between, part)][1:])

    @classmethod
    def evenly(cls, text: str, left: float, top: float, right: float, bottom: float) -> "Placed":
        """Each character gets an equal share of the box."""
        edges = np.linspace(left, right, len(text) + 1)
        return cls(
            text, np.stack(np.broadcast_arrays(edges[:-1], top, edges[1:], bottom), axis=1).astype(np.float32)
        )

    def __getitem__(self, span: slice) -> "Placed":
        return Placed(self.text[span], self.boxes[span])

    def sub(self, pattern: re.Pattern[str], replace: str | Callable[[re.Match[str]], str]) -> "Placed":
        """As `re.sub`. A replacement's characters share out the boxes of those that they replace."""
        texts: list[str] = []
        boxes: list[Boxes] = []
        done = 0
        for match in pattern.finditer(self.text):
            new = replace if isinstance(replace, str) else replace(match)
            if new != match[0]:
                start, end = match.span()
                texts += [self.text[done:start], new]
                sources = [start + n * (end - start) // len(new) for n in range(len(new))]
                boxes += [self.boxes[done:start], self.boxes.take(sources, axis=0)]
                done = end
        if not texts:
            return self
        return Placed("".join(texts) + self.text[done:], np.concatenate([*boxes, self.boxes[done:]]))

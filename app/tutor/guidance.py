"""A teacher's instructions to the tutor. They follow the book in a prompt, so its prefix stays shared."""

from typing import Literal, Self

from pydantic import Field, PrivateAttr

from app.books.keys import NO_KEYS, ClosedKeys
from app.tutor.schemas import Mode, Request

Level = Literal["primary", "secondary", "university"]


class Guidance(Request):
    level: Level | None = Field(None, description="The learners' stage of schooling.")
    language: str | None = Field(
        None,
        pattern=r"^[^\W\d_]+(?:[ -][^\W\d_]+){0,2}$",
        max_length=40,
        description="The English name of the language in which the tutor is to answer.",
    )
    hints_only: bool = Field(False, description="The tutor gives hints, and neither answers nor summaries.")
    _closed_keys: ClosedKeys = PrivateAttr(NO_KEYS)

    @property
    def closed_keys(self) -> ClosedKeys:
        """Those of one learner's homework. They are no field, so that no reply can hold them."""
        return self._closed_keys

    def closing(self, keys: ClosedKeys) -> Self:
        closed = self.model_copy()
        closed._closed_keys = keys
        return closed

    def mode_for(self, wanted: Mode) -> Mode:
        if self.hints_only:
            return "hint"
        return "explain" if self.level == "primary" and wanted == "answer" else wanted

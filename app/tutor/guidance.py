"""A teacher's instructions to the tutor. They follow the book in a prompt, so its prefix stays shared."""

from typing import Literal

from pydantic import Field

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

    def mode_for(self, wanted: Mode) -> Mode:
        if self.hints_only:
            return "hint"
        return "explain" if self.level == "primary" and wanted == "answer" else wanted

"""What a page's plain text cannot say: that a span of it is code, or stands for a picture or a formula."""

from typing import Any, Literal

from pydantic import BaseModel, Field

MarkKind = Literal[
    "picture", "formula", "heading", "listing", "code", "strong", "emphasis", "unread", "slide"
]


class Mark(BaseModel):
    kind: MarkKind
    start: int
    end: int
    picture: str | None = Field(None, description="Its name among the book's pictures.")
    tex: str | None = Field(None, description="A formula, if the book has it as TeX.")
    mathml: list[Any] | None = Field(None, description="A formula, as `[element, child or text, ...]`.")

    def within(self, start: int, end: int, to: int) -> "Mark | None":
        """What lies in that span of its text, once the span has been moved to `to`."""
        if self.end <= start or end <= self.start:
            return None
        moved = {"start": max(self.start, start) - start + to, "end": min(self.end, end) - start + to}
        return self.model_copy(update=moved)

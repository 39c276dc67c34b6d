"""The decoder's own answer, streamed as it is written."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from functools import partial

from app.tutor.methods.looked_up import nothing_found
from app.tutor.methods.open import prompts
from app.tutor.methods.open.evidence import Reading
from app.tutor.question.inquiry import Inquiry
from app.tutor.schemas import Citation
from app.tutor.writing.writer import Writer


class Answering:
    def __init__(self, inquiry: Inquiry, reading: Reading, request: str) -> None:
        self._inquiry, self._request = inquiry, request
        self.found = self.makes_claims = True
        self.sources = reading.sentences
        self.citations = [Citation.of(quote) for quote in reading.quotes]
        in_prefix = inquiry.question.refrag.layout == "in_place"
        self._excerpts = [] if in_prefix else [prompts.shown(excerpt) for excerpt in reading.excerpts]

    async def write(self, writer: Writer) -> AsyncGenerator[str, None]:
        """The first words are held back for as long as they may be the agreed refusal."""
        held: str | None = ""
        async with aclosing(
            writer.stream(partial(prompts.request, words=self._request), self._excerpts)
        ) as pieces:
            async for piece in pieces:
                if held is not None:
                    piece = held = held + piece
                    if held.startswith(prompts.NOT_COVERED):
                        self.found, held = False, nothing_found(self._inquiry)
                        break
                    if prompts.NOT_COVERED.startswith(held):
                        continue
                    held = None
                yield piece
        if held:
            yield held

"""A multiple-choice question gets its option first, and then why."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import replace
from functools import partial
from string import ascii_uppercase

import numpy as np

from app.tutor.methods.open import prompts
from app.tutor.methods.open.evidence import Reading
from app.tutor.query.choices import MultipleChoice
from app.tutor.schemas import Citation
from app.tutor.writing.writer import Writer

_NOTE_TOKENS = 50


class Choosing:
    """For a decoder in this process, whose every chance can be read."""

    found = makes_claims = True

    def __init__(self, choice: MultipleChoice, reading: Reading, because: str = prompts.BECAUSE) -> None:
        self._choice, self._because = choice, because
        self._excerpts = [prompts.shown(excerpt) for excerpt in reading.excerpts]
        self.sources = reading.sentences
        self.citations = [Citation.of(quote) for quote in reading.quotes]

    async def write(self, writer: Writer) -> AsyncGenerator[str, None]:
        opening = self._choice.lettered[await likeliest(self._choice, self._excerpts, writer)] + self._because
        yield opening
        ask = partial(
            prompts.request, words=prompts.asking(str(self._choice), prompts.JUSTIFY), asked_again=True
        )
        async with aclosing(writer.stream(ask, self._excerpts, opening=opening)) as pieces:
            async for piece in pieces:
                yield piece


async def likeliest(choice: MultipleChoice, excerpts: list[str], writer: Writer) -> int:
    """A decoder has a favourite letter, so each option is tried under every letter.

    A small one chooses better once it has answered the question without seeing the options.
    """
    note = ""
    if writer.plan.decoder.info.is_small:
        ask = partial(prompts.request, words=prompts.asking(choice.stem, prompts.MUSE), asked_again=True)
        note = await writer.draft(ask, excerpts, _NOTE_TOKENS)
    count = len(choice.options)
    letters, totals = [f" {letter}" for letter in ascii_uppercase[:count]], np.zeros(count)
    for turn in range(count):
        turned = replace(choice, options=choice.options[turn:] + choice.options[:turn])
        words = prompts.noting("Note", note) + prompts.asking(str(turned), prompts.CHOOSE)
        ask = partial(prompts.request, words=words, asked_again=True)
        totals += np.roll(await writer.weigh(ask, excerpts, letters, opening=prompts.CHOSEN), turn)
    return int(totals.argmax())

"""Hints as a ladder: the idea, then the first step and the place, then the book's sentence with a gap."""

from collections.abc import AsyncGenerator
from functools import partial
from itertools import takewhile

from app.library import text
from app.search.evidence import overlap
from app.tutor.methods.open import prompts
from app.tutor.methods.open.choice import likeliest
from app.tutor.methods.open.evidence import Reading
from app.tutor.methods.secret import Secret, where_to_look
from app.tutor.question.choices import MultipleChoice
from app.tutor.question.follow_ups import own_terms
from app.tutor.question.inquiry import Inquiry
from app.tutor.schemas import Citation
from app.tutor.writing.writer import Writer

_RUNGS = 3
_ANSWER_TOKENS = 24
_HINT_TOKENS = 80
_BLANK = "\\_\\_\\_\\_"


def rung_of(inquiry: Inquiry) -> tuple[int, str]:
    """How many hints this question has had, and the question. "Another hint" asks for the next."""
    hints = list(takewhile(lambda turn: turn.mode == "hint" and turn.found, reversed(inquiry.history)))
    asked = [inquiry.question.question, *(turn.question for turn in hints)]
    first = next((n for n, words in enumerate(asked) if own_terms(words)), len(asked) - 1)
    repeats = sum(
        1 for _ in takewhile(lambda words: words == asked[first] or not own_terms(words), asked[first:])
    )
    return min(first + max(repeats, 1) - 1, _RUNGS - 1), asked[first]


class Hinting:
    """Nothing is cited until the decoder has answered to itself, since a quote could give that away."""

    found, makes_claims, sources = True, False, ()

    def __init__(self, question: str, rung: int, reading: Reading) -> None:
        self._question, self._rung, self._reading = question, rung, reading
        self._excerpts = [prompts.shown(excerpt) for excerpt in reading.excerpts]
        self.citations: list[Citation] = []

    async def write(self, writer: Writer) -> AsyncGenerator[str, None]:
        choice = MultipleChoice.read(self._question)
        answer, stem = await self._answer(choice, writer), choice.stem if choice else self._question
        secret = Secret(answer, stem)
        best = max(self._reading.sentences, key=lambda s: 2 * overlap(answer, s.text) + overlap(stem, s.text))
        lead = secret.lead(best)
        self.citations = [Citation.of(lead)] if lead and self._rung else []

        yield f"**Hint {self._rung + 1} of {_RUNGS}.** "
        if self._rung == _RUNGS - 1:
            yield f"Page {best.label} says: “{secret.struck_from(best.text, _BLANK)}” What is missing?"
            return
        ask = partial(prompts.request, words=prompts.hint(stem, self._rung), asked_again=True)
        draft = text.one_line(
            await writer.draft(ask, self._excerpts, min(_HINT_TOKENS, writer.sampling.max_tokens))
        )
        said = (draft[start:end] for start, end in text.sentences(draft))
        for sentence in said:
            if text.ends_sentence(sentence) and not secret.is_given_away_by(sentence):
                yield f"{sentence} "
        yield where_to_look(best, lead if self._rung else None)

    async def _answer(self, choice: MultipleChoice | None, writer: Writer) -> str:
        if choice and writer.plan.decoder.info.in_process:
            return choice.options[await likeliest(choice, self._excerpts, writer)]
        ask = partial(prompts.request, words=prompts.short_answer(self._question), asked_again=True)
        return await writer.draft(ask, self._excerpts, _ANSWER_TOKENS)

"""Hints as a ladder: the idea, then a fact and the place, then the book's sentence with a gap."""

import asyncio
import re
from collections.abc import AsyncGenerator
from functools import partial
from itertools import takewhile

from app.clean_text import one_line
from app.index.book_index import Sentence
from app.library import text
from app.retrieval.evidence import overlap
from app.tutor.methods.open import prompts
from app.tutor.methods.open.choice import likeliest
from app.tutor.methods.open.evidence import Reading
from app.tutor.methods.secret import Secret, where_to_look
from app.tutor.query.choices import MultipleChoice
from app.tutor.query.follow_ups import own_terms
from app.tutor.query.inquiry import Inquiry
from app.tutor.schemas import Citation
from app.tutor.verify.checker import Checker
from app.tutor.writing.writer import Writer

_RUNGS = len(prompts.HINTS) + 1
_ANSWER_TOKENS = 24
_HINT_TOKENS = 60
_GAP = "[…]"
_STILL_STUCK = re.compile(r"[^\n]{0,30}\b(?:hints?|clue|stuck|no idea)\b[^\n]{0,12}", re.IGNORECASE)


def rung_of(inquiry: Inquiry) -> tuple[int, str]:
    """How many hints the question has had, and the question. It may be asked again, or left unsaid."""
    hints = takewhile(lambda turn: turn.mode == "hint" and turn.found, reversed(inquiry.history))
    asked = [inquiry.question.question, *(turn.question for turn in hints)]  # the latest first
    questions = [words for words in asked if own_terms(words) and not _STILL_STUCK.fullmatch(words)]
    same = (
        list(takewhile(lambda words: words == questions[0] or words not in questions, asked))
        if questions
        else asked
    )
    question = questions[0] if questions else asked[-1]
    first_asked = max(n for n, words in enumerate(same) if words == question)
    return min(first_asked, _RUNGS - 1), question


class Hinting:
    """Nothing is cited until the answer is known, since a quote could give that away."""

    found, makes_claims, sources = True, False, ()

    def __init__(self, question: str, rung: int, reading: Reading, checker: Checker | None = None) -> None:
        """With a `checker`, the fact in a hint is passed on only if the book bears it out."""
        self._checker = checker
        self._question, self._rung, self._reading = question, rung, reading
        self._excerpts = [prompts.shown(excerpt) for excerpt in reading.excerpts]
        self.citations: list[Citation] = []

    async def write(self, writer: Writer) -> AsyncGenerator[str, None]:
        choice = MultipleChoice.read(self._question)
        stem = choice.stem if choice else self._question
        answer, sentences = await self._answer(choice, writer), self._reading.quotes + self._reading.sentences
        best = max(sentences, key=lambda s: 2 * overlap(answer, s.text) + overlap(stem, s.text))
        secret = Secret(answer, stem)
        if not secret.is_given_away_by(best.text):  # So the guess was wrong, and any of it may be the answer.
            secret = Secret(f"{answer} {best.text}", stem)
        lead = secret.lead(best) if self._rung else None
        self.citations = [Citation.of(lead)] if lead else []

        if self._rung < _RUNGS - 1:
            hint = f"{await self._nudge(stem, best, secret, writer)}{where_to_look(best, lead)}"
        elif lead:
            hint = f"Page {best.label} says: “{secret.struck_from(best.text, _GAP)}” What is missing?"
        else:  # Too little of the sentence is left to go by.
            hint = where_to_look(best, None)
        yield f"**Hint {self._rung + 1} of {_RUNGS}.** {hint}"

    async def _answer(self, choice: MultipleChoice | None, writer: Writer) -> str:
        """The extractor's is taken before the decoder's."""
        if self._reading.key_words and not choice:
            return self._reading.key_words
        if choice and writer.plan.decoder.info.in_process:
            return choice.options[await likeliest(choice, self._excerpts, writer)]
        ask = partial(prompts.request, words=prompts.asking(self._question, prompts.NAME))
        return await writer.draft(ask, self._excerpts, _ANSWER_TOKENS)

    async def _nudge(self, question: str, best: Sentence, secret: Secret, writer: Writer) -> str:
        """One sentence and a space, or nothing. The decoder sees the place with the answer struck out."""
        if writer.plan.decoder.info.is_small:  # It fills the gap with a false guess, which misleads.
            return ""
        task, opening = prompts.HINTS[self._rung]
        opening *= writer.plan.decoder.info.in_process
        place = next((excerpt for excerpt in self._excerpts if best.text in excerpt), best.text)
        ask = partial(prompts.request, words=prompts.asking(question, task))
        tokens = min(_HINT_TOKENS, writer.sampling.max_tokens)
        draft = await writer.draft(ask, [secret.struck_from(place, _GAP)], tokens, opening=opening)
        said = one_line(f"{opening} {draft}")
        first = next((said[start:end] for start, end in text.sentences(said)), "")
        usable = text.ends_sentence(first) and _GAP not in first and not secret.is_given_away_by(first)
        fact = first.removeprefix(prompts.HINTS[self._rung][1]).strip()
        usable &= bool(own_terms(fact) - own_terms(question))
        if usable and self._rung and self._checker:
            findings = await asyncio.to_thread(self._checker.check, fact, self._reading.sentences)
            usable = all(finding.verdict == "supported" for finding in findings)
        return f"{first} " if usable else ""

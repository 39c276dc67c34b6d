"""A nudge towards the answer that gives it away neither in its text nor in its citation.

A small model cannot be trusted to keep a secret. So it is shown the evidence with the answer struck out, and
its question is passed on only if none of the answer's words are in it.
"""

import re
from collections.abc import AsyncGenerator, Iterator
from dataclasses import replace
from functools import partial
from itertools import groupby

from app.library.text import Span, one_line
from app.search.evidence import Selection
from app.search.index import Sentence
from app.search.words import terms
from app.tutor.methods.guided import prompts, requests
from app.tutor.question.follow_ups import own_terms
from app.tutor.schemas import Citation
from app.tutor.writing.writer import Writer

_DRAFT_TOKENS = 48
_FEWEST_NEW_TERMS = 2
_SHORTEST_LEAD_CHARS = 12
_SHOWN_LEAD_CHARS = 90
_QUESTION = re.compile(r"[^.!?]+\?")
# Scripts that mark no words are taken a character at a time.
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\s\u3040-\u30ff\u3400-\u9fff]+")


class Hinting:
    found, makes_claims = True, False

    def __init__(self, question: str, evidence: Selection) -> None:
        self._question = question
        self._best = best = evidence.quotes[0]
        # Without an extractor, whatever the sentence adds to the question may be the answer.
        answer = evidence.answer or best.text
        self._secret = set(terms(answer)) - set(terms(question)) or set(terms(answer))
        self._lead = self._longest_lead()
        self.citations = [Citation.of(self._lead)] if self._lead else []
        self._masked = best.text.replace(evidence.answer, prompts.BLANK) if evidence.answer else ""

    async def write(self, writer: Writer) -> AsyncGenerator[str, None]:
        if self._masked and not self._gives_away(self._masked):
            ask = partial(requests.hint, question=self._question)
            draft = await writer.draft(ask, [self._masked], min(_DRAFT_TOKENS, writer.sampling.max_tokens))
            # What it states besides its question is often a guess at the answer.
            if (nudge := _QUESTION.search(one_line(draft))) and self._guides(nudge[0]):
                yield f"{nudge[0].strip()} "
        if self._lead is None:
            yield f"Read page {self._best.label} again. Which sentence there bears on your question?"
        else:
            words = _opening(one_line(self._lead.text))
            yield f"Find the words “{words}” on page {self._lead.label}. What else does that sentence say?"

    def _guides(self, nudge: str) -> bool:
        says_more = len(own_terms(nudge) - own_terms(self._question)) >= _FEWEST_NEW_TERMS
        return says_more and prompts.BLANK not in nudge and not self._gives_away(nudge)

    def _gives_away(self, words: str) -> bool:
        return not self._secret.isdisjoint(terms(words))

    def _longest_lead(self) -> Sentence | None:
        """The longest run of the best sentence that keeps the secret."""
        best = self._best
        start, end = max(self._safe_runs(best.text), key=lambda run: run[1] - run[0], default=(0, 0))
        if end - start < _SHORTEST_LEAD_CHARS:
            return None
        return replace(best, start=best.start + start, end=best.start + end, text=best.text[start:end])

    def _safe_runs(self, sentence: str) -> Iterator[Span]:
        def is_secret(word: re.Match[str]) -> bool:
            return self._gives_away(word[0] if len(word[0]) > 1 else sentence[word.start() : word.end() + 1])

        for line in re.finditer(".+", sentence):
            for secret, run in groupby(_WORD.finditer(sentence, *line.span()), key=is_secret):
                if not secret and (words := list(run)):
                    yield words[0].start(), words[-1].end()


def _opening(words: str) -> str:
    return words if len(words) <= _SHOWN_LEAD_CHARS else f"{words[:_SHOWN_LEAD_CHARS].rsplit(' ', 1)[0]}…"

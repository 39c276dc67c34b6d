"""A nudge towards the answer that gives it away neither in its text nor in its citation.

The decoder is shown the evidence with the answer struck out, and its question is passed on only if none of
the answer's words are in it.
"""

import re
from collections.abc import AsyncGenerator
from functools import partial

from app.clean_text import one_line
from app.retrieval.evidence import Selection
from app.tutor.methods.guided import prompts, requests
from app.tutor.methods.secret import Secret, where_to_look
from app.tutor.query.follow_ups import own_terms
from app.tutor.schemas import Citation
from app.tutor.writing.writer import Writer

_DRAFT_TOKENS = 48
_FEWEST_NEW_TERMS = 2
_QUESTION = re.compile(r"[^.!?]+\?")


class Hinting:
    found, makes_claims, sources = True, False, ()

    def __init__(self, question: str, evidence: Selection) -> None:
        self._question = question
        self._best = best = evidence.quotes[0]
        # Without an extractor, whatever the sentence adds to the question may be the answer.
        self._secret = Secret(evidence.answer or best.text, question)
        self._lead = self._secret.lead(best)
        self.citations = [Citation.of(self._lead)] if self._lead else []
        self._masked = best.text.replace(evidence.answer, prompts.BLANK) if evidence.answer else ""

    async def write(self, writer: Writer) -> AsyncGenerator[str, None]:
        if self._masked and not self._secret.is_given_away_by(self._masked):
            ask = partial(requests.hint, question=self._question)
            draft = await writer.draft(ask, [self._masked], min(_DRAFT_TOKENS, writer.sampling.max_tokens))
            # What it states besides its question is often a guess at the answer.
            if (nudge := _QUESTION.search(one_line(draft))) and self._guides(nudge[0]):
                yield f"{nudge[0].strip()} "
        yield where_to_look(self._best, self._lead)

    def _guides(self, nudge: str) -> bool:
        says_more = len(own_terms(nudge) - own_terms(self._question)) >= _FEWEST_NEW_TERMS
        return says_more and prompts.BLANK not in nudge and not self._secret.is_given_away_by(nudge)

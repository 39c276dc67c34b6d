"""Have the decoder turn a blank into a question, and check that the question is a fair one."""

import asyncio
from functools import partial

from app.clean_text import one_line
from app.index.words import terms
from app.practice.blanks import Blank
from app.practice.marking import verdict_on
from app.retrieval.evidence import overlap
from app.retrieval.extraction import Extractor
from app.tutor.methods.guided import requests
from app.tutor.writing.writer import Writer

_DRAFT_TOKENS = 48
_FEWEST_CLUES = 2
_ON_TOPIC = 0.6
_SURE_LEAD = 2.0


async def question_for(blank: Blank, writer: Writer, extractor: Extractor | None) -> str | None:
    """None if what the decoder wrote will not do. The blank is then set as it is."""
    ask = partial(requests.quiz, answer=blank.expected)
    draft = await writer.draft(ask, [blank.quote.text], _DRAFT_TOKENS)
    question = one_line("".join(draft.partition("?")[:2]))
    return question if await asyncio.to_thread(is_fair, question, blank, extractor) else None


def is_fair(question: str, blank: Blank, extractor: Extractor | None) -> bool:
    """It must keep to the quote, not give the answer, and lead a reader of the quote back to that answer."""
    clues, quote = set(terms(question)), blank.quote.text
    if not question.endswith("?") or len(clues) < _FEWEST_CLUES or overlap(question, quote) < _ON_TOPIC:
        return False
    if not clues.isdisjoint(terms(blank.expected)):
        return False
    if extractor is None:
        return True
    return any(
        lead > _SURE_LEAD
        and verdict_on(quote[start:end], blank.expected, question) == "right"
        and len(terms(quote[start:end])) <= len(terms(blank.expected)) + 1
        for start, end, lead in extractor.extract(question, quote)[:1]
    )

"""Have the decoder turn a blank into a question, and check that the question is a fair one."""

import asyncio

from app.clean_text import one_line
from app.index.words import overlap, terms
from app.practice.blanks import Blank
from app.retrieval.extraction import Extractor
from app.tutor.generation import Writer
from app.tutor.prompts import Request

_REQUEST = "Text: {}\nWrite a quiz question whose answer is: {}"
_EXAMPLES = [
    (
        _REQUEST.format("The tides are caused chiefly by the pull of the moon.", "the moon"),
        "The pull of what chiefly causes the tides?",
    ),
    (
        _REQUEST.format("The bridge at Orlesk was opened in 1902.", "1902"),
        "When was the bridge at Orlesk opened?",
    ),
    (
        _REQUEST.format("The point on which a lever turns is called the fulcrum.", "fulcrum"),
        "What is the point on which a lever turns called?",
    ),
]
_QUESTION_TOKENS = 48
_FEWEST_CLUES = 2
_ON_TOPIC = 0.6
_SURE_LEAD = 2.0


async def question_for(blank: Blank, writer: Writer, extractor: Extractor | None) -> str | None:
    """A question whose answer fills the blank. None if what the decoder wrote will not do."""
    words = _REQUEST.format(blank.quote.text, blank.expected)
    said = await writer.text(Request(words, history=_EXAMPLES, max_tokens=_QUESTION_TOKENS))
    question = one_line("".join(said.partition("?")[:2]))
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
        and overlap(blank.expected, quote[start:end]) == 1
        and len(terms(quote[start:end])) <= len(terms(blank.expected)) + 1
        for start, end, lead in extractor.extract(question, quote)[:1]
    )

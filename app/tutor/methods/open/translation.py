"""Have the decoder put a question into English, for search, and say which language to answer in."""

import re
from dataclasses import replace
from functools import partial

from app.clean_text import one_line
from app.index.words import terms
from app.tutor.methods.open import prompts
from app.tutor.query.inquiry import Inquiry
from app.tutor.writing.writer import Writer

_NAME_TOKENS = 12
_NAMED = "That language is"
_NAME = re.compile(r"(?<=[ *])[A-Z][a-z]{2,}|^(?!Th|It\b)[A-Z][a-z]{2,}")


async def translated(inquiry: Inquiry, writer: Writer) -> Inquiry:
    """Behind the book a small model finds the book's own words, but may answer in place of translating.

    So if that gives no question, or words that the book lacks, it tries again without the book.
    """
    plan = writer.plan

    def fit(english: str) -> tuple[bool, float]:
        known = [term in plan.book.index.lexical.vocabulary for term in terms(english)]
        return english.endswith("?") or not inquiry.words.endswith("?"), sum(known) / (len(known) or 1)

    ask = partial(prompts.request, words=prompts.name_language(inquiry.words))
    name = _NAME.search(await writer.draft(ask, [], _NAME_TOKENS, opening=_NAMED))
    english = await _in_english(inquiry.words, writer)
    if plan.decoder.info.is_small and plan.prefix != plan.framing.bookless and fit(english) < (True, 1):
        writer.plan = replace(plan, prefix=plan.framing.bookless)
        english = max(english, await _in_english(inquiry.words, writer), key=fit)
    language = name[0] if name else "the language of the question"
    return replace(inquiry, words=english or inquiry.words, language=language)


async def _in_english(words: str, writer: Writer) -> str:
    ask = partial(prompts.request, words=prompts.translate(words))
    return one_line(await writer.draft(ask, [], min(len(words), writer.plan.framing.answer_tokens)))

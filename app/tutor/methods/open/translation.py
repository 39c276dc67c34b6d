"""Have the decoder put a question into English, for search, and say which language to answer in."""

import re
from dataclasses import replace
from functools import partial

from app.library.text import one_line
from app.tutor.methods.open import prompts
from app.tutor.question.inquiry import Inquiry
from app.tutor.writing.writer import Writer

_NAME_TOKENS = 12
_NAMED = "That language is"
_NAME = re.compile(r"(?<=[ *])[A-Z][a-z]{2,}|^(?!Th|It\b)[A-Z][a-z]{2,}")


async def translated(inquiry: Inquiry, writer: Writer) -> Inquiry:
    # Behind the book, a small model answers in place of translating. A server might lose the book's cache.
    if writer.plan.decoder.info.in_process:
        writer.plan = replace(writer.plan, prefix=writer.plan.framing.bookless)
    ask = partial(prompts.request, words=prompts.name_language(inquiry.words))
    name = _NAME.search(await writer.draft(ask, [], _NAME_TOKENS, opening=_NAMED))
    ask = partial(prompts.request, words=prompts.translate(inquiry.words))
    english = one_line(
        await writer.draft(ask, [], min(len(inquiry.words), writer.plan.framing.answer_tokens))
    )
    language = name[0] if name else "the language of the question"
    return replace(inquiry, words=english or inquiry.words, language=language)

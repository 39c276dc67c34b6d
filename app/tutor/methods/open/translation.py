"""Have the decoder put a question into English, for search, and say which language to answer in."""

import re
from dataclasses import replace
from functools import partial

from app.library.text import one_line
from app.tutor.methods.open import prompts
from app.tutor.question.inquiry import Inquiry
from app.tutor.writing.writer import Writer

_NAME_TOKENS = 6
_NAMED = "It is written in"


async def translated(inquiry: Inquiry, writer: Writer) -> Inquiry:
    """Unchanged if it proves to be English after all."""
    ask = partial(prompts.request, words=prompts.name_language(inquiry.words))
    name = re.search(r"[A-Z][a-z]{2,}", await writer.draft(ask, [], _NAME_TOKENS, opening=_NAMED))
    if name is None or name[0] == "English":
        return inquiry
    ask = partial(prompts.request, words=prompts.translate(inquiry.words))
    english = one_line(
        await writer.draft(ask, [], min(len(inquiry.words), writer.plan.framing.answer_tokens))
    )
    return replace(inquiry, words=english or inquiry.words, language=name[0])

"""Have the decoder put a question into English, for search, and say which language to answer in."""

import re
from dataclasses import replace

from app.clean_text import one_line
from app.library.kinds import ENGLISH
from app.tutor.generation import Writer
from app.tutor.prompts import Request
from app.tutor.query.parser import ParsedQuery

NAME_LANGUAGE = "Which language is this?"
TRANSLATE = "Translate this question into English. Do not answer it."

_NAME_TOKENS = 12
_NAME = re.compile(r"(?<=[ *])[A-Z][a-z]{2,}|^(?!Th|It\b)[A-Z][a-z]{2,}")


def needs_translation(query: ParsedQuery) -> bool:
    """An English book is searched by models that know only English. Any other's know many languages."""
    index = query.book.index
    return query.task == "question" and index.language == ENGLISH and index.is_foreign(query.words)


async def translated(query: ParsedQuery, writer: Writer) -> ParsedQuery:
    naming = Request(f"{NAME_LANGUAGE}\n\n{query.words}", opening="That language is", max_tokens=_NAME_TOKENS)
    name = _NAME.search(await writer.text(naming))
    if name and name[0] == "English":  # A few words of slang look foreign.
        return query
    most_tokens = min(len(query.words), writer.plan.budget.answer_tokens)
    english = one_line(await writer.text(Request(f"{TRANSLATE}\n\n{query.words}", max_tokens=most_tokens)))
    language = name[0] if name else "the language of the question"
    return replace(query.reworded(english or query.words), language=language)

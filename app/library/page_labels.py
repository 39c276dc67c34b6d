"""The number of a printed page, without what publishers wrap it in: "{42}", "[Pg 42]", "Page 42"."""

import re

from app.clean_text import one_line

_PAGE = "pages?|pg|pagina|página|pág|pag|seite|side|sida|sivu|strona|strana|str|blz|sayfa|страница|стр|صفحة|ص"
# A single letter may be part of the number, as in "S12".
_WRAPPED = re.compile(
    rf"(?:(?:{_PAGE})(?:[\s.:_-]+|(?=\d))|[psс]\.\s*|p\s+|第)?(.+?)\s*(?:页|頁|ページ|쪽)?", re.IGNORECASE
)
_BRACKETS = " .:|/*·-–—{}[]()<>«»【】"


def page_label(text: str) -> str | None:
    found = _WRAPPED.fullmatch(one_line(text).strip(_BRACKETS))
    if found is None:
        return None
    label = found[1].strip(_BRACKETS)
    return one_line(text) if label.count("(") != label.count(")") else label

"""Mend bookmarks that lead nowhere, or to the wrong pages, by finding their titles among the headings."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from app.library.listings import is_listing
from app.library.pdf.contents import wording_of
from app.library.reading.document import PageText
from app.library.reading.outline import LONGEST_TITLE, Opening

_TRUSTED = 0.6
_TOP_LINES = 2


def mended(bookmarks: Sequence[Opening], pages: Sequence[PageText]) -> list[Opening]:
    """One that leads nowhere has a page of 0, and is left out unless its title is found."""
    texts = ["" if is_listing(page.text, len(pages)) else page.text for page in pages]
    wordings = {mark.page: wording_of(texts[mark.page - 1]) for mark in bookmarks if mark.page}
    living = [mark for mark in bookmarks if mark.page]
    confirmed = sum(wording_of(mark.title) in wordings[mark.page] for mark in living)
    is_piled = len(living) > 1 and len(wordings) == 1 < len(pages)
    trusted = confirmed >= _TRUSTED * len(living) and not is_piled
    if trusted and len(living) == len(bookmarks):
        return living

    headings: defaultdict[str, list[tuple[int, bool]]] = defaultdict(list)
    for number, text in enumerate(texts, start=1):
        for n, line in enumerate(text.splitlines()):
            if len(line) <= LONGEST_TITLE:
                headings[wording_of(line)].append((number, n < _TOP_LINES))
    result: list[Opening] = []
    reached = 1
    for mark in bookmarks:
        places = [place for place in headings.get(wording_of(mark.title), []) if place[0] >= reached]
        if places and not (mark.page and (trusted or (not is_piled and mark.page in dict(places)))):
            mark = replace(mark, page=places[0][0], starts_page=places[0][1])
        if mark.page:
            result.append(replace(mark, page=max(mark.page, reached)) if is_piled else mark)
            reached = result[-1].page
    return result

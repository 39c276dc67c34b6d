"""Mend bookmarks by the headings that they stand for: where they lead, and how their titles are spaced."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from app.clean_text import one_line
from app.library.listings import is_listing
from app.library.pdf.contents import wording_of
from app.library.reading.document import PageText
from app.library.reading.outline import LONGEST_TITLE, Opening

_TRUSTED = 0.6
_MOST_WRAPS = 2  # more gaps than this are a letter-spaced heading's


def mended(bookmarks: Sequence[Opening], pages: Sequence[PageText]) -> list[Opening]:
    """One that leads nowhere has a page of 0, and is left out unless its title is found."""
    texts = ["" if is_listing(page.text, len(pages)) else page.text for page in pages]
    return [
        replace(mark, title=_spaced(mark.title, texts[mark.page - 1])) for mark in _placed(bookmarks, texts)
    ]


def _placed(bookmarks: Sequence[Opening], texts: Sequence[str]) -> list[Opening]:
    wordings = {mark.page: wording_of(texts[mark.page - 1]) for mark in bookmarks if mark.page}
    living = [mark for mark in bookmarks if mark.page]
    confirmed = sum(wording_of(mark.title) in wordings[mark.page] for mark in living)
    is_piled = len(living) > 1 and len(wordings) == 1 < len(texts)
    trusted = confirmed >= _TRUSTED * len(living) and not is_piled
    if trusted and len(living) == len(bookmarks):
        return living

    headings: defaultdict[str, list[int]] = defaultdict(list)
    for number, text in enumerate(texts, start=1):
        for line in text.splitlines():
            if len(line) <= LONGEST_TITLE:
                headings[wording_of(line)].append(number)
    result: list[Opening] = []
    reached = 1
    for mark in bookmarks:
        places = [place for place in headings.get(wording_of(mark.title), []) if place >= reached]
        if places and not (mark.page and (trusted or (not is_piled and mark.page in places))):
            mark = replace(mark, page=places[0], point=mark.point if places[0] == mark.page else None)
        if mark.page:
            result.append(replace(mark, page=max(mark.page, reached)) if is_piled else mark)
            reached = result[-1].page
    return result


def _spaced(title: str, page_text: str) -> str:
    """A bookmark that was made from a wrapped heading may have lost the space at each line's end.

    Only scripts with capitals are mended, since many others wrap without a space.
    """
    if title in page_text:
        return title
    pattern = "".join(
        r"\s+" if character == " " else re.escape(character) + r"\s*" * _has_case(following)
        for character, following in zip(title, f"{title[1:]} ", strict=True)
    )
    printed = one_line(found[0]) if (found := re.search(pattern, page_text)) else title
    return printed if len(printed) - len(title) <= _MOST_WRAPS else title


def _has_case(character: str) -> bool:
    return character.lower() != character.upper()

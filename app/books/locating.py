"""Find words in a book's stored text, though their spacing, hyphens, ligatures and case differ."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import takewhile

from app.index.book_index import Sentence
from app.library import text
from app.library.notation import SUBSCRIPTS, SUPERSCRIPTS, UNREADABLE_FORMULA
from app.library.tables import Page

_RUN_CHARS = 10  # shorter runs match by chance
_ENOUGH_MATCHED = 0.6
_ENOUGH_ALIKE = 0.7
_LONGEST_FORMULA_CHARS = 300
_REST_OF_LINE = re.compile(r"[\s.,:;]*+(.+)")
# A viewer gives 10⁶ as "106".
_ANY_FORM = {str(n): f"[{n}{SUPERSCRIPTS[n]}{SUBSCRIPTS[n]}]" for n in range(10)}


def occurrences(wanted: str, within: str) -> Iterator[text.CharRange]:
    """Exact ones first, which cost the least to find. The others may repeat them."""
    letters = [_ANY_FORM.get(c, re.escape(c)) for c in unicodedata.normalize("NFKC", wanted) if c.isalnum()]
    if not letters:
        return
    at = -1
    while (at := within.find(wanted, at + 1)) >= 0:
        yield at, at + len(wanted)
    yield from (found.span() for found in re.finditer(r"[\W_]*+".join(letters), within, re.IGNORECASE))


def sentences_with(
    wanted: str, pages: Sequence[Page], *, loosely: bool = False, after: str = ""
) -> list[Sentence]:
    """The sentences that the first occurrence touches, which may run across pages. Empty if there is none.

    `loosely` allows for what a viewer shows and the stored text lacks, such as a running head, and for a
    formula on the first page, which a viewer gives in the order in which it is drawn. It is slow on a whole
    book. With `after`, it is the occurrence that most nearly follows those words.
    """
    joined = "\n".join(page.text for page in pages)
    found = _following(after, wanted, joined) if after else next(occurrences(wanted, joined), None)
    if loosely and not found:
        found = _nearest(wanted, joined) or _formula(after, wanted, pages[0].text)
    if found is None:
        return []
    touched, (first, last) = [], found
    for page in pages:
        if first < len(page.text) and last > 0:
            spans = text.sentences(page.text)
            touched += [Sentence.of(page, start, end) for start, end in spans if start < last and first < end]
        first, last = first - len(page.text) - 1, last - len(page.text) - 1
    return touched


def _following(lead: str, wanted: str, within: str) -> text.CharRange | None:
    backwards = folded(lead)[0][::-1]

    def agreement(span: text.CharRange) -> int:
        before = folded(within[max(0, span[0] - 2 * len(lead)) : span[0]])[0][::-1]
        return sum(1 for _ in takewhile(bool, map(str.__eq__, backwards, before)))

    return max(occurrences(wanted, within), key=agreement, default=None)


def _nearest(wanted: str, within: str) -> text.CharRange | None:
    """From the first of its short runs that can be found to the last, if most can, in order and together."""
    needle, (haystack, offsets) = folded(wanted)[0], folded(within)
    runs = [needle[n : n + _RUN_CHARS] for n in range(0, len(needle) - _RUN_CHARS + 1, _RUN_CHARS)]
    found: list[int] = []
    for run in runs:
        start, end = (found[-1] + _RUN_CHARS, found[0] + 2 * len(needle)) if found else (0, None)
        if (at := haystack.find(run, start, end)) >= 0:
            found.append(at)
    if not found or len(found) < _ENOUGH_MATCHED * len(runs):
        return None
    return offsets[found[0]], offsets[found[-1] + _RUN_CHARS - 1] + 1


def _formula(lead: str, wanted: str, within: str) -> text.CharRange | None:
    """What comes right after `lead`, if it has the wanted signs. Or else the line that is most like them."""
    signs = _signs(wanted)

    def likeness(span: text.CharRange) -> float:
        own = _signs(written := within[slice(*span)])
        return 2 * (signs & own).total() / (signs + own).total() if _is_mathematics(written) else 0

    led = _following(lead[:-_RUN_CHARS], lead[-_RUN_CHARS:], within)
    if led and (rest := _REST_OF_LINE.match(within, led[1])):
        if rest[1].startswith(UNREADABLE_FORMULA):
            return rest.start(1), rest.start(1) + len(UNREADABLE_FORMULA)
        # A formula within a paragraph has no line of its own to end it.
        ends = range(rest.start(1) + 1, min(rest.end(1), rest.start(1) + _LONGEST_FORMULA_CHARS) + 1)
        if likeness(best := max(((rest.start(1), end) for end in ends), key=likeness)) >= _ENOUGH_ALIKE:
            return best
    lines = (line.span() for line in text.lines(within))
    return max((line for line in lines if likeness(line) >= _ENOUGH_ALIKE), key=likeness, default=None)


def _is_mathematics(written: str) -> bool:
    return any(unicodedata.category(sign) == "Sm" for sign in written)


def _signs(formula: str) -> Counter[str]:
    """Without those that only the written form of scripts and fractions has."""
    return Counter(re.sub(r"[\s()^_/]", "", unicodedata.normalize("NFKD", formula)))


def folded(original: str) -> tuple[str, list[int]]:
    """Only the letters and digits, and where each came from."""
    kept = [
        (part, offset)
        for offset, character in enumerate(original)
        for part in unicodedata.normalize("NFKD", character).casefold()
        if part.isalnum()
    ]
    return "".join(part for part, _ in kept), [offset for _, offset in kept]

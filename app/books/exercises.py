"""Recognise a book's exercises. They match a question better than its text does, and answer nothing."""

import re
from collections.abc import Collection, Sequence

_HEADING = re.compile(
    r"(?:[\dA-Z]{1,3}(?:\.\d+)*\.? )?"
    r"(?:(?:chapter|section|end.of.chapter|review|practice|discussion|study|critical thinking|self.?check"
    r"|conceptual|additional|challenge|homework|programming|visual connection|essay|comprehension|and) )*"
    r"(?:exercises?|problems|problem set|questions(?: for (?:review|discussion|study|thought))?|quiz"
    r"|(?:multiple.choice|free.response|short.answer|true or false|fill in the blanks?)(?: questions)?"
    r"|(?:test|check) your(?:self| understanding| knowledge)|self.(?:test|check|assessment))"
    r"(?: and (?:exercises|problems|questions))?(?: [\d.]+)?:?",
    re.IGNORECASE,
)
_OTHER_HEADING = re.compile(
    r"(?:chapter \d+|\d+(?:\.\d+)+\.?) [^.?!:]{1,60}|glossary|key terms|summary|footnotes|references",
    re.IGNORECASE,
)
_LABELLED = re.compile(r"(?:exercise|problem|question) \d+(?:[.-]\d+)*[.:]? (?-i:[^a-z])", re.IGNORECASE)
_OPTION = re.compile(r"\(?([a-e1-5])[.)] ", re.IGNORECASE)
_SETS_A_TASK = re.compile(
    r"\?|___|^\(?(?:\d+(?:\.\d+)*|[a-e])[.)]? "
    r"|^(?:exercise|problem|explain|describe|write|compare|list|name|find|show|prove|calculate|discuss)\b",
    re.IGNORECASE,
)
_OPENING_LINES = 3
_FEWEST_OPTIONS = 3
# Where no heading is known to end them, a mistake may cost no more of the book than this.
_MOST_LINES = 400


def exercise_lines(lines: Sequence[str], headings: Collection[int]) -> set[int]:
    """The numbers of those of a book's lines that belong to exercises. `headings` are the outline's."""
    found: set[int] = set()
    for n, line in enumerate(lines):
        if _opens_exercises(lines, n):
            found.update(range(n, _end_of_section(lines, n, headings)))
        elif _LABELLED.match(line):
            found.add(n)
        elif ("?" in line or "___" in line) and (options := _options_after(lines, n)) >= _FEWEST_OPTIONS:
            found.update(range(n, n + 1 + options))
    return found


def heads_exercises(line: str) -> bool:
    return bool(_HEADING.fullmatch(line))


def _opens_exercises(lines: Sequence[str], n: int) -> bool:
    """A section called "Problems" may well be about some theory's."""
    if not heads_exercises(lines[n]):
        return False
    opening = lines[n + 1 : n + 1 + _OPENING_LINES]
    return "problems" not in lines[n].casefold() or any(map(_SETS_A_TASK.search, opening))


def _end_of_section(lines: Sequence[str], heading: int, headings: Collection[int]) -> int:
    last = min(len(lines), heading + _MOST_LINES)
    ends = (n for n in range(heading + 1, last) if n in headings or _OTHER_HEADING.fullmatch(lines[n]))
    return next(ends, last)


def _options_after(lines: Sequence[str], question: int) -> int:
    """Numbered lines after a question are as often the steps of its answer, so those need a further sign."""
    count, numbered = 0, "of the following" in lines[question]
    for letter, digit, line in zip("abcde", "12345", lines[question + 1 : question + 6], strict=False):
        if not ((option := _OPTION.match(line)) and option[1].lower() in (letter, digit * numbered)):
            break
        count += 1
    return count

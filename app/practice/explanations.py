"""Mark an answer in the learner's own words, by whether it says what the book says."""

import re
from dataclasses import dataclass

from app.practice.schemas import Verdict
from app.practice.wording import plain, stems_of, words_of
from app.tutor.verify.checker import Checker

_POINT_BREAK = re.compile(r";\s*|,? and (?=(?:\w+ ){3})")
_LEAD = re.compile(
    r"^\W*(?:(?:it[’']?s|it is|that is|this is) )?(?:because|since|cos|cause)\W+", re.IGNORECASE
)
_ENTAILED = 0.6
_CONTRADICTED = 0.7
# Of the answer's terms that the question does not give.
_SOME = 0.3


@dataclass(frozen=True)
class Judged:
    verdict: Verdict
    missing: str = ""
    """The book's words for what a reply that is partly right leaves out."""


def judged(reply: str, expected: str, prompt: str, quote: str, checker: Checker) -> Judged:
    """All must be in English. Raises `UncheckedError`."""
    opening = _opening(prompt)
    claim = opening + _LEAD.sub("", reply)
    forwards, against = checker.chances(claim, opening + expected)
    if forwards >= _ENTAILED:
        return Judged("right")
    asked = stems_of(words_of(plain(prompt)))
    said = stems_of([word for word in words_of(plain(reply)) if word.says_something]) - asked
    if not said:  # The book bears out whatever only repeats the question.
        return Judged("wrong")
    borne_out, denied = checker.chances(f"{quote} {opening}{expected}.", claim)
    if max(against, denied) >= _CONTRADICTED:
        return Judged("wrong")
    points = _POINT_BREAK.split(expected)
    made = [
        point
        for point in points
        if len(points) > 1 and checker.chances(claim, opening + point)[0] >= _ENTAILED
    ]
    missing = [point for point in points if point not in made]
    wanted = stems_of(words_of(plain(expected))) - asked
    is_to_the_point = bool(wanted) and len(wanted & said) >= _SOME * len(wanted)
    if not missing or (borne_out >= _ENTAILED and not made and is_to_the_point):
        return Judged("right")
    return Judged("partly", " … ".join(missing)) if made or borne_out >= _ENTAILED else Judged("wrong")


def _opening(prompt: str) -> str:
    """The start of a sentence that the answer would finish. Pronouns in it then have their subject."""
    if why := re.fullmatch(r"Explain why (.+)\.", prompt):
        return f"{why[1]} because "
    term = re.fullmatch(r"Explain what “(.+)” means\.", prompt)
    return f"{term[1]} means " if term else f"{prompt} "

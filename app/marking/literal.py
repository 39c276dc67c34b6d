"""Replies that have one reading, and so need no model: nothing, the key, the question, or a bare figure."""

import re
from dataclasses import dataclass

from app.clean_text import one_line
from app.index.words import in_one_notation, terms
from app.marking.key import Key, Verdict
from app.marking.quantities import Closeness, Figure, figures_in, in_digits

# Signs count in a formula or in code, as in -2, C++ and n!. So only those of prose are dropped.
_PROSE_MARKS = re.compile(r"[“”\"]|(?<=[^\W\d_]{2})(?:[-,;:](?= ?[^\W\d_]{2})|[!?]+$)|[.。]$")
_LEAD_IN = re.compile(
    r"^(?:(?:i think|i'd say|i guess|maybe|probably|it'?s|it is|that's|the answer is|called) )*"
    r"(?:(?:an?|the) )?"
)
_SPACE_IN_A_NAME = re.compile(r"(?<=[^\W\d_]{3}) (?=[^\W\d_]{3})")
_CONTRAST = re.compile(r", not ((?:[\w-]+ ){0,2}[\w-]+)\.?$", re.IGNORECASE)
_PLURAL = re.compile(r"(?<=[^\W\d_]{3}[^\Ws\d_])s$")
_YES_OR_NO = re.compile(r"(?:yes|no|true|false)\b")
_BEFORE_A_VALUE = re.compile(r"(?:about|around|roughly|approximately)? ?[~≈]? ?")
_ONE_WORKING = re.compile(r"(?:(?!\band\b|[,.] |;).)*[=≈] ?")
_TO_A_CONCLUSION = re.compile(r"\D*\d.*(?:[=≈]|\b(?:so|is|it's|that's|gives?|gets?|got|makes?|equals?)\b) ?")
_UNIT = re.compile(r"(?: [^\W\d_][^\s\d]*){0,3}")
_VERDICTS: dict[Closeness, Verdict] = {"same": "right", "near": "partly", "other": "wrong"}


@dataclass(frozen=True)
class _Value:
    figure: Figure
    written: str
    unit: str


def settled(reply: str, key: Key) -> Verdict | None:
    """None if the reply has to be judged."""
    if not one_line(reply):
        return "wrong"
    if is_named(_without_a_contrast(reply, key), key.answer, *key.aliases):
        return "right"
    if _repeats_the_question(reply, key):
        return "wrong"
    said, wanted = _value_of(bare(reply)), _value_of(key.answer, worked=True)
    if not (said and wanted and _share_a_unit(said, wanted, key.question)):
        return None
    verdict = _VERDICTS[said.figure.against(wanted.figure)]
    # "Write 2/4 in its lowest terms" is not answered by 2/4.
    is_copied = said.written != wanted.written and said.written in _figures_written(key.question)
    return None if is_copied and verdict == "right" else verdict


def is_named(reply: str, *names: str) -> bool:
    """Whether it is one of them and no more, but for case, spacing, punctuation, a plural and a lead-in."""
    forms = (_plain(reply), bare(reply), _PLURAL.sub("", bare(reply)))
    said = {_SPACE_IN_A_NAME.sub("", words) for words in forms}
    return any(_SPACE_IN_A_NAME.sub("", _plain(name).removeprefix("the ")) in said for name in names)


def bare(reply: str) -> str:
    """In lower case, without punctuation or a lead-in such as "I think it's the"."""
    return _LEAD_IN.sub("", _plain(reply))


def lacks_the_value(reply: str, key: Key) -> bool:
    """Whether the key comes to a figure, and the reply gives only others."""
    wanted, said = _value_of(key.answer, worked=True), figures_in(in_digits(_plain(reply)))
    return bool(wanted and said and all(figure.against(wanted.figure) != "same" for figure in said))


def ends_on_the_value(reply: str, key: Key) -> bool:
    """Whether the key comes to a figure, and the reply is a working that concludes with it."""
    text, wanted = in_digits(_plain(reply)), _value_of(key.answer, worked=True)
    working = _TO_A_CONCLUSION.match(text)
    if not (wanted and working and (said := _value_of(text[working.end() :]))):
        return False
    return _share_a_unit(said, wanted, key.question) and said.figure.against(wanted.figure) == "same"


def _plain(text: str) -> str:
    text = in_one_notation(one_line(text)).casefold().replace("’", "'")
    return one_line(_PROSE_MARKS.sub(" ", text)) or text


def _without_a_contrast(reply: str, key: Key) -> str:
    """A decoder takes "weathering, not erosion" for two guesses."""
    found = _CONTRAST.search(reply := one_line(reply))
    is_beside_the_key = found and set(terms(found[1])) - set(terms(key.answer))
    return reply[: found.start()] if found and is_beside_the_key and ", not" not in key.answer else reply


def _repeats_the_question(reply: str, key: Key) -> bool:
    """Only a choice, or a yes or no, can be answered in the question's own words."""
    if " or " in key.question or _YES_OR_NO.match(_plain(key.answer)):
        return False
    said, asked = set(terms(reply)), set(terms(key.question))
    has_only_its_words = said <= asked and said.isdisjoint(terms(key.answer))
    return has_only_its_words and len(said) > 1 and 2 * len(said) >= len(asked)


def _value_of(text: str, *, worked: bool = False) -> _Value | None:
    """Of a text that is one figure, perhaps with a unit. If it may be `worked`, a sum can lead up to that."""
    if not (figures := figures_in(text := in_digits(_plain(text)))):
        return None
    last = figures[-1]
    before, unit = text[: last.start], text[last.end :]
    stands_alone = _BEFORE_A_VALUE.fullmatch(before) or (worked and _ONE_WORKING.fullmatch(before))
    return _Value(last, text[last.start : last.end], unit) if stands_alone and _UNIT.fullmatch(unit) else None


def _share_a_unit(said: _Value, wanted: _Value, question: str) -> bool:
    """One may leave it to the question. Any other word may change the value, as "million" does."""
    if said.unit == wanted.unit:
        return True
    only_one = set() if said.unit and wanted.unit else set(terms(said.unit + wanted.unit))
    return bool(only_one) and only_one <= set(terms(question))


def _figures_written(text: str) -> set[str]:
    return {text[figure.start : figure.end] for figure in figures_in(text)}

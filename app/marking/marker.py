"""The one marker, for chat, lessons, practice and exams: does a learner's reply agree with the key?"""

import re

from rapidfuzz.distance import OSA

from app.decoders.skills import Prompter
from app.errors import PromptTooLongError
from app.index.words import overlap, terms
from app.marking.comparison import EQUATING, MARKING, SPELLING, case, decoy_case, pair
from app.marking.key import Key, Verdict
from app.marking.literal import bare, ends_on_the_value, lacks_the_value, settled

__all__ = ["MARKING", "Key", "Verdict", "can_judge", "mark"]

_LABELS = ("right", "partial", "wrong")
# Chances. To call a wrong reply right is the worst fault, and to give no verdict the least.
_RIGHT, _RIGHT_IN_THE_KEYS_WORDS = 0.6, 0.8
_NOT_RIGHT = 0.65
_NOT_WRONG = 0.75
_SYNONYM, _PERHAPS_A_SYNONYM = 0.7, 0.5
_CONCEIVABLE = 0.05
_PERSUADED = 0.3

_BORROWED = 0.5
_ALTERNATIVE = re.compile(r"\bor\b|[^\W\d] ?[,/] ?[^\W\d]", re.IGNORECASE)
_LONGEST_NAME_WORDS = 3
_LONGEST_NAME_TERMS = 7  # four ideographs, in a script that has no spaces
_WORD = re.compile(r"[^\W\d_]{5,}")
_LETTERS_PER_SLIP = 4
_MOST_SLIPS = 3
_WORD_TOKENS = 12


async def can_judge(prompter: Prompter) -> bool:
    return await prompter.can(MARKING)


async def mark(reply: str, key: Key, prompter: Prompter) -> Verdict | None:
    """None if it is unsure, or no decoder is fit to judge. Raises `BusyError` or `DecoderError`."""
    if verdict := settled(reply, key):
        return verdict
    if not await can_judge(prompter):
        return None
    try:
        reply = await _respelt(reply, key, prompter)
        return settled(reply, key) or await _judged(reply, key, prompter)
    except PromptTooLongError:
        return None


async def _judged(reply: str, key: Key, prompter: Prompter) -> Verdict | None:
    chances = await prompter.chances(MARKING, case(key.question, key.answer, reply), _LABELS)
    verdict = _verdict(_RIGHT_IN_THE_KEYS_WORDS if _rearranges(reply, key) else _RIGHT, **chances)
    if verdict == "partly" and _offers_guesses(reply, key):
        return "wrong"
    if verdict != "right" and (alike := await _second_look(reply, key, prompter)) >= _PERHAPS_A_SYNONYM:
        # Two looks that flatly disagree settle nothing.
        verdict = "right" if alike >= _SYNONYM and chances["right"] >= _CONCEIVABLE else None
    if verdict != "right":
        return verdict
    if lacks_the_value(reply, key):
        return None
    on_another_question = await prompter.chances(MARKING, decoy_case(reply), _LABELS)
    return None if on_another_question["right"] >= _PERSUADED else "right"


def _verdict(bar: float, right: float, partial: float, wrong: float) -> Verdict | None:
    if right >= bar:
        return "right"
    if partial > wrong and right + partial >= _NOT_WRONG:
        return "partly"
    if partial + wrong >= _NOT_RIGHT:
        return "partly" if partial > wrong else "wrong"
    return None


async def _respelt(reply: str, key: Key, prompter: Prompter) -> str:
    """With slips in the words of a name put right.

    "Alkene" is no slip for "alkane". So the decoder corrects the word, without being shown the key.
    """
    wanted = set(_WORD.findall(key.answer.casefold())) if _is_a_name(key.answer) else set()
    slips = [
        (typed, word)
        for typed in dict.fromkeys(_WORD.findall(reply))
        for word in sorted(wanted)
        if typed.casefold() not in wanted and _distance(typed, word) <= len(word) // _LETTERS_PER_SLIP
    ]
    if not slips or len(slips) > _MOST_SLIPS or not await prompter.can(SPELLING):
        return reply
    for typed, word in slips:
        meant = await prompter.text(SPELLING, typed.casefold(), _WORD_TOKENS)
        if _WORD.fullmatch(meant) and (
            not _distance(meant, word) or _distance(typed, word) < _distance(typed, meant)
        ):
            reply = re.sub(rf"\b{typed}\b", word, reply)
    return reply


async def _second_look(reply: str, key: Key, prompter: Prompter) -> float:
    """The chance that it comes to the key's figure, or is a synonym of its name.

    The same words in another order are no synonym.
    """
    if ends_on_the_value(reply, key) and not _ALTERNATIVE.search(reply):
        return 1
    said, wanted = bare(reply), bare(key.answer)
    are_names = _is_a_name(said) and _is_a_name(wanted) and sorted(said.split()) != sorted(wanted.split())
    if not (are_names and await prompter.can(EQUATING)):
        return 0
    return (await prompter.chances(EQUATING, pair(said, wanted), ("yes", "no")))["yes"]


def _rearranges(reply: str, key: Key) -> bool:
    """Whether it may have the key's own words in other roles, which is what a decoder most often passes."""
    said, wanted = ([term for term in terms(words) if term.isalpha()] for words in (reply, key.answer))
    shared = [term for term in said if term in wanted]
    if _is_a_name(key.answer) or not said or len(shared) / len(said) < _BORROWED:
        return False
    is_a_run = f" {' '.join(said)} " in f" {' '.join(wanted)} "
    return not (is_a_run and set(wanted) <= {*said, *terms(key.question)})


def _offers_guesses(reply: str, key: Key) -> bool:
    """Whether it has all of the key, and another answer beside it. A decoder gives that half marks."""
    return overlap(key.answer, reply) == 1 and bool(_ALTERNATIVE.search(reply))


def _is_a_name(text: str) -> bool:
    is_short = len(bare(text).split()) <= _LONGEST_NAME_WORDS and len(terms(text)) <= _LONGEST_NAME_TERMS
    return is_short and not any(map(str.isdigit, text))


def _distance(one: str, other: str) -> int:
    return OSA.distance(one.casefold(), other.casefold())

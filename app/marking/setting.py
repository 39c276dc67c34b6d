"""Have the decoder set a question on a passage, and keep it only if a second reader finds the same answer."""

import hashlib
import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice, product

import structlog

from app.books.runs import LEAD_IN
from app.clean_text import one_line
from app.decoders.skills import Prompter
from app.errors import PromptTooLongError
from app.index.words import overlap, terms
from app.library import text
from app.library.language import main_language
from app.marking.answering import Passage, answer_from
from app.marking.calculator import CalculationError, evaluate, shown
from app.marking.literal import settled
from app.marking.marker import Key, can_judge, mark
from app.marking.setting_prompts import (
    ANSWERING,
    APPLYING,
    CHECKING,
    HAS_METHOD,
    Task,
    bearing_out,
    setting,
)
from app.marking.working import worked

log = structlog.get_logger()

VERSION = hashlib.sha256(repr((CHECKING, APPLYING, ANSWERING)).encode()).hexdigest()
"""Changes with the prompts, so that a question that was kept is not taken for one of theirs."""

_TASKS_TRIED, _MOST_TRIES = 2, 3
_EVEN, _BORNE_OUT = 0.5, 0.85  # chances
_DRAFT_TOKENS = 170
_LONGEST_QUESTION_WORDS, _LONGEST_KEY_WORDS = 60, 28
_LABELLED_LINE = re.compile(r"\w+ ?[:：] *(.+)")
_POINTS_ELSEWHERE = re.compile(
    r"\b(?:the|this|that) (?:given |previous |following )?(?:passage|excerpt|text|book|chapter|section|author"
    r"|example|code|listing|main idea(?! of| behind| that)|figure|graph|diagram|table)\b(?!:)"
    r"|\bof the following\b|\b(?:figure|table|section|chapter|page) \d"
    r"|\bthe (?:first|second|third|fourth|last) (?:premise|argument|objection|point|method|version)\b"
    r"|\b(?:shown|described|mentioned|discussed|given) (?:above|below|earlier|here)\b",
    re.IGNORECASE,
)
_YES_OR_NO = re.compile(r"(?:yes|no|true|false)(?:[.,;:]|$)", re.IGNORECASE)
_FIGURE, _NUMBER, _WORD = re.compile(r"\d"), re.compile(r"\d+(?:\.\d+)?"), re.compile(r"[^\W\d]{2,}")
_MOST_WORDS_BY_A_FIGURE = 3
# A figure that is no year, no part of a name, and numbers no picture; or a formula.
_QUANTITY = re.compile(r"(?<![\w.,])(?<!Figure )(?!\d{4}\b)\d+|=")
_FEWEST_QUANTITIES = 3
_ON_ANY_SUBJECT = frozenset(terms("its would should could might will"))
# Shares of terms.
_GROUNDED = 0.5
_GIVEN_AWAY = 0.7
_SAME_QUESTION = 0.8


async def can_set(prompter: Prompter) -> bool:
    """Whether the decoder is fit both to set a question and to check it."""
    for skill in (ANSWERING, APPLYING, CHECKING):
        if not await prompter.can(skill):
            return False
    return await can_judge(prompter)


async def question_on(
    passage: Passage,
    prompter: Prompter,
    *,
    avoid: Sequence[str] = (),
    unlike: Sequence[str] = (),
    easy: bool = False,
    language: str = "",
    taught: str = "",
) -> Key | None:
    """A question that stands alone, with a short key and the sentence that best holds it.

    An `easy` one asks for the passage's main idea, and any other applies, compares or calculates. If the
    learner has just been `taught` the passage, it is set on those words. The passage must still answer it.
    It repeats no question in `avoid`, which were set on this passage, or in `unlike`, which were set on
    others. The decoder is not shown those, since it would copy them with a word changed.
    None if no decoder is fit, or if nothing came out fair. Raises as `Decoder.generate` does.
    """
    if not await can_set(prompter):
        return None
    skill, words = CHECKING if easy else APPLYING, "".join(map(str, passage))
    wordings = [[LEAD_IN, taught, "\n\n"], passage] if taught else [passage]
    try:
        tasks = await _tasks(passage, prompter, len(avoid) + len(unlike), easy=easy)
        for shown_as, task in islice(product(wordings, tasks), _MOST_TRIES):
            request = setting("".join(map(str, shown_as)), task, avoid, language)
            said = await prompter.text(skill, [*shown_as, request], _DRAFT_TOKENS)
            if not (fields := _fields(said, 2 if easy else 3)):
                continue
            *stated, question, answer = fields
            idea = stated[0] if stated else f"{question} {answer}"
            draft = Key(question, answer.removesuffix("."), _quote(passage, idea, answer))
            fault = fault_in(draft, [*avoid, *unlike])
            is_translated = language and main_language([f"{question} {answer}"]) != main_language([words])
            if not (is_translated or _is_grounded(draft, idea, f"{words} {taught}")):
                fault = "it is not about the passage"
            if not fault and (key := await _confirmed(draft, passage, prompter)):
                return key
            log.debug("dropped a question", because=fault or "the second pass did not agree")
    except PromptTooLongError:
        log.debug("dropped a question", because="the passage is too long")
    return None


def fault_in(draft: Key, asked: Sequence[str] = ()) -> str | None:
    """What makes it unfair on its face, if anything does."""
    question, answer = draft.question, draft.answer
    faults = {
        "it is too long": len(question.split()) > _LONGEST_QUESTION_WORDS
        or len(answer.split()) > _LONGEST_KEY_WORDS,
        "it asks several things": question.count("?") > 1,
        "it points at what it does not show": question.endswith(":")
        or _POINTS_ELSEWHERE.search(f"{question} {answer}"),
        "its key has a figure that was not computed": _FIGURE.search(question)
        and not _is_calculation(draft)
        and not set(_NUMBER.findall(answer)) <= set(_NUMBER.findall(question)),
        "it can be guessed": _YES_OR_NO.match(answer),
        "it holds its answer": not _is_calculation(draft)
        and (not terms(answer) or overlap(answer, question) > _GIVEN_AWAY),
        "it was asked before": any(are_alike(question, other) for other in asked),
    }
    return next((fault for fault, found in faults.items() if found), None)


def are_alike(question: str, other: str) -> bool:
    return min(overlap(question, other), overlap(other, question)) >= _SAME_QUESTION


def likeness(sentence: str, question: str, answer: str) -> float:
    """How well a sentence of the book holds a key. A calculation's figures are new, and tell nothing."""
    return 2 * overlap(_FIGURE.sub("", answer), sentence) + overlap(_FIGURE.sub("", question), sentence)


async def _tasks(passage: Passage, prompter: Prompter, turn: int, *, easy: bool) -> list[Task]:
    """One for each try. A passage's next question begins with the next task."""
    tasks = [Task.EXPLAIN, Task.DEFINE] if easy else [Task.APPLY, Task.COMPARE]
    if not easy and await _has_method(passage, prompter):
        tasks.insert(0, Task.CALCULATE)
    return [tasks[(turn + n) % len(tasks)] for n in range(_TASKS_TRIED)]


async def _has_method(passage: Passage, prompter: Prompter) -> bool:
    if len(_QUANTITY.findall(" ".join(_prose(passage)))) < _FEWEST_QUANTITIES:
        return False
    return await prompter.share_of_yes(ANSWERING, [*passage, HAS_METHOD]) > _EVEN


def _fields(said: str, count: int) -> list[str]:
    """What follows the label on each of the first lines. Nothing, unless each has one."""
    lines = [one_line(line) for line in said.splitlines() if line.strip()]
    fields = [found[1] for line in lines[:count] if (found := _LABELLED_LINE.match(line))]
    return fields if len(fields) == count else []


def _prose(passage: Passage) -> list[str]:
    lines = "".join(map(str, passage)).splitlines()
    sentences = [line[start:end] for line in lines for start, end in text.sentences(line)]
    return list(filter(text.ends_sentence, sentences))


def _quote(passage: Passage, question: str, answer: str) -> str:
    return max(_prose(passage), key=lambda sentence: likeness(sentence, question, answer), default="")


def _is_grounded(draft: Key, idea: str, passage: str) -> bool:
    """A second pass will answer from common sense too, so it cannot tell that a question has strayed."""
    if _is_calculation(draft):
        answers_from_it = _share_a_term(draft.question.rpartition(". ")[2], passage)
    else:
        answers_from_it = overlap(draft.answer, f"{passage} {draft.question}") >= _GROUNDED
    tests_it = _share_a_term(f"{draft.question} {draft.answer}", idea)
    return overlap(idea, passage) >= _GROUNDED and tests_it and answers_from_it


def _share_a_term(one: str, other: str) -> bool:
    return bool(set(terms(_FIGURE.sub("", one))).intersection(terms(other)) - _ON_ANY_SUBJECT)


def _is_calculation(draft: Key) -> bool:
    """Figures are given, and the answer is arithmetic or a figure, and no statement."""
    is_figure = _FIGURE.search(draft.answer) and len(_WORD.findall(draft.answer)) <= _MOST_WORDS_BY_A_FIGURE
    return bool(is_figure and _FIGURE.search(draft.question))


async def _confirmed(draft: Key, passage: Passage, prompter: Prompter) -> Key | None:
    """The second pass sees the passage and the question, and not the key."""
    if _is_calculation(draft):
        return await _computed(draft, passage, prompter)
    reply = await answer_from(passage, draft.question, prompter)
    return draft if reply and await mark(reply, draft, prompter) == "right" else None


async def may_be_fair(passage: Passage, key: Key, reply: str, prompter: Prompter) -> bool:
    """Whether the passage bears out a reply that missed the key. A decoder's key is only one answer."""
    if _is_calculation(key) or not await prompter.can(ANSWERING):
        return False
    with suppress(PromptTooLongError):
        words = [*passage, bearing_out(key.question, one_line(reply))]
        return await prompter.share_of_yes(ANSWERING, words) > _BORNE_OUT
    return False


async def _computed(draft: Key, passage: Passage, prompter: Prompter) -> Key | None:
    """The setter's own arithmetic must come to what the problem does when it is worked afresh."""
    try:
        intended = shown(evaluate(draft.answer.partition("=")[0])).strip("[]")
    except CalculationError:
        intended = draft.answer
    if not (working := await worked(draft.question, passage, prompter)):
        return None
    key = Key(draft.question, working.answer, _quote(passage, draft.question, working.method))
    return key if settled(intended, key) == "right" else None

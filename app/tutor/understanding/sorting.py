"""Sort a message into the kinds that the tutor treats differently, and make a follow-up stand alone."""

import re
from contextlib import aclosing, suppress
from typing import cast

from app.clean_text import one_line
from app.decoders.skills import Prompter, Skill
from app.errors import PromptTooLongError
from app.index.words import overlap, terms
from app.library.text import sentences
from app.tutor.history.state import OpenQuestion
from app.tutor.query.follow_ups import own_terms
from app.tutor.query.kinds import as_reply, is_open_question, is_settled, of_kind
from app.tutor.query.parser import Kind, ParsedQuery
from app.tutor.understanding.skills import (
    ARROW,
    CARRIES_ON,
    CONFIRM,
    GO_ON,
    INTENT,
    ON_STUDIES,
    REPLY,
    WANTS_ANOTHER,
    WANTS_FIGURE,
    WANTS_NO_ANSWER,
    WANTS_SOLUTIONS,
    confirming,
    replying,
    saying,
)
from app.tutor.verify.figures import figures, figures_stated

_KINDS = (
    *("question", "request", "sheet", "feedback", "check", "calculate", "hint"),
    *("lesson", "quiz", "plan", "progress", "find"),
)
_REPLIES = ("answer", "stuck", "hint", "reveal", "next")
_OF_PROBLEMS = "problems exercises questions"
_OF_WORDS = "word phrase"
_OF_SEARCHING = "find search look locate name term page place book text mention appear occur use every"
_INTENT_TOKENS = 96
_ASKED_CHARS, _SAID_CHARS, _MESSAGE_CHARS = 300, 480, 800
_LONGEST_GUESS_TERMS = 3
_SHORTEST_WRITING_WORDS = 15
_SAME_QUESTION = 0.5  # a share of terms
# A model leans to yes on one question and to no on another. These shares of yes part them best.
_EVEN = {WANTS_NO_ANSWER: 0.33, CARRIES_ON: 0.05, WANTS_FIGURE: 0.5, WANTS_SOLUTIONS: 0.6}
_NOT_ON_STUDIES = 0.15
_NO_FIGURE = 0.3
_ANOTHER = 0.35
_PLAINLY = 0.55  # To overrule the sorting takes more.


async def as_answered(query: ParsedQuery, prompter: Prompter) -> ParsedQuery | None:
    """While the tutor awaits a reply, a message is first of all one. None if it is something else."""
    question, state = query.question, query.state
    if question.task == "continue":
        return as_reply(query, "next")
    problem = state.open
    if problem and _asks_again(query, problem):
        return as_reply(query, "stuck" if query.mode == "hint" else "reveal")
    is_hinting = problem and problem.is_learners and question.task == "question"
    if not state.awaits_reply or (question.task and not is_hinting) or question.selection or query.choice:
        return None
    if question.question.strip(".! ").casefold() in ("next", "continue"):
        return as_reply(query, "next")
    kind, message = _guessed(query), _cut(question.question, _MESSAGE_CHARS)
    words = replying(_cut(problem.prompt, _ASKED_CHARS) if problem else GO_ON, message)
    if await prompter.can(REPLY):
        with suppress(PromptTooLongError):
            kind = await prompter.word(REPLY, words)
    if state.quiz and kind in ("other", "hint"):
        kind = "next" if (await _share_of_yes(WANTS_ANOTHER, words, prompter) or 0) > _ANOTHER else kind
    if not (kind == "next" or (problem and kind in _REPLIES)):
        return None
    # On the tutor's own question, not to know is a miss, and to ask for a hint is not.
    if kind in ("stuck", "reveal") and problem and not problem.is_learners and query.mode == "hint":
        kind = "hint"
    return as_reply(query, cast(Kind, kind))


def _asks_again(query: ParsedQuery, problem: OpenQuestion) -> bool:
    """Whether it is the message that began this run of hints."""
    question, first = query.question, query.history[-min(problem.hints, len(query.history))]
    selection = question.selection and question.selection.model_dump()
    return problem.is_learners and (question.question, selection) == (first.question, first.selection)


async def understood(query: ParsedQuery, prompter: Prompter) -> ParsedQuery:
    """A decoder that cannot sort leaves it a question."""
    if is_settled(query) or not await prompter.can(INTENT):
        return query
    message = _cut(query.words if query.language else query.question.question, _MESSAGE_CHARS)
    last = next((turn for turn in reversed(query.history) if turn.found), None)
    earlier = (
        (_cut(last.subject or last.question, _ASKED_CHARS), _cut(last.answer, _SAID_CHARS)) if last else ()
    )
    # A first question is searched for in its own words, so there is no need to wait for others.
    kind, words = await _intent(saying(message, *earlier), prompter, enough=() if last else ("question",))
    if kind is None:
        return query
    if kind == "feedback" and len(message.split()) < _SHORTEST_WRITING_WORDS:
        kind = "request"
    if kind == "problems" and await _is_so(WANTS_SOLUTIONS, message, prompter):
        kind = "request"
    if kind == "problems" and query.state.quiz:
        kind = "quiz"
    if kind == "find" and _asks_more_than_pages(message, words):
        kind, words = "question", ""
    if kind in ("plan", "progress") and await _asks_for_other_advice(message, prompter):
        kind, words = "question", ""
    # To mark what is no claim, withhold what was asked for or miss a sum is worth a second look.
    if (kind == "check" and _ends_by_asking(message, words)) or (
        kind == "hint" and await _is_so(WANTS_NO_ANSWER, message, prompter) is False
    ):
        kind, words = "question", words * bool(last)
    if kind in ("question", "calculate", "request") and not query.selected and _sets_figures(message):
        if kind != "request" and await _is_so(WANTS_NO_ANSWER, message, prompter, bar=_PLAINLY):
            words = words if kind == "question" else ""  # A calculation's are only its method's name.
            kind = "hint"
        elif kind != "calculate" and await is_calculation(message, prompter):
            kind = "calculate"
        elif kind == "calculate" and await _needs_no_working(query, message, prompter):
            kind, words = "question", ""
    return of_kind(query, kind, words)


def _sets_figures(message: str) -> bool:
    """A lone number in words mostly counts what is asked for, as in "Describe two uses"."""
    return bool(figures(message)) or len(figures_stated(message)) > 1


def _asks_more_than_pages(message: str, sought: str) -> bool:
    """Asked where a thing is, a decoder thinks of its page. One that is called a word is no thing."""
    is_called_a_word = set(terms(_OF_WORDS)).intersection(terms(message)).difference(terms(sought))
    said = [message[start:end] for start, end in sentences(message)]
    asking = " ".join(each for each in said if overlap(sought, each) or is_open_question(each)) or message
    more = own_terms(asking).difference(terms(f"{sought} {_OF_SEARCHING}"))
    return bool(more) and not is_called_a_word


def _ends_by_asking(message: str, behind_it: str) -> bool:
    """Whether it puts the very question that it was taken to answer, and so has only told its own case."""
    closing = next((message[start:end] for start, end in reversed(sentences(message))), "")
    return is_open_question(re.sub(r"\d", "", closing)) and overlap(closing, behind_it) >= _SAME_QUESTION


async def _asks_for_other_advice(message: str, prompter: Prompter) -> bool:
    share = await _share_of_yes(ON_STUDIES, saying(message), prompter)
    return share is not None and share < _NOT_ON_STUDIES


async def is_calculation(problem: str, prompter: Prompter) -> bool:
    """Asked to work out "What is this called?", a decoder will, if the question has any figure in it."""
    return bool(
        figures_stated(problem) and await _is_so(WANTS_FIGURE, _cut(problem, _MESSAGE_CHARS), prompter)
    )


async def _needs_no_working(query: ParsedQuery, message: str, prompter: Prompter) -> bool:
    """A task such as transcribing a gene has steps and digits too. Its workings would fail, and slowly.

    Hints try them all the same: the calculator slices strings too, and attempts are marked against its key.
    """
    if query.follows is not None or query.mode == "hint":
        return False
    return await _is_so(WANTS_FIGURE, message, prompter, bar=_NO_FIGURE) is False


async def carries_on(query: ParsedQuery, prompter: Prompter) -> bool:
    """Whether a message in which search finds no subject is about the conversation's."""
    if not (query.history and (last := query.history[-1]).found):
        return False
    message, earlier = _cut(query.question.question, _MESSAGE_CHARS), _cut(last.question, _ASKED_CHARS)
    return bool(await _is_so(CARRIES_ON, message, prompter, earlier))


async def _is_so(
    question: str, message: str, prompter: Prompter, earlier: str = "", bar: float | None = None
) -> bool | None:
    """None if the decoder cannot tell."""
    share = await _share_of_yes(CONFIRM, confirming(message, question, earlier), prompter)
    return None if share is None else share > (bar or _EVEN[question])


async def _share_of_yes(skill: Skill, words: str, prompter: Prompter) -> float | None:
    """None if the decoder lacks the skill, or has no room for the words."""
    if await prompter.can(skill):
        with suppress(PromptTooLongError):
            return await prompter.share_of_yes(skill, words)
    return None


async def _intent(words: str, prompter: Prompter, enough: tuple[str, ...]) -> tuple[Kind | None, str]:
    """A kind, and the words after it. They are not waited for if the kind is `enough`."""
    said = ""
    with suppress(PromptTooLongError):
        async with aclosing(prompter.stream(INTENT, words, _INTENT_TOKENS)) as pieces:
            async for piece in pieces:
                said = (said + piece).lstrip()
                if said.partition(ARROW)[2].casefold().rstrip(": ") in enough or "\n" in said:
                    break
    wanted, _, sorting = said.partition("\n")[0].partition(ARROW)
    kind, _, rest = sorting.partition(":")
    if (kind := kind.strip().casefold()) == "request" and overlap(_OF_PROBLEMS, wanted):
        return "problems", rest.strip()
    return cast(Kind, kind) if kind in _KINDS else None, rest.strip()


def _guessed(query: ParsedQuery) -> str:
    """For a decoder that cannot sort. It cannot mark either, so no verdict hangs on the guess."""
    words, problem = query.question.question, query.state.open
    if query.task != "question" or "?" in words:
        return "other"
    if problem is None:
        return "other" if own_terms(words) - own_terms("ok okay yes") else "next"
    if not problem.is_learners:
        return "answer"
    if query.mode != "hint" or len(own_terms(words)) > _LONGEST_GUESS_TERMS:
        return "other"
    return "answer" if own_terms(words) else "stuck"


def _cut(words: str, chars: int) -> str:
    """On one line, so that no part of a message can pass for another speaker's."""
    return one_line(words)[:chars]

"""What becomes of a parsed query once its kind of message is known."""

import re
from dataclasses import replace

from app.tutor.query.about_book import fact_asked, words_sought
from app.tutor.query.follow_ups import own_terms, points_back
from app.tutor.query.intent import is_courtesy
from app.tutor.query.parser import Kind, ParsedQuery
from app.tutor.query.references import (
    Mention,
    bare_section_numbers,
    mentions_in,
    span_named,
    without_mentions,
)
from app.tutor.query.shape import questions_in
from app.tutor.schemas import Task, span_of

_TASKS: dict[Kind, Task] = {
    "lesson": "lesson",
    "quiz": "quiz",
    "plan": "plan",
    "progress": "plan",
    "sheet": "summary",
}
_OPEN = re.compile(r"(?:wh(?:at(?! about)|y|o|en|ere|ich)|how(?! about))\b\D*\?", re.I)
_THE_LEARNER = re.compile(r"\b(?:i|me|my)\b", re.I)
_FEWEST_PLAIN_TERMS = 1


def is_settled(query: ParsedQuery) -> bool:
    """Whether a message has one reading, so that its learner need not wait for the decoder to sort it."""
    words = query.words
    if query.task != "question" or query.question.selection or query.choice or query.gapped:
        return True
    if query.whereabouts or words_sought(words) or fact_asked(words) or is_courtesy(words):
        return True
    leans = query.history and (points_back(words) or len(own_terms(words)) <= _FEWEST_PLAIN_TERMS)
    return is_plain_question(words) and not leans


def is_plain_question(words: str) -> bool:
    """An open question that does not have the learner in it."""
    return is_open_question(words) and not _THE_LEARNER.search(words)


def is_open_question(words: str) -> bool:
    """One sentence that opens with a question word, and has no figure in it."""
    return bool(_OPEN.fullmatch(words)) and len(questions_in(words)) == 1


def as_reply(query: ParsedQuery, kind: Kind) -> ParsedQuery:
    """It is about what the tutor last asked, whatever parts of the book its words may seem to name."""
    state, problem = query.state, query.state.open
    bare = ParsedQuery(
        query.question,
        query.book,
        query.question.question,
        "question",
        query.guidance.mode_for(query.question.mode),
        span_of(query.book, query.question.scope),
        query.history,
        query.guidance,
        user_id=query.user_id,
        state=state,
        kind=kind,
    )
    if problem and problem.is_learners and not (kind == "next" and state.lesson):
        bare = replace(bare, words=problem.prompt, topic=problem.topic)
        if kind == "reveal" and bare.mode != "hint":
            return replace(bare, kind="calculate" if problem.steps else "question", restated=True)
        return replace(bare, mode="hint", kind="answer" if kind == "answer" else "stuck")
    if problem and kind == "hint":
        return replace(bare, words=problem.prompt, mode="hint", kind="stuck")
    if state.quiz:
        return replace(bare, task="quiz", span=state.quiz.part.span, span_was_named=True)
    if lesson := state.lesson:
        span, language = lesson.part.span, lesson.language
        return replace(bare, task="lesson", span=span, span_was_named=True, language=language)
    return replace(bare, task="lesson")


def of_kind(query: ParsedQuery, kind: Kind, words: str) -> ParsedQuery:
    """`words` are what the decoder gave after the kind."""
    if kind in _TASKS and query.question.task:  # the client has said that it is a question
        return query
    if query.follows is not None and not query.selected:  # The decoder has read the conversation.
        query = replace(query, follows=None)
        if kind in _TASKS:  # A follow-up keeps to the part that was last named, and a new task does not.
            query = replace(query, span=span_of(query.book, query.question.scope), span_was_named=False)
    query = replace(query, kind=kind, task=_TASKS.get(kind, "question"))
    if kind == "hint":
        query = replace(query, mode="hint")
    if kind in ("lesson", "quiz", "sheet") and not query.named and (named := _part_meant(query, words)):
        if (span := span_named(named, query.book, query.question)) is None:
            return replace(query, missing=named.written)
        query, words = replace(query, span=span, span_was_named=True), words * bool(mentions_in(words))
    if kind == "check" and query.selected:  # The exercise is the question behind the claim.
        return replace(query, words=" ".join(quote.text for quote in query.selected), restated=True)
    if not (words := without_mentions(words).strip()) or query.selected:
        return query
    if kind in ("question", "check", "hint"):
        # A claim's own words lead search to its place in the book, even if it is wrong.
        return replace(query, words=words, restated=True, topic=f"{words} {query.words}" * (kind == "check"))
    return replace(query, topic=f"{words}. {query.words}" if kind == "calculate" else words)


def _part_meant(query: ParsedQuery, words: str) -> Mention | None:
    """A decoder may miscopy a number, or guess at its subject. So one that the learner typed comes first."""
    typed, rest = bare_section_numbers(query.question.question)
    if own_terms(words) & own_terms(rest):  # It has drawn on the learner's other words.
        typed = []
    typed.sort(key=lambda mention: span_named(mention, query.book, query.question) is None)
    return next(iter([*typed, *mentions_in(words)]), None)

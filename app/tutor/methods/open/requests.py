"""Word the request that follows a question's excerpts."""

import re
from dataclasses import dataclass, replace

from app.decoders.protocol import DecoderInfo
from app.tutor.methods.open import prompts, threads
from app.tutor.methods.open.budget import Budget
from app.tutor.methods.open.finding import Found
from app.tutor.methods.open.sureness import Sureness
from app.tutor.question.follow_ups import asks_again, own_terms
from app.tutor.question.inquiry import Inquiry
from app.tutor.question.shape import Shape, shape_of
from app.tutor.question.sides import questions_in

_DOUBTS = re.compile(r"\b(?:sure|certain)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Request:
    words: str
    grounded: bool = False
    """Whether a small decoder is to be kept to the excerpts' vocabulary."""
    likely: str = ""
    """Words of the book that it is to be drawn towards."""
    alone: bool = False
    """Whether the conversation is kept from it."""
    bare: bool = False
    """Whether the excerpts are too."""
    lead: str = ""
    """What the tutor says before the decoder's words."""
    opening: str = ""
    """The same, if the decoder is to take it for its own words and go on."""


def request_for(inquiry: Inquiry, found: Found, budget: Budget, decoder: DecoderInfo) -> Request:
    asked = inquiry.question.question if inquiry.language else inquiry.words
    if inquiry.choice:
        request = Request(prompts.asking(str(inquiry.choice), prompts.JUSTIFY))
    elif inquiry.thread and asks_again(inquiry.words) and not inquiry.selected:
        request = _again(inquiry, asked, decoder)
    elif found.against:
        request = _correcting(asked, found, budget, decoder)
    else:
        request = _afresh(inquiry, asked, found, budget, decoder)
    request = replace(request, words=request.words + prompts.LEVELS.get(inquiry.guidance.level or "", ""))
    if inquiry.reply_language:
        request = replace(
            request,
            words=request.words + prompts.in_language(inquiry.reply_language),
            grounded=False,
            likely="",
            opening="",
        )
    # Offered a way out, a small decoder takes it even when the excerpts answer.
    if found.sureness is Sureness.DOUBTFUL and not decoder.is_small:
        request = replace(request, words=request.words + prompts.IF_NOT_COVERED)
    return request


def _afresh(inquiry: Inquiry, asked: str, found: Found, budget: Budget, decoder: DecoderInfo) -> Request:
    task = _task(inquiry, decoder)
    before = prompts.noting("Passage", " ".join(quote.text for quote in inquiry.selected))
    topic = prompts.noting(
        "We were talking about this", threads.last_said(inquiry.history) * bool(found.in_full)
    )
    answer, quotes = "" if before else found.reading.key_words, found.reading.quotes
    key = prompts.noting("Key sentence", " ".join(quote.as_read for quote in quotes))
    # Told a few words of a list or a reason, a decoder would say those and stop.
    likely = answer if shape_of(inquiry.words).is_single else ""
    bare = bool(likely) and budget.sparing
    if not decoder.is_small:
        before += key * bare + ("" if own_terms(asked) else topic)
        return Request(before + prompts.asking(asked, task + prompts.at_most(budget.answer_words)), bare=bare)
    # A small one is brief unasked, and picks the wrong name or date from a page that has several.
    if answer or (quotes and quotes[0].as_read != quotes[0].text and not before):
        before = key
    # Shown the conversation, it answers the first question again.
    if found.in_full and not own_terms(asked):
        asked = prompts.meaning(asked, found.in_full)
    words = before + topic + prompts.asking(asked, task, likely)
    return Request(words, grounded=True, likely=likely, alone=True, bare=bare)


def _correcting(asked: str, found: Found, budget: Budget, decoder: DecoderInfo) -> Request:
    """Left to itself, a decoder explains why the false thing is true."""
    key = prompts.noting("The book says", " ".join(quote.text for quote in sorted(found.against)))
    task = prompts.CORRECT + prompts.at_most(budget.answer_words) * (not decoder.is_small)
    return Request(
        key + prompts.asking(asked, task), grounded=True, opening=prompts.IN_FACT * decoder.in_process
    )


def _again(inquiry: Inquiry, asked: str, decoder: DecoderInfo) -> Request:
    if _DOUBTS.search(inquiry.words):
        return Request(
            prompts.asking(asked, prompts.RECONSIDER),
            grounded=True,
            opening=prompts.ON_CHECKING * decoder.is_small,
        )
    if decoder.is_small and (last := inquiry.history[-1]).mode != "hint" and last.found:
        return Request(
            prompts.restate(last.answer), alone=True, bare=True
        )  # it would only say the same again
    return Request(prompts.asking(asked, prompts.SIMPLIFY))


def _task(inquiry: Inquiry, decoder: DecoderInfo) -> str:
    if inquiry.question.mode == "explain":
        return prompts.SIMPLIFY
    if inquiry.places and not inquiry.has_subject:
        return prompts.COMPARE
    if inquiry.selected and not inquiry.has_subject:
        return prompts.UNFOLD
    shape = shape_of(inquiry.words)
    if shape is Shape.FACT:
        return prompts.STATE_EACH if len(questions_in(inquiry.words)) > 1 else prompts.STATE
    if decoder.is_small:
        return prompts.EXPLAIN_FULLY
    return {Shape.SEVERAL: prompts.ENUMERATE, Shape.SURVEY: prompts.SURVEY}.get(shape, prompts.EXPLAIN)

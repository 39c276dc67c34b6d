"""Word the request that follows a question's excerpts."""

import re
from dataclasses import dataclass, replace

from app.decoders.protocol import DecoderInfo
from app.tutor.methods.open import prompts, threads
from app.tutor.methods.open.budget import Budget
from app.tutor.methods.open.finding import Found
from app.tutor.methods.open.sureness import Sureness
from app.tutor.query.follow_ups import asks_again, own_terms
from app.tutor.query.inquiry import Inquiry
from app.tutor.query.shape import Shape, shape_of
from app.tutor.query.sides import questions_in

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
    elif inquiry.gapped:
        request = Request(
            _key(found) + prompts.asking(inquiry.gapped, prompts.FILL), grounded=True, alone=True
        )
    elif inquiry.thread and asks_again(inquiry.words) and not inquiry.selected:
        request = _again(inquiry, asked, decoder)
    elif found.against:
        request = _correcting(asked, found, budget, decoder)
    else:
        afresh = _afresh_for_small if decoder.is_small else _afresh_for_larger
        request = afresh(inquiry, asked, found, budget)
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


def _afresh_for_larger(inquiry: Inquiry, asked: str, found: Found, budget: Budget) -> Request:
    bare = budget.sparing and bool(_likely(inquiry, found))
    notes = _selection(inquiry) + _key(found) * bare + ("" if own_terms(asked) else _topic(inquiry, found))
    task = _task(inquiry, is_small=False) + prompts.at_most(budget.answer_words)
    return Request(notes + prompts.asking(asked, task), bare=bare)


def _afresh_for_small(inquiry: Inquiry, asked: str, found: Found, budget: Budget) -> Request:
    """A small decoder is brief unasked, and picks the wrong name or date from a page that has several."""
    quotes, likely = found.reading.quotes, _likely(inquiry, found)
    has_key = found.reading.key_words or (quotes and quotes[0].as_read != quotes[0].text)
    notes = (_selection(inquiry) or _key(found) * bool(has_key)) + _topic(inquiry, found)
    # Shown the conversation, it answers the first question again.
    if found.in_full and not own_terms(asked):
        asked = prompts.meaning(asked, found.in_full)
    words = notes + prompts.asking(asked, _task(inquiry, is_small=True), likely)
    return Request(words, grounded=True, likely=likely, alone=True, bare=budget.sparing and bool(likely))


def _selection(inquiry: Inquiry) -> str:
    return prompts.noting("Passage", " ".join(quote.text for quote in inquiry.selected))


def _key(found: Found) -> str:
    return prompts.noting("Key sentence", " ".join(quote.as_read for quote in found.reading.quotes))


def _topic(inquiry: Inquiry, found: Found) -> str:
    said = threads.last_said(inquiry.history) if found.in_full else ""
    return prompts.noting("We were talking about this", said)


def _likely(inquiry: Inquiry, found: Found) -> str:
    """Told a few words of a list or a reason, a decoder would say those and stop."""
    return found.reading.key_words if shape_of(inquiry.words).is_single and not inquiry.selected else ""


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


def _task(inquiry: Inquiry, *, is_small: bool) -> str:
    if inquiry.question.mode == "explain":
        return prompts.SIMPLIFY
    if inquiry.places and not inquiry.has_subject:
        return prompts.COMPARE
    if inquiry.selected and not inquiry.has_subject:
        return prompts.UNFOLD
    shape = shape_of(inquiry.words)
    if shape is Shape.FACT:
        return prompts.STATE_EACH if len(questions_in(inquiry.words)) > 1 else prompts.STATE
    if is_small:
        return prompts.EXPLAIN_FULLY
    return {Shape.SEVERAL: prompts.ENUMERATE, Shape.SURVEY: prompts.SURVEY}.get(shape, prompts.EXPLAIN)

"""One question for the learner, whose next message is taken for their answer."""

from collections.abc import AsyncGenerator, Sequence
from functools import partial

from app.clean_text import one_line
from app.index.book_index import Sentence
from app.tutor.methods.open import prompts
from app.tutor.methods.open.evidence import Reading
from app.tutor.query.inquiry import Inquiry
from app.tutor.schemas import Citation
from app.tutor.writing.writer import Writer

_QUESTION_TOKENS = 64


def is_answered_by(inquiry: Inquiry) -> bool:
    """Whether the learner is answering a quiz question, and not asking one of their own."""
    follows = bool(inquiry.history) and inquiry.history[-1].task == "quiz" and inquiry.history[-1].found
    asks = "?" in inquiry.words and len(inquiry.words.split()) > 3
    return follows and inquiry.task == "question" and not (asks or inquiry.selected or inquiry.choice)


def next_fact(facts: Sequence[Sentence], inquiry: Inquiry) -> Sentence:
    return facts[sum(turn.task == "quiz" for turn in inquiry.history) % len(facts)]


class Quizzing:
    """It cites nothing, since the quote is the answer."""

    found, makes_claims, sources = True, False, ()

    def __init__(self, fact: Sentence, reading: Reading) -> None:
        self._fact = fact
        self._excerpts = [prompts.shown(excerpt) for excerpt in reading.excerpts]
        self.citations: list[Citation] = []

    async def write(self, writer: Writer) -> AsyncGenerator[str, None]:
        ask = partial(prompts.request, words=prompts.quiz(one_line(self._fact.text)))
        draft = await writer.draft(ask, self._excerpts, _QUESTION_TOKENS, opening="Question:")
        # Whatever follows the question is its answer.
        question, mark, _ = one_line(draft.replace("*", "")).removeprefix("Question: ").partition("?")
        yield (
            question + mark
            if mark
            else f"In your own words, what is the main point of page {self._fact.label}?"
        )

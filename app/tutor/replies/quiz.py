"""One question for the learner, whose next message is taken for their answer."""

import asyncio
from contextlib import aclosing
from dataclasses import dataclass, replace

from app.books.key_sentences import stands_alone
from app.clean_text import one_line
from app.index.book_index import Sentence
from app.retrieval.confidence import Confidence
from app.retrieval.evidence import Evidence
from app.tutor.finder import Finder
from app.tutor.generation import Writer
from app.tutor.prompts import Request, asking
from app.tutor.query.intent import subject_of
from app.tutor.query.parser import ParsedQuery
from app.tutor.query.rewriting import last_quotes
from app.tutor.replies.explain import STATE, Explanation
from app.tutor.replies.reply import Reply, Writing, nothing_found
from app.tutor.routing.budget import USUAL_EVIDENCE_TOKENS
from app.tutor.routing.planner import Plan
from app.tutor.verify.review import Basis

_ASK = "Write one short quiz question that tests this fact, without giving its answer:"
# It ends with a colon, and so is not taken for a claim.
_COMPARE = "Your answer is not marked, as a quiz in the chat has no key, so compare it with the book's:\n\n"
_QUESTION_TOKENS = 64


def quiz_for(query: ParsedQuery, finder: Finder) -> Reply:
    if query.has_subject:
        evidence = finder.searched(subject_of(query.words))
        found = [*evidence.quotes, *evidence.packed(USUAL_EVIDENCE_TOKENS).sentences]
        facts = found if evidence.confidence else []
    else:
        last = [] if query.span_was_named else last_quotes(query.history)
        facts = [*last, *finder.key_sentences(query.span)]
    if not (facts := list(dict.fromkeys(filter(stands_alone, facts))) or facts):
        return nothing_found(query)
    fact = facts[sum(turn.task == "quiz" for turn in query.history) % len(facts)]
    return Quiz(fact, finder.around([fact]))


def answers_quiz(query: ParsedQuery) -> bool:
    """Whether the learner is answering a quiz question, and not asking one of their own."""
    follows = bool(query.history) and query.history[-1].task == "quiz" and query.history[-1].found
    asks = "?" in query.words and len(query.words.split()) > 3
    return follows and query.task == "question" and not (asks or query.selected or query.choice)


def marking_for(query: ParsedQuery, finder: Finder) -> Reply:
    return _Solution(query, replace(finder.searched(query.history[-1].answer), confidence=Confidence.CLEAR))


@dataclass(frozen=True)
class Quiz:
    fact: Sentence
    evidence: Evidence
    quotes = ()  # the quote is the answer

    def first_request(self, plan: Plan) -> Request:
        words, excerpts = f"{_ASK}\n{one_line(self.fact.text)}", plan.context(self.evidence).excerpts
        return Request(words, excerpts, opening="Question:", max_tokens=_QUESTION_TOKENS)

    async def write(self, writer: Writer) -> Writing:
        said = await writer.text(await asyncio.to_thread(self.first_request, writer.plan))
        # Whatever follows the question is its answer.
        question, mark, _ = one_line(said.replace("*", "")).removeprefix("Question: ").partition("?")
        plain = f"In your own words, what is the main point of page {self.fact.label}?"
        yield question + mark if mark else plain
        yield Basis()


class _Solution(Explanation):
    """The decoder never sees the learner's answer, since a small one calls nearly any answer right."""

    def worded(self, plan: Plan, request: Request) -> Request:
        return replace(request, words=asking(self.query.history[-1].answer, STATE), history=())

    async def write(self, writer: Writer) -> Writing:
        yield _COMPARE
        async with aclosing(super().write(writer)) as writing:
            async for item in writing:
                yield item

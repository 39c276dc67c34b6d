"""What lessons, quizzes, hints and checks share: asking the marker, and telling the learner its verdict."""

import asyncio

from app.marking.marker import Key, mark
from app.marking.setting import may_be_fair
from app.retrieval.evidence import Evidence
from app.tutor.generation import Writer
from app.tutor.history.state import OpenQuestion, Tried
from app.tutor.prompts import Request, quoted
from app.tutor.query.parser import ParsedQuery
from app.tutor.schemas import Marking

VERDICTS: dict[Marking | None, str] = {
    "right": "**That is right.**",
    "partly": "**That is partly right.**",
    "wrong": "**That is not right.**",
    None: "I cannot be sure of marking that, so compare it with the answer.",
}


async def verdict_on(
    query: ParsedQuery, asked: OpenQuestion, writer: Writer, said: str = ""
) -> Marking | None:
    """On what was `said`, by default the whole message. None too for a message that is no attempt."""
    if query.kind not in ("answer", "check") or not asked.is_markable:
        return None
    key = Key(asked.prompt, asked.answer, asked.quote.quote if asked.quote else "")
    return await mark(said or query.question.question, key, writer.prompter)


async def verdict_on_own(
    query: ParsedQuery, asked: OpenQuestion, evidence: Evidence, writer: Writer
) -> Marking | None:
    """For a question that the tutor set on this evidence. A reply that it bears out is not called wrong."""
    if (verdict := await verdict_on(query, asked, writer)) != "wrong":
        return verdict
    context = await asyncio.to_thread(writer.plan.context, evidence)
    key, reply = Key(asked.prompt, asked.answer), query.question.question
    return None if await may_be_fair(quoted(context.excerpts), key, reply, writer.prompter) else verdict


def tried(query: ParsedQuery, asked: OpenQuestion, verdict: Marking | None) -> Tried | None:
    """Not to know is a miss, so that it comes up for review. An attempt with no verdict is nothing."""
    if query.kind != "answer":
        return Tried(asked, "wrong") if asked.is_markable else None
    return Tried(asked, verdict) if verdict else None


def answer_to(asked: OpenQuestion) -> str:
    where = f" (page {asked.quote.label})" if asked.quote else ""
    return f"The answer: {asked.answer.rstrip('.')}{where}."


async def in_their_language(words: str, query: ParsedQuery, writer: Writer) -> str:
    """The tutor's own set phrases are English."""
    if not (words and query.reply_language):
        return words
    task = f"Translate this into {query.reply_language}. Keep its figures, and add nothing."
    return await writer.text(Request(f"{task}\n\n{words}")) or words

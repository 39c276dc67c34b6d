"""Replies in the book's own sentences, for a server that has no language model."""

from dataclasses import replace

from app.books.parts import Part
from app.clean_text import one_line
from app.retrieval.evidence import Evidence
from app.tutor.query.parser import ParsedQuery
from app.tutor.replies.explain import Explanation
from app.tutor.replies.held_back import Guarded
from app.tutor.replies.hint import Hint
from app.tutor.replies.lesson import Teaching
from app.tutor.replies.multiple_choice import Choice
from app.tutor.replies.quiz import QuizQuestion
from app.tutor.replies.reply import Reply, Stated, not_found, nothing_found
from app.tutor.replies.summarise import Summary
from app.tutor.verify.review import Basis

# About one passage, and the best sentences of the next few.
_QUOTED_TOKENS = 200


def quoted(reply: Reply, query: ParsedQuery, because: str) -> Reply:
    """What can be said in place of a reply, with a note of why. One that needs no decoder stays as it is."""
    match reply:
        case Stated():
            return reply
        case Guarded():
            return replace(reply, reply=quoted(reply.reply, query, because))
        case Explanation(evidence=evidence) | Choice(explanation=Explanation(evidence=evidence)):
            stated = _passages(evidence) if evidence.quotes else nothing_found(query)
        case Summary(parts=parts):
            lines = [_line(part) for part in parts]
            stated = Stated("\n".join(["These are the key sentences:", "", *lines]), Basis(reply.quotes))
        case Hint(evidence=evidence):
            stated = reply.unaided(evidence.packed(_QUOTED_TOKENS))
        case QuizQuestion() | Teaching():
            stated = not_found("Open Practise for questions on this book. I mark your answers there.")
        case _:
            stated = nothing_found(query)
    return replace(stated, basis=replace(stated.basis, notes=[because]))


def _line(part: Part) -> str:
    title = f"**{part.title}:** " if part.title else ""
    return f"- {title}{one_line(part.cited[0].text)}"


def _passages(evidence: Evidence) -> Stated:
    excerpts = evidence.packed(_QUOTED_TOKENS).excerpts
    paragraphs = [
        f"**Page {excerpt.label}{f', {excerpt.title}' if excerpt.title else ''}**\n\n{excerpt.text}"
        for excerpt in (excerpts[::-1] if evidence.is_survey or evidence.compared else excerpts)
    ]
    return Stated("\n\n".join(["These are the book's own words:", *paragraphs]), Basis(evidence.quotes))

"""From a reply's finished text to what the learner is told about it."""

from dataclasses import dataclass, field

from app.index.book_index import BookIndex
from app.tutor.methods.protocol import Reply
from app.tutor.query.inquiry import Inquiry
from app.tutor.query.language import is_foreign
from app.tutor.schemas import Citation, Statement
from app.tutor.verify.checker import Checker, tied
from app.tutor.verify.refusal import refuses


@dataclass(frozen=True)
class Review:
    found: bool
    citations: list[Citation] = field(default_factory=list)
    statements: list[Statement] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def review(checker: Checker, text: str, reply: Reply, inquiry: Inquiry, index: BookIndex) -> Review:
    if not (reply.found and reply.makes_claims):
        return Review(reply.found, reply.citations if reply.found else [])
    if inquiry.reply_language and is_foreign(text, index):
        note = "This answer is in another language than the book, so its sentences were not checked."
        return Review(True, reply.citations, notes=[note])
    cited = [citation.as_sentence() for citation in reply.citations]
    asked = f"{inquiry.subject} {inquiry.words}" if inquiry.task == "question" else ""
    titles = {entry.title for entry in inquiry.contents.entries} | {
        *(inquiry.choice.lettered if inquiry.choice else ())
    }
    findings = checker.check(text, [*cited, *reply.sources], asked, titles, index.language)
    if inquiry.task == "question" and not (inquiry.selected or inquiry.places) and refuses(findings):
        return Review(False)
    return Review(True, *tied(findings, text, reply.citations))

"""The steps that come before any word is written: parse, retrieve and route. Each blocks.

A question and a draft of it take the same ones, so that the draft's prompt is the question's.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from app.books.shelf import Shelf
from app.telemetry.tables import PathName
from app.tutor.history.conversations import Conversations
from app.tutor.query.parser import ParsedQuery, parse
from app.tutor.replies.kinds import Replies
from app.tutor.replies.quote import quoted
from app.tutor.replies.reply import Reply
from app.tutor.routing.backends import Backends
from app.tutor.routing.planner import Plan, Planner
from app.tutor.schemas import OpenRequest, Question
from app.tutor.surroundings import TeachersRules


@dataclass(frozen=True)
class Steps:
    shelf: Shelf
    conversations: Conversations
    rules: TeachersRules
    replies: Replies
    planner: Planner
    backends: Backends

    def parse(self, user_id: str, book_id: str, question: Question) -> ParsedQuery:
        book = self.shelf.get(book_id)
        history = self.conversations.history(user_id, book.id, question.conversation_id)
        # Every route's questions and drafts come this way, so none escapes a teacher's hints-only.
        query = parse(question, book, history, self.rules.guidance(user_id, book.id))
        return replace(query, user_id=user_id)

    def retrieve(self, query: ParsedQuery) -> Reply:
        """The evidence, held by the kind of reply that will write from it."""
        reply, because = self.replies.to(query), self.backends.text.decoder.info.absent_because
        return quoted(reply, query, because) if because else reply

    def route(self, query: ParsedQuery, reply: Reply, refused: Sequence[PathName] = ()) -> Plan:
        """`refused` are the paths whose prompts the decoder has just found too long.

        Only an evaluation's control looks at the `reply`.
        """
        return self.planner.for_query(query, refused)

    def when_warm(self, book_id: str, request: OpenRequest) -> Plan:
        """The plan to warm for a book that is being opened."""
        return self.planner.when_warm(self.shelf.get(book_id), request)

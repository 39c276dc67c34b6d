"""Stored questions and answers. A conversation is visible to the user who began it, and nobody else."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from sqlalchemy.exc import IntegrityError, NoResultFound
from sqlmodel import Session, col, delete, func, select

from app.db import Database, new_id
from app.errors import ConflictError, NotFoundError, UnknownIdError
from app.index.words import is_statement
from app.library.kinds import ENGLISH
from app.library.tables import Book
from app.search.patterns import patterns_for
from app.search.text import fold
from app.tutor.history.tables import Conversation, Turn

# No phrase runs from a question into its answer.
_APART = "\0"


class Conversations:
    def __init__(self, database: Database) -> None:
        self._database = database

    def listed(
        self, user_id: str, book_id: str | None = None, words: str = ""
    ) -> list[tuple[Conversation, str, datetime, dict[str, Any] | None]]:
        """A user's conversations, the last used first, each with its first question, last time and lesson.

        With `words`, only those whose turns hold them all, and each phrase in quotation marks.
        """
        own = Turn.conversation_id == Conversation.id
        first = select(Turn.question).where(own).order_by(col(Turn.created_at)).limit(1).scalar_subquery()
        last = select(func.max(Turn.created_at)).where(own).scalar_subquery()
        latest = col(Turn.created_at).desc()
        lesson = select(Turn.lesson).where(own).order_by(latest).limit(1).scalar_subquery()
        mine = [Conversation.user_id == user_id, *([Conversation.book_id == book_id] if book_id else [])]
        with self._database.session() as session:
            query = select(Conversation, first, last, lesson).where(*mine).order_by(last.desc())
            found = session.exec(query).all()
            if not (wanted := patterns_for(words)):
                return list(found)
            # Compared here, since SQLite knows only ASCII's case.
            said, turns = defaultdict[str, str](str), select(Turn).join(Conversation).where(*mine)
            for turn in session.exec(turns):
                selected = turn.selection["text"] if turn.selection else ""
                shown = [turn.question, selected, turn.answer.replace("**", ""), ""]
                said[turn.conversation_id] += fold(_APART.join(shown))
        return [row for row in found if all(each.search(said[row[0].id]) for each in wanted)]

    def read(self, user_id: str, conversation_id: str) -> tuple[Conversation, Sequence[Turn]]:
        """The turns come oldest first."""
        query = select(Turn).where(Turn.conversation_id == conversation_id).order_by(col(Turn.created_at))
        with self._database.session() as session:
            turns = session.exec(query).all()
            # Looked up last, so that one that was deleted meanwhile is not returned without its turns.
            conversation = _owned(session, user_id, conversation_id)
            language = session.exec(select(Book.language).where(Book.id == conversation.book_id)).first()
        for turn in turns:
            turn.sentences = [each | {"checked": _was_checked(each, language)} for each in turn.sentences]
        return conversation, turns

    def history(self, user_id: str, book_id: str, conversation_id: str | None) -> Sequence[Turn]:
        if conversation_id is None:
            return []
        conversation, turns = self.read(user_id, conversation_id)
        if conversation.book_id != book_id:
            raise ConflictError(
                "The conversation is about another book. Leave `conversation_id` out to begin a new one."
            ).plainly("This conversation is about another book. Begin a new one.")
        for turn in turns:  # a follow-up looks for what was cited in this book's pages
            turn.citations = [citation for citation in turn.citations if not citation.get("book_id")]
        return turns

    def append(self, user_id: str, book_id: str, turn: Turn, *, is_first: bool) -> None:
        try:
            with self._database.session() as session:
                session.get_one(Book, book_id)  # No constraint notices one that is in the bin.
                if is_first:
                    session.add(Conversation(id=turn.conversation_id, user_id=user_id, book_id=book_id))
                    session.flush()
                session.add(turn)
        except (IntegrityError, NoResultFound) as error:
            raise NotFoundError(
                "The book or the conversation was deleted while the answer was being written."
            ) from error

    def continuing(self, user_id: str, book_id: str, past: Sequence[tuple[str, str]]) -> str | None:
        """The id of the user's conversation that ends with these turns, or of a new one made of them.

        It is for a client that sends its past questions and answers in place of an id.
        """
        if not past:
            return None
        mine = (Conversation.user_id == user_id, Conversation.book_id == book_id)
        query = select(Turn.conversation_id).join(Conversation).where(*mine, Turn.question == past[-1][0])
        with self._database.session() as session:
            candidates = session.exec(query.order_by(col(Turn.created_at).desc()).limit(8)).all()
        for candidate in candidates:
            turns = self.read(user_id, candidate)[1][-len(past) :]
            if [(turn.question, turn.answer.strip()) for turn in turns] == list(past):
                return candidate
        with self._database.session() as session:
            session.add(new := Conversation(id=new_id(), user_id=user_id, book_id=book_id))
            session.flush()
            for question, answer in past:
                session.add(
                    Turn(
                        id=new_id(),
                        conversation_id=new.id,
                        question=question,
                        answer=answer,
                        found=True,
                        citations=[],
                    )
                )
        return new.id

    def remove(self, user_id: str, conversation_id: str) -> None:
        with self._database.session() as session:
            conversation = _owned(session, user_id, conversation_id)
            session.exec(delete(Conversation).where(col(Conversation.id) == conversation.id))


def _was_checked(stored: dict[str, Any], language: str | None) -> bool:
    """A sentence with no `checked` is an earlier release's, which compared words where it had no model."""
    if "checked" in stored:
        return bool(stored["checked"])
    return bool(stored.get("verdict")) and language == ENGLISH and is_statement(stored["text"])


def _owned(session: Session, user_id: str, conversation_id: str) -> Conversation:
    conversation = session.get(Conversation, conversation_id)
    if conversation is None or conversation.user_id != user_id:
        raise UnknownIdError(
            f"You have no conversation with the id '{conversation_id}'. GET /v1/conversations lists yours."
        )
    return conversation

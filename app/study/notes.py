"""Highlights and notes. Each is visible to the learner who made it, and nobody else."""

from collections.abc import Sequence
from datetime import datetime
from itertools import groupby

from pydantic import BaseModel, Field
from sqlmodel import Session, select

from app.books.locating import occurrences
from app.books.shelf import LoadedBook
from app.clean_text import storable
from app.db import Database
from app.errors import ConflictError, UnknownIdError
from app.index.book_index import Sentence
from app.library.tables import Page
from app.study.tables import Note
from app.tutor.query.parser import sentences_selected
from app.tutor.schemas import Citation, Request, Selected

_MOST_NOTES = 2000


class NoteText(Request):
    text: str = Field("", max_length=4000, description="Empty for a plain highlight.")


class NewNote(NoteText):
    selection: Selected


class NoteView(BaseModel):
    id: str
    book_id: str
    citations: list[Citation] = Field(description="One for each page that the words are on.")
    text: str
    created_at: datetime


class Notes:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, user_id: str, book: LoadedBook, new: NewNote) -> NoteView:
        """The same note on the same words is kept once."""
        spans = _spans(sentences_selected(book, new.selection), new.selection.text, book.index.pages)
        citations = [Citation.of(span).model_dump() for span in spans]
        note = Note(user_id=user_id, book_id=book.id, citations=citations, text=storable(new.text).strip())
        with self._database.session(exclusive=f"notes {user_id}") as session:
            held = session.exec(select(Note).where(Note.user_id == user_id, Note.book_id == book.id)).all()
            twin = next(
                (each for each in held if (each.citations, each.text) == (citations, note.text)), None
            )
            if not twin and len(held) >= _MOST_NOTES:
                raise ConflictError(f"You may keep {_MOST_NOTES:,} notes in a book. Delete one first.")
            session.add(note := twin or note)
        return NoteView(**note.model_dump())

    def of(self, user_id: str, book_id: str) -> list[NoteView]:
        """In the book's order."""
        with self._database.session() as session:
            notes = session.exec(select(Note).where(Note.user_id == user_id, Note.book_id == book_id))
            views = [NoteView(**note.model_dump()) for note in notes]
        return sorted(views, key=lambda view: (view.citations[0].page, view.citations[0].start))

    def rewrite(self, user_id: str, note_id: str, text: str) -> NoteView:
        with self._database.session() as session:
            (note := _owned(session, user_id, note_id)).text = storable(text).strip()
        return NoteView(**note.model_dump())

    def find(self, user_id: str, note_id: str) -> Note:
        with self._database.session() as session:
            return _owned(session, user_id, note_id)


def _spans(touched: Sequence[Sentence], words: str, pages: Sequence[Page]) -> list[Sentence]:
    """Just the words where they can be found, and otherwise the whole sentences that they touch."""
    spans = []
    for number, grouped in groupby(touched, key=lambda sentence: sentence.page):
        page, run = pages[number - 1], list(grouped)
        at = run[0].start
        start, end = next(occurrences(words, page.text[at : run[-1].end]), (0, run[-1].end - at))
        spans.append(Sentence.of(page, at + start, at + end))
    return spans


def _owned(session: Session, user_id: str, note_id: str) -> Note:
    note = session.get(Note, note_id)
    if note is None or note.user_id != user_id:
        raise UnknownIdError(f"You have no note with the id '{note_id}'. List the book's notes.")
    return note

from collections.abc import Sequence
from http import HTTPStatus
from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Depends, Query, Response

from app.api.dependencies import App, Caller
from app.books.shelf import LoadedBook
from app.books.spans import Span
from app.db import now
from app.errors import ConflictError, ForbiddenError
from app.practice.held_back import shows_answer
from app.practice.tables import Exercise
from app.study.export import as_anki, as_markdown
from app.study.guide import GlossaryEntry, GuidePart, glossary_of, guide_to
from app.study.mastery import Mastery, mastery_of
from app.study.notes import NewNote, NoteText, NoteView
from app.tutor.guidance import Guidance

router = APIRouter(tags=["study"])


def _loaded(app: App, _: Caller, book_id: str) -> LoadedBook:
    return app.shelf.get(book_id)


_Book = Annotated[LoadedBook, Depends(_loaded)]


def _span(
    app: App,
    book: _Book,
    section: Annotated[int | None, Query(ge=1, le=2**31, description="By default, the whole book.")] = None,
) -> Span:
    return book.span_of_section(section) if section else book.whole


_Part = Annotated[Span, Depends(_span)]


def _guidance(app: App, caller: Caller, book: _Book, response: Response) -> Guidance:
    guidance = app.core.class_books.guidance(caller.id, book.id)
    response.headers.update(_held_back(guidance))
    return guidance


_Guidance = Annotated[Guidance, Depends(_guidance)]


@router.get("/books/{book_id}/glossary")
def get_glossary(book: _Book, part: _Part, guidance: _Guidance) -> list[GlossaryEntry]:
    """The terms that the book defines, by the alphabet, each with its page.

    Any that would give away the caller's homework are left out, and the header `X-Held-Back` says so.
    """
    return glossary_of(book, part, guidance.closed_keys)


@router.get("/books/{book_id}/guide")
def get_guide(book: _Book, part: _Part, guidance: _Guidance) -> list[GuidePart]:
    """Each section's key sentences and terms, with their pages. It holds back what the glossary does."""
    if guidance.hints_only:
        raise ForbiddenError("Your teacher allows hints only for this book, so it has no study guide.")
    return guide_to(book, part, guidance.closed_keys)


@router.get("/books/{book_id}/mastery")
def get_mastery(app: App, caller: Caller, book: _Book) -> list[Mastery]:
    """How the caller's practice stands in each chapter and section."""
    return mastery_of(book, app.deck.of(caller.id, book.id), now())


@router.get("/books/{book_id}/notes")
def list_notes(app: App, caller: Caller, book_id: str) -> list[NoteView]:
    """The caller's highlights and notes, in the book's order."""
    return app.notes.of(caller.id, app.core.library.book(book_id).id)


@router.post("/books/{book_id}/notes", status_code=HTTPStatus.CREATED)
def add_note(app: App, caller: Caller, book: _Book, new: NewNote) -> NoteView:
    """Highlight some words, with or without a note."""
    return app.notes.add(caller.id, book, new)


@router.patch("/notes/{note_id}")
def rewrite_note(app: App, caller: Caller, note_id: str, change: NoteText) -> NoteView:
    """Replace what the caller wrote."""
    return app.notes.rewrite(caller.id, note_id, change.text)


@router.delete("/notes/{note_id}", status_code=HTTPStatus.NO_CONTENT)
def delete_note(app: App, caller: Caller, note_id: str) -> None:
    """Put a highlight and its note in the bin."""
    app.core.bin.put(caller, app.notes.find(caller.id, note_id))


@router.get("/books/{book_id}/export.md", response_class=Response)
def export_markdown(
    app: App, caller: Caller, book: _Book, part: _Part, guidance: _Guidance, guide: bool = False
) -> Response:
    """The caller's notes and exercises, under their sections' titles. With `guide`, that of `section` too."""
    parts, keys = get_guide(book, part, guidance) if guide else [], guidance.closed_keys
    notes, deck = app.notes.of(caller.id, book.id), _with_answers(app.deck.of(caller.id, book.id), guidance)
    text = as_markdown(book, notes, deck, parts, keys.note if keys else "")
    return _download(text.encode(), f"{book.title}.md", "text/markdown; charset=utf-8", guidance)


@router.get("/books/{book_id}/export.apkg", response_class=Response)
def export_anki(app: App, caller: Caller, book: _Book, guidance: _Guidance) -> Response:
    """The caller's exercises as an Anki deck, each with its title, section and page."""
    if not (deck := _with_answers(app.deck.of(caller.id, book.id), guidance)):
        cure = keys.note if (keys := guidance.closed_keys) else "Practise first."
        raise ConflictError(f"You have no exercises to export from this book yet. {cure}")
    return _download(as_anki(book, deck), f"{book.title}.apkg", "application/octet-stream", guidance)


def _with_answers(deck: Sequence[Exercise], guidance: Guidance) -> list[Exercise]:
    return [each for each in deck if each.expected and shows_answer(each, guidance)]


def _held_back(guidance: Guidance) -> dict[str, str]:
    """A header, since a list or a file has no field for a note."""
    return {"X-Held-Back": keys.note} if (keys := guidance.closed_keys) else {}


def _download(content: bytes, name: str, media_type: str, guidance: Guidance) -> Response:
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}"}
    return Response(content, media_type=media_type, headers=headers | _held_back(guidance))

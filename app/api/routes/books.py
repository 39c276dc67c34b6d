import asyncio
from http import HTTPStatus

from fastapi import APIRouter, Request, Response
from starlette.datastructures import FormData, UploadFile

from app.api.dependencies import Admin, App, Caller
from app.api.schemas import BookView, PageView, SectionView
from app.errors import InvalidInputError

router = APIRouter(prefix="/books", tags=["books"])

_UPLOAD_FORM = {
    "type": "object",
    "required": ["file"],
    "properties": {
        "file": {"type": "string", "contentMediaType": "application/pdf"},
        "title": {"type": "string"},
        "password": {"type": "string"},
    },
}


@router.post(
    "",
    status_code=HTTPStatus.ACCEPTED,
    responses={200: {"model": BookView, "description": "The file was already held."}},
    openapi_extra={
        "requestBody": {"required": True, "content": {"multipart/form-data": {"schema": _UPLOAD_FORM}}}
    },
)
async def upload_book(app: App, _: Admin, request: Request, response: Response) -> BookView:
    """Add a PDF. Sending a held file again retries whatever failed for it."""
    # Declared form parameters are read before the token is checked, so anyone could fill the disk.
    async with request.form(max_files=1, max_fields=8) as form:
        file = form.get("file")
        if not isinstance(file, UploadFile):
            raise InvalidInputError("The file is missing. Send the PDF as the multipart form field `file`.")
        book, queued = await asyncio.to_thread(
            app.core.library.add,
            file.file,
            file.filename or "",
            _text(form, "title"),
            _text(form, "password"),
        )
    if not queued:
        response.status_code = HTTPStatus.OK
    return BookView.model_validate(book)


@router.get("")
def list_books(app: App, _: Caller) -> list[BookView]:
    """Newest first."""
    return [BookView.model_validate(book) for book in app.core.library.books()]


@router.get("/{book_id}")
def get_book(app: App, _: Caller, book_id: str) -> BookView:
    """A book and the progress of its ingest."""
    return BookView.model_validate(app.core.library.book(book_id))


@router.delete("/{book_id}", status_code=HTTPStatus.NO_CONTENT)
def delete_book(app: App, _: Admin, book_id: str) -> None:
    """Remove a book with its file, indexes, caches and conversations."""
    app.delete_book(book_id)


@router.get("/{book_id}/outline")
def get_outline(app: App, _: Caller, book_id: str) -> list[SectionView]:
    """The book's sections, in reading order."""
    return [SectionView.model_validate(section) for section in app.core.library.outline(book_id)]


@router.get("/{book_id}/pages/{page}")
def get_page(app: App, _: Caller, book_id: str, page: int) -> PageView:
    """The text that citations quote, by position in the file."""
    return PageView.model_validate(app.core.library.page(book_id, page))


def _text(form: FormData, name: str) -> str | None:
    value = form.get(name)
    return value if isinstance(value, str) else None

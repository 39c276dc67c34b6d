import asyncio
from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import FileResponse
from starlette.datastructures import FormData, UploadFile

from app.accounts.access import visible_to
from app.api.dependencies import Admin, App, Caller
from app.api.schemas import BookView, HighlightView, PageSummary, PageView, RectangleView, SectionView
from app.errors import InvalidInputError
from app.library.kinds import BookFormat

router = APIRouter(prefix="/books", tags=["books"])

_MEDIA_TYPES = {
    BookFormat.PDF: "application/pdf",
    BookFormat.EPUB: "application/epub+zip",
    BookFormat.MARKDOWN: "text/markdown",
    BookFormat.TEXT: "text/plain",
    BookFormat.WORD: "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    BookFormat.SLIDES: "application/vnd.openxmlformats-officedocument.presentationml.presentation",
    BookFormat.HTML: "text/html",
}
# An upload must never run as a page of this site, nor stay in a cache that other people share.
_FILE_HEADERS = {"Cache-Control": "private, max-age=3600", "Content-Security-Policy": "sandbox"}
_UPLOAD_FORM = {
    "type": "object",
    "required": ["file"],
    "properties": {
        "file": {"type": "string", "contentMediaType": "application/octet-stream"},
        "title": {"type": "string"},
        "password": {"type": "string"},
        "encoding": {"type": "string", "description": "Of a text file, such as windows-1250."},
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
    """Add a PDF, EPUB, Word, PowerPoint, HTML, Markdown or text file. A held one has what failed retried."""
    # Declared form parameters are read before the token is checked, so anyone could fill the disk.
    async with request.form(max_files=1, max_fields=8) as form:
        file = form.get("file")
        if not isinstance(file, UploadFile):
            raise InvalidInputError("The file is missing. Send the book as the multipart form field `file`.")
        book, queued = await asyncio.to_thread(
            app.core.library.add,
            file.file,
            file.filename or "",
            _text(form, "title"),
            _text(form, "password"),
            _text(form, "encoding"),
        )
    if not queued:
        response.status_code = HTTPStatus.OK
    return BookView.of(book, app.core.access.restricted_ids())


@router.get("")
def list_books(
    app: App,
    caller: Caller,
    response: Response,
    limit: Annotated[int, Query(ge=1, le=1000)] = 100,
    offset: Annotated[int, Query(ge=0, lt=2**31)] = 0,
) -> list[BookView]:
    """Newest first. While there are more, the `Link` header names the next page."""
    books = app.core.library.books(visible_to(caller), limit=limit + 1, offset=offset)
    if len(books) > limit:
        response.headers["Link"] = f'<books?limit={limit}&offset={offset + limit}>; rel="next"'
    restricted_ids = app.core.access.restricted_ids()
    return [BookView.of(book, restricted_ids) for book in books[:limit]]


@router.get("/{book_id}")
def get_book(app: App, _: Caller, book_id: str) -> BookView:
    """A book and the progress of its ingest."""
    return BookView.of(app.core.library.book(book_id), app.core.access.restricted_ids())


@router.delete("/{book_id}", status_code=HTTPStatus.NO_CONTENT)
def delete_book(app: App, _: Admin, book_id: str) -> None:
    """Remove a book with its file, indexes, caches and conversations."""
    app.delete_book(book_id)


@router.get("/{book_id}/outline")
def get_outline(app: App, _: Caller, book_id: str) -> list[SectionView]:
    """The book's sections, in reading order."""
    return [SectionView.model_validate(section) for section in app.core.library.outline(book_id)]


@router.get("/{book_id}/file", response_class=FileResponse)
def get_file(app: App, _: Caller, book_id: str) -> FileResponse:
    """The file itself, or the bytes that a `Range` header names. A PDF comes without its password."""
    book = app.core.library.book(book_id)
    # Given as a header, because the framework would declare any text to be UTF-8.
    headers = _FILE_HEADERS | {"Content-Type": _MEDIA_TYPES[book.format]}
    return FileResponse(app.core.library.file(book), headers=headers, filename=book.filename or "book")


@router.get("/{book_id}/cover", response_class=FileResponse)
def get_cover(app: App, _: Caller, book_id: str) -> FileResponse:
    """A small JPEG of a PDF's first page, or of an EPUB's cover."""
    return FileResponse(app.core.library.cover(book_id), headers=_FILE_HEADERS, media_type="image/jpeg")


@router.get("/{book_id}/pictures/{name}", response_class=FileResponse)
def get_picture(app: App, _: Caller, book_id: str, name: str) -> FileResponse:
    """A JPEG of a figure, or of a formula that could not be read, as a citation or a page's marks name it."""
    path = app.core.library.picture(book_id, name)
    return FileResponse(path, headers=_FILE_HEADERS, media_type="image/jpeg")


@router.get("/{book_id}/pages")
def list_pages(app: App, _: Caller, book_id: str) -> list[PageSummary]:
    """Each page's label and verdict. Empty until the text has been read."""
    library = app.core.library
    return [PageSummary.model_validate(page) for page in library.pages(library.book(book_id).id)]


@router.get("/{book_id}/pages/{page}")
def get_page(app: App, _: Caller, book_id: str, page: int) -> PageView:
    """The text that citations quote, by position in the file."""
    return PageView.model_validate(app.core.library.page(book_id, page))


@router.get("/{book_id}/pages/{page}/highlight")
def get_highlight(app: App, _: Caller, book_id: str, page: int, start: int, end: int) -> HighlightView:
    """Where a span of the page's text is drawn. `start` and `end` count code points, as in a citation."""
    rectangles = app.core.library.highlight(book_id, page, start, end)
    return HighlightView(page=page, rectangles=[RectangleView.model_validate(r) for r in rectangles])


def _text(form: FormData, name: str) -> str | None:
    value = form.get(name)
    return value if isinstance(value, str) else None

import asyncio
from http import HTTPStatus
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import FileResponse
from sqlmodel import col

from app.access.books import visible_to
from app.access.uploads import Upload
from app.api.dependencies import App, Caller, ManagedBook
from app.api.forms import file_in, form_of, text_in
from app.api.schemas import BookView, HighlightView, PageSummary, PageView, RectangleView, SectionView
from app.bin.losses import Losses
from app.errors import InvalidInputError
from app.library.kinds import BookFormat
from app.library.tables import Book
from app.privacy.personal import last_read_by

router = APIRouter(prefix="/books", tags=["books"])

_MEDIA_TYPES = {
    BookFormat.PDF: "application/pdf",
    BookFormat.EPUB: "application/epub+zip",
    BookFormat.MARKDOWN: "text/markdown",
    BookFormat.TEXT: "text/plain",
    BookFormat.WORD: "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    BookFormat.SLIDES: "application/vnd.openxmlformats-officedocument.presentationml.presentation",
    BookFormat.HTML: "text/html",
    BookFormat.OLD_WORD: "application/msword",
    BookFormat.OLD_SLIDES: "application/vnd.ms-powerpoint",
    BookFormat.OPEN_TEXT: "application/vnd.oasis.opendocument.text",
    BookFormat.OPEN_SLIDES: "application/vnd.oasis.opendocument.presentation",
    BookFormat.RICH_TEXT: "application/rtf",
}
# An upload must never run as a page of this site, nor stay in a cache that other people share.
_FILE_HEADERS = {"Cache-Control": "private, max-age=3600", "Content-Security-Policy": "sandbox"}
_UPLOAD_FORM = form_of(
    title={"type": "string"},
    password={"type": "string"},
    encoding={"type": "string", "description": "Of a text file, such as windows-1250."},
    restricted={"type": "boolean", "description": "False opens it to everyone. By default it is private."},
)
_YES_OR_NO = {None: True, "true": True, "false": False}


@router.post(
    "",
    status_code=HTTPStatus.ACCEPTED,
    responses={200: {"model": BookView, "description": "The file was already held."}},
    openapi_extra=_UPLOAD_FORM,
)
async def upload_book(app: App, caller: Caller, request: Request, response: Response) -> BookView:
    """Add a PDF, EPUB, Word, PowerPoint, HTML, Markdown or text file. A held one has what failed retried."""
    app.core.uploads.require_allowed(caller, int(request.headers.get("content-length", 0)))
    async with request.form(max_files=1, max_fields=8) as form:
        file, restricted = file_in(form), (text_in(form, "restricted") or "").lower() or None
        if restricted not in _YES_OR_NO:
            raise InvalidInputError("`restricted` must be true or false.")
        title, password, encoding = (text_in(form, name) for name in ("title", "password", "encoding"))
        upload = Upload(file.file, file.filename or "", title, password, encoding, _YES_OR_NO[restricted])
        book, queued = await asyncio.to_thread(app.core.uploads.add, caller, upload)
    if not queued:
        response.status_code = HTTPStatus.OK
    return BookView.of(book, app.core.access.restricted_ids())


@router.get("")
def list_books(
    app: App,
    caller: Caller,
    request: Request,
    response: Response,
    limit: Annotated[int, Query(ge=1, le=1000)] = 100,
    offset: Annotated[int, Query(ge=0, lt=2**31)] = 0,
    title: Annotated[str, Query(max_length=300, description="Words that the title holds.")] = "",
    mine: Annotated[bool, Query(description="Only those that the caller uploaded, and owns.")] = False,
    order: Annotated[Literal["newest", "last_read"], Query()] = "newest",
) -> list[BookView]:
    """While there are more, the `Link` header names the next page."""
    conditions = [visible_to(caller)]
    if title.strip():
        conditions.append(app.core.library.titled(title))
    if mine:
        conditions.append(col(Book.owner_id) == caller.id)
    first = [last_read_by(caller)] * (order == "last_read")
    books = app.core.library.books(*conditions, limit=limit + 1, offset=offset, first=first)
    if len(books) > limit:
        following = request.url.include_query_params(limit=limit, offset=offset + limit)
        response.headers["Link"] = f'<books?{following.query}>; rel="next"'
    restricted_ids = app.core.access.restricted_ids()
    return [BookView.of(book, restricted_ids) for book in books[:limit]]


@router.get("/{book_id}")
def get_book(app: App, _: Caller, book_id: str) -> BookView:
    """A book and the progress of its ingest."""
    return BookView.of(app.core.library.book(book_id), app.core.access.restricted_ids())


@router.delete("/{book_id}", status_code=HTTPStatus.NO_CONTENT)
def delete_book(app: App, caller: Caller, book: ManagedBook) -> None:
    """Put a book in the bin, with everyone's work on it."""
    app.delete_book(caller, book)


@router.get("/{book_id}/losses")
def get_book_losses(app: App, caller: Caller, book: ManagedBook) -> Losses:
    """Whose work would go with the book."""
    return app.core.bin.losses(caller, book)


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
    """A small JPEG of a PDF's first page, an EPUB's cover, or a first slide."""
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
    [rectangles] = app.core.library.highlights(book_id, page, [(start, end)])
    return HighlightView(page=page, rectangles=[RectangleView.model_validate(r) for r in rectangles])

"""The state of each helper model that this server does not hold: not yet, or because a worker runs it."""

from sqlalchemy import ColumnElement
from sqlmodel import col, select

from app.assembly.core import Core
from app.library.kinds import ENGLISH
from app.library.tables import Book, Stage, StageName
from app.runtime.helper_models import OFF, HelperStatus, Role
from app.runtime.status import Status
from models.hub import is_on_disk

_SERVERS: tuple[Role, ...] = ("checker", "extractor", "reranker", "embedder")


def while_starting(core: Core, status: Status) -> list[HelperStatus]:
    def awaited(role: Role, name: str) -> HelperStatus:
        if name == OFF:
            return HelperStatus(role=role, name=name, state="off")
        if status.state == "waiting" and not is_on_disk(name):
            return HelperStatus(role=role, name=name, state="missing", cause=status.in_full)
        return HelperStatus(role=role, name=name, state="loading")

    return [*(awaited(role, getattr(core.settings, role)) for role in _SERVERS), _multilingual(core)]


def with_workers(core: Core, held: list[HelperStatus]) -> list[HelperStatus]:
    """A worker may be on another machine, so its models are judged by the stages that it has run."""
    settings, in_english = core.settings, col(Book.language) == ENGLISH
    chunk_encoder = HelperStatus(role="chunk_encoder", name=settings.chunk_encoder, state="unneeded")
    if core.recipes.adapters:
        chunk_encoder.state = "ready"
        chunk_encoder = _by_stage(core, chunk_encoder, StageName.REFRAG)
    return [
        *(
            _by_stage(core, own, StageName.DENSE, in_english) if own.role == "embedder" else own
            for own in held
        ),
        _multilingual(core),
        chunk_encoder,
    ]


def _multilingual(core: Core) -> HelperStatus:
    foreign = col(Book.language) != ENGLISH
    status = HelperStatus(
        role="multilingual_embedder",
        name=core.settings.multilingual_embedder,
        state="ready" if core.library.books(foreign, limit=1) else "unneeded",
    )
    return _by_stage(core, status, StageName.DENSE, foreign)


def _by_stage(
    core: Core, otherwise: HelperStatus, stage: StageName, *of_books: ColumnElement[bool]
) -> HelperStatus:
    erred = select(Stage.book_id).where(Stage.name == stage, col(Stage.error).is_not(None))
    for book in core.library.books(col(Book.id).in_(erred), *of_books, limit=1):
        error = str(book.stage(stage).error).rstrip(".")
        cause = (
            f"It could not make a book's vectors: {error}. Once that is mended, retry the book under Books."
        )
        return otherwise.model_copy(update={"state": "failed", "cause": cause})
    return otherwise

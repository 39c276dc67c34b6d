"""Check what a library depends on, and say what to do. Nothing is migrated or downloaded."""

import shutil
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from datetime import timedelta
from pathlib import Path
from typing import Literal

from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy.exc import DBAPIError
from sqlmodel import select

from app.assembly.core import open_store
from app.db import Database, database_url, migrations, new_id, now
from app.decoders.picking import pick_decoder
from app.decoders.remote.service import Service
from app.errors import BookwarmError, StorageError
from app.library.bucket import Bucket
from app.library.kinds import ENGLISH
from app.library.pdf.tesseract import find_engine
from app.library.reading.libreoffice import find_libreoffice
from app.library.tables import Book
from app.runtime.helper_models import LOSSES, OFF, Role
from app.settings import MEGABYTE, Settings
from models.errors import ModelError
from models.hub import ModelFiles, is_on_disk, locate
from models.precision import INTEGER_PRECISIONS, Precision

Level = Literal["ok", "warning", "fault"]

_DECODER_PATIENCE_S = 5.0
_LONGEST_QUEUE_WAIT = timedelta(minutes=2)
_LEAST_FREE_MB = 200
_OLDEST_POSTGRESQL = 14
_DOWNLOADED = "The server downloads it, which needs the right name and the network."


@dataclass(frozen=True)
class Finding:
    subject: str
    level: Level
    text: str


Findings = Iterator[tuple[Level, str]]


def examine(settings: Settings) -> Iterator[Finding]:
    checks: dict[str, Callable[[Settings], Findings]] = {
        "disk": _disk,
        "database": _database,
        "store": _store,
        "models": _models,
        "decoder": _decoder,
        "OCR": _ocr,
        "LibreOffice": _libreoffice,
    }
    for subject, check in checks.items():
        try:
            yield from (Finding(subject, level, text) for level, text in check(settings))
        except (BookwarmError, ModelError) as error:
            yield Finding(subject, "fault", str(error))


def _disk(settings: Settings) -> Findings:
    folder = next(path for path in (settings.data_dir, *settings.data_dir.parents) if path.exists())
    if cause := _why_unwritable(folder):
        yield "fault", f"{folder} cannot be written to: {cause}. Mend it, or set BOOKWARM_DATA_DIR."
        return
    free_mb = shutil.disk_usage(folder).free / MEGABYTE
    wanted_mb = 2 * settings.max_upload_mb + (0 if settings.llm_url else settings.kv_disk_mb)
    free = f"{settings.data_dir} has {free_mb:,.0f} MB free."
    if free_mb < _LEAST_FREE_MB:
        yield "fault", f"{free} Free some space."
    elif free_mb < wanted_mb:
        yield (
            "warning",
            f"{free} Free {wanted_mb:,.0f} MB for uploads and caches, or lower BOOKWARM_KV_DISK_MB.",
        )
    else:
        yield "ok", free


def _why_unwritable(folder: Path) -> str | None:
    try:
        with tempfile.TemporaryFile(dir=folder, buffering=0) as file:
            file.write(b"?")
    except OSError as error:
        return error.strerror
    return None


def _database(settings: Settings) -> Findings:
    with closing(Database(database_url(settings))) as database:
        if not database.shared and not Path(database.name).exists():
            yield "ok", f"{database.name} will be made on the first start."
            return
        # SQLite writes beside the file even to read it, and its complaint would pass for damage.
        if not database.shared and (unwritable := _why_unwritable(Path(database.name).parent)):
            yield (
                "fault",
                f"{database.name} was not checked, as its folder cannot be written to: {unwritable}.",
            )
            return
        try:
            yield from _schema_and_books(settings, database)
        except DBAPIError as error:
            cause = str(error.orig).strip().partition("\n")[0]
            cure = "Start it, or check BOOKWARM_DATABASE_URL." if database.shared else "Restore a backup."
            yield "fault", f"{database.name} cannot be read: {cause}. {cure}"


def _schema_and_books(settings: Settings, database: Database) -> Findings:
    scripts = ScriptDirectory.from_config(migrations())
    with database.session() as session:
        connection = session.connection()
        revision = MigrationContext.configure(connection).get_current_revision()
        current = revision == scripts.get_current_head()
        books = session.exec(select(Book)).unique().all() if current else []
        version = connection.dialect.server_version_info or ()
        if database.shared and version < (_OLDEST_POSTGRESQL,):
            yield "fault", f"PostgreSQL {version[0]} is too old. Upgrade to {_OLDEST_POSTGRESQL} or newer."
        if not database.shared and connection.exec_driver_sql("PRAGMA quick_check(1)").scalar() != "ok":
            yield "fault", f"{database.name} is damaged. Restore a backup."
    if revision and revision not in {script.revision for script in scripts.walk_revisions()}:
        yield "fault", f"A newer Bookwarm wrote {database.name}. Upgrade this one."
    elif not current:
        yield "ok", f"{database.name} answers. The next start brings its tables up to date."
    else:
        yield "ok", f"{database.name} is up to date. Books: {len(books):,}."
        yield from _books(settings, books)


def _books(settings: Settings, books: Sequence[Book]) -> Findings:
    if failed := [book for book in books if book.status == "failed"]:
        yield "warning", f"Failed: {_titles(failed)}. The console shows each cause, and can retry."
    overdue = [b for b in books if b.status == "queued" and now() - b.created_at > _LONGEST_QUEUE_WAIT]
    if overdue:
        yield "warning", f"Not yet begun: {_titles(overdue)}. Check that `bookwarm worker --queues cpu` runs."
    foreign = [book for book in books if book.language != ENGLISH]
    if foreign and not is_on_disk(name := settings.multilingual_embedder):
        loss = LOSSES["multilingual_embedder"]
        yield "warning", f"Not on disk: {name}, the embedder for {_titles(foreign)}. Without it: {loss}"
    store = open_store(settings)
    try:
        lost = [book for book in books if not store.holds(store.source(book.id, book.format))]
    except StorageError:
        return  # The check of the store names the cause.
    if lost:
        yield (
            "fault",
            f"The store has no file for {_titles(lost)}. Check BOOKWARM_STORE_URL, or upload again.",
        )


def _store(settings: Settings) -> Findings:
    if not settings.store_url:
        yield "ok", "Files are in the data folder. Another machine would need BOOKWARM_STORE_URL."
        return
    bucket, key = Bucket(settings.store_url), f"doctor-{new_id()}"
    with tempfile.TemporaryDirectory() as scratch:
        (sent := Path(scratch, "sent")).write_text(key)
        try:
            bucket.put(sent, key)
            readable = bucket.get(key, Path(scratch, "received"))
            bucket.delete(key)
        except (OSError, StorageError) as error:
            cure = "Check that it exists and has room, and for S3 the AWS_* variables."
            yield "fault", f"{settings.store_url} cannot be used: {error.__cause__ or error}. {cure}"
            return
    if readable:
        yield "ok", f"{settings.store_url} takes, gives back and deletes a file."
    else:
        yield "fault", f"{settings.store_url} did not give back a file that it took. Check its permissions."


def _models(settings: Settings) -> Findings:
    """Files that are all there may still not load, so each helper model is tried, on the CPU."""
    # Here, not at the top: these bring in torch.
    import torch

    from models.encoders import CrossEncoder, Entailer, TextEmbedder
    from models.extractor import AnswerExtractor

    classes: dict[Role, Callable[[ModelFiles, torch.device, Precision], object]] = {
        "checker": Entailer,
        "extractor": AnswerExtractor,
        "reranker": CrossEncoder,
        "embedder": TextEmbedder,
        "multilingual_embedder": TextEmbedder,
        "chunk_encoder": TextEmbedder,
    }
    for role, open_model in classes.items():
        name, called = getattr(settings, role), role.replace("_", " ")
        loss = f"Without it: {LOSSES[role]}"
        if name == OFF:
            yield "ok", f"The {called} is switched off. {loss}"
        elif is_on_disk(name):
            try:
                open_model(locate(name), torch.device("cpu"), "float32")
            except ModelError as error:
                cure = f"Check BOOKWARM_{role.upper()}."
                yield "fault", f"The {called} does not load. {str(error).rstrip('.')}. {cure} {loss}"
            else:
                yield "ok", f"The {called} {name} loads."
        elif role == "multilingual_embedder":  # `_books` warns if a book is waiting for it.
            yield "ok", f"The {called} is downloaded when a book needs it."
        else:
            yield "warning", f"Not on disk: {name}, the {called}. {_DOWNLOADED} {loss}"
    if not settings.llm_url and (pick := pick_decoder(settings)).model:
        if is_on_disk(pick.name):
            locate(pick.name)
        else:
            yield "warning", f"Not on disk: {pick.name}, the decoder. {_DOWNLOADED}"


def _decoder(settings: Settings) -> Findings:
    for remote in filter(None, (settings.llm, settings.refrag_llm)):
        for url in remote.urls:
            try:
                one = replace(remote, urls=(url,), timeout_s=_DECODER_PATIENCE_S)
                with closing(Service.find(one)) as service:
                    yield "ok", f"{url} is {service.dialect.name}, and serves {service.describe().model}."
            except BookwarmError as error:
                yield "fault", error.for_operator
    if not settings.llm:
        yield from _embedded_decoder(settings)


def _embedded_decoder(settings: Settings) -> Findings:
    # Here, not at the top: these bring in torch.
    from models.devices import passed_over, pick_device
    from models.int8.library import native_kernels

    pick = pick_decoder(settings)
    device = pick_device(pick.device)
    for fault in passed_over() if settings.device == "auto" else ():
        yield "warning", f"{fault} Until then, {device} is used."
    if pick.model is None:
        yield "warning", pick.why
    elif device.type == "mps" and settings.device == "auto":
        yield "warning", f"{pick.name} runs on MPS, which has not been measured, because {native_kernels()}."
    elif (
        device.type == "cpu"
        and settings.precision in INTEGER_PRECISIONS
        and isinstance(why := native_kernels(), str)
    ):
        yield "warning", f"{pick.name} will run several times more slowly, because {why}."
    else:
        yield "ok", f"{pick.name} runs in the server, on {device}. {pick.why}"


def _ocr(settings: Settings) -> Findings:
    if settings.ocr == "off":
        yield "ok", "It is switched off."
    elif engine := find_engine(settings.ocr, settings.ocr_languages):
        yield "ok", f"Tesseract reads {', '.join(engine.languages)}."
    else:
        yield "warning", "Scanned pages will not be read on this machine. Install tesseract-ocr."


def _libreoffice(settings: Settings) -> Findings:
    without = "so slides have no pictures, and .doc, .ppt, .odt, .odp and .rtf files are not read."
    if program := find_libreoffice(settings.libreoffice):
        yield "ok", f"{program} draws slides, and reads .doc, .ppt, .odt, .odp and .rtf files."
    elif settings.libreoffice != "off" and shutil.which(settings.libreoffice):
        yield "warning", f"This system has no Landlock to confine it with, {without}"
    else:
        yield "ok", f"It is switched off or not installed, {without}"


def _titles(books: Sequence[Book], shown: int = 3) -> str:
    more = f" and {len(books) - shown:,} more" if len(books) > shown else ""
    return ", ".join(f"'{book.title}'" for book in books[:shown]) + more

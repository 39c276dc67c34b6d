import errno
import os
import subprocess
from contextlib import ExitStack, contextmanager

import pytest

from app.assembly.core import open_core
from app.settings import Settings
from tests.operations.processes import Cluster
from tests.support import ADMIN_TOKEN

LAPTOP, SCHOOL, SCHOOL_ON_A_FOLDER = ("sqlite", None), ("postgresql", "s3"), ("postgresql", "folder")


def deployed_as(*kinds):
    return pytest.mark.parametrize(("database", "store"), kinds)


@pytest.fixture
def store():
    return None


@pytest.fixture
def place(place, store, request, tmp_path):
    """With REFRAG on, so that every stage has work to lose."""
    place |= {"refrag": "always"}
    if store == "s3":
        return place | {"store_url": request.getfixturevalue("s3").new_store()}
    return place | {"store_url": str(tmp_path / "store")} if store else place


@pytest.fixture
def cluster(tmp_path, tiny, place):
    with ExitStack() as stack:
        yield Cluster(tmp_path, stack, tiny | place | {"admin_token": ADMIN_TOKEN, "heartbeat_timeout_s": 2})


def contents(settings: Settings, book_id):
    """All that ingest made of a book, as a machine that has never seen it finds it."""
    with open_core(settings) as core:
        book = core.library.book(book_id)
        outputs = {name: core.store.intact(book.id, name, book.stage(name).recipe) for name in _WITH_FILES}
        return {
            "pages": [page.model_dump(exclude={"book_id"}) for page in core.library.pages(book_id)],
            "passages": [span.model_dump(exclude={"book_id"}) for span in core.library.passages(book_id)],
            "tokens": book.tokens,
            "vectors": [file.read_bytes() for folder in outputs.values() for file in folder.glob("*.f16")],
            "file": core.library.file(book).read_bytes(),
            "cover": core.library.cover(book_id).read_bytes(),
        }


_WITH_FILES = ("lexical", "dense", "refrag")


@pytest.fixture
def small_disk(tmp_path):
    (folder := tmp_path / "disk").mkdir()
    if subprocess.run(
        ["mount", "-t", "tmpfs", "-o", "size=16m", "none", folder], capture_output=True
    ).returncode:
        pytest.skip("Mounting a small disk needs root.")
    yield folder
    subprocess.run(["umount", "--lazy", folder], check=True)


@contextmanager
def filled(disk):
    ballast = disk / "ballast"
    with ballast.open("wb", buffering=0) as file, pytest.raises(OSError, match=os.strerror(errno.ENOSPC)):  # noqa: PT012
        while True:
            file.write(bytes(4096))
    yield
    ballast.unlink()

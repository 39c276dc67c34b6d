import io
import sqlite3
from contextlib import closing

import pytest
from pypdf import PdfReader

from app.assembly.core import open_core
from app.errors import ConflictError, InvalidInputError
from app.library.store import FileStore
from app.operations.backup import back_up, restore
from bookwarm.discovery import advertised
from tests import books
from tests.conftest import running
from tests.operations.conftest import LAPTOP, SCHOOL, contents, deployed_as
from tests.support import Api

PASSWORD = "a long phrase"


def live_in(api):
    """Fill a library as a school would. Returns a learner's token."""
    book, locked = api.add(books.MEDIUM), api.add(books.book(2, password="sesame"), password="sesame")
    user = api.post("/v1/users", json={"name": "Learner 1"}).json()
    api.put(f"/v1/books/{locked['id']}/access", json={"restricted": True, "user_ids": [user["id"]]})
    with Api(api.base_url, user["token"]) as learner:
        answer = learner.ask(book, books.question(7))
        learner.ask(book, "And why?", conversation_id=answer["conversation_id"])
        learner.put(f"/v1/answers/{answer['id']}/rating", json={"rating": "up"}).raise_for_status()
        learner.put(f"/v1/books/{book['id']}/place", json={"page": 7}).raise_for_status()
        learner.put("/v1/me/password", json={"new": PASSWORD}).raise_for_status()
        learner.post(f"/v1/books/{book['id']}/practice").raise_for_status()
    api.services.core.sign_in.with_token(user["token"])
    return user["token"]


def seen_through(api, token):
    with Api(api.base_url, token) as learner:
        shelf, own = learner.json("/v1/books"), learner.json("/v1/me/export")
    del own["exported_at"]
    own["requests"].sort(key=lambda record: record["id"])
    own["exercises"].sort(key=lambda exercise: exercise["id"])
    made = [contents(api.services.core.settings, book["id"]) for book in shelf]
    return shelf, own, made, api.json("/v1/users"), api.json("/v1/telemetry/summary")


@deployed_as(LAPTOP, SCHOOL)
@pytest.mark.parametrize("target", ["laptop", "school"])
def test_a_restored_library_is_the_one_that_was_backed_up(api, serve, cluster, request, tmp_path, target):
    token = live_in(api)
    assert "Books: 2. Accounts: 2." in cluster.run("backup", tmp_path / "backup")

    empty = {"data_dir": tmp_path / "new", "database_url": None, "store_url": None}
    if target == "school":
        empty["database_url"] = request.getfixturevalue("postgresql").new_database()
        empty["store_url"] = request.getfixturevalue("s3").new_store()
    restored = serve(worker=False, admin_token="another-token", **empty)
    cluster.run("restore", tmp_path / "backup", **empty)

    restored.headers["Authorization"] = "Bearer another-token"
    assert seen_through(restored, token) == seen_through(api, token)
    assert restored.services.core.sign_in.with_password("Learner 1", PASSWORD)
    locked, book = restored.json("/v1/books")
    assert not PdfReader(io.BytesIO(restored.get(f"/v1/books/{locked['id']}/file").content)).is_encrypted
    assert restored.ask(book, books.question(9))["citations"] == api.ask(book, books.question(9))["citations"]


@pytest.mark.parametrize("files", ["stay", "move"])
def test_one_command_moves_a_library_to_postgresql(settings, cluster, postgresql, tmp_path, files):
    school = {"database_url": postgresql.new_database(), "data_dir": settings().data_dir}
    school |= {"store_url": str(tmp_path / "store")} if files == "move" else {}
    with running(settings()) as api:
        before = seen_through(api, token := live_in(api))
        with advertised(settings().data_dir, str(api.base_url)):
            assert "Stop the server" in cluster.run("move", status=1, **school)
    assert "Books: 2" in cluster.run("move", **school)
    assert "would be lost" in cluster.run("move", status=1, **school)

    school |= {"data_dir": tmp_path / "another machine"} if files == "move" else {}
    for place in (school, {}):
        with running(settings(**place), worker=False) as api:
            assert seen_through(api, token) == before


def test_a_backup_is_of_one_moment_and_leaves_out_a_book_deleted_meanwhile(api, tmp_path, monkeypatch):
    kept, doomed, core = api.add(books.SMALL), api.add(books.MEDIUM), api.services.core
    api.ask(doomed, "Why?")
    copy_to = FileStore.copy_to

    def busy(store, book, other):
        api.upload(books.LARGE)
        api.delete(f"/v1/books/{doomed['id']}")
        api.delete("/v1/bin")
        copy_to(store, book, other)

    monkeypatch.setattr(FileStore, "copy_to", busy)
    copied = back_up(core, tmp_path / "backup")
    assert (copied.books, copied.without_file) == (1, [])
    assert [folder.name for folder in (tmp_path / "backup" / "books").iterdir()] == [kept["id"]]


def test_a_book_in_the_bin_can_be_brought_back_from_a_backup(api, small, serve, tmp_path):
    api.delete(f"/v1/books/{small['id']}").raise_for_status()
    back_up(api.services.core, tmp_path / "backup")
    restored = serve(data_dir=tmp_path / "backup")
    restored.post(f"/v1/bin/{small['id']}/restore").raise_for_status()
    assert restored.get(f"/v1/books/{small['id']}/file").content == books.SMALL


def test_a_backup_that_fails_can_be_tried_again(api, small, tmp_path, monkeypatch):
    def fail(*_):
        raise OSError("no room")

    with monkeypatch.context() as patched:
        patched.setattr("app.operations.backup._copy_adapters", fail)
        with pytest.raises(OSError, match="no room"):
            back_up(api.services.core, tmp_path / "backup")
    assert back_up(api.services.core, tmp_path / "backup").books == 1


def test_a_damaged_upload_is_reported_and_the_rest_is_backed_up(api, small, cluster, tmp_path):
    api.services.core.store.source(small["id"]).write_bytes(b"damaged")
    said = cluster.run("backup", tmp_path / "backup", status=1)
    assert "Upload them again:\n  Three Lighthouses" in said
    assert (tmp_path / "backup" / "bookwarm.db").exists()


def test_a_teacher_s_upload_is_not_taken_for_damaged(api, tmp_path):
    with api.learner("Teacher 1", role="teacher") as teacher:
        teacher.add(books.SMALL)
    copied = back_up(api.services.core, tmp_path / "backup")
    assert (copied.books, copied.without_file) == (1, [])


def test_nothing_is_written_over_and_no_bad_backup_is_restored(api, small, settings, tmp_path):
    backup, core = tmp_path / "50% #1?", api.services.core
    back_up(core, backup)
    with pytest.raises(InvalidInputError, match="not empty"):
        back_up(core, backup)
    with pytest.raises(ConflictError, match="would be lost"):
        restore(core, backup)

    with open_core(settings(data_dir=tmp_path / "new")) as empty:
        with closing(sqlite3.connect(file := backup / "bookwarm.db")) as connection, connection:
            connection.execute("UPDATE alembic_version SET version_num = '9999'")
        for spoil, cause in [
            (lambda: None, "newer Bookwarm"),
            (lambda: file.write_bytes(file.read_bytes()[:20_000]), "cannot be read"),
            (lambda: file.write_bytes(b""), "cannot be read"),
            (file.unlink, "never finished"),
        ]:
            spoil()
            with pytest.raises(InvalidInputError, match=cause):
                restore(empty, backup)
        assert empty.library.books() == []

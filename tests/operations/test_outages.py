"""What Bookwarm stands on gives way, and comes back."""

import io
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from s3fs import S3FileSystem

from app.assembly.core import open_core
from app.errors import StorageError
from app.library.bucket import Bucket
from app.library.discards import Discards
from app.settings import Settings
from tests import books
from tests.conftest import both_databases, on_postgresql, running
from tests.decoders.stand_ins import Vllm
from tests.operations.conftest import SCHOOL, SCHOOL_ON_A_FOLDER, deployed_as, filled
from tests.support import PATIENCE_S, eventually, problem
from workers.ingest import MAX_ATTEMPTS, Ingest
from workers.stages import Stages


@both_databases
def test_a_full_disk_is_named_and_ingest_goes_on_when_there_is_room(small_disk, serve, monkeypatch):
    monkeypatch.setattr("workers.ingest._OUTAGE_PAUSE_S", 0)
    api = serve(worker=False, data_dir=small_disk / "data")
    book, core = api.upload(books.MEDIUM).json(), api.services.core
    ingest = Ingest(core, Stages(core))
    with filled(small_disk):
        assert "disk is full" in problem(api.upload(books.LARGE), 507)
        for _ in range(MAX_ATTEMPTS + 1):
            ingest.drain("cpu")
        (waiting,) = api.json("/v1/books")
        assert waiting["status"] != "failed"
        assert "disk is full" in waiting["warnings"][0]
    for queue in ("cpu", "gpu"):
        ingest.drain(queue)
    assert api.settled(book["id"])["warnings"] == []
    assert api.ask(book, books.question(3))["citations"][0]["page"] == 3
    assert api.upload(books.LARGE).status_code == 202


@on_postgresql
def test_a_database_restart_is_named_and_ridden_out(serve, postgresql):
    api = serve(heartbeat_timeout_s=2)
    ready = api.add(books.SMALL)
    before = api.ask(ready, books.question(1))
    unfinished = api.upload(books.LARGE).json()
    eventually(lambda: api.json(f"/v1/books/{unfinished['id']}")["status"] == "processing")

    postgresql.stop()
    try:
        for response in (api.try_ask(ready, "Why?"), api.upload(books.MEDIUM), api.get("/readyz")):
            assert problem(response, 503).startswith("The database is unavailable")
            assert "127.0.0.1" not in response.text
        assert api.get("/healthz").status_code == 200
    finally:
        postgresql.start()

    assert api.ask(ready, "Why?", conversation_id=before["conversation_id"])["answer"]
    after = api.settled(unfinished["id"])
    assert (after["status"], after["warnings"]) == ("ready", [])
    assert eventually(lambda: api.services.leadership.leads)


@deployed_as(SCHOOL_ON_A_FOLDER)
def test_a_lost_store_is_named_and_costs_a_book_no_tries(serve, tmp_path, monkeypatch):
    monkeypatch.setattr("workers.ingest._OUTAGE_PAUSE_S", 0)
    api = serve(worker=False)
    book, core = api.upload(books.SMALL).json(), api.services.core
    ingest, store = Ingest(core, Stages(core)), tmp_path / "store"
    store.rename(tmp_path / "away")
    store.write_text("not a folder")
    assert "file store is unavailable" in problem(api.upload(books.MEDIUM), 503)
    for _ in range(MAX_ATTEMPTS + 1):
        ingest.drain("cpu")
    assert "will be tried again: The file store" in api.json("/v1/books")[0]["warnings"][0]

    store.unlink()
    (tmp_path / "away").rename(store)
    ingest.drain("cpu")
    assert api.ask(book, books.question(3))["citations"][0]["page"] == 3


@deployed_as(SCHOOL)
def test_one_file_sent_to_two_replicas_at_once_is_one_book(serve, tmp_path):
    replicas = [serve(), serve(data_dir=tmp_path / "other")]
    with ThreadPoolExecutor(4) as pool:
        replies = list(pool.map(lambda api: api.upload(books.SMALL).raise_for_status(), replicas * 2))
    (book_id,) = {reply.json()["id"] for reply in replies}
    assert replicas[1].settled(book_id)["status"] == "ready"
    assert {
        key.split("/")[1] for key in Bucket(replicas[0].services.core.settings.store_url).keys("books")
    } == {book_id}


@both_databases
def test_a_book_deleted_during_an_answer_ends_it_with_the_cause(api, small, gate):
    api.warm(small)
    gate.hold()
    events = api.events(small, books.question(1))
    assert next(events)[0] == "route"
    assert gate.blocked.wait(PATIENCE_S)
    with ThreadPoolExecutor(1) as pool:
        deletion = pool.submit(api.delete, f"/v1/books/{small['id']}")
        eventually(lambda: api.json("/v1/books") == [])
        gate.release()
    name, error = list(events)[-1]
    assert (deletion.result().status_code, name, error["status"]) == (204, "error", 404)
    assert "deleted while the answer" in error["detail"]
    assert (api.json("/v1/conversations"), len(api.records())) == ([], 1)


@pytest.mark.parametrize("death", ["error", "stop"], ids=["it says so", "it hangs up"])
def test_a_decoder_that_dies_in_an_answer_is_named_and_spoils_no_conversation(settings, death):
    with closing(Vllm()) as decoder:
        given = settings(llm_url=decoder.url, prewarm="off").model_dump(exclude={"model"}, exclude_unset=True)
        with running(Settings(**given)) as api:
            book = api.add(books.SMALL)
            going_on = {"conversation_id": api.ask(book, books.question(1))["conversation_id"]}
            decoder.faults.append(death)
            *_, (streamed, _), (last, error) = api.events(book, books.question(2), **going_on)
            assert (streamed, last, error["status"]) == ("token", "error", 503)
            api.ask(book, books.question(3), **going_on)
            turns = api.json(f"/v1/conversations/{going_on['conversation_id']}")["turns"]
            assert [turn["question"] for turn in turns] == [books.question(1), books.question(3)]
            assert [record["outcome"] for record in api.records()] == ["ok", "error", "ok"]


def test_a_store_that_cannot_say_is_never_taken_to_lack_a_file(s3, tmp_path):
    (sent := tmp_path / "sent").write_text("words")
    in_s3, in_folder = Bucket(s3.new_store()), Bucket(str(tmp_path / "store"))
    for bucket in (in_s3, in_folder):
        bucket.put(sent, "books/one")
        assert [bucket.holds(key) for key in ("books/one", "books/other", "books")] == [True, False, False]

    (tmp_path / "store").rename(tmp_path / "unmounted")
    for bucket in (in_folder, Bucket("s3://no-such-bucket/library")):
        with pytest.raises(StorageError):
            bucket.holds("books/one")
    with s3.down(), pytest.raises(StorageError):
        in_s3.holds("books/one")


@deployed_as(SCHOOL)
def test_a_file_that_a_bulk_delete_kept_is_deleted_later(core, monkeypatch):
    book, _ = core.library.add(io.BytesIO(books.SMALL), "book.pdf")
    source, call = core.store.source(book.id), S3FileSystem._call_s3

    async def keeping(files, method, *arguments, **options):
        if method == "delete_objects":
            return {"Errors": [each | {"Code": "InternalError"} for each in options["Delete"]["Objects"]]}
        return await call(files, method, *arguments, **options)

    discards = Discards(core.database, core.store.remove)
    with monkeypatch.context() as patch:
        patch.setattr(S3FileSystem, "_call_s3", keeping)
        core.library.remove(book.id)
        with pytest.raises(StorageError):
            discards.tidy()
    assert core.store.holds(source)
    discards.tidy()
    assert not core.store.holds(source)


def test_a_book_too_large_for_the_reserve_is_still_deleted_from_a_full_disk(small_disk, settings):
    with open_core(settings(data_dir=small_disk / "data")) as core:
        book, _ = core.library.add(io.BytesIO(books.SMALL + bytes(500_000)), "book.pdf")
        with filled(small_disk):
            core.library.remove(book.id)
        assert core.library.books() == []

import io
import shutil
from dataclasses import replace
from datetime import timedelta
from functools import partial

import numpy as np
import pptx
import pytest

from app.assembly.core import open_core
from app.books.shelf import Shelf
from app.db import now
from app.library.arrays import read_vectors, write_vectors
from app.library.pdf.tesseract import find_engine
from app.library.tables import StageName
from app.recipes.counting import ESTIMATE
from models.encoders import TextEmbedder
from tests import books, tiny_models
from tests.conftest import running
from tests.library import decks
from tests.library.typesetting import column, edited, scanned, typeset
from tests.support import eventually, problem
from workers.ingest import MAX_ATTEMPTS, QUEUES, Ingest
from workers.stages import Stages


class Killed(BaseException):
    """Unwinds past every handler, and so leaves the database as a dead process would."""


@pytest.fixture(autouse=True)
def _no_waits(monkeypatch):
    monkeypatch.setattr("app.tutor.routing.on_demand._STALL_S", 1)
    monkeypatch.setattr("workers.ingest._FIRST_RETRY_S", 0)


@pytest.fixture
def settings(settings):
    """So that every stage has work to do."""
    return partial(settings, refrag="always")


def unfinished(core, book_id):
    return [name for name in StageName if core.library.book(book_id).stage(name).state != "done"]


def add(core, content=books.MEDIUM):
    return core.library.add(io.BytesIO(content), "book.pdf")[0].id


def drain(core, queues=QUEUES):
    """One sweep by a newly started worker."""
    ingest = Ingest(core, Stages(core))
    ingest.requeue_stale()
    for queue in queues:
        ingest.drain(queue)


def outputs(core, book_id):
    folder = core.store.source(book_id).parent
    return {
        "pages": [page.model_dump(exclude={"book_id"}) for page in core.library.pages(book_id)],
        "passages": [passage.model_dump(exclude={"book_id"}) for passage in core.library.passages(book_id)],
        "vectors": {path.parent.name: path.read_bytes() for path in folder.glob("*/*.f16")},
    }


def before_embedding(monkeypatch, act):
    """Call `act(n)` before the nth batch. Returns the batches' sizes."""
    sizes, embed = [], TextEmbedder.embed

    def spy(embedder, texts):
        act(len(sizes))
        sizes.append(len(texts))
        return embed(embedder, texts)

    monkeypatch.setattr(TextEmbedder, "embed", spy)
    return sizes


def raising(error):
    def act(*_):
        raise error

    return act


def test_a_book_is_answerable_before_any_vector_exists(serve):
    api = serve(worker=False, refrag="always")
    core = api.services.core
    book = {"id": add(core)}
    drain(core, ["cpu"])
    state = api.json(f"/v1/books/{book['id']}")
    assert (state["status"], state["answerable"], state["progress"]) == (
        "processing",
        True,
        pytest.approx(0.6),
    )
    answer = api.ask(book, books.question(12))
    assert (answer["route"]["path"], answer["citations"][0]["page"]) == ("retrieval", 12)
    assert "has not made" in problem(api.try_ask(book, "Why?", path="refrag"), 409)

    drain(core, ["gpu"])
    assert api.ask(book, books.question(12))["route"]["path"] == "refrag"


def test_running_a_stage_again_changes_nothing(core):
    book_id = add(core)
    drain(core)
    first = outputs(core, book_id)
    for name in StageName:
        core.library.rebuild(book_id, name)
    drain(core)
    assert outputs(core, book_id) == first
    assert len(first["vectors"]) == 2


@pytest.mark.parametrize("fatal_batch", [1, 4], ids=["dense", "refrag"])
def test_a_killed_stage_goes_on_from_its_last_batch(core, settings, tmp_path, monkeypatch, fatal_batch):
    deaths = []

    def die_once(batch):
        if batch == fatal_batch and deaths:
            raise deaths.pop()

    sizes = before_embedding(monkeypatch, die_once)
    with open_core(settings(data_dir=tmp_path / "calm")) as calm:
        calm_id = add(calm)
        drain(calm)
        expected, expected_sizes = outputs(calm, calm_id), list(sizes)

    sizes.clear()
    deaths.append(Killed)
    book_id = add(core)
    with pytest.raises(Killed):
        drain(core)
    assert "running" in [stage.state for stage in core.library.book(book_id).stages]
    drain(core)
    assert core.library.book(book_id).status == "ready"
    assert (outputs(core, book_id), sizes) == (expected, expected_sizes)


def test_half_a_row_from_a_crash_is_written_again(tmp_path):
    def write(items):
        write_vectors(
            tmp_path, items, lambda b: np.outer(b, [1, 2]), width=2, batch_size=2, report=lambda _: None
        )

    write([1, 2, 3])
    (path,) = tmp_path.iterdir()
    path.write_bytes(path.read_bytes()[:-1])
    write([1, 2, 3, 4])
    assert read_vectors(tmp_path, 4).tolist() == [[1, 2], [2, 4], [3, 6], [4, 8]]


def test_a_book_that_always_kills_its_worker_ends_failed(core, monkeypatch):
    book_id = add(core)
    monkeypatch.setattr("workers.stages.read_book", raising(Killed))
    for _ in range(MAX_ATTEMPTS):
        with pytest.raises(Killed):
            drain(core)
    drain(core)
    book = core.library.book(book_id)
    assert book.status == "failed"
    assert "worker died" in book.error


def test_failed_vectors_leave_a_ready_book_with_a_warning_until_it_is_sent_again(core, monkeypatch):
    book_id = add(core)
    with monkeypatch.context() as patch:
        before_embedding(patch, raising(RuntimeError("no driver")))
        for _ in range(2 * MAX_ATTEMPTS + 1):
            drain(core)
    book = core.library.book(book_id)
    assert (book.status, book.answerable) == ("ready", True)
    assert book.warnings[0].startswith(
        "Search is by keywords only. The dense stage failed 5 times: no driver."
    )

    add(core)
    drain(core)
    book = core.library.book(book_id)
    assert (book.status, book.warnings) == ("ready", [])


def test_a_clean_stop_costs_no_attempt(core, monkeypatch):
    book_id, ingest = add(core), Ingest(core, Stages(core))
    before_embedding(monkeypatch, lambda _: ingest.stop())
    for queue in QUEUES:
        ingest.drain(queue)
    stage = core.library.book(book_id).stage(StageName.DENSE)
    assert (stage.state, stage.attempts) == ("pending", 0)


def test_a_book_that_another_worker_holds_is_left_to_it(core):
    held, free = add(core), add(core, books.SMALL)
    with core.store.lock(held, "cpu"):
        drain(core)
    assert core.library.book(held).status == "queued"
    assert unfinished(core, free) == ["refrag"]


def test_a_book_deleted_during_ingest_leaves_nothing(core, monkeypatch):
    book_id = add(core)
    before_embedding(monkeypatch, lambda batch: batch == 1 and core.library.remove(book_id))
    drain(core)
    assert core.library.books() == []
    assert not core.store.source(book_id).parent.exists()


def test_a_new_decoder_rebuilds_only_what_depends_on_it(settings, tmp_path):
    with running(settings()) as api:
        before = api.add(books.MEDIUM)
    other = settings(model=str(tiny_models.save_decoder(tmp_path / "other", seed=1)))
    with running(other, worker=False) as api:
        assert books.fact(3) in [cited["quote"] for cited in api.ask(before, books.question(3))["citations"]]
        problem(api.try_ask(before, "Why?", path="refrag"), 409)
    with running(other) as api:
        after = api.settled(before["id"])
        assert api.ask(after, books.question(3), path="refrag")["answer"]
    redone = [new["name"] for old, new in zip(before["stages"], after["stages"], strict=True) if old != new]
    assert redone == ["tokens", "refrag"]


def test_damaged_and_missing_indexes_are_rebuilt_while_the_book_answers(api):
    book, core = api.add(books.MEDIUM), api.services.core
    whole, folder = outputs(core, book["id"]), core.store.source(book["id"]).parent
    shutil.rmtree(next(folder.glob("lexical-*")))
    for path in folder.glob("*/*.f16"):
        path.write_bytes(bytes(path.stat().st_size))

    assert api.ask(book, books.question(3))["citations"][0]["page"] == 3
    eventually(lambda: api.settled(book["id"])["stages"][-1] != book["stages"][-1])
    assert outputs(core, book["id"]) == whole
    assert any(folder.glob("lexical-*"))


def test_only_a_book_in_another_language_needs_the_multilingual_embedder(settings, tmp_path):
    french = "Le phare de l'île est haut de vingt mètres, et on le voit de très loin par beau temps."
    with open_core(settings(multilingual_embedder=str(tmp_path))) as core:
        english, foreign = add(core), add(core, books.pdf([french]))
        for _ in range(MAX_ATTEMPTS + 1):
            drain(core)
        assert core.library.book(english).warnings == []
        assert "keywords only" in core.library.book(foreign).warnings[0]

    with open_core(settings()) as core:
        add(core, books.pdf([french]))
        drain(core)
        index = Shelf(core.library, core.store, core.recipes, len, core.embedders).get(foreign).index
        assert index.language == "fr"
        [alike] = index.similarities([french], core.embedders.get(core.recipes.embedder))
        assert alike == pytest.approx([1], abs=1e-3)


def test_a_scan_takes_turns_with_other_books_and_is_read_once_there_is_ocr(settings, monkeypatch):
    if not find_engine("tesseract", "eng"):
        pytest.skip("Tesseract is not installed")
    scan = scanned(typeset(*(column(books.fact(n)) for n in (1, 2))))
    mixed = edited(books.book(1), lambda writer: writer.append(io.BytesIO(scan)))
    with open_core(settings(ocr="off")) as core:
        book_id = add(core, mixed)
        drain(core)
        assert "pages 2-3, and OCR is not available" in core.library.book(book_id).warnings[0]

    monkeypatch.setattr("workers.stages._OCR_TURN_S", 0)
    with open_core(settings(ocr_languages="eng")) as core:
        later = add(core, books.SMALL)
        drain(core)
        waiting = core.library.book(book_id)
        assert (waiting.status, waiting.answerable, unfinished(core, later)) == (
            "processing",
            True,
            ["refrag"],
        )
        drain(core)
        assert core.library.book(book_id).status == "ready"
        index = Shelf(core.library, core.store, core.recipes, len, core.embedders).get(book_id).index
        assert len(index.dense) == len(index.passages)
        assert index.text(index.lexical.scores("22 metres").argmax()) == books.fact(2)


def test_books_that_wanted_libreoffice_are_read_again_once_it_is_there(settings, soffice):
    decks.add_slide(deck := pptx.Presentation(), decks.CONTENT, "Tides", books.fact(1))
    files = {"a.rtf": rf"{{\rtf1 {books.fact(2)}}}".encode(), "a.pptx": decks.saved(deck)}
    with open_core(settings()) as core:
        text, slides = (core.library.add(io.BytesIO(files[name]), name)[0].id for name in files)
        drain(core)
        assert [core.library.book(each).status for each in (text, slides)] == ["failed", "ready"]

    with open_core(settings(libreoffice=soffice)) as core:
        drain(core)
        assert (core.library.book(text).status, core.library.pages(text)[0].text) == ("ready", books.fact(2))
        slide = core.library.pages(slides)[0].marks[0]
        assert (slide["kind"], core.library.picture(slides, slide["picture"]).is_file()) == ("slide", True)


def test_a_scan_can_be_asked_from_its_first_pages_and_the_reply_says_how_far_it_has_got(serve, monkeypatch):
    if not find_engine("tesseract", "eng"):
        pytest.skip("Tesseract is not installed")
    monkeypatch.setattr("workers.stages._OCR_TURN_S", 0)
    api = serve(worker=False, ocr_languages="eng")
    book = api.upload(scanned(typeset(*(column(books.fact(n)) for n in (1, 2, 3))))).json()
    for read in (1, 2):
        drain(api.services.core)
        reply = api.ask(book, books.question(read))
        assert reply["citations"][0]["quote"] == books.fact(read)
        assert f"has got to page {read} of 3" in reply["notes"][0]
    drain(api.services.core)
    assert api.json(f"/v1/books/{book['id']}")["status"] == "ready"
    reply = api.ask(book, books.question(3))
    assert (reply["citations"][0]["page"], "still being read" in str(reply["notes"])) == (3, False)


def test_reading_the_same_text_again_rebuilds_nothing(core):
    book_id = add(core)
    drain(core)
    before, first = core.library.book(book_id), outputs(core, book_id)
    core.library.rebuild(book_id, StageName.TEXT)
    drain(core)
    after = core.library.book(book_id)
    assert [name for name in StageName if before.stage(name) != after.stage(name)] == ["text"]
    assert outputs(core, book_id) == first


def test_a_locked_book_can_be_renamed_and_retried_without_its_file(core):
    book_id = add(core, books.book(1, title="Lights", password="sesame"))
    drain(core)
    assert core.library.rename(book_id, " Coast\n").title == "Coast"
    assert core.library.retry(book_id, "sesame").status == "processing"
    drain(core)
    core.library.retry(book_id, "barley")
    assert (core.library.rename(book_id, "").title, core.store.password(book_id)) == ("Lights", None)


def test_a_failing_stage_waits_twice_as_long_each_time_and_holds_up_no_other_book(core, monkeypatch):
    clock, tried_at_s, index = [now()], [], Stages._index_words
    began, failing = clock[0], add(core, books.SMALL)

    def fail_for_one(stages, run):
        if run.book.id != failing:
            return index(stages, run)
        tried_at_s.append((clock[0] - began).seconds)
        raise RuntimeError("no luck")

    monkeypatch.setattr("workers.ingest._FIRST_RETRY_S", 4)
    monkeypatch.setattr("workers.ingest.now", lambda: clock[0])
    monkeypatch.setattr(Stages, "_index_words", fail_for_one)
    other, ingest = add(core), Ingest(core, Stages(core))
    for _ in range(62):
        ingest.drain("cpu")
        assert core.library.book(other).answerable
        clock[0] += timedelta(seconds=1)
    assert tried_at_s == [0, 4, 12, 28, 60]
    assert "failed 5 times: no luck" in core.library.book(failing).error


def test_a_password_is_kept_only_until_it_is_tried_and_the_book_can_still_be_read_again(core):
    def kept():
        files = (path for path in core.settings.data_dir.rglob("*") if path.is_file())
        return [path for path in files if b"open sesame" in path.read_bytes()]

    locked = books.book(4, password="open sesame", first_number=7, outline=[("North", 1, 2)])
    book_id = core.library.add(io.BytesIO(locked), "book.pdf", password="open sesame street")[0].id
    drain(core, ["cpu"])
    assert (core.library.book(book_id).needs_password, kept()) == (True, [])
    core.library.retry(book_id, "open sesame")
    drain(core, ["cpu"])
    first = outputs(core, book_id), core.library.outline(book_id)
    assert (core.library.book(book_id).answerable, kept()) == (True, [])

    core.library.rebuild(book_id, StageName.TEXT)
    drain(core, ["cpu"])
    assert (outputs(core, book_id), core.library.outline(book_id)) == first
    assert core.library.book(book_id).error is None

    shutil.rmtree(core.store.workspace(book_id))
    core.library.rebuild(book_id, StageName.TEXT)
    drain(core, ["cpu"])
    assert core.library.book(book_id).needs_password
    core.library.retry(book_id, "open sesame")
    drain(core, ["cpu"])
    assert core.library.book(book_id).error is None


def test_a_decoder_that_comes_while_tokens_are_estimated_counts_every_page(core, monkeypatch):
    book_id, estimate = add(core), ESTIMATE.count

    def estimate_until_it_comes(text):
        core.recipes.awaited.clear()
        return estimate(text)

    monkeypatch.setattr("app.recipes.service.ESTIMATE", replace(ESTIMATE, count=estimate_until_it_comes))
    core.recipes.awaited.add("decoder")
    drain(core, ["cpu"])

    pages = core.library.pages(book_id)
    counted = [core.recipes.page_counter.count(page.running_text) for page in pages]
    assert [page.tokens for page in pages] == counted
    assert core.library.book(book_id).tokens == sum(counted)

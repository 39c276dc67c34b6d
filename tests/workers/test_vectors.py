"""When REFRAG vectors are made, and how machines with and without a decoder share a library."""

import shutil

import pytest

from app.assembly.core import open_core
from app.decoders.picking import Pick
from app.library.tables import StageName
from app.settings import Settings
from models.refrag.adapter import Adapter
from models.refrag.card import Source
from tests import adapters, books, tiny_models
from tests.conftest import both_databases
from tests.workers.test_ingest import add, before_embedding, drain, outputs
from workers.ingest import Ingest
from workers.stages import Stages


def refrag(core, book_id):
    return core.library.book(book_id).stage(StageName.REFRAG)


@pytest.fixture(scope="module")
def trained(tiny, tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    adapters.train(Settings(data_dir=folder, **tiny), folder / "mine", policy_rounds=0)
    return folder / "mine"


@pytest.fixture
def small_machine(settings):
    """The same library, from a machine that has no room for a decoder."""
    with open_core(settings()) as core:
        core.recipes.pick = Pick(None, "cpu", "There is no room.")
        yield core


@both_databases
def test_without_a_fit_adapter_vectors_are_made_only_for_a_book_that_asks_and_only_once(core):
    asked, other = add(core), add(core, books.SMALL)
    drain(core)
    assert (core.library.book(asked).status, refrag(core, asked).state) == ("ready", "skipped")
    assert len(outputs(core, asked)["vectors"]) == 1

    core.library.want_vectors(asked)
    assert core.library.book(asked).status == "processing"
    drain(core)
    made = refrag(core, asked)
    assert (made.state, len(outputs(core, asked)["vectors"])) == ("done", 2)
    core.library.want_vectors(asked)
    drain(core)
    assert (refrag(core, asked), refrag(core, other).state) == (made, "skipped")


def test_asking_again_does_not_interrupt_the_making(core, monkeypatch):
    book_id = add(core)
    drain(core)
    core.library.want_vectors(book_id)
    before_embedding(monkeypatch, lambda _: core.library.want_vectors(book_id))
    drain(core)
    assert refrag(core, book_id).state == "done"


def test_a_new_decoder_does_not_make_again_what_was_asked_of_the_last(core, settings, tmp_path):
    core.library.want_vectors(book_id := add(core))
    drain(core)
    assert refrag(core, book_id).state == "done"
    with open_core(settings(model=str(tiny_models.save_decoder(tmp_path / "other", seed=1)))) as changed:
        drain(changed)
    assert refrag(core, book_id).state == "skipped"


@pytest.mark.parametrize(("prompt", "state"), [("open", "done"), ("guided", "skipped")])
def test_they_are_made_once_an_adapter_for_this_prompt_is_found_fit(core, trained, prompt, state):
    adapter = Adapter.open(shutil.copytree(trained, core.settings.adapters_dir / "mine"))
    adapter.save_card(adapter.card.model_copy(update={"prompt": Source(name=prompt, fingerprint="any")}))
    book_id = add(core, books.SMALL)
    drain(core)
    assert refrag(core, book_id).state == "skipped"
    adapter.save_card(adapter.card.with_evaluation(adapters.evaluation(reranker=0.0)))
    drain(core)
    assert refrag(core, book_id).state == state


def test_they_give_way_to_a_new_book_and_then_go_on_from_where_they_were(settings, monkeypatch):
    monkeypatch.setattr("workers.ingest._REPORT_INTERVAL_S", 0)
    monkeypatch.setattr(Stages, "_batch", lambda *_: 8)
    with open_core(settings(refrag="always")) as core:
        first, later, ingest = add(core), [], Ingest(core, Stages(core))

        def upload_during_refrag(_):
            if refrag(core, first).progress and not later:
                later.append(add(core, books.SMALL))

        sizes = before_embedding(monkeypatch, upload_during_refrag)
        drain(core)
        paused = refrag(core, first)
        assert (paused.state, paused.attempts, 0 < paused.progress < 1) == ("pending", 0, True)
        assert ingest.waiting("gpu") == []
        ingest.drain("cpu")
        assert ingest.waiting("gpu") == later
        drain(core)
        drain(core)
        assert [book.status for book in core.library.books()] == ["ready", "ready"]
        row_bytes = {"dense": 2 * core.embedders.get(core.recipes.embedder).width}
        row_bytes["refrag"] = 2 * next(iter(Stages(core)._load_compressors().values())).width
        stored = [pair for book in (first, *later) for pair in outputs(core, book)["vectors"].items()]
        assert sum(sizes) == sum(len(data) // row_bytes[name.partition("-")[0]] for name, data in stored)


def test_a_book_that_has_failed_holds_up_no_vectors(settings):
    with open_core(settings(refrag="always")) as core:
        locked, readable = add(core, books.book(1, password="sesame")), add(core, books.SMALL)
        drain(core)
        assert (core.library.book(locked).status, refrag(core, readable).state) == ("failed", "done")


def test_a_worker_with_no_decoder_estimates_and_never_undoes_the_work_of_one_that_has(core, small_machine):
    core.library.want_vectors(book_id := add(core))
    drain(small_machine)
    estimated = core.library.book(book_id)
    assert (estimated.status, refrag(core, book_id).state) == ("ready", "skipped")

    drain(core)
    counted = core.library.book(book_id)
    assert (counted.tokens != estimated.tokens, refrag(core, book_id).state) == (True, "done")
    drain(small_machine)
    drain(core)
    after = core.library.book(book_id)
    assert [name for name in StageName if after.stage(name) != counted.stage(name)] == []

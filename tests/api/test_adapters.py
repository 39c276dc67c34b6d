import shutil

import pytest

from app.decoders.embedded import EmbeddedDecoder
from app.decoders.protocol import PROBE_OWNER
from app.settings import Settings
from models.errors import ModelError
from models.messages import Vectors
from models.refrag.adapter import Adapter
from tests import adapters, books, tiny_models
from tests.conftest import running
from tests.support import eventually, problem


@pytest.fixture
def database():
    """These are about the decoder, which is the same on either."""
    return "sqlite"


@pytest.fixture(scope="module")
def trained(tiny, tmp_path_factory):
    folder = tmp_path_factory.mktemp("adapters")
    settings = Settings(**tiny, data_dir=folder)
    adapters.train(settings, folder / "k4", k=4, lora_rank=2, policy_rounds=0, distillation_steps=30)
    adapters.train(settings, folder / "k16")
    return folder


@pytest.fixture
def install(trained, settings):
    def install(name, **leads):
        adapter = Adapter.open(
            shutil.copytree(trained / name, settings().adapters_dir / name, dirs_exist_ok=True)
        )
        if leads:
            adapter.save_card(adapter.card.with_evaluation(adapters.evaluation(**leads)))
        return adapter

    return install


@pytest.fixture
def prompts(monkeypatch):
    seen, generate = [], EmbeddedDecoder.generate

    def spy(decoder, prefix, turns, *rest):
        if not prefix.owner.startswith(PROBE_OWNER):
            seen.append((prefix, turns))
        return generate(decoder, prefix, turns, *rest)

    monkeypatch.setattr(EmbeddedDecoder, "generate", spy)
    return seen


def test_the_router_takes_the_smallest_fit_k_that_holds_the_scope(install, serve):
    install("k4", reranker=0), install("k16", reranker=0)
    api = serve()
    book = api.add(books.book(30))
    for pages, name in [([1, 30], "k16"), ([1, 10], "k4")]:
        route = api.ask(book, books.question(2), scope={"pages": pages})["route"]
        assert route["path"] == "refrag"
        assert f"adapter {name})" in route["reason"]


def test_a_running_server_heeds_a_new_verdict(install, serve):
    adapter, api = install("k16"), serve()
    book = api.add(books.MEDIUM)
    assert "tried it on 0 questions" in api.ask(book, books.question(2))["route"]["reason"]
    api.warm(book, path="refrag")  # as `bookwarm eval` does
    for leads, path, reason in [
        (None, "retrieval", "tried it on 0 questions"),
        ({"reranker": -0.02, "policy": -0.1}, "refrag", "adapter k16)"),
        ({"reranker": -0.1, "policy": 0}, "refrag", "expanded by its policy"),
        ({"reranker": -0.1, "policy": -0.2}, "retrieval", "10.0 points under retrieval"),
    ]:
        if leads:
            adapter.save_card(adapter.card.with_evaluation(adapters.evaluation(**leads)))
        route = api.ask(book, books.question(2))["route"]
        assert (route["path"], reason in route["reason"]) == (path, True), route
    assert api.ask(book, books.question(2), path="refrag")["route"]["path"] == "refrag"
    assert [(card["name"], card["fit"]) for card in api.json("/v1/adapters")] == [("k16", False)]


def test_what_the_policy_picks_is_both_cited_and_shown_to_the_decoder(install, serve, prompts):
    install("k16")
    api = serve()
    book = api.add(books.MEDIUM)
    answer = api.ask(book, books.question(7), path="refrag", refrag={"expander": "policy"})
    shown = "".join(map(str, prompts[0][1][-1].parts))
    assert answer["citations"]
    for citation in answer["citations"]:
        page = api.json(f"/v1/books/{book['id']}/pages/{citation['page']}")
        assert page["text"][citation["start"] : citation["end"]] == citation["quote"]
        assert citation["quote"] in shown


def test_in_place_the_quotes_stand_among_the_vectors_and_nothing_stays_cached(install, serve, prompts):
    install("k4")
    api = serve(prewarm="off")
    book = api.add(books.SMALL)
    answer = api.ask(book, books.question(2), path="refrag", refrag={"layout": "in_place"})
    eventually(lambda: api.services.decoder.cache_bytes == 0)
    api.ask(book, books.question(2), path="refrag")

    (in_place, turns), (appended, _) = prompts
    text = "".join(part for part in in_place.messages[0].parts if isinstance(part, str))
    assert all(citation["quote"] in text for citation in answer["citations"])
    rows, all_rows = (
        sum(len(part) for part in prefix.messages[0].parts if isinstance(part, Vectors))
        for prefix in (in_place, appended)
    )
    assert 0 < all_rows - rows <= api.services.decoder.count_tokens(text) / 4
    assert turns[-1].parts[0].startswith(f"Question: {books.question(2)}")


def test_a_lora_leaves_the_other_paths_as_they_were(install, settings, prompts):
    def answers(api, paths):
        book = api.add(books.SMALL)
        return [api.ask(book, books.question(2), path=path)["answer"] for path in paths]

    with running(settings()) as api:
        before = answers(api, ["whole_book", "retrieval"])
    install("k4")
    with running(settings()) as api:
        assert answers(api, ["refrag", "whole_book", "retrieval"])[1:] == before
    assert [bool(prefix.lora) for prefix, _ in prompts] == [False, False, True, False, False]


def test_vectors_are_made_again_when_the_adapter_changes(install, settings):
    def vector_files(api):
        book = api.add(books.MEDIUM)
        return [
            path.stem for path in api.services.core.store.source(book["id"]).parent.glob("refrag-*/*.f16")
        ]

    with running(settings(refrag="always")) as api:
        (untrained,) = vector_files(api)
    fingerprint = install("k16", reranker=0).card.fingerprint
    with running(settings()) as api:
        assert vector_files(api) == [fingerprint] != [untrained]


def test_an_adapter_for_another_decoder_is_refused_by_name(install, serve, tmp_path):
    folder, other = (
        install("k16", reranker=0).folder,
        str(tiny_models.save_decoder(tmp_path / "other", seed=1)),
    )
    with pytest.raises(ModelError, match=r"adapter k16 was made for the decoder decoder .*, not for .*other"):
        serve(model=other, adapters=str(folder))
    assert [card["name"] for card in serve(model=other).json("/v1/adapters")] == ["starter"]


def test_weights_that_are_not_the_cards_are_refused(install):
    folder = install("k16").folder
    (folder / "projector.safetensors").write_bytes(b"cut short")
    with pytest.raises(ModelError, match="is not the file on the card of the adapter k16"):
        Adapter.open(folder)


def test_a_lora_that_is_replaced_under_a_running_server_is_named_and_spares_other_paths(install, serve):
    folder, api = install("k4").folder, serve()
    book = api.add(books.SMALL)
    (folder / "lora.safetensors").write_bytes(b"another")
    refusal = api.try_ask(book, books.question(1), path="refrag")
    assert "is not the file on the card of the adapter k4" in problem(refusal, 503)
    assert api.ask(book, books.question(1))["route"]["path"] == "whole_book"


def test_options_that_cannot_be_met_are_explained(install, serve):
    install("k4")
    api = serve()
    book = api.add(books.SMALL)
    for body, status, cause in [
        ({"refrag": {"layout": "in_place"}}, 422, '"path": "refrag"'),
        ({"path": "refrag", "refrag": {"adapter": "k8"}}, 409, "no adapter named 'k8'"),
        ({"path": "refrag", "refrag": {"expander": "policy"}}, 409, "no adapter has an expansion policy"),
    ]:
        assert cause in problem(api.try_ask(book, "Why?", **body), status)

"""A compressed book, with headings and page numbers between its vectors."""

import json
import re
import shutil

import pytest

from app.recipes.service import Recipes
from app.settings import Settings
from app.tutor.controls import steps_for
from app.tutor.prompts import BOOKLESS, TEMPLATE
from app.tutor.schemas import Question
from models.catalogue import QUICK
from models.chat import ChatTokenizer
from models.engine.runner import Runner
from models.hub import locate
from models.messages import Vectors, token_ids
from models.refrag.adapter import SHIPPED, Adapter
from models.refrag.card import Estimate, Source
from tests import adapters, books, textbook
from tests.support import problem

PEARS = "When are pears picked?"
BONES = [
    "[1]",
    "[2]",
    "\n# Chapter 1. Soil\n",
    "[3]",
    "\n# Chapter 2. Pruning\n",
    "[4]",
    "\n# Chapter 3. Harvest\n",
]


@pytest.fixture
def database():
    """These are about the decoder, which is the same on either."""
    return "sqlite"


@pytest.fixture(scope="module")
def trained(tiny, tmp_path_factory):
    folder = tmp_path_factory.mktemp("adapters")
    adapters.train(Settings(**tiny, data_dir=folder), folder / "boned", policy_rounds=0, k=8)
    return folder / "boned"


@pytest.fixture
def adapter(trained, settings):
    adapter = Adapter.open(shutil.copytree(trained, settings().adapters_dir / "boned"))
    adapter.save_card(adapter.card.with_evaluation(adapters.evaluation(reranker=0)))
    return adapter


@pytest.fixture
def api(adapter, serve):
    return serve()


def plan_of(api, book, scope=None, **options):
    question = Question(question=PEARS, scope=scope, path="refrag", refrag=options)
    return steps_for(question, api.services.steps).when_warm(book["id"], question)


def positions_of(plan):
    """Of the book, as the route's reason gives them."""
    counts = re.search(r"([\d,]+) REFRAG vectors .*, ([\d,]+) tokens of headings", plan.route.reason).groups()
    return sum(int(count.replace(",", "")) for count in counts)


def parts_of(plan):
    return plan.prefix.messages[0].parts[2:]


def shape_of(plan):
    return [len(part) if isinstance(part, Vectors) else part for part in parts_of(plan)]


def test_headings_and_page_numbers_stand_among_all_the_vectors_and_are_counted(api, adapter):
    book = api.add(textbook.PDF)
    plan = plan_of(api, book)
    assert [part for part in parts_of(plan) if isinstance(part, str)] == BONES
    stored = plan.compressed.book.chunk_vectors[adapter.card.fingerprint].rows
    sent = [row.tolist() for part in parts_of(plan) if isinstance(part, Vectors) for row in part.rows]
    assert sent == stored.tolist()
    decoder = api.services.decoder
    taken = decoder.count_prompt(plan.prefix, []) - decoder.count_prompt(BOOKLESS, [])
    assert taken == pytest.approx(positions_of(plan), abs=12)
    assert positions_of(plan) > len(stored) + len(BONES)

    answer = api.ask(book, PEARS, path="refrag")
    assert "tokens of headings and page numbers" in answer["route"]["reason"]
    assert [
        part for part in parts_of(plan_of(api, book, {"pages": [3, 3]})) if isinstance(part, str)
    ] == BONES[3:5]


def test_a_heading_in_the_middle_of_a_page_parts_its_vectors(api):
    half = books.page_text(1)
    book = api.add(books.pdf([f"Tides\n{half}\nWinds\n{half}"], outline=[("Tides", 1, 1), ("Winds", 1, 1)]))
    page, tides, before, winds, after = shape_of(plan_of(api, book))
    assert (page, "Tides" in tides, "Winds" in winds) == ("[1]", True, True)
    assert before == pytest.approx(after, abs=2)


def test_the_smallest_headings_are_left_out_when_they_would_crowd_the_vectors(api):
    def headings(per_page):
        outline = [
            entry
            for page in (1, 2)
            for entry in [(f"Coast {page}", 1, page), *[(f"Cove {n}", 2, page) for n in range(per_page)]]
        ]
        book = api.add(books.pdf([books.page_text(1), books.page_text(2)], outline=outline))
        return sum("#" in part for part in parts_of(plan_of(api, book)) if isinstance(part, str))

    assert (headings(2), headings(40)) == (6, 2)


def test_a_book_too_long_for_its_vectors_has_them_averaged_in_pairs(api, adapter):
    book = api.add(books.book(50))
    plan, opening = plan_of(api, book), plan_of(api, book, {"pages": [1, 10]})
    stored = plan.compressed.book.chunk_vectors[adapter.card.fingerprint]
    assert len(plan.compressed.rows) == pytest.approx(len(stored.rows) / 2, abs=25)
    marks, pages = parts_of(plan)[::2], parts_of(plan)[1::2]
    assert marks == tuple(f"[{page}]" for page in range(1, 51))
    assert sum(map(len, pages)) == len(plan.compressed.rows)
    assert pages[0].rows[0] == pytest.approx(stored.rows[:2].astype(float).mean(axis=0), rel=1e-2, abs=1e-4)
    assert (plan.compressed.k, opening.compressed.k) == (16, 8)
    assert parts_of(opening)[1].identity != pages[0].identity

    for options in ({}, {"layout": "in_place"}, {"control": "key_words"}, {"vectors_of": book["id"]}):
        route = api.ask(book, books.question(2), path="refrag", refrag=options)["route"]
        assert "averaged in pairs" in route["reason"]
    assert api.ask(api.add(books.book(240)), books.question(2))["route"]["path"] == "retrieval"


def test_only_the_question_attends_to_the_book(api, monkeypatch):
    book = api.add(books.MEDIUM)
    api.ask(book, books.question(1), path="refrag")
    pieces, run = [], Runner.run
    monkeypatch.setattr(Runner, "run", lambda self, given: pieces.extend(given) or run(self, given))
    api.ask(book, books.question(2), path="refrag", max_tokens=3)
    *_, last_of_prompt = (n for n, piece in enumerate(pieces) if not piece.unseen)
    pieces, reply = pieces[: last_of_prompt + 1], pieces[last_of_prompt + 1 :]
    assert reply

    tokenizer, plan = ChatTokenizer(locate(api.services.decoder.info.model)), plan_of(api, book)
    without, behind = (
        tokenizer.decode([t for p in pieces if bool(p.unseen) == skips for t in token_ids(p.segments)])
        for skips in (True, False)
    )
    assert without.startswith("Excerpts from the book")
    assert (books.question(2) in behind, books.question(2) in without, "[Page" in behind) == (
        True,
        False,
        False,
    )
    assert len(pieces[0].unseen) == pytest.approx(positions_of(plan) - 64, abs=76)


@pytest.mark.parametrize(
    ("count", "lead", "path"), [(30, -0.04, "retrieval"), (30, -0.03, "refrag"), (29, -0.5, "refrag")]
)
def test_an_adapter_that_explains_worse_keeps_only_facts_and_choices(api, adapter, count, lead, path):
    measured = {"explanations": count, "explaining_lead": Estimate(mean=lead, low=-1, high=1)}
    studied = adapters.evaluation(count, "studied", reranker=0).model_copy(update=measured)
    adapter.save_card(adapter.card.with_evaluation(studied))
    book, why = api.add(books.MEDIUM), "Why is the tower so high?"
    api.ask(book, why, path="refrag")

    route = api.ask(book, why)["route"]
    assert (route["path"], "4.0 points under" in route["reason"]) == (path, path == "retrieval")
    for brief in ("Who built the tower?", "Why is it high?\nA. ships\nB. floods"):
        assert api.ask(book, brief)["route"]["path"] == "refrag"
    assert api.ask(book, why, path="refrag")["route"]["path"] == "refrag"


def test_each_control_changes_only_what_stands_for_the_vectors(api):
    book, other = api.add(textbook.PDF), api.add(books.book(1))
    own, borrowed = plan_of(api, book), plan_of(api, book, vectors_of=other["id"])
    assert shape_of(borrowed) == shape_of(own)
    (lent,) = api.services.shelf.get(other["id"]).chunk_vectors.values()
    sent = {row.tobytes() for part in parts_of(borrowed) if isinstance(part, Vectors) for row in part.rows}
    assert sent <= {row.tobytes() for row in lent.rows}

    assert shape_of(plan_of(api, book, control="skeleton")) == BONES
    worded = "".join(parts_of(plan_of(api, book, control="key_words")))
    assert "loam" in worded.partition("# Chapter 1.")[2].partition("[3]")[0]
    assert len(worded) < sum(map(len, textbook.TEXTS)) / 4 + sum(map(len, BONES))
    for options in ({"control": "skeleton"}, {"control": "key_words"}, {"vectors_of": other["id"]}):
        assert api.ask(book, PEARS, path="refrag", refrag=options)["route"]["path"] == "refrag"


def test_evidence_in_place_leaves_the_skeleton_whole(api):
    question = Question(question=PEARS, path="refrag", refrag={"layout": "in_place"})
    steps = steps_for(question, api.services.steps)
    query = steps.parse("", api.add(textbook.PDF)["id"], question)
    plan = steps.route(query, reply := steps.retrieve(query))
    text = [part for part in parts_of(plan) if isinstance(part, str)]
    assert [part for part in text if part in BONES] == BONES
    expanded = [part.strip() for part in text if part not in BONES]
    assert expanded == [sentence.text for sentence in plan.context(reply.evidence).sentences] != []


def test_an_adapter_from_the_deleted_prompt_opens_and_serves_only_when_forced(settings, serve, trained):
    folder = shutil.copytree(trained, settings().adapters_dir / "old")
    card = Adapter.open(folder).card.with_evaluation(adapters.evaluation(reranker=0)).model_dump(mode="json")
    del card["prompt"]  # as in a card of schema 0005
    (folder / "card.json").write_text(json.dumps(card))
    api = serve()
    book = api.add(books.MEDIUM)
    assert [card["prompt"]["name"] for card in api.json("/v1/adapters")] == ["guided"]
    assert api.ask(book, books.question(2))["route"]["path"] == "retrieval"
    assert "another prompt" in api.ask(book, books.question(2), path="refrag")["route"]["reason"]


def test_controls_are_for_admins_and_come_one_at_a_time(api):
    book, other = api.add(textbook.PDF), api.add(books.book(1))
    with api.learner("ada") as learner:
        for options in ({"control": "skeleton"}, {"vectors_of": other["id"]}):
            body = {"path": "refrag", "refrag": options}
            assert "Only an admin" in problem(learner.try_ask(book, PEARS, **body), 403)
            assert "Only an admin" in problem(learner.post(f"/v1/books/{book['id']}/open", json=body), 403)
        assert "evidence_scale" in problem(learner.try_ask(book, PEARS, evidence_scale=2), 403)
        assert "without_counting" in problem(learner.try_ask(book, PEARS, without_counting=True), 403)
    both = {"control": "skeleton", "vectors_of": other["id"]}
    assert "only one of" in problem(api.try_ask(book, PEARS, path="refrag", refrag=both), 422)
    assert "nothing" in problem(
        api.try_ask(book, PEARS, path="refrag", refrag={"vectors_of": "nothing"}), 404
    )


def test_the_quick_models_shipped_adapter_is_whole_and_for_todays_prompt():
    card = Adapter.open(SHIPPED / "granite-350m-k16").card
    assert (card.decoder.name, card.prompt) == (QUICK.hub_name, TEMPLATE)


def test_a_shipped_adapter_with_a_lora_is_left_out_for_a_model_server(settings, tmp_path, monkeypatch):
    adapters.train(settings(), tmp_path / "shipped" / "tuned", lora_rank=2, policy_rounds=0)
    monkeypatch.setattr("app.recipes.adapters.SHIPPED", tmp_path / "shipped")
    remote = settings(llm_url="http://127.0.0.1:9", refrag_weights=settings().model)
    assert [Recipes(each).adapters[0].card.name for each in (settings(), remote)] == ["tuned", "starter"]


def test_the_reason_says_what_was_measured_and_whether_the_prompt_has_changed(api, adapter):
    book = api.add(books.book(12))
    spread = adapters.evaluation(reranker=0.2).model_copy(update={"spread": True, "helps_with": ["order"]})
    adapter.save_card(adapter.card.with_evaluation(spread))
    route = api.ask(book, books.question(2))["route"]
    assert (route["path"], "kinds of question: order" in route["reason"]) == ("refrag", True), route

    adapter.save_card(adapter.card.model_copy(update={"prompt": Source(name="open", fingerprint="earlier")}))
    route = api.ask(book, books.question(2))["route"]
    assert (route["path"], "another prompt" in route["reason"]) == ("retrieval", True), route

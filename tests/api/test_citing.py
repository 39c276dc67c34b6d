"""A quote comes with its table's header and its figure's picture, and outlasts a new reading of its book."""

import io
import shutil

import pytest
from PIL import Image

from app.library.reading.document import PageText
from app.library.tables import StageName
from tests import books
from tests.library.specimens import CAPTION, CATCH, ILLUSTRATED, NAMES_IT, facing, row_of
from tests.library.typesetting import typeset
from tests.support import eventually, problem
from workers import stages
from workers.relocating import Relocator


def about(api, book, words, page):
    return api.ask(book, "Explain this", selection={"text": words, "page": page})


def test_a_quoted_row_comes_with_its_header(api):
    citations = about(api, api.add(ILLUSTRATED), "Auk 37 58", 2)["citations"]
    (row,) = [citation for citation in citations if citation["quote"] == row_of(CATCH[3])]
    assert citations[row["header"]]["quote"] == row_of(CATCH[0])


@pytest.mark.parametrize(("words", "page"), [(CAPTION, 1), (NAMES_IT, 2)], ids=["its caption", "a mention"])
def test_a_quote_about_a_figure_has_its_picture(api, words, page):
    (citation,) = [
        c for c in about(api, api.add(ILLUSTRATED), words, page)["citations"] if words in c["quote"]
    ]
    assert Image.open(io.BytesIO(api.get(citation["picture"]).content)).format == "JPEG"


def test_other_quotes_have_no_picture_and_no_other_file_is_one(api):
    book = api.add(ILLUSTRATED)
    assert about(api, book, books.fact(1), 1)["citations"][0]["picture"] is None
    for name in ("..%2Fcover.jpg", "cover.jpg", f"{'0' * 24}.jpg"):
        assert api.get(f"/v1/books/{book['id']}/pictures/{name}").status_code == 404


def test_a_lost_picture_is_made_again(api):
    book = api.add(ILLUSTRATED)
    (mark,) = api.json(f"/v1/books/{book['id']}/pages/1")["marks"]
    address = f"/v1/books/{book['id']}/pictures/{mark['picture']}"
    shutil.rmtree(api.services.core.store.workspace(book["id"]))
    assert "being made again" in problem(api.get(address), 404)
    eventually(lambda: api.get(address).is_success)


def test_either_number_of_a_spread_names_its_page(api):
    book = api.add(typeset(*map(facing, (8, 10, 12)), size=(800, 500)))
    assert [api.ask(book, f"What is on page {n}?")["scope"]["first_page"] for n in (10, 11, 12)] == [2, 2, 3]


def test_naming_an_encoding_has_a_text_read_again(api):
    content = "Le phare est fermé en été.".encode("mac-roman")
    book = api.add(content, name="a.txt", encoding="cp1250")
    assert "fermé" not in api.json(f"/v1/books/{book['id']}/pages/1")["text"]
    assert "not a known one" in problem(api.upload(content, name="a.txt", encoding="base64"), 422)
    assert api.add(content, name="a.txt", encoding="Mac-Roman")["id"] == book["id"]
    assert api.json(f"/v1/books/{book['id']}/pages/1")["text"] == "Le phare est fermé en été."


def test_saved_citations_and_exercises_move_with_their_words(api, small, monkeypatch):
    answer = api.ask(small, books.question(2))
    exercise = api.post(f"/v1/books/{small['id']}/practice", json={"kind": "cloze"}).json()["exercises"][0]
    read_book = stages.read_book

    def read_better(*arguments):
        document = read_book(*arguments)
        pages = [
            PageText(label=f"A{page.label}", text=f"A head that was lost.\n{page.text}")
            for page in document.pages
        ]
        return document.model_copy(update={"pages": [PageText(label="i", text="A new first page."), *pages]})

    monkeypatch.setattr(stages, "read_book", read_better)
    api.services.core.library.rebuild(small["id"], StageName.TEXT)
    assert api.settled(small["id"])["pages"] == 4

    (turn,) = api.json(f"/v1/conversations/{answer['conversation_id']}")["turns"]
    marked = api.post(f"/v1/practice/{exercise['id']}/attempts", json={"reply": ""}).json()["citation"]
    for citation in [*turn["citations"], marked]:
        page = api.json(f"/v1/books/{small['id']}/pages/{citation['page']}")
        assert (page["text"][citation["start"] : citation["end"]], page["label"]) == (
            citation["quote"],
            citation["label"],
        )
    assert [c["quote"] for c in turn["citations"]] == [c["quote"] for c in answer["citations"]]
    assert [c["page"] for c in turn["citations"] if c["quote"] == books.fact(2)] == [3]


@pytest.mark.parametrize(
    ("was", "now"),
    [
        ("A culture holds 10 6 cells.", "A culture holds 10⁶ cells."),
        ("Add 50 g to each litre of water.", "Add 50 μg to each litre of water."),
        ("“It employed 12001 weavers.”", "“It employed 1200[1] weavers.”"),
        ("Teal 37 58", "Teal | 37 | | 58"),
        ("Words that were hidden on the page.", ""),
    ],
)
def test_a_quote_is_found_again_though_its_signs_have_changed(was, now):
    page = PageText(label="9", text=f"{books.FILLER[0]} {now} {books.FILLER[1]}")
    moved = Relocator([page]).moved({"page": 1, "label": "1", "quote": was, "start": 3, "end": 3 + len(was)})
    assert (page.text[moved["start"] : moved["end"]], moved["quote"], moved["label"]) == (
        now,
        now or was,
        "9",
    )

"""A quote comes with its table's header and its figure's picture, and outlasts a new reading of its book."""

import io
import shutil

import pytest
from PIL import Image

from tests import books
from tests.library.specimens import CAPTION, CATCH, ILLUSTRATED, NAMES_IT, facing, row_of
from tests.library.typesetting import typeset
from tests.support import eventually, problem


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


def test_a_selection_that_is_not_in_the_text_is_refused_in_a_learner_s_words_too(api, small):
    refused = api.try_ask(small, "Explain this", selection={"text": "Printed in a margin", "page": 2})
    assert refused.json()["plain"].startswith("What you selected is not in the book's text.")

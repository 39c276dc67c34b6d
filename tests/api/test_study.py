"""Practice, exams, notes and exports, over HTTP."""

import io
import sqlite3
from contextlib import closing
from zipfile import ZipFile

import pytest
from markdown_it import MarkdownIt

from tests import primer
from tests.primer import ANSWERS, answer_to
from tests.support import problem

ANSWERS |= {"shaped": "proofing", "sudden": "oven spring", "warm room": "yeast gives off carbon dioxide"}


@pytest.fixture
def book(api):
    return f"/v1/books/{api.add(primer.PDF)['id']}"


def test_a_discarded_exercise_comes_back_in_no_form(api, book):
    (discarded,) = api.create(f"{book}/practice", count=1)["exercises"]
    api.delete(f"/v1/practice/{discarded['id']}")
    problem(api.post(f"/v1/practice/{discarded['id']}/attempts", json={"reply": ""}), 404)
    later = api.create(f"{book}/exams", count=20)["questions"]
    for kind in ("choice", "question", "cloze"):
        later += api.create(f"{book}/practice", count=20, kind=kind)["exercises"]
    meaning = discarded["prompt"].split("“")[1].split("”")[0]
    assert len(later) > 10
    assert not [each for each in later if meaning in each["prompt"]]


def test_mastery_follows_the_marks_and_the_learner_s_own_verdict(api, book):
    *easy, last = api.create(f"{book}/practice", count=3, scope={"section": 1})["exercises"]
    assert "Answer the exercise first" in problem(
        api.put(f"/v1/practice/{last['id']}/verdict", json={"verdict": "right"}), 409
    )
    for exercise in easy:
        api.create(f"/v1/practice/{exercise['id']}/attempts", reply=answer_to(exercise["prompt"]))
    missed = api.create(f"/v1/practice/{last['id']}/attempts", reply="oven spring")
    assert missed["feedback"].startswith("“oven spring” is something else: the sudden swelling")

    def states():
        return [(row["title"], row["known"], row["state"]) for row in api.json(f"{book}/mastery")]

    assert states() == [("Chapter 1. Dough", 2, "learning"), ("Chapter 2. Ovens", 0, "not_started")]
    own = api.put(f"/v1/practice/{last['id']}/verdict", json={"verdict": "right"}).json()
    assert (own["attempts"], own["misses"], own["due_at"] > missed["due_at"]) == (1, 0, True)
    assert states()[0] == ("Chapter 1. Dough", 3, "mastered")


def test_the_book_s_own_exercises_are_marked_by_the_learner(api, book):
    why, which = api.create(f"{book}/practice", kind="book")["exercises"]
    assert (why["prompt"], which["options"]) == (
        "1. Why is strong flour chosen for bread?",
        ["salt", "gluten", "water"],
    )
    marking = api.create(f"/v1/practice/{why['id']}/attempts", reply="It has more gluten")
    assert marking["verdict"] == "unmarked"
    quotes = [citation["quote"] for citation in marking["evidence"]]
    assert (all("flour" in quote for quote in quotes), len(quotes), why["prompt"] in quotes) == (
        True,
        3,
        False,
    )


def test_an_exam_covers_its_chapters_and_is_marked_once(api, book):
    exam = api.create(f"{book}/exams", sections=[1, 2], count=5)
    parts = [question["part"] for question in exam["questions"]]
    assert parts == ["Chapter 1. Dough"] * 2 + ["Chapter 2. Ovens"] * 3
    assert {"choice", "question", "explain"} <= {question["kind"] for question in exam["questions"]}
    assert (api.json("/v1/practice"), "oven spring" in str(exam["questions"][-1])) == ([], False)

    address, replies = f"/v1/exams/{exam['id']}/replies", [answer_to(q["prompt"]) for q in exam["questions"]]
    assert "5 questions" in problem(api.post(address, json={"replies": []}), 422)
    marked = api.create(address, replies=replies)
    assert marked["score"] == sum(map(bool, replies)) == 3
    assert (api.json("/v1/exams"), len(api.json("/v1/practice"))) == ([marked], 5)
    problem(api.post(address, json={"replies": replies}), 409)


def test_the_glossary_and_the_guide_give_pages(api, book):
    glossary = {entry["term"]: entry["citation"]["page"] for entry in api.json(f"{book}/glossary")}
    listed = dict.fromkeys(["autolyse", "crumb", "gluten", "hydration", "proofing (final rise)"], 2)
    assert glossary == listed | {"oven spring": 3, "starter": 1}
    dough, ovens = api.json(f"{book}/guide")
    assert (dough["title"], [term["term"] for term in ovens["terms"]]) == (
        "Chapter 1. Dough",
        ["oven spring"],
    )
    assert {point["page"] for point in dough["points"]} == {1}
    assert api.json(f"{book}/guide", section=2) == [ovens]


def test_notes_keep_their_words_and_are_exported_as_text(api, book):
    typed = "# <script>*not* [a](link)</script>\n1. `code`"
    selection = {"text": "gives off  carbon", "page": 1}
    note = api.create(f"{book}/notes", selection=selection)
    assert [citation["quote"] for citation in note["citations"]] == ["gives off carbon"]
    api.patch(f"/v1/notes/{note['id']}", json={"text": typed})
    assert "not on page 3" in problem(
        api.post(f"{book}/notes", json={"selection": selection | {"page": 3}}), 422
    )

    page = MarkdownIt().render(api.get(f"{book}/export.md", params={"guide": True}).text)
    assert "<h3>Chapter 1. Dough</h3>\n<blockquote>\n<p>gives off carbon (p. 1)</p>" in page
    assert "<p># &lt;script&gt;*not* [a](link)&lt;/script&gt;</p>\n<p>1. `code`</p>" in page
    assert "<strong>crumb</strong>: the pattern of holes inside a baked loaf. (p. 2)" in page
    assert api.json("/v1/me/export")["notes"][0]["text"] == typed
    api.delete("/v1/me/data")
    assert api.json(f"{book}/notes") == []


def test_an_anki_deck_names_the_title_and_the_page(api, book):
    assert "Practise first" in problem(api.get(f"{book}/export.apkg"), 409)
    api.patch(book, json={"title": "Loaves <b> & buns"})
    api.create(f"{book}/practice", count=1, scope={"section": 2})
    with (
        ZipFile(io.BytesIO(api.get(f"{book}/export.apkg").content)) as package,
        closing(sqlite3.connect(":memory:")) as cards,
    ):
        cards.deserialize(package.read("collection.anki2"))
        [(fields,)] = cards.execute("SELECT flds FROM notes JOIN cards ON cards.nid = notes.id")
    _, answer, _, source = fields.split("\x1f")
    assert (answer, source) == ("oven spring", "Loaves &lt;b&gt; &amp; buns, Chapter 2. Ovens, p. 3")

"""Chapters that share a page, and parts of a file that could not be read."""

import pytest

from app.books.spans import Span
from app.tutor import prompts
from tests import books

TIDES = [
    "The highest tide of the month is called the springtide.",
    "The harbour master at Penwick measured a rise of 14 metres in the great storm.",
    "• moon and sun",
]
WINDS = [
    "A steady wind from the eastern ocean is called the tradewind.",
    "The keeper at Osmouth recorded a gust of 93 knots during the autumn gales.",
]
SHARED = books.pdf(
    ["\n".join(["Tides", *TIDES, "Winds", *WINDS])], outline=[("Tides", 1, 1), ("Winds", 1, 1)]
)


@pytest.fixture
def shared(api):
    book = api.add(SHARED)
    return book, api.json(f"/v1/books/{book['id']}/outline")


def test_nothing_about_a_chapter_takes_in_its_neighbour(api, shared):
    book, (tides, winds) = shared
    route, border = f"/v1/books/{book['id']}", winds["start"]
    assert (tides["end"], winds["end"]) == (border, None)
    assert api.json(f"{route}/pages/1")["text"][border:].startswith("Winds\n")
    for section in (tides, winds):
        scope = {"section": section["id"]}
        found = api.ask(book, "What was measured or recorded?", scope=scope)["citations"]
        summary = api.ask(book, "Summarise", task="summary", scope=scope)["citations"]
        exercises = api.create(f"{route}/practice", kind="cloze", scope=scope)["exercises"]
        asked = [
            api.create(f"/v1/practice/{each['id']}/attempts", reply="")["citation"] for each in exercises
        ]
        assert summary
        assert asked
        for cited in [*found, *summary, *asked]:
            assert cited["end"] <= border if section is tides else cited["start"] >= border

    loaded = api.services.shelf.get(book["id"])
    prefix = str(prompts.whole_book(loaded, Span.of_entry(loaded.contents.entries[0])))
    assert ("springtide" in prefix, "tradewind" in prefix) == (True, False)


def test_this_chapter_is_the_one_at_the_learners_place_and_a_follow_up_keeps_to_it(api, shared):
    book, (_, winds) = shared
    answers = [api.ask(book, "Summarise this chapter", page=1, offset=at) for at in (0, winds["start"])]
    assert [answer["scope"]["title"] for answer in answers] == ["Tides", "Winds"]
    more = api.ask(book, "Tell me more", conversation_id=answers[0]["conversation_id"])
    assert more["citations"]
    assert all(cited["end"] <= winds["start"] for cited in more["citations"])


def test_a_chapter_with_no_number_is_found_by_counting_and_called_by_its_title(api, shared):
    book, _ = shared
    assert api.ask(book, "Summarise chapter 2")["scope"]["title"] == "Winds"
    assert api.ask(book, "List the chapters")["answer"].endswith("- Tides (page 1)\n- Winds (page 1)")
    assert [row["title"] for row in api.json(f"/v1/books/{book['id']}/mastery")] == ["Tides", "Winds"]


def gap(what):
    return f'<span data-unread="{what}"></span>'


def test_a_gap_is_listed_with_its_page_and_is_never_found_quoted_or_asked(api):
    within = f"The ebb at Osmouth is given by {gap('an equation')} in the almanac of Osric Penhale."
    page = f"<h1>Tides</h1><p>{TIDES[0]}</p><p>{gap('a chart')}</p><p>{TIDES[1]}</p><p>{within}</p>"
    book = api.add(f"{page}<h1>Winds</h1><p>{gap('a chart')}</p><p>{WINDS[0]}</p>".encode(), name="a.html")
    route = f"/v1/books/{book['id']}"
    assert book["warnings"] == [
        "Not read, and marked as a gap on pages 1-2: a chart (2 in all).",
        "Not read, and marked as a gap on page 1: an equation.",
    ]
    assert [page["unread"] for page in api.json(f"{route}/pages")] == [
        ["a chart", "an equation"],
        ["a chart"],
    ]

    for words in ("chart", "equation"):
        assert api.json("/v1/search", q=words)["hits"] == []
    assert not api.ask(book, 'Does the word "equation" appear in the book?')["found"]
    for asked in ("What does the chart show?", "Summarise this book", "What was measured at Penwick?"):
        assert "a chart" not in str(api.ask(book, asked)["citations"])
    exercises = api.create(f"{route}/practice", kind="cloze", count=10)["exercises"]
    assert exercises
    assert not [each for each in exercises if "almanac" in each["prompt"] or "read" in each["prompt"]]


def test_a_file_that_is_all_gaps_is_said_to_have_no_text(api):
    assert "has no text" in api.add(f"<p>{gap('a chart')}</p>".encode(), name="a.html")["error"]


def test_hundreds_of_gaps_make_a_few_warnings(api):
    chapters = (f"<h1>Day {n}</h1><p>It rained.</p><p>{gap(f'object {n % 20}')}</p>" for n in range(400))
    warnings = api.add("".join(chapters).encode(), name="a.html")["warnings"]
    assert (len(warnings), max(map(len, warnings)) < 200) == (9, True)
    assert warnings[-1].endswith("other parts (240 in all).")

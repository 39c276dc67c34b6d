"""What people have saved in a book still opens at its words when a new release reads the book differently."""

import random

import pytest

from app.errors import UnreadableBookError
from app.library.reading.document import Document, PageText
from app.library.reading.outline import Opening, outline_of
from app.library.tables import Page, StageName
from app.tutor.history.state import Lesson, Part, State
from app.tutor.history.tables import Turn
from tests import books, primer
from tests.classes.conftest import school  # noqa: F401
from tests.conftest import both_databases
from tests.indexes import sections_of
from workers import stages
from workers.alignment import Alignment, Edition
from workers.relocating import Relocator

MENU = [f"Follow link number {n} to another page of this site." for n in range(300)]
BOOK = "\n\n".join(["# Dough", *primer.TEXTS[:2], "# Ovens", primer.TEXTS[2]]).encode()


def reads_as(monkeypatch, texts, outline):
    pages = [PageText(label=f"A{n}", text=text) for n, text in enumerate(texts, start=1)]
    found = outline_of([Opening(*row) for row in outline], pages)
    document = Document(title=None, pages=pages, outline=found, warnings=[])
    monkeypatch.setattr(stages, "read_book", lambda *_: document)


def read_again(api, book):
    api.services.core.library.rebuild(book["id"], StageName.TEXT)
    return api.settled(book["id"])


@both_databases
def test_all_that_was_saved_follows_its_words_to_other_pages_and_sections(school, monkeypatch):  # noqa: F811
    admin, learner = school.admin, school.learner
    school.book = book = school.teacher.add(BOOK, name="a.md")
    school.instruct()
    route = f"/v1/books/{book['id']}"
    by_section, _ = school.set_reading(scope={"section": 2})
    by_pages, _ = school.set_reading(scope={"pages": [2, 2]})
    answer = learner.ask(book, "Summarise the chapter on ovens")
    learner.create(f"{route}/notes", selection={"text": "Osric Penhale"}, text="Who?")
    (exercise,) = learner.create(f"{route}/practice", kind="cloze", count=1, scope={"section": 2})[
        "exercises"
    ]
    before = learner.create(f"/v1/practice/{exercise['id']}/attempts", reply=exercise["prompt"])["citation"]
    learner.put(f"{route}/place", json={"page": 2}).raise_for_status()
    learner.put(f"{route}/plan", json={"exam_on": "2199-01-01", "sections": [2]}).raise_for_status()

    dough, ovens = (admin.json(f"{route}/pages/{n}")["text"] for n in (1, 2))
    texts = [*("\n".join(MENU[n::6]) for n in range(6)), f"Flour\nIt is milled.\n{dough}\n2 {ovens}"]
    reads_as(monkeypatch, texts, [("Flour", 1, 7), ("Dough", 1, 7), ("2 Ovens", 1, 7)])
    assert read_again(admin, book)["pages"] == 7

    (turn,) = learner.json(f"/v1/conversations/{answer['conversation_id']}")["turns"]
    (note,) = learner.json(f"{route}/notes")
    marked = learner.create(f"/v1/practice/{exercise['id']}/attempts", reply="")["citation"]
    for cited in [*turn["citations"], *note["citations"], marked]:
        assert (cited["page"], cited["label"]) == (7, "A7")
        assert texts[6][cited["start"] : cited["end"]] == cited["quote"]
    assert [c["quote"] for c in [*turn["citations"], marked]] == [
        c["quote"] for c in [*answer["citations"], before]
    ]
    assert (turn["scope"]["first_page"], learner.json("/v1/me/places")[0]["page"]) == (7, 7)
    assert learner.json(f"{route}/plan")["sections"] == [3]
    assert [row["section"] for row in learner.json(f"{route}/mastery") if row["tried"]] == [3]
    readings = {each["id"]: each for each in school.teacher.json(f"{school.address}/readings")}
    assert [
        tuple(readings[address.rpartition("/")[2]][name] for name in ("title", "section", "first_page"))
        for address in (by_section, by_pages)
    ] == [("Ovens", 3, 7), ("Page A7", None, 7)]


def test_a_book_that_cannot_be_read_again_goes_on_as_it_was(api, small, monkeypatch):
    def refuse(*_):
        raise UnreadableBookError("It took too long.")

    monkeypatch.setattr(stages, "read_book", refuse)
    book = read_again(api, small)
    assert (book["status"], book["error"]) == ("ready", None)
    assert book["warnings"] == [
        "The book could not be read again, so it keeps the text that it had. It took too long."
    ]
    api.services.core.library.rebuild(small["id"], StageName.LEXICAL)
    assert api.settled(small["id"])["status"] == "ready"
    assert books.fact(2) in [cited["quote"] for cited in api.ask(small, books.question(2))["citations"]]


def edition(texts, outline=()):
    pages = [Page(page=n, label=str(n), text=text) for n, text in enumerate(texts, start=1)]
    return Edition(pages, sections_of(texts, outline))


def moving(old, new, *, fixed_pages=False):
    return Relocator(Alignment(old, new, fixed_pages=fixed_pages))


def cited(text, words, page=1):
    start = text.rindex(words)
    return {"page": page, "label": str(page), "quote": words, "start": start, "end": start + len(words)}


@pytest.mark.parametrize("fixed_pages", [False, True])
@pytest.mark.parametrize(
    ("was", "now"),
    [
        ("A culture holds 10 6 cells.", "A culture holds 10⁶ cells."),
        ("Add 50 g to each litre of water.", "Add 50 μg to each litre of water."),
        ("“It employed 12001 weavers.”", "“It employed 1200[1] weavers.”"),
        ("Teal 37 58", "Teal | 37 | | 58"),
        (
            "The nets were cast by , who took in all.",
            "The nets were cast by Osric Pellow, who took 75 in all.",
        ),
        ("Sown | Picked", "Sown: September, Picked"),
        ("Words that were hidden on the page.", ""),
    ],
)
def test_a_quote_is_found_again_though_its_signs_have_changed_or_lost_words_are_back(was, now, fixed_pages):
    old, new = (f"{books.FILLER[0]} {words} {books.FILLER[1]}" for words in (was, now))
    moved = moving(edition([old]), edition([new]), fixed_pages=fixed_pages).citation(cited(old, was))
    assert (new[moved["start"] : moved["end"]], moved["quote"]) == (now, now or was)


def test_a_highlight_that_a_new_page_cuts_is_marked_on_both():
    first, second = books.FILLER[:2]
    relocator = moving(edition([both := f"{first}\n{second}"]), edition([first, second]))
    assert [(each["page"], each["quote"]) for each in relocator.on_each_page(cited(both, both))] == [
        (1, first),
        (2, second),
    ]


def test_words_that_the_book_repeats_stay_in_their_own_paragraph_however_it_is_cut():
    chance = random.Random(0)
    paragraphs = [f"The keeper of light {n} wrote in the log. All is well." for n in range(60)]

    def cut(lines):
        size = chance.randint(1, 12)
        return ["\n".join(lines[n : n + size]) for n in range(0, len(lines), size)]

    for _ in range(20):
        old, new = (
            cut([line for own in paragraphs for line in (*chance.sample(menu, chance.randrange(3)), own)])
            for menu in (MENU[:150], MENU[150:])
        )
        relocator = moving(edition(old), edition(new))
        for paragraph in paragraphs:
            page, text = next((n, text) for n, text in enumerate(old, start=1) if paragraph in text)
            end = text.index(paragraph) + len(paragraph)
            moved = relocator.citation(cited(text[:end], "All is well.", page))
            assert new[moved["page"] - 1][: moved["end"]].endswith(paragraph)


SEA = [
    "Tides[edit]\nThe moon pulls the sea.\nSummary\nIt rises twice.",
    "Winds\nThey blow hard.\nSummary\nGo in.",
]
SEA_OUTLINE = [("Tides[edit]", 1, 1), ("Summary", 2, 1), ("Winds", 1, 2), ("Summary", 2, 2)]
RECUT = ["Foreword\nBy the keeper.", "\n".join(SEA).replace("[edit]", "")]


@pytest.mark.parametrize(
    ("titles", "ids"),
    [
        (["Foreword", "Tides", "Summary", "Winds", "Summary"], [[2], [3], [4], [5]]),
        (["Foreword", "Tides", "Winds"], [[2], [2], [3], [3]]),
        ([], [[], [], [], []]),
    ],
    ids=["gained", "lost", "none"],
)
def test_a_section_is_known_again_by_its_place_and_title(titles, ids):
    outline = [(title, 1 + (title == "Summary"), 1 + (title != "Foreword")) for title in titles]
    relocator = moving(edition(SEA, SEA_OUTLINE), edition(RECUT, outline))
    assert [relocator.sections([n]) for n in range(1, 5)] == ids


def test_a_lesson_goes_on_in_its_own_section_at_the_step_that_it_had_reached():
    part, words = Part(first_page=2, last_page=2, title="Winds"), "They blow hard."
    state = State(
        open={"prompt": "How?", "quote": cited(SEA[1], words, 2)},
        lesson=Lesson(part=part, title="Winds", steps=2, step=0, at=(2, SEA[1].index(words))),
    )
    turn = Turn(citations=[], state=state.stored())
    moving(edition(SEA, SEA_OUTLINE), edition(RECUT, [("Tides", 1, 2), ("Winds", 1, 2)])).move_turn(turn)
    state, text = State.after([turn]), RECUT[1]
    assert text[state.lesson.part.start : state.lesson.part.end] == SEA[1]
    assert text[state.open.quote.start : state.open.quote.end] == words
    steps = [(2, text.index(each)) for each in ("Winds", words, "Go in.")]
    assert (state.lesson.among(steps).step, state.lesson.among(steps).steps) == (1, 3)

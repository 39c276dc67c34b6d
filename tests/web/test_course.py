"""A teacher and a learner, each at their own browser."""

import pytest
from playwright.sync_api import expect

from tests import books, primer
from tests.classes.conftest import school  # noqa: F401
from tests.primer import answer_to
from tests.web.browsing import DESKTOP, MARKUP, PASSWORD, PHONE, token_of

TITLE = "A Baker's Primer"


def view(visitor, name):
    visitor.page.get_by_role("navigation", name="Class").get_by_role("link", name=name).click()


@pytest.mark.parametrize("screen", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_from_an_empty_class_to_a_learner_s_progress(api, visit, screen):
    teacher, learner = visit(screen), visit(screen)
    teacher.sign_in(api.create("/v1/users", name="Teacher 1", role="teacher")["token"], route="books")
    teacher.upload("primer.pdf", primer.PDF)
    expect(teacher.link(TITLE)).to_be_visible()
    teacher.audit()
    teacher.link("Classes").click()
    teacher.button("New class").click()
    teacher.field("Name").fill(f"Year 9 {MARKUP}")
    teacher.button("Create class").click()
    teacher.button("Add a book").click()
    teacher.audit()
    teacher.button(f"Add {TITLE}").click()
    teacher.button(f"Instructions for {TITLE}").click()
    teacher.field("Hints only").check()
    teacher.audit()
    teacher.button("Save").click()
    teacher.sees("Hints only")

    view(teacher, "Readings")
    teacher.button("Set a reading").click()
    teacher.field("Part").select_option(label="Dough")
    teacher.field("Due").fill("2031-03-01T09:00")
    teacher.field("Note to the class").fill(MARKUP)
    teacher.audit()
    teacher.button("Continue").click()
    teacher.field("Kind").select_option(label="Multiple choice")
    teacher.button("Write five").click()
    for left in (5, 4, 3):
        teacher.button(f"Discard exercise {left}").click()
        expect(teacher.button(f"Discard exercise {left}")).to_have_count(0)
    teacher.button("Edit exercise 1").click()
    teacher.field("Question").fill(f"{teacher.field('Question').input_value()} {MARKUP}")
    teacher.audit()
    teacher.button("Save").click()
    teacher.button("Publish").click()
    teacher.sees("The class can see this reading.")
    teacher.audit()

    view(teacher, "Members")
    teacher.button("Import a roster").click()
    teacher.upload("9a.csv", "First name;Last name\nZoë;Quill\n".encode("utf-8-sig"))
    teacher.sees("Gets an account")
    teacher.button("Import").click()
    expect(teacher.field("Zoë Quill")).to_be_visible()
    teacher.audit()
    teacher.button("Done").click()
    teacher.sees("has not signed in yet")
    teacher.audit()

    learner.page.goto(teacher.field("Link to join").input_value())
    learner.sees("They never see your questions")
    learner.field("Your name").fill("Learner 1")
    learner.field("Choose a password").fill(PASSWORD)
    learner.audit()
    learner.button("Join the class").click()
    learner.field("I have read this").check()
    learner.audit()
    learner.link("Practise: 0 of 2 done").click()
    learner.choose(answer_to(learner.page.locator("legend").inner_text()))
    learner.button("Check").click()
    learner.sees("Right.")
    learner.audit()
    learner.button("Next").click()
    learner.button("I don’t know").click()
    learner.sees("allows hints only")
    learner.button("Next").click()
    learner.button("Done").click()
    expect(learner.link("Practise: 2 of 2 done")).to_be_visible()

    view(teacher, "Progress")
    expect(teacher.page.get_by_role("row", name="Learner 1")).to_contain_text(
        "Read1 right first time, 1 missed"
    )
    teacher.sees("1 of 2 stuck")
    teacher.audit()


def test_a_learner_highlights_sits_an_exam_and_takes_it_all_away(api, read):
    learner = read(api.add(primer.PDF))
    words = learner.page.locator("[data-page='1'] span", has_text="Kneading builds gluten")
    words.select_text()
    learner.button("Highlight").click()
    learner.field("Your note, if you want one").fill(MARKUP)
    learner.button("Save").click()
    expect(learner.page.locator(".highlight.kept").first).to_be_visible()
    learner.button("Show as text").click()
    expect(learner.page.locator("mark.kept")).to_contain_text("Kneading builds gluten")

    learner.tab("Practise")
    learner.field("Kind").select_option(label="Short answers")
    learner.button("Start practice").click()
    learner.page.get_by_placeholder("Your answer").fill("a sourdough culture")
    learner.button("Check").click()
    learner.button("I was right").click()
    learner.sees("You marked this right.")
    learner.button("Finish later").click()
    learner.button("Set an exam").click()
    learner.field("Dough").check()
    learner.field("Questions").fill("3")
    learner.button("Begin").click()
    learner.choose(answer_to(learner.page.locator("legend").inner_text()))
    learner.audit()
    learner.button("Hand in").click()
    learner.button("Hand in anyway").click()
    learner.sees("You scored 1 of 3")
    learner.audit()

    learner.tab("Study")
    for name, shown in {
        "Notes": MARKUP,
        "Guide": "Chapter 1. Dough",
        "Glossary": "autolyse",
    }.items():
        learner.choose(name)
        learner.sees(shown)
        learner.audit()
    with learner.page.expect_download() as download:
        learner.button("Markdown").click()
    assert "Kneading builds gluten" in download.value.path().read_text()


def test_the_shelf_loads_a_page_and_search_reaches_the_rest(api, visit):
    api.add(primer.PDF)
    for n in range(25):
        api.upload(f"Tract {n} is short.".encode(), name=f"tract-{n}.txt")
    api.add(books.SMALL)
    visitor = visit(PHONE)
    visitor.sign_in()
    expect(visitor.page.locator(".shelved")).to_have_count(24)
    visitor.button("Show more books").click()
    expect(visitor.page.locator(".shelved")).to_have_count(27)
    visitor.field("Find a book").fill("baker")
    expect(visitor.page.locator(".shelved")).to_have_count(1)

    visitor.link("Search").click()
    visitor.field("Words or a question").fill(f"Lighthouse {books.island(2)} metres?")
    visitor.button("Ask").click()
    expect(visitor.page.locator(".quote-page").first).to_contain_text("Three Lighthouses, p.")
    visitor.audit()
    visitor.field("Words or a question").fill("steam oven")
    visitor.button("Find").click()
    visitor.audit()
    visitor.link(f"{TITLE}, p. 3").click()
    expect(visitor.page.locator("[data-page='3'] mark").first).to_be_in_viewport()


def test_a_run_of_pages_is_refused_in_the_numbers_that_were_typed(school, visit):  # noqa: F811
    book = school.teacher.add(books.CHAPTERS)
    school.teacher.put(f"{school.address}/books/{book['id']}", json={}).raise_for_status()
    teacher = visit()
    teacher.sign_in(token_of(school.teacher), route=school.address.removeprefix("/v1/"))
    teacher.button("Set a reading").click()
    teacher.field("Book").select_option(book["id"])
    teacher.field("Part").select_option(label="A run of pages")
    for last, outcome in {
        "103": "Page 109 comes after page 103.",
        "300": "No page has the number 300. The book’s pages go from 101 to 114.",
        "110": "pp. 109–110",
    }.items():
        teacher.field("From page").fill("109")
        teacher.field("To page").fill(last)
        teacher.button("Continue").click()
        teacher.sees(outcome)


def test_a_reading_is_ticked_only_if_that_was_saved(school, visit):  # noqa: F811
    address = f"{school.address}/readings"
    reading = school.teacher.create(address, book_id=school.book["id"])
    school.teacher.patch(f"{address}/{reading['id']}", json={"published": True}).raise_for_status()
    learner = visit()
    learner.sign_in(token_of(school.learner), route=school.address.removeprefix("/v1/"))
    box = learner.field("I have read this")
    for saved in (False, True):
        learner.page.route("**/done", lambda route: route.abort(), times=1)
        box.click()
        learner.sees("The server cannot be reached")
        expect(box).to_be_checked(checked=saved)
        with learner.page.expect_response("**/readings"):
            box.click()
        expect(box).to_be_checked(checked=not saved)
        assert school.learner.json(address)[0]["done"] is not saved

"""Deleting, undoing and restoring, at a browser."""

import pytest
from playwright.sync_api import expect

from tests.bin.test_bin import NOTE, Course
from tests.classes.conftest import school  # noqa: F401
from tests.web.browsing import DESKTOP, MARKUP, PHONE

TITLE = "A Baker's Primer"


def token_of(client):
    return client.headers["Authorization"].removeprefix("Bearer ")


@pytest.fixture
def course(school):  # noqa: F811
    return Course(school)


@pytest.mark.parametrize("screen", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_a_teacher_is_told_whose_work_goes_and_can_bring_it_back(course, visit, screen):
    course.school.teacher.patch(course.school.address, json={"name": MARKUP})
    before, teacher = course.seen(), visit(screen)
    teacher.sign_in(token_of(course.school.teacher), route=course.reading.removeprefix("/v1/"))
    teacher.button("Discard exercise 1").click()
    teacher.sees("The work of 1 other person goes with it: 1 mark.")
    teacher.button("Discard").click()
    expect(teacher.button("Discard exercise 3")).to_have_count(0)
    teacher.audit()
    teacher.button("Undo").click()
    expect(teacher.button("Discard exercise 3")).to_be_visible()

    teacher.button("Delete the class").click()
    teacher.button("Delete class").click()
    expect(teacher.button("New class")).to_be_visible()
    teacher.button("Undo").click()
    expect(teacher.button("Delete the class")).to_be_visible()

    teacher.go("books")
    teacher.button(f"Delete {TITLE}").click()
    teacher.sees("1 mark, 1 note, 1 conversation and 1 mock exam")
    teacher.audit()
    teacher.button("Delete book").click()
    teacher.link("the bin").click()
    expect(teacher.button("Empty the bin")).to_be_visible()
    teacher.audit()
    teacher.button(f"Restore: {TITLE}").click()
    teacher.sees("The bin is empty")
    assert course.seen() == before


def test_a_learner_undoes_a_note_s_deletion_or_empties_the_bin(course, visit):
    learner = visit()
    learner.sign_in(token_of(course.school.learner), route=f"books/{course.ids['book']}")
    learner.tab("Study")
    learner.button("Delete note 1").click()
    learner.sees("No highlights yet")
    learner.button("Undo").click()
    learner.sees(NOTE["text"])
    learner.button("Delete note 1").click()
    learner.link("the bin").click()
    learner.button("Empty the bin").click()
    learner.page.get_by_role("dialog").get_by_role("button", name="Empty the bin").click()
    learner.sees("The bin is empty")
    assert NOTE["text"] not in course.school.learner.get("/v1/me/export").text


def test_the_dialog_that_removes_a_teacher_says_that_their_books_stay(course, visit):
    admin = visit()
    admin.sign_in(route="admin/people")
    admin.button("Remove: Teacher 1").click()
    expect(admin.page.get_by_text("These books stay")).to_contain_text(TITLE)
    expect(admin.page.get_by_text("with no teacher")).to_contain_text("Year 9")
    admin.audit()


def test_two_clicks_in_one_frame_send_one_request(course, visit):
    teacher, sent = visit(), []
    teacher.sign_in(token_of(course.school.teacher), route=course.reading.removeprefix("/v1/"))
    teacher.page.on("request", lambda request: request.method == "POST" and sent.append(request.url))
    with teacher.page.expect_response(lambda response: response.request.method == "POST"):
        teacher.button("Write five").evaluate("button => { button.click(); button.click(); }")
    assert len(sent) == 1


def test_a_half_typed_homework_answer_outlasts_a_reload_and_offers_no_discarding(course, visit):
    learner = visit()
    learner.sign_in(token_of(course.school.learner), route=course.reading.removeprefix("/v1/"))
    learner.page.get_by_placeholder("Your answer").fill("half an ans")
    learner.page.reload()
    expect(learner.page.get_by_placeholder("Your answer")).to_have_value("half an ans")
    expect(learner.button("Discard this exercise")).to_have_count(0)

"""A learner takes lessons from a scripted tutor."""

import re

import pytest
from playwright.sync_api import expect

from app.assembly.services import Services
from app.runtime.status import Status
from tests import books
from tests.classes.conftest import school  # noqa: F401
from tests.skilled import Skilled
from tests.web import teaching
from tests.web.browsing import PHONE, token_of
from tests.web.teaching import key_to, lesson_bar, reply_to


@pytest.fixture
def tutor(api, monkeypatch):
    return Skilled(monkeypatch)


@pytest.fixture
def coast(api, tutor):
    return api.add(teaching.PDF)


def test_a_lesson_is_taken_to_its_end_on_a_phone_with_a_miss_and_a_reload(api, coast, tutor, read):
    learner = read(coast, viewport=PHONE, has_touch=True, is_mobile=True)
    bar, go_on = lesson_bar(learner), learner.button("Continue")
    learner.pane("Contents")
    learner.audit()
    step = reply_to(learner, learner.button("Learn Tides").tap)
    expect(bar).to_contain_text("Chapter 1. TidesStep 1 of 3")
    expect(learner.field("Your answer")).not_to_be_focused()
    learner.audit()

    marked = reply_to(learner, lambda: learner.ask(key_to(step, tutor)))
    expect(marked.locator(".marking")).to_have_text("Right")
    expect(go_on).to_be_focused()
    reply_to(learner, go_on.tap)
    again = reply_to(learner, lambda: learner.ask("custard"))
    expect(again.locator(".marking")).to_have_text("Not right")
    learner.audit()

    learner.page.reload()
    expect(bar).to_contain_text("Step 2 of 3")
    expect(learner.page.locator(".marking")).to_have_text(["Right", "Not right"])
    expect(again.locator(".answer")).to_be_in_viewport()
    reply_to(learner, lambda: learner.ask(key_to(again, tutor)))
    step = reply_to(learner, go_on.tap)
    expect(step.get_by_role("heading")).to_have_text("Step 3 of 3")
    reply_to(learner, lambda: learner.ask(key_to(step, tutor)))
    expect(bar).to_contain_text("Lesson finished")
    expect(go_on).to_have_count(0)
    learner.audit()

    learner.button("What next?").tap()
    expect(learner.page.locator(".stop", has_text="1.1 The Moon")).to_contain_text("Mastered")
    expect(learner.page.locator(".stop", has_text="1.2 Springs")).to_contain_text("Learning")
    expect(learner.page.locator(".stop", has_text="Winds")).to_contain_text("Not started")
    learner.audit()
    assert [each["lesson"]["finished"] for each in api.json("/v1/conversations")] == [True]


def test_a_lesson_has_its_own_conversation_and_is_taken_by_keyboard_without_drafts(api, coast, tutor, read):
    learner = read(coast)
    reply_to(learner, lambda: learner.ask("What raises the tides?"))
    sent = []
    learner.page.on("request", lambda r: r.url.endswith(("/ask", "/draft")) and sent.append(r.post_data_json))
    step = reply_to(learner, lambda: learner.button("Learn Tides").press("Enter"))
    expect(learner.page.locator(".turn")).to_have_count(1)
    expect(learner.field("Your answer")).to_be_focused()
    learner.audit()

    learner.page.keyboard.type(f"Is it {key_to(step, tutor)}?", delay=20)
    learner.page.keyboard.press("Backspace")
    reply_to(learner, lambda: learner.page.keyboard.press("Enter"))
    expect(learner.button("Continue")).to_be_focused()
    reply_to(learner, learner.button("Continue").dblclick)
    expect(learner.field("Your answer")).to_be_focused()
    expect(lesson_bar(learner)).to_contain_text("Step 2 of 3")

    lesson_id, section = (
        api.json("/v1/conversations")[0]["id"],
        api.json(f"/v1/books/{coast['id']}/outline")[0],
    )
    assert [(each.get("task"), each.get("scope"), each["conversation_id"]) for each in sent] == [
        ("lesson", {"section": section["id"]}, None),
        (None, None, lesson_id),
        ("continue", None, lesson_id),
    ]


def test_an_unfinished_lesson_is_resumed_from_the_shelf_the_tutor_and_its_learn_button(api, coast, visit):
    chapter = api.json(f"/v1/books/{coast['id']}/outline")[0]
    first = api.ask(
        coast, "Walk me through it", task="lesson", scope={"section": chapter["id"]}, max_tokens=99
    )
    api.ask(coast, "Continue", task="continue", conversation_id=first["conversation_id"], max_tokens=99)
    learner = visit(PHONE)
    learner.sign_in()
    learner.sees("The Coast · Step 2 of 3")
    learner.audit()

    for resume in ("Resume Chapter 1. Tides", "Resume Chapter 1. Tides", "Learn Chapter 1. Tides"):
        if resume.startswith("Learn"):
            learner.tab("Learn")
        learner.button(resume).click()
        expect(lesson_bar(learner)).to_contain_text("Step 2 of 3")
        learner.button("New conversation").click()
        expect(lesson_bar(learner)).to_have_count(0)
        learner.audit()
    assert len(api.json("/v1/conversations")) == 1


def test_sections_that_share_a_title_have_a_lesson_each(api, tutor, read):
    texts = [text[text.index("In Practice") :] for text in teaching.TEXTS if "In Practice" in text]
    book = api.add(books.pdf(texts, outline=[("In Practice", 1, 1), ("In Practice", 1, 2)]))
    learner = read(book, viewport=PHONE)
    for place in (0, 1, 0):
        learner.pane("Contents")
        learner.button("Learn In Practice").nth(place).click()
        expect(learner.page.locator(".turn:has(footer) h2")).to_have_text(
            f"Teach me In Practice (page {place + 1})"
        )
    assert len(api.json("/v1/conversations")) == 2


def test_a_set_reading_starts_its_lesson_once_and_hints_only_offers_none(school, tutor, visit):  # noqa: F811
    address, _ = school.set_reading("cloze", title="Week 1")
    school.teacher.patch(address, json={"published": True}).raise_for_status()
    learner, homework = visit(), school.address.removeprefix("/v1/")
    learner.sign_in(token_of(school.learner), route=homework)
    learn = learner.page.get_by_role("link", name="Learn", exact=True)
    for _ in range(2):
        learn.click()
        expect(lesson_bar(learner)).to_contain_text("Dough")
        expect(learner.page).to_have_url(re.compile(r"^(?!.*learn=).*conversation="))
        learner.go(homework)
    assert len(school.learner.json("/v1/conversations")) == 1

    school.instruct(hints_only=True)
    learner.page.reload()
    learner.sees("Hints only")
    learner.audit()
    expect(learn).to_have_count(0)
    learner.link("Read").click()
    offers_no_lesson(learner)


def test_a_server_with_no_model_offers_no_lesson(coast, read, monkeypatch):
    status = Status(state="ready", message="The tutor is ready.", absent_because="There is no model.")
    monkeypatch.setattr(Services, "status", status)
    offers_no_lesson(read(coast))


def offers_no_lesson(learner):
    learner.tab("Learn")
    expect(learner.page.locator(".stop").first).to_be_visible()
    learner.audit()
    expect(learner.page.get_by_role("button", name=re.compile("^(Learn|Resume|Teach)"))).to_have_count(0)

"""Answers, reading places and half-written words outlast a reload and a lost connection, and stay private."""

import time
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from app.errors import StorageError
from app.privacy.personal import Personal
from tests import books, primer
from tests.support import eventually
from tests.web.browsing import DESKTOP, MARKUP, PHONE

SAVES = "**/v1/{exams/*/replies/*,books/*/place}"


@pytest.fixture
def bakery(api):
    return api.add(primer.PDF)


@pytest.fixture
def lights(api):
    return api.add(books.book(30, title="Lights"))


def begin_exam(learner):
    """Of its three questions, one is multiple choice."""
    learner.tab("Practise")
    learner.button("Set an exam").click()
    learner.field("Dough").check()
    learner.field("Questions").fill("3")
    learner.button("Begin").click()
    expect(boxes(learner)).to_have_count(2)


def boxes(learner):
    return learner.page.get_by_placeholder("Your answer")


def saved_replies(api):
    return [question["reply"] for question in api.json("/v1/exams")[0]["questions"] if question["reply"]]


def places(api):
    return [place["page"] for place in api.json("/v1/me/places")]


def turn_to(reader, page):
    reader.field("Page").fill(str(page))
    reader.field("Page").press("Enter")


def lose_saves(visitor):
    visitor.page.context.route(SAVES, lambda route: route.abort())


def let_saves_through(visitor):
    visitor.page.context.unroute(SAVES)
    visitor.page.evaluate("dispatchEvent(new Event('online'))")


def held(visitor):
    """All that the browser keeps, apart from the computer's own settings."""
    kept = visitor.page.evaluate("({...localStorage, ...sessionStorage})")
    return {
        name: value for name, value in kept.items() if name not in ("bookwarm.clock.lag", "bookwarm.text")
    }


def sent_all(visitor):
    eventually(lambda: not held(visitor), patience_s=30)


def sign_out(visitor):
    visitor.go("account")
    visitor.button("Sign out").click()
    visitor.sees("Use a token instead")


def share_with_everyone(api, book):
    api.put(f"/v1/books/{book['id']}/access", json={"restricted": False}).raise_for_status()


@pytest.mark.parametrize("screen", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_an_exam_outlasts_a_reload_and_leaving_and_goes_on_on_another_device(api, bakery, read, screen):
    learner = read(bakery, viewport=screen)
    if screen == PHONE:
        learner.button("Tutor").click()
    begin_exam(learner)
    learner.page.get_by_role("group").get_by_role("radio").last.check()
    boxes(learner).first.fill(MARKUP)
    learner.page.reload()
    expect(boxes(learner).first).to_have_value(MARKUP)
    expect(boxes(learner).first).to_be_visible()
    expect(learner.page.get_by_role("group").get_by_role("radio").last).to_be_checked()

    boxes(learner).last.fill("warmth")
    learner.button("Leave").click()
    learner.button("Go on").click()
    expect(boxes(learner).last).to_have_value("warmth")
    learner.sees("Your answers are saved.")
    learner.audit()
    sent_all(learner)

    elsewhere = read(bakery)
    elsewhere.tab("Practise")
    elsewhere.button("Go on").click()
    expect(boxes(elsewhere).last).to_have_value("warmth")
    elsewhere.button("Hand in").click()
    elsewhere.sees("You scored")
    assert {MARKUP, "warmth"} < set(saved_replies(api))


def test_enter_hands_nothing_in_and_blanks_are_asked_about(api, bakery, read):
    learner = read(bakery)
    begin_exam(learner)
    line = learner.page.locator("input[placeholder='Your answer']").first
    line.fill("gluten")
    line.press("Enter")
    learner.button("Hand in").click()
    expect(learner.page.get_by_role("dialog")).to_contain_text("Hand in with 2 blanks?")
    learner.audit()
    learner.button("Cancel").click()
    assert api.json("/v1/exams")[0]["finished_at"] is None

    learner.button("Hand in").click()
    learner.button("Hand in anyway").click()
    learner.sees("You scored")
    assert saved_replies(api) == ["gluten"]
    sent_all(learner)


def test_answers_given_offline_are_sent_when_the_connection_returns(api, bakery, read):
    learner = read(bakery)
    begin_exam(learner)
    learner.page.context.set_offline(True)
    boxes(learner).first.fill("in a tunnel")
    learner.sees("will be sent when the connection is back")
    learner.audit()
    learner.button("Hand in").click()
    learner.sees("The server cannot be reached")
    learner.page.context.set_offline(False)
    learner.sees("Your answers are saved.")
    assert (saved_replies(api), held(learner)) == (["in a tunnel"], {})


@pytest.mark.parametrize("status", [200, 404, 502])
def test_a_proxy_s_answer_is_not_taken_for_the_server_s(api, bakery, read, status):
    learner = read(bakery)
    begin_exam(learner)
    learner.page.context.route(SAVES, lambda route: route.fulfill(status=status, body="<p>Not here</p>"))
    boxes(learner).first.fill("still mine")
    learner.sees("will be sent when the connection is back")
    learner.page.context.unroute(SAVES)
    learner.sees("Your answers are saved.")
    assert saved_replies(api) == ["still mine"]


def test_an_old_answer_neither_arrives_late_nor_is_handed_in_over_a_newer_one(api, bakery, read):
    first = read(bakery)
    begin_exam(first)
    lose_saves(first)
    boxes(first).first.fill("older")
    second = read(bakery)
    second.tab("Practise")
    second.button("Go on").click()
    boxes(second).first.fill("newer")
    sent_all(second)
    let_saves_through(first)
    sent_all(first)
    assert saved_replies(api) == ["newer"]

    first.button("Hand in").click()
    first.sees("Some answers were changed in another tab or on another device.")
    expect(boxes(first).first).to_have_value("newer")
    first.button("Hand in").click()
    first.button("Hand in anyway").click()
    first.sees("You scored")
    boxes(second).last.fill("too late")
    second.sees("This exam has been handed in.")
    assert (saved_replies(api), held(second)) == (["newer"], {})


def test_the_score_shows_unchecked_answers_apart(api, bakery, read):
    exam = api.create(f"/v1/books/{bakery['id']}/exams", sections=[1], count=3)
    replies = ["hard to say" if question["kind"] == "explain" else "" for question in exam["questions"]]
    api.create(f"/v1/exams/{exam['id']}/replies", replies=replies)
    learner = read(bakery)
    learner.tab("Practise")
    learner.sees("0 of 2, 1 not marked")
    learner.button("Look back").click()
    learner.sees("You scored 0 of 2")
    learner.sees("1 answer could not be checked")
    learner.audit()


def test_a_page_turned_offline_is_saved_when_the_connection_returns_even_after_a_reload(
    api, lights, read, monkeypatch
):
    reader = read(lights)
    eventually(lambda: places(api) == [1])
    reader.page.context.set_offline(True)
    with reader.page.expect_event("requestfailed", lambda request: request.url.endswith("/place")):
        reader.button("Next page").click()
    reader.page.context.set_offline(False)
    eventually(lambda: places(api) == [2], patience_s=30)

    # At the server, since the browser's routes do not catch what a page sends as it goes.
    def fail(*_):
        raise StorageError("The database is away.")

    with monkeypatch.context() as outage:
        outage.setattr(Personal, "keep_place", fail)
        turn_to(reader, 9)
        reader.page.reload()
        expect(reader.field("Page")).to_have_value("9")
        expect(reader.button("Read from here")).to_have_count(0)
        reader.go()
        reader.page.reload()
        reader.sees("Continue reading")
        assert places(api) == [2]
    sent_all(reader)
    assert places(api) == [9]


@pytest.mark.parametrize("hours_out", [0, 3, -3])
def test_the_place_read_last_wins_whatever_a_computer_s_clock_says(api, lights, visit, read, hours_out):
    api.put(f"/v1/books/{lights['id']}/place", json={"page": 2}).raise_for_status()
    late = visit()
    late.page.add_init_script(f"Date.now = (now => () => now() + {hours_out * 3_600_000})(Date.now)")
    late.sign_in(route=f"books/{lights['id']}")
    expect(late.field("Page")).to_have_value("2")
    time.sleep(2)  # A wrong clock is corrected only to within the second or two of the Date header.
    lose_saves(late)
    turn_to(late, 5)
    other = read(lights)
    expect(other.field("Page")).to_have_value("2")
    other.go()
    let_saves_through(late)
    sent_all(late)
    assert places(api) == [5], "opening the book elsewhere is no reading"

    lose_saves(late)
    turn_to(late, 6)
    other.link("Continue reading").click()
    turn_to(other, 20)
    sent_all(other)
    let_saves_through(late)
    sent_all(late)
    assert places(api) == [20]


def test_a_search_hit_is_a_glance_with_a_way_back(api, lights, visit):
    api.put(f"/v1/books/{lights['id']}/place", json={"page": 20}).raise_for_status()
    reader = visit(PHONE)
    reader.sign_in(route=f"search?q={books.island(4)}")
    reader.link("Lights, p. 4").click()
    expect(reader.page.locator("[data-page='4'] mark").first).to_be_in_viewport()
    reader.button("Next page").click()
    reader.button("Show as text").click()
    reader.link("Back to the shelf").click()
    reader.sees("Continue reading")
    sent_all(reader)
    assert places(api) == [20]

    reader.page.go_back()
    reader.page.reload()
    expect(reader.button("Back to page 20")).to_be_visible()
    reader.audit()
    reader.button("Back to page 20").click()
    expect(reader.page.locator("[data-page='20']")).to_be_in_viewport()
    expect(reader.button("Read from here")).to_have_count(0)


def test_a_quote_a_note_and_a_link_move_the_place_only_once_the_learner_reads_on(api, lights, read):
    api.create(f"/v1/books/{lights['id']}/notes", selection={"text": books.fact(12), "page": 12})
    reader = read(lights)
    turn_to(reader, 3)
    reader.ask(books.question(25)).get_by_role("button", name=books.fact(25)).click()
    expect(reader.field("Page")).to_have_value("25")
    reader.tab("Study")
    reader.page.locator(".notes .quote").click()
    expect(reader.page.locator("[data-page='12'] .highlight:not(.kept)").first).to_be_in_viewport()
    reader.button("Next page").click()
    expect(reader.button("Back to page 3")).to_be_visible()
    sent_all(reader)
    assert places(api) == [3]

    reader.page.locator("[data-page='14']").evaluate("sheet => sheet.scrollIntoView()")
    expect(reader.button("Read from here")).to_have_count(0)
    sent_all(reader)
    assert places(api) == [14]

    reader.go(f"books/{lights['id']}?page=7")
    expect(reader.button("Back to page 14")).to_be_visible()
    reader.button("Read from here").click()
    eventually(lambda: places(api) == [7], patience_s=30)


def test_what_waits_on_a_shared_computer_is_neither_sent_as_nor_shown_to_the_next_user(api, bakery, visit):
    share_with_everyone(api, bakery)
    route = f"books/{bakery['id']}"
    computer = visit()
    with api.learner("Learner 1") as first, api.learner("Learner 2") as second:
        tokens = [each.headers["Authorization"].removeprefix("Bearer ") for each in (first, second)]
        lose_saves(computer)
        computer.sign_in(tokens[0], route)
        turn_to(computer, 3)
        computer.field("Question").fill("A private worry")
        begin_exam(computer)
        boxes(computer).first.fill("my own answer")
        sign_out(computer)
        assert "private worry" not in str(held(computer))

        let_saves_through(computer)
        computer.sign_in(tokens[1], route)
        expect(computer.field("Page")).to_have_value("1")
        expect(computer.field("Question")).to_have_value("")
        eventually(lambda: places(second) == [1])
        sign_out(computer)
        assert (places(first), saved_replies(first), places(second)) == ([], [], [1])

        computer.sign_in(tokens[0])
        sent_all(computer)
        assert (places(first), saved_replies(first)) == ([3], ["my own answer"])


def test_a_tab_left_open_sends_nothing_as_whoever_signed_in_since(api, lights, read):
    share_with_everyone(api, lights)
    stale = read(lights)
    eventually(lambda: places(api) == [1])
    with api.learner("Learner 1") as learner:
        token = learner.headers["Authorization"].removeprefix("Bearer ")
        stale.page.context.clear_cookies()
        assert stale.page.request.post(f"{stale.url}/v1/session", data={"token": token}).ok
        with stale.page.expect_response("**/place") as saving:
            turn_to(stale, 9)
        assert saving.value.status == 403
        expect(stale.field("Page")).not_to_have_value("9")
        assert 9 not in places(learner)
        assert '"page":9' in str(held(stale))


def test_what_somebody_left_a_month_ago_is_cleared_away(lights, read):
    reader = read(lights)
    sent_all(reader)
    for days in (29, 31):
        at = (datetime.now(UTC) - timedelta(days=days)).isoformat()
        save = [f"bookwarm.outbox.someone/books/{days}/place", {"page": 2, "at": at}]
        reader.page.evaluate("([name, save]) => localStorage.setItem(name, JSON.stringify(save))", save)
    reader.page.reload()
    eventually(lambda: list(held(reader)) == ["bookwarm.outbox.someone/books/29/place"], patience_s=30)


def test_answers_are_saved_where_the_browser_forbids_storage(api, bakery, visit):
    learner = visit()
    learner.page.add_init_script(
        "for (const area of ['localStorage', 'sessionStorage'])"
        " Object.defineProperty(window, area, {get() { throw new DOMException('', 'SecurityError') }})"
    )
    learner.sign_in(route=f"books/{bakery['id']}")
    begin_exam(learner)
    boxes(learner).first.fill("kept anyway")
    eventually(lambda: saved_replies(api) == ["kept anyway"], patience_s=30)


def test_a_half_written_note_and_question_and_a_failed_one_outlast_a_reload(api, bakery, read):
    learner = read(bakery)
    learner.page.route("**/ask", lambda route: route.abort())
    expect(learner.ask("What builds gluten?")).to_contain_text("cannot be reached")
    learner.page.unroute("**/ask")
    learner.field("Question").fill("And why does")
    learner.page.locator("[data-page='1'] span", has_text="Kneading builds gluten").select_text()
    learner.button("Highlight").click()
    learner.field("Your note, if you want one").fill("Ask Gran about")
    learner.page.reload()

    expect(learner.field("Your note, if you want one")).to_have_value("Ask Gran about")
    learner.button("Save").click()
    expect(learner.page.locator(".highlight.kept").first).to_be_visible()
    assert [note["text"] for note in api.json(f"/v1/books/{bakery['id']}/notes")] == ["Ask Gran about"]
    expect(learner.field("Question")).to_have_value("And why does")
    learner.field("Question").fill("")
    expect(learner.page.locator(".turn")).to_contain_text("What builds gluten?")
    learner.button("Try again").click()
    expect(learner.page.locator(".badge")).to_be_visible()
    sent_all(learner)

    learner.go("search")
    learner.field("Words or a question").fill("Why is rye")
    learner.page.reload()
    expect(learner.field("Words or a question")).to_have_value("Why is rye")

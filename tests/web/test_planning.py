"""The plan for an exam, and the mock exam that may go before it."""

from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect
from sqlmodel import select

from app.practice.tables import Exercise
from tests import primer
from tests.primer import answer_to
from tests.web import teaching
from tests.web.browsing import PHONE, on_both_screens

AHEAD = timedelta(hours=14)


@on_both_screens
def test_a_plan_is_made_for_the_learner_s_own_day_followed_changed_and_dropped(api, read, screen):
    book = api.add(teaching.PDF)
    learner = read(book, timezone_id="Pacific/Kiritimati", **screen)
    learner.pane("Tutor")
    learner.tab("Learn")
    learner.button("Make a plan").click()
    learner.field("The exam’s date").fill(f"{datetime.now(UTC) + AHEAD + timedelta(days=2):%Y-%m-%d}")
    learner.field("Tides").check()
    learner.audit()
    learner.button("Save").click()
    learner.sees("2 days to your exam")
    today = learner.page.get_by_role("list", name="To do today")
    expect(today).not_to_contain_text("Breezes")
    learner.audit()

    learner.button("Change").click()
    expect(learner.field("Tides")).to_be_checked()
    learner.field("Tides").uncheck()
    learner.button("Save").click()
    expect(today).to_contain_text("Breezes")

    with learner.page.expect_request("**/ask") as asked:
        today.get_by_role("button", name="Learn 2.1 Sea Breezes").click()
    sent, outline = asked.value.post_data_json, api.json(f"/v1/books/{book['id']}/outline")
    assert (sent["task"], sent["scope"]) == ("lesson", {"section": outline[5]["id"]})

    learner.tab("Learn")
    learner.button("Change").click()
    learner.button("Drop this plan").click()
    expect(learner.button("Make a plan")).to_be_focused()
    assert api.get(f"/v1/books/{book['id']}/plan").status_code == 404


def test_a_plan_s_review_is_done_in_place_and_then_leaves_the_list(api, read):
    book = api.add(primer.PDF)
    [exercise] = api.create(f"/v1/books/{book['id']}/practice", kind="question", count=1)["exercises"]
    api.post(f"/v1/practice/{exercise['id']}/attempts", json={"reply": ""}).raise_for_status()
    with api.services.core.database.session() as session:
        session.exec(select(Exercise)).one().due_at = datetime.now(UTC)
    api.put(f"/v1/books/{book['id']}/plan", json={"exam_on": f"{datetime.now(UTC) + timedelta(days=9):%F}"})
    learner = read(book)
    learner.tab("Learn")
    review = learner.page.get_by_role("list", name="To do today").get_by_role("button", name="Review")
    review.click()
    learner.button("I don’t know").click()
    learner.audit()
    learner.button("Next").click()
    learner.button("Done").click()
    learner.sees("days to your exam")
    expect(review).to_have_count(0)
    learner.tab("Practise")
    learner.sees("You are up to date")


def test_slow_work_is_shown_and_an_exam_s_mark_is_overruled(api, read):
    learner, held = read(api.add(primer.PDF), viewport=PHONE), []
    learner.pane("Tutor")
    learner.tab("Practise")
    expect(learner.field("Kind")).to_contain_text("Apply and calculate")

    def waits(button, address, words):
        learner.page.route(address, lambda route: held.append(route), times=1)
        with learner.page.expect_request(address):
            learner.button(button).click()
        learner.sees(words)
        learner.audit()
        held.pop().continue_()

    learner.button("Set an exam").click()
    learner.field("Dough").check()
    learner.field("Questions").fill("3")
    waits("Begin", "**/exams", "Writing exercises")
    learner.choose(answer_to(learner.page.locator("legend").inner_text()))
    learner.page.get_by_placeholder("Your answer").first.fill("custard")
    learner.button("Hand in").click()
    waits("Hand in anyway", "**/replies", "Marking your answers")
    learner.sees("You scored 1 of")

    disputed = learner.page.locator(".exercise").filter(has=learner.button("I was right"))
    expect(disputed.get_by_role("textbox")).to_have_value("custard")
    learner.button("I was right").click()
    learner.sees("You scored 2 of 3")
    learner.sees("You marked 1 answer yourself.")
    expect(learner.page.locator(".outcome:focus")).to_contain_text("right")
    learner.audit()

"""A teacher reads a large class's progress."""

import pytest
from playwright.sync_api import expect

from app.access.tables import Member
from app.accounts.tables import Role, User
from app.classes.tables import ReadingDone, SetExercise
from app.practice.tables import Exercise
from tests import books
from tests.web.browsing import DESKTOP, MARKUP, PHONE

TRIES = [
    {"verdict": "right", "right_first": True},
    {"verdict": "wrong", "right_first": True, "attempts": 2, "misses": 1},
    {"verdict": "right", "right_first": False, "attempts": 2, "misses": 1},
    {"verdict": "right", "right_first": False, "self_marked": True},
    {"verdict": "unmarked", "right_first": False},
    {"verdict": "wrong", "right_first": False, "misses": 1},
]


@pytest.fixture
def route(api):
    """Of a class of 52. The first learner has tried nearly everything, and each of the rest one thing."""
    book = api.add(books.pdf([books.fact(page) for page in range(1, 22)]))
    class_id = api.create("/v1/classes", name="Year 9")["id"]
    api.put(f"/v1/classes/{class_id}/books/{book['id']}", json={})
    users = [User(name=f"Learner {n:02} {MARKUP * (n == 3)}".strip(), role=Role.LEARNER) for n in range(52)]
    with api.services.core.database.session() as session:
        session.add_all(users)
        session.flush()
        session.add_all(Member(class_id=class_id, user_id=user.id) for user in users)
    for week in range(3):
        reading = api.create(f"/v1/classes/{class_id}/readings", book_id=book["id"], title=f"Week {week + 1}")
        api.patch(f"/v1/classes/{class_id}/readings/{reading['id']}", json={"published": True})
        with api.services.core.database.session() as session:
            session.add(ReadingDone(reading_id=reading["id"], user_id=users[0].id))
            for n in range(7):
                citation = {"page": 7 * week + n + 1, "label": "", "quote": "", "start": 0, "end": 0}
                card = {"kind": "question", "prompt": "Why?", "expected": "So.", "citation": citation}
                session.add(original := SetExercise(reading_id=reading["id"], **card))
                copy = card | {"book_id": book["id"], "set_id": original.id, "attempts": 1} | TRIES[n % 6]
                triers = [*users[: n < 6], *users[1 + n :: 7]]
                session.add_all(Exercise(user_id=user.id, **copy) for user in triers)
    return f"classes/{class_id}/progress"


@pytest.mark.parametrize(
    ("screen", "colours"), [(DESKTOP, "light"), (PHONE, "dark")], ids=["desktop", "phone"]
)
def test_the_kinds_of_mark_are_apart_and_every_learner_and_section_is_reached(route, visit, screen, colours):
    teacher = visit(screen, colours)
    teacher.sign_in(route=route)
    expect(teacher.page.get_by_role("row", name="Learner 00").get_by_role("cell").first).to_have_text(
        "Read1 right first time, 1 right later, 1 self-marked, 1 unmarked, 1 forgotten, 1 missed, 1 not tried"
    )
    expect(teacher.page.get_by_role("row", name="Learner 05").get_by_role("cell").first).to_have_text(
        "Not read1 unmarked, 6 not tried"
    )
    teacher.sees("unmarked: answered, but not checked")
    teacher.sees("9 of 52 stuck")
    teacher.audit()

    expect(teacher.page.get_by_role("rowheader")).to_have_count(50)
    teacher.button("Next learners").click()
    expect(teacher.page.get_by_role("rowheader")).to_have_text(["Learner 50", "Learner 51"])
    teacher.sees("51–52 of 52")
    expect(teacher.button("Next learners")).to_be_focused()
    expect(teacher.button("Next learners")).to_be_disabled()
    teacher.button("Previous learners").click()
    teacher.sees("Learner 00")

    expect(teacher.link("Page ")).to_have_count(20)
    teacher.button("Show more sections").click()
    expect(teacher.link("Page ")).to_have_count(21)


def test_leaving_the_page_abandons_its_requests(route, visit):
    teacher, held = visit(), []
    teacher.page.route("**/progress?*", lambda request: held.append(request))
    with teacher.page.expect_request("**/progress?*"):
        teacher.sign_in(route=route)
    with teacher.page.expect_event("requestfailed", lambda request: "/progress?" in request.url) as failed:
        teacher.link("Members").click()
    assert failed.value.failure == "net::ERR_ABORTED"

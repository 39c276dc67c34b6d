"""A teacher imports a roster, and a learner of another class answers its offer."""

import pytest
from playwright.sync_api import expect

from tests.web.browsing import DESKTOP, MARKUP, PHONE

ROSTER = f"Nr;Öğrenci;Sınıf\n1;Ayşe Yılmaz;9a\n2;Learner 1;9a\n3;{MARKUP};9a\n".encode("cp1254")


@pytest.mark.parametrize("screen", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_from_a_preview_to_an_offer_and_the_way_out(api, visit, screen):
    teacher, learner = visit(screen), visit(screen)
    token = api.create("/v1/users", name="Learner 1")["token"]
    teacher.sign_in(api.create("/v1/users", name="Teacher 1", role="teacher")["token"], route="classes")
    teacher.button("New class").click()
    teacher.field("Name").fill(f"Year 9 {MARKUP}")
    teacher.button("Create class").click()
    teacher.link("Members").click()
    teacher.button("Import a roster").click()
    teacher.upload("9a.csv", ROSTER)
    teacher.sees("no headings that I know")
    teacher.field("Encoding").select_option(label="Unicode (UTF-8)")
    teacher.sees("not text in the encoding utf-8")
    teacher.field("Encoding").select_option(label="Turkish")
    teacher.field("Full name").select_option(label="Column 2: Öğrenci")
    teacher.field("Import row 1").uncheck()
    for words in ("3 learners", "Ayşe Yılmaz", "Has an account, and is asked to join"):
        teacher.sees(words)
    teacher.audit()
    assert len(api.json("/v1/users")) == 3
    teacher.button("Import").click()
    expect(teacher.field("Ayşe Yılmaz")).to_be_visible()
    teacher.button("Done").click()
    teacher.sees("Not in the class")

    learner.sign_in(token)
    learner.sees("You are asked to join")
    learner.audit()
    learner.button("Decline").click()
    expect(learner.button("Decline")).to_have_count(0)
    teacher.page.reload()
    teacher.button("Ask again: Learner 1").click()
    teacher.sees("Asked just now")

    learner.link("Classes").click()
    learner.button("Join the class").click()
    learner.button("Leave the class").click()
    learner.audit()
    learner.button("Leave").click()
    learner.sees("No classes yet")
    teacher.page.reload()
    teacher.sees("Left just now")
    teacher.audit()

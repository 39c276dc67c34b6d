"""The Study tab of a learner who has homework to answer."""

from playwright.sync_api import expect

from tests.classes.conftest import school  # noqa: F401
from tests.classes.keys import HELD_BACK, answer, set_homework


def test_the_glossary_says_that_it_holds_back_a_key_until_the_homework_is_answered(school, visit):  # noqa: F811
    school.instruct(hints_only=True)
    exercise = set_homework(school, "question", "holes")["holes"]
    learner, token = visit(), school.learner.headers["Authorization"].removeprefix("Bearer ")
    learner.sign_in(token, route=f"books/{school.book['id']}")
    learner.tab("Study")
    learner.choose("Glossary")
    learner.sees(HELD_BACK)
    study = learner.page.locator(".panel.study")
    expect(study).to_contain_text("autolyse")
    expect(study).not_to_contain_text("crumb")
    learner.audit()

    answer(school.learner, exercise, "crumb")
    learner.choose("Notes")
    learner.choose("Glossary")
    expect(study).to_contain_text("crumb")
    expect(study).not_to_contain_text(HELD_BACK)

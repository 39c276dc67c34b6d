"""The pages, while the tutor's model is being downloaded."""

import pytest
from playwright.sync_api import expect

from tests import books
from tests.starting import starting
from tests.web.browsing import DESKTOP, PHONE


@pytest.fixture
def api(settings, tmp_path):
    with starting(settings(), tmp_path / "cache") as api:
        yield api


@pytest.mark.parametrize("viewport", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_a_book_is_read_during_the_download_and_an_early_question_is_answered_after_it(api, visit, viewport):
    visitor = visit(viewport)
    visitor.sign_in(route="admin/books")
    status = visitor.page.get_by_role("complementary", name="The tutor’s status")
    expect(status).to_contain_text("being downloaded")
    visitor.upload("book.pdf", books.SMALL)
    expect(visitor.link("Three Lighthouses")).to_be_visible()
    expect(visitor.page.get_by_role("alert")).to_have_count(0)
    visitor.audit()

    visitor.link("Three Lighthouses").click()
    visitor.sees(books.fact(1))
    expect(status).to_contain_text("ready in about")
    if viewport is PHONE:
        visitor.button("Tutor").click()
    turn = visitor.ask(books.question(2))
    expect(turn.get_by_role("alert")).to_contain_text("ready in about")
    visitor.audit()

    api.finish()
    expect(status).to_have_count(0)
    expect(turn).to_contain_text(books.fact(2))
    expect(turn.get_by_role("alert")).to_have_count(0)
    expect(visitor.page.locator(".warmth.warm")).to_have_count(1)

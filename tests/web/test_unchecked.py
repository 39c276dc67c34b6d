"""The pages on a server whose checker cannot be loaded."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect
from sqlmodel import select

from app.tutor.history.tables import Turn
from tests import books, primer
from tests.web.browsing import PHONE


@pytest.fixture
def api(serve, tiny):
    with ThreadPoolExecutor(1) as elsewhere:
        return elsewhere.submit(serve, checker=tiny["reranker"]).result()


def test_the_admin_is_led_to_the_model_that_failed_and_told_what_it_costs(visit):
    admin = visit(viewport=PHONE)
    admin.sign_in()
    admin.sees("The checker is not working.")
    admin.link("See why").click()
    checker, extractor = (admin.page.locator(".helper-models li").nth(n) for n in range(2))
    for words in ("Failed", "no labels named entailment", "Answers are not checked", "BOOKWARM_CHECKER="):
        expect(checker).to_contain_text(words)
    expect(extractor).to_contain_text("Switched off")
    admin.sees("Ready: reranker, embedder")
    admin.audit()


def test_neither_a_new_answer_nor_an_old_one_has_a_mark_that_no_model_gave(api, small, read):
    api.ask(small, books.question(1))
    with api.services.core.database.session() as session:
        turn = session.exec(select(Turn)).one()
        turn.answer, turn.notes = "The ferry is a kind of shed.", []
        turn.sentences = [{"text": turn.answer, "start": 0, "end": 28, "citations": [0], "supported": True}]
    reader = read(small)
    reader.tab("History")
    reader.page.locator(".past", has_text=books.question(1)).click()
    reader.sees("The sentences that have no mark were not checked")
    expect(reader.ask(books.question(2))).to_contain_text("not checked against the book, because")
    expect(reader.page.locator(".page-mark, .unsupported")).to_have_count(0)
    reader.audit()


def test_an_unmarked_reply_is_compared_by_the_learner_and_counted_apart(api, read):
    book = api.add(primer.PDF)
    api.create(f"/v1/books/{book['id']}/practice", kind="explain", count=2)
    reader = read(book)
    reader.tab("Practise")
    reader.button("Review now").click()
    for own in ("I was right", None):
        reader.page.get_by_placeholder("Your answer").fill("the heat has nothing to do with it")
        reader.button("Check").click()
        reader.sees("Your answer was not marked, because this server has no language model that can mark it.")
        expect(reader.page.locator(".exercise .quote")).to_contain_text("because")
        reader.audit()
        if own:
            reader.button(own).click()
            reader.sees("You marked this right.")
        reader.button("Next").click()
    reader.sees("1 of 1 right")
    reader.sees("1 answer went unmarked.")

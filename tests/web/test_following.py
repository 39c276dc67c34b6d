"""Following a quote or a page's number into the book, and coming back."""

import re

import pytest
from playwright.sync_api import expect

from tests import books
from tests.web.browsing import on_both_screens

HINT = (
    "Page 103 says so. See pages 104, 106 and 107, or pp. 108–109 (p. 110). "
    "On page 111, 112 gulls nest. There is no page 999, and `page 113` is code."
)


@on_both_screens
def test_each_page_that_a_reply_names_is_a_link_and_back_returns_to_the_reply(api, read, screen):
    book = api.add(books.CHAPTERS)
    reader = read(book, **screen)
    answer = api.ask(book, books.question(2))
    reader.play_back(answer | {"answer": HINT, "sentences": [], "notes": ["I read only to page 114."]})
    reader.pane("Tutor")
    turn = reader.ask("A hint, please")
    named = ["Page 103", "pages 104", "106", "107", "pp. 108", "109", "p. 110", "page 111", "page 114"]
    expect(turn.get_by_role("link")).to_have_text(named)
    reader.audit()

    for label in ("106", "109"):
        reader.pane("Tutor")
        reader.link(f"page {label}").press("Enter")
        expect(reader.field("Page")).to_have_value(label)
        expect(reader.page.get_by_role("group", name="Pages")).to_be_focused()
    for label, page in (("109", 6), ("106", 1)):
        reader.page.go_back()
        expect(reader.link(f"page {label}")).to_be_focused()
        expect(reader.page.locator(f"[data-page='{page}']")).to_be_in_viewport()
    expect(reader.page.locator(".way-back")).to_have_count(0)
    expect(reader.page).to_have_url(re.compile(f"conversation={answer['conversation_id']}"))
    reader.page.go_forward()
    expect(reader.page.locator("[data-page='6']")).to_be_in_viewport()
    expect(reader.page.locator(".turn")).to_have_count(1)


@pytest.mark.parametrize("as_text", [False, True], ids=["printed", "as text"])
def test_the_way_back_from_a_quote_leads_to_the_very_line_even_on_the_same_page(api, read, as_text):
    long_pages = ["\n".join([books.fact(page), *books.FILLER * 6]) for page in (1, 2, 3)]
    book = api.add(books.pdf(long_pages))
    answer = api.ask(book, books.question(1)) | {"sentences": []}
    reader = read(book, viewport={"width": 1360, "height": 480})
    if as_text:
        reader.button("Show as text").click()
    pages = reader.page.get_by_role("group", name="Pages")
    expect(pages.get_by_text(books.fact(1))).to_be_in_viewport()
    pages.evaluate("pages => (pages.scrollTop = 300)")
    for page, way_back in ((3, "Back to page 1"), (1, "Back to where you were")):
        fact = books.fact(page)
        cited = {"page": page, "label": str(page), "quote": fact, "start": 0, "end": len(fact)}
        reader.play_back(answer | {"citations": [cited]})
        quote = reader.ask(books.question(page)).get_by_role("button", name=fact)
        quote.press("Enter")
        expect(pages.locator(f"[data-page='{page}'] :is(mark, .highlight)").first).to_be_in_viewport()
        expect(pages.locator("p:has(mark)") if as_text else pages).to_be_focused()
        reader.button(way_back).press("Enter")
        expect(pages).to_have_js_property("scrollTop", 300)
        expect(quote).to_be_focused()

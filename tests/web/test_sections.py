import pytest
from playwright.sync_api import expect

from tests import books

TITLES = ["Tides", "Winds", "Rocks"]
LINES = [line for n, title in enumerate(TITLES, 1) for line in (title, books.fact(n), *["• and so on"] * 12)]
SHARED = books.pdf(["\n".join(LINES), books.page_text(2)], outline=[(title, 1, 1) for title in TITLES])


@pytest.mark.parametrize("as_text", [False, True], ids=["printed", "as text"])
def test_a_chapter_that_shares_its_page_is_opened_at_its_heading_and_is_this_chapter(api, read, as_text):
    reader = read(api.add(SHARED), viewport={"width": 1360, "height": 480})
    if as_text:
        reader.button("Show as text").click()
    pages, current = (
        reader.page.get_by_role("group", name="Pages"),
        reader.page.locator("[aria-current=true]"),
    )
    expect(pages.get_by_text("Tides", exact=True)).to_be_in_viewport()
    expect(current).to_contain_text("Tides")

    reader.page.locator(".entry-link", has_text="Winds").click()
    expect(pages.get_by_text("Winds", exact=True)).to_be_in_viewport()
    expect(pages.get_by_text("Tides", exact=True)).not_to_be_in_viewport()
    expect(current).to_contain_text("Winds")
    box = reader.page.locator(".tutor textarea")
    box.fill("Summarise this chapter")
    box.press("Enter")
    expect(reader.page.locator(".turns")).to_contain_text(books.fact(2))
    expect(reader.page.locator(".turns")).not_to_contain_text(books.fact(3))

    pages.get_by_text("Rocks", exact=True).evaluate("heading => heading.scrollIntoView()")
    expect(current).to_contain_text("Rocks")


def test_a_part_that_could_not_be_read_is_shown_as_a_gap_and_listed_for_the_owner(api, read):
    reader = read(api.add(b'<p>Ebb.</p><p><span data-unread="a chart"></span></p>', name="a.html"))
    expect(reader.page.locator("article .gap")).to_have_text("[not read: a chart]")
    reader.audit()
    reader.go("admin/books")
    reader.sees("Not read, and marked as a gap on page 1: a chart.")

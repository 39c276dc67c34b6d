"""Find in an open book, the Search page, and History's search."""

import re

from playwright.sync_api import expect

from tests import books, primer
from tests.web.browsing import MARKUP, on_both_screens

LONG_TITLE = "Three Lighthouses of the Northern Islands, with Some Account of Their Keepers"
FILLER = "\n\n".join(books.FILLER * 4)
NOTES = f"""# Birds

{FILLER}

Why does the Héron stand so still? It is *about* to
strike. `{MARKUP}`

# Counts

| Bird | Spring | Autumn |
|---|---|---|
| Heron | 17 | 42 |

{FILLER}

# Flight

A heron's lift is $\\frac{{1}}{{2}} \\rho v^2$ for each square metre.
"""


def markdown(pages):
    return "".join(f"# Part {number}\n\n{text}\n\n" for number, text in enumerate(pages, start=1)).encode()


@on_both_screens
def test_find_counts_marks_and_steps_through_a_whole_pdf(api, read, screen):
    reader = read(api.add(books.MEDIUM), **screen)
    page, field = reader.page, reader.field("Words to find")
    count, current = page.locator(".find-count"), page.locator(".found.current")
    reader.field("Page").fill("19")
    reader.field("Page").press("Enter")
    expect(page.locator("[data-page='19'] canvas")).to_be_visible()
    page.keyboard.press("Control+f")
    expect(field).to_be_focused()
    page.keyboard.type("LIGHTHOUSE on")

    def is_at(number):
        expect(count).to_have_text(f"{number} of 20")
        expect(page.locator(f"[data-page='{number}'] .found.current").first).to_be_in_viewport(ratio=1)

    is_at(19)
    said = page.locator(".find").get_by_role("status")
    expect(said).to_contain_text(re.compile(f"19 of 20, page 19: .*{books.fact(19)}"))
    reader.audit()
    for key, number in (("Enter", 20), ("F3", 1), ("Shift+Enter", 20)):
        page.keyboard.press(key)
        is_at(number)
    reader.button("Next match").dblclick()
    is_at(2)
    expect(reader.button("Back to page 19")).to_be_visible()

    reader.button("Show as text").click()
    expect(current).to_have_text("lighthouse on")
    expect(current).to_be_in_viewport()
    field.fill("no such words")
    expect(said).to_have_text("No matches")
    expect(page.locator(".found")).to_have_count(0)
    field.fill("the")
    expect(current).to_have_count(1)
    field.press("Escape")
    expect(page.locator(".leaf :focus")).to_contain_text(books.fact(2))
    expect(page.locator(".found, .find")).to_have_count(0)

    page.keyboard.press("Control+f")
    field.fill(books.island(7))
    expect(count).to_have_text("1 of 1")
    reader.button("Close find").click()
    reader.button("Back to page 19").click()
    page.keyboard.press("Control+f")
    expect(said).to_have_text("1 match")
    expect(reader.field("Page")).to_have_value("19")
    page.keyboard.press("Enter")
    expect(page.locator("[data-page='7'] .found.current")).to_be_in_viewport()


@on_both_screens
def test_find_and_hits_mark_words_in_prose_tables_and_formulas(api, read, screen):
    reader = read(api.add(NOTES.encode(), name="birds.md"), **screen)
    page, field = reader.page, reader.field("Words to find")
    current = page.locator(".found.current")
    reader.button("Find in this book").click()
    field.fill("heron")
    for number, word in enumerate(["Héron", "Heron", "heron"], start=1):
        expect(page.locator(".find-count")).to_have_text(f"{number} of 3")
        expect(current).to_have_text(word)
        expect(current).to_be_in_viewport(ratio=1)
        reader.button("Next match").click()
    field.fill("is about to strike")
    expect(current).to_have_text(["is ", "about", " to strike"])
    field.fill("rho")
    expect(current.locator(".katex")).to_be_in_viewport()
    field.fill(MARKUP)
    expect(current).to_have_text(MARKUP)
    reader.audit()

    reader.go("search")
    box, excerpt = reader.field("Words or a question"), page.locator(".excerpt")
    for words, marked in (("why", ["Why"]), ('"heron 17"', ["Heron", "17"])):
        box.fill(words)
        box.press("Enter")
        expect(excerpt.locator("mark")).to_have_text(marked)
    expect(excerpt.locator(".cell")).to_have_text(["Bird Heron", "Spring 17", "Autumn 42"])
    box.fill("lift square")
    box.press("Enter")
    expect(excerpt.locator(".katex")).to_be_visible()
    expect(excerpt.locator("mark")).to_have_text(["lift", "square"])
    expect(excerpt).not_to_contain_text("$")
    reader.audit()


@on_both_screens
def test_search_shows_every_hit_and_keeps_hits_and_answers_for_back(api, visit, gate, screen):
    api.add(markdown(map(books.page_text, range(1, 4))), name="Small.md", title=LONG_TITLE)
    api.add(markdown(map(books.page_text, range(4, 24))), name="Large.md")
    api.add(markdown(primer.TEXTS), name="Baking.md")
    visitor = visit(**screen)
    visitor.sign_in(route="search")
    page, box = visitor.page, visitor.field("Words or a question")
    hits, turns = page.get_by_role("list", name="Pages found").get_by_role("link"), page.locator(".turn")
    box.fill("lighthouses")
    box.press("Enter")
    visitor.sees("The best 20 of 23 pages")
    visitor.button("Show more pages").press("Enter")
    expect(hits.nth(20)).to_be_focused()
    expect(visitor.button("Show more pages")).to_have_count(0)
    hits.nth(22).press("Enter")
    expect(page.locator(".book-pane").locator("mark, .highlight").first).to_be_in_viewport()
    page.go_back()
    expect(hits.nth(22)).to_be_focused()
    visitor.field("In").select_option(label=LONG_TITLE)
    expect(hits).to_have_text([re.compile(LONG_TITLE)] * 3)
    visitor.audit()

    visitor.field("In").select_option(label="All your books")
    questions = ["Why does dough rise in a warm room?", books.question(2)]
    gate.hold()
    box.fill(questions[0])
    expect(visitor.button("Ask")).to_have_class("primary")
    visitor.button("Ask").dblclick()
    box.press("Enter")
    gate.release()
    expect(page.locator(".badge")).to_have_count(1)
    box.fill(questions[1])
    box.press("Enter")
    expect(page.locator(".badge")).to_have_count(2)
    expect(turns.locator("h2")).to_have_text(questions[::-1])
    turns.last.locator(".quote").first.click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Baking")
    page.go_back()
    expect(turns.locator("h2")).to_have_text(questions[::-1])
    expect(turns.last.locator(".quote-page").first).to_contain_text("Baking, p.")
    visitor.audit()

"""What a page's text writes in a notation is shown as the book has it, wherever it is quoted."""

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.library.typesetting import data_url
from tests.web.browsing import on_both_screens
from tests.web.teaching import reply_to

SUM = r"$$\sum_{i=1}^{n} h_i = \frac{n a}{2}$$"
ALMANAC = rf"""# Tides

😀 The height follows $h = \frac{{a}}{{2}}$ closely. Run `echo $HOME/$USER | wc` for it.

{SUM}

<math><mi>{"w" * 60}</mi></math>

| Port | Opened | Tonnage | Harbourmaster | Range | Registration | Berths |
|---|---|---|---|---|---|---|
| Averly | 1742 | 1,250,000 | Featherstonehaugh | $r^2$ | 20481742 | 17 |

![A tide gauge]({data_url(Image.new("RGB", (300, 90), "teal"))})

The gauge stands on the quay.
"""
LINES_OF = (
    "cell => { const all = new Range(); all.selectNode(cell.firstChild); return all.getClientRects().length }"
)


@pytest.fixture
def almanac(api):
    return api.add(ALMANAC.encode(), name="tides.md")


@on_both_screens
def test_a_page_and_its_quotes_show_formulas_cells_and_pictures_and_not_their_notation(
    api, almanac, read, screen
):
    reader = read(almanac, **screen)
    leaf = reader.page.locator(".leaf")
    expect(leaf.get_by_role("img", name="A tide gauge")).to_have_js_property("naturalWidth", 300)
    expect(leaf).not_to_contain_text("[picture")
    for word in ("1742", "1,250,000", "Featherstonehaugh"):
        assert leaf.get_by_text(word, exact=True).evaluate(LINES_OF) == 1
    leaf.locator(".table").press("ArrowRight")
    expect(leaf.locator(".table")).not_to_have_js_property("scrollLeft", 0)
    reader.audit()

    text = api.json(f"/v1/books/{almanac['id']}/pages/1")["text"]
    shown = {
        r"follows $h = \frac{a}{2}$ closely": (1, "closely"),
        r"{2}$ closely": (1, "closely"),
        "echo $HOME/$USER | wc": (0, "echo $HOME/$USER | wc"),
        "| Averly | 1742 | 1,250,000 | Featherstonehaugh | $r^2$ | 20481742 | 17 |": (1, "Averly 1742"),
        "42 | 1,250": (0, "42 1,250"),
        "[picture: A tide gauge]": (0, "picture A tide gauge"),
    }
    citations = [
        {"page": 1, "label": "1", "quote": quote, "start": (at := text.index(quote)), "end": at + len(quote)}
        for quote in shown
    ]
    reader.play_back(api.ask(almanac, "What is the height?") | {"citations": citations, "sentences": []})
    reader.pane("Tutor")
    turn = reader.ask("Anything?")
    reader.button("Show 3 more").click()
    for place, (formulas, words) in enumerate(shown.values()):
        quote = turn.locator(".quote-text").nth(place)
        expect(quote.locator(".katex")).to_have_count(formulas)
        expect(quote).to_contain_text(words)
    reader.audit()


def test_a_drawn_formula_or_a_run_of_cells_is_selected_as_the_book_s_own_text(api, almanac, read):
    reader = read(almanac)
    leaf = reader.page.locator(".leaf")
    leaf.locator(".katex-display .katex-html .mfrac").select_text()
    reader.button("Ask about this").click()
    expect(reader.page.locator(".selected .katex")).to_be_visible()
    turn = reply_to(reader, reader.button("Send").click)
    expect(turn.locator(".question .katex")).to_be_visible()
    [conversation] = api.json("/v1/conversations")
    assert api.json(f"/v1/conversations/{conversation['id']}")["turns"][0]["selection"]["text"] == SUM

    leaf.locator("tbody tr").evaluate(
        """({ cells }) => getSelection().setBaseAndExtent(
            cells[0].firstChild.firstChild, 2, cells[1].firstChild.firstChild, 4)"""
    )
    reader.button("Highlight").click()
    reader.button("Save").click()
    expect(leaf.locator("mark.kept")).to_have_text(["erly", "1742"])

"""What a reply shows besides its words. The tiny decoder writes noise, so altered answers are played back."""

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests import books
from tests.library.typesetting import data_url
from tests.web.browsing import DESKTOP, MARKUP, on_both_screens

WORKING = rf"😀 So **3/5 = 0.6**, and $\frac{{4}}{{5}} = 0.8$ too. Then `2 + 2 = 5` and 7 * 6 = 42. {MARKUP}"
SUMS = {"3/5 = 0.6": "0.6", r"\frac{4}{5} = 0.8": "0.8", "2 + 2 = 5": "4", "7 * 6 = 42": "42"}


def span(text, words):
    return {"text": words, "start": text.index(words), "end": text.index(words) + len(words)}


@on_both_screens
def test_each_equation_is_shown_as_checked_or_wrong_even_in_a_formula_or_code(api, small, read, screen):
    equations = [span(WORKING, s) | {"holds": s.endswith(value), "value": value} for s, value in SUMS.items()]
    changes = {"answer": WORKING, "sentences": [], "equations": equations, "marking": "partly"}
    reader = read(small, **screen)
    reader.play_back(api.ask(small, books.question(2)) | changes)
    reader.pane("Tutor")
    turn = reader.ask("Is it 0.6?")

    expect(turn.get_by_role("img", name="Checked by the calculator.")).to_have_count(3)
    expect(turn.locator(".formula:has(.katex) + .calculated")).to_be_visible()
    expect(turn.locator("code + .miscalculated")).to_have_text("Wrong: the calculator gets 4")
    expect(turn.locator(".marking")).to_have_text("Partly right")
    heard = reader.page.get_by_role("status").filter(has_text="Partly right.")
    expect(heard).to_contain_text("2 + 2 = 5 Wrong: the calculator gets 4")
    reader.audit()


def test_a_page_mark_names_its_book_only_when_the_answer_cites_several(api, small, read):
    text = "Both are tall."
    answer = api.ask(small, books.question(2))
    own = answer["citations"][0]
    other = own | {"book_id": "other", "book_title": f"Towers {MARKUP}", "label": "xi"}
    reader = read(small)
    for question, citations, marks in [
        ("One?", [own, own], [f"p. {own['label']}"]),
        ("Two?", [own, other], [f"Three Lighthouses, p. {own['label']}", f"Towers {MARKUP}, p. xi"]),
    ]:
        sentence = span(text, text) | {"citations": [0, 1], "supported": True}
        reader.play_back(answer | {"answer": text, "citations": citations, "sentences": [sentence]})
        expect(reader.ask(question).locator(".page-mark")).to_have_text(marks)
    reader.audit()


def test_a_pdf_s_code_keeps_its_lines_and_its_formula_is_set_though_the_page_marks_neither(api, small, read):
    answer = api.ask(small, books.question(2)) | {"answer": "Look.\n\nWhy?", "sentences": [], "asks": True}
    answer["lesson"] = {"title": "Lights", "step": 1, "steps": 4, "finished": False, "exhibit": 0}
    reader = read(small)
    for question, quote, element, shown in [
        ("Code?", "if fog_1:\n    ring()  # Twice.", "pre", "if fog_1:\n    ring()  # Twice."),
        ("Formula?", "I = P/r^2", ".displayed sup", "2"),
        ("Example?", "Fog falls.\n“So we ring.”", "p:last-child", "“So we ring.”"),
    ]:
        reader.play_back(answer | {"citations": [answer["citations"][0] | {"quote": quote}]})
        exhibit = reader.ask(question).get_by_role("figure")
        expect(exhibit.locator(element)).to_have_js_property("textContent", shown)


@pytest.fixture
def manual(api):
    text = rf"""# Tides

The height follows $h = \frac{{a}}{{2}}$ closely.

| Port | Range |
|---|---|
| Averly | 4 |
| Brack | 7 |

```python
for port in ports:
    print("<b>")
```

![A tide gauge]({data_url(Image.new("RGB", (300, 90), "teal"))})

The gauge stands on the quay.
"""
    return api.add(text.encode(), name="tides.md")


@on_both_screens
def test_a_step_s_exhibit_is_set_as_the_book_has_it_beside_the_step_or_below(api, manual, read, screen):
    page = api.json(f"/v1/books/{manual['id']}/pages/1")
    marks = {mark["kind"]: mark for mark in page["marks"]}

    def cited(start, end, **more):
        return {"page": 1, "label": "1", "quote": page["text"][start:end], "start": start, "end": end} | more

    row, header = (span(page["text"], words) for words in ("| Brack | 7 |", "| Port | Range |"))
    picture = f"/v1/books/{manual['id']}/pictures/{marks['picture']['picture']}"
    answer = api.ask(manual, "What does the height follow?") | {"answer": "Look.", "sentences": []}
    answer["lesson"] = {"title": f"Tides {MARKUP}", "step": 1, "steps": 4, "finished": False, "exhibit": 0}
    reader = read(manual, **screen)
    reader.pane("Tutor")

    def exhibit(question, *citations):
        reader.play_back(answer | {"citations": citations})
        return reader.ask(question).get_by_role("figure")

    formula, listing = ((marks[kind]["start"], marks[kind]["end"]) for kind in ("formula", "listing"))
    expect(exhibit("Formula?", cited(formula[0] - 8, formula[1])).locator(".katex")).to_be_visible()
    table = exhibit(
        "Table?", cited(row["start"], row["end"], header=1), cited(header["start"], header["end"])
    )
    expect(table.locator("th, td")).to_have_text(["Port", "Range", "Brack", "7"])
    code = exhibit("Code?", cited(*listing)).locator("pre")
    expect(code).to_have_js_property("textContent", 'for port in ports:\n    print("<b>")')
    figure = exhibit("Figure?", cited(marks["picture"]["start"], marks["picture"]["end"], picture=picture))
    expect(figure.locator("img")).not_to_have_js_property("naturalWidth", 0)
    reader.audit()

    step, shown = reader.page.locator(".answer").last.bounding_box(), figure.bounding_box()
    if screen["viewport"] is DESKTOP:
        assert shown["x"] > step["x"] + step["width"]
    else:
        assert shown["y"] > step["y"] + step["height"]

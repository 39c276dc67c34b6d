import io
import random

from PIL import Image
from playwright.sync_api import expect
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from app.tutor.warming.storing import Progress, Storer
from tests import books
from tests.library.typesetting import data_url
from tests.support import eventually
from tests.web.browsing import MARKUP, PHONE


def test_a_chapter_is_warmed_when_reached_and_the_place_is_kept(api, read):
    book = api.add(books.book(120, outline=[("North", 1, 1), ("Coves", 1, 60), ("South", 1, 62)]))
    reader = read(book)
    with reader.page.expect_request(
        lambda request: (
            request.url.endswith("/open") and request.post_data_json == {"scope": {"section": 2}, "page": 60}
        )
    ):
        reader.page.locator(".entry-link", has_text="Coves").click()
    expect(reader.page.locator("[data-page='60']")).to_contain_text(books.island(60))
    assert reader.page.locator(".sheet").count() < 6

    reader.page.locator("[data-page='61']").evaluate("sheet => sheet.scrollIntoView()")
    expect(reader.field("Page")).to_have_value("61")
    reader.button("Larger").click()
    eventually(lambda: [place["page"] for place in api.json("/v1/me/places")] == [61])
    expect(reader.page.locator("[data-page='61']")).to_be_in_viewport(ratio=0.3)
    reader.link("Back to the shelf").click()
    reader.link("Continue reading").click()
    expect(reader.page.locator("[data-page='61']")).to_be_in_viewport(ratio=0.3)


def test_the_tutor_is_ready_while_it_reads_ahead_from_the_page_on_screen(api, visit, gate, monkeypatch):
    book, reader = api.add(books.LARGE), visit()
    progress = Progress(0.429, storing=True)
    monkeypatch.setattr(Storer, "progress", lambda *_: progress)
    pages, warmth = [], reader.page.locator(".warmth")
    reader.page.on(
        "request", lambda sent: sent.url.endswith("/open") and pages.append(sent.post_data_json["page"])
    )
    reader.page.clock.install()
    gate.hold()
    reader.sign_in(route=f"books/{book['id']}?page=60")
    expect(warmth).to_have_text("Ready · tutor reading ahead 42%")
    reader.audit()

    reader.field("Page").fill("90")
    reader.field("Page").press("Enter")
    expect(reader.page.locator("[data-page='90']")).to_be_in_viewport()
    progress = Progress(1.0, storing=False)
    reader.page.clock.fast_forward(15_000)
    expect(warmth).to_have_text("Ready")
    polls = len(pages)
    reader.page.clock.fast_forward(60_000)
    reader.audit()
    assert (pages[0], pages[-1], len(pages)) == (60, 90, polls)


def test_a_selection_is_asked_about_in_the_chosen_scope_and_mode(small, read):
    reader = read(small)
    reader.field("Page").fill("2")
    reader.field("Page").press("Enter")
    line = reader.page.locator("[data-page='2'] .text-layer span", has_text=books.island(2))
    line.select_text()
    reader.button("Ask about this").click()
    expect(reader.field("Question")).to_be_focused()
    reader.field("About").select_option("page")
    reader.choose("Explain")
    with reader.page.expect_response("**/ask") as answered:
        reader.button("Send").click()
    assert answered.value.ok
    sent = answered.value.request.post_data_json
    before = sent["selection"].pop("before")
    assert sent["selection"] == {"text": line.text_content().strip(), "page": 2}
    assert "".join((before + sent["selection"]["text"]).split()) in "".join(books.page_text(2).split())
    assert sent["page"] == 2
    assert (sent["scope"], sent["mode"]) == ({"pages": [2, 2]}, "explain")


def test_on_a_phone_in_the_dark_a_text_book_shows_its_quote_marked(api, read):
    # Each of these faces is one code point and two UTF-16 units, so a wrong count would shift the mark.
    paragraphs = [f"😀😀😀 {MARKUP}.", "שלום עולם.", f"😀😀 Gulls cry. {books.fact(1)} It rains."]
    book = api.add("\n\n".join(paragraphs).encode(), name="lights.txt")
    reader = read(book, viewport=PHONE, color_scheme="dark")
    reader.sees(MARKUP)
    expect(reader.page.get_by_text("שלום עולם")).to_have_css("direction", "rtl")
    reader.button("Tutor").click()
    turn = reader.ask(books.question(1))
    expect(turn.locator(".badge")).to_be_visible()
    reader.audit()
    quote = turn.locator(".quote-text", has_text=books.fact(1))
    quote.click()
    expect(reader.page.locator("mark")).to_be_in_viewport()
    expect(reader.page.locator("mark")).to_have_text(quote.text_content())
    reader.audit()
    for route, landmark in [
        ("admin/books", "of the ceiling"),
        ("admin/telemetry", "Prompt tokens"),
        ("admin/calibration", "What was found"),
    ]:
        reader.go(route)
        reader.sees(landmark)
        reader.audit()


def test_practice_is_marked_and_leads_to_the_page(api, small, read):
    reader = read(small)
    reader.tab("Practise")
    reader.field("Kind").select_option(label="Fill the gap")
    reader.button("Start practice").click()
    reader.button("I don’t know").click()
    expect(reader.button("Next")).to_be_focused()
    reader.audit()
    [missed] = [exercise for exercise in api.json("/v1/practice") if exercise["misses"]]
    reader.page.locator(".exercise .quote").click()
    expect(reader.page.locator(f"[data-page='{missed['page']}'] .highlight").first).to_be_in_viewport()
    assert [exercise["attempts"] for exercise in api.json("/v1/practice") if exercise["attempts"]] == [1]
    reader.button("Finish later").click()
    expect(reader.button("Start practice")).to_be_visible()


def test_a_book_keeps_its_tables_code_formulas_and_pictures_and_its_quotes_stay_exact(api, read):
    source = f"""<h1>Lights</h1><p>😀 A <b>tall</b> lamp is
        <math><mfrac><mn>3</mn><mn>8</mn></mfrac></math> glass.
        <table><tr><th>Island<th>Height<tr><td>😀 Kirlom<td>21<tr><td>Navpol &lt;b&gt;<td></table>
        <pre>if fog:\n    ring()</pre><img src="{data_url(Image.new("RGB", (300, 90), "red"))}">
        <p>Figure 1. A buoy off the point.</p>"""
    reader = read(api.add(source.encode(), name="lights.html"))
    leaf = reader.page.locator(".leaf")
    expect(leaf.locator("th")).to_have_text(["Island", "Height"])
    expect(leaf.locator("td")).to_have_text(["😀 Kirlom", "21", "Navpol <b>", ""])
    expect(leaf.locator("strong")).to_have_text("tall")
    assert leaf.locator("pre").text_content() == "if fog:\n    ring()"
    assert leaf.locator("mfrac").evaluate("part => part instanceof MathMLElement")
    expect(leaf.locator("img")).to_have_js_property("naturalWidth", 300)

    turn = reader.ask("What is the height of Kirlom?")
    expect(turn.locator(".badge")).to_be_visible()
    quote = turn.locator(".quote", has_text="Kirlom")
    expect(quote.locator(".cell")).to_have_text(["Island 😀 Kirlom", "Height 21"])
    quote.click()
    expect(leaf.locator("mark")).to_have_text(["😀 Kirlom", "21"])
    expect(reader.ask("What does figure 1 show?").locator("img")).to_have_js_property("naturalWidth", 300)
    reader.audit()


def test_pages_that_the_network_kept_back_appear_when_it_returns(api, read):
    noise = random.Random(0)
    canvas = Canvas(content := io.BytesIO())
    for page in range(1, 13):  # Each takes more than one range of the file.
        picture = Image.frombytes("RGB", (330, 330), noise.randbytes(3 * 330 * 330))
        canvas.drawImage(ImageReader(picture), 72, 500, 60, 60)
        canvas.drawString(72, 760, books.fact(page))
        canvas.showPage()
    canvas.save()
    reader = read(api.add(content.getvalue()))
    expect(reader.page.locator("[data-page='1']")).to_contain_text(books.island(1))

    reader.page.context.set_offline(True)
    reader.field("Page").fill("10")
    reader.field("Page").press("Enter")
    reader.sees("They will appear when the connection is back")
    reader.page.context.set_offline(False)
    expect(reader.page.locator("[data-page='10']")).to_contain_text(books.island(10))
    expect(reader.page.get_by_role("alert")).to_have_count(0)


def test_the_page_box_takes_a_number_as_people_write_it(api, read):
    reader = read(api.add(books.book(12, first_number=5)))
    box = reader.field("Page")
    for typed, label in {
        "p. 7": "7",
        "Page 9": "9",
        "p8": "8",
        "pp. 10-12": "10",
        "１１": "11",
        " 2 ": "6",
    }.items():
        box.fill(typed)
        box.press("Enter")
        expect(box).to_have_value(label)
    box.fill("the end")
    box.press("Enter")
    expect(box).to_have_js_property("validationMessage", "Give a page’s number, such as 6.")
    box.fill("17")
    box.press("Enter")
    expect(box).to_have_js_property("validationMessage", "There is no page 17. The book ends at page 16.")
    reader.page.goto(reader.page.url.partition("?")[0] + "?page=99")
    expect(reader.page.get_by_role("alert")).to_contain_text("The book ends at page 16.")
    reader.audit()


def test_a_double_click_sends_and_history_keeps_selections_order_and_can_be_searched(api, small, read, gate):
    selection = {"text": books.fact(2), "page": 2}
    first = api.ask(small, "Is this Élan?", selection=selection)["conversation_id"]
    api.ask(small, books.question(3))
    api.ask(small, "And in winter?", conversation_id=first)
    reader = read(small)
    gate.hold()
    reader.field("Question").fill("Who rang the bell?")
    reader.button("Send").dblclick(delay=30)
    expect(reader.button("Stop")).to_be_visible()
    gate.release()
    expect(reader.page.locator(".badge")).to_be_visible()

    reader.tab("History")
    titles = reader.page.locator(".past span")
    expect(titles).to_have_text(["Who rang the bell?", "Is this Élan?", books.question(3)])
    reader.field("Search your conversations").fill('"élan this"')
    reader.sees("No conversation holds")
    reader.field("Search your conversations").fill('WINTER "this elan"')
    expect(titles).to_have_text(["Is this Élan?"])
    reader.audit()
    titles.click()
    expect(reader.page.locator(".question blockquote")).to_have_text([books.fact(2)])


def test_a_learner_is_told_of_faults_in_words_that_need_no_api(api, small, visit, gate):
    learner = visit()
    token = api.create("/v1/users", name="Learner 1")["token"]
    learner.sign_in(token, route=f"books/{small['id']}?conversation=erased")
    alert = learner.page.get_by_role("alert")
    expect(alert).to_have_text("That is no longer here. It may have been deleted. Load the page again.")
    expect(learner.page.locator(".warmth")).to_have_text("Ready")
    gate.error = RuntimeError("out of memory")
    expect(learner.ask("Why?").get_by_role("alert")).to_contain_text("The tutor cannot answer just now")


def test_the_tools_of_a_long_book_fit_a_phone(api, read):
    reader = read(api.add(books.book(120, first_number=21)), viewport=PHONE, has_touch=True, is_mobile=True)
    reader.field("Page").fill("130")
    reader.field("Page").press("Enter")
    expect(reader.page.locator("[data-page='110']")).to_be_in_viewport()
    reader.audit()

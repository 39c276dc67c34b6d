"""From an empty server to a learner's cited answer, and its record on the admin's console."""

from playwright.sync_api import expect

from tests import books
from tests.support import eventually
from tests.web.browsing import MARKUP, PASSWORD, PHONE

TITLE = f"Lights {MARKUP}"
PAGES = [books.page_text(1), books.page_text(2), f"{MARKUP}.\n{books.page_text(3)}"]


def test_from_an_upload_to_a_highlighted_quote_and_its_telemetry(api, visit):
    admin = visit()
    admin.go()
    admin.sees("Sign in")
    admin.audit()
    admin.sign_in()
    admin.link("Add books").click()
    content = books.pdf(PAGES, title=TITLE, first_number=11, outline=[("North", 1, 1), (MARKUP, 1, 3)])
    admin.upload("lights.pdf", content)
    admin.sees("of the ceiling")
    admin.sees(TITLE)
    admin.audit()
    admin.button(f"Choose who reads {TITLE}").click()
    admin.choose("Every learner")
    admin.button("Save").click()

    admin.link("People").click()
    admin.button("Invite").click()
    admin.field("Name").fill("Learner 1")
    admin.button("Create link").click()
    invitation = admin.field("Invitation link").input_value()
    admin.audit()
    admin.button("Done").click()

    learner = visit()
    learner.page.goto(invitation)
    expect(learner.field("Name")).to_have_value("Learner 1")
    learner.field("Choose a password").fill(PASSWORD)
    learner.button("Start reading").click()
    expect(learner.link(TITLE)).to_be_visible()
    expect(learner.link("Telemetry")).to_have_count(0)
    learner.audit()
    learner.link(TITLE).click()
    expect(learner.page.locator("[data-page='1']")).to_contain_text(books.island(1))
    expect(learner.page.locator(".warmth")).to_have_text("Ready")

    turn = learner.ask(f"{books.question(3)} {MARKUP}")
    expect(turn.locator(".badge")).to_contain_text("Whole book")
    turn.get_by_role("button", name=books.fact(3)).click()
    expect(learner.field("Page")).to_have_value("13")
    expect(learner.page.locator("[data-page='3']")).to_contain_text(MARKUP)
    highlights = learner.page.locator("[data-page='3'] .highlight")
    expect(highlights.first).to_be_in_viewport()
    assert learner.page.locator(".highlight").count() == highlights.count()
    line = learner.page.locator("[data-page='3'] .text-layer span", has_text=books.island(3)).bounding_box()
    middle = line["y"] + line["height"] / 2
    assert any(
        box["y"] < middle < box["y"] + box["height"] for box in (h.bounding_box() for h in highlights.all())
    )

    [record] = api.records()
    turn.locator(".badge").click()
    expect(turn).to_contain_text(record["route"]["reason"], ignore_case=True)
    learner.button("Helpful").click()
    expect(learner.button("Helpful")).to_have_attribute("aria-pressed", "true")
    learner.audit()

    admin.link("Telemetry").click()
    row = admin.page.locator(".requests tbody tr")
    expect(row).to_contain_text("Whole book")
    expect(row).to_contain_text(TITLE)
    expect(admin.page.locator(".plot circle.whole_book")).to_have_count(1)
    admin.sees("1 up, 0 down")
    admin.audit()
    row.get_by_role("button").press("Enter")
    dialog = admin.page.get_by_role("dialog")
    for shown in (record["request_id"], "Learner 1", "Whole book", "Prefill"):
        expect(dialog).to_contain_text(shown)
    admin.audit()
    admin.page.keyboard.press("Escape")
    expect(row.get_by_role("button")).to_be_focused()
    with admin.page.expect_download() as download:
        admin.button("Export CSV").click()
    assert record["id"] in download.value.path().read_text(encoding="utf-8")


def test_by_touch_on_a_phone_from_an_invitation_to_a_quote_that_can_be_read(api, visit, gate):
    api.add(books.book(12, title="Lights", first_number=101, outline=[("North", 1, 1), ("South", 1, 9)]))
    link = api.create("/v1/invitations", name="Learner 1")["link"]
    learner = visit(viewport=PHONE, has_touch=True, is_mobile=True, device_scale_factor=2)
    page = learner.page
    page.goto(f"{learner.url}{link}")
    learner.field("Choose a password").fill(PASSWORD)
    learner.button("Start reading").tap()
    learner.link("Lights").tap()
    expect(page.locator("[data-page='1']")).to_contain_text(books.island(1))
    learner.touch([(180, y) for y in range(620, 160, -20)] + [(180, 180)] * 10)
    expect(learner.field("Page")).to_have_value("102")
    learner.button("Contents").tap()
    page.locator(".entry-link", has_text="South").tap()
    expect(learner.field("Page")).to_have_value("109")
    expect(page.locator(".warmth")).to_have_text("Ready")

    learner.button("Tutor").tap()
    learner.field("Question").fill(books.question(5))
    gate.hold()
    send = learner.button("Send").bounding_box()
    learner.touch(*[[(send["x"] + 9, send["y"] + 9)]] * 2)
    expect(learner.button("Stop")).to_be_visible()
    gate.release()
    learner.button("Helpful").tap()
    learner.audit()

    page.get_by_role("button", name=books.fact(5)).tap()
    quote = page.locator("mark", has_text=books.fact(5))
    expect(quote).to_be_in_viewport(ratio=0.99)
    assert quote.evaluate("mark => parseFloat(getComputedStyle(mark).fontSize)") >= 16
    learner.audit()
    learner.button("Show as text").tap()
    expect(page.locator("[data-page='5'] .highlight").first).to_be_in_viewport()
    eventually(lambda: len(api.records(outcome="ok")) == len(api.records()) == 1)

    learner.link("Back to the shelf").tap()
    page.reload()
    learner.sees("Page 109")

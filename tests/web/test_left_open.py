"""Pages that stay open while the library, the session, the role or the network changes under them."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from tests import books
from tests.web.browsing import MARKUP, on_both_screens

EXPORTS = re.compile(r"export|\.csv")


def end_session_at(visitor, address):
    """Not before, or one of the page's polls might be the first to notice."""

    def end(sent):
        visitor.page.context.clear_cookies()
        sent.continue_()

    visitor.page.route(address, end, times=1)


@pytest.fixture
def api(serve):
    with ThreadPoolExecutor(1) as elsewhere:
        return elsewhere.submit(serve, max_upload_mb=0.5).result()


@on_both_screens
def test_telemetry_names_who_and_what_came_since_it_was_opened(api, small, visit, screen):
    api.ask(small, books.question(1))
    admin = visit(**screen)
    admin.sign_in(route="admin/telemetry")
    rows = admin.page.locator(".requests tbody tr")
    expect(rows).to_have_count(1)

    new = api.add(books.book(4), title="Newcomer")
    with api.learner("Learner 1") as learner:
        learner.ask(new, books.question(1))
    api.delete(f"/v1/books/{small['id']}").raise_for_status()
    admin.field("Outcome").select_option("Answered")
    expect(rows.locator(".title")).to_have_text(["Newcomer", "A deleted book"])
    expect(admin.page.get_by_role("list", name="Open books")).to_contain_text("Newcomer")
    admin.audit()
    rows.first.get_by_role("button").click()
    expect(admin.page.get_by_role("dialog")).to_contain_text("Asked byLearner 1")


@on_both_screens
def test_every_export_says_why_it_failed_and_the_menu_follows_the_role(api, small, visit, screen):
    user, admin = api.create("/v1/users", name="Admin 2", role="admin"), visit(**screen)
    address, downloads = f"/v1/users/{user['id']}", []
    admin.page.on("download", lambda download: downloads.append(download.suggested_filename))
    admin.sign_in(user["token"])

    def study():
        admin.pane("Tutor")
        admin.tab("Study")

    for route, reach, label in (
        ("admin/telemetry", lambda: None, "Export CSV"),
        ("account", lambda: None, "Export"),
        (f"books/{small['id']}", study, "Markdown"),
    ):
        admin.go(route)
        reach()
        admin.page.route(EXPORTS, lambda sent: sent.abort(), times=1)
        admin.button(label).click()
        admin.sees("The server cannot be reached")
        end_session_at(admin, EXPORTS)
        admin.button(label).click()
        admin.sees("Your session has ended")
        admin.audit()
        admin.sign_in(user["token"], route=None)
        reach()
        with admin.page.expect_download():
            admin.button(label).click()
    assert downloads == ["bookwarm-requests.csv", "bookwarm-export.json", "Three Lighthouses.md"]

    other, menu = api.create("/v1/users", name="Admin 3", role="admin"), admin.page.locator(".masthead nav a")
    admin.go("admin/people")
    admin.button("Change name or role: Admin 3").click()
    api.patch(f"/v1/users/{other['id']}", json={"role": "learner"}).raise_for_status()
    admin.field("Name").fill("Renamed")
    admin.button("Save").click()
    expect(admin.page.locator(".people li", has_text="Renamed")).to_contain_text("Learner")

    api.patch(address, json={"role": "teacher"}).raise_for_status()
    admin.button("Remove: Renamed").click()
    admin.sees("Only an admin can open this page")
    expect(menu).to_have_text(["Shelf", "Search", "Classes", "Books"])
    admin.audit()
    api.patch(address, json={"role": "learner"}).raise_for_status()
    menu.last.click()
    expect(menu).to_have_text(["Shelf", "Search", "Classes"])
    admin.sees("Only an admin or a teacher may add books here")
    api.patch(address, json={"role": "admin"}).raise_for_status()
    admin.come_back()
    admin.sees("The library’s")


@on_both_screens
def test_an_upload_is_seen_to_arrive_and_one_that_fails_names_the_cause(api, visit, screen):
    with api.learner(MARKUP[:30], "teacher") as teacher:
        teacher.add(books.SMALL)
    admin, held = visit(**screen), []
    # The finder is offered only in a list of some length.
    for number in range(8):
        api.upload(f"Tract {number} is short.".encode(), name=f"tract {number}.txt").raise_for_status()
    admin.sign_in(route="admin/books")
    rows, notices = admin.page.locator(".book-row"), admin.page.locator(".uploads .notice")
    expect(rows.locator(".owner")).to_have_text(["The library’s"] * 8 + [f"Owned by {MARKUP[:30]} (teacher)"])
    admin.field("Find a book").fill("lighthouses")
    expect(rows).to_have_count(1)

    admin.upload("vast.txt", b"a" * 600_000)
    expect(notices).to_have_text(re.compile(r"too large: the limit is 0\.5 MB\. Split or compress it\.\s*$"))
    admin.button("Dismiss").click()
    admin.page.route("**/v1/books", lambda sent: sent.abort("connectionreset"), times=1)
    admin.upload("cut.txt", b"The line was cut.")
    expect(notices).to_contain_text("The connection was lost")
    admin.page.route("**/v1/books", lambda sent: held.append(sent), times=1)
    with admin.page.expect_request("**/v1/books"):
        admin.upload("unwanted.txt", b"The wrong file.")
    admin.audit()
    admin.button("Cancel unwanted.txt").click()

    end_session_at(admin, "**/v1/books")
    admin.button("Try again").click()
    admin.sign_in(route=None)
    admin.field("Find a book").fill("zebra")
    admin.sees("No title holds")
    admin.button("Try again").click()
    expect(notices).to_contain_text("cut.txt: It has been added.")
    admin.audit()
    admin.button("Show all books").click()
    expect(rows.first.locator("h2")).to_have_text("cut")
    expect(notices).to_have_count(0)

    admin.page.context.set_offline(True)
    admin.upload("late.txt", b"It came late.")
    expect(notices).to_contain_text("cannot be reached")
    admin.page.context.set_offline(False)
    expect(rows.first.locator("h2")).to_have_text("late")
    assert len(api.json("/v1/books")) == 11

import json
import re

from playwright.sync_api import expect

from tests import books
from tests.support import Api, eventually, problem
from tests.web.browsing import PASSWORD, on_both_screens

DROP = """files => {
    const dataTransfer = new DataTransfer();
    for (const [name, bytes] of files) dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
    document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
}"""


def test_books_are_dropped_retried_renamed_restricted_and_deleted(api, visit):
    admin = visit()
    admin.sign_in(route="admin/books")
    admin.sees("Drop books here")
    files = {"empty.pdf": b"", "locked.pdf": books.book(1, password="open sesame"), "small.pdf": books.SMALL}
    admin.page.evaluate(DROP, [[name, list(content)] for name, content in files.items()])
    admin.sees(problem(api.upload(b"", name="empty.pdf"), 422))
    admin.field("The PDF’s password").fill("open barley")
    admin.button("Unlock").click()
    admin.sees("the password given is wrong")
    admin.audit()
    admin.field("The PDF’s password").fill("open sesame")
    admin.page.keyboard.press("Enter")
    expect(admin.page.get_by_text("of the ceiling")).to_have_count(2)

    admin.button("Rename locked").click()
    admin.field("Title").fill("Unlocked")
    admin.page.keyboard.press("Enter")
    with api.learner("Learner 1") as chosen, api.learner("Learner 2") as other:
        admin.button("Choose who reads Unlocked").click()
        expect(admin.page.get_by_role("radio", name="Chosen learners")).to_be_checked()
        admin.field("Learner 1").check()
        admin.audit()
        admin.button("Save").click()
        admin.button("Choose who reads Three Lighthouses").click()
        admin.choose("Every learner")
        admin.button("Save").click()
        expect(admin.page.get_by_text("restricted")).to_have_count(1)
        assert [len(learner.json("/v1/books")) for learner in (chosen, other)] == [2, 1]

    admin.button("Delete Three Lighthouses").click()
    admin.button("Delete book").click()
    expect(admin.page.locator(".book-row")).to_have_count(1)
    assert [book["title"] for book in api.json("/v1/books")] == ["Unlocked"]


def test_a_learner_manages_their_account_until_an_admin_signs_them_out(api, small, visit):
    user = api.post("/v1/users", json={"name": "Learner 1"}).json()
    learner = visit()
    learner.sign_in(user["token"], route="account")
    learner.field("New password").fill(PASSWORD)
    learner.button("Set password").click()
    learner.sees("Your password is saved")
    learner.button("New token").click()
    learner.field("What is it for?").fill("Notes")
    learner.button("Create token").click()
    token = learner.field("Your new token, shown only this once").input_value()
    learner.choose("Dark")
    learner.audit()

    with Api(api.base_url, token) as program:
        program.ask(small, books.question(1))
        with learner.page.expect_download() as download:
            learner.button("Export").click()
        assert books.question(1) in str(json.loads(download.value.path().read_bytes()))
        learner.button("Erase").click()
        learner.button("Erase everything").click()
        learner.sees("Your data is erased")
        assert program.json("/v1/conversations") == []
        learner.button("Revoke Notes").click()
        learner.button("Revoke token").click()
        expect(learner.page.get_by_role("dialog")).to_have_count(0)
        problem(program.get("/v1/books"), 401)

    learner.button("Sign out").click()
    learner.field("Name").fill("Learner 1")
    learner.field("Password").fill("not the password")
    learner.button("Sign in").click()
    expect(learner.page.get_by_role("alert")).to_contain_text("password")
    learner.field("Password").fill(PASSWORD)
    learner.button("Sign in").click()
    learner.sees("Three Lighthouses")

    admin = visit()
    admin.sign_in(route="admin/people")
    admin.button("Sign out everywhere: Learner 1").click()
    admin.button("Sign out").click()
    expect(admin.page.get_by_role("dialog")).to_have_count(0)
    learner.link("Three Lighthouses").click()
    expect(learner.button("Sign in")).to_be_visible()


def test_a_failed_load_names_its_cause_and_can_be_tried_again(small, visit):
    admin = visit()
    admin.page.route("**/v1/books?*", lambda route: route.abort(), times=1)
    admin.sign_in()
    expect(admin.page.get_by_role("alert")).to_contain_text("cannot be reached")
    admin.button("Try again").click()
    admin.sees("Three Lighthouses")
    admin.go("books/gone")
    admin.sees("This book is not on your shelf")


def test_the_api_reference_works_offline_as_whoever_is_signed_in(visit):
    admin = visit()
    admin.sign_in()
    admin.page.goto(f"{admin.url}/docs")
    operation = admin.page.locator(".opblock-delete", has=admin.page.locator("[data-path='/v1/me/data']"))
    # Swagger UI draws a long list only as it is scrolled.
    eventually(lambda: operation.count() or admin.page.mouse.wheel(0, 300), patience_s=30)
    operation.locator(".opblock-summary-control").click()
    admin.button("Try it out").click()
    admin.button("Execute").click()
    expect(operation.locator(".live-responses-table tbody .response-col_status")).to_have_text("204")


def test_inviting_another_does_not_keep_the_admin_role_and_a_role_can_be_changed(api, visit):
    admin = visit()
    admin.sign_in(route="admin/people")
    admin.button("Invite").click()
    admin.field("Name").fill("Admin 2")
    admin.choose("Admin")
    admin.button("Create link").click()
    admin.button("Invite another").click()
    admin.field("Name").fill("Learner 1")
    admin.button("Create link").click()
    admin.button("Done").click()
    admin.button("Change name or role: Admin 2").click()
    admin.choose("Teacher")
    admin.button("Save").click()
    admin.sees("Teacher ·")
    assert [user["role"] for user in api.json("/v1/users")] == ["admin", "teacher", "learner"]


def test_uploads_go_on_and_keep_their_results_while_the_admin_is_elsewhere(api, visit):
    admin, held = visit(), []
    admin.sign_in(route="admin/books")
    admin.sees("Drop books here")
    admin.page.route("**/v1/books", lambda route: held.append(route), times=1)
    admin.page.evaluate(DROP, [["small.pdf", list(books.SMALL)], ["empty.pdf", []]])
    admin.sees("empty.pdf")
    admin.link("People").click()
    expect(admin.button("Invite")).to_be_visible()
    with admin.page.expect_response(lambda response: response.status == 422):
        held[0].continue_()
    admin.page.get_by_role("link", name="Books", exact=True).click()
    admin.sees(problem(api.upload(b"", name="empty.pdf"), 422))
    admin.sees("Three Lighthouses")


@on_both_screens
def test_a_calibration_is_stopped_and_then_run_to_its_end(api, visit, gate, screen):
    admin = visit(**screen)
    admin.sign_in(route="admin/calibration")
    before = api.json("/v1/calibration")
    admin.sees(before["advice"][0])
    admin.choose("Full")
    gate.hold()
    admin.button("Measure again").click()
    admin.sees(re.compile(r"Measuring [\d,]+ tokens"))
    admin.audit()
    admin.button("Stop").click()
    admin.sees("was stopped. The earlier findings stand.")
    gate.release()
    assert api.json("/v1/calibration") == before

    admin.choose("Standard")
    admin.button("Measure again").click()
    expect(admin.page.locator(".facts")).to_contain_text("Standard")
    ending = f"has finished. The ceiling is {api.json('/v1/calibration')['ceiling_tokens']:,} tokens."
    expect(admin.page.get_by_role("status").filter(has_text="The standard measurement")).to_contain_text(
        ending
    )
    curve = admin.page.get_by_role("group", name="The curve").locator("tbody th")
    expect(curve).to_have_text([f"{point['tokens']:,}" for point in api.json("/v1/calibration")["curve"]])
    admin.audit()

from playwright.sync_api import expect

from tests.web.browsing import on_both_screens


@on_both_screens
def test_a_double_press_acts_once_except_on_an_arrow(api, small, visit, gate, screen):
    group = api.create("/v1/classes", name="Year 9")
    admin, changes = visit(**screen), []
    admin.sign_in(route="admin/calibration")
    admin.page.on("request", lambda sent: sent.method != "GET" and changes.append(sent.method))
    start, stop = admin.button("Measure again"), admin.button("Stop")
    gate.hold()
    admin.press_twice(start, expect(stop).to_be_visible)
    stop.focus()
    admin.page.keyboard.down("Enter")
    expect(start).to_be_focused()
    admin.page.keyboard.down("Enter")
    admin.page.keyboard.up("Enter")
    admin.page.keyboard.press("Enter")
    admin.press_twice(stop, expect(start).to_be_visible)
    gate.release()

    admin.go(f"classes/{group['id']}/members")
    link = admin.page.locator(".secret input")
    before = link.input_value()
    admin.press_twice(admin.button("Replace the link"), lambda: expect(link).not_to_have_value(before))
    admin.press_twice(admin.button("Rename the class"), expect(admin.field("Name")).to_be_focused)
    expect(admin.field("Name")).to_be_focused()
    assert changes == ["POST", "DELETE", "POST", "DELETE", "POST"]

    admin.go(f"books/{small['id']}")
    admin.pane("Book")
    admin.press_twice(admin.button("Next page"), lambda: expect(admin.field("Page")).to_have_value("2"))
    expect(admin.field("Page")).to_have_value("3")

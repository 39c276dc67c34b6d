from playwright.sync_api import expect

from tests import books
from tests.web.browsing import MARKUP, on_both_screens


@on_both_screens
def test_a_learner_shares_an_unhelpful_answer_and_an_admin_deals_with_it(api, small, visit, screen):
    learner, admin = visit(**screen), visit(**screen)
    learner.sign_in(api.create("/v1/users", name="Learner 1")["token"], route=f"books/{small['id']}")
    learner.pane("Tutor")
    learner.ask(books.question(2))
    learner.button("Not helpful").click()
    expect(learner.button("Share it with the admins")).to_be_in_viewport(ratio=0.9)
    learner.button("Share it with the admins").click()
    learner.sees("your name")
    learner.audit()
    learner.button("Cancel").click()
    admin.sign_in(route="admin/feedback")
    admin.sees("Nothing to look into")
    admin.audit()

    learner.button("Share it with the admins").click()
    learner.field("What was wrong? (optional)").fill(MARKUP)
    learner.button("Share").click()
    expect(learner.button("Stop sharing")).to_be_focused()
    learner.audit()
    admin.come_back()
    card, (item,) = admin.page.get_by_role("article"), api.json("/v1/feedback")["items"]
    for words in (books.question(2), "Three Lighthouses", "Learner 1", MARKUP, item["route"]["reason"][1:]):
        expect(card).to_contain_text(words)
    admin.audit()
    card.locator(".quote").first.click()
    expect(admin.field("Page")).to_have_value(item["citations"][0]["label"])
    admin.page.go_back()
    admin.button("Mark as dealt with").click()
    expect(admin.button("Open again")).to_be_focused()
    admin.choose("Dealt with")
    expect(admin.button("Open again")).to_be_visible()

    learner.page.reload()
    learner.pane("Tutor")
    learner.sees("They have dealt with it.")
    learner.button("Stop sharing").click()
    learner.sees("This answer is not shared.")
    admin.button("Open again").click()
    admin.sees("None dealt with")

    learner.button("Share it with the admins").click()
    learner.button("Share").click()
    learner.sees("Shared with the admins.")
    learner.go("account")
    learner.sees(books.question(2))
    learner.audit()
    learner.button(f"Stop sharing: {books.question(2)}").click()
    learner.sees("You share none.")
    assert api.json("/v1/feedback")["total"] == 0

"""A learner who has only a keyboard, and hears what a screen reader would be told."""

from playwright.sync_api import expect

from tests.skilled import Skilled
from tests.web import teaching
from tests.web.browsing import PHONE, on_both_screens
from tests.web.teaching import key_to, lesson_bar, reply_to

MOST_STOPS = 60
OVERHEAR = """() => {
    window.heard = [];
    const live = "[aria-live], [role=status], [role=alert]";
    new MutationObserver((changes) => {
        const regionOf = ({ target }) =>
            (target.closest ? target : target.parentElement)?.closest(live);
        const regions = [...new Set(changes.map(regionOf))];
        heard.push(...regions.filter((each) => each?.checkVisibility()).map((each) => each.textContent));
    }).observe(document.body, { subtree: true, childList: true, characterData: true });
}"""


def focus_of(learner):
    """It has not fallen to the top of the page, nor is it on something hidden."""
    focused = learner.page.locator(":focus")
    expect(focused).to_be_visible()
    return focused


def reach(learner, control, key="Tab"):
    control.wait_for()
    for _ in range(MOST_STOPS):
        if control.evaluate("control => control === document.activeElement"):
            return
        learner.page.keyboard.press(key)
    raise AssertionError(f"{key} does not lead to {control}")


def press(learner, name, key="Tab"):
    reach(learner, learner.button(name), key)
    learner.page.keyboard.press("Enter")
    focus_of(learner)


def to_pane(learner, name):
    if learner.page.viewport_size == PHONE:
        press(learner, name)


@on_both_screens
def test_reading_asking_a_lesson_and_practice_need_no_pointer(api, read, monkeypatch, screen):
    tutor = Skilled(monkeypatch)
    tutor.says = r"The **moon** pulls with $\frac{a}{2}$ of the force."
    learner = read(api.add(teaching.PDF), **screen)
    keys = learner.page.keyboard
    expect(learner.page.get_by_role("heading", level=1)).to_be_focused()
    learner.page.evaluate(OVERHEAR)

    press(learner, "Show as text")
    to_pane(learner, "Contents")
    press(learner, "Winds page 4", "Shift+Tab")
    expect(focus_of(learner)).to_have_text("Chapter 2")
    keys.press("ArrowRight")
    expect(learner.field("Page")).to_have_value("5")
    expect(learner.page.get_by_role("heading", name="2.2 In Practice")).to_be_visible()
    assert {"Page 4, Winds", "Page 5"} <= set(learner.page.evaluate("heard"))

    to_pane(learner, "Tutor")
    reach(learner, learner.field("Question"))
    keys.type("Why does the sea rise?")
    turn = reply_to(learner, lambda: keys.press("Enter"))
    expect(learner.page.get_by_role("status").filter(has_text="pulls")).to_have_count(1)
    [said] = [words for words in learner.page.evaluate("heard") if "moon" in words]
    assert said.startswith("The moon pulls with a / 2 of the force.")
    quote = turn.locator(".quote").first
    reach(learner, quote, "Shift+Tab")
    keys.press("Enter")
    expect(learner.page.locator("[data-start]:has(mark)").first).to_be_focused()
    learner.page.go_back()
    expect(quote).to_be_focused()

    press(learner, "New conversation", "Shift+Tab")
    step = reply_to(learner, lambda: press(learner, "Teach me this section"))
    reach(learner, learner.field("Your answer"))
    keys.type(key_to(step, tutor))
    reply_to(learner, lambda: keys.press("Enter"))
    expect(lesson_bar(learner).get_by_role("button")).to_be_focused()
    assert sum(words.startswith("Right.") for words in learner.page.evaluate("heard")) == 1
    learner.audit()

    reach(learner, learner.page.get_by_role("tab", name="Ask"), "Shift+Tab")
    for key in ("End", "ArrowLeft", "ArrowLeft"):
        keys.press(key)
    press(learner, "Start practice")
    expect(learner.page.locator(".exercise :focus")).to_have_count(1)
    press(learner, "I don’t know")
    expect(learner.button("Next")).to_be_focused()
    learner.audit()
    press(learner, "Finish later", "Shift+Tab")
    expect(learner.page.get_by_role("tabpanel", name="Practise")).to_be_focused()

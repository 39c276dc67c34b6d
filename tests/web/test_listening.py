"""A book and an answer are read aloud. `voices.js` stands in for the device's speech."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests import books
from tests.library.typesetting import epub
from tests.support import eventually
from tests.web.browsing import on_both_screens

TINTED = "[...(CSS.highlights.get('spoken') ?? [])].join()"
FRENCH = "Le phare de cette île est très haut, et on le voit de loin."
GERMAN = "Der Leuchtturm auf dieser Insel ist sehr hoch, und man sieht ihn schon von weitem."


@pytest.fixture
def listen(visit):
    def listen(book, **screen):
        listener = visit(**screen)
        listener.page.add_init_script(path=Path(__file__).with_name("voices.js"))
        listener.sign_in(route=f"books/{book['id']}")
        return listener

    return listen


def hears(listener, words, voice="Local English", rate=1):
    eventually(lambda: listener.page.evaluate("saying()") == (words and [words, voice, rate]))


def goes_on(listener, words, **how):
    listener.page.evaluate("finishSentence()")
    hears(listener, words, **how)


def test_a_printed_book_is_read_from_the_screen_by_a_local_voice_and_its_pages_turn(api, listen):
    tides = "\n".join(["Tides", "Winds drive the sea.", *books.FILLER])
    texts = [f"{tides}\nWinds\nThe air moves. It never rests.", None, "The rocks stay."]
    outline = [("Tides", 1, 1), ("Winds", 1, 1)]
    listener = listen(api.add(books.pdf(texts, outline=outline)))
    listener.page.locator(".entry-link", has_text="Winds").click()
    expect(listener.page.get_by_text("It never rests.")).to_be_in_viewport()
    listener.button("Read the book aloud").press("Enter")
    hears(listener, "Winds")
    goes_on(listener, "The air moves.")
    line = listener.page.locator(".text-layer span", has_text="The air moves.").bounding_box()
    tint = listener.page.locator(".highlight.spoken")
    eventually(lambda: abs(tint.bounding_box()["y"] - line["y"]) < line["height"] / 2)
    assert tint.bounding_box()["width"] < 0.6 * line["width"]
    listener.audit()

    listener.page.keyboard.press("Space")
    hears(listener, None)
    listener.field("Speed").select_option("1.5")
    listener.button("Next sentence").click()
    listener.button("Resume").click()
    hears(listener, "It never rests.", rate=1.5)
    goes_on(listener, "The rocks stay.", rate=1.5)
    expect(listener.page.locator("[data-page='3'] .spoken")).to_be_in_viewport()
    goes_on(listener, None)
    expect(listener.button("Read the book aloud")).to_be_focused()
    expect(tint).to_have_count(0)


@on_both_screens
def test_a_page_of_text_and_an_answer_are_followed_one_at_a_time_each_in_its_language(api, listen, screen):
    chapter = r"""<p>😀 Gulls cry.
        The <em>tide</em> is <span data-tex="\frac{a}{2}">$\frac{a}{2}$</span> high.</p>
        <table><tr><th>Port</th><th>Range</th></tr><tr><td>St. Ives</td><td>4</td></tr></table>"""
    book = api.add(epub([chapter]), name="tides.epub")
    listener = listen(book, **screen)
    listener.button("Read the book aloud").click()
    hears(listener, "😀 Gulls cry.")
    eventually(lambda: listener.page.evaluate(TINTED) == "😀 Gulls cry.")
    for words in ("The tide is a / 2 high.", "Port, Range", "St. Ives, 4"):
        goes_on(listener, words)
    assert listener.page.evaluate(TINTED) == "St. Ives4"
    listener.audit()

    answer = api.ask(book, "How high is the tide?") | {"sentences": []}
    listener.pane("Tutor")
    listener.play_back(answer | {"answer": f"{FRENCH} **Voilà** tout.", "language": "fr"})
    listener.ask("Pourquoi ?").get_by_role("button", name="Read the answer aloud").click()
    hears(listener, FRENCH, "Local French")
    expect(listener.button("Read the book aloud")).to_be_visible()
    goes_on(listener, "Voilà tout.", voice="Local French")
    assert listener.page.evaluate(TINTED) == "Voilà tout."
    listener.audit()
    listener.page.keyboard.press("Escape")
    hears(listener, None)
    assert not listener.page.evaluate(TINTED)

    listener.play_back(answer | {"answer": GERMAN, "language": "de"})
    listener.ask("Warum?").get_by_role("button", name="Read the answer aloud").click()
    expect(listener.page.get_by_role("alert")).to_contain_text("no voice of its own for German")
    hears(listener, None)
    listener.audit()

    listener.button("Read the book aloud").click()
    hears(listener, "😀 Gulls cry.")
    listener.link("Back to the shelf").click()
    hears(listener, None)

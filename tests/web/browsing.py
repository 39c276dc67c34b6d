"""A person at a browser, and what is checked wherever they go."""

import json
import time
from itertools import count
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support import ADMIN_TOKEN, PATIENCE_S

AXE = (Path(__file__).parent / "vendor/axe/axe.min.js").read_text(encoding="utf-8")
DESKTOP = {"width": 1360, "height": 860}
PHONE = {"width": 360, "height": 740}
PASSWORD = "three blue herons"
MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"

on_both_screens = pytest.mark.parametrize(
    "screen",
    [
        {"viewport": DESKTOP},
        {"viewport": PHONE, "color_scheme": "dark", "has_touch": True, "is_mobile": True},
    ],
    ids=["desktop", "phone"],
)

expect.set_options(timeout=PATIENCE_S * 250)


def token_of(client):
    return client.headers["Authorization"].removeprefix("Bearer ")


class Visitor:
    """`faults` gathers script errors, breaches of the content security policy and requests to other sites."""

    def __init__(self, context, url):
        self.url = url
        self.faults = []
        self.other_sites = ()
        self.page = context.new_page()
        self.page.set_default_timeout(PATIENCE_S * 250)
        self.page.on("pageerror", lambda error: self.faults.append(error.stack))
        self.page.on("console", self._hear)
        self.page.on("request", self._watch)

    def go(self, route=""):
        self.page.goto(f"{self.url}/#/{route}")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def link(self, name):
        return self.page.get_by_role("link", name=name)

    def field(self, label):
        return self.page.get_by_label(label, exact=True).filter(visible=True)

    def sees(self, text):
        expect(self.page.get_by_text(text).filter(visible=True).first).to_be_visible()

    def choose(self, option):
        self.page.get_by_role("radio", name=option).check()

    def tab(self, name):
        self.page.get_by_role("tab", name=name).click()

    def pane(self, name):
        """Brings one of the reader's panes to the front, if the screen shows only one."""
        if self.page.viewport_size == PHONE:
            self.page.get_by_role("navigation", name="Panes").get_by_role("button", name=name).click()

    def touch(self, *strokes):
        """Each is a finger's points. They are stamped 20 ms apart, however slow the machine is."""
        screen, stamps = self.page.context.new_cdp_session(self.page), count(time.time(), 0.02)
        for first, *rest in strokes:
            steps = [("touchStart", [first]), *(("touchMove", [point]) for point in rest), ("touchEnd", [])]
            for kind, points in steps:
                fingers = [{"x": x, "y": y} for x, y in points]
                screen.send(
                    "Input.dispatchTouchEvent",
                    {"type": kind, "touchPoints": fingers, "timestamp": next(stamps)},
                )

    def press_twice(self, control, between):
        """A double click or tap, whose second half comes once `between()` has seen what the first did."""
        control.scroll_into_view_if_needed()
        box = control.bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        screen, stamps = self.page.context.new_cdp_session(self.page), count(time.time(), 0.05)

        def press(number):
            if self.page.viewport_size == PHONE:
                for kind, fingers in (("touchStart", [{"x": x, "y": y}]), ("touchEnd", [])):
                    touch = {"type": kind, "touchPoints": fingers, "timestamp": next(stamps)}
                    screen.send("Input.dispatchTouchEvent", touch)
            else:
                self.page.mouse.move(x, y)
                self.page.mouse.down(click_count=number)
                self.page.mouse.up(click_count=number)

        press(1)
        between()
        press(2)

    def come_back(self):
        """As from another tab. A headless browser's are never hidden."""
        self.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")

    def upload(self, name, content):
        file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
        self.page.locator("[type=file]").set_input_files(file)

    def sign_in(self, token=ADMIN_TOKEN, route=""):
        """With no `route`, on the page that is asking for it."""
        if route is not None:
            self.go(route)
        self.button("Use a token instead").click()
        self.field("API token").fill(token)
        self.button("Sign in").click()
        expect(self.field("API token")).to_have_count(0)

    def ask(self, question):
        """Returns the new turn, as soon as it is shown."""
        box = self.field("Question").or_(self.field("Your answer"))
        box.fill(question)
        box.press("Enter")
        return self.page.locator(".turn").filter(has=self.page.locator("h2", has_text=question))

    def play_back(self, answer):
        """The tutor gives this reply to whatever is asked."""
        self.page.route(
            "**/ask", lambda route: route.fulfill(body=f"event: done\ndata: {json.dumps(answer)}\n\n")
        )

    def audit(self):
        """The page is accessible, fits its window, and has made no element of `MARKUP`."""
        expect(self.page.locator(".loading, .ghost")).to_have_count(0)
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(AXE)
        # Preloading copies the style sheets inline, which the content security policy forbids.
        found = self.page.evaluate("axe.run({resultTypes: ['violations'], preload: false})")["violations"]
        assert not [
            (each["id"], node["html"], node["failureSummary"]) for each in found for node in each["nodes"]
        ]
        assert self.page.evaluate("document.documentElement.scrollWidth") <= self.page.viewport_size["width"]
        assert not self.page.locator("img[src=x], b").count()

    def _hear(self, message):
        # The browser logs each refused request, which the pages expect and show.
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            self.faults.append(message.text)

    def _watch(self, request):
        if not request.url.startswith((self.url, *self.other_sites, "data:", "blob:")):
            self.faults.append(request.url)

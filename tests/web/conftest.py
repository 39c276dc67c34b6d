import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import sync_playwright

from tests.web.browsing import DESKTOP, Visitor


# Not for the whole session: while it runs, Playwright's event loop keeps other tests from starting their own.
@pytest.fixture(scope="package")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("The tests of the pages need `chromium` on PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def api(serve):
    """Calibration runs an event loop at the start, and Playwright's has this thread."""
    with ThreadPoolExecutor(1) as elsewhere:
        return elsewhere.submit(serve).result()


@pytest.fixture
def visit(browser, api):
    """Opens a browser with no cookies. The test fails if its visitor meets a fault."""
    visitors = []

    def visit(viewport=DESKTOP, color_scheme="light", **device):
        context = browser.new_context(
            viewport=viewport, color_scheme=color_scheme, reduced_motion="reduce", **device
        )
        visitors.append(Visitor(context, str(api.base_url).rstrip("/")))
        return visitors[-1]

    yield visit
    for visitor in visitors:
        visitor.page.context.close()
    assert not [fault for visitor in visitors for fault in visitor.faults]


@pytest.fixture
def read(visit):
    """Opens a book in the reader."""

    def read(book, **screen):
        visitor = visit(**screen)
        visitor.sign_in(route=f"books/{book['id']}")
        return visitor

    return read

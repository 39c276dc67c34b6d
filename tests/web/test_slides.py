from concurrent.futures import ThreadPoolExecutor

import pptx
import pytest
from playwright.sync_api import expect

from tests.library.decks import COMPARISON, add_slide, saved


@pytest.fixture
def api(serve, soffice):
    with ThreadPoolExecutor(1) as elsewhere:
        return elsewhere.submit(serve, libreoffice=soffice).result()


def test_a_slide_is_shown_as_it_looks_above_its_text(api, read):
    texts = ["Water wheels", "Overshot", "Needs a high fall", "Undershot", "Works on a flat river"]
    add_slide(deck := pptx.Presentation(), COMPARISON, *texts)
    reader = read(api.add(saved(deck), name="wheels.pptx"))
    page = reader.page.locator(".leaf article")
    expect(page.locator("img:first-child")).to_have_js_property("naturalWidth", 1400)
    expect(page.locator("h2, p")).to_contain_text(texts)
    reader.audit()

"""The main journey in the system's own Firefox, which Playwright cannot drive."""

import shutil

import pytest
from selenium import webdriver
from selenium.common import WebDriverException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from tests import books
from tests.support import ADMIN_TOKEN, PATIENCE_S
from tests.web.browsing import DESKTOP, PASSWORD

ON_TOP = """const {x, y, width, height} = arguments[0].getBoundingClientRect();
    return document.elementsFromPoint(x + width / 2, y + height / 2).includes(arguments[0].parentElement)"""
INKED = """const {width, height} = arguments[0];
    return arguments[0].getContext("2d").getImageData(0, 0, width, height).data.some(level => level < 128)"""


class Firefox(webdriver.Firefox):
    def once(self, check):
        return WebDriverWait(self, PATIENCE_S / 2, 0.1, [WebDriverException]).until(lambda _: check())

    def shown(self, path):
        return self.once(
            lambda: next(filter(lambda e: e.is_displayed(), self.find_elements(By.XPATH, path)), None)
        )

    def press(self, name):
        self.shown(
            f"//*[self::a or self::button or self::label][normalize-space()='{name}' or @aria-label='{name}']"
        ).click()

    def fill(self, label, text):
        field = self.shown(f"//*[@aria-label='{label}' or @id=//label[.='{label}']/@for]")
        field.send_keys(text)
        field.send_keys(Keys.ENTER)  # Sent together, the keys would leave the page no moment between them.

    def sees(self, text):
        self.once(lambda: text in self.find_element(By.TAG_NAME, "body").text)


@pytest.fixture
def firefox():
    program, driver = shutil.which("firefox-esr") or shutil.which("firefox"), shutil.which("geckodriver")
    if not (program and driver):
        pytest.skip("This test needs Firefox and `geckodriver` on PATH.")
    options = webdriver.FirefoxOptions()
    options.binary_location = program
    options.add_argument("-headless")
    with Firefox(options, webdriver.FirefoxService(driver)) as browser:
        browser.set_window_size(**DESKTOP)
        yield browser


def test_from_an_upload_to_a_highlighted_quote_and_its_telemetry(api, firefox, tmp_path):
    (file := tmp_path / "lights.pdf").write_bytes(books.book(3, title="Lights", first_number=11))
    firefox.get(str(api.base_url))
    firefox.press("Use a token instead")
    firefox.fill("API token", ADMIN_TOKEN)
    firefox.press("Add books")
    firefox.once(lambda: firefox.find_element(By.CSS_SELECTOR, "[type=file]")).send_keys(str(file))
    firefox.sees("of the ceiling")
    firefox.press("Choose who reads Lights")
    firefox.press("Every learner")
    firefox.press("Save")
    firefox.once(lambda: not api.json("/v1/books")[0]["restricted"])

    firefox.delete_all_cookies()
    firefox.get(f"{str(api.base_url).rstrip('/')}{api.create('/v1/invitations', name='Learner 1')['link']}")
    firefox.fill("Choose a password", PASSWORD)
    firefox.shown("//a[.//h2='Lights']").click()
    assert firefox.execute_script(INKED, firefox.shown("//*[@data-page='1']//canvas"))
    firefox.sees("Ready")

    firefox.fill("Question", books.question(3))
    firefox.press("Helpful")
    firefox.shown(f"//button[contains(., '{books.fact(3)}')]").click()
    highlight = firefox.shown("//*[@data-page='3']/*[@class='highlight']")
    firefox.once(lambda: firefox.execute_script(ON_TOP, highlight))
    assert firefox.shown("//input[@aria-label='Page']").get_property("value") == "13"

    line = firefox.shown(f"//*[@data-page='3']//span[contains(., '{books.island(3)}')]")
    ActionChains(firefox).double_click(line).perform()
    firefox.press("Ask about this")
    selected = firefox.shown("//*[@class='selected']/blockquote").text
    assert selected in books.page_text(3)
    ActionChains(firefox).double_click(firefox.shown("//button[@aria-label='Send']")).perform()
    firefox.once(lambda: len(firefox.find_elements(By.CLASS_NAME, "badge")) == 2)

    firefox.delete_all_cookies()
    firefox.get(f"{str(api.base_url).rstrip('/')}/#/admin/telemetry")
    firefox.refresh()
    firefox.press("Use a token instead")
    firefox.fill("API token", ADMIN_TOKEN)
    for figure in ("0 failed, 0 refused, 0 stopped", "1 up, 0 down"):
        firefox.sees(figure)

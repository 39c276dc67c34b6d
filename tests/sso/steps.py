"""What a browser does to sign in. Each returns the last response before the pages."""

from bs4 import BeautifulSoup

from app.accounts.service import add_user
from app.accounts.sign_in import invite
from app.accounts.tables import Role


def sign_in(browser, **query):
    return through_provider(browser, browser.get("/v1/oidc/login", params=query).headers["Location"])


def through_provider(browser, url):
    return _followed(browser, browser.get(browser.get(url).headers["Location"]))


def signed_launch(browser, school):
    form = BeautifulSoup(browser.get(school.login, follow_redirects=True).text, "lxml")
    return {field["name"]: field["value"] for field in form("input")}


def launch(browser, school):
    return _followed(browser, browser.post("/v1/lti/launch", data=signed_launch(browser, school)))


def answer(browser, page, *, link, origin=None):
    """Say whether the account that has one's address is one's own."""
    ticket = BeautifulSoup(page.text, "lxml").find("input", {"name": "ticket"})["value"]
    headers = {"Origin": origin or str(browser.base_url).rstrip("/")}
    return browser.post("/v1/sign-in/match", data={"ticket": ticket, "link": link}, headers=headers)


def user_of(browser):
    return browser.json("/v1/session")["user"]


def rostered(api, name, email):
    """The id and the invitation's code of an account as a roster makes it."""
    with api.services.core.database.session(exclusive="names") as session:
        user = add_user(session, name, Role.LEARNER, email)
        return user.id, invite(session, user).link.rpartition("/")[2]


def _followed(browser, response):
    while response.next_request and "#" not in response.headers["Location"]:
        response = browser.send(response.next_request)
    return response

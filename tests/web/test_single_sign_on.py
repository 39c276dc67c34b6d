"""What only a browser shows: which cookies cross sites, and what a frame allows."""

from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.sso import stand_in
from tests.support import eventually


@pytest.fixture
def school():
    with stand_in.started() as server:
        yield server


@pytest.fixture
def api(serve, school):
    with ThreadPoolExecutor(1) as elsewhere:
        return elsewhere.submit(serve, **school.settings, oidc_allowed_groups="pupils").result()


@pytest.fixture
def visitor(visit, school):
    visitor = visit()
    visitor.other_sites = (school.url,)
    return visitor


def in_the_course(visitor, school):
    visitor.page.goto(f"{school.url}/course?{urlencode({'tool': visitor.url + school.login})}")
    return visitor.page.frame_locator("iframe")


def test_the_provider_brings_a_person_back_to_the_page_that_they_wanted(visitor, school):
    school.claims = {"name": "Learner 1", "groups": ["pupils"]}
    visitor.go("classes")
    visitor.link("Sign in with your school account").click()
    visitor.sees("No classes yet")


def test_a_launch_opens_the_class_in_its_own_window_and_from_a_frame(visitor, school):
    school.launching("Learner 1")
    visitor.page.goto(visitor.url + school.login)
    expect(visitor.page.get_by_role("heading", name="Year 9")).to_be_visible()

    school.launching("Learner 2")
    with visitor.page.context.expect_page() as opened:
        in_the_course(visitor, school).get_by_role("button", name="Continue").click()
    expect(opened.value.get_by_role("link", name="Learner 2")).to_be_visible()


def test_a_teacher_picks_a_link_inside_the_platform_s_frame(visitor, school):
    school.linking("Teacher 1")
    frame = in_the_course(visitor, school)
    frame.get_by_role("button", name="Year 9 in Bookwarm").click()
    expect(frame.get_by_text("Link added")).to_be_visible()
    assert list(eventually(lambda: school.posted)) == ["JWT"]


def test_an_invited_teacher_takes_the_account_through_the_provider(api, visitor, school):
    visitor.page.goto(visitor.url + api.create("/v1/invitations", name="Tess", role="teacher")["link"])
    expect(visitor.button("Use your school account")).to_be_visible()
    visitor.audit()
    visitor.button("Use your school account").click()
    expect(visitor.link("Tess")).to_be_visible()


def test_a_learner_who_came_by_the_provider_links_their_course_to_that_account(api, visitor, school):
    school.claims = {"name": "Ada", "groups": ["pupils"], "email": "ada@s.example", "email_verified": True}
    visitor.page.goto(f"{visitor.url}/v1/oidc/login")
    expect(visitor.link("Ada")).to_be_visible()

    at_provider = school.claims
    school.launching("A. Lovelace", email="ada@s.example")
    frame = in_the_course(visitor, school)
    expect(frame.get_by_text("in a new window")).to_be_visible()
    expect(frame.get_by_role("button", name="Link them")).to_have_count(0)

    visitor.page.goto(visitor.url + school.login)
    expect(visitor.button("Link them")).to_be_visible()
    visitor.audit()
    school.claims = at_provider
    visitor.page.context.new_page().goto(f"{visitor.url}/v1/oidc/login")
    visitor.button("Link them").click()
    expect(visitor.page.get_by_role("heading", name="Year 9")).to_be_visible()
    assert [user["name"] for user in api.json("/v1/users")] == ["Ada", "admin"]

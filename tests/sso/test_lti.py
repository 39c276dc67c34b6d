import pytest
from bs4 import BeautifulSoup
from joserfc import jwt
from joserfc.jwk import KeySet

from tests.sso.stand_in import CLIENT_ID, DEEP, LTI, ROLE
from tests.sso.steps import launch, signed_launch, user_of
from tests.support import problem


def test_a_course_becomes_a_class_with_the_platform_s_roles(api, school, browser):
    school.launching("Learner 1", roles=[f"{ROLE}institution/person#Instructor", f"{ROLE}membership#Learner"])
    place = launch(browser, school).headers["Location"]
    assert browser.json("/v1/session")["user"]["role"] == "learner"
    school.launching("Teacher 1", "membership#Instructor", custom={"book_id": "abc", "page": "7"})
    assert launch(browser, school).headers["Location"] == "../../#/books/abc?page=7"

    (taught,) = browser.json("/v1/classes")
    assert (taught["name"], taught["teaches"], taught["learners"]) == ("Year 9", True, 1)
    assert place == f"../../#/classes/{taught['id']}"
    school.launching("Teacher 1")
    launch(browser, school)
    problem(browser.get(f"/v1/classes/{taught['id']}/progress"), 403)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"deployment_id": "3"}, "BOOKWARM_LTI_DEPLOYMENTS"),
        ({"version": "1.1"}, "`version`"),
        ({"resource_link": {}}, "`resource_link`"),
        ({"message_type": "LtiDeepLinkingRequest"}, "`deep_linking_settings`"),
    ],
)
def test_a_launch_that_is_not_as_set_up_makes_no_account(api, school, browser, change, cause):
    school.launching("Learner 1", **change)
    assert cause in launch(browser, school).text
    assert len(api.json("/v1/users")) == 1


def test_a_launch_works_once_and_without_its_cookie_only_after_a_click_on_our_own_page(api, school, browser):
    assert browser.get("/v1/lti/login", params={"iss": "https://other.example"}).status_code == 401
    school.launching("<b>Learner</b>")
    signed = signed_launch(browser, school)
    browser.cookies.clear()
    page = BeautifulSoup(browser.post("/v1/lti/launch", data=signed, follow_redirects=True).text, "lxml")
    assert page.strong.text == "<b>Learner</b>"
    assert "has been used" in browser.post("/v1/lti/launch", data=signed).text

    def confirm(origin):
        return browser.post(
            "/v1/lti/enter", data={"ticket": page.button["value"]}, headers={"Origin": origin}
        )

    here = str(api.base_url).rstrip("/")
    assert [confirm(origin).status_code for origin in (school.url, here, here)] == [403, 303, 401]


def test_a_deep_link_is_signed_with_the_published_key(api, school, browser, small):
    school.launching("Learner 1")
    launch(browser, school)
    school.linking("Learner 1", "membership#Learner")
    assert launch(browser, school).status_code == 403
    api.put(f"/v1/classes/{api.json('/v1/classes')[0]['id']}/books/{small['id']}", json={})
    school.linking("Teacher 1")
    form = BeautifulSoup(launch(browser, school).text, "lxml").form
    assert form["action"] == f"{school.url}/linked"

    keys = api.json("/v1/lti/keys")
    assert "d" not in keys["keys"][0]
    claims = jwt.decode(form("button")[1]["value"], KeySet.import_key_set(keys)).claims
    assert (claims["iss"], claims["aud"], claims[f"{DEEP}data"]) == (CLIENT_ID, school.platform, "kept")
    assert (claims[f"{LTI}message_type"], claims[f"{LTI}deployment_id"]) == ("LtiDeepLinkingResponse", "2")
    (item,) = claims[f"{DEEP}content_items"]
    assert (item["title"], item["custom"]) == ("Three Lighthouses", {"book_id": small["id"]})


TEST_USER = "http://purl.imsglobal.org/vocab/lti/system/person#TestUser"


@pytest.mark.parametrize(
    "roles",
    [
        [f"{ROLE}membership#Mentor", f"{ROLE}system/person#User"],
        [f"{ROLE}membership/Mentor#Tutor"],
        [f"{ROLE}membership#Learner", TEST_USER],
        [f"{ROLE}institution/person#Administrator", f"{ROLE}institution/person#Instructor"],
        [f"{ROLE}institution/person#Learner"],
        [],
    ],
)
def test_only_a_course_s_teachers_and_learners_get_an_account_or_a_place(api, school, browser, roles):
    school.launching("Visitor", roles=roles)
    refusal = launch(browser, school)
    assert (refusal.status_code, "teachers and learners of a course" in refusal.text) == (403, True)
    assert (len(api.json("/v1/users")), api.json("/v1/classes")) == (1, [])

    school.launching("Visitor", "membership#Instructor", context={"id": "their own"})
    launch(browser, school)
    school.launching("Visitor", roles=roles)
    assert launch(browser, school).headers["Location"] == "../../#/"
    assert [each["name"] for each in api.json("/v1/classes")] == ["Course"]


@pytest.mark.parametrize(
    ("roles", "role"),
    [
        (["Instructor", f"{ROLE}system/person#Administrator"], "teacher"),
        ([f"{ROLE}membership/Instructor#TeachingAssistant"], "teacher"),
        ([f"{ROLE}membership/Instructor#Grader", f"{ROLE}membership#Learner"], "teacher"),
        ([f"{ROLE}membership/Learner#Instructor"], "learner"),
        ([f"{ROLE}membership#Mentor", "Learner"], "learner"),
    ],
)
def test_a_role_counts_by_its_principal_part(school, browser, roles, role):
    school.launching("Someone", roles=roles)
    launch(browser, school)
    assert (user_of(browser)["role"], len(browser.json("/v1/classes"))) == (role, 1)


def test_a_platform_s_error_is_shown_as_its_own_but_only_for_a_launch_under_way(school, browser):
    school.error = {"error": "login_required", "error_description": "Must be <b>signed in</b>"}
    page = BeautifulSoup(launch(browser, school).text, "lxml").p.text
    assert "refused the sign-in (login_required: Must be <b>signed in</b>)" in page
    assert "login_required" not in browser.post("/v1/lti/launch", data=school.error).text

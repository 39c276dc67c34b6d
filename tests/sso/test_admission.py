"""Whom a provider's word lets in, and in what role. The claims are shaped as each provider documents them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.settings import Settings
from app.sso.admission import GOOGLE, arrival_of
from tests.sso.steps import rostered, sign_in, through_provider, user_of
from tests.support import Api, problem

STAFF_ID, OTHER_ID = "0f8fad5b-d9cb-469f-a165-70867728950e", "7c9e6679-7425-40de-944b-e07fc1f90ae7"
OVERAGE = {"_claim_names": {"groups": "src1"}, "_claim_sources": {"src1": {"endpoint": "unused"}}}


@pytest.fixture
def set_up(serve, school):
    """Returns an admin's client, and a function that signs a person in: their role, or the refusal."""

    def set_up(**settings):
        api = serve(**school.settings, **settings)

        def role_of(subject, **claims):
            school.claims = {"sub": subject} | claims
            with Api(api.base_url, None) as browser:
                response = sign_in(browser)
                return user_of(browser)["role"] if response.status_code == 303 else response.text

        return api, role_of

    return set_up


def test_someone_whom_only_the_provider_knows_gets_no_account(set_up):
    api, role_of = set_up()
    assert "has not been invited" in role_of("1", email="anyone@gmail.com", email_verified=True)
    assert len(api.json("/v1/users")) == 1
    rostered(api, "Ada", "ada@s.example")
    assert role_of("2", email="Ada@s.example", email_verified=True) == "learner"
    assert role_of("2") == "learner", "she is known from then on"
    assert len(api.json("/v1/users")) == 2


def test_a_teacher_group_admits_its_members_and_nobody_else(set_up):
    _, role_of = set_up(oidc_teacher_group="staff")
    assert role_of("1", groups=["staff"]) == "teacher"
    assert "has not been invited" in role_of("2", groups=["pupils"])


def test_an_absent_groups_claim_changes_nothing_and_an_empty_one_does(set_up):
    _, role_of = set_up(oidc_teacher_group="staff", oidc_allowed_groups="staff, pupils")
    assert role_of("1", groups=["staff"]) == "teacher"
    for silent in ({}, {"groups": None}, OVERAGE, {"groups": [OTHER_ID]}):
        assert role_of("1", **silent) == "teacher"
    assert role_of("1", groups=["pupils"]) == "learner"
    for outside in ([], ["alumni"]):
        assert "in no group that may" in role_of("1", groups=outside)

    assert "sent no `groups` claim" in role_of("2")
    assert "too many groups" in role_of("2", **OVERAGE)
    assert "sent groups as ids" in role_of("2", groups=[OTHER_ID])


def test_keycloak_s_paths_and_entra_s_ids_name_groups(set_up):
    _, role_of = set_up(oidc_teacher_group="staff", oidc_allowed_groups=f"staff,/pupils,{STAFF_ID.upper()}")
    assert role_of("1", groups=["/staff"]) == role_of("2", groups=["/staff/maths"]) == "teacher"
    assert role_of("3", groups=["/pupils/staff"]) == role_of("4", groups=[STAFF_ID]) == "learner"
    for outside in ("/staffroom", "/parents/staff", OTHER_ID):
        assert "in no group that may" in role_of("5", groups=[outside])


def test_a_domain_admits_those_whose_address_is_vouched_for(set_up):
    _, role_of = set_up(oidc_allowed_domains="S.example, @t.example", oidc_allowed_groups="staff")
    assert role_of("1", email="a@s.example", email_verified=True, groups=[]) == "learner"
    assert role_of("2", email="b@t.example", xms_edov=True) == "learner"
    assert "not confirmed" in role_of("3", email="c@s.example")
    for email in ("d@nots.example", "d@s.example.org", "s.example"):
        assert "has not been invited" in role_of("4", email=email, email_verified=True)


def test_google_vouches_for_a_school_s_address_only_with_its_domain():
    def arrival(email, **claims):
        claims |= {"iss": GOOGLE, "sub": "1", "email": email, "email_verified": True}
        found = arrival_of(claims, Settings(oidc_allowed_domains="s.example"))
        return found.refusal is None, found.person.email_trust

    assert arrival("ada@s.example", hd="s.example") == (True, "confirmed")
    assert arrival("ada@s.example") == (False, "none"), "a private account, opened with the school's address"
    assert arrival("ada@other.example", hd="other.example") == (False, "confirmed")
    assert arrival("ada@gmail.com") == (False, "confirmed")


_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text("ab/@, "),
    lambda inner: st.lists(inner) | st.dictionaries(st.just("groups"), inner),
)


@given(st.dictionaries(st.sampled_from(["groups", "email", "email_verified", "hd", "name", *OVERAGE]), _JSON))
def test_no_claim_admits_anyone_when_nobody_is_named(claims):
    arrival = arrival_of(claims | {"iss": "https://id.example", "sub": "1"}, Settings())
    assert arrival.refusal
    assert arrival.role is None


def test_the_admin_may_trust_addresses_of_which_a_provider_says_nothing(set_up):
    api, role_of = set_up(oidc_trust_email=True)
    rostered(api, "Ada", "ada@s.example")
    assert "has not been invited" in role_of("1", email="ada@s.example", email_verified=False)
    assert role_of("2", email="ada@s.example") == "learner"
    assert [user["signs_in_elsewhere"] for user in api.json("/v1/users")] == [True, False]


def test_an_invitation_is_taken_through_the_provider_once(api, school, browser):
    invitation = api.create("/v1/invitations", name="Tess", role="teacher")
    code = invitation["link"].rpartition("/")[2]
    problem(browser.post("/v1/invitations/provider", json={"code": "wrong"}), 404)
    first, second = (browser.create("/v1/invitations/provider", code=code)["url"] for _ in range(2))
    assert code not in first + api.stored()

    school.claims = {"sub": "tess", "name": "T. Okoro"}
    through_provider(browser, first)
    assert user_of(browser) == invitation["user"] | {"signs_in_elsewhere": True}
    school.claims = {"sub": "someone else"}
    assert "has been used" in through_provider(browser, second).text

    browser.cookies.clear()
    school.claims = {"sub": "tess", "name": "T. Okoro"}
    sign_in(browser)
    assert (user_of(browser)["name"], user_of(browser)["role"]) == ("Tess", "teacher")


def test_an_invitation_replaces_a_lost_password_and_outlasts_a_failed_try(api, school, browser):
    user_id, code = rostered(api, "Ada", None)
    browser.create("/v1/invitations/accept", code=code, password="long enough")
    code = api.create(f"/v1/users/{user_id}/invitation")["link"].rpartition("/")[2]

    with Api(api.base_url, None) as other:
        school.claims = {"sub": "a teacher", "groups": ["staff"]}
        sign_in(other)
        assert (
            through_provider(other, other.create("/v1/invitations/provider", code=code)["url"]).status_code
            == 409
        )
        school.claims = {"sub": "ada"}
        through_provider(other, other.create("/v1/invitations/provider", code=code)["url"])
        assert (user_of(other)["id"], user_of(other)["has_password"]) == (user_id, False)
    problem(browser.get("/v1/session"), 401)


@pytest.mark.parametrize(("sign_up", "status"), [("by_class_link", 303), ("off", 403)])
def test_a_class_s_link_admits_by_the_provider_whom_it_would_by_password(serve, school, sign_up, status):
    api = serve(**school.settings, sign_up=sign_up)
    page = api.create("/v1/classes", name="Year 9")["join_link"].removeprefix("/#/")
    with Api(api.base_url, None) as browser:
        assert sign_in(browser, to="enrol/wrong").status_code == 403
        assert sign_in(browser, to=page).status_code == status

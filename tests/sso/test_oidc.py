from base64 import b64encode, urlsafe_b64encode
from hashlib import sha256

import pytest
from joserfc.jwk import RSAKey
from pydantic import ValidationError

from tests.support import Api, problem


def sign_in(browser, **query):
    """Returns the callback's response."""
    to_provider = browser.get("/v1/oidc/login", params=query)
    return browser.get(browser.get(to_provider.headers["Location"]).headers["Location"])


def user_of(browser):
    return browser.json("/v1/session")["user"]


def test_a_person_keeps_one_account_and_the_provider_decides_their_role(school, browser):
    school.claims = {"name": "admin", "groups": ["staff"]}
    assert sign_in(browser, to="books/1?page=2").headers["Location"] == "../../#/books/1?page=2"
    first = user_of(browser)
    assert (first["name"], first["role"]) == ("admin 2", "teacher")
    school.claims = {"name": "Renamed", "groups": "pupils"}
    sign_in(browser)
    assert user_of(browser) == first | {"role": "learner"}


@pytest.mark.parametrize(
    "claims", [{"iss": "https://other.example"}, {"aud": "other"}, {"exp": 1}, {"nonce": "old"}, None]
)
def test_a_token_that_is_not_for_this_sign_in_is_refused(school, browser, claims):
    school.claims, school.key = claims or {}, school.key if claims else RSAKey.generate_key(2048)
    refusal = sign_in(browser)
    assert (refusal.status_code, "could not be verified" in refusal.text) == (401, True)
    problem(browser.get("/v1/session"), 401)


@pytest.mark.parametrize("method", ["client_secret_basic", "client_secret_post"])
def test_the_code_is_traded_with_its_verifier_and_the_secret_as_the_provider_takes_it(serve, school, method):
    school.metadata = {"token_endpoint_auth_methods_supported": [method]}
    with Api(serve(**school.settings | {"oidc_client_secret": "a+b:c"}).base_url, None) as browser:
        assert sign_in(browser).status_code == 303
    challenge = urlsafe_b64encode(sha256(school.posted.pop("code_verifier").encode()).digest()).decode()
    assert school.asked["code_challenge"] == challenge.rstrip("=")
    assert (school.asked["code_challenge_method"], school.asked["scope"].split()[0]) == ("S256", "openid")
    form = {
        "grant_type": "authorization_code",
        "code": "granted",
        "redirect_uri": school.asked["redirect_uri"],
    }
    expected = {
        "client_secret_basic": (f"Basic {b64encode(b'bookwarm:a%2Bb%3Ac').decode()}", form),
        "client_secret_post": (None, form | {"client_id": "bookwarm", "client_secret": "a+b:c"}),
    }
    assert (school.authorization, school.posted) == expected[method]


@pytest.mark.parametrize(
    ("status", "said"), [(400, "refused the sign-in (invalid_grant: Too late)"), (502, "did not answer")]
)
def test_a_code_that_brings_no_tokens_says_why(school, browser, status, said):
    school.refusal = status, {"error": "invalid_grant", "error_description": "Too late"}
    assert said in sign_in(browser).text
    problem(browser.get("/v1/session"), 401)


def test_user_info_is_needed_only_for_groups_that_the_token_lacks(school, browser):
    school.metadata = {"userinfo_endpoint": f"{school.url}/missing"}
    assert "did not answer" in sign_in(browser).text
    school.claims = {"groups": ["pupils"]}
    sign_in(browser)
    assert user_of(browser)["role"] == "learner"
    school.metadata, school.claims = {"userinfo_endpoint": f"{school.url}/userinfo"}, {}
    sign_in(browser)
    assert user_of(browser)["role"] == "teacher"


def test_a_callback_works_once_and_only_in_the_browser_that_began(api, browser):
    callback = browser.get(browser.get("/v1/oidc/login").headers["Location"]).headers["Location"]
    with Api(api.base_url, None) as other:
        assert "another browser" in other.get(callback).text
        other.cookies = browser.cookies
        assert browser.get(callback).status_code == 303
        assert "has been used" in other.get(callback).text


def test_a_verified_address_claims_a_roster_s_account_only_while_it_is_unused(api, school, browser):
    address = f"/v1/classes/{api.create('/v1/classes', name='Year 9')['id']}/roster"
    unused, used = api.post(address, files={"file": "Name,Email\nAda,a@s.example\nSam,s@s.example"}).json()
    browser.create("/v1/invitations/accept", code=used["link"].rpartition("/")[2], password="long enough")

    def account(subject, email, verified, **query):
        school.claims = {"sub": subject, "email": email, "email_verified": verified}
        sign_in(browser, **query)
        return user_of(browser)["id"]

    assert account("0", "other@s.example", False, link=True) == used["id"]
    assert account("1", "a@s.example", False) != unused["id"]
    assert account("2", "s@s.example", True) != used["id"]
    assert account("3", "A@s.example", True) == unused["id"]
    problem(browser.post("/v1/invitations/preview", json={"code": unused["link"].rpartition("/")[2]}), 404)
    assert account("4", "a@s.example", True) != unused["id"]


def test_only_the_allowed_groups_get_in(serve, school):
    with Api(serve(**school.settings, oidc_allowed_groups="staff, pupils").base_url, None) as browser:
        assert sign_in(browser).status_code == 403
        school.claims = {"groups": ["pupils"]}
        assert sign_in(browser).status_code == 303


def test_a_provider_that_is_down_or_half_set_up_is_named(school, browser, settings):
    school.shutdown()
    school.server_close()
    assert "did not answer" in browser.get("/v1/oidc/login").text
    with pytest.raises(ValidationError, match="BOOKWARM_OIDC_CLIENT_ID"):
        settings(oidc_issuer=school.url)

from base64 import b64encode, urlsafe_b64encode
from hashlib import sha256

import pytest
from joserfc.jwk import RSAKey
from pydantic import ValidationError

from tests.sso.steps import sign_in, user_of
from tests.support import Api, problem


def test_a_person_keeps_one_account_and_the_provider_decides_their_role(school, browser):
    school.claims = {"name": "admin", "groups": ["staff"]}
    assert sign_in(browser, to="books/1?page=2").headers["Location"] == "../../#/books/1?page=2"
    first = user_of(browser)
    assert (first["name"], first["role"]) == ("admin 2", "teacher")
    school.claims = {"name": "admin", "groups": "pupils"}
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
    school.claims = {"groups": ["staff"]}
    api = serve(**school.settings | {"oidc_client_secret": "a+b:c"}, oidc_teacher_group="staff")
    with Api(api.base_url, None) as browser:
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
    for group in ("staff", "pupils"):
        school.claims = {"groups": [group]}
        sign_in(browser)
    assert user_of(browser)["role"] == "learner"
    school.metadata, school.claims = {"userinfo_endpoint": f"{school.url}/userinfo"}, {}
    sign_in(browser)
    assert user_of(browser)["role"] == "teacher"


def test_a_callback_works_once_and_only_in_the_browser_that_began(api, school, browser):
    school.claims = {"groups": ["staff"]}
    callback = browser.get(browser.get("/v1/oidc/login").headers["Location"]).headers["Location"]
    with Api(api.base_url, None) as other:
        assert "another browser" in other.get(callback).text
        other.cookies = browser.cookies
        assert browser.get(callback).status_code == 303
        assert "has been used" in other.get(callback).text


def test_a_provider_s_error_is_shown_as_its_own(school, browser):
    school.error = {"error": "access_denied", "error_description": "Not assigned"}
    assert "refused the sign-in (access_denied: Not assigned)" in sign_in(browser).text


def test_a_provider_that_is_down_or_half_set_up_is_named(school, browser, settings):
    school.shutdown()
    school.server_close()
    assert "did not answer" in browser.get("/v1/oidc/login").text
    with pytest.raises(ValidationError, match="BOOKWARM_OIDC_CLIENT_ID"):
        settings(oidc_issuer=school.url)

import pytest

from tests.support import Api, problem

PASSWORD = "three blue herons"


@pytest.fixture
def browser(api):
    with Api(api.base_url, None) as browser:
        yield browser


def reset_link(api, name):
    return api.create(f"/v1/users/{name}/invitation")["link"].rpartition("/")[2]


def test_a_role_changes_at_once_but_not_the_built_in_admin_s(api):
    with api.learner("Learner 1") as user:
        problem(user.post("/v1/classes", json={"name": "Year 9"}), 403)
        api.patch("/v1/users/Learner 1", json={"role": "teacher"})
        user.create("/v1/classes", name="Year 9")
        assert "you are a teacher" in problem(user.get("/v1/users"), 403)
    problem(api.patch("/v1/users/admin", json={"role": "teacher"}), 409)


@pytest.mark.parametrize(
    ("name", "typed"), [("Émile O’Hara", "e\u0301mile o'hara"), ("Strauß-Ng", "STRAUSS‑NG")]
)
def test_names_are_compared_however_they_are_typed(api, browser, name, typed):
    api.create("/v1/users", name=name)
    problem(api.post("/v1/users", json={"name": typed}), 409)
    browser.create("/v1/invitations/accept", code=reset_link(api, name), password=PASSWORD)
    assert browser.create("/v1/session", name=typed, password=PASSWORD)["user"]["name"] == name


@pytest.mark.parametrize("end_tokens", [False, True])
def test_a_reset_lifts_a_lockout_and_offers_to_end_tokens(api, browser, end_tokens):
    with api.learner("Émile") as program:
        guesses = [browser.post("/v1/session", json={"name": "émile"}).status_code for _ in range(11)]
        assert guesses[-2:] == [401, 429]
        code = reset_link(api, "Émile")
        assert browser.create("/v1/invitations/preview", code=code)["tokens"] == 1
        browser.create("/v1/invitations/accept", code=code, password=PASSWORD, end_tokens=end_tokens)
        browser.create("/v1/session", name="Émile", password=PASSWORD)
        assert program.get("/v1/books").is_success != end_tokens


def test_every_token_has_a_name(api):
    with api.learner("Learner 1") as learner:
        learner.create("/v1/me/tokens")
        first, second = (token["name"] for token in learner.json("/v1/me/tokens"))
    assert (first, second[:10]) == ("Issued with the account", "Made on 20")


def test_signing_out_everywhere_spares_a_reset_link_and_signing_out_again_succeeds(api, browser):
    browser.create("/v1/session", token=api.create("/v1/users", name="Learner 1")["token"])
    code = reset_link(api, "Learner 1")
    api.delete("/v1/users/Learner 1/credentials")
    problem(browser.get("/v1/session"), 401)
    assert (browser.delete("/v1/session").status_code, dict(browser.cookies)) == (204, {})
    browser.create("/v1/invitations/accept", code=code, password=PASSWORD)

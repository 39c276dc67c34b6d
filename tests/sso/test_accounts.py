"""Which account a person gets, and what it is called."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from sqlalchemy import text
from typer.testing import CliRunner

from app.db import Database, database_url, now
from bookwarm.cli import cli
from tests.conftest import both_databases
from tests.sso.steps import answer, launch, rostered, sign_in, signed_launch, user_of
from tests.support import Api, problem

CONFIRMED = {"email_verified": True, "groups": ["staff"]}


@pytest.fixture
def other(api):
    with Api(api.base_url, None) as browser:
        yield browser


@pytest.fixture
def teacher(school, browser):
    school.claims = {"sub": "tess", "name": "Tess", "email": "tess@s.example"} | CONFIRMED
    sign_in(browser)
    return user_of(browser)


@pytest.fixture
def users(settings):
    def run(*arguments):
        result = CliRunner().invoke(
            cli, ["users", *arguments], env={"BOOKWARM_DATA_DIR": str(settings().data_dir)}
        )
        assert result.exit_code == 0, result.exception

    return run


@pytest.mark.parametrize("groups", [["staff"], ["pupils"]])
def test_a_launch_with_someone_else_s_address_does_not_get_their_account(
    api, school, browser, other, teacher, groups
):
    school.claims["groups"] = groups
    sign_in(browser)
    school.launching("Mallory", email="tess@s.example")
    asked = launch(other, school)
    problem(other.get("/v1/session"), 401)
    assert "Tess" not in asked.text
    assert "not signed in to that account" in answer(other, asked, link=True).text

    # Nor if its owner is led to that page, or to one that posts to it.
    assert "Link them" not in browser.get(asked.url).text
    assert answer(browser, asked, link=True).status_code == 401
    assert answer(other, asked, link=False, origin=school.url).status_code == 403

    assert answer(other, asked, link=False).status_code == 303
    assert user_of(other)["name"] == "Mallory"
    assert other.json("/v1/me/export")["user"]["email"] is None, "or a roster would find the wrong one"
    assert answer(other, asked, link=False).status_code == 401


def test_the_owner_of_an_address_links_a_launch_by_signing_in(api, school, browser, other, teacher):
    school.launching("Ms Okoro", "membership#Instructor", email="Tess@s.example")
    asked = launch(other, school)
    other.create("/v1/session", token=api.create("/v1/users", name="Last at this desk")["token"])
    assert "not signed in to that account" in answer(other, asked, link=True).text

    other.create("/v1/session", token=api.create(f"/v1/users/{teacher['id']}/token")["token"])
    assert "#/classes/" in answer(other, asked, link=True).headers["Location"]
    other.cookies.clear()
    launch(other, school)
    assert user_of(other) == teacher
    assert [each["teaches"] for each in browser.json("/v1/classes")] == [True]


def test_someone_who_came_by_a_course_links_the_provider_though_no_group_names_them(school, browser):
    school.launching("Ada", email="ada@s.example")
    launch(browser, school)
    first = user_of(browser)
    school.claims = {"sub": "ada", "email": "ada@s.example", "email_verified": True}
    asked = sign_in(browser)
    assert "separate account" not in asked.text
    assert answer(browser, asked, link=False).status_code == 403
    asked, at_provider = sign_in(browser), school.claims
    school.launching("Ada", email="ada@s.example")
    launch(browser, school)
    assert answer(browser, asked, link=True).status_code == 303
    browser.cookies.clear()
    school.claims = at_provider
    sign_in(browser)
    assert user_of(browser) == first


def test_an_address_typed_on_the_platform_gets_neither_its_owner_s_sign_in_nor_their_rosters(
    school, browser, other
):
    school.launching("Mallory", email="tess@s.example")
    launch(browser, school)
    other.cookies = browser.cookies  # Mallory's session is left open on a shared computer.
    school.claims = {"sub": "tess", "name": "Tess", "email": "tess@s.example"} | CONFIRMED
    asked = sign_in(browser)
    assert "not signed in to that account" in answer(browser, asked, link=True).text
    answer(browser, asked, link=False)
    assert [each.json("/v1/me/export")["user"]["email"] for each in (browser, other)] == [
        "tess@s.example",
        None,
    ]


def test_a_teacher_whose_course_s_class_is_in_the_bin_is_let_in_to_restore_it(school, browser, other):
    school.launching("Tess", "membership#Instructor")
    launch(browser, school)
    (own,) = browser.json("/v1/classes")
    headers = {"X-CSRF-Token": browser.json("/v1/session")["csrf_token"]}
    browser.delete(f"/v1/classes/{own['id']}", headers=headers).raise_for_status()
    school.launching("Ada")
    launch(other, school)
    assert (user_of(other)["name"], other.json("/v1/classes")) == ("Ada", [])
    school.launching("Ms Okoro", "membership#Instructor")
    assert launch(other, school).headers["Location"].endswith("#/bin")
    assert [each["id"] for each in other.json("/v1/bin")] == [own["id"]]


def test_an_address_claims_only_a_learner_s_account_that_nobody_has_used(api, school, browser):
    made = {
        name: rostered(api, name, f"{name}@s.example") for name in ("unused", "password", "token", "teacher")
    }
    browser.create("/v1/invitations/accept", code=made["password"][1], password="long enough")
    api.create("/v1/users/token/token")
    api.patch("/v1/users/teacher", json={"role": "teacher"})

    def account(subject, name, role="membership#Learner"):
        browser.cookies.clear()
        school.launching(subject, role, email=f"{name}@s.example")
        return user_of(browser)["id"] if launch(browser, school).status_code == 303 else None

    assert [account(name, name) for name in ("password", "token", "teacher")] == [None] * 3
    assert account("A parent", "unused", "membership#Mentor") is None
    assert account("Ada", "unused") == made["unused"][0]
    problem(browser.post("/v1/invitations/preview", json={"code": made["unused"][1]}), 404)
    assert account("Another Ada", "unused") not in (None, made["unused"][0])


def test_an_unconfirmed_address_neither_claims_an_account_nor_makes_a_second_unasked(api, school, browser):
    rostered(api, "Ada", "ada@s.example")
    school.claims = {"email": "ada@s.example", "groups": ["staff"]}
    assert "already has your address" in sign_in(browser).text
    assert [user["signs_in_elsewhere"] for user in api.json("/v1/users")] == [False, False]


def test_a_platform_does_not_change_an_address_and_a_provider_does(school, browser):
    def address():
        return browser.json("/v1/me/export")["user"]["email"]

    for email in ("ada@s.example", "head@s.example"):
        school.launching("Ada", email=email)
        launch(browser, school)
    assert address() == "ada@s.example"
    school.claims = {"email": "ada.king@s.example", "email_verified": True}
    sign_in(browser, link=True)
    assert address() == "ada.king@s.example"


@both_databases
def test_launches_at_once_make_one_account(api, school, browser):
    school.launching("Ada")
    forms = [signed_launch(browser, school) for _ in range(4)]
    with ThreadPoolExecutor(4) as pool:
        statuses = pool.map(lambda form: browser.post("/v1/lti/launch", data=form).status_code, forms)
    assert (list(statuses), len(api.json("/v1/users"))) == ([303] * 4, 2)


def test_a_name_follows_the_platform_s_and_an_admin_s_lasts_until_that_changes(api, school, browser):
    def named(name):
        school.launching("1")
        school.claims["name"] = name
        launch(browser, school)
        return user_of(browser)["name"]

    for taken in ("Learner", "Ana Silva"):
        api.create("/v1/users", name=taken)
    assert named(None) == "Learner 2"
    assert named("Ana Silva") == named("ana silva").title() == named(None).title() == "Ana Silva 2"
    api.patch(f"/v1/users/{user_of(browser)['id']}", json={"name": "Ana S. (9B)"}).raise_for_status()
    assert named("ana silva") == named(None) == named("ana silva") == "Ana S. (9B)"
    assert named("Ana Costa") == "Ana Costa"
    assert api.patch("/v1/users/ANA COSTA", json={"role": "learner"}).is_success


def test_a_name_that_goes_with_a_password_is_left_alone(api, school, browser):
    browser.create("/v1/invitations/accept", code=rostered(api, "Ada", None)[1], password="long enough")
    for name in ("Ada Byron", "Ada King"):
        school.claims = {"name": name}
        assert sign_in(browser, link=True).status_code == 303
    assert browser.create("/v1/session", name="Ada", password="long enough")["user"]["signs_in_elsewhere"]


def test_an_admin_renames_a_user(api, browser, users):
    user_id, code = rostered(api, "Learner 2", None)
    browser.create("/v1/invitations/accept", code=code, password="long enough")
    route = f"/v1/users/{user_id}"
    changed = api.patch(route, json={"name": " Zoë  Ng ", "role": "teacher"}).json()
    assert (changed["name"], changed["role"]) == ("Zoë Ng", "teacher")
    assert api.patch(route, json={"name": "ZOË NG"}).json()["role"] == "teacher"

    assert "already exists" in problem(api.patch(route, json={"name": "Admin", "role": "learner"}), 409)
    assert "built-in admin" in problem(api.patch("/v1/users/admin", json={"name": "Root"}), 409)
    for change in ({"name": " "}, {"name": "x" * 101}, {}):
        problem(api.patch(route, json=change), 422)
    with api.learner("Other", "teacher") as someone, Api(api.base_url, None) as stranger:
        assert [each.patch(route, json={"name": "X"}).status_code for each in (someone, stranger)] == [
            403,
            401,
        ]

    users("rename", "zoë ng", "Zoë Okoro")
    assert (
        browser.create("/v1/session", name="zoë okoro", password="long enough")["user"]["role"] == "teacher"
    )


def test_unlinking_shuts_out_whoever_was_linked(api, school, browser, users):
    user_id, _ = rostered(api, "Ada", "ada@s.example")
    school.launching("Mallory", email="ada@s.example")
    launch(browser, school)
    assert user_of(browser)["id"] == user_id
    users("unlink", "Ada")
    launch(browser, school)
    problem(browser.get("/v1/session"), 401)


@both_databases
def test_someone_linked_by_an_older_release_gets_in_and_keeps_an_admin_s_name(settings, serve, school):
    settings().data_dir.mkdir()
    with closing(Database(database_url(settings()))) as old:
        old.upgrade("0008")
        with old.engine.begin() as connection:
            for subject, name in (("1", "Learner 2"), ("2", "Ana Silva")):
                for statement in (
                    "INSERT INTO users (id, name, name_key, role, signs_in_elsewhere, created_at)"
                    " VALUES (:id, :name, :key, 'learner', true, :now)",
                    "INSERT INTO identities (issuer, subject, user_id) VALUES (:issuer, :id, :id)",
                ):
                    row = {"id": subject, "name": name, "key": name.lower(), "issuer": school.url}
                    connection.execute(text(statement), row | {"now": now().isoformat()})
    api = serve(**school.settings)
    api.patch("/v1/users/2", json={"name": "Ana (9B)"}).raise_for_status()
    with Api(api.base_url, None) as browser:
        for subject, sent, shown in (("1", "Sam Ng", "Sam Ng"), ("2", "Ana Silva", "Ana (9B)")):
            school.claims = {"sub": subject, "name": sent}
            sign_in(browser)
            assert (user_of(browser)["id"], user_of(browser)["name"]) == (subject, shown)

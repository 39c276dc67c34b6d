from contextlib import contextmanager

import pytest
from sqlmodel import update

from app.accounts.rates import Rates
from app.accounts.tables import Token
from app.db import now
from app.errors import TooManyRequestsError, UnauthenticatedError
from tests import books
from tests.support import ADMIN_TOKEN, Api, eventually, problem

PASSWORD = "caf\u00e9 au lait"


@contextmanager
def browser(api, route="/v1/session", **body):
    with Api(api.base_url, None) as client:
        client.begun = client.post(route, json=body).raise_for_status()
        client.headers["X-CSRF-Token"] = client.begun.json()["csrf_token"]
        yield client


def invite(api, name="Learner 1"):
    invitation = api.post("/v1/invitations", json={"name": name}).raise_for_status().json()
    return invitation["user"]["id"], invitation["link"].removeprefix("/#/join/")


def joined(api, code):
    return browser(api, "/v1/invitations/accept", code=code, password=PASSWORD)


def test_an_invitation_works_once_and_only_as_an_invitation(api):
    _, code = invite(api)
    with Api(api.base_url, code) as as_a_token:
        problem(as_a_token.get("/v1/books"), 401)
    assert api.create("/v1/invitations/preview", code=code) == {"name": "Learner 1", "tokens": 0}
    assert "between 8" in problem(
        api.post("/v1/invitations/accept", json={"code": code, "password": "x"}), 422
    )
    with joined(api, code) as learner:
        assert learner.json("/v1/session")["user"]["has_password"]
        assert {"HttpOnly", "SameSite=strict"} <= set(learner.begun.headers["set-cookie"].split("; "))
    again = api.post("/v1/invitations/accept", json={"code": code, "password": PASSWORD})
    assert "has been used" in problem(again, 404)
    with browser(api, name="learner 1 ", password="cafe\u0301 au lait") as learner:
        assert learner.get("/v1/books").headers["cache-control"] == "no-store"

    stored = api.stored()
    assert "$argon2id$" in stored
    assert not [secret for secret in (code, PASSWORD) if secret in stored]
    assert "argon2" not in api.get("/v1/users").text


def test_a_cookie_alone_changes_nothing(api):
    with joined(api, invite(api)[1]) as learner:
        assert learner.post("/v1/me/tokens", json={}).status_code == 201
        for forged in ("", "guess", "caf\u00e9".encode()):
            assert "X-CSRF-Token" in problem(
                learner.delete("/v1/me/data", headers={"X-CSRF-Token": forged}), 403
            )
    as_a_form = api.post(
        "/v1/session", content=f'{{"token": "{ADMIN_TOKEN}"}}', headers={"Content-Type": "text/plain"}
    )
    problem(as_a_form, 422)


def test_a_session_ends_on_signing_out_on_a_new_password_on_revoking_and_with_age(api):
    user_id, code = invite(api)
    with joined(api, code) as first, browser(api, name="Learner 1", password=PASSWORD) as second:
        assert "current password" in problem(first.put("/v1/me/password", json={"new": "a new phrase"}), 403)
        first.put("/v1/me/password", json={"current": PASSWORD, "new": "a new phrase"}).raise_for_status()
        assert [each.get("/v1/books").status_code for each in (first, second)] == [200, 401]
        cookies = dict(first.cookies)
        first.delete("/v1/session")
        first.cookies.update(cookies)
        problem(first.get("/v1/books"), 401)
    with browser(api, name="Learner 1", password="a new phrase") as third:
        api.delete(f"/v1/users/{user_id}/credentials")
        problem(third.get("/v1/books"), 401)
    with browser(api, token=ADMIN_TOKEN) as admin:
        code = invite(admin, "Learner 2")[1]
        with api.services.core.database.session() as session:
            session.exec(update(Token).where(Token.kind != "api").values(expires_at=now()))
        problem(admin.get("/v1/books"), 401)
        problem(api.post("/v1/invitations/preview", json={"code": code}), 404)


def test_revoking_a_token_ends_the_session_that_it_began(api):
    made = api.post("/v1/me/tokens", json={"name": "Chat"}).json()
    assert [token["name"] for token in api.json("/v1/me/tokens")] == ["Chat"]
    with browser(api, token=made["token"]) as session, Api(api.base_url, made["token"]) as program:
        api.delete(f"/v1/me/tokens/{made['id']}").raise_for_status()
        assert [each.get("/v1/books").status_code for each in (session, program)] == [401, 401]


def test_guessing_is_limited_without_telling_who_exists(api):
    with joined(api, invite(api)[1]):
        pass
    known, unknown = ({"name": name, "password": "a guess"} for name in ("Learner 1", "Nobody"))
    assert len({problem(api.post("/v1/session", json=body), 401) for body in [unknown, *[known] * 10]}) == 1
    refused = api.post("/v1/session", json={"name": "LEARNER 1", "password": PASSWORD})
    assert "too many" in problem(refused, 429)
    assert 0 < int(refused.headers["retry-after"]) <= 300


def test_one_persons_guesses_do_not_lock_out_a_class():
    rates = Rates(60, None)

    def guess(name, address):
        with rates.guessing(name, address):
            raise UnauthenticatedError

    for error in [UnauthenticatedError] * 10 + [TooManyRequestsError] * 400:
        with pytest.raises(error):
            guess("a", "school")
    for name, address in (("b", "school"), ("a", "home")):
        with pytest.raises(UnauthenticatedError):
            guess(name, address)


def test_a_learner_may_ask_only_so_often(serve):
    api = serve(questions_per_minute=2)
    book = api.add(books.SMALL)
    with api.learner("eager") as eager, api.learner("other") as other:
        replies = [who.try_ask(book, "Why?") for who in (eager, eager, eager, other, api, api, api)]
    assert [reply.status_code for reply in replies] == [200, 200, 429, 200, 200, 200, 200]
    assert 0 < int(replies[2].headers["retry-after"]) <= 60


def test_a_full_queue_refuses_before_the_stream_begins(serve, request):
    api = serve(max_questions=2, max_questions_each=1)
    book, gate = api.add(books.SMALL), request.getfixturevalue("gate")
    gate.hold()
    with api.learner("a") as a, api.learner("b") as b:
        held = [who.events(book, books.question(1)) for who in (a, b)]
        assert [next(events)[0] for events in held] == ["route", "route"]
        for who, status in ((a, 429), (api, 503)):
            refused = who.try_ask(book, "Why?", stream=True)
            problem(refused, status)
            assert int(refused.headers["retry-after"]) >= 1
        gate.release()
        assert [list(events)[-1][0] for events in held] == ["done", "done"]
        assert eventually(lambda: a.try_ask(book, "Why?").is_success)


def test_only_the_named_sites_may_call_and_never_with_cookies(serve):
    api = serve(cors_origins="https://School.example/, https://other.example")

    def preflight(origin):
        asked = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "authorization"}
        return api.options("/v1/books", headers={"Origin": origin, **asked}).headers

    assert preflight("https://school.example")["access-control-allow-origin"] == "https://school.example"
    assert "access-control-allow-credentials" not in preflight("https://school.example")
    assert "access-control-allow-origin" not in preflight("https://elsewhere.example")

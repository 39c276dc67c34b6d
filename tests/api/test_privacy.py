"""Who sees a new book, what admins learn of learners, and what goes with an account."""

from datetime import datetime, timedelta

import pytest

from app.db import now
from app.telemetry.tables import RequestRecord
from tests import books, primer
from tests.conftest import both_databases
from tests.support import problem

OUTSIDE = "Zzz qqq?"


def user_id(api, name):
    return api.services.core.accounts.find(name).id


def test_a_new_book_is_private_until_it_is_shared(api):
    file = {"file": ("book.pdf", books.SMALL)}
    with api.learner("Learner 1") as learner:
        book = api.settled(api.post("/v1/books", files=file).json()["id"])
        assert (book["restricted"], learner.json("/v1/books")) == (True, [])
        problem(learner.get(f"/v1/books/{book['id']}/file"), 404)
        assert api.post("/v1/books", files=file, data={"restricted": "false"}).json()["restricted"] is False
        assert api.post("/v1/books", files=file).json()["restricted"] is False
        assert learner.get(f"/v1/books/{book['id']}/file").content == books.SMALL


def test_an_admin_cannot_share_a_learner_s_book(serve):
    api = serve(learner_upload_mb=1)
    with api.learner("Learner 1") as owner, api.learner("Learner 2") as other:
        access = f"/v1/books/{owner.add(books.SMALL)['id']}/access"
        for audience in (
            {"restricted": False},
            {"restricted": True, "user_ids": [user_id(api, "Learner 2")]},
        ):
            assert "learner's own" in problem(api.put(access, json=audience), 403)
        assert other.json("/v1/books") == []


@both_databases
def test_nothing_tells_an_admin_who_asked_an_unanswered_question(serve, monkeypatch):
    api = serve(learner_upload_mb=1)
    book = api.add(books.SMALL)
    with api.learner("Learner 1") as learner:
        answered = learner.ask(api.add(books.MEDIUM), books.question(1))
        beside = learner.ask(book, books.question(1))
        monkeypatch.setattr("app.retrieval.search.PassageSearch._hits", lambda *_, **__: [])
        unanswered = learner.ask(book, OUTSIDE)
        assert (answered["found"], unanswered["found"]) == (True, False)
        assert not learner.ask(learner.add(primer.PDF), OUTSIDE)["found"]
        assert learner.put(f"/v1/answers/{unanswered['id']}/rating", json={"rating": "down"}).is_success
    own_id, row = user_id(api, "Learner 1"), api.json(f"/v1/telemetry/requests/{unanswered['id']}")
    assert row["user_id"] == api.json(f"/v1/telemetry/requests/{beside['id']}")["user_id"] == ""
    assert [each["user_name"] for each in api.records()] == [None, None, None, "Learner 1"]
    assert [each["id"] for each in api.records(user_id=own_id)] == [answered["id"]]
    assert api.json("/v1/telemetry/summary", user_id=own_id)["count"] == 1
    sheet = api.get("/v1/telemetry/requests.csv").text
    assert (sheet.count("Learner 1"), sheet.count(own_id)) == (1, 1)

    asked_at = datetime.fromisoformat(row["created_at"])
    midnight = asked_at.replace(hour=0, minute=0, second=0, microsecond=0)
    (listed,) = api.json("/v1/telemetry/unanswered")
    assert (listed["book_id"], datetime.fromisoformat(listed["last_asked_at"])) == (book["id"], midnight)
    assert api.json("/v1/telemetry/unanswered", since=now().isoformat()) == [listed]
    assert api.json("/v1/telemetry/unanswered", until=asked_at.isoformat()) == [listed]
    assert api.json("/v1/telemetry/unanswered", until=midnight.isoformat()) == []
    assert api.json("/v1/telemetry/unanswered", since=(midnight + timedelta(days=1)).isoformat()) == []


@both_databases
def test_a_removed_user_s_id_is_on_no_request_row(api, small):
    with api.learner("Learner 1") as learner:
        learner.ask(small, books.question(1))
    removed = user_id(api, "Learner 1")
    api.delete(f"/v1/users/{removed}").raise_for_status()
    api.services.telemetry.record(RequestRecord(user_id=removed, book_id=small["id"], model="still writing"))
    assert [each["user_id"] for each in api.records()] == ["", ""]


@pytest.mark.parametrize(("role", "deleted"), [("teacher", []), ("learner", ["Private"])])
def test_removing_a_former_teacher_takes_nobody_else_s_work_and_says_what_it_takes(api, role, deleted):
    with api.learner("Teacher 1", "teacher") as teacher, api.learner("Learner 1") as learner:
        teacher.create("/v1/classes", name="Year 9")
        teacher.add(books.SMALL, title="Private")
        teacher.add(books.MEDIUM, title="Open", restricted=False)
        once_open = f"/v1/books/{teacher.add(primer.PDF, title='Once open', restricted=False)['id']}"
        note = learner.create(f"{once_open}/notes", selection={"text": "Kneading builds gluten"})
        teacher.put(f"{once_open}/access", json={"restricted": True}).raise_for_status()

        address = f"/v1/users/{user_id(api, 'Teacher 1')}"
        api.patch(address, json={"role": role}).raise_for_status()
        kept = [title for title in ("Private", "Open", "Once open") if title not in deleted]
        assert api.json(f"{address}/losses") == {
            "books_deleted": deleted,
            "books_kept": kept,
            "classes_left": ["Year 9"],
        }
        api.delete(address).raise_for_status()
        assert [book["title"] for book in api.json("/v1/books")] == kept[::-1]
        assert [book["title"] for book in learner.json("/v1/books")] == ["Open"]
        api.put(f"{once_open}/access", json={"restricted": False}).raise_for_status()
        assert learner.json(f"{once_open}/notes") == [note]

"""An admin reads an answer only while its learner shares it."""

from datetime import timedelta

import pytest

from app.db import now
from tests import books
from tests.support import problem

COMMENT = "The keeper is on another page."


@pytest.fixture
def learner(api):
    with api.learner("Learner 1") as learner:
        yield learner


def rate(learner, answer, rating):
    learner.put(f"/v1/answers/{answer['id']}/rating", json={"rating": rating}).raise_for_status()


def share(learner, answer, comment=COMMENT):
    return learner.put(f"/v1/answers/{answer['id']}/feedback", json={"comment": comment})


def shared_answer(learner, book):
    answer = learner.ask(book, books.question(1))
    rate(learner, answer, "down")
    share(learner, answer).raise_for_status()
    return answer


def listed(api, **filters):
    page = api.json("/v1/feedback", **filters)
    assert page["total"] == len(page["items"])
    return [item["id"] for item in page["items"]]


def test_just_the_shared_turn_is_shown_and_can_be_dealt_with(api, small, learner):
    private = learner.ask(small, "A private question about the keeper?")
    selection = {"text": books.fact(2), "page": 2}
    answer = learner.ask(small, "Why?", selection=selection, conversation_id=private["conversation_id"])
    address = f"/v1/feedback/{answer['id']}"
    assert "rated `down`" in problem(share(learner, answer), 409)
    for each in (private, answer):
        rate(learner, each, "down")
    assert listed(api) == []
    problem(api.patch(address, json={"resolved": True}), 404)
    problem(share(api, answer), 404)
    problem(share(learner, answer, "x" * 1001), 422)

    share(learner, answer).raise_for_status()
    (item,) = api.json("/v1/feedback")["items"]
    assert item == {
        **{name: answer[name] for name in ("id", "answer", "citations", "scope", "route")},
        "book_id": small["id"],
        "book_title": small["title"],
        "user_name": "Learner 1",
        "question": "Why?",
        "selection": books.fact(2),
        "comment": COMMENT,
        "shared_at": item["shared_at"],
        "resolved_at": None,
    }
    assert learner.json("/v1/me/feedback", answer_id=private["id"]) == api.json("/v1/me/feedback") == []
    assert [each["comment"] for each in learner.json("/v1/me/export")["shared_answers"]] == [COMMENT]

    later = shared_answer(learner, small)
    assert (listed(api), listed(api, book_id="another")) == ([later["id"], answer["id"]], [])
    assert api.json("/v1/feedback", limit=1, offset=1) == {"items": [item], "total": 2}
    api.patch(address, json={"resolved": True}).raise_for_status()
    share(learner, answer).raise_for_status()
    assert (listed(api, resolved=False), listed(api, resolved=True)) == ([later["id"]], [answer["id"]])
    assert learner.json("/v1/me/feedback", answer_id=answer["id"])[0]["resolved_at"]
    share(learner, answer, "And the year is wrong.").raise_for_status()
    assert listed(api, resolved=False) == [answer["id"], later["id"]]


def test_each_way_of_ending_it_leaves_no_comment_behind(api, small, learner):
    user = f"/v1/users/{api.services.core.accounts.find('Learner 1').id}"
    endings = {
        "withdrawn": lambda answer: learner.delete(f"/v1/answers/{answer['id']}/feedback"),
        "rated again": lambda answer: [rate(learner, answer, rating) for rating in (None, "down")],
        "conversation erased": lambda answer: (
            learner.delete(f"/v1/conversations/{answer['conversation_id']}"),
            rate(learner, answer, "up"),
        ),
        "expired": lambda _: api.services.telemetry.expire(now() + timedelta(hours=1)),
        "data erased": lambda _: learner.delete("/v1/me/data"),
        "user removed": lambda _: api.delete(user),
    }
    for name, end in endings.items():
        answer = shared_answer(learner, small)
        assert listed(api) == [answer["id"]], name
        end(answer)
        assert listed(api) == [], name
        with api.services.core.database.session() as session:
            assert not session.connection().exec_driver_sql("SELECT * FROM shared_answers").all(), name


def test_it_follows_its_book_through_the_bin(api, small, learner):
    kept, withdrawn = shared_answer(learner, small), shared_answer(learner, small)
    api.delete(f"/v1/books/{small['id']}").raise_for_status()
    assert listed(api) == learner.json("/v1/me/feedback") == []
    problem(api.patch(f"/v1/feedback/{kept['id']}", json={"resolved": True}), 404)
    learner.delete(f"/v1/answers/{withdrawn['id']}/feedback").raise_for_status()
    api.post(f"/v1/bin/{small['id']}/restore").raise_for_status()
    assert listed(api) == [kept["id"]]
    api.delete_for_good(small)
    assert learner.json("/v1/me/export")["shared_answers"] == []

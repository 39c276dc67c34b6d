"""Exam replies and reading places are saved as they come, and a late save undoes no newer one."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta, timezone

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from app.practice.attempts import Attempts
from tests import primer
from tests.primer import answer_to
from tests.support import PATIENCE_S, Api, problem


@pytest.fixture
def exam(api):
    return api.create(f"/v1/books/{api.add(primer.PDF)['id']}/exams", sections=[1], count=3)


def ago(minutes, zone=UTC):
    return (datetime.now(zone) - timedelta(minutes=minutes)).isoformat()


def save(api, exam, number, reply, **more):
    return api.put(f"/v1/exams/{exam['id']}/replies/{number}", json={"reply": reply, **more})


def hand_in(api, exam, **body):
    return api.post(f"/v1/exams/{exam['id']}/replies", json=body)


def replies(api, exam):
    return [question["reply"] for question in api.json(f"/v1/exams/{exam['id']}")["questions"]]


def while_marking(monkeypatch, act):
    """`act` gets the reply and its feedback, and may change that."""
    feedback = Attempts.feedback

    async def interrupted(attempts, user_id, book_id, answered):
        given = await feedback(attempts, user_id, book_id, answered)
        for (_, reply), each in zip(answered, given, strict=True):
            await asyncio.to_thread(act, reply, each)
        return given

    monkeypatch.setattr(Attempts, "feedback", interrupted)


def choice_of(exam):
    """The number of its multiple-choice question, and the right option."""
    number, question = next((n, q) for n, q in enumerate(exam["questions"], 1) if q["options"])
    return number, answer_to(question["prompt"])


def test_saved_replies_are_not_marked_until_they_are_handed_in(api, exam):
    number, right = choice_of(exam)
    assert save(api, exam, number, right).status_code == 204
    [saved] = api.json("/v1/exams")
    assert saved["questions"][number - 1]["reply"] == right
    assert [question["marking"] for question in saved["questions"]] == [None] * 3
    assert (saved["score"], saved["out_of"], api.json("/v1/practice")) == (None, None, [])
    assert right in str(api.json("/v1/me/export")["exams"][0]["questions"][number - 1]["reply"])

    marked = hand_in(api, exam).json()
    assert (marked["score"], marked["out_of"], marked["unmarked"]) == (1, 3, 0)
    assert "handed in" in problem(save(api, exam, number, "too late"), 409)
    assert api.json(f"/v1/exams/{exam['id']}") == marked


def test_replies_that_come_with_the_hand_in_replace_the_saved_ones(api, exam):
    save(api, exam, 1, "a first thought").raise_for_status()
    hand_in(api, exam, replies=["", "b", "c"]).raise_for_status()
    assert replies(api, exam) == ["", "b", "c"]


def test_bad_saves_and_other_people_s_are_refused_and_change_nothing(api, exam):
    save(api, exam, 1, "mine").raise_for_status()
    for number in (0, -1, 4):
        assert "from 1 to 3" in problem(save(api, exam, number, "x"), 422)
    problem(save(api, exam, 1, "x" * 1001), 422)
    assert "timezone" in problem(save(api, exam, 1, "x", at="2031-01-01T09:00:00"), 422)
    for caller, status in ((api.learner("Learner 1"), 404), (Api(api.base_url, token=None), 401)):
        with caller:
            problem(save(caller, exam, 1, "theirs"), status)
            problem(caller.get(f"/v1/exams/{exam['id']}"), status)
    assert replies(api, exam) == ["mine", None, None]


def test_the_latest_save_stays_in_whatever_order_they_arrive(api, exam):
    zones = st.integers(-12, 14).map(lambda hours: timezone(timedelta(hours=hours)))
    rounds = iter(range(10_000, 0, -10))
    place = f"/v1/books/{exam['book_id']}/place"

    @settings(max_examples=12, suppress_health_check=list(HealthCheck))
    @given(st.permutations([1, 2, 3]), st.lists(zones, min_size=3, max_size=3))
    def check(order, in_zones):
        began, latest = next(rounds), 0
        for step, zone in zip(order, in_zones, strict=True):
            at, latest = ago(began - step, zone), max(latest, step)
            save(api, exam, 2, str(step), at=at).raise_for_status()
            api.put(place, json={"page": step, "at": at}).raise_for_status()
            assert (replies(api, exam)[1], api.json("/v1/me/places")[0]["page"]) == (str(latest), latest)

    check()


@pytest.mark.parametrize("at", ["9999-12-31T23:59:59-12:00", "0001-01-01T00:00:00+14:00"])
def test_a_clock_that_is_far_out_shuts_out_no_later_save(api, exam, at):
    place = f"/v1/books/{exam['book_id']}/place"
    for page, when in ((2, {"at": at}), (3, {})):
        save(api, exam, 1, str(page), **when).raise_for_status()
        api.put(place, json={"page": page, **when}).raise_for_status()
        assert (replies(api, exam)[0], api.json("/v1/me/places")[0]["page"]) == (str(page), page)


def test_saves_to_different_questions_at_once_are_all_kept(api, exam):
    with ThreadPoolExecutor(3) as pool:
        for round_ in range(10):
            wanted = [f"{round_}.{number}" for number in (1, 2, 3)]
            list(pool.map(lambda number, reply: save(api, exam, number, reply), (1, 2, 3), wanted))
            assert replies(api, exam) == wanted


def test_handing_in_twice_at_once_records_one_attempt(api, exam, monkeypatch):
    both_marking = threading.Barrier(2, timeout=PATIENCE_S)
    while_marking(monkeypatch, lambda *_: both_marking.wait())
    with ThreadPoolExecutor(2) as pool:
        statuses = pool.map(lambda _: hand_in(api, exam, replies=[""] * 3).status_code, range(2))
    assert sorted(statuses) == [200, 409]
    assert [exercise["attempts"] for exercise in api.json("/v1/practice")] == [1] * 3


def test_a_reply_that_is_saved_during_the_marking_counts(api, exam, monkeypatch):
    number, right = choice_of(exam)
    while_marking(monkeypatch, lambda *_: save(api, exam, number, right).raise_for_status())
    assert hand_in(api, exam).json()["score"] == 1
    assert [exercise["attempts"] for exercise in api.json("/v1/practice")] == [1] * 3


def test_a_reply_that_could_not_be_checked_counts_neither_way(api, exam):
    number, right = choice_of(exam)
    sent = ["hard to say", ""]
    sent.insert(number - 1, right)
    marked = hand_in(api, exam, replies=sent).json()
    assert (marked["score"], marked["out_of"], marked["unmarked"]) == (1, 2, 1)
    assert sum(exercise["misses"] for exercise in api.json("/v1/practice")) == 1

"""Practice and exams, marked by a decoder whose judgement is known."""

import asyncio

import pytest

from app.assembly import services
from app.decoders.skills import Prompter
from app.errors import BusyError, DecoderError, UnreachableError
from tests import primer
from tests.marking.judge import Judge
from tests.support import Api, problem

OWN_WORDS, MISTAKE, DOUBTFUL = "the bubbly goo", "the floury board", "hard to say"


@pytest.fixture
def judge(monkeypatch):
    judge = Judge({OWN_WORDS: "right", MISTAKE: "wrong"})
    monkeypatch.setattr(services, "Prompter", lambda _: Prompter(judge))
    return judge


@pytest.fixture
def api(judge, serve):
    return serve(max_questions_each=2)


@pytest.fixture
def book(api):
    return f"/v1/books/{api.add(primer.PDF)['id']}"


@pytest.fixture
def attempt(api, book):
    [exercise] = api.create(f"{book}/practice", kind="question", count=1)["exercises"]
    return lambda reply: api.post(f"/v1/practice/{exercise['id']}/attempts", json={"reply": reply})


@pytest.fixture
def exam(api, book):
    return api.create(f"{book}/exams", count=9)


def hand_in(api, exam, *replies):
    """They go to the questions that have no options, and the rest are left empty."""
    left = iter(replies)
    sent = ["" if question["options"] else next(left, "") for question in exam["questions"]]
    return api.post(f"/v1/exams/{exam['id']}/replies", json={"replies": sent})


def overrule(api, exam, reply, verdict):
    number = [question["reply"] for question in exam["questions"]].index(reply) + 1
    return api.put(f"/v1/exams/{exam['id']}/questions/{number}/verdict", json={"verdict": verdict}).json()


def tally(exam):
    return exam["score"], exam["out_of"], exam["unmarked"], exam["self_marked"]


def deck(api):
    return api.json("/v1/me/export")["exercises"]


def test_a_reply_in_the_learner_s_own_words_is_judged_by_the_decoder(api, attempt):
    right, wrong, unsure = (attempt(reply).json() for reply in (OWN_WORDS, MISTAKE, DOUBTFUL))
    assert [each["verdict"] for each in (right, wrong, unsure)] == ["right", "wrong", "unmarked"]
    assert "could not be sure" in unsure["unmarked_because"]
    assert f"“{right['expected']}”" in unsure["feedback"]
    assert [(each["attempts"], each["misses"], each["right_first"]) for each in deck(api)] == [(3, 1, True)]


@pytest.mark.parametrize("fault", [BusyError("Busy.", 1), UnreachableError("Away.")])
def test_a_decoder_that_will_be_back_spends_no_try(api, attempt, judge, fault):
    judge.fault = fault
    assert attempt(OWN_WORDS).status_code == 503
    judge.fault = None
    assert attempt(OWN_WORDS).json()["verdict"] == "right"
    assert [(each["attempts"], each["right_first"]) for each in deck(api)] == [(1, True)]


def test_a_decoder_that_fails_makes_no_miss(api, attempt, judge):
    judge.fault = DecoderError("Out of memory.")
    assert "not working just now" in attempt(OWN_WORDS).json()["unmarked_because"]
    assert [each["misses"] for each in deck(api)] == [0]


def test_only_a_reply_that_needs_the_decoder_waits_for_a_place(api, attempt):
    admin, activity = api.json("/v1/users")[0]["id"], api.services.core.activity
    with activity.answering(admin), activity.answering(admin):
        assert [attempt(reply).status_code for reply in (OWN_WORDS, "")] == [429, 200]


def test_an_exam_s_replies_are_judged_together_within_the_learner_s_limit(api, exam, judge):
    most = []

    async def count():
        await asyncio.sleep(0.05)
        most.append(judge.under_way)

    judge.meanwhile = count
    assert tally(hand_in(api, exam, OWN_WORDS, MISTAKE, OWN_WORDS, DOUBTFUL).json())[::2] == (2, 1)
    assert max(most) == 2


def test_an_exam_that_meets_a_busy_decoder_stays_open_with_its_replies(api, exam, judge):
    judge.fault = BusyError("Busy.", 1)
    assert hand_in(api, exam, OWN_WORDS).status_code == 503
    assert (api.json(f"/v1/exams/{exam['id']}")["finished_at"], deck(api)) == (None, [])
    judge.fault = None
    assert api.create(f"/v1/exams/{exam['id']}/replies")["score"] == 1


def test_the_learner_s_own_verdict_counts_in_an_exam_and_is_told_apart(api, exam):
    exam = hand_in(api, exam, MISTAKE, DOUBTFUL).json()
    count = len(exam["questions"])
    assert tally(exam) == (0, count - 1, 1, 0)
    overrule(api, exam, MISTAKE, "right")
    claimed = overrule(api, exam, DOUBTFUL, "right")
    assert (tally(claimed), api.json("/v1/exams")) == ((2, count, 0, 2), [claimed])
    own = [
        (each["reply"], each["marking"]["verdict"]) for each in claimed["questions"] if each["self_marked"]
    ]
    assert own == [(MISTAKE, "right"), (DOUBTFUL, "right")]
    known = [(e["self_marked"], e["right_first"], e["misses"]) for e in deck(api) if e["verdict"] == "right"]
    assert known == [(True, False, 0)] * 2
    assert tally(overrule(api, exam, MISTAKE, "wrong")) == (1, count, 0, 1)


def test_an_exam_s_verdict_does_not_replace_that_of_a_later_try(api, exam):
    exam = hand_in(api, exam, MISTAKE).json()
    for exercise in deck(api):
        api.create(f"/v1/practice/{exercise['id']}/attempts", reply="")
    assert overrule(api, exam, MISTAKE, "right")["score"] == 1
    assert {exercise["verdict"] for exercise in deck(api)} == {"wrong"}


def test_only_its_owner_overrules_an_exam_and_only_once_it_is_marked(api, exam):
    def put(client, number):
        return client.put(f"/v1/exams/{exam['id']}/questions/{number}/verdict", json={"verdict": "right"})

    assert "Hand the exam in first" in problem(put(api, 1), 409)
    hand_in(api, exam).raise_for_status()
    assert all("has no question" in problem(put(api, number), 422) for number in (0, 10))
    with api.learner("Ada") as other, Api(api.base_url, None) as stranger:
        assert [put(client, 1).status_code for client in (other, stranger, api)] == [404, 401, 200]

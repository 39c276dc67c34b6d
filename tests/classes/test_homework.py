"""Learners' copies of set exercises, and requests that arrive together."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from threading import Barrier

import pytest

from app.practice.service import Practice
from tests.conftest import both_databases
from tests.support import PATIENCE_S, problem

REPLACEMENT = {"prompt": "Which gas does yeast give off?", "expected": "carbon dioxide"}


def together(*requests):
    start = Barrier(len(requests))

    def send(request):
        start.wait()
        return request().raise_for_status()

    with ThreadPoolExecutor(len(requests)) as pool:
        return list(pool.map(send, requests))


def published(school):
    address, exercises = school.set_reading()
    school.teacher.patch(address, json={"published": True}).raise_for_status()
    return address, exercises


def answered(school):
    """The first exercise is got right. Returns the addresses of the reading and of that exercise, and it."""
    address, (first, *_) = published(school)
    copy = school.learner.create(f"{address}/practice")["exercises"][0]
    school.learner.create(f"/v1/practice/{copy['id']}/attempts", reply=first["expected"])
    return address, f"{address}/exercises/{first['id']}", first


def right(school):
    return school.teacher.json(f"{school.address}/progress")["learners"][0]["readings"][0]["right"]


@both_databases
def test_no_copy_keeps_an_exercise_that_was_changed_while_the_class_opened_it(school):
    code = school.teacher.json(school.address)["join_link"].rpartition("/")[2]
    with ExitStack() as stack:
        learners = [stack.enter_context(school.admin.learner(f"Pupil {n}")) for n in range(30)]
        for learner in learners:
            learner.create("/v1/classes/join", code=code)
        address, (changed, discarded, kept) = published(school)
        opening = [partial(learner.post, f"{address}/practice") for learner in learners]
        together(
            *opening[:15],
            partial(school.teacher.put, f"{address}/exercises/{changed['id']}", json=REPLACEMENT),
            partial(school.teacher.delete, f"{address}/exercises/{discarded['id']}"),
            *opening[15:],
        )
        decks = [sorted(each["prompt"] for each in learner.json("/v1/practice")) for learner in learners]
    assert decks == [sorted([REPLACEMENT["prompt"], kept["prompt"]])] * 30


@both_databases
def test_a_replaced_exercise_gets_its_own_quote_and_its_marks_go_to_the_bin(school):
    address, exercise, former = answered(school)
    new = school.teacher.put(exercise, json=REPLACEMENT).json()
    assert (new["id"], right(school)) == (former["id"], 0)
    assert new["citation"]["quote"] == "Dough rises in a warm room because yeast gives off carbon dioxide."
    copies = {each["prompt"]: each for each in school.learner.create(f"{address}/practice")["exercises"]}
    assert (len(copies), copies[REPLACEMENT["prompt"]]["attempts"]) == (3, 0)

    (entry,) = school.teacher.json("/v1/bin")
    assert school.teacher.create(f"/v1/bin/{entry['id']}/restore")["title"] == former["prompt"]
    assert (right(school), len(school.learner.json("/v1/practice"))) == (1, 4)


def test_an_answer_that_the_reading_does_not_hold_is_given_no_quote_and_no_page(school):
    address, exercise, _ = answered(school)
    change = {"prompt": "What is the French for bread?", "expected": "pain"}
    assert school.teacher.put(exercise, json=change).json()["citation"]["quote"] == ""
    copies = {each["prompt"]: each for each in school.learner.create(f"{address}/practice")["exercises"]}
    marking = school.learner.create(f"/v1/practice/{copies[change['prompt']]['id']}/attempts", reply="")
    assert marking["feedback"] == "Your teacher's answer is “pain”."


@pytest.mark.parametrize(
    ("prompt", "keep_marks", "kept"),
    [("{} Be brief.", None, 1), ("{} Be brief.", False, 0), ("Spell it.", None, 0), ("Spell it.", True, 1)],
)
def test_rewording_keeps_the_marks_and_the_teacher_may_say_otherwise(school, prompt, keep_marks, kept):
    _, exercise, first = answered(school)
    change = {"prompt": prompt.format(first["prompt"]), "expected": f"{first['expected'].upper()}."}
    school.teacher.put(exercise, json=change | {"keep_marks": keep_marks}).raise_for_status()
    assert right(school) == kept


def test_a_reply_to_a_question_that_has_been_replaced_is_not_marked_against_the_new_one(school):
    address, (first, *_) = published(school)
    on_screen = school.learner.create(f"{address}/practice")["exercises"][0]
    school.teacher.put(f"{address}/exercises/{first['id']}", json=REPLACEMENT).raise_for_status()
    problem(
        school.learner.post(f"/v1/practice/{on_screen['id']}/attempts", json={"reply": first["expected"]}),
        404,
    )


def test_a_withdrawn_reading_leaves_the_decks_and_comes_back_with_its_marks(school):
    address, *_ = answered(school)
    deck = school.learner.json("/v1/practice")
    school.teacher.patch(address, json={"published": False})
    assert school.learner.json("/v1/practice") == []
    problem(school.learner.post(f"/v1/practice/{deck[0]['id']}/attempts", json={"reply": ""}), 404)
    school.teacher.patch(address, json={"published": True})
    assert (school.learner.json("/v1/practice"), right(school)) == (deck, 1)


def test_homework_cannot_be_discarded_until_the_learner_has_left_the_class(school):
    answered(school)
    copy, *_ = school.learner.json("/v1/practice")
    assert copy["homework"]
    assert "teacher set" in problem(school.learner.delete(f"/v1/practice/{copy['id']}"), 409)
    member = school.teacher.json(f"{school.address}/members")[-1]
    school.teacher.delete(f"{school.address}/members/{member['id']}").raise_for_status()
    assert school.learner.delete(f"/v1/practice/{copy['id']}").status_code == 204


@both_databases
def test_what_is_submitted_twice_at_once_is_made_once(school, monkeypatch):
    teacher, learner, book = school.teacher, school.learner, f"/v1/books/{school.book['id']}"

    both_have_begun, choose = Barrier(2, timeout=PATIENCE_S), Practice._choose

    def in_step(*arguments):
        both_have_begun.wait()
        return choose(*arguments)

    monkeypatch.setattr(Practice, "_choose", in_step)

    def twice(client, route, **body):
        return together(*[partial(client.post, route, json=body)] * 2)[0].json()

    twice(teacher, "/v1/classes", name="Year 10")
    reading = twice(teacher, f"{school.address}/readings", book_id=school.book["id"])
    twice(learner, f"{book}/notes", selection={"text": "Kneading builds gluten"})
    exam = twice(learner, f"{book}/exams", count=2)
    assert len(teacher.json("/v1/classes")) == 2
    assert teacher.json(f"{school.address}/readings") == [reading]
    assert len(learner.json(f"{book}/notes")) == 1
    assert learner.json("/v1/exams") == [exam]

    twice(learner, f"{book}/practice", count=2)
    twice(teacher, written := f"{school.address}/readings/{reading['id']}/exercises", count=2)
    assert len(learner.json("/v1/practice")) == len(teacher.json(written)) == 2

    exercise, *_ = learner.json("/v1/practice")
    twice(learner, f"/v1/practice/{exercise['id']}/attempts", reply="", attempts=0)
    assert [each["attempts"] for each in learner.json("/v1/practice") if each["id"] == exercise["id"]] == [1]

"""Exercises that the decoder writes, as learners and teachers get them."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from app.assembly import services
from app.errors import DecoderError
from app.marking.setting_prompts import CHECKING
from tests import primer
from tests.marking.author import Author, Trusting

DOUGH = [
    ("Ida leaves her dough in a warm room. Which gas swells it?", "Carbon dioxide"),
    ("Bo skips the kneading. What will his loaf be short of?", "Gluten"),
    ("Cy wants a sweet smell from his starter. What age should it be?", "Young"),
]
OVENS = [
    ("A crust stays pale in a cool oven. What has failed to react?", "Sugars and proteins"),
    ("Di sees her loaf swell as it begins baking. What is that called?", "Oven spring"),
]


@pytest.fixture
def author():
    return Author({"Kneading builds": DOUGH, "steam oven": OVENS})


@pytest.fixture
def api(serve, author, monkeypatch):
    monkeypatch.setattr(services, "Prompter", lambda _: Trusting(author))
    return serve()


def practise(school, learner=None, **request):
    return (learner or school.learner).create(f"/v1/books/{school.book['id']}/practice", **request)


def prompts_of(exercises):
    return [each["prompt"] for each in exercises if each["kind"] == "apply"]


def test_practice_exams_and_homework_are_mostly_applied_by_default(school):
    exam = school.learner.create(f"/v1/books/{school.book['id']}/exams", count=5)
    sets = [practise(school)["exercises"], exam["questions"]]
    assert [sorted(each["kind"] for each in own) for own in sets] == [["apply"] * 4 + ["choice"]] * 2
    assert set(prompts_of(school.set_reading("mixed")[1])) == {question for question, _ in DOUGH}


def test_each_idea_gets_one_before_any_gets_two_and_they_are_written_at_once(school, author):
    assert prompts_of(practise(school, kind="apply", count=2)["exercises"]) == [DOUGH[0][0], OVENS[0][0]]
    assert author.most_at_once == 2


def test_the_marking_cites_the_sentence_that_holds_the_key(school):
    (exercise,) = practise(school, kind="apply", count=1, scope={"section": 2})["exercises"]
    marking = school.learner.post(f"/v1/practice/{exercise['id']}/attempts", json={"reply": ""}).json()
    assert (marking["expected"], marking["citation"]["quote"]) == (
        "Sugars and proteins",
        "A crust turns brown because sugars react with proteins in the heat.",
    )


def test_a_learner_is_never_set_the_same_one_twice(school):
    first, second = (practise(school, kind="apply", count=3) for _ in range(2))
    assert sorted(prompts_of(first["exercises"] + second["exercises"])) == sorted(q for q, _ in DOUGH + OVENS)
    assert "offers 2 of that kind" in second["notes"][0]


def test_they_are_written_once_for_all_learners_however_they_arrive(school, author):
    with ThreadPoolExecutor() as pool:
        learners = (school.learner, school.teacher)
        sets = list(pool.map(lambda each: practise(school, each, kind="apply", count=20), learners))
    sets.append(practise(school, school.admin, kind="apply", count=20))
    assert [len(own["exercises"]) for own in sets] == [5, 5, 5]
    assert len(set(author.settings)) == len(author.settings)


def test_none_gives_away_homework(school):
    reading, _ = school.set_reading("apply")
    school.teacher.patch(reading, json={"published": True}).raise_for_status()
    assert set(prompts_of(practise(school, count=20)["exercises"])) == {question for question, _ in OVENS}


def test_they_follow_the_teacher_s_level_and_language(school, author):
    school.instruct(level="primary", language="Welsh")
    practise(school, count=1)
    assert [(prefix, "in Welsh" in asked) for prefix, asked in author.settings] == [(CHECKING.prefix, True)]


def test_the_quick_kinds_ask_for_none(school, author):
    for kind in ("question", "explain", "cloze", "choice", "book"):
        assert practise(school, kind=kind, count=1)["exercises"]
    assert author.settings == []


def test_a_mix_outlasts_an_outage_which_spoils_no_later_set(school, author):
    author.fault = DecoderError("The model's server is down.")
    kinds = {each["kind"] for each in practise(school, count=3)["exercises"]}
    assert kinds == {"choice", "question", "explain"}
    refused = school.learner.post(f"/v1/books/{school.book['id']}/practice", json={"kind": "apply"})
    assert refused.is_server_error
    author.fault = None
    assert len(practise(school, kind="apply")["exercises"]) == 5


def test_a_model_that_is_not_fit_is_said_to_be_so(serve):
    api = serve()
    refused = api.post(f"/v1/books/{api.add(primer.PDF)['id']}/practice", json={"kind": "apply"})
    assert (refused.status_code, "Choose another kind" in refused.text) == (409, True)

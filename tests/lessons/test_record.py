from dataclasses import dataclass
from datetime import date

import pytest

from app.assembly.core import open_core
from app.lessons.plans import Plans
from app.operations.backup import back_up, restore
from tests.conftest import both_databases
from tests.lessons import atlas
from tests.lessons.atlas import DUNES, GLACIERS, LAKES, LAND, RIVERS, WATER
from tests.support import Api, problem

MONDAY = date(2027, 1, 4)
PLAN = {"exam_on": "2027-01-08", "sections": [WATER]}


@dataclass
class Student:
    http: Api
    services: object
    book_id: str

    def __post_init__(self):
        self.id, self.book = (
            self.http.json("/v1/me/export")["user"]["id"],
            self.services.shelf.get(self.book_id),
        )
        self.record, self.at = self.services.record, f"/v1/books/{self.book_id}"

    def reply(self, section, *verdicts):
        """To the questions of that section's steps in turn."""
        for n, (citation, verdict) in enumerate(
            zip(atlas.citations(self.book, section), verdicts, strict=False)
        ):
            self.record.attempted(self.id, self.book_id, f"Why {section}.{n}?", "Time", citation, verdict)

    def advice(self, words, *sections, today=MONDAY):
        spans = [self.book.span_of_section(section) for section in sections]
        return self.record.advice(self.id, self.book, spans, words, today)

    def put(self, plan=PLAN):
        return self.http.put(f"{self.at}/plan", params={"today": MONDAY}, json=plan)

    def plan(self, today=MONDAY):
        return self.http.get(f"{self.at}/plan", params={"today": today})


def add_atlas(client):
    return client.add(atlas.MARKDOWN.encode(), name="atlas.md")["id"]


@pytest.fixture
def student(api):
    with api.learner("Learner 1") as http:
        yield Student(http, api.services, add_atlas(api))


@both_databases
def test_a_lesson_s_question_joins_the_deck_once_and_feeds_mastery_and_reviews(student):
    student.reply(LAKES, "wrong")
    assert student.record.known(student.id, student.book_id) == []
    student.reply(LAKES, "right")
    (exercise,) = student.http.json("/v1/practice")
    assert (exercise["kind"], exercise["attempts"], exercise["misses"]) == ("question", 2, 1)
    assert exercise["due_at"]
    (citation,) = atlas.citations(student.book, LAKES)
    assert student.record.known(student.id, student.book_id) == [citation.as_sentence()]
    mastered = [
        row["section"] for row in student.http.json(f"{student.at}/mastery") if row["state"] == "mastered"
    ]
    assert mastered == [LAKES]

    student.http.delete(f"/v1/practice/{exercise['id']}").raise_for_status()
    student.reply(LAKES, "right")
    assert student.http.json("/v1/practice") == []


def test_a_teacher_sees_lessons_in_the_class_s_progress_and_hints_only_gets_none(school):
    book_id = add_atlas(school.teacher)
    school.teacher.put(f"{school.address}/books/{book_id}", json={}).raise_for_status()
    student = Student(school.learner, school.admin.services, book_id)
    student.reply(RIVERS, "right", "wrong")
    (row,) = school.teacher.json(f"{school.address}/progress")["sections"]
    assert (row["title"], row["right_first"], row["missed"], row["learners_stuck"]) == ("1.1 Rivers", 1, 1, 1)

    assert "Teach me" in student.advice("What should I revise?")
    school.teacher.put(f"{school.address}/books/{book_id}", json={"hints_only": True}).raise_for_status()
    assert "Teach me" not in student.advice("What next?") + student.record.progress(
        student.id, student.book, []
    )
    assert {task["do"] for task in student.put().json()["today"]} == {"practise"}


def test_how_am_i_doing_is_answered_from_the_record(student):
    assert "answered no questions" in student.record.progress(student.id, student.book, [])
    student.reply(LAKES, "right")
    student.reply(GLACIERS, "wrong", "partly")
    lead, groups, next_ = student.record.progress(student.id, student.book, []).split("\n\n")
    assert (
        lead == "You have mastered **1 of 4 sections**. At your latest tries you had 1 of 3 questions right."
    )
    assert groups.splitlines() == [
        "- **Mastered:** 1.2 Lakes",
        "- **Needs work:** 2.2 Glaciers",
        "- **Not started:** 1.1 Rivers; 2.1 Dunes",
    ]
    assert next_.endswith("Type “Teach me section 2.2”.")
    water = student.record.progress(student.id, student.book, [student.book.span_of_section(WATER)])
    assert "1 of 2 sections" in water
    assert "Glaciers" not in water


def test_advice_saves_a_plan_that_has_a_date_and_falls_back_on_it(student):
    undated = student.advice("My exam covers chapter 2. What should I revise first?", LAND)
    assert "Teach me section 2.1" in undated
    assert "Tell me your exam's date" in undated
    assert student.plan().status_code == 404

    assert "in 4 days, on Friday 8 January 2027" in student.advice("My exam on Friday covers chapter 2", LAND)
    assert "has passed" in student.advice("It is on 1 January 2027")
    assert (student.plan().json()["exam_on"], student.plan().json()["sections"]) == ("2027-01-08", [LAND])
    later = student.advice("What should I do today?", today=date(2027, 1, 6))
    assert "in 2 days" in later
    assert "Teach me section 2.1" in later

    student.advice("It has moved to 12 March")
    assert (student.plan().json()["exam_on"], student.plan().json()["sections"]) == ("2027-03-12", [LAND])
    assert "Teach me section 1.1" in student.advice("What should I do today?", today=date(2027, 4, 1))


def test_an_exam_on_a_run_of_pages_is_saved_as_its_sections_or_else_says_that_it_is_not(api, student):
    def saved(reader, span):
        said = reader.record.advice(reader.id, reader.book, [span], "My exam is on Friday", MONDAY)
        return reader.plan().json()["sections"], "for the whole book" in said

    quote = atlas.citations(student.book, DUNES)[2]
    assert saved(student, student.book.span_of_pages(quote.page, quote.page)) == ([DUNES], False)
    tale = api.add(atlas.section("giants", 9).replace("\n", "\n\n").encode(), name="tale.txt")
    reader = Student(student.http, api.services, tale["id"])
    assert saved(reader, reader.book.span_of_pages(1, 1)) == ([], True)


@both_databases
def test_a_plan_is_set_read_and_deleted_by_its_owner_alone(api, student):
    assert "no plan" in problem(student.plan(), 404)
    plan = student.put().json()
    (task,) = plan["today"]
    assert plan == PLAN | {"days_left": 4, "mastered": 0, "of": 2, "today": [task], "note": None}
    assert (task["do"], task["section"], task["title"], task["minutes"]) == (
        "learn",
        RIVERS,
        "1.1 Rivers",
        12,
    )

    assert "has passed" in problem(student.put({"exam_on": "2027-01-03"}), 422)
    assert "no section 99" in problem(student.put(PLAN | {"sections": [DUNES, 99]}), 404)
    problem(student.plan("Friday"), 422)
    problem(api.get(f"{student.at}/plan"), 404)
    api.delete(f"{student.at}/plan").raise_for_status()
    with Api(api.base_url, None) as stranger:
        problem(stranger.get(f"{student.at}/plan"), 401)
    assert student.plan().json() == plan

    student.reply(RIVERS, "right", "right", "right")
    done = student.plan().json()
    assert (done["mastered"], done["today"], "today's share" in done["note"]) == (1, [], True)
    assert "has passed" in student.plan("2027-01-09").json()["note"]
    assert student.put({"exam_on": "2027-01-20"}).json()["of"] == 4
    student.http.delete(f"{student.at}/plan").raise_for_status()
    assert student.plan().status_code == 404


@both_databases
def test_a_plan_is_exported_erased_binned_with_its_book_and_backed_up(api, student, settings, tmp_path):
    student.put().raise_for_status()
    owned = PLAN | {"user_id": student.id, "book_id": student.book_id}
    assert student.http.json("/v1/me/export")["plans"] == [owned]

    back_up(api.services.core, tmp_path / "backup")
    with open_core(settings(data_dir=tmp_path / "restored", database_url=None)) as core:
        restore(core, tmp_path / "backup")
        assert Plans(core.database).find(student.id, student.book_id).model_dump(mode="json") == owned

    api.delete(student.at).raise_for_status()
    assert student.record.plans.find(student.id, student.book_id) is None
    api.post(f"/v1/bin/{student.book_id}/restore").raise_for_status()
    assert student.plan().json()["sections"] == [WATER]

    student.http.delete("/v1/me/data").raise_for_status()
    assert student.http.json("/v1/me/export")["plans"] == []

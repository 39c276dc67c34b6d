from tests.conftest import both_databases
from tests.support import problem


@both_databases
def test_from_a_draft_to_the_class_s_progress(school):
    teacher, learner = school.teacher, school.learner
    address, (first, second, third) = school.set_reading(due_at="2031-03-01T09:00:00+02:00")
    assert learner.json(f"{school.address}/readings") == []
    problem(learner.post(f"{address}/practice"), 404)

    teacher.put(f"{address}/exercises/{first['id']}", json={"prompt": "Name it.", "expected": "levain"})
    teacher.delete(f"{address}/exercises/{third['id']}")
    teacher.patch(address, json={"published": True})
    (reading,) = learner.json(f"{school.address}/readings")
    assert (reading["title"], reading["due_at"], reading["exercises"]) == (
        "Chapter 1. Dough",
        "2031-03-01T07:00:00Z",
        2,
    )

    mine = learner.create(f"{address}/practice")["exercises"]
    assert [each["prompt"] for each in mine] == ["Name it.", second["prompt"]]
    assert learner.create(f"{address}/practice")["exercises"] == mine
    assert (
        "levain"
        not in learner.get("/v1/me/export").text
        + learner.get(f"/v1/books/{school.book['id']}/export.md").text
    )
    assert learner.create(f"/v1/practice/{mine[0]['id']}/attempts", reply="Levain")["verdict"] == "right"
    learner.create(f"/v1/practice/{mine[1]['id']}/attempts", reply="a private guess, and far from the mark")
    learner.put(f"/v1/practice/{mine[1]['id']}/verdict", json={"verdict": "wrong"}).raise_for_status()
    learner.put(f"{address}/done", json={"done": True})
    learner.ask(school.book, "Why does dough rise in a warm room, privately?")

    progress = teacher.get(f"{school.address}/progress")
    assert "private" not in progress.text
    (standing,) = progress.json()["learners"][0]["readings"]
    assert (bool(standing["done_at"]), standing["answered"], standing["right"]) == (True, 2, 1)
    (section,) = progress.json()["sections"]
    counts = [section[name] for name in ("learners_stuck", "attempts", "misses", "questions")]
    assert (section["title"], counts) == ("Chapter 1. Dough", [1, 2, 1, 1])

    learner.put(f"/v1/practice/{mine[1]['id']}/verdict", json={"verdict": "right"})
    (standing,) = teacher.json(f"{school.address}/progress")["learners"][0]["readings"]
    assert (standing["right"], standing["claimed"]) == (2, 1)

    learner.put(f"{address}/done", json={"done": False})
    assert teacher.json(f"{school.address}/progress")["learners"][0]["readings"][0]["done_at"] is None


def test_a_teacher_s_changes_reach_the_copies_and_a_discarded_exercise_stays_gone(school):
    address, (kept, discarded, _) = school.set_reading(kind="choice")
    school.teacher.patch(address, json={"published": True})
    school.learner.create(f"{address}/practice")
    change = {"prompt": "Which?", "expected": "b", "options": ["a", "c"]}
    assert "one of the options" in problem(
        school.teacher.put(f"{address}/exercises/{kept['id']}", json=change), 422
    )
    school.teacher.put(f"{address}/exercises/{kept['id']}", json=change | {"options": ["a", "b"]})
    school.teacher.delete(f"{address}/exercises/{discarded['id']}")

    prompts = [each["prompt"] for each in school.learner.json("/v1/practice")]
    assert (len(prompts), "Which?" in prompts) == (2, True)
    later = school.teacher.create(f"{address}/exercises", count=20, kind="question")
    assert discarded["expected"] not in [each["expected"] for each in later]


def test_a_reading_needs_one_of_the_class_s_books(school, small):
    assert "Add it" in problem(
        school.teacher.post(f"{school.address}/readings", json={"book_id": small["id"]}), 404
    )
    school.set_reading()
    school.teacher.delete(f"{school.address}/books/{school.book['id']}")
    assert school.teacher.json(f"{school.address}/readings") == []

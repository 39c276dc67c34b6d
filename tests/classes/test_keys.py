"""Which keys of their homework are closed to a learner, and what is held back for them."""

import pytest

from tests.classes.keys import HELD_BACK, answer, blurt, set_homework
from tests.conftest import both_databases
from tests.support import eventually, problem

ALL_TERMS = {"autolyse", "crumb", "gluten", "hydration", "oven spring", "proofing (final rise)", "starter"}


def lacking(caller, school):
    """The terms that the caller's glossary leaves out."""
    response = caller.get(f"/v1/books/{school.book['id']}/glossary")
    terms = ALL_TERMS - {entry["term"] for entry in response.json()}
    assert (HELD_BACK in response.headers.get("X-Held-Back", "")) == bool(terms)
    return terms


@both_databases
def test_a_key_is_closed_from_its_publication_until_the_learner_tries_it(school):
    learner, teacher = school.learner, school.teacher
    set_ = set_homework(school, "question", "holes", "protein", published=False)
    assert lacking(learner, school) == set()
    teacher.patch(set_["holes"]["reading"], json={"published": True})
    assert (lacking(learner, school), lacking(teacher, school)) == ({"crumb", "gluten"}, set())

    with school.admin.learner("Learner 2") as classmate:
        classmate.create(
            "/v1/classes/join", code=teacher.json(school.address)["join_link"].rpartition("/")[2]
        )
        assert answer(learner, set_["holes"], "")["expected"] == "crumb"
        assert (lacking(learner, school), lacking(classmate, school)) == ({"gluten"}, {"crumb", "gluten"})
    teacher.delete(f"{set_['protein']['reading']}/exercises/{set_['protein']['id']}")
    assert lacking(learner, school) == set()


def test_under_hints_only_a_key_is_closed_until_it_is_got_right(school):
    school.instruct(hints_only=True)
    learner, exercise = school.learner, set_homework(school, "question", "holes")["holes"]
    answer(learner, exercise, "")
    learner.put(f"/v1/practice/{learner.json('/v1/practice')[0]['id']}/verdict", json={"verdict": "right"})
    assert lacking(learner, school) == {"crumb"}
    assert answer(learner, exercise, "crumb")["expected"] == "crumb"
    assert lacking(learner, school) == set()


def test_what_is_missing_does_not_single_out_the_right_option(school):
    options = set_homework(school, "choice", "holes")["holes"]["options"]
    assert {term.partition(" (")[0] for term in lacking(school.learner, school)} == set(options)
    for option in options:
        found = school.learner.json("/v1/search", q=option)
        assert ({hit["quote"] for hit in found["hits"]}, HELD_BACK in found["notes"][0]) == ({""}, True)


def test_a_list_of_terms_in_the_chat_is_written_from_none_of_the_options(school, monkeypatch):
    script = blurt(monkeypatch)
    options = set_homework(school, "choice", "holes")["holes"]["options"]
    listed = school.learner.ask(school.book, "List the glossary: flour, water, wheat, loaf and dough")
    assert (HELD_BACK in listed["notes"][0], "Glossary" in script.requests[-1]) == (True, True)
    assert [option for option in options if f"{option}:" in str([listed, script.requests])] == []


def test_a_sentence_is_held_back_for_joining_an_answer_to_its_clues_and_not_for_the_word(school):
    set_homework(school, "question", "protein")
    guide = school.learner.json(f"/v1/books/{school.book['id']}/guide")
    assert "gluten holds the gas" not in str(guide)
    quotes = [school.learner.json("/v1/search", q=q)["hits"][0]["quote"] for q in ("Kneading", "much gluten")]
    assert quotes == ["", "Strong flour has much gluten."]


def test_an_ordinary_answer_stays_as_it_is_while_the_teacher_allows_answers(school, monkeypatch):
    blurt(monkeypatch)
    set_homework(school, "question", "sudden")
    told = school.learner.ask(school.book, "What is the sudden swelling of a loaf called?")
    address = f"/v1/conversations/{told['conversation_id']}"
    assert "oven spring" in told["answer"]
    assert school.learner.json(address)["turns"][0]["answer"] == told["answer"]
    school.instruct(hints_only=True)
    assert "oven spring" not in school.learner.get(address).text


def test_a_summary_loses_only_what_would_tell_and_so_does_a_stored_one(school, monkeypatch):
    script = blurt(monkeypatch)
    earlier = school.learner.ask(school.book, "Summarise the book", max_tokens=200)
    address = f"/v1/conversations/{earlier['conversation_id']}"
    exercise = set_homework(school, "question", "sudden")["sudden"]
    script.requests.clear()

    summary = school.learner.ask(school.book, "Summarise the book", max_tokens=200)
    assert summary["answer"] == earlier["answer"].replace("The sudden swelling is oven spring. ", "")
    assert (HELD_BACK in summary["notes"][0], "oven spring" in str([summary, script.requests])) == (
        True,
        False,
    )
    assert HELD_BACK in school.learner.json(address)["turns"][0]["answer"]
    answer(school.learner, exercise, "")
    assert school.learner.json(address)["turns"][0]["answer"] == earlier["answer"]


def test_the_quiz_neither_asks_about_a_key_nor_answers_with_one(school, monkeypatch):
    script = blurt(monkeypatch)
    told = school.learner.ask(school.book, "What is the sudden swelling of a loaf called?")
    set_homework(school, "question", "sudden")
    script.requests.clear()
    thread = {"conversation_id": told["conversation_id"], "max_tokens": 200}
    said = [school.learner.ask(school.book, words, **thread) for words in ("Quiz me", "It is the yeast") * 3]
    assert [each["asks"] for each in said] == [True, False] * 3
    assert "oven spring" not in str([said, script.requests])


@pytest.mark.stores_books
def test_a_lesson_splices_nothing_that_may_have_been_read_behind_a_key(school):
    def spliced_tokens(max_tokens):
        """Another limit makes another step, so that none that was kept is served."""
        return school.learner.ask(school.book, "Learn", task="lesson", max_tokens=max_tokens)["usage"][
            "spliced_tokens"
        ]

    eventually(lambda: school.learner.open(school.book)["stored"] == 1)
    assert spliced_tokens(8) > 0
    set_homework(school, "question", "sudden")
    assert spliced_tokens(9) == 0


@pytest.mark.parametrize("question", ["What is autolyse?", "Is autolyse a rest for flour?"])
def test_a_hint_on_the_answer_does_not_give_its_question(school, monkeypatch, question):
    blurt(monkeypatch).says = " a rest given to flour and water."
    set_homework(school, "question", "a rest given")
    thread = {}
    for _ in range(3):
        hint = school.learner.ask(school.book, question, mode="hint", **thread)
        thread = {"conversation_id": hint["conversation_id"]}
        assert ("page 2" in hint["answer"], "water" in str(hint), "salt" in str(hint)) == (True, False, False)


def test_hints_on_a_set_exercise_still_help_and_are_kept(school, monkeypatch):
    blurt(monkeypatch).says = " ovens."
    prompt = set_homework(school, "explain", "a crust turns")["a crust turns"]["prompt"]
    thread = {"conversation_id": school.learner.ask(school.book, prompt, mode="hint")["conversation_id"]}
    hints = [school.learner.ask(school.book, "Another hint", mode="hint", **thread)["answer"] for _ in "23"]
    assert "Find the words “A crust turns brown because” on page 3" in hints[0]
    assert "Page 3 says: “A crust turns brown because […]”" in hints[1]
    stored = school.learner.json(f"/v1/conversations/{thread['conversation_id']}")["turns"]
    assert [turn["answer"] for turn in stored[1:]] == hints


def test_a_stored_hint_s_own_numbering_is_not_taken_for_a_key(school, monkeypatch):
    blurt(monkeypatch).says = " ovens."
    exercise = set_homework(school, "question", "sudden")["sudden"]
    change = {"prompt": "How many steam ovens were built in the town?", "expected": "1"}
    school.teacher.put(f"{exercise['reading']}/exercises/{exercise['id']}", json=change).raise_for_status()
    hint = school.learner.ask(school.book, change["prompt"], mode="hint")
    (stored,) = school.learner.json(f"/v1/conversations/{hint['conversation_id']}")["turns"]
    assert (hint["answer"][:16], stored["answer"]) == ("**Hint 1 of 3.**", hint["answer"])


def test_the_learner_s_own_card_from_before_keeps_its_verdict_and_holds_back_its_answer(school):
    learner, book = school.learner, f"/v1/books/{school.book['id']}"
    (own,) = learner.create(f"{book}/practice", count=1, scope={"section": 2})["exercises"]
    exercise = set_homework(school, "question", "sudden")["sudden"]
    marking = learner.create(f"/v1/practice/{own['id']}/attempts", reply="")
    assert (marking["verdict"], HELD_BACK in marking["feedback"]) == ("wrong", True)
    exported = learner.get(f"{book}/export.md").text
    assert ("oven spring" in str([marking, exported]), HELD_BACK in exported) == (False, True)
    assert HELD_BACK in problem(learner.get(f"{book}/export.apkg"), 409)

    answer(learner, exercise, "")
    assert learner.create(f"/v1/practice/{own['id']}/attempts", reply="")["expected"] == "oven spring"


def test_what_was_marked_or_said_before_the_homework_was_set_is_held_back_wherever_it_is_kept(
    school, monkeypatch
):
    blurt(monkeypatch)
    learner, book = school.learner, f"/v1/books/{school.book['id']}"
    learner.ask(school.book, "Summarise the book", max_tokens=200)
    address = f"/v1/exams/{learner.create(f'{book}/exams', count=3, sections=[2])['id']}"
    marked = learner.create(f"{address}/replies")
    exercise = set_homework(school, "explain", "a crust turns")["a crust turns"]
    kept = (address, "/v1/exams", "/v1/me/export")
    assert [route for route in kept if "sugars react" in learner.get(route).text] == []
    assert HELD_BACK in learner.create(f"{book}/exams", count=1)["notes"][0]

    answer(learner, exercise, "")
    assert learner.json(address) == marked
    assert all("sugars react" in learner.get(route).text for route in kept)


def test_the_marking_of_one_exercise_does_not_tell_another_s_key(school):
    learner, book = school.learner, f"/v1/books/{school.book['id']}"
    set_ = set_homework(school, "question", "holes", "protein")
    marking = answer(learner, set_["holes"], "gluten")
    assert (marking["expected"], "protein" in str(marking)) == ("crumb", False)

    _, which = learner.create(f"{book}/practice", kind="book")["exercises"]
    marking = learner.create(f"/v1/practice/{which['id']}/attempts", reply="salt")
    assert (HELD_BACK in marking["feedback"], "gluten" in str(marking)) == (True, False)


def test_practice_says_why_it_offers_less(school):
    set_homework(school, "explain", "a crust turns")
    offered = school.learner.create(f"/v1/books/{school.book['id']}/practice", kind="explain", count=20)
    assert ("crust" in str(offered), HELD_BACK in offered["notes"][-1]) == (False, True)

"""What becomes of a message once the decoder has sorted it."""

import re
from functools import partialmethod

import pytest

from app.marking.working import Step, Working
from app.tutor.replies import calculation, coaching
from app.tutor.replies.check import DIAGNOSE, STATE_KEY
from app.tutor.replies.explain import ANEW, MAKE, SET
from app.tutor.routing.planner import Plan
from app.tutor.understanding.skills import (
    CARRIES_ON,
    ON_STUDIES,
    WANTS_FIGURE,
    WANTS_NO_ANSWER,
    WANTS_SOLUTIONS,
)
from tests.skilled import Skilled

pytestmark = pytest.mark.real_models

ROT = "Why do roots rot in clay?"
WHO = "Who built the first cider press?"
YIELD = "A row has 12 mature Russet trees. What is its yield?"


@pytest.fixture
def tutor(api, monkeypatch):
    return Skilled(monkeypatch)


@pytest.fixture
def calculator(tutor, monkeypatch):
    async def worked(problem, excerpts, prompter):
        return Working("Multiply the trees by the yield of each.", [Step("total", "12 * 11", 132)])

    tutor.intents[YIELD] = "calculate: the yield of a row"
    monkeypatch.setattr(calculation, "worked", worked)


def test_a_plain_question_does_not_wait_to_be_sorted(ask, tutor):
    ask("When are pears picked?", ask(ROT))
    assert tutor.sorted == []


def test_a_follow_up_is_searched_for_as_the_decoder_restates_it(ask, tutor):
    tutor.intents["and in summer?"] = "question: What does summer pruning do?"
    answer = ask("and in summer?", ask("What does winter pruning do in chapter 2?"))
    assert "Earlier: What does winter pruning do?" in tutor.sorted[0]
    assert answer["citations"][0]["quote"] == "Summer pruning slows it down."
    assert "and in summer?\nThat is: What does summer pruning do?" in tutor.requests[-1]
    assert answer["scope"]["title"] == "Chapter 2. Pruning"


def test_a_request_gets_its_subjects_evidence_and_one_outside_the_book_is_refused(ask, tutor):
    tutor.intents = {
        "Give me an analogy.": "request: why roots rot in clay",
        "a poem pls": "request: ski poems",
    }
    made = ask("Give me an analogy.", ask(ROT), path="retrieval")
    assert (made["found"], MAKE in tutor.requests[-1], "holds water" in tutor.requests[-1]) == (True,) * 3
    assert not ask("a poem pls", made, path="retrieval")["found"]


SPONGE = "Clay is like a sponge that never lets go of its water."
BATH = "Think of a bath whose plug is stuck fast in the drain."


def test_what_is_made_up_says_nothing_twice_and_is_begun_again_if_it_copies_the_last(ask, tutor):
    tutor.intents = dict.fromkeys(["an analogy pls", "another"], "request: why roots rot in clay")
    tutor.says = lambda request: (
        BATH if ANEW in request else f"{SPONGE} Roots cannot breathe in it, and drown. So, {SPONGE}\n\nDone."
    )
    first = ask("an analogy pls")
    assert first["answer"] == f"{SPONGE} Roots cannot breathe in it, and drown. \n\nDone."
    assert ask("another", first)["answer"].endswith(BATH)


@pytest.mark.parametrize(("opening", "times"), [("", 2), ("```\ndrain()\n```\n", 4)])
def test_an_answer_that_goes_round_is_stopped_unless_it_shows_code(ask, tutor, opening, times):
    passage = (
        f"{SPONGE} Roots cannot breathe in it, and so they drown within a few wet weeks of spring. {BATH}"
    )
    tutor.says = opening + "\n\n".join(f"**Part {n}**\n\n{passage}" for n in range(4))
    answer = ask(ROT)["answer"]
    assert (answer.count(SPONGE), answer[-1]) == (times, ".")


def test_problems_are_asked_for_unsolved_and_are_all_kept_though_alike(ask, tutor):
    tutor.intents["two problems pls"] = "Wants some problems -> request: why roots rot in clay"
    tutor.says = " ".join(f"How long does a row of {n} trees take to drain in clay?" for n in (5, 8))
    assert ask("two problems pls")["answer"] == tutor.says
    assert (SET in tutor.requests[-1], "holds water" in tutor.requests[-1]) == (True, True)
    tutor.confirms[WANTS_SOLUTIONS] = True
    ask("two problems pls")
    assert MAKE in tutor.requests[-1]


def test_a_problem_with_figures_that_ends_by_asking_is_no_claim(ask, tutor):
    message = "A row has 12 Russet trees. What do 12 trees yield?"
    tutor.intents[message] = "check: What do 12 Russet trees yield?"
    assert ask(message)["marking"] is None


@pytest.fixture
def comments_on(ask, tutor, monkeypatch):
    async def can_answer(prompter):
        return True

    async def agrees(passage, statement, prompter, **_):
        tutor.compared[statement] = "".join(passage)
        return None if "often" in statement else "sand" not in statement

    def comments_on(paragraph):
        tutor.intents[message := f"Please comment on my essay. {paragraph}"] = "feedback: roots in clay"
        return ask(message)["answer"]

    tutor.compared = {}
    monkeypatch.setattr(coaching, "can_answer", can_answer)
    monkeypatch.setattr(coaching, "agrees", agrees)
    return comments_on


def test_each_sentence_of_a_paragraph_is_checked_before_the_decoder_comments(comments_on, tutor):
    said = comments_on("Heavy clay holds water. Roots rot most in dry sand. Trees are often planted in clay.")
    assert [line for line in said.splitlines() if line.startswith("-")] == [
        "- “Heavy clay holds water.” The book agrees.",
        "- “Roots rot most in dry sand.” **The book does not bear this out.**",
        "- “Trees are often planted in clay.” I cannot tell whether the book agrees.",
    ]
    [request] = tutor.requests
    assert ("dry sand" in request, "Heavy clay holds water. Roots" in request) == (True, False)
    assert (tutor.says in said, said.endswith("?")) == (True, True)


def test_a_sentence_that_cannot_be_judged_is_shown_the_books_own(comments_on):
    said = comments_on("Heavy clay often holds water for too long in a wet year.")
    _, compare, *_ = filter(None, said.splitlines())
    assert re.fullmatch(r"  Compare page 2: “.*holds water.*”", compare)


def test_each_sentence_of_a_paragraph_is_searched_for(comments_on, tutor, monkeypatch):
    monkeypatch.setattr(Plan, "context", partialmethod(Plan.context, most_tokens=120))
    comments_on("Heavy clay holds water for long. Summer pruning slows the growth of roots in clay.")
    clay, pruning = tutor.compared.values()
    assert ("holds water" in clay, "Summer pruning slows" in pruning) == (True, True)


def test_a_sound_paragraph_is_told_what_it_leaves_out(comments_on, tutor):
    said = comments_on("Heavy clay holds water for a long time. The roots of a tree will rot in wet soil.")
    assert ("not bear" in said, coaching.FURTHER[0] in tutor.requests[-1]) == (False, True)


@pytest.mark.parametrize(
    ("claim", "marking"), [("so it's water", "right"), ("so it's ants", "wrong"), ("hmm", None)]
)
def test_a_claim_is_marked_against_a_key_written_without_sight_of_it(ask, tutor, claim, marking):
    tutor.intents[claim], tutor.says = f"check: {ROT}", " clay holds water for too long."
    checked = ask(claim)
    assert (checked["marking"], tutor.says in checked["answer"]) == (marking, True)
    assert (STATE_KEY in tutor.requests[0], claim in tutor.requests[0]) == (True, False)
    assert [DIAGNOSE in request for request in tutor.requests[1:]] == [True] * (marking == "wrong")
    assert [each["verdict"] for each in checked["sentences"]] == ["supported"]


def test_a_calculation_is_worked_by_the_calculator_and_its_equations_are_checked(ask, calculator):
    answer = ask(YIELD)
    assert [(each["holds"], each["value"]) for each in answer["equations"]] == [(True, "132")]


def test_a_slip_in_the_learners_sum_or_the_decoders_is_caught(ask, tutor, calculator):
    claim = "I did 12 * 11 = 122"
    tutor.intents[claim] = f"check: {YIELD}"
    checked = ask(claim)
    assert (checked["marking"], "I get 132" in checked["answer"]) == ("wrong", True)
    tutor.says = "The row gives 3 + 14 = 18 bushels."
    assert [(each["holds"], each["value"]) for each in ask(ROT)["equations"]] == [(False, "17")]


def test_a_hints_key_is_the_calculators_though_it_may_be_no_number(ask, tutor, calculator):
    tutor.confirms[WANTS_FIGURE] = False
    assert "Multiply the trees" in ask(YIELD, mode="hint")["answer"]


def test_hints_on_a_calculation_give_its_method_and_never_its_result(ask, tutor, calculator):
    tutor.says = "Count the trees first. That makes 132."
    hints = [ask(YIELD, mode="hint")]
    hints += [ask(message, hints[0], mode="hint") for message in ("23", "idk")]
    assert [each["marking"] for each in hints] == [None, "wrong", None]
    assert "Multiply the trees" in hints[0]["answer"]
    assert ("Count the trees" in hints[1]["answer"], "12 * 11" in hints[2]["answer"]) == (True, True)
    assert not any("132" in each["answer"] for each in hints)
    assert ask("132", hints[0], mode="hint")["marking"] == "right"


@pytest.mark.parametrize(
    ("why", "is_told"), [("23 only adds to the 12.", True), ("the row gives 11.", False)]
)
def test_a_wrong_attempt_is_not_met_with_the_decoders_own_guess(ask, tutor, calculator, why, is_told):
    tutor.says = lambda request: why if "That is wrong" in request else "Count the trees first."
    assert (why in ask("23", ask(YIELD, mode="hint"), mode="hint")["answer"]) == is_told


def test_a_hint_asked_for_in_words_withholds_until_the_answer_is_asked_for(ask, tutor):
    tutor.intents["just a nudge: who built the press"], tutor.says = f"hint: {WHO}", "Osric Penhale"
    first = ask("just a nudge: who built the press")
    second = ask("idk", first)
    assert [each["answer"][:16] for each in (first, second)] == ["**Hint 1 of 3.**", "**Hint 2 of 3.**"]
    assert "Osric" not in str([first, second, ask("tell me", second, mode="hint")])
    assert "Osric Penhale" in ask("tell me", second)["citations"][0]["quote"]


def test_a_hint_on_the_books_own_exercise_points_at_the_text_and_not_at_the_exercise(ask, tutor):
    tutor.says = "It holds water"
    first = ask("Help me with exercise 1.1", mode="hint")
    assert "Clay" in ask("idk", ask("idk", first, mode="hint"), mode="hint")["answer"]


def test_a_word_is_found_and_a_plan_comes_from_the_record(ask, tutor):
    tutor.intents = {"find Penhale": "find: Penhale", "how am I doing": "progress", "what first": "plan"}
    assert "is on page 4" in ask("find Penhale")["answer"]
    replies = [ask("how am I doing"), ask("what first")]
    assert ([each["task"] for each in replies], "Soil" in replies[1]["answer"]) == (["plan", "plan"], True)
    assert tutor.requests == []


@pytest.mark.parametrize(
    ("message", "is_search"),
    [
        ("can you search the book for the name Penhale", True),
        ("In which valley is Penhale's press?", False),
        ("find what Penhale built", False),
        ("where does the word Penhale turn up? my index is torn", True),
        ("look for Penhale please. My friend swears that he saw him", True),
        ("search for Penhale. What did he build?", False),
    ],
)
def test_a_message_that_asks_more_than_a_words_pages_is_answered(ask, tutor, message, is_search):
    tutor.intents[message], tutor.says = "find: Penhale", "Osric Penhale built the first cider press."
    answer = ask(message)["answer"]
    assert ("is on page 4" in answer, answer == tutor.says) == (is_search, not is_search)


@pytest.mark.parametrize(
    ("closing", "marking"),
    [
        ("Why do roots rot?", None),
        ("Why do my roots rot?", None),
        ("Where is the slip?", "wrong"),
        ("Where is my slip?", "wrong"),
    ],
)
def test_a_learner_who_tells_a_case_and_then_asks_is_not_marked(ask, tutor, closing, marking):
    tutor.intents[message := f"I planted my trees in heavy clay. {closing}"] = f"check: {ROT}"
    assert ask(message)["marking"] == marking


def test_advice_on_the_learners_own_trouble_comes_from_the_book_and_is_no_study_plan(ask, tutor):
    message = "Our roots rot in the clay. What should we do first?"
    tutor.intents[message], tutor.confirms = "plan", {ON_STUDIES: False}
    answer = ask(message)
    assert (answer["task"], answer["answer"]) == ("question", tutor.says)


def test_an_answer_is_not_withheld_if_a_second_look_disagrees(ask, tutor):
    tutor.intents["clay and rotting roots"], tutor.confirms = f"hint: {ROT}", {WANTS_NO_ANSWER: False}
    answer = ask("clay and rotting roots")
    assert (answer["answer"], answer["marking"], answer["mode"]) == (tutor.says, None, "answer")


def test_a_question_that_only_has_a_figure_in_it_is_not_worked_for_a_hint(ask, tutor, calculator):
    tutor.says = "Osric Penhale"
    assert "Multiply" not in ask("Who built the press in 1843?", mode="hint")["answer"]


def test_a_learner_is_not_called_wrong_if_a_second_working_differs(ask, tutor, monkeypatch):
    values = iter([132, 23])

    async def worked(problem, excerpts, prompter):
        return Working("Multiply.", [Step("total", str(value := next(values)), value)])

    monkeypatch.setattr(calculation, "worked", worked)
    tutor.intents["12 trees, so I make it 99"] = f"check: {YIELD}"
    assert ask("12 trees, so I make it 99")["marking"] is None


def test_an_attempt_at_a_hint_is_right_if_a_second_working_agrees_with_it(ask, tutor, monkeypatch):
    values = iter([23, 132])

    async def worked(problem, excerpts, prompter):
        return Working("Multiply.", [Step("total", str(value := next(values)), value)])

    monkeypatch.setattr(calculation, "worked", worked)
    tutor.intents[YIELD] = "calculate: the yield of a row"
    assert ask("132", ask(YIELD, mode="hint"), mode="hint")["marking"] == "right"


def test_a_second_hint_on_a_calculation_never_only_repeats_the_method(ask, tutor, calculator):
    tutor.says = "That makes 132."
    second = ask("idk", ask(YIELD, mode="hint"), mode="hint")["answer"]
    assert ("Multiply the trees" in second, "The book says" in second) == (False, True)


@pytest.mark.parametrize(
    ("middle", "begins"),
    [(Step("each", "11", 11), None), (Step("each", "trees - 1", 11), "each = trees - 1")],
)
def test_a_second_hint_begins_with_a_sum_that_is_not_the_last(ask, tutor, monkeypatch, middle, begins):
    async def worked(problem, excerpts, prompter):
        givens = [Step("trees", "12", 12), Step("rows", "[1, -2.5]", [1, -2.5])]
        return Working("Multiply.", [*givens, middle, Step("total", "trees * each", 132)])

    tutor.intents[YIELD] = "calculate: the yield of a row"
    monkeypatch.setattr(calculation, "worked", worked)
    second = ask("idk", ask(YIELD, mode="hint"), mode="hint")["answer"]
    assert (second.partition("Begin with `")[2].partition("`")[0] or None) == begins


def test_a_sheet_is_the_books_own_formulas_and_asks_nothing_of_the_decoder(api, tutor):
    source = "# Tides\n\nThe range is the gap.\n\n$$R = H - L$$\n\n# Winds\n\n$$v = d / t$$\n"
    tutor.intents["a sheet on the tides please"] = "sheet: tides"
    sheet = api.ask(api.add(source.encode(), name="sea.md"), "a sheet on the tides please")
    assert ("H" in sheet["answer"], "d / t" in sheet["answer"], tutor.requests) == (True, False, [])
    assert "=" in sheet["citations"][0]["quote"]


def test_a_message_with_no_subject_of_its_own_is_answered_if_it_carries_on(ask, tutor):
    tutor.confirms = {CARRIES_ON: True}
    first = ask(ROT, path="retrieval")
    answer = ask("Which should I worry about most?", first, path="retrieval")
    assert (answer["found"], answer["citations"][0]) == (True, first["citations"][0])


@pytest.mark.parametrize(
    ("message", "is_worked"),
    [
        ("Describe two causes of rot in an orchard.", False),
        ("Give the yield of 12 trees.", True),
        ("Give the yield of twelve trees at eleven each.", True),
    ],
)
def test_one_number_in_words_does_not_make_a_question_a_sum(ask, tutor, calculator, message, is_worked):
    tutor.confirms = {WANTS_FIGURE: True}
    assert ("Multiply the trees" in ask(message)["answer"]) == is_worked


def test_a_task_whose_answer_is_no_number_is_explained_and_not_worked(ask, tutor, calculator):
    tutor.confirms = {WANTS_FIGURE: False}
    assert ask(YIELD)["answer"] == tutor.says


def test_a_closing_plea_is_kept_from_the_marker(ask, tutor):
    tutor.intents[claim := "I said that it is water. Was I wrong?"] = f"check: {ROT}"
    ask(claim)
    assert tutor.marked[0][0] == "I said that it is water."

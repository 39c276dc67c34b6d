from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.marking.key import Key
from app.marking.literal import lacks_the_value, settled

JUDGED = None


@pytest.mark.parametrize(
    ("answer", "verdicts"),
    [
        ("Sprint Review", {"the sprint-review!": "right", "“Sprint  Review”.": "right", " \n": "wrong"}),
        ("Sprint Review", {"SR": "right", "Sprint": JUDGED, "not the Sprint Review": JUDGED}),
        ("rainforest", {"I think it's the rain forest": "right", "I think it's not rainforest": JUDGED}),
        ("crumb", {"crumbs": "right", "the crumb, not the crust": "right", "crumb, not crumb": JUDGED}),
        ("crumb", {"crust, not crumb": JUDGED}),
        ("a priori", {"A priori.": "right", "priori": JUDGED}),
        ("C++", {"c++": "right", "C": JUDGED}),
        ("x < y", {"x > y": JUDGED}),
        ("n!", {"n": JUDGED}),
        ("x-y", {"x y": JUDGED}),
        ("灯台", {"灯台。": "right"}),
        ("10⁶", {"10^6": "right", "106": JUDGED, "10": JUDGED}),
    ],
)
def test_the_key_is_right_but_for_case_and_the_punctuation_of_prose(answer, verdicts):
    key = Key("What is it?", answer, aliases=["SR"])
    assert {reply: settled(reply, key) for reply in verdicts} == verdicts


@pytest.mark.parametrize(
    ("answer", "right", "partly", "wrong", "judged"),
    [
        ("0.25", ["25%", "1/4", ".250", "0,25", "25 per cent"], [], ["25", "0.25%", "0.3", "-0.25"], []),
        ("91%", ["91", "0.91", "about ninety-one percent"], [], ["19%", "9.1%"], ["90 or 91", "not 91"]),
        ("60", ["60%", "sixty", "60.0"], [], ["0.6", "61"], ["60 seconds", "< 60"]),
        ("16,000", ["16000", "16 000"], [], ["16", "1,600"], []),
        ("2.13809", ["2.14", "2.138", "≈ 2.1"], ["2.13"], ["2", "2.15"], []),
        ("0.667", ["2/3", "67%", "0.6667"], ["0.66", "0.7"], ["1", "0.6"], []),
        ("2.0", ["2"], [], ["2.02"], []),
        ("100.5", [], ["100", "101"], ["102"], []),
        ("-3", ["−3", "minus three"], [], ["3"], []),
        ("two loaves", ["2", "2 loaves"], [], ["4", "four loaves"], ["2 tins", "two dozen"]),
        ("2 million", [], [], [], ["2", "2000000"]),
        ("mean = 40 / 8 = 5", ["5"], [], ["8"], ["I got 5, right?"]),
        ("x = 3 and y = 2", [], [], [], ["2"]),
    ],
)
def test_a_bare_figure_is_compared_by_value(answer, right, partly, wrong, judged):
    key, kinds = (
        Key("How many loaves?", answer),
        {"right": right, "partly": partly, "wrong": wrong, JUDGED: judged},
    )
    wanted = {reply: verdict for verdict, replies in kinds.items() for reply in replies}
    assert {reply: settled(reply, key) for reply in wanted} == wanted


@pytest.mark.parametrize(
    ("question", "answer", "reply", "verdict"),
    [
        ("Explain why dough rises.", "yeast gives off gas", "dough rises", "wrong"),
        ("Does dough rise or fall?", "it swells", "dough rises", JUDGED),
        ("Does warm dough rise?", "Yes.", "warm dough rises", JUDGED),
        ("Which of warm dough and cold rises first?", "the warm one", "warm dough rises first", JUDGED),
    ],
)
def test_the_question_s_own_words_answer_no_open_question(question, answer, reply, verdict):
    assert settled(reply, Key(question, answer)) == verdict


def test_the_question_s_own_figure_is_not_right_for_being_equal():
    key = Key("Write 2/4 in its lowest terms.", "1/2")
    assert [settled(reply, key) for reply in ("2/4", "1/2")] == [JUDGED, "right"]


@pytest.mark.parametrize(
    ("reply", "lacks"),
    [("3/5 = 0.6, so it is 60, right?", True), ("four in five, so 80%", False), ("most of them", False)],
)
def test_a_working_must_reach_the_key_s_value(reply, lacks):
    assert lacks_the_value(reply, Key("What is the rank?", "100 * 4 / 5 = 80")) is lacks


@given(st.text("abé91 ,.-/%&!“", min_size=1, max_size=20).filter(str.strip))
def test_whatever_a_teacher_types_as_the_answer_is_right(answer):
    assert settled(answer, Key("What is it?", answer)) == "right"


@given(st.text(max_size=60) | st.text("0123456789 ,./%-=²", max_size=60))
def test_no_other_words_are_right_without_a_model(reply):
    assert settled(reply, Key("What covers it?", "rainforest")) != "right"
    assert settled(reply, Key("How much?", "0.7071067")) != "right" or "7" in reply or "/" in reply


@given(*[st.decimals(-1000, 1000, places=places) for places in (2, 1)])
def test_a_figure_that_is_right_is_within_two_in_a_hundred(answer, reply):
    for said in (reply, round(answer, 1), round(answer)):
        if settled(str(said), Key("How much?", str(answer))) == "right":
            assert abs(Fraction(said) - Fraction(answer)) <= abs(Fraction(answer)) / 50
    assert settled(f"{answer}0", Key("How much?", str(answer))) == "right"

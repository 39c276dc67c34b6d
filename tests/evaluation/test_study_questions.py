import json

import pytest

from app.errors import InvalidInputError
from app.evaluation.marks import mark
from app.evaluation.questions import KnownQuestion, read_questions
from app.evaluation.report import Report, Trial
from tests.evaluation.replies import reply

RECORDS = [
    {"question": "Which is a fruit?", "options": ["oak", "pear"], "right": "B", "kind": "choice"},
    {
        "question": "Why?",
        "points": [["drains", "drainage"], ["food"]],
        "earlier": ["Is loam good?"],
        "kind": "why",
    },
    {"question": "What is loam?", "reference": "Loam mixes sand and clay.", "kind": "why"},
]
CHOICE, POINTS, REFERENCE = (KnownQuestion(**record) for record in RECORDS)
SHEET = """Orchard test;;

Question;Option A;OPTION B;Answer;Points;Reference;Earlier;Kind
Which is a fruit?;oak;pear;{};2;Trevail 1990;;choice
Why?;;;;"drains | drainage; food";;Is loam good?;why
What is loam?;;;;3;Loam mixes sand and clay.;;why
"""


@pytest.mark.parametrize("answer", ["B", "b)", "Pear", "B. pear"])
def test_a_spreadsheet_gives_the_same_questions_as_json_lines(tmp_path, answer):
    (tmp_path / "q.jsonl").write_text("\n".join(map(json.dumps, RECORDS)))
    (tmp_path / "q.csv").write_text(SHEET.format(answer))
    assert (
        read_questions(tmp_path / "q.csv")
        == read_questions(tmp_path / "q.jsonl")
        == [CHOICE, POINTS, REFERENCE]
    )
    assert CHOICE.as_typed == "Which is a fruit?\nA. oak\nB. pear"


@pytest.mark.parametrize(
    ("answer", "cause"), [("C", "'C' is neither the letter nor the words"), ("", "missing or empty")]
)
def test_an_answer_that_names_no_option_is_refused_by_its_line(tmp_path, answer, cause):
    (tmp_path / "q.csv").write_text(SHEET.format(answer).replace("Trevail 1990", ""))
    with pytest.raises(InvalidInputError, match=f"line 4.*{cause}"):
        read_questions(tmp_path / "q.csv")


@pytest.mark.parametrize(
    ("text", "right"),
    [
        ("B. pear, not oak", True),
        ("**A.** oak, not pear", False),
        ("A pear is.", True),
        ("Oak or pear.", False),
    ],
)
def test_a_choice_is_marked_by_the_option_that_it_names(text, right):
    assert mark(CHOICE, reply(text)).right is right


def test_an_explanation_is_marked_by_its_opening_and_a_refusal_earns_nothing():
    assert mark(POINTS, reply("Its Drainage is good.")).covered == 0.5
    assert mark(POINTS, reply(f"{'word ' * 150} It drains.")).covered == 0
    assert mark(POINTS, reply("It drains, and holds food.", found=False)).covered == 0
    assert mark(REFERENCE, reply("Loam is a mix of sand and clay.")).covered == 1


def test_the_report_scores_each_kind():
    replies = [reply("B. pear"), reply("It drains."), reply("No.", found=False)]
    trial = Report.of([CHOICE, POINTS, REFERENCE], {"retrieval": Trial(replies)}, None).trials["retrieval"]
    assert (trial.by_kind, trial.covered, trial.refused) == ({"choice": 1, "why": 0.25}, 0.25, 0.3333)


def test_the_refrag_paths_explanations_are_held_against_retrievals_apart_from_its_choices():
    trials = {
        "retrieval": Trial([reply("A. oak"), reply("It drains, and holds food.")]),
        "refrag": Trial([reply("B. pear"), reply("It drains.")]),
    }
    report = Report.of([CHOICE, POINTS], trials, None)
    assert (report.explanations, report.refrag_explaining_lead.mean) == (1, -0.5)

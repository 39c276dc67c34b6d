import numpy as np
import pytest

from app.evaluation.intervals import estimate, lead
from app.evaluation.marks import holds, is_degenerate
from app.evaluation.questions import KnownQuestion
from app.evaluation.report import Report, Trial
from tests.evaluation.replies import reply


@pytest.mark.parametrize(
    ("text", "answer", "expected"),
    [
        ("It was ADA Thorne.", "the Ada Thorne", True),
        ("It was Ada.", "Ada Thorne", False),
        ("灯台は島の北にある", "島の北", True),
        ("Grade A.", "A", True),
        ("Grade B.", "A", False),
    ],
)
def test_a_text_holds_an_answer_by_its_words(text, answer, expected):
    assert holds(text, [answer]) == expected


def test_empty_and_looping_replies_are_degenerate():
    assert all(map(is_degenerate, ["", " ...", "the king said " * 4]))
    assert not any(map(is_degenerate, ["7", "The king said no, and the king said it twice."]))


def test_an_explanation_that_keeps_naming_its_subject_is_no_loop():
    verbs = ("draws up water", "holds it in clay", "anchors a young tree", "stores food for spring")
    explanation = " ".join(f"The root system {verb}." for verb in verbs)
    assert not is_degenerate(explanation)
    assert is_degenerate(explanation + " It feeds the tree, and so" * 6)


def test_an_interval_is_as_wide_as_theory_says_and_pairing_narrows_it():
    values = np.random.default_rng(0).normal(size=400)
    alone, paired = estimate(values), lead(values + 0.1, values)
    assert alone.high - alone.low == pytest.approx(2 * 1.96 / 20, rel=0.1)
    assert (paired.low, paired.high) == (0.1, 0.1)


def test_a_report_separates_the_questions_that_search_missed():
    questions = [KnownQuestion(question=f"{n}?", answers=["Ada"], pages=[2 + n % 2]) for n in range(20)]
    retrieval = [reply("Ada", "By Ada.")] * 10 + [reply("Bo")] * 9 + [reply("Ada", found=False)]
    refrag = (
        [reply("", "By Ada.")] * 2 + [reply("Ada", "By Ada.")] * 8 + [reply("Ada")] * 5 + [reply("Bo")] * 5
    )
    trials = {"retrieval": Trial(retrieval), "refrag": Trial(refrag, cold=reply("A", ttft_ms=9000))}
    report = Report.of(questions, trials, kv_bytes_per_token=7)

    assert report.groups == {"all": 20, "search missed": 10}
    result = report.trials["refrag"]
    assert (result.right.mean, result.lead["all"].mean, result.lead["search missed"].mean) == (
        0.65,
        0.15,
        0.5,
    )
    assert (result.degenerate, result.first_quote_right, result.first_page_right) == (0.1, 0.5, 0.5)
    assert (result.cold_first_token_s, result.warm_first_token_s, result.kv_bytes) == (9, 0.5, 700)

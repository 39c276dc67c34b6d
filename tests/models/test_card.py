import pytest

from models.refrag.card import AdapterCard, Source
from tests.adapters import evaluation

MODEL = Source(name="model", fingerprint="1")


def card(*evaluations):
    made = AdapterCard(
        name="a", k=16, decoder=MODEL, encoder=MODEL, stem_layers=1, weights={"projector": "2"}
    )
    for each in evaluations:
        made = made.with_evaluation(each)
    return made


@pytest.mark.parametrize(
    ("questions", "lead", "cause"),
    [(200, -0.05, None), (200, -0.055, "5.5 points under retrieval"), (199, 0.3, "on 199 questions")],
)
def test_fit_is_within_five_points_over_two_hundred_questions(questions, lead, cause):
    judged = card(evaluation(questions, reranker=lead))
    assert judged.fit == (cause is None)
    assert cause is None or cause in judged.unfit_because("reranker")


def test_books_are_pooled_by_their_questions_and_each_counts_once():
    assert card(evaluation(150, "a", reranker=0), evaluation(50, "b", reranker=-0.2)).fit
    assert not card(evaluation(50, "a", reranker=0), evaluation(150, "b", reranker=-0.2)).fit
    assert not card(evaluation(150, reranker=0), evaluation(150, reranker=0)).fit


def test_a_quick_look_does_not_displace_a_full_measurement():
    assert card(evaluation(300, reranker=0), evaluation(20, reranker=-0.5)).fit
    assert not card(evaluation(300, reranker=0), evaluation(200, reranker=-0.5)).fit


def test_the_better_expander_serves_and_only_equal_evidence_shows_a_gain():
    by_policy = card(evaluation(reranker=-0.1, policy=0.1))
    assert (by_policy.expander, by_policy.fit, by_policy.vectors_add_a_measured_gain) == (
        "policy",
        True,
        False,
    )
    harmless = card(evaluation(reranker=0.04, policy=0.04))
    assert (harmless.expander, harmless.fit, harmless.vectors_add_a_measured_gain) == (
        "reranker",
        True,
        False,
    )
    assert card(evaluation(reranker=0.06)).vectors_add_a_measured_gain


def test_a_verdict_written_into_the_file_is_not_believed():
    assert not AdapterCard.model_validate(card().model_dump() | {"fit": True}).fit


def test_a_gain_on_spread_questions_hides_no_loss_on_ordinary_ones():
    spread = evaluation(reranker=0.3).model_copy(update={"spread": True})
    assert not card(spread).fit
    assert not card(evaluation(reranker=-0.1), spread).fit
    assert card(evaluation(reranker=0), spread).fit


@pytest.mark.parametrize(("over_skeleton", "gain"), [(0.06, True), (0.04, False)])
def test_a_gain_that_a_control_has_too_is_not_the_vectors(over_skeleton, gain):
    controls = evaluation(reranker=over_skeleton).lead
    judged = card(evaluation(reranker=0.3).model_copy(update={"over_controls": controls}))
    assert judged.vectors_add_a_measured_gain == gain


def test_a_gain_that_may_be_the_loras_is_not_the_vectors():
    lead = evaluation(reranker=0.3)
    controlled = lead.model_copy(update={"over_controls": lead.lead})
    tuned = [
        card(e).model_copy(update={"weights": {"projector": "a", "lora": "b"}}) for e in (lead, controlled)
    ]
    assert [each.vectors_add_a_measured_gain for each in tuned] == [False, True]

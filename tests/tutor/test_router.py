from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.calibration.cost import PrefillCost
from app.errors import ConflictError, InvalidInputError
from app.tutor.routing import router
from app.tutor.routing.router import RefragOffer, Situation, while_cold


def situation(tokens, *, unfit=None, refrag=None, reserve=1024, **more):
    offer = refrag or [RefragOffer(-(-tokens // 16), 16, unfit, "k16")]
    return Situation(tokens, reserve, 8192, 8192, offer, **more)


def choose(situation, forced=None):
    return router.choose(replace(situation, forced=forced))


@pytest.mark.parametrize(
    ("tokens", "path"),
    [(0, "whole_book"), (7168, "whole_book"), (7169, "refrag"), (114_688, "refrag"), (114_689, "retrieval")],
)
def test_the_path_changes_exactly_at_the_ceiling(tokens, path):
    assert choose(situation(tokens)).path == path


@pytest.mark.parametrize(
    ("allow_unfit", "forced", "path", "excuse"),
    [
        (False, None, "retrieval", "only the best passages"),
        (True, None, "refrag", "BOOKWARM_REFRAG=always"),
        (False, "refrag", "refrag", "it was forced"),
    ],
)
def test_an_unfit_adapter_serves_only_on_demand_and_the_reason_says_so(allow_unfit, forced, path, excuse):
    route = choose(situation(68_000, unfit="it is untrained", allow_unfit=allow_unfit), forced)
    assert route.path == path
    assert "not fit (it is untrained)" in route.reason
    assert excuse in route.reason


@pytest.mark.parametrize(
    ("tokens", "unfit", "k"),
    [(20_000, None, 4), (20_000, 4, 8), (50_000, None, 8), (100_000, None, 32), (100_000, 32, None)],
)
def test_the_smallest_fit_k_that_holds_the_scope_is_taken(tokens, unfit, k):
    offers = [RefragOffer(tokens // n, n, "it is poor" if n == unfit else None, f"k{n}") for n in (32, 4, 8)]
    route = choose(situation(tokens, refrag=offers))
    assert route.path == ("refrag" if k else "retrieval")
    assert (f"k={k}," if k else "it is poor") in route.reason


def test_vectors_as_they_were_trained_come_before_finer_ones_in_pairs():
    offers = [RefragOffer(5000, 8, None, "k4", paired=True), RefragOffer(2500, 16, None, "k16")]
    assert "adapter k16)" in choose(situation(40_000, refrag=offers)).reason


def test_the_reason_says_why_refrag_is_unavailable():
    without = situation(68_000, refrag="REFRAG is off")
    assert "REFRAG is off" in choose(without).reason
    with pytest.raises(ConflictError, match="REFRAG is off"):
        choose(without, "refrag")


@given(
    st.integers(0, 300_000),
    st.integers(1, 8192),
    st.sampled_from([None, "whole_book", "refrag", "retrieval"]),
)
def test_a_route_fits_and_only_a_path_that_does_not_fit_is_refused(tokens, reserve, forced):
    sizes = {"whole_book": tokens, "refrag": -(-tokens // 16), "retrieval": 0}
    fitting = [path for path, size in sizes.items() if size + reserve <= 8192]
    if forced in (None, *fitting):
        assert choose(situation(tokens, reserve=reserve), forced).path == (forced or fitting[0])
    else:
        with pytest.raises(ConflictError, match="exceed the ceiling of 8,192"):
            choose(situation(tokens, reserve=reserve), forced)


def test_a_question_that_no_path_can_hold_is_refused():
    with pytest.raises(InvalidInputError, match="max_tokens"):
        choose(situation(10, reserve=9000))


@pytest.mark.parametrize(("task", "path"), [("question", "whole_book"), ("summary", "retrieval")])
def test_a_task_that_brings_its_own_text_leaves_the_book_out_unless_it_is_forced(task, path):
    assert choose(situation(3000, task=task)).path == path
    assert choose(situation(3000, task=task), "whole_book").path == "whole_book"


def test_after_a_refusal_the_next_path_serves_by_the_same_rules():
    offers = [RefragOffer(200, 16, None, "k16", explains_worse="it explains worse")]
    refused = situation(3000, refrag=offers, refused=["whole_book"])
    fact, explanation = choose(refused), choose(replace(refused, wants_explanation=True))
    assert (fact.path, explanation.path) == ("refrag", "retrieval")
    assert all(route.reason.startswith("The decoder refused the whole_book") for route in (fact, explanation))


def test_retrieval_stands_in_only_past_the_budget_and_never_for_a_forced_path():
    route = choose(cold := situation(3000))
    assert while_cold(cold, route, 5.0, budget_s=5) is None
    assert while_cold(replace(cold, forced="whole_book"), route, 21.0, budget_s=5) is None
    stand_in = while_cold(cold, route, 21.0, budget_s=5)
    assert (stand_in.path, stand_in.scope_tokens) == ("retrieval", 3000)
    assert "whole_book prefix is still cold, and the predicted wait of 21.0 s" in stand_in.reason


def test_a_short_curve_predicts_a_long_wait():
    def truth(tokens):
        return 0.005 * tokens + 6e-7 * tokens**2

    cost = PrefillCost.fit([(tokens, truth(tokens)) for tokens in (256, 512, 768, 1024)])
    assert cost.seconds(7000) == pytest.approx(truth(7000))
    assert cost.seconds(7000, cached_tokens=6000) == pytest.approx(truth(7000) - truth(6000))


@given(st.lists(st.floats(0.001, 10), min_size=1, max_size=8), st.integers(0, 9000))
def test_no_curve_makes_a_longer_prompt_faster(steps, tokens):
    cost = PrefillCost.fit([(256 * (n + 1), sum(steps[: n + 1])) for n in range(len(steps))])
    assert 0 <= cost.seconds(tokens) < cost.seconds(tokens + 1)

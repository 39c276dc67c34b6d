import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from app.retrieval.expansion import Expander
from app.retrieval.search import PassageSearch
from app.tutor.finder import Finder
from models.refrag.choices import MOST_PICKS, Choices
from models.refrag.policy import Policy
from models.refrag.training.grpo import PolicyLearner
from tests import books
from tests.indexes import Models, book_of
from tests.tutor.asking import parsed

BUDGET_TOKENS = 112


def puzzle(seed):
    """Search's opinion is noise. The useful candidate is the one whose second feature is set."""
    rng = np.random.default_rng(seed)
    useful = int(rng.integers(8))
    features = np.stack([rng.normal(size=8), np.arange(8) == useful], axis=1).astype(np.float32)
    vectors = rng.normal(size=(9, 6)).astype(np.float32)
    return Choices(features, vectors[0], vectors[1:], [BUDGET_TOKENS] * 8, BUDGET_TOKENS), useful


def tried(learner, seed, reward=None):
    choices, useful = puzzle(seed)
    return learner.try_out(choices, 8, reward or (lambda tries: [float(useful in t) for t in tries]), seed)


@pytest.fixture
def learner():
    torch.manual_seed(0)
    return PolicyLearner(Policy(features=2, encoder_width=6))


def test_the_policy_learns_from_rewards_what_search_does_not_know(learner):
    def share_found():
        return np.mean([useful in learner.policy.choose(c) for c, useful in map(puzzle, range(1000, 1100))])

    before = share_found()
    for number in range(15):
        learner.learn([tried(learner, 10 * number + n) for n in range(8)])
    assert before < 0.3 < 0.8 < share_found()


def test_the_clip_stops_one_group_from_being_learnt_by_heart(learner):
    group = next(g for g in (tried(learner, seed) for seed in range(20)) if g.rewards.sum() == 1)
    useful = group.orders[group.rewards.argmax(), 0]
    before = learner.policy(group.choices).softmax(0)[useful].item()
    for _ in range(30):
        learner.learn([group])
    assert before < learner.policy(group.choices).softmax(0)[useful].item() < 0.9


def test_a_nan_reward_is_not_learnt(learner):
    with pytest.raises(FloatingPointError):
        learner.learn([tried(learner, 0, lambda tries: [float("nan")] * len(tries))])
    assert all(weight.isfinite().all() for weight in learner.policy.parameters())


@given(st.lists(st.integers(1, 200), min_size=1, max_size=12), st.integers(0, 1000))
def test_picks_are_distinct_and_within_the_budget(tokens, seed):
    zeros = np.zeros((len(tokens), 2), dtype=np.float32)
    seen = []
    PolicyLearner(Policy(2, 2)).try_out(
        Choices(zeros, zeros[0], zeros, tokens, BUDGET_TOKENS),
        3,
        lambda tries: seen.extend(tries) or [0.0] * 3,
        seed,
    )
    assert len(seen) == 3
    for picks in seen:
        assert 1 <= len(picks) == len(set(picks)) <= MOST_PICKS
        assert len(picks) == 1 or sum(tokens[pick] for pick in picks) <= BUDGET_TOKENS


def test_only_the_picked_passages_are_expanded_besides_the_quotes():
    book = book_of("Lighthouses", [books.page_text(page) for page in range(1, 9)])
    evidence = Finder(
        PassageSearch(None, Models("lighthouse"), None), parsed(books.question(3), book=book)
    ).find()
    offered = []
    expander = Expander(Models(""), lambda choices: offered.append(choices) or [len(choices.tokens) - 1])
    read = expander.expand(evidence, 900).packed(900).sentences

    (choices,), *_, last = offered, *evidence.passages.values()
    assert (choices.features.shape[0], choices.budget_tokens) == (len(evidence.passages), 900)
    assert set(read) == {*evidence.quotes, *(book.layout.pieces[n].quote for n in last)}
    assert len(read) < len(evidence.packed(900).sentences)

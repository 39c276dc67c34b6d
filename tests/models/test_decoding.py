import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from models.engine.sampling import predictions_of
from models.engine.speculation import Recycled, Speculator

NO_BOOK = np.array([], dtype=np.int32)


def predicted(*logits):
    return predictions_of([torch.tensor([logits])])[0][0]


def expecting(*tokens):
    return predicted(*(-float(tokens.index(n)) if n in tokens else -30.0 for n in range(20)))


def paths(tree):
    found = []
    for token, parent in zip(*tree, strict=True):
        found.append((*found[parent], token) if found else ())
    return found[1:]


def test_sampling_varies_among_likely_tokens_only():
    prediction = predicted(-5.0, 4.9, 5.0)
    torch.manual_seed(0)
    assert {prediction.sample(0) for _ in range(20)} == {2}
    assert {prediction.sample(2) for _ in range(200)} == {1, 2}


def test_a_nan_is_an_error_and_not_a_token():
    with pytest.raises(FloatingPointError):
        predicted(*[1.0] * 5000, torch.nan, 2.0).sample(0)


@given(st.lists(st.integers(0, 3), min_size=1, max_size=4), st.sampled_from([3, 64, 250, 5000]))
def test_each_row_of_a_pass_gets_its_own_likeliest_tokens(rows, vocabulary):
    torch.manual_seed(0)
    logits = [torch.randn(count, vocabulary) for count in rows]
    for own, predictions in zip(logits, predictions_of(logits), strict=True):
        for row, prediction in zip(own, predictions, strict=True):
            assert prediction.tokens.tolist() == row.topk(min(32, vocabulary)).indices.tolist()


def test_a_tree_follows_the_longest_match_and_hedges_with_a_shorter_one():
    speculator = Speculator([1, 2, 3, 4, 5, 9, 3, 8, 6, 1, 2, 3], NO_BOOK)
    assert paths(speculator.tree(3, Recycled())) == [(4,), (4, 5)]
    assert (8,) in paths(speculator.tree(24, Recycled()))
    assert Speculator([1, 2, 3], NO_BOOK).tree(12, Recycled()) == ([3], [0])


@pytest.mark.parametrize(("said", "guessed"), [([1, 2, 3], [(4,), (4, 5)]), ([9, 2, 3], []), ([4, 5, 6], [])])
def test_guesses_come_from_the_book_where_the_evidence_has_no_such_run(said, guessed):
    assert paths(Speculator(said, np.array([1, 2, 0, 1, 2, 3, 4, 5, 6])).tree(3, Recycled())) == guessed


def test_what_the_model_expected_even_after_a_wrong_guess_serves_the_next_reply():
    (recycled := Recycled()).learn([5, 6], [expecting(7, 6), expecting(9)])
    assert paths(Speculator([11, 5], NO_BOOK).tree(4, recycled)) == [(7,), (6,), (6, 9)]


def test_what_would_have_followed_a_wrong_guess_is_guessed_after_the_right_token_and_no_later():
    speculator = Speculator([5], NO_BOOK)
    speculator.missed([expecting(7), expecting(8, 7)])
    assert paths(speculator.tree(9, Recycled())) == [(7,), (8,)]
    speculator.add(6)
    assert paths(speculator.tree(9, Recycled())) == []


def test_after_a_token_never_seen_the_commonest_are_guessed():
    recycled = Recycled()
    for token in [*range(100, 150), 1, 2, 1, 2, 1, 1]:
        recycled.count(token)
    assert paths(Speculator([5], NO_BOOK).tree(3, recycled)) == [(1,), (2,)]

import numpy as np
import pytest
import torch

from models.engine.drafting import Drafter
from models.engine.sampling import Grounding, Leaning, sample


def test_sampling_varies_among_likely_tokens_only():
    logits = torch.tensor([5.0, 4.9, -5.0])
    torch.manual_seed(0)
    assert {sample(logits, 0) for _ in range(20)} == {0}
    assert {sample(logits, 2) for _ in range(200)} == {0, 1}


def test_a_nan_is_an_error_and_not_a_token():
    with pytest.raises(FloatingPointError):
        sample(torch.tensor([1.0, torch.nan, 2.0]), 0)


@pytest.mark.parametrize(
    ("reply", "favoured"),
    [([], {1}), ([5], {7}), ([5, 1], {2}), ([7, 2], {3}), ([1, 2, 5], {7}), ([7, 2, 3, 9], set())],
)
def test_a_leaning_favours_its_phrase_until_it_has_been_said(reply, favoured):
    leaning = Leaning([1, 2, 3], [7, 2, 3], bias=2.0)
    assert set(leaning.applied(torch.zeros(10), reply).nonzero().flatten().tolist()) == favoured


@pytest.mark.parametrize(
    ("phrase", "opening"),
    [
        ("her attendants", "Her attendants"),
        ("len", "len"),
        ("pH of 7", "pH of 7"),
        ("os.path module", "os.path module"),
    ],
)
def test_only_prose_gets_a_capital_to_open_a_reply(phrase, opening):
    leaning = Leaning.towards(phrase, lambda text: list(text.encode()), bias=2.0)
    assert (bytes(leaning.opening).decode(), bytes(leaning.later).decode()) == (opening, f" {phrase}")


@pytest.mark.parametrize(
    ("ending", "draft"), [([0], []), ([2], [8, 6]), ([1, 2], [3, 4, 5, 9]), ([1, 2, 3], [4, 5, 9, 2, 8])]
)
def test_a_draft_follows_the_longest_match_and_grows_with_it(ending, draft):
    assert Drafter([1, 2, 3, 4, 5, 9, 2, 8, 6, *ending]).draft(most=5) == draft


@pytest.mark.parametrize(
    ("said", "draft"),
    [([1, 2, 3], [4, 5]), ([9, 2, 3], []), ([1, 2, 3, 7, 1, 2, 3], [7, 1]), ([4, 5, 6], [])],
)
def test_a_draft_comes_from_the_book_where_the_evidence_has_no_such_run(said, draft):
    assert Drafter(said, book=np.array([1, 2, 0, 1, 2, 3, 4, 5, 6])).draft(most=2) == draft


def test_grounding_favours_what_was_read_and_curbs_a_repeat():
    grounding = Grounding(read=[1, 2])
    assert grounding.applied(torch.zeros(8), [4, 5]).sign().tolist() == [0, 1, 1, 0, 0, 0, 0, 0]
    assert grounding.applied(torch.zeros(8), [4, 5, 6, 7, 4, 5, 6]).sign().tolist() == [
        0,
        1,
        1,
        0,
        0,
        0,
        0,
        -1,
    ]

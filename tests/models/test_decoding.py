import numpy as np
import pytest
import torch

from models.engine.drafting import Drafter
from models.engine.sampling import sample


def test_sampling_varies_among_likely_tokens_only():
    logits = torch.tensor([5.0, 4.9, -5.0])
    torch.manual_seed(0)
    assert {sample(logits, 0) for _ in range(20)} == {0}
    assert {sample(logits, 2) for _ in range(200)} == {0, 1}


def test_a_nan_is_an_error_and_not_a_token():
    with pytest.raises(FloatingPointError):
        sample(torch.tensor([1.0, torch.nan, 2.0]), 0)


@pytest.mark.parametrize(
    ("ending", "draft"), [([0], []), ([2], [8, 6]), ([1, 2], [3, 4, 5, 9]), ([1, 2, 3], [4, 5, 9, 2, 8])]
)
def test_a_draft_follows_the_longest_match_and_grows_with_it(ending, draft):
    assert Drafter([1, 2, 3, 4, 5, 9, 2, 8, 6, *ending], book=np.array([])).draft(most=5) == draft


@pytest.mark.parametrize(
    ("said", "draft"),
    [([1, 2, 3], [4, 5]), ([9, 2, 3], []), ([1, 2, 3, 7, 1, 2, 3], [7, 1]), ([4, 5, 6], [])],
)
def test_a_draft_comes_from_the_book_where_the_evidence_has_no_such_run(said, draft):
    assert Drafter(said, book=np.array([1, 2, 0, 1, 2, 3, 4, 5, 6])).draft(most=2) == draft

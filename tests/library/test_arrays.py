import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from app.library.arrays import PagedVectors


@given(st.lists(st.integers(0, 7), min_size=1, max_size=6))
def test_pairs_leave_out_no_row_and_cross_no_page(rows_of_each_page):
    starts = np.cumsum([0, *rows_of_each_page]).tolist()
    single = PagedVectors(np.eye(starts[-1], dtype=np.float16), starts)
    paired = single.in_pairs
    for page, count in enumerate(rows_of_each_page, start=1):
        rows = paired.rows[paired.rows_of(range(page, page + 1))]
        assert rows.sum(axis=1).tolist() == [1] * -(-count // 2)
        assert rows.nonzero()[1].tolist() == list(single.rows_of(range(page, page + 1)))

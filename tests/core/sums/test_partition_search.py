import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mixalot.core.sums.partition_search import search


def tightness(sums):
    """Minus the sum of squares about each group's mean, as in k-means, plus a constant."""
    return (sums[:, 1:] ** 2).sum(axis=1) / sums[:, 0]


def weight(rows, labels):
    return tightness(np.array([rows[labels == g].sum(axis=0) for g in set(labels)])).sum()


@given(n=st.integers(2, 20), seed=st.integers(0, 999))
def test_weights_belong_to_the_partitions_and_no_single_move_improves_the_best(n, seed):
    rows = np.c_[np.ones(n), np.random.default_rng(seed).normal(size=(n, 3))]
    found = search(rows, tightness, -3.0 * np.arange(n))
    for g, labels in enumerate(found.labels, 1):
        assert len(set(labels)) == g
        assert found.log_totals[g - 1] == pytest.approx(weight(rows, labels))
    groups = int(np.argmax(found.log_totals + found.log_prior)) + 1
    for item, target in np.ndindex(n, groups):
        moved = found.best(groups)
        moved[item] = target
        assert weight(rows, moved) <= found.log_totals[groups - 1] + 1e-9

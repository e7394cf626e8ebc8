"""Every call on the model gives a coherent answer on tiny, degenerate and huge tables."""

import pickle
import warnings

import numpy as np
import pytest
from hypothesis import assume, example, given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import mixalot as mx


def probabilities(result, *tables):
    assert repr(pickle.loads(pickle.dumps(result))) == repr(result)
    assert result.paragraph()
    for table in tables:
        assert (table >= 0).all(axis=None)
        assert table.to_numpy().sum(axis=-1) == pytest.approx(1)


def compared(rows):
    written, different = rows.any(axis=1), (rows[:, None] != rows).any(axis=2)
    assert np.isfinite(mx.compare(rows).to_numpy()[np.outer(written, written) & different]).all()


def grouped(rows):
    assume(rows.any(axis=1).sum() > 1)
    found = mx.group(rows)
    probabilities(found, found.n_groups)


def segmented(rows):
    found = mx.segment(rows)
    probabilities(found, found.n_segments)


def traced(rows, references=None):
    found = mx.trace(rows, references)
    probabilities(found, found.n_hands, found.shares, found.probabilities[rows.any(axis=1)])


def traced_with_references(rows):
    traced(rows[:4], {"A": rows[::-1, ::-1], "B": np.ones_like(rows[0])})


def attributed(rows):
    found = mx.attribute(np.ones_like(rows[0]), {"A": rows, "B": rows[:, ::-1].sum(axis=0)})
    probabilities(found, found.probabilities, found.to_frame()["mean"])
    assert 0 <= found.fit_pvalue <= 1


def verified(rows):
    assume(rows.shape[1] > 1)
    found = mx.verify(np.ones_like(rows[0]), rows)
    probabilities(found)
    assert 0 <= found.pvalue <= 1
    assert np.isfinite([found.z, found.log10_bayes_factor()]).all()


CALLS = [compared, grouped, segmented, traced, traced_with_references, attributed, verified]
SCALES = st.lists(st.sampled_from([1, 1, 1000, 10**12]), min_size=14, max_size=14)
SHAPES = st.tuples(st.sampled_from([1, 2, 3, 5, 14]), st.integers(1, 4))


@pytest.mark.parametrize("call", CALLS)
@given(counts=arrays(int, SHAPES, elements=st.integers(0, 5)), scales=SCALES)
@example(counts=np.array([[1]]), scales=[1])
@example(counts=np.array([[3], [5]]), scales=[1, 10**12])
@example(counts=np.array([[2, 1], [0, 0], [2, 1]]), scales=[1] * 3)
@example(counts=np.eye(2, dtype=int), scales=[10**13] * 2)
@example(counts=np.ones((20, 3), int), scales=[10**12] * 20)
@example(counts=np.ones((20, 1), int), scales=[1] * 20)
def test_any_table_gets_a_coherent_answer(call, counts, scales):
    assume(counts.any())
    with np.errstate(all="raise"), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "No listed word", UserWarning)
        call(counts * np.array(scales)[: len(counts), None])

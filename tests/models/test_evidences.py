import itertools
from fractions import Fraction

import mpmath
import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import mixalot as mx
from tests.checks import assert_log_matches
from tests.models.blend_oracles import EXTREME, PARAMETERS, enumerated, symbolic_density

pytestmark = pytest.mark.usefixtures("strict_floats")


def texts(most, parameters):
    words = st.lists(st.tuples(st.integers(0, most), parameters), min_size=1, max_size=3)
    return words.map(lambda pairs: [list(column) for column in zip(*pairs, strict=True)])


@given(texts(3, st.integers(1, 3)))
def test_closed_form_equals_the_defining_integral(case):
    counts, alpha = case
    integral = symbolic_density(counts, [("dirichlet", alpha)], [1])
    assert mx.evidence(counts, alpha).exact() == Fraction(integral.eval(0))


@given(texts(30, PARAMETERS))
def test_closed_form_equals_the_chain_of_predictions(case):
    counts, alpha = case
    assert mx.evidence(counts, alpha).exact() == enumerated(counts, [("dirichlet", alpha)], [1])[0]


@given(st.lists(PARAMETERS, min_size=3, max_size=3))
def test_evidences_over_all_sequences_sum_to_one(alpha):
    sequences = itertools.product(range(3), repeat=3)
    assert sum(mx.evidence([s.count(v) for v in range(3)], alpha).exact() for s in sequences) == 1


@given(texts(3000, EXTREME | st.sampled_from([19, 20, 21])))
@example([[0, 0], [1, 1]])
def test_float_and_mpmath_match_the_exact_value(case):
    z = mx.evidence(*case)
    assert_log_matches(z.log, z.exact())
    digits = z.mpf(80)
    assert mpmath.mp.dps == 15
    with mpmath.workdps(100):
        assert abs(digits * int(z.exact().denominator) / int(z.exact().numerator) - 1) < 1e-79


@pytest.mark.parametrize("counts", [[10**12, 0], [10**8, 3], [10**8, 10**8]])
@pytest.mark.parametrize("alpha", [1e-6, 0.5, 1e15, [1e15, 1], [1, 1e9]])
def test_floats_hold_on_huge_texts(counts, alpha):
    z = mx.evidence(counts, alpha)
    assert z.log == pytest.approx(float(mpmath.log(z.mpf(30))), rel=1e-12, abs=1e-9)
    with pytest.raises(mx.LimitError, match="float result"):
        z.exact()


def test_a_prior_is_read_as_typed_and_matched_by_word():
    text = pd.Series({"a": 2, "b": 0, "c": 1})
    assert mx.evidence(text, 0.1).exact() == mx.evidence(text, Fraction(1, 10)).exact()
    assert mx.evidence(text, np.array(0.1)).exact() == mx.evidence(text, 0.1).exact()
    assert mx.evidence(text, "1/k").exact() == mx.evidence(text, "1/3").exact()
    by_word = mx.evidence(text, {"c": 3, "a": 1, "b": 2})
    assert by_word.exact() == mx.evidence([2, 0, 1], [1, 2, 3]).exact()


@pytest.mark.parametrize(
    "alpha", [0, -1, float("nan"), float("inf"), True, "half", None, [1], 1e99]
)
def test_a_bad_prior_is_named(alpha):
    with pytest.raises(ValueError, match="alpha"):
        mx.evidence([1, 2], alpha)


@pytest.mark.parametrize("call", [mx.segment, mx.group])
def test_a_quasi_evidence_says_what_it_is(call):
    chapters = mx.datasets.bible("Esther")
    assert str(call(chapters).evidence).startswith("Quasi-evidence")
    assert str(call(chapters, model="independent").evidence).startswith("Evidence")

"""Terms and switches of the sums that the tests of whole models do not reach."""

import math

import numpy as np
import pytest
from gmpy2 import mpq

import mixalot as mx
from mixalot.core.limits import check_limit
from mixalot.core.numerics.integers import short_rational
from mixalot.core.sums.partition_search import PartitionSearch
from tests.checks import assert_log_matches


def test_several_words_that_only_the_first_hand_writes():
    profiles = {"a": mx.Profile.dirichlet(1), "b": mx.Profile.fixed([0, 0, 1], 0)}
    evidence = mx.blend([2, 3, 4], profiles).evidence
    assert_log_matches(evidence.log, evidence.exact())


@pytest.mark.parametrize("prior", [1e-30, 1e-9, 9e-5, 1e-4, 0.5, 1 + 1e-12, 1.49, 1.5])
@pytest.mark.parametrize("counts", [[1, 0, 20, 3], [20, 1, 0, 3], [0, 30, 0, 0]])
def test_three_fixed_hands_under_a_prior_just_above_a_whole_number(counts, prior):
    rates = [[9000, 0, 0, 5], [0, 9000, 0, 5], [0, 0, 9000, 5]]
    profiles = {hand: mx.Profile.fixed(own, 0) for hand, own in enumerate(rates)}
    evidence = mx.blend(counts, profiles, prior=prior).evidence
    assert_log_matches(evidence.log, evidence.exact())


def test_a_hand_with_a_word_of_its_own_is_certainly_present():
    rates = [[1, 1, 1], [0, 1, 2], [0, 2, 1], [0, 1, 1]]
    profiles = {hand: mx.Profile.fixed(own, 0) for hand, own in enumerate(rates)}
    assert mx.blend([1, 2, 3], profiles).log10_presence(0) == np.inf


def test_a_limit_admits_its_own_size():
    check_limit(5, 5, "units", "")
    with pytest.raises(mx.LimitError):
        check_limit(6, 5, "units", "")


def test_a_fitted_constant_keeps_six_digits():
    assert short_rational(1234.56789) == mpq(123457, 100)


def test_a_search_weighs_its_partitions_by_the_prior():
    found = PartitionSearch(np.array([[0, 0], [0, 1]]), np.log([1, 2]), np.log([0.75, 0.25]))
    assert found.together()[0, 1] == pytest.approx(0.6)


def test_the_default_groups_evidence_is_the_mean_over_their_number():
    found = mx.group([[50, 3, 9], [31, 0, 22], [400, 70, 41], [7, 1, 0]])
    assert 10**found.evidence.log10 == pytest.approx((10**found.log10_evidence).mean(), rel=1e-9)


@pytest.mark.parametrize(("model", "units"), [(mx.group, 16), (mx.segment, 200)])
def test_a_word_that_fills_long_texts_does_not_cancel(model, units):
    counts = np.zeros((units, 200), dtype=int)
    counts[:, 0], counts[0, 1:] = 7_777_777 // units, 1
    found = model(counts, model="independent").log10_evidence[1] * math.log(10)
    assert found == pytest.approx(mx.evidence(counts.sum(axis=0)).log, rel=0, abs=1e-9)

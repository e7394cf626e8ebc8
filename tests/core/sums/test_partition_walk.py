"""The walk among partitions, against the sum over them all."""

import numpy as np
import pytest
from scipy.special import softmax

from mixalot.core.sums.partition_priors import PartitionPrior
from mixalot.core.sums.partition_walk import PartitionWalk, Tree
from mixalot.core.sums.partitions import PartitionSum, subset_sums


def walk_and_sum(labels, spread, seed=0):
    """Gaussian clusters in six dimensions, whose centres have the variance `spread`."""
    rng, n = np.random.default_rng(seed), len(labels)
    y = np.sqrt(spread) * rng.normal(size=(n, 6))[labels] + rng.normal(size=(n, 6))
    prior = PartitionPrior(n, any_sizes=True)

    def score(members):
        sizes = members.sum(axis=1)
        fits = ((members @ y) ** 2).sum(axis=1) * spread / (1 + spread * sizes)
        return (fits - 6 * np.log1p(spread * sizes)) / 2 + prior.log_size_weights[sizes.astype(int)]

    tree = Tree(-((y - y[:, None]) ** 2).sum(axis=2))
    walk = PartitionWalk(score, tree, prior.log_partition, np.full(n, -np.log(n)))
    return walk, PartitionSum(score(subset_sums(np.eye(n))), prior.log_partition)


@pytest.mark.parametrize("spread", [0, 0.7, 3, 30])
@pytest.mark.parametrize("labels", [[0, 1, 2] * 4, [0] * 8 + [1, 2, 3], [*range(10)]], ids=len)
def test_the_walk_is_near_the_sum(labels, spread):
    walk, exact = walk_and_sum(labels, spread)
    found, expected = (softmax(each.log_totals + each.log_prior) for each in (walk, exact))
    assert found.cumsum() == pytest.approx(expected.cumsum(), abs=0.12)
    errors = np.abs(walk.together() - exact.together())
    assert errors.mean() < 0.06
    assert errors.max() < 0.15


def test_the_best_partitions_are_those_of_the_sum():
    walk, exact = walk_and_sum([0, 1, 2, 3] * 3, 8)
    for groups in (1, 3, 4, 5, 12):
        found, expected = walk.best(groups), exact.best(groups)
        assert np.array_equal(found == found[:, None], expected == expected[:, None])


def test_the_walk_repeats_itself_and_gives_every_number_a_partition(strict_floats):
    first, second = (walk_and_sum([0, 1] * 4, 1)[0] for _ in range(2))
    assert np.array_equal(first.together(), second.together())
    assert np.isfinite(first.log_totals).all()
    assert [len(set(first.best(g))) for g in range(1, 9)] == list(range(1, 9))


@pytest.mark.parametrize("spread", [3, 30])
def test_a_number_that_the_walk_never_visits_is_not_ruled_out(spread):
    walk, exact = walk_and_sum([0, 1, 2] * 4, spread)
    found, expected = (softmax(each.log_totals + each.log_prior) for each in (walk, exact))
    assert (found[1:] > np.minimum(expected[1:] / 30, 1e-5)).all()


def test_the_one_partition_into_single_items_is_not_overstated():
    walk, exact = walk_and_sum([0, 1, 2] * 4, 30)
    assert walk.log_totals[-1] == pytest.approx(exact.log_totals[-1], abs=1)

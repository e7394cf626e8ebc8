import math
from collections import Counter

import numpy as np
import pytest
from gmpy2 import mpq
from sympy.utilities.iterables import multiset_partitions

from mixalot.core.sums.partition_priors import PartitionPrior


def chances(prior):
    for blocks in multiset_partitions(prior.n):
        sizes = sorted(map(len, blocks))
        log = prior.log_partition[len(sizes) - 1] + prior.log_size_weights[sizes].sum()
        yield tuple(sizes), np.exp(log)


@pytest.mark.parametrize("n", [1, 2, 3, 7])
@pytest.mark.parametrize("options", [{}, {"any_sizes": True}, {"concentration": mpq(2, 7)}])
def test_each_prior_adds_up_to_one_and_to_its_prior_on_the_number(n, options):
    prior, by_number = PartitionPrior(n, **options), np.zeros(n)
    for sizes, chance in chances(prior):
        by_number[len(sizes) - 1] += chance
    assert by_number.sum() == pytest.approx(1)
    assert by_number == pytest.approx([float(p) for p in prior.n_groups])


def test_any_sizes_makes_every_list_of_sizes_as_likely():
    by_sizes = Counter()
    for sizes, chance in chances(PartitionPrior(7, any_sizes=True)):
        by_sizes[sizes] += chance
    for sizes, chance in by_sizes.items():
        orders = math.factorial(len(sizes)) / math.prod(
            map(math.factorial, Counter(sizes).values())
        )
        assert chance == pytest.approx(orders / math.comb(6, len(sizes) - 1) / 7)

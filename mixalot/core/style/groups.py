"""Partitions under the style model: each weighs the product of its groups' Bayes factors."""

from dataclasses import replace
from functools import partial

import numpy as np

from mixalot.core.arrays import Floats
from mixalot.core.numerics.special import log_sum_exp
from mixalot.core.style.kinship import Kinship
from mixalot.core.sums.partition_priors import PartitionPrior
from mixalot.core.sums.partition_walk import PartitionWalk
from mixalot.core.sums.partitions import PartitionSum, subset_sums

_LOG_MOST_ODDS = np.log(10)  # Before it is halved by the prior that an author's works are grouped.


def kin_partitions(
    kinship: Kinship, prior: PartitionPrior, summed: bool
) -> PartitionSum | PartitionWalk:
    """Weigh all the partitions of the texts if `summed`, and otherwise walk among them."""
    known = kinship.calibration
    known = known._replace(dependence=known.dependence + known.group_dependence)
    kinship = replace(kinship, calibration=known).flattened(np.exp(known.group_trust))
    score = partial(_log_weights, kinship, prior)
    if not summed:
        single = partial(_log_subdivided, prior)
        return PartitionWalk(score, kinship.cosines(), prior.log_partition, single)
    weights = score(subset_sums(np.eye(prior.n)))
    weights[-1] += _log_subdivided(prior, PartitionSum(weights, prior.log_partition).log_totals)
    return PartitionSum(weights, prior.log_partition)


def _log_subdivided(prior: PartitionPrior, log_totals: Floats) -> float:
    """What a sole author's evidence gains, because one author's works can fall into groups too.

    They do, by period or genre, so no pattern in the differences speaks against one author. Their
    small size speaks for one, but little, since two authors can be as close.
    """
    by_number = log_totals - prior.log_totals
    if prior.n == 1:
        return 0.0
    divided = log_sum_exp(by_number[1:]) - np.log(prior.n - 1)
    return float(np.logaddexp(0, divided + min(_LOG_MOST_ODDS - by_number[0], 0)) - np.log(2))


def _log_weights(kinship: Kinship, prior: PartitionPrior, members: Floats) -> Floats:
    sizes = members.sum(axis=1).astype(int)
    return np.asarray(kinship.group_factors(members) + prior.log_size_weights[sizes])

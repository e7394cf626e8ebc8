"""Partitions under the style model: each weighs the product of its groups' Bayes factors."""

from dataclasses import replace
from functools import partial

import numpy as np

from mixalot.core.arrays import Floats
from mixalot.core.style.kinship import Kinship
from mixalot.core.sums.partition_priors import PartitionPrior
from mixalot.core.sums.partition_walk import PartitionWalk
from mixalot.core.sums.partitions import PartitionSum, subset_sums


def kin_partitions(
    kinship: Kinship, prior: PartitionPrior, summed: bool
) -> PartitionSum | PartitionWalk:
    """Weigh all the partitions of the texts if `summed`, and otherwise walk among them."""
    known = kinship.calibration
    known = known._replace(dependence=known.dependence + known.group_dependence)
    kinship = replace(kinship, calibration=known)
    score = partial(_log_weights, kinship, prior)
    if summed:
        return PartitionSum(score(subset_sums(np.eye(prior.n))), prior.log_partition)
    texts = np.arange(prior.n)
    return PartitionWalk(score, kinship.pair_factors(texts, texts), prior.log_partition)


def _log_weights(kinship: Kinship, prior: PartitionPrior, members: Floats) -> Floats:
    return np.asarray(
        kinship.group_factors(members) + prior.log_size_weights[members.sum(axis=1).astype(int)]
    )

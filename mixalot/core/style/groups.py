"""Partitions under the style model: each weighs the product of its groups' Bayes factors.

How far apart the texts lie says whether one author could have written them all. Which of them go
together is told by the pattern alone, whatever its scale: one author's texts are correlated.
"""

from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np
from scipy.special import expit

from mixalot.core.arrays import Floats, log_domain
from mixalot.core.numerics.special import log_sum_exp, normalised
from mixalot.core.style.amounts import log_masses
from mixalot.core.style.kinship import Kinship
from mixalot.core.sums.partition_priors import PartitionPrior
from mixalot.core.sums.partition_walk import PartitionWalk, Tree
from mixalot.core.sums.partitions import PartitionSum, subset_sums

# The log odds of an author's share in the variance of a text, less those that the style expects.
_SHARES, _SHARE_SPREAD = np.arange(-4, 7, 0.25), np.log(0.5)
_FEW_AXES = 4  # On so few, chance makes works more unequally alike than their nature does.
_AMOUNTS = np.arange(-12.0, 9)
_LOG_MOST_ODDS = np.log(10)  # Before it is halved by the prior that an author's works are grouped.


@dataclass(frozen=True, eq=False)
class Pattern:
    """The products of the texts about their mean, scaled so that a contrast has unit variance."""

    products: Floats
    axes: float  # The number of like axes that the words are worth, were they independent.
    expected: float  # The log odds of an author's share in the variance.
    fade: float

    @classmethod
    def of(cls, kinship: Kinship) -> Self:
        """Weigh each axis by what it tells of authors, and each text by its own variance."""
        classes, author = kinship.classes, kinship.author
        usual = np.exp(np.log(kinship.excess + kinship.sampling).mean(axis=0))
        telling = author / ((usual + author) * (usual + author / 2))
        weights, spans = telling * classes.sizes, telling * (usual + author)
        y = kinship.y * np.sqrt(classes.indicator @ telling)
        y, excess = _standardised(
            y, kinship.sampling @ weights, (kinship.excess + author) @ weights
        )
        return cls(
            y @ y.T * ((len(y) - 1) / ((y**2).sum() + 1e-300)),
            (spans @ classes.sizes) ** 2 / (spans**2 @ classes.sizes),
            # Texts that lie further apart than most are expected to owe more to their authors.
            np.log(excess * (author @ weights) / (usual @ weights)),
            kinship.calibration.group_fade,
        )

    def freedom(self, members: Floats) -> float:
        """The number of axes that the words are worth, by what some groups leave unexplained.

        The more the words move together, the more the products scatter about their means.
        """
        above = np.triu_indices(len(self.products), 1)
        products, together = self.products[above], (members.T @ members)[above] > 0
        scatter = sum(
            part.var() * part.size
            for part in (products[together], products[~together])
            if part.size
        )
        return float(1 / (1 / self.axes + scatter / len(products)))

    def cosines(self) -> Floats:
        """The cosine of each pair of texts."""
        lengths = np.sqrt(self.products.diagonal()) + 1e-150
        return np.asarray(self.products / np.outer(lengths, lengths))

    def log_factors(self, members: Floats, share: Any) -> Floats:
        """Each axis's log factor for each row of `members` to correlate by `share`.

        The contrasts of the texts are then of three kinds: within the group, between it and the
        rest, and among the rest. Their mean variance stays one. A period or a genre sets many texts
        apart as an author does, so the last two kinds count for less in a larger group.
        """
        n, used = len(self.products), np.flatnonzero(members.any(axis=0))
        members, products = members[:, used], self.products[np.ix_(used, used)]
        size = members.sum(axis=1)
        m = size.clip(1, n - 0.5)
        along = np.vecdot(members @ products, members) / m
        within, between = members @ products.diagonal() - along, along / (1 - m / n)
        scale = 1 - share * m * (m - 1) / (n * max(n - 1, 1))

        def gain(squares: Floats, contrasts: Any, variance: Any) -> Floats:
            return np.asarray(
                squares * (1 - scale / variance) - contrasts * np.log(variance / scale)
            )

        spread = 1 + share * (m - 1) * (1 - m / n)
        apart = gain(between, 1, spread)
        apart += gain(self.products.trace() - within - between, n - m - 1, 1)
        apart *= np.minimum(spread * np.maximum(m - 1, 1) ** -self.fade, 1)
        gains = gain(within, m - 1, 1 - share) + apart
        return np.where((size > 1) & (size < n), gains / 2, 0)


@log_domain
def kin_partitions(
    kinship: Kinship, prior: PartitionPrior, summed: bool
) -> PartitionSum | PartitionWalk:
    """Weigh all the partitions of the texts if `summed`, and otherwise walk among them."""
    if (n := prior.n) == 1:
        return PartitionSum(np.zeros(2), prior.log_partition)
    pattern = Pattern.of(kinship)
    tree = Tree(pattern.cosines())
    odds, groups = _likeliest_cut(pattern, tree, prior)
    known, axes = kinship.calibration, pattern.axes
    # An author's works are not all equally alike, and the least alike must still be let in.
    share = expit(odds + known.group_share * axes / (axes + _FEW_AXES))
    freedom = np.exp(known.group_freedom) * pattern.freedom(tree.members(groups))
    freedom = min(freedom, axes / expit(odds))  # Clear groups need no more than the axes there are.
    score = partial(_log_weights, pattern, prior, share, freedom)
    # The nearest rival to one author is two, who part about half of the pairs.
    closeness = kinship.group_factors(np.ones((1, n)))[0] * n / (2 * n - 2)
    single = partial(_log_single, prior, closeness)
    if not summed:
        return PartitionWalk(score, tree, prior.log_partition, single)
    weights = score(subset_sums(np.eye(n)))
    weights[-1] += single(PartitionSum(weights, prior.log_partition).log_totals)
    return PartitionSum(weights, prior.log_partition)


def _likeliest_cut(pattern: Pattern, tree: Tree, prior: PartitionPrior) -> tuple[float, list[int]]:
    """The mean log odds of an author's share over the cuts of the `tree`, and the likeliest cut."""
    odds = pattern.expected + _SHARES
    score = partial(_log_weights, pattern, prior, expit(odds)[:, None], pattern.axes)
    logs = (tree.log_weights(score) + prior.log_partition)[:, 1:]
    logs += log_masses(_SHARES, 0, _SHARE_SPREAD)[:, None]
    groups = int(log_sum_exp(logs, axis=0).argmax()) + 2
    return float(normalised(log_sum_exp(logs)) @ odds), tree.cut(groups)


def _log_single(prior: PartitionPrior, closeness: float, log_totals: Floats) -> float:
    """The log evidence for a sole author, whose works can fall into groups too.

    They do, by period or genre, so no pattern in the differences speaks against one author. Their
    `closeness` speaks for one, but little if they have a pattern, since two can be as close.
    """
    divided = log_sum_exp((log_totals - prior.log_totals)[1:]) - np.log(prior.n - 1)
    return float(np.logaddexp(closeness, divided + min(closeness, _LOG_MOST_ODDS)) - np.log(2))


def _log_weights(
    pattern: Pattern, prior: PartitionPrior, share: Any, freedom: float, members: Floats
) -> Floats:
    sizes = members.sum(axis=1).astype(int)
    return np.asarray(freedom * pattern.log_factors(members, share) + prior.log_size_weights[sizes])


def _standardised(y: Floats, sampling: Floats, beyond: Floats) -> tuple[Floats, float]:
    """Centre the rows, and divide each by its deviation: `sampling`, and an amount of `beyond`.

    The amount is that which evens them out best. Each row counts as one observation. Their
    variance, as a multiple of what an amount of one would give, is returned too.
    """
    shares = 1 / (sampling + beyond) / (1 / (sampling + beyond)).sum()
    y, variances = y - shares @ y, sampling + np.exp(_AMOUNTS)[:, None] * beyond
    expected = variances * (1 - 2 * shares) + (variances @ shares**2)[:, None]
    ratios = (np.vecdot(y, y) + 1e-300) / expected
    fits = np.log(ratios).sum(axis=1) - len(y) * np.log(ratios.mean(axis=1))
    y /= np.sqrt(variances[(fits + log_masses(_AMOUNTS, 0, 0)).argmax()])[:, None]
    return y - y.mean(axis=0), float(ratios[_AMOUNTS == 0].mean().clip(1e-3, 1e3))

"""Partitions under the style model: each weighs the product of its groups' Bayes factors.

How far apart the texts lie says whether one author could have written them all. Which of them go
together is told by the pattern alone, whatever its scale: one author's texts are correlated.
"""

from dataclasses import dataclass, replace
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
_MANY_TEXTS = 10  # Enough to show a pattern.
# How far past chance one author's likeness may scatter: further, if a prior expects large groups.
_MARGIN, _WIDE_MARGIN = 1.3, 1.8
_FEW_AXES = 4  # On so few, chance makes works more unequally alike than their nature does.
_AMOUNTS, _STEEPER, _MOST_AXES = np.arange(-14.0, 9), np.array([1.2, 1.1]), 20
_LOG_MOST_ODDS = np.log([100, 10])  # For one author whose works have no groups, and have some.


@dataclass(frozen=True, eq=False)
class Pattern:
    """The products of the texts about their mean, scaled so that a contrast has unit variance."""

    products: Floats
    loadings: Floats  # How much of its author each text shows, beside the one that shows most.
    axes: float  # The number of like axes that the words are worth, were they independent.
    expected: float  # The log odds of an author's share in the variance of that one.
    fade: float

    @classmethod
    def of(cls, kinship: Kinship) -> Self:
        """Weigh each axis by what it tells of authors, and each text by its own variance."""
        classes, author = kinship.classes, kinship.author
        within = kinship.excess + kinship.sampling
        usual = np.exp(np.log(within).mean(axis=0))
        telling = author / ((usual + author) * (usual + author / 2))
        weights, spans = telling * classes.sizes, telling * (usual + author)
        y = kinship.y * np.sqrt(classes.indicator @ telling)
        y, deviations, excess = _standardised(
            y, kinship.sampling @ weights, (kinship.excess + author) @ weights
        )
        return cls(
            y @ y.T * ((len(y) - 1) / ((y**2).sum() + 1e-300)),
            deviations.min() / deviations,
            (spans @ classes.sizes) ** 2 / (spans**2 @ classes.sizes),
            # Texts that lie further apart than most are expected to owe more to their authors.
            np.log(excess * (author @ weights) / (within @ weights).min()),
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

    def is_pure(self, group: Floats, margin: float) -> bool:
        """Whether the texts in `group` are many, and as evenly alike as chance leaves them."""
        if group.sum() < _MANY_TEXTS:
            return False
        own = self.products[np.ix_(group > 0, group > 0)]
        own = own - own.mean(axis=0) - own.mean(axis=1, keepdims=True) + own.mean()
        scatter = own[np.triu_indices(len(own), 1)].var() * self.axes
        return bool(scatter < margin * own.diagonal().mean() ** 2)

    def tree(self, by_distance: bool) -> Tree:
        """Join the texts by their cosines, or by their distances, which show a stray better."""
        squares = self.products.diagonal()
        if by_distance:
            return Tree(2 * self.products - np.add.outer(squares, squares))
        return Tree(self.products / (np.sqrt(np.outer(squares, squares)) + 1e-300))

    def log_factors(self, members: Floats, share: Any) -> Floats:
        """Each axis's log factor for each row of `members` to correlate by `share`.

        The contrasts of the texts are then of three kinds: within the group, between it and the
        rest, and among the rest. Their mean variance stays one. A period or a genre sets many texts
        apart as an author does, so the last two kinds count for less in a larger group.

        A short text shows less of its author. So the pairs are weighted, and a group counts as the
        `m` like texts whose pairs would tell as much.
        """
        n, used = len(self.products), np.flatnonzero(members.any(axis=0))
        size, own = members.sum(axis=1), self.products.diagonal()[used]
        loadings = members[:, used] * self.loadings[used]
        # About the mean of all, the product of unrelated texts is -1 / n.
        products = self.products[np.ix_(used, used)] + 1 / n
        np.fill_diagonal(products, 0)
        partners = loadings * (loadings.sum(axis=1, keepdims=True) - loadings)
        pairs = partners.sum(axis=1) + 1e-100
        squared = np.vecdot(loadings**2, (loadings**2).sum(axis=1, keepdims=True) - loadings**2)
        share = share * squared / pairs
        m = np.minimum(0.5 + np.sqrt(0.25 + pairs**2 / (squared + 1e-100)), n - 0.5)
        square, product = partners @ own / pairs, np.vecdot(loadings @ products, loadings) / pairs
        product -= 1 / n
        within, between = (m - 1) * (square - product), (square + (m - 1) * product) / (1 - m / n)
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
    pattern, tree, odds, groups = _chosen_cut(Pattern.of(kinship), prior)
    known, axes = kinship.calibration, pattern.axes
    # An author's works are not all equally alike, and the least alike must still be let in.
    share = expit(odds + known.group_share * axes / (axes + _FEW_AXES))
    freedom = np.exp(known.group_freedom) * pattern.freedom(tree.members(groups))
    freedom = min(freedom, axes / expit(odds))  # Clear groups need no more than the axes there are.
    score = partial(_log_weights, pattern, prior, share, freedom)
    # The factor for one author is against n of them. Against a few it is far more modest.
    closeness = kinship.group_factors(np.ones((1, n)))[0] / np.sqrt(n - 1)
    single = partial(_log_single, prior, closeness)
    if not summed:
        log_numbers = prior.log_partition + prior.log_totals
        return PartitionWalk(score, tree, prior.log_partition, log_numbers, single)
    weights = score(subset_sums(np.eye(n)))
    weights[-1] += single(PartitionSum(weights, prior.log_partition).log_totals)
    return PartitionSum(weights, prior.log_partition)


def _chosen_cut(pattern: Pattern, prior: PartitionPrior) -> tuple[Pattern, Tree, float, list[int]]:
    """The pattern to weigh groups by, its tree, and the `_likeliest_cut` of that.

    If most texts fall into large groups with no pattern within, those are no periods or genres,
    and nothing fades.
    """
    unfaded, tree = replace(pattern, fade=0.0), pattern.tree(by_distance=True)
    odds, groups = _likeliest_cut(unfaded, tree, prior)
    margin = _WIDE_MARGIN if prior.any_sizes else _MARGIN
    if sum(own.sum() for own in tree.members(groups) if pattern.is_pure(own, margin)) > prior.n / 2:
        return unfaded, tree, odds, groups
    tree = pattern.tree(by_distance=False)
    return pattern, tree, *_likeliest_cut(pattern, tree, prior)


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
    `closeness` speaks for one within bounds, since two can be as close.
    """
    divided = log_sum_exp((log_totals - prior.log_totals)[1:]) - np.log(prior.n - 1)
    plain, grouped = np.minimum(closeness, _LOG_MOST_ODDS)
    return float(np.logaddexp(plain, divided + grouped) - np.log(2))


def _log_weights(
    pattern: Pattern, prior: PartitionPrior, share: Any, freedom: float, members: Floats
) -> Floats:
    sizes = members.sum(axis=1).astype(int)
    return np.asarray(freedom * pattern.log_factors(members, share) + prior.log_size_weights[sizes])


def _standardised(y: Floats, sampling: Floats, beyond: Floats) -> tuple[Floats, Floats, float]:
    """Centre the rows, and divide each by its deviation: `sampling`, and an amount of `beyond`.

    The amount is that which evens them out best. Texts vary in more than their lengths, so a row
    counts for a few axes at most. The deviations are returned too, and the rows' variance over
    that which an amount of one would give.
    """
    shares = 1 / (sampling + beyond) / (1 / (sampling + beyond)).sum()
    y, variances = y - shares @ y, sampling + np.exp(_AMOUNTS)[:, None] * beyond
    # On a few hundred tokens, rare words vary by more than their sampling term says.
    variances[: len(_STEEPER)] **= _STEEPER[:, None]
    expected = variances * (1 - 2 * shares) + (variances @ shares**2)[:, None]
    ratios = (np.vecdot(y, y) + 1e-300) / expected
    fits = np.log(ratios).sum(axis=1) - len(y) * np.log(ratios.mean(axis=1))
    fits *= min(y.shape[1] - 1, _MOST_AXES) / 2
    deviations = np.sqrt(variances[(fits + log_masses(_AMOUNTS, 0, 0)).argmax()])
    y /= deviations[:, None]
    return y - y.mean(axis=0), deviations, float(ratios[_AMOUNTS == 0].mean().clip(1e-3, 1e3))

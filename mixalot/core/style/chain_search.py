"""Hidden Markov chains that come near the posterior on a text's hands, from several starts.

They take a unit's drift for plain scatter. They score each unit against levels and a covariance
learnt from the others, so that no unit votes for itself.
"""

from collections.abc import Callable

import numpy as np
lazy from scipy.cluster.hierarchy import fcluster, linkage
lazy from scipy.optimize import linear_sum_assignment

from mixalot.core.arrays import Floats, Ints
from mixalot.core.style.sequences import Sequence
from mixalot.core.style.spectra import FIDELITIES, Levels
from mixalot.core.sums.chains import Chains, TurnPrior

_STEPS, _MOST_BLOCKS = 10, 256
_ANY_OFFSET = 1e4  # A variance that stands for an offset which could be anything.


def likely_chains(found: Sequence, levels: Levels, prior: TurnPrior) -> Chains:
    """Settle a chain from each start. Chains that see no contrast at all are added to them."""
    units, hands = len(found.y), prior.hands
    y, means = found.reduced(levels)
    means = np.zeros((hands, y.shape[1])) if levels.means is None else means
    casts = [hands, prior.listed] if prior.unlisted < 1 < prior.listed else [hands]
    starts = [(cast, start) for cast in casts for start in _starts(found, y, means, cast)]
    # The references may be right, or hardly know the hands at all.
    among = means.mean(axis=0)
    views = [(1.0, levels), (min(FIDELITIES), levels._replace(offset=np.inf))]
    fits = [
        predictive(found, y, among + fidelity * (means - among), view)
        for fidelity, view in views[: 1 + (prior.listed > 1)]
    ]
    starts *= len(fits)
    writers = np.stack([start for _, start in starts], axis=1)
    absent = np.where(np.arange(hands) < np.c_[[cast for cast, _ in starts]], 0, -np.inf)
    rates = np.full(len(starts), 0.1)
    for _ in range(_STEPS):
        claims = np.split(writers.argmax(axis=2).T, len(fits))
        logs = np.hstack([fit(own) for fit, own in zip(fits, claims, strict=True)])
        chains = Chains(logs + absent, rates)
        writers, switches = chains.smoothed
        rates = (switches.sum(axis=0) + 0.5) / (units + 1)
    # Starts that have met would only repeat each other's draws.
    met = np.array([np.abs(writers - writers[:, [i]]).max(axis=(0, 2)) for i in range(len(rates))])
    kept = ~np.triu((met < 0.1) & (absent[:, -1] == absent[:, -1:]), 1).any(axis=0)
    blind = np.array([1.5 / (units + 2), 0.25])
    logs = np.concatenate([chains.logs[:, kept], np.zeros((units, len(blind), hands))], axis=1)
    return Chains(logs, np.r_[chains.rates[kept], blind])


def _starts(found: Sequence, y: Floats, means: Floats, cast: int) -> list[Floats]:
    """Divide the units among the first `cast` hands by their references, and by clustering."""
    units, hands = len(y), len(means)
    # By the references, as they stand and about the text's own mean.
    nearness = (y - y.mean(axis=0)) @ (means[:cast] - means.mean(axis=0)).T
    plain = y @ means[:cast].T - np.vecdot(means, means)[:cast] / 2
    starts = [np.eye(hands)[near.argmax(axis=1)] for near in (plain, nearness) if means.any()]
    sizes = {-(-units // blocks) for blocks in (_MOST_BLOCKS, 24, 8)}
    for size in sorted(sizes):
        edges = np.arange(0, units, size)
        weights = np.add.reduceat(found.weights, edges)[:, None]
        blocks = np.add.reduceat(y * found.weights[:, None], edges) / weights
        # A short block lies far out by chance alone.
        centred = blocks - np.average(blocks, 0, weights[:, 0])
        centred /= np.linalg.norm(centred, axis=1, keepdims=True) + 1e-300
        tree = linkage(centred, "ward")
        divisions = [fcluster(tree, number, "maxclust") - 1 for number in {2, cast}]
        leading = np.linalg.eigh(centred @ centred.T)[1][:, -1]
        divisions.append(leading * leading[0] < 0)
        for division in divisions:
            labels = np.unique(division, return_inverse=True)[1]
            members = np.eye(labels.max() + 1)[labels] * weights
            centres = members.T @ blocks / members.sum(axis=0)[:, None]
            gaps = ((centres[:, None] - means[:cast]) ** 2).sum(axis=2)
            chosen = linear_sum_assignment(gaps * members.sum(axis=0)[:, None])[1]
            starts.append(np.eye(hands)[chosen[labels]].repeat(size, axis=0)[:units])
    return starts


def predictive(
    found: Sequence, y: Floats, means: Floats, levels: Levels
) -> Callable[[Ints], Floats]:
    """From some claims, each unit's log density under each hand, given the other units' hands.

    It is Student's. Its distances are by the squares that the levels leave, which are taken to be
    the identity less a term for each hand, so that Woodbury's identity inverts them.
    """
    weights, axes, hands = found.weights[:, None], found.axes, len(means)
    certainty = found.style.calibration.certainty
    prior = np.linalg.inv(np.diag(levels.variances) + min(levels.offset, _ANY_OFFSET))
    total = y.T @ (y * weights) + means.T @ prior @ means
    total += certainty / axes * found.scale * np.eye(len(total))
    whitening = np.linalg.inv(np.linalg.cholesky(total)).T
    y, means = y @ whitening, means @ whitening
    lengths = np.vecdot(y, y)

    def fits(claims: Ints) -> Floats:
        held = np.eye(hands)[claims]
        written = (held * weights).mT
        doubts = np.linalg.inv(written @ held + prior)
        centres = doubts @ (written @ y + prior @ means)
        squares, along = centres @ centres.mT, y @ centres.mT
        boost = np.linalg.inv(doubts - squares)
        own = (lengths + np.vecdot(along @ boost, along))[..., None]
        along, squares = along @ boost @ doubts, doubts @ boost @ squares
        # A unit's gap from each level: squared, and times its gap from its own hand's.
        plain = own - 2 * along + squares.diagonal(0, 1, 2)[:, None]
        cross = own - along - np.vecdot(along, held)[..., None] + held @ squares
        mine, shared = np.vecdot(plain, held)[..., None], held @ doubts
        # Without the unit, the levels move away from it, and the squares lose its own.
        pull = 1 / (1 / weights - np.vecdot(shared, held)[..., None])
        moved = shared * pull
        distance = plain + moved * (2 * cross + moved * mine)
        distance += pull * (cross + moved * mine) ** 2 / (1 - pull * mine).clip(min=1e-9)
        spread = 1 / weights + doubts.diagonal(0, 1, 2)[:, None] + moved * shared
        logs = axes * np.log(spread) + (certainty + len(y) + axes) * np.log1p(distance / spread)
        return np.asarray(-logs.transpose(1, 0, 2) / 2)

    return fits

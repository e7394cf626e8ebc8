"""Hidden Markov chains that come near the posterior on a text's hands, from several starts.

They take a unit's drift for plain scatter, and score each unit against levels learnt from the
others, so that no unit votes for itself.
"""

import numpy as np

from mixalot.core.arrays import Floats
from mixalot.core.style.sequences import FIDELITIES, Levels, Sequence
from mixalot.core.sums.chains import Chains, TurnPrior

_STEPS, _MOST_BLOCKS = 10, 256


def likely_chains(found: Sequence, levels: Levels, prior: TurnPrior) -> Chains:
    """Settle a chain from each start. Chains that see no contrast at all are added to them."""
    units, hands = len(found.y), prior.hands
    y = found.y - (levels.means is None) * np.average(found.y, 0, found.weights)
    means = np.zeros((hands, y.shape[1])) if levels.means is None else levels.means
    casts = [hands, prior.listed] if prior.unlisted < 1 < prior.listed else [hands]
    starts = [(cast, start) for cast in casts for start in _starts(found, y, means, cast)]
    # The references may be right about who is who, and yet overstate how far apart they are.
    means = means.mean(axis=0) + (means - means.mean(axis=0)) * np.average(
        [*FIDELITIES], 0, [*FIDELITIES.values()]
    )
    writers = np.stack([start for _, start in starts], axis=1)
    absent = np.where(np.arange(hands) < np.c_[[cast for cast, _ in starts]], 0, -np.inf)
    rates = np.full(len(starts), 0.1)
    for _ in range(_STEPS):
        chains = Chains(_fits(found, y, means, levels, writers) + absent, rates)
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
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.optimize import linear_sum_assignment

    units, hands = len(y), len(means)
    telling = np.sqrt(found.classes.indicator @ (found.contrast / (1 + found.contrast)))
    # By the references, as they stand and about the text's own mean.
    nearness = (y - y.mean(axis=0)) * telling**2 @ (means[:cast] - means.mean(axis=0)).T
    starts = (
        [np.zeros((units, hands)), np.eye(hands)[nearness.argmax(axis=1)]] if means.any() else []
    )
    sizes = {-(-units // blocks) for blocks in (_MOST_BLOCKS, 24, 8)}
    for size in sorted(sizes):
        edges = np.arange(0, units, size)
        weights = np.add.reduceat(found.weights, edges)[:, None]
        blocks = np.add.reduceat(y * found.weights[:, None], edges) / weights
        # A short block lies far out by chance alone.
        centred = (blocks - np.average(blocks, 0, weights[:, 0])) * telling
        centred /= np.linalg.norm(centred, axis=1, keepdims=True) + 1e-300
        tree = linkage(centred, "ward")
        divisions = [fcluster(tree, number, "maxclust") - 1 for number in {2, cast}]
        leading = np.linalg.eigh(centred @ centred.T)[1][:, -1]
        divisions.append(leading * leading[0] < 0)
        for division in divisions:
            labels = np.unique(division, return_inverse=True)[1]
            members = np.eye(labels.max() + 1)[labels] * weights
            centres = members.T @ blocks / members.sum(axis=0)[:, None]
            gaps = (((centres[:, None] - means[:cast]) * telling) ** 2).sum(axis=2)
            chosen = linear_sum_assignment(gaps * members.sum(axis=0)[:, None])[1]
            starts.append(np.eye(hands)[chosen[labels]].repeat(size, axis=0)[:units])
    return starts


def _fits(found: Sequence, y: Floats, means: Floats, levels: Levels, writers: Floats) -> Floats:
    """The log likelihood of each unit under each hand, given the other units' `writers`."""
    units, chains, hands = writers.shape
    shares = writers * found.weights[:, None, None]
    written = shares.sum(axis=0)
    totals = (shares.reshape(units, -1).T @ y).reshape(chains, hands, -1)
    logs = np.zeros(writers.shape)
    for c, axes in enumerate(found.classes.members):
        own, size, variances = y[:, axes], found.classes.sizes[c], levels.variances[:, c]
        noise = max(found.scatter[c], 0.1)
        # The offset that the hands share is what each of them shows, as far as it has written.
        says = written / (noise + written * variances)
        gaps = totals[:, :, axes] - written[..., None] * means[:, axes]
        pulls = (gaps / (noise + written * variances)[..., None]).sum(axis=1)
        offset = pulls / (says.sum(axis=1) + 1 / levels.offset[c])[:, None]
        sums = (
            totals[:, :, axes] + (means[:, axes] + offset[:, None]) * (noise / variances)[:, None]
        )
        along = (own @ sums.reshape(chains * hands, -1).T).reshape(writers.shape)
        # Without its own share, a unit's gap from a level is (all * unit - sums) / rest.
        whole = written + noise / variances
        rest = whole - shares
        squares = whole**2 * np.vecdot(own, own)[:, None, None] - 2 * whole * along
        spread = noise * (1 / found.weights[:, None, None] + 1 / rest)
        logs -= (squares + np.vecdot(sums, sums)) / (rest**2 * spread) + size * np.log(spread)
    return logs * found.power(tokens=found.tokens.mean()) / 2

"""How far each hand, in this one text, lies from its references.

That offset is common to all of a hand's units, so many units do not average it away. It is
integrated out, with the scale of the units' scatter, over nodes laid where it is likely.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from mixalot.authorship.gauges import freedom, log_student
from mixalot.core.arrays import Bools, Floats, log_domain
from mixalot.core.numerics.special import log_sum_exp
from mixalot.core.sums.chains import smoothed

_NODES = 160
_NOISE_SPREAD = 0.3  # Of the log factor by which this text's units scatter more than expected.
_SEARCH_STEPS, _SEARCH_RATE = 5, 0.05


@dataclass(frozen=True, eq=False)
class Scores:
    """Units on the axes: each one's gap from each hand, and the scatter of those gaps."""

    gaps: Floats  # Unit by hand by axis.
    scales: Floats  # Squared, unit by hand.
    dof: Floats  # A row for each unit.
    scored: Bools  # Whether a unit has any tokens.
    offset_scales: Floats  # Squared, for each hand.
    doubt: float  # The variance of their logarithm.

    @log_domain
    def scenarios(self) -> tuple[Floats, Floats]:
        """The log likelihoods, unit by hand by node, and the log weight of each node."""
        means, variances = self._likely_offsets()
        _, hands, dims = means.shape
        normals = _even_normals(max(_NODES // len(means) // 2, 8), hands * dims + 1)
        noise, normals = np.tile(np.exp(_NOISE_SPREAD * normals[:, 0]), len(means)), normals[:, 1:]
        nodes = means[:, None] + np.sqrt(variances)[:, None, :, None] * normals.reshape(
            -1, hands, dims
        )
        nodes = nodes.reshape(-1, hands, dims)
        squares = ((nodes[:, None] - means) ** 2).sum(axis=3)
        laid = log_sum_exp(-0.5 * (squares / variances + dims * np.log(variances)).sum(axis=2))
        prior = log_student((nodes**2).sum(axis=2), self.offset_scales, freedom(self.doubt), dims)
        return self._logs(nodes, noise), prior.sum(axis=1) - laid

    def _logs(self, offsets: Floats, noise: Floats | float = 1.0) -> Floats:
        units, hands, dims = self.gaps.shape
        logs = np.empty((units, hands, len(offsets)))
        for hand in range(hands):
            gaps, moved = self.gaps[:, hand], offsets[:, hand]
            squares = (gaps**2).sum(axis=1)[:, None] - 2 * gaps @ moved.T + (moved**2).sum(axis=1)
            logs[:, hand] = log_student(squares, self.scales[:, [hand]] * noise, self.dof, dims)
        logs[~self.scored] = 0
        return logs

    def _likely_offsets(self) -> tuple[Floats, Floats]:
        """Find normal regions of offsets: the prior's, and the modes near one hand and near all."""
        units, hands, dims = self.gaps.shape
        writers = np.broadcast_to(np.eye(hands, hands + 1), (units, hands, hands + 1))
        means, variances = self._given(writers)
        for _ in range(_SEARCH_STEPS):
            writers = smoothed(self._logs(means), np.full(hands + 1, _SEARCH_RATE))[0]
            means, variances = self._given(writers)
        means = np.concatenate([means, np.zeros((1, hands, dims))])
        # A region a little wider than its mode, by less when there are many dimensions to fill.
        return means, np.vstack([variances, self.offset_scales]) * (1 + 1 / dims)

    def _given(self, writers: Floats) -> tuple[Floats, Floats]:
        precisions = writers * (self.scored[:, None] / self.scales)[:, :, None]
        variances = 1 / (precisions.sum(axis=0).T + 1 / self.offset_scales)
        return np.einsum("uhs,uha->sha", precisions, self.gaps) * variances[:, :, None], variances


def _even_normals(pairs: int, dims: int) -> Floats:
    """Spread points evenly over a standard normal, each with its mirror image.

    They are the multiples of a vector of square roots of primes, modulo one.
    """
    numbers = np.arange(2, 12 * dims + 2)
    primes = [n for n in numbers if (n % numbers[: int(n**0.5) - 1]).all()][:dims]
    points = ndtri(np.outer(np.arange(pairs) + 0.5, np.sqrt(primes)) % 1)
    return np.vstack([points, -points])

"""Where a new value lies in a normal population that is known from only a few members."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import gammainccinv, gammaincinv, ndtr
lazy from scipy.optimize import brentq

from mixalot.core.arrays import Floats, log_domain
from mixalot.core.numerics.special import normalised

_NODES = 2001
_TAIL = 1e-30


@dataclass(frozen=True, eq=False)
class Standing:
    r"""New values against the means of a few groups, with a known variance `within` a group.

    Each new value lies `gap` above the average of the means under `weights`, and their sample
    variance is `between`. With the prior :math:`1 / \sigma` on their true spread and a flat one on
    their centre, the predictive distribution is Student's plus an independent normal.
    """

    gap: Floats
    between: Floats
    within: float
    weights: Floats

    @property
    def scale(self) -> Floats:
        """The estimated standard deviation of the population."""
        return np.sqrt(self.between + self.within)

    @cached_property
    def _spreads(self) -> tuple[Floats, Floats]:
        """Nodes for the true variance of the means, and their probabilities.

        The trapezoid rule in the logarithm of the chi-square converges geometrically.
        """
        shape = (len(self.weights) - 1) / 2
        gamma = np.geomspace(gammaincinv(shape, _TAIL), gammainccinv(shape, _TAIL), _NODES)
        return self.between[:, None] * (shape / gamma), normalised(shape * np.log(gamma) - gamma)

    @log_domain
    def pvalues(self) -> Floats:
        """Give the predictive probability of a value at least as high."""
        variances, masses = self._spreads
        deviations = np.sqrt(variances * (1 + self.weights @ self.weights) + self.within)
        return np.asarray(np.minimum(ndtr(-self.gap[:, None] / deviations) @ masses, 1))

    @log_domain
    def z_quantile(self, level: float) -> float:
        """Give a quantile of the first value's true z-score, in the population's own units."""
        if level in (0, 1):
            return np.inf if level else -np.inf
        variances, masses = self._spreads
        scales = np.sqrt(variances[0] + self.within)
        errors = np.sqrt(variances[0] * (self.weights @ self.weights))

        def excess(z: float) -> float:
            with np.errstate(invalid="ignore"):  # Identical means leave no error at all.
                below = np.nan_to_num(ndtr((z * scales - self.gap[0]) / errors), nan=level)
            return float(below @ masses) - level

        reach = 20 * (1 + abs(self.gap[0] / self.scale[0]))
        return float(brentq(excess, -reach, reach))

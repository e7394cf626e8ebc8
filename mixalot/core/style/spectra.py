r"""The likelihood of a claim about a text's hands, at each amount of drift and of contrast.

Each unit is divided by its standard deviation. The drift is then stationary, so cosines make it
independent: at frequency :math:`\omega` it has a variance in proportion to
:math:`\omega^{\text{fade} - 1}`. A claim adds a level for each hand, and an offset for them all.

How the words move together in this text is unknown, and is integrated over an inverse Wishart
prior. With :math:`\Sigma` the covariance of the units under a claim and :math:`R` their residuals
on :math:`\nu` axes, that leaves the matrix Student density

.. math:: |c \Sigma|^{A / 2} \, |c \Sigma + R R^T|^{-(A + \nu) / 2}.

The prior is worth :math:`a` passages, :math:`A` is that plus the number of units, and :math:`c` is
:math:`a / \nu` times the text's scale. So a direction in which the units scatter anyway, as from
speech to narrative, proves little.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
lazy from scipy.fft import dct

from mixalot.core.arrays import Floats, Ints
from mixalot.core.numerics.special import log_sum_exp
from mixalot.core.style.amounts import log_masses, log_scale_prior
from mixalot.core.style.constants import LAWS, Calibration

# Log amounts, as multiples of what the style expects.
DRIFTS = np.array([-7, -2.5, -1.1, -0.3, 0.5, 1.6])
CONTRASTS = np.array([-12, -7, -5, -3.6, -2.6, -1.8, -1.1, -0.5, 0.1, 0.8, 1.7, 3, 5])
OFFSETS = np.array([-3.0, -1, 0.5, 2, 4])
# How much of the references' contrast the text shows, and the prior of that. References can differ
# by their editions or genres far more than by their hands.
FIDELITIES = {1.0: 0.6, 0.55: 0.3, 0.15: 0.1}
# A claim leaves less unexplained than one hand does. It takes the best of the log scales that lie
# so far below one hand's, over the number of units.
_SHRINKINGS = np.array([0, 1, 3, 9.0])


class Levels(NamedTuple):
    """What is known beforehand of each hand's level in the text, on the model's axes."""

    variances: Floats  # Of each hand.
    offset: float  # The usual variance of what all the hands share, or infinity.
    means: Floats | None = None  # Hand by axis.
    stranger: float | None = None  # The log factor that the whole text gives an unlisted author.

    @property
    def flat(self) -> bool:
        """Whether the offset could be anything."""
        return self.offset == np.inf

    def doubted(self) -> list[tuple[Floats | None, float]]:
        """The means at each of `FIDELITIES`, with its log prior."""
        if self.means is None or not np.ptp(self.means, axis=0).any():
            return [(self.means, 0.0)]
        among = self.means.mean(axis=0)
        return [(among + f * (self.means - among), np.log(p)) for f, p in FIDELITIES.items()]


@dataclass(frozen=True, eq=False)
class Spectrum:
    """A text's cosines on its own principal axes. Arrays begin with the amount of drift."""

    precisions: Floats  # Of each frequency.
    y: Floats  # Frequency by the axes that were given. It alone is the same at every amount.
    turn: Floats  # From those axes to the principal ones.
    scales: Floats
    inverses: Floats  # Scale by axis: one over the sum of c and the text's own squares.
    logs: Floats  # For each scale, its log prior and the log density with no levels.
    roots: Floats  # Of each unit's weight.
    freedom: float  # A
    axes: float

    @classmethod
    def of(
        cls, y: Floats, weights: Floats, drift: float, axes: float, known: Calibration, flat: bool
    ) -> Self:
        """Turn units of these `weights`, which owe so much of their variance to `drift`.

        The rows of `y` have an expected square of one. If `flat`, their offset could be anything.
        """
        n, roots, certainty = len(y), np.sqrt(weights), known.certainty
        rows = max(n - flat, 1)
        steps = (np.diff(y, axis=0) ** 2).sum(axis=1) / (1 / weights[1:] + 1 / weights[:-1])
        neighbours = np.sort(steps)[n // 2 - 1] if n > 1 else 1
        y = dct(y * roots[:, None], axis=0, norm="ortho")
        shape = LAWS.fade * (np.arange(n).clip(min=0.5) / n) ** (LAWS.fade - 1)
        # The drift that an amount below one takes from the spectrum stays, as plain scatter.
        amounts = np.exp(DRIFTS)[:, None]
        precisions = 1 / (1 + drift * (amounts * shape - np.minimum(amounts, 1)))
        scaled = (y * np.sqrt(precision)[:, None] for precision in precisions)
        squares, turn = np.linalg.eigh(np.array([each.T @ each for each in scaled]))
        squares = squares.clip(min=0)[:, None]

        def fits(log_scales: Floats) -> Floats:
            inflation = np.log1p(squares * axes / certainty / np.exp(log_scales)[..., None])
            prior = log_scale_prior(log_scales, rows / (1 / axes + 1 / certainty), known)
            fit = axes * rows * log_scales + (certainty + rows + axes) * inflation.sum(axis=2)
            return np.asarray(prior - fit / 2)

        # Words that the text hardly uses scatter less than sampling would make them.
        least, best = np.log((1 - drift) / 4), np.log(squares.sum(axis=2) / rows + 1e-300)
        for step in (0.5, 0.06, 0.008):
            tried = (best + step * np.arange(-6, 7)).clip(min=least)
            best = np.take_along_axis(tried, fits(tried).argmax(axis=1)[:, None], 1)
        log_scales = best - _SHRINKINGS / rows
        # On few axes a contrast can be most of the variance. Neighbours show the rest.
        log_scales[:, -1] = log_scales[:, -1].clip(max=np.log(neighbours + 1e-300))
        log_scales = log_scales.clip(min=least)
        inverses = 1 / (certainty / axes * np.exp(log_scales)[..., None] + squares)
        logs = fits(log_scales) + axes / 2 * np.log(precisions).sum(axis=1, keepdims=True)
        scales = np.exp(log_scales)
        return cls(precisions, y, turn, scales, inverses, logs, roots, certainty + rows, axes)

    def table(self, claims: Ints, levels: Levels) -> Floats:
        """The log likelihood, claim by drift by contrast, with the offset integrated over."""
        n, hands = len(claims), len(levels.variances)
        z = dct((claims[:, None] == np.arange(hands)[:, None]) * self.roots, norm="ortho")
        # With Z the hands' indicators and P the precision: Z'PZ, Z'PY, and Z' (c / (c/P + YY')) Z.
        weighted = z * self.precisions[:, None, None]
        inner, pull = (weighted @ z.mT)[:, None], weighted.reshape(-1, len(self.y)) @ self.y
        pull = (pull.reshape(len(DRIFTS), n * hands, -1) @ self.turn).reshape(
            len(DRIFTS), 1, n, hands, -1
        )
        inverses = self.inverses[:, :, None, None]
        left = inner - pull * inverses @ pull.mT
        logs = self.logs[:, :, None, None] + self.freedom / 2 * _log_det(inner, levels)
        offsets = np.zeros(1) if levels.flat else log_masses(OFFSETS, 0, 0)
        tables = []
        for means, prior in levels.doubted():
            moved, rest = np.zeros(1), left
            if means is not None:
                # Taking the means from the units changes YY' by twice as many ranks as hands.
                means = (means @ self.turn)[:, None, None]
                cross = pull @ (means * inverses).mT
                own = np.broadcast_to(means * inverses @ means.mT, cross.shape)
                core = np.block([[left, cross - np.eye(hands)], [cross.mT - np.eye(hands), -own]])
                sides = np.concatenate([left, cross], axis=-1)
                moved = np.linalg.slogdet(core)[1][..., None]
                rest = left - sides @ np.linalg.solve(core, sides.mT)
            fits = logs - (self.freedom + self.axes) / 2 * (moved + _log_det(rest, levels))
            tables.append(fits.max(axis=2) + prior + offsets[:, None, None, None])
        return log_sum_exp(np.concatenate(tables), axis=0).transpose(1, 0, 2)


def _log_det(inner: Floats, levels: Levels) -> Floats:
    """The log determinant of I + C `inner`, where C is the covariance of the hands' `levels`.

    The amount of their offset is a new first axis, and that of their contrast the last. An offset
    that could be anything adds the same infinity to every claim, which is left out.
    """
    deviations = np.sqrt(levels.variances)
    values, turn = np.linalg.eigh(inner * np.outer(deviations, deviations))
    values = values.clip(min=0)
    spread = 1 + np.exp(CONTRASTS)[:, None] * values[..., None, :]
    common = np.vecdot(1 / spread, (((1 / deviations) @ turn) ** 2 * values)[..., None, :])
    if levels.flat:
        offsets = np.log(common + 1e-300)[None]
    else:
        offsets = np.log1p(np.multiply.outer(np.exp(OFFSETS) * levels.offset, common))
    return np.asarray(np.log(spread).sum(axis=-1) + offsets)

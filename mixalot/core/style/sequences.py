r"""The evidence for a claim about which units of one text, in reading order, share a hand.

Each unit is divided by its standard deviation. The drift is then stationary, so cosines make it
independent: at frequency :math:`\omega` it has a variance in proportion to
:math:`\omega^{\text{fade} - 1}`. A claim adds a level for each hand. The amounts of drift, of
contrast between the levels and of their common offset are integrated over, and so is the scale.

A work also drifts by steps, as when its narrator changes. So half the prior on one hand goes to the
same claims, with levels about as far apart as the drift would take them.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from mixalot.core.arrays import Floats, Ints, log_domain
from mixalot.core.numerics.special import log_sum_exp
from mixalot.core.style.amounts import below, log_likelihood, log_masses, own_scales, tempering
from mixalot.core.style.constants import LAWS, Calibration
from mixalot.core.style.terms import DRIFT_TOKENS, Classes, Style

# Log amounts, as multiples of what the style expects.
DRIFTS = np.array([-7, -2.5, -1.1, -0.3, 0.5, 1.6])
CONTRASTS = np.array([-12, -7, -5, -3.6, -2.6, -1.8, -1.1, -0.5, 0.1, 0.8, 1.7, 3, 5])
# Steps follow the amount of drift loosely, since short units show little of it. No drift, no steps.
_STEPS_BY_DRIFT = np.r_[DRIFTS[0], DRIFTS[1:] / 2]
OFFSETS = np.array([-3.0, -1, 0.5, 2, 4])
# How much of the references' contrast the text shows, and the prior of that. References can differ
# by their editions or genres far more than by their hands.
FIDELITIES = {1.0: 0.6, 0.55: 0.3, 0.15: 0.1}
# The prior probability that two hands differ no more than the parts of one hand's work do. Planted
# texts cannot measure it, as real collaborators share a subject and revise each other.
ALIKE = 1 / 30
_CELLS_AT_ONCE = 2**19


class Levels(NamedTuple):
    """What is known beforehand of each hand's level in the text, on the model's axes."""

    variances: Floats  # Hand by class.
    offset: Floats  # The usual variance of what all the hands share, by class.
    means: Floats | None = None  # Hand by axis. With none, the common offset could be anything.
    stranger: float = np.inf  # The log factor that the whole text gives an unlisted author.

    def doubted(self) -> list[tuple[Self, float]]:
        """These levels at each of `FIDELITIES`, with its log prior."""
        if self.means is None or not np.ptp(self.means, axis=0).any():
            return [(self, 0.0)]
        among = self.means.mean(axis=0)
        return [
            (self._replace(means=among + fidelity * (self.means - among)), np.log(prior))
            for fidelity, prior in FIDELITIES.items()
        ]


@dataclass(frozen=True, eq=False)
class Sequence:
    """A text's units on the model's axes, with the variances of each class of axes."""

    y: Floats
    style: Style
    unit: Floats  # The variance of each word that counts as one.
    classes: Classes
    tokens: Floats
    weights: Floats  # Each unit's precision, as a multiple of a usual one's.

    @classmethod
    @log_domain
    def of(cls, style: Style, counts: Floats) -> Self:
        """Place the rows of `counts`, none of them empty."""
        tokens, style = counts.sum(axis=1), replace(style, loadings=style.inner_loadings)
        unit = style.noise(tokens.mean())
        y = style.on_axes(counts, unit)
        drifting = style.drift_over(tokens.mean()) / unit
        contrast = (style.author + style.work) / unit
        classes = Classes.of(style.freedom, np.log(contrast) / 1.5, 1.5 * drifting)
        weights = _precisions_by_length(
            y, tokens, np.average(drifting, weights=contrast / (1 + contrast))
        )
        found = cls(y, style, unit, classes, tokens, weights)
        size = classes.sizes.sum()
        squares = weights * ((y - weights @ y / weights.sum()) ** 2).sum(axis=1) / size
        own = own_scales(squares, size * found.power(), style.calibration)
        return cls(y, style, unit, classes, tokens, weights / own)

    @cached_property
    def contrast(self) -> Floats:
        """The variance of a fresh hand's level, in each class."""
        return self.classes.mean((self.style.author + self.style.work) / self.unit)

    @cached_property
    def scatter(self) -> Floats:
        """The variance of a usual unit within a hand, as neighbours show it."""
        steps = np.diff(self.y, axis=0) ** 2 @ self.classes.indicator / self.classes.sizes
        expected = (1 / self.weights[1:] + 1 / self.weights[:-1])[:, None]
        shared = self.drift_over(self.tokens.mean()) * (2 ** (1 - LAWS.fade) - 1)
        return np.asarray((steps / expected).mean(axis=0) / (1 - shared))

    def drift_over(self, tokens: float) -> Floats:
        """The variance of the mean drift over so many `tokens`, in each class."""
        return self.classes.mean(self.style.drift_over(tokens) / self.unit)

    def power(self, known: Calibration | None = None, tokens: float | None = None) -> float:
        """The tempering for a contrast between passages of `tokens`, by default half the text."""
        tokens = tokens or self.tokens.sum() / 2
        total = self.contrast + self.classes.mean(self.style.noise(tokens) / self.unit)
        unsampled = (self.contrast + self.drift_over(tokens)) / total
        dependence = (known or self.style.calibration).unit_dependence
        return float(tempering(self.classes.sizes, self.contrast / total, unsampled, dependence))

    def fresh(self, hands: int) -> Levels:
        """The levels of so many `hands` of which nothing is known."""
        return Levels(np.tile(self.contrast, (hands, 1)), np.full(len(self.contrast), np.inf))

    @log_domain
    def log_evidence(self, claims: Ints, levels: Levels) -> Floats:
        """The log evidence for each row of `claims`, which numbers the hand of every unit.

        The first row takes the levels for hands, and the second for steps in one hand's drift.
        """
        hands, known = len(levels.variances), self.style.calibration
        step = 1 + _CELLS_AT_ONCE // (hands * max(*self.y.shape, 1000))
        found = []
        for some in (claims[start : start + step] for start in range(0, len(claims), step)):
            tables = [self.table(some, each) + prior for each, prior in levels.doubted()]
            table = log_sum_exp(np.array(tables), axis=0)
            found.append(self.integrated(table, self.lengths(some, hands), known))
        return np.hstack(found)

    def lengths(self, claims: Ints, hands: int) -> Floats:
        """The usual length of a hand's share in each claim: less, if it comes in many turns."""
        written = (claims[:, None] == np.arange(hands)[:, None]) @ self.tokens
        writing, turns = (written > 0).sum(axis=1), 1 + (np.diff(claims) != 0).sum(axis=1)
        harmonic = writing / ((written > 0) / written.clip(min=1)).sum(axis=1)
        return np.asarray(harmonic * np.sqrt(writing / turns))

    def table(self, claims: Ints, levels: Levels, known: Calibration | None = None) -> Floats:
        """The log likelihood, claim by drift by contrast. Each class has a scale of its own."""
        known, flat = known or self.style.calibration, levels.means is None
        squares, log_det = self.gaussians(claims, levels)
        # Words that the text hardly uses scatter less than sampling would make them.
        least = (1 - self.drift_over(self.tokens.mean())) / 4
        freedom = self.classes.sizes * max(len(self.y) - flat, 1)
        shape = (-1, 1, 1, 1, 1)
        freedom, least = freedom.reshape(shape), least.reshape(shape)
        logs = log_likelihood(squares, log_det, freedom, self.power(known), least, known).sum(
            axis=0
        )
        prior = 0 if flat else log_masses(OFFSETS, 0, 0)[:, None, None, None]
        return log_sum_exp(logs + prior, axis=0).transpose(1, 0, 2)

    def integrated(self, table: Floats, lengths: Floats, known: Calibration) -> Floats:
        """Integrate each claim's `table` over the priors for hands, and over those for steps.

        A step between passages of these `lengths` fades with them as drift does.
        """
        centres = known.step + self._drifting - LAWS.fade * np.log(lengths / DRIFT_TOKENS)
        centres = centres[:, None, None] + _STEPS_BY_DRIFT[:, None]
        steps = np.exp(log_masses(CONTRASTS, centres, known.step_spread))
        # What far outdoes a change of author is no step, however short.
        steps *= 1 - below(CONTRASTS - 1, known.contrast, known.contrast_spread)
        steps /= steps.sum(axis=2, keepdims=True)
        # Counts that scatter far less than any text may have contrasts as much smaller.
        usual = known.contrast + np.c_[[0, 2 * min(self._drifting + 1, 0)]]
        hands = np.exp(log_masses(CONTRASTS, usual, known.contrast_spread)).mean(axis=0)
        hands = (1 - ALIKE) * hands + ALIKE * (steps + (CONTRASTS[0] == CONTRASTS)) / 2
        logs = table + np.log([hands, steps])
        logs += log_masses(DRIFTS, known.drift, known.drift_spread)[:, None]
        return log_sum_exp(logs.reshape(2, len(table), -1))

    def gaussians(self, claims: Ints, levels: Levels) -> tuple[Floats, Floats]:
        """The squares and log determinant of the text: class, offset, drift, claim, contrast."""
        from scipy.fft import dct

        n, hands, sizes = len(claims), len(levels.variances), self.classes.sizes
        roots = (claims[:, None] == np.arange(hands)[:, None]) * np.sqrt(self.weights)
        z = dct(roots.reshape(n * hands, -1), norm="ortho")
        flat = levels.means is None
        offsets = np.zeros((1, 1, 1, 1)) if flat else np.exp(-OFFSETS)[:, None, None, None]
        squares, log_det = np.zeros((2, len(sizes), len(offsets), len(DRIFTS), n, len(CONTRASTS)))
        for c, axes in enumerate(self.classes.members):
            precision, y = self._precisions[:, c], self._cosines[:, axes]
            weighted = z * precision[:, None]
            # With Z the hands' indicators and Q the precision: Z'QZ, and Z'Q of the residuals.
            inner = weighted.reshape(len(DRIFTS), n, hands, -1) @ z.reshape(n, hands, -1).mT
            pull = (weighted.reshape(-1, len(y)) @ y).reshape(len(DRIFTS), n, hands, -1)
            plain = (precision @ (y**2).sum(axis=1))[:, None]
            if levels.means is not None:
                means = levels.means[:, axes]
                moved = inner @ means
                plain = plain + ((moved - 2 * pull) * means).sum(axis=(2, 3))
                pull -= moved
            deviations = np.sqrt(levels.variances[:, c])
            values, turn = np.linalg.eigh(inner * np.outer(deviations, deviations))
            values, common = values.clip(min=0), (1 / deviations) @ turn
            turn = turn * deviations[:, None]
            products = turn.mT @ (pull @ pull.mT) @ turn
            contrasts = np.exp(CONTRASTS)[:, None]
            kept = 1 / (1 + contrasts * values[:, :, None])
            gains = np.vecdot(contrasts * kept, products.diagonal(0, 2, 3)[:, :, None])
            kept_common = kept * common[:, :, None]
            offset = (
                np.vecdot(kept_common, (common * values)[:, :, None]) + offsets / levels.offset[c]
            )
            squares[c] += plain[..., None] - gains
            squares[c] -= np.vecdot(kept_common @ products, kept_common) / offset
            own = -np.log(precision).sum(axis=1)[:, None, None] - np.log(kept).sum(axis=3)
            log_det[c] += sizes[c] * (
                own + np.log(offset if flat else offset / offsets * levels.offset[c])
            )
        return squares, log_det

    @cached_property
    def _drifting(self) -> float:
        """The log ratio of the text's drift to a contrast, less the usual one for its words.

        Steps show in the same words as contrasts do, so the choice of words plays no part.
        """
        own, usual = (
            np.log(style.drift / (style.author + style.work)) @ self.style.rates
            for style in (self.style, Style.generic(self.style.rates))
        )
        return float(own - usual)

    @cached_property
    def _cosines(self) -> Floats:
        from scipy.fft import dct

        return np.asarray(dct(self.y * np.sqrt(self.weights)[:, None], axis=0, norm="ortho"))

    @cached_property
    def _precisions(self) -> Floats:
        """Amount of drift by class by frequency."""
        units, fade = len(self.y), LAWS.fade
        shape = fade * (np.arange(units).clip(min=0.5) / units) ** (fade - 1)
        drift = self.drift_over(self.tokens.mean())[:, None]
        # The drift that an amount below one takes from the spectrum stays, as plain scatter.
        amounts = np.exp(DRIFTS)[:, None, None]
        return np.asarray(1 / (1 + drift * (amounts * shape - np.minimum(amounts, 1))))


def _precisions_by_length(y: Floats, tokens: Floats, drifting: float) -> Floats:
    """Each unit's precision, if a usual unit's variance is so much `drifting` and else sampling.

    Counts that are not text can scatter as much in long units as in short ones. Where neighbours
    show that clearly, it stands in for the law of drift.
    """
    ratio, flat = tokens / tokens.mean(), 1 / (1 + np.exp(np.arange(-7.0, 3)))[:, None]
    shapes = np.vstack(
        [drifting * ratio**-LAWS.fade + (1 - drifting) / ratio, flat + (1 - flat) / ratio]
    )
    if len(y) < 3:
        return np.asarray(1 / shapes[0])
    expected, steps = shapes[:, 1:] + shapes[:, :-1], (np.diff(y, axis=0) ** 2).sum(axis=1) + 1e-12
    # Each step counts as one observation, however many words it has.
    fits = -np.log(expected).sum(axis=1) - len(steps) * np.log((steps / expected).mean(axis=1))
    fits[0] += 2
    return np.asarray(1 / shapes[fits.argmax()])

"""The evidence for a claim about which units of one text, in reading order, share a hand.

The likelihood is that of `mixalot.core.style.spectra`. Here its amounts are integrated over.

A work also drifts by steps, as when its narrator changes. So half the prior on one hand goes to the
same claims, with levels about as far apart as the drift would take them.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from mixalot.core.arrays import Floats, Ints, log_domain
from mixalot.core.numerics.special import log_sum_exp
from mixalot.core.style.amounts import below, log_masses, own_scales
from mixalot.core.style.constants import LAWS, Calibration
from mixalot.core.style.spectra import CONTRASTS, DRIFTS, Levels, Spectrum
from mixalot.core.style.terms import Style

# The prior probability that two hands differ no more than the parts of one hand's work do. Planted
# texts cannot measure it, as real collaborators share a subject and revise each other.
ALIKE = 1 / 30
_STEP_TOKENS = 8000  # The length at which a step is stated.
_UNITS_A_TURN, _FEW_UNITS, _CELLS_AT_ONCE = 6, 30, 2**18


@dataclass(frozen=True, eq=False)
class Sequence:
    """A text's units on the model's axes."""

    y: Floats
    style: Style
    unit: Floats  # The variance of each word that counts as one.
    telling: Floats  # The weight of each axis in a sum of squares.
    tokens: Floats
    weights: Floats  # Each unit's precision, as a multiple of a usual one's.

    @classmethod
    @log_domain
    def of(cls, style: Style, counts: Floats, contrasted: bool = False) -> Self:
        """Place the rows of `counts`, none of them empty.

        Words in which authors differ count for more, unless references have `contrasted` the hands.
        """
        tokens, style = counts.sum(axis=1), replace(style, loadings=style.inner_loadings)
        unit = style.noise(tokens.mean())
        # Collaborators share a subject, so what sets works apart is no help.
        noise = style.work + style.noise(_UNITS_A_TURN * tokens.mean())
        telling = unit / noise * (1 if contrasted else style.author / (style.author + noise))
        y, size = style.on_axes(counts, unit), style.freedom.sum()
        found = cls(y, style, unit, telling / (telling @ style.freedom), tokens, np.ones(len(y)))
        weights = _precisions_by_length(y, tokens, found.drift_over(tokens.mean()))
        squares = weights * ((y - weights @ y / weights.sum()) ** 2).sum(axis=1) / size
        own = own_scales(squares, size * found.power, style.calibration)
        return replace(found, weights=weights / own)

    @property
    def axes(self) -> float:
        """The number of axes of equal weight that the words are worth."""
        return float(1 / (self.telling**2 @ self.style.freedom))

    def mean(self, variances: Floats) -> Any:
        """Average the words' `variances` over the axes, as a multiple of a usual unit's."""
        return (variances / self.unit) @ (self.telling * self.style.freedom)

    @property
    def contrast(self) -> float:
        """The variance of a fresh hand's level."""
        return float(self.mean(self.style.author + self.style.work))

    def drift_over(self, tokens: float) -> float:
        """The variance of the mean drift over so many `tokens`."""
        return float(self.mean(self.style.drift_over(tokens)))

    @property
    def power(self) -> float:
        """What the words' unknown covariance leaves of the log factor for a slight contrast."""
        return 1 / (1 + self.axes / self.style.calibration.certainty)

    def fresh(self, hands: int) -> Levels:
        """The levels of so many `hands` of which nothing is known."""
        return Levels(np.full(hands, self.contrast), np.inf)

    @log_domain
    def log_evidence(self, claims: Ints, levels: Levels) -> Floats:
        """The log evidence for each row of `claims`, which numbers the hand of every unit.

        The first row takes the levels for hands, and the second for steps in one hand's drift.
        """
        return self.integrated(self.table(claims, levels), claims, self.style.calibration)

    def table(self, claims: Ints, levels: Levels) -> Floats:
        """The log likelihood, claim by drift by contrast."""
        hands, spectrum = len(levels.variances), self._alone
        if levels.means is not None:
            y, means = self.reduced(levels)
            spectrum, levels = self._spectrum(y, levels.flat), levels._replace(means=means)
        step = 1 + _CELLS_AT_ONCE // (hands * max(len(self.y), 100))
        batches = (claims[start : start + step] for start in range(0, len(claims), step))
        return np.vstack([spectrum.table(some, levels) for some in batches])

    def reduced(self, levels: Levels) -> tuple[Floats, Floats]:
        """The units and their hands' means under `telling`, on no more axes than they span."""
        means = np.zeros((0, len(self.unit))) if levels.means is None else levels.means
        y = self.y - np.average(self.y, 0, self.weights) if levels.flat else self.y
        rows = np.vstack([y, means]) * np.sqrt(self.telling)
        if len(rows) < len(self.unit):
            rows = np.transpose(np.linalg.qr(rows.T, mode="r"))
        return rows[: len(y)], rows[len(y) :]

    @property
    def scale(self) -> float:
        """The variance of a usual unit, as a multiple of what the style expects."""
        return float(np.median(self._alone.scales[:, 1]))

    def integrated(self, table: Floats, claims: Ints, known: Calibration) -> Floats:
        """Integrate each claim's `table` over the priors for hands, and over those for steps."""
        held = claims[:, None] == np.arange(claims.max() + 1)[:, None]
        written = held @ self.tokens
        writing, switches = (written > 0).sum(axis=1), (np.diff(claims) != 0).sum(axis=1)
        # A step fades with the length of the shares that it parts: the lesser of two, or the usual
        # one of more, which a sliver hardly moves. They count for less if they come in many turns.
        within = ((written / self.tokens.sum()) ** 2).sum(axis=1)
        lengths = self.tokens.sum() * np.where(writing > 1, np.minimum(within, 1 - within), 1)
        lengths = lengths.clip(min=1) * np.sqrt(writing / (1 + switches))
        step = known.step + known.step_growth * self._drifting
        step -= known.step_fade * np.log(lengths / _STEP_TOKENS)
        centres = step[:, None] + known.step_growth * DRIFTS
        centres[:, 0] = step + DRIFTS[0]  # No drift, no steps.
        steps = np.exp(log_masses(CONTRASTS, centres[..., None], known.step_spread))
        # What far outdoes a change of author is no step, however short.
        steps *= 1 - below(CONTRASTS - 1, known.contrast, known.contrast_spread)
        steps /= steps.sum(axis=2, keepdims=True)
        # Hands differ by a step as well. Counts that scatter far less than any text may have
        # contrasts as much smaller.
        usual = np.logaddexp(known.contrast + np.c_[[0, 2 * min(self._drifting + 1, 0)]], step)
        hands = np.exp(log_masses(CONTRASTS, usual[..., None, None], known.contrast_spread)).mean(
            axis=0
        )
        hands = (1 - ALIKE) * hands + ALIKE * (steps + (CONTRASTS[0] == CONTRASTS)) / 2
        if len(self.y) > max(self.axes, _FEW_UNITS):
            # So many units show that their scatter is not normal. Levels dealt out as if by chance
            # fit that, whatever the hands.
            chance = len(self.y) * (1 - (held.mean(axis=2) ** 2).sum(axis=1))
            steps = np.where(
                (np.abs(switches - chance) < 2 * np.sqrt(chance))[:, None, None], hands, steps
            )
        logs = table + np.log([hands, steps])
        logs += log_masses(DRIFTS, known.drift, known.drift_spread)[:, None]
        return log_sum_exp(logs.reshape(2, len(table), -1))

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
    def _alone(self) -> Spectrum:
        return self._spectrum(self.reduced(self.fresh(1))[0], flat=True)

    def _spectrum(self, y: Floats, flat: bool) -> Spectrum:
        drift = self.drift_over(self.tokens.mean())
        return Spectrum.of(y, self.weights, drift, self.axes, self.style.calibration, flat)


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

r"""The word weights that best tell hands apart, and the scatter that they should show.

Over :math:`n` tokens, the rate of a word that a hand uses at rate :math:`p` has variance
:math:`p (1 / n + c n^{-0.4})`: sampling, and an excess that fades slowly with length.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from mixalot.core.arrays import Bools, Floats, Ints
from mixalot.core.shrinkage import excess_variances, shrunk_means, whitened_axes

# Essays, novels and plays all give a power near this one.
FADE = 0.4

# First guesses for a word of typical rate, which the references then rescale: its excess, and the
# variance between hands as a multiple of the rate. Both grow as a small power of the rate.
_USUAL_EXCESS, _USUAL_CONTRAST, _GROWTH = 0.015, 3e-4, 0.6
# The standard deviation across words of the logarithm of each.
_EXCESS_SPREAD, _CONTRAST_SPREADS = 1.5, ((0, 60), (0.8, 2.2))
# The same for a word's excess between works, given its excess within them.
_BETWEEN_SPREAD = 0.8
# A rate counts up to this many standard deviations above the highest hand's.
_BURST = 2.0
# The tokens of a word that a hand should have before its own rate counts as much as the common one.
_LEVEL_TOKENS = 20
# Correlations need no more rows than this, and cost the square of their number.
_MOST_RESIDUALS = 1500


@dataclass(frozen=True, eq=False)
class Sample:
    """Reference works, a row each, and the passages into which some of them divide."""

    works: Floats
    hand: Ints  # Of each work.
    passages: Floats
    work: Ints  # Of each passage.

    def only(self, kept: Bools) -> Self:
        """Keep the marked works and their passages."""
        within = kept[self.work]
        work = (kept.cumsum() - 1)[self.work[within]]
        return type(self)(self.works[kept], self.hand[kept], self.passages[within], work)

    @cached_property
    def tokens(self) -> Floats:
        """The length of each work."""
        return np.asarray(self.works.sum(axis=1))

    @cached_property
    def rates(self) -> Floats:
        """The rates in each work."""
        return self.works / self.tokens[:, None]

    @cached_property
    def departures(self) -> tuple[Floats, Floats, Floats, Floats]:
        """Each passage's rates less its work's; their sampling and excess terms; their freedom."""
        own, whole = self.passages.sum(axis=1), self.tokens[self.work]
        gaps = self.passages / own[:, None] - self.rates[self.work]
        return gaps, 1 / own - 1 / whole, own**-FADE - whole**-FADE, 1 - own / whole


@dataclass(frozen=True, eq=False)
class Projection:
    """Each hand's rates, each word's excess, and the axes along which the hands differ."""

    rates: Floats  # Hand by word, with small contrasts shrunk.
    floor: float  # The rate of half a token in all the references.
    between: Floats  # The excess c of each word from work to work,
    within: Floats  # and from passage to passage.
    work_tokens: float  # The length of a typical work.
    error_sampling: Floats  # What stands for 1 / n in the error of each hand's rates,
    error_excess: Floats  # and for n^-0.4.
    axes: Floats  # Axis by word.

    @classmethod
    def fit(cls, sample: Sample, tokens: float) -> Self:
        """Estimate the hands from `sample`, and choose the axes for a text of `tokens` tokens."""
        sampling, fading = 1 / sample.tokens, sample.tokens**-FADE
        members = sample.hand == np.arange(sample.hand.max() + 1)[:, None]
        weights = members / (sampling + 2 * _USUAL_EXCESS * fading)
        weights /= weights.sum(axis=1, keepdims=True)
        means, floor = weights @ sample.rates, 0.5 / sample.tokens.sum()
        pooled = means.mean(axis=0) + floor
        growth = (pooled / np.exp(pooled @ np.log(pooled) / pooled.sum())) ** _GROWTH

        # A word scatters in proportion to its hand's own rate, once there are tokens to show it.
        seen = (members @ sample.tokens)[:, None]
        levels = pooled * (seen * means + _LEVEL_TOKENS) / (seen * pooled + _LEVEL_TOKENS)

        # A hand's only work shows nothing of how works differ.
        told = members.sum(axis=1)[sample.hand] > 1
        freedom = 1 - weights.sum(axis=0)[told]
        gaps = (sample.rates - means[sample.hand])[told] / np.sqrt(freedom)[:, None]
        by_work = (gaps, sampling[told], fading[told], freedom, levels[sample.hand[told]])
        if len(sample.passages):
            by_passage = (*sample.departures, levels[sample.hand[sample.work]])
            within, inner = _excess(*by_passage, _USUAL_EXCESS * growth, _EXCESS_SPREAD)
            between, outer = _excess(*by_work, within, _BETWEEN_SPREAD)
            residuals, dof = np.vstack([inner, outer]), freedom.sum() + sample.departures[3].sum()
        else:
            between, residuals = _excess(*by_work, _USUAL_EXCESS * growth, _EXCESS_SPREAD)
            within, dof = between, freedom.sum()

        error_sampling, error_excess = weights**2 @ sampling, weights**2 @ fading
        errors = levels * (error_sampling[:, None] + error_excess[:, None] * between)
        # A large contrast is believed only as far as there are works to show that it is steady.
        spread = np.interp(freedom.sum(), *_CONTRAST_SPREADS)
        rates = shrunk_means(means, errors, _USUAL_CONTRAST * growth * pooled, spread)

        work_tokens = float(np.exp(np.log(sample.tokens).mean()))
        scatter = 1 / tokens + between * work_tokens**-FADE + within * extra(tokens, work_tokens)
        sd = np.sqrt(pooled * scatter + errors.mean(axis=0))
        step = 1 + len(residuals) // _MOST_RESIDUALS
        axes = whitened_axes((rates[1:] - rates[0]) / sd, residuals[::step], dof / step) / sd
        return cls(rates, floor, between, within, work_tokens, error_sampling, error_excess, axes)

    @cached_property
    def centres(self) -> Floats:
        """Where each hand lies on the axes."""
        return self.rates @ self.axes.T

    @cached_property
    def scatter(self) -> Floats:
        """Each hand's variance along an axis: the factors of sampling, `between` and `within`."""
        terms = np.array([np.ones_like(self.between), self.between, self.within])
        return np.asarray((terms * (self.axes**2).mean(axis=0)) @ (self.rates + self.floor).T)

    def tamed(self, rates: Floats, tokens: Floats) -> Floats:
        """Cut down the bursts in each row of `rates`, which tell of a subject and not of a hand."""
        highest = self.rates.max(axis=0) + self.floor
        variance = highest * self._relative_variance(tokens)
        return np.asarray(np.minimum(rates, highest + _BURST * np.sqrt(variance)))

    def misfit(self, rates: Floats, tokens: Floats, shares: Floats) -> Floats:
        """Average the squared z-scores of each text's words, given the hands' `shares` in it."""
        expected = shares @ self.rates + self.floor
        # The works of two hands err independently, so a blend lies nearer to its expectation.
        blending = (shares**2).sum(axis=1, keepdims=True)
        errors = (shares**2 @ self.error_sampling)[:, None]
        errors = errors + np.outer(shares**2 @ self.error_excess, self.between)
        variance = expected * (self._relative_variance(tokens, blending) + errors)
        # Rare words, and any one word, have a limited say.
        say = np.minimum(expected * tokens[:, None], 5)
        squares = np.minimum((rates - expected) ** 2 / variance, 9)
        # Two more words of the usual misfit steady a short list or a short text.
        return np.asarray(((say * squares).sum(axis=1) + 10) / (say.sum(axis=1) + 10))

    def _relative_variance(self, tokens: Floats, blending: Floats | float = 1.0) -> Floats:
        n = tokens[:, None]
        excess = self.between * self.work_tokens**-FADE + self.within * extra(n, self.work_tokens)
        return np.asarray(1 / n + blending * excess)


def extra(tokens: Any, work_tokens: float) -> Floats:
    """How much more excess a passage has than a whole work. A longer text is given no less."""
    return np.asarray(np.maximum(tokens**-FADE - work_tokens**-FADE, 0))


def _excess(
    gaps: Floats,
    sampling: Floats,
    fading: Floats,
    freedom: Floats,
    rates: Floats,
    guess: Floats,
    spread: float,
) -> tuple[Floats, Floats]:
    """Fit c to `gaps` of variance ``rates * (sampling + c * fading)``, and standardise them."""
    weights = freedom / (sampling / fading + np.median(guess)) ** 2
    weights /= weights.sum()
    # The square of a rare word's gap is noisier than a normal variable's.
    dof = 1 / (weights**2 / freedom).sum() / (1 + (weights * sampling) @ (1 / rates))
    observed = (weights / fading) @ (gaps**2 / rates)
    excess = excess_variances(observed, float(weights @ (sampling / fading)), dof, guess, spread)
    variances = rates * (sampling[:, None] + fading[:, None] * excess)
    return excess, gaps * np.sqrt(freedom[:, None] / variances)

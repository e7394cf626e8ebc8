"""A projection whose scatter has been measured on works that it did not see."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.special import fdtrc, gammaln, stdtr

from mixalot.authorship.projections import FADE, Projection, Sample, extra
from mixalot.authorship.references import References
from mixalot.core.arrays import Bools, Floats, Ints, log_domain
from mixalot.core.edges import nearest_blend, towards_rivals
from mixalot.core.numerics.special import normalised

_FOLDS = 8
# Real works scatter more along the axes than the projection expects, by a log-normal factor.
# These are its centre and spread before any work is left out. Between works the centre rises with
# the number of words, whose correlations few works cannot show.
_BETWEEN_PRIOR, _WITHIN_PRIOR = (0.85, 0.7), (0.1, 0.5)
_USUAL_WORDS, _WORDS_POWER = 70, 0.3
_HAND_SPREAD = 0.25  # Of one hand's log factor about that of all.
_PASSAGE_WORTH = 0.6  # In independent observations: neighbours err alike.
_LOG_FACTORS = np.linspace(-4, 5, 91)
# A text's variance grows as this power of the misfit of its words.
_MISFIT_POWER = 0.8
# Even with countless references, scores have the tails of Student's t with this much freedom.
_MOST_FREEDOM = 14.0
# The spread of the log misfit among a hand's works, and the number of works that it is worth.
_MISFIT_SPREAD, _MISFIT_WORTH = 0.25, 4


def rung(tokens: Any) -> Any:
    """The length for which the axes are chosen: texts within a factor of two of it share a fit."""
    return 2.0 ** (2 * np.round(np.log2(tokens) / 2))


@dataclass(frozen=True, eq=False)
class Reading:
    """Where texts lie on a gauge's axes, a row each."""

    scores: Floats
    tokens: Floats
    misfit: Floats


@dataclass(frozen=True, eq=False)
class Gauge:
    """The distribution of a text's scores under each hand and each blend of two."""

    projection: Projection
    between: Floats  # Each hand's measured factor on the excess between works,
    within: Floats  # and within them.
    doubts: tuple[float, float]  # The variance of the logarithm of each factor.
    misfits: Floats  # The log misfit of each work left out.

    @classmethod
    @log_domain
    def fit(cls, references: References, tokens: float) -> Self:
        """Fit a projection for texts of `tokens` tokens, and refit it with works left out."""
        sample = references.sample(tokens)
        # A hand's works are consecutive, so no fold takes them all.
        folds = np.arange(len(sample.hand)) % _FOLDS
        tried = [
            _left_out(
                Projection.fit(sample.only(folds != fold), tokens), sample.only(folds == fold)
            )
            for fold in np.unique(folds)
        ]
        works, passages, misfits = (
            np.concatenate(part, axis=-1) for part in zip(*tried, strict=True)
        )
        projection = Projection.fit(sample, tokens)
        n_works = np.bincount(sample.hand)
        # The axes err together, and a hand's works are each measured against the others.
        worth = len(projection.axes) ** 0.5
        centre, spread = _BETWEEN_PRIOR
        centre += _WORDS_POWER * np.log(sample.works.shape[1] / _USUAL_WORDS)
        between, doubt = _factors(works, worth * (1 - 1 / n_works), (centre, spread))
        within, doubts = between, (doubt, doubt)
        if passages.size:
            within, inner = _factors(passages, np.full(len(n_works), _PASSAGE_WORTH), _WITHIN_PRIOR)
            doubts = (doubt, inner)
        return cls(projection, between, within, doubts, np.log(misfits))

    def read(self, counts: Ints, used: Bools) -> Reading:
        """Place each row of `counts`, of whose words the references have the `used` ones."""
        tokens = counts.sum(axis=1).astype(float)
        return _read(self.projection, counts[:, used] / tokens[:, None], tokens)

    def variances(self, tokens: Floats) -> tuple[Floats, Floats, Floats, Floats]:
        """Each hand's variance along an axis, in four parts.

        Sampling and the excess of a passage have a row for each of `tokens`. The error of the
        sampled references and the excess of whole works are the same at any length.
        """
        fitted, n = self.projection, tokens[:, None]
        sampling, between, within = fitted.scatter
        return (
            sampling / n,
            self.within * within * extra(n, fitted.work_tokens),
            sampling * fitted.error_sampling,
            self.between * between * (fitted.work_tokens**-FADE + fitted.error_excess),
        )

    def spread(self, reading: Reading, shares: Floats) -> tuple[Floats, Floats]:
        """The squared scale and the freedom of Student's t, for each text and row of `shares`."""
        sampling, within, error, between = self.variances(reading.tokens)
        # A hand that writes a part of the text writes a shorter passage.
        inner, outer = within @ shares.T ** (2 - FADE), shares**2 @ between
        total = sampling @ shares.T + inner + shares**2 @ error + outer
        doubt = (outer * self.doubts[0] ** 0.5 + inner * self.doubts[1] ** 0.5) / total
        dof = freedom((doubt**2).mean(axis=1, keepdims=True))
        return total * reading.misfit[:, None] ** _MISFIT_POWER * (1 - 1 / dof), dof

    def pvalues(self, reading: Reading) -> Floats:
        """How often a text by the hands, alone or in pairs, would fit them as badly as each does.

        It is twice the smaller of two p-values: for the misfit of the words, and for the distance
        along the axes to the nearest blend.
        """
        n = len(self.misfits)
        squares = n * self.misfits.var() + _MISFIT_WORTH * _MISFIT_SPREAD**2
        variance = squares / (n - 1 + _MISFIT_WORTH) * (1 + 1 / n)
        gap = np.log(reading.misfit) - self.misfits.mean()
        by_words = stdtr(n - 1 + _MISFIT_WORTH, -gap / np.sqrt(variance))
        centres, dims = self.projection.centres, len(self.projection.axes)
        shares = nearest_blend(centres, reading.scores)
        scale, dof = self.spread(reading, np.eye(len(centres)))
        distance = ((reading.scores - shares @ centres) ** 2).sum(axis=1)
        by_axes = fdtrc(dims, dof[:, 0], distance / (dims * (scale * shares).sum(axis=1)))
        return np.asarray(np.minimum(2 * np.minimum(by_words, by_axes), 1))


def freedom(doubt: Any) -> Any:
    """The freedom of the t that arises when a log variance is known with variance `doubt`."""
    return 2 / (doubt + 2 / _MOST_FREEDOM)


def log_student(squares: Floats, scale: Floats, dof: Any, dims: int) -> Floats:
    """The log density of a spherical t of squared `scale`, at squared distances `squares`."""
    top = (dof + dims) / 2
    constant = gammaln(top) - gammaln(dof / 2) - dims / 2 * np.log(np.pi * dof)
    return np.asarray(constant - dims / 2 * np.log(scale) - top * np.log1p(squares / (dof * scale)))


def _read(projection: Projection, rates: Floats, tokens: Floats) -> Reading:
    scores = projection.tamed(rates, tokens) @ projection.axes.T
    shares = nearest_blend(projection.centres, scores)
    return Reading(scores, tokens, projection.misfit(rates, tokens, shares))


def _left_out(fitted: Projection, sample: Sample) -> tuple[Floats, Floats, Floats]:
    """Try a projection on works that it did not see, and on their passages.

    For each, the rows give the hand, the squared error, and the variance expected from sampling
    and from the excess. Last comes the misfit of each work.
    """
    reading, hand = _read(fitted, sample.rates, sample.tokens), sample.hand
    sampling, between, within = fitted.scatter[:, hand]
    errors = towards_rivals(reading.scores - fitted.centres[hand], hand, fitted.centres)
    works = [
        hand,
        errors / reading.misfit**_MISFIT_POWER,
        sampling * (1 / sample.tokens + fitted.error_sampling[hand]),
        between * (sample.tokens**-FADE + fitted.error_excess[hand]),
    ]
    (gaps, by_sampling, by_excess, _), work = sample.departures, sample.work
    errors = towards_rivals(gaps @ fitted.axes.T, hand[work], fitted.centres)
    passages = [hand[work], errors, sampling[work] * by_sampling, within[work] * by_excess]
    return np.array(works), np.array(passages), reading.misfit


def _factors(tried: Floats, worth: Floats, prior: tuple[float, float]) -> tuple[Floats, float]:
    """Estimate each hand's factor on the expected excess, and the variance of their mean log."""
    hand, errors, sampling, excess = tried[:, :, None]
    variances = sampling + excess * np.exp(_LOG_FACTORS)
    members = (np.arange(len(worth))[:, None] == hand.T) * worth[:, None]
    by_hand = -0.5 * members @ (np.log(variances) + errors / variances)
    shared = normalised(by_hand.sum(axis=0) - 0.5 * ((_LOG_FACTORS - prior[0]) / prior[1]) ** 2)
    gaps = _LOG_FACTORS - shared @ _LOG_FACTORS
    own = normalised(by_hand - 0.5 * (gaps / _HAND_SPREAD) ** 2)
    return np.exp(own @ _LOG_FACTORS), float(shared @ gaps**2)

"""A text against candidates: each alone, two in any shares, or an author who is none of them."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from scipy.special import stdtr

from mixalot.core.arrays import Floats, Ints, Rows, log_domain
from mixalot.core.numerics.special import log_sum_exp
from mixalot.core.style.amounts import doubt, log_likelihood, log_masses, tempering
from mixalot.core.style.constants import LAWS, Calibration
from mixalot.core.style.kinship import OFFSETS
from mixalot.core.style.terms import Classes, Style

# How much of its author's term a text shows. What it lacks, it has of its own.
LIKENESSES = np.array([0.15, 0.45, 0.7, 0.87, 1.0, 1.2])
STRANGERS = np.array([-5, -2.5, -1.4, -0.7, 0, 0.7, 1.5, 3])  # Log amounts of a new author's term.
# The prior probability that a text shows nothing of its author. The corpora hold some hundreds of
# authors, too few to show that this is rarer.
_UNLIKE_ITS_AUTHOR = 1 / 300
_MOST_RIVALS = 6
_MOST_PAIRS = 100  # The pairs that come nearest to a text leave the rest no probability.


class Authors(NamedTuple):
    """The posterior of each candidate's level, hand by axis, and of a stranger's."""

    means: Floats
    variances: Floats
    centre: Floats
    stranger: Floats  # Its variance.

    @classmethod
    def of(cls, style: Style, unit: Floats, totals: Floats, hands: Ints) -> Self:
        """Learn from works with these `totals` by these `hands`, on the axes of variance `unit`."""
        y = style.on_axes(totals, unit)
        precisions = unit / (style.work + style.noise(totals.sum(axis=1)))
        members = (np.arange(hands.max() + 1)[:, None] == hands).astype(float)
        errors, author = 1 / (members @ precisions), style.author / unit
        means, says = members @ (y * precisions) * errors, 1 / (author + errors)
        precision, total = says.sum(axis=0), (says * means).sum(axis=0)
        if style.anchored:
            known, size = style.calibration, style.freedom.sum()
            offsets = np.exp(OFFSETS)[:, None] * (author + style.work / unit)
            fits = (total**2 / (precision + 1 / offsets)).sum(axis=1)
            fits -= np.log1p(offsets * precision) @ style.freedom
            fits /= 2 * (1 + np.exp(known.dependence) * size)
            best = (fits + log_masses(OFFSETS, known.offset, known.offset_spread)).argmax()
            precision = precision + 1 / offsets[best]
        centre, doubted = total / precision, errors * says
        variances = author * doubted + doubted**2 / precision
        return cls(means - doubted * (means - centre), variances, centre, author + 1 / precision)


class Reading(NamedTuple):
    """A text's products with the hands and pairs in view, about the centre, by class.

    Axes before those named hold variants of the text.
    """

    tokens: float
    square: Floats  # By class.
    along: Floats  # Hand by class.
    own: Floats  # The square of each hand.
    pairs: Ints  # The first and the second hand of each pair.
    cross: Floats  # Pair by class.


@dataclass(frozen=True, eq=False)
class Candidates:
    """Hands on the axes that suit texts of about one length."""

    style: Style
    unit: Floats
    authors: Authors

    @classmethod
    @log_domain
    def of(cls, style: Style, totals: Floats, hands: Ints, tokens: float) -> Self:
        """Place the `hands` of works with these `totals`, for texts of about so many `tokens`."""
        unit = style.work + style.noise(tokens)
        return cls(style, unit, Authors.of(style, unit, totals, hands))

    def read(self, counts: Rows, most_pairs: int = _MOST_PAIRS) -> Reading:
        """Place a text, and choose the pairs that could have written it."""
        z, classes = self._placed(counts), self._classes
        along = classes.products(self._means, z[None])[:, 0]
        own, (first, second) = self._cross.diagonal().T, np.triu_indices(len(along), 1)
        if not most_pairs:
            first, second = first[:0], second[:0]
        elif len(first) > most_pairs:
            za, aa, ab = along.sum(axis=1), own.sum(axis=1), self._cross.sum(axis=2)[first, second]
            edge = aa[first] - 2 * ab + aa[second] + 1e-300
            reach = za[first] - za[second] - ab + aa[second]
            share = (reach / edge).clip(0, 1)
            distances = aa[second] - 2 * za[second] - share * (2 * reach - share * edge)
            nearest = np.sort(distances.argsort(kind="stable")[:most_pairs])
            first, second = first[nearest], second[nearest]
        square, pairs = z**2 @ classes.indicator, np.array([first, second])
        return Reading(float(counts.sum()), square, along, own, pairs, self._cross[first, second])

    def without(self, counts: Rows, reading: Reading, words: Ints) -> Reading:
        """Variants of the `reading` of `counts`, each without the axis of one of `words`."""
        z, means = self._placed(counts)[words, None], self._means.T[words]
        where, (first, second) = self._classes.indicator[words, None], reading.pairs
        return reading._replace(
            square=reading.square - z**2 * where[:, 0],
            along=reading.along - (z * means)[..., None] * where,
            own=reading.own - (means**2)[..., None] * where,
            cross=reading.cross - (means[:, first] * means[:, second])[..., None] * where,
        )

    @log_domain
    def alone(self, reading: Reading, known: Calibration | None = None) -> tuple[Floats, Floats]:
        """The log likelihood of each hand alone, and that of a stranger."""
        known, noise = known or self.style.calibration, self._noise(reading.tokens)
        variances = noise + self._work + self._doubts
        hands = self._fits(reading, reading.along, reading.own, variances, self._shown, known)
        amounts = np.exp(STRANGERS)[:, None] * self._by_class(self.authors.stranger)
        variances = noise + self._work + self._doubts.min(axis=0) / len(self._doubts) + amounts
        # What the candidates have in common may be an offset, which a stranger would share.
        shared = 1 / (1 + np.exp(-OFFSETS[:, None, None]))
        along, square = reading.along.mean(axis=-2), reading.square
        squares = square[..., None, None, :] - 2 * shared * along[..., None, None, :]
        squares = (squares + shared**2 * self._cross.mean(axis=(0, 1))) / variances
        fits = self._gaussian(squares, variances, reading.tokens, known)
        fits += log_masses(STRANGERS, known.stranger, known.stranger_spread)
        prior = log_masses(OFFSETS, known.offset, known.offset_spread)
        stranger = log_sum_exp(log_sum_exp(fits) + prior)
        return np.logaddexp(hands, stranger[..., None] + np.log(_UNLIKE_ITS_AUTHOR)), stranger

    @log_domain
    def joint(self, reading: Reading, shares: Floats, known: Calibration | None = None) -> Floats:
        """The log likelihood of each pair, for each of the `shares` of its first hand."""
        (first, second), a, b = reading.pairs, shares[:, None], 1 - shares[:, None]

        def mixed(values: Floats, power: float) -> Floats:
            return np.asarray(
                a**power * values[..., first, None, :] + b**power * values[..., second, None, :]
            )

        own = mixed(reading.own, 2) + 2 * a * b * reading.cross[..., None, :]
        # A hand that writes a part of the text writes a shorter passage, which drifts more.
        drift = self._drift * reading.tokens**-LAWS.fade
        noise = self._noise(reading.tokens) + drift * (
            a ** (2 - LAWS.fade) + b ** (2 - LAWS.fade) - 1
        )
        variances = noise + mixed(self._work + self._doubts, 2)
        along, shown = mixed(reading.along, 1), mixed(self._shown, 2)
        return self._fits(reading, along, own, variances, shown, known or self.style.calibration)

    def share_errors(self, reading: Reading) -> Floats:
        """The standard error of a share, for each pair."""
        first, second = reading.pairs
        edges = reading.own[..., first, :] - 2 * reading.cross + reading.own[..., second, :]
        variances = self._noise(reading.tokens) + self._work + self._doubts.mean(axis=0)
        power = self._power(reading.tokens, self.style.calibration)
        return np.asarray((power * (edges / variances).sum(axis=-1).clip(min=1e-12)) ** -0.5)

    def log_misfits(self, reading: Reading) -> Floats:
        """The log of the text's mean square about each hand."""
        variances = self._noise(reading.tokens) + self._work + self._doubts
        squares = ((reading.square - 2 * reading.along + reading.own) / variances).sum(axis=1)
        return np.asarray(np.log((squares / self._classes.sizes.sum()).clip(min=1e-12)))

    def misfit_pvalue(self, reading: Reading) -> float:
        """How often a text by the nearest hand would lie as far from it."""
        known, size = self.style.calibration, self._classes.sizes.sum()
        spread = np.sqrt(doubt(known.misfit_spread, size * (1 + known.tried)))
        return float(
            stdtr(2 + known.tried, (known.misfit - self.log_misfits(reading).min()) / spread)
        )

    def errors(self, reading: Reading, hand: int) -> Floats:
        """How a text by `hand` errs along the line from each of its nearest rivals, in shares.

        The rows are the error, the hand's own place, the variance expected of independent axes,
        and what their dependence adds to it as a multiple.
        """
        gaps = (reading.own - 2 * self._cross[hand]).sum(axis=1)
        rivals = np.setdiff1d(gaps.argsort(kind="stable")[: _MOST_RIVALS + 1], hand)
        precisions = 1 / (self._noise(reading.tokens) + self._work + self._doubts[hand])
        own = (reading.own[hand] - self._cross[hand, rivals]) @ precisions
        edges = own + (reading.own[rivals] - self._cross[hand, rivals]) @ precisions + 1e-9
        along = (reading.along[hand] - reading.along[rivals]) @ precisions
        shared = 1 / self._power(reading.tokens, self.style.calibration) - 1
        return np.asarray(np.array([along - own, own, np.ones(len(own)), shared * edges]) / edges)

    def _fits(
        self,
        reading: Reading,
        along: Floats,
        own: Floats,
        variances: Floats,
        shown: Floats,
        known: Calibration,
    ) -> Floats:
        """Integrate over `LIKENESSES` the likelihood of means with these products."""
        square = reading.square.reshape(
            *reading.square.shape[:-1], *[1] * (along.ndim - reading.square.ndim), -1
        )
        fits = []
        for likeness in LIKENESSES:
            wider = variances + max(1 - likeness**2, 0) * shown
            squares = (square - 2 * likeness * along + likeness**2 * own) / wider
            fits.append(self._gaussian(squares, wider, reading.tokens, known))
        prior = log_masses(LIKENESSES, np.exp(known.likeness), known.likeness_spread)
        return log_sum_exp(np.stack(fits, axis=-1) + prior)

    def _gaussian(
        self, squares: Floats, variances: Floats, tokens: float, known: Calibration
    ) -> Floats:
        sizes, power = self._classes.sizes, self._power(tokens, known)
        least = np.average(self._sampling / tokens, weights=sizes)
        known = known._replace(scale_spread=known.misfit_spread)
        log_det, squares = np.log(variances) @ sizes, squares @ np.ones(len(sizes))
        squares = squares * np.exp(-known.misfit)
        return log_likelihood(squares, log_det, sizes.sum(), power, least / 2, known)

    def _power(self, tokens: float, known: Calibration) -> float:
        within = self._noise(tokens) + self._work + self._doubts.mean(axis=0)
        total = within + self._author
        unsampled = 1 - self._sampling / tokens / total
        dependence = known.dependence + known.candidate_dependence
        return float(tempering(self._classes.sizes, self._author / total, unsampled, dependence))

    def _placed(self, counts: Rows) -> Floats:
        (y,) = self.style.on_axes(counts[None].astype(float), self.unit)
        return np.asarray((y - self.authors.centre) / np.sqrt(self._variance))

    def _by_class(self, variances: Floats) -> Floats:
        return self._classes.mean(variances / self._variance)

    def _noise(self, tokens: float) -> Floats:
        return np.asarray(self._sampling / tokens + self._drift * tokens**-LAWS.fade)

    @cached_property
    def _variance(self) -> Floats:
        """Of a text about a usual hand, on each axis. The classes count it as one."""
        return np.asarray(1 + self.authors.variances.mean(axis=0))

    @cached_property
    def _classes(self) -> Classes:
        return Classes.of(self.style.freedom, np.log(self.authors.stranger / self._variance))

    @cached_property
    def _means(self) -> Floats:
        return np.asarray((self.authors.means - self.authors.centre) / np.sqrt(self._variance))

    @cached_property
    def _cross(self) -> Floats:
        return self._classes.products(self._means, self._means)

    @cached_property
    def _doubts(self) -> Floats:
        return self._by_class(self.authors.variances)

    @cached_property
    def _shown(self) -> Floats:
        """The part of an author's variance that each hand's references have shown."""
        return np.asarray((self._by_class(self.authors.stranger) - self._doubts).clip(min=0))

    @cached_property
    def _author(self) -> Floats:
        return self._by_class(self.style.author / self.unit)

    @cached_property
    def _work(self) -> Floats:
        return self._by_class(self.style.work / self.unit)

    @cached_property
    def _drift(self) -> Floats:
        return self._by_class(self.style.drift_over(1) / self.unit)

    @cached_property
    def _sampling(self) -> Floats:
        return self._by_class(1 / self.unit)

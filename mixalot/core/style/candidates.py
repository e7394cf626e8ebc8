"""A text against candidates: each alone, two in any shares, or an author who is none of them."""

from typing import NamedTuple, Self

import numpy as np
from scipy.special import stdtr

from mixalot.core.arrays import Floats, Ints, Rows, log_domain
from mixalot.core.numerics.special import log_sum_exp
from mixalot.core.style.amounts import doubt, log_likelihood, log_masses, or_school, tempering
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
_MOST_SCHOOLS = 5  # Schools are fitted on so many candidates at most. More of them share schools.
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

    Axes before those named hold several texts, or variants of one.
    """

    tokens: Floats
    square: Floats  # By class.
    along: Floats  # Hand by class.
    own: Floats  # The square of each hand.
    pairs: Ints  # The first and the second hand of each pair.
    cross: Floats  # Pair by class.


class Candidates:
    """Hands on the axes of variance `unit`, which suit texts of about one length."""

    def __init__(self, style: Style, unit: Floats, authors: Authors) -> None:
        self.style, self.unit, self.authors = style, unit, authors
        # That of a text about a usual hand, on each axis. The classes count it as one.
        self._variance = 1 + authors.variances.mean(axis=0)
        self._classes = Classes.of(style.freedom, np.log(authors.stranger / self._variance))
        self._means = (authors.means - authors.centre) / np.sqrt(self._variance)
        self._cross = self._classes.products(self._means, self._means)
        self._sampling = self._by_class(1 / unit)
        self._drift = self._by_class(style.drift_over(1) / unit)
        self._work = self._by_class(style.work / unit)
        self._author = self._by_class(style.author / unit)
        self._stranger = self._by_class(authors.stranger)
        self._doubts = self._by_class(authors.variances)
        # The part of an author's variance that each hand's references have shown.
        self._shown = (self._stranger - self._doubts).clip(min=0)

    @classmethod
    @log_domain
    def of(cls, style: Style, totals: Floats, hands: Ints, tokens: float) -> Self:
        """Place the `hands` of works with these `totals`, for texts of about so many `tokens`."""
        unit = style.work + style.noise(tokens)
        return cls(style, unit, Authors.of(style, unit, totals, hands))

    def read(self, counts: Rows, most_pairs: int = _MOST_PAIRS) -> Reading:
        """Place a text, and choose the pairs that could have written it.

        Several texts, a row each, can be read at once if all the pairs are in view, or none.
        """
        z, indicator = self._placed(counts), self._classes.indicator
        along = self._classes.products(np.atleast_2d(z), self._means)
        along = along if z.ndim == 2 else along[0]
        own, (first, second) = self._cross.diagonal().T, np.triu_indices(len(self._means), 1)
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
        tokens, pairs = np.asarray(counts.sum(axis=-1), dtype=float), np.array([first, second])
        return Reading(tokens, z**2 @ indicator, along, own, pairs, self._cross[first, second])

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
        known, tokens = known or self.style.calibration, reading.tokens[..., None]
        square = reading.square[..., None, :]
        variances = self._noise(tokens) + self._work + self._doubts
        shows = self._fits(
            tokens, square, reading.along, reading.own, variances, self._shown, known
        )
        hands = _integrated(shows, known.likeness, known)
        number = len(self._means)
        school = log_sum_exp(_integrated(shows, known.school_likeness, known)) - np.log(number)
        # What the candidates have in common may be an offset, which a stranger would share.
        shared, along = 1 / (1 + np.exp(-OFFSETS[:, None])), reading.along.mean(-2, keepdims=True)
        squares = square - 2 * shared * along + shared**2 * self._cross.mean(axis=(0, 1))
        tokens, amounts = tokens[..., None], np.exp(STRANGERS)[:, None] * self._stranger
        variances = self._noise(tokens) + self._work + self._doubts.min(axis=0) / len(self._doubts)
        fits = self._gaussian(squares[..., None, :], variances + amounts, tokens, known)
        fits += log_masses(STRANGERS, known.stranger, known.stranger_spread)
        prior = log_masses(OFFSETS, known.offset, known.offset_spread)
        stranger = log_sum_exp(log_sum_exp(fits) + prior)
        hands = np.logaddexp(hands, stranger[..., None] + np.log(_UNLIKE_ITS_AUTHOR))
        return hands, or_school(stranger, school, known, min(number, _MOST_SCHOOLS))

    @log_domain
    def joint(self, reading: Reading, shares: Floats, known: Calibration | None = None) -> Floats:
        """The log likelihood of each pair, for each of the `shares` of its first hand."""
        (first, second), a, b = reading.pairs, shares[:, None], 1 - shares[:, None]

        def mixed(values: Floats, power: float) -> Floats:
            return np.asarray(
                a**power * values[..., first, None, :] + b**power * values[..., second, None, :]
            )

        known, tokens = known or self.style.calibration, reading.tokens[..., None, None]
        square, along = reading.square[..., None, None, :], mixed(reading.along, 1)
        own = mixed(reading.own, 2) + 2 * a * b * reading.cross[..., None, :]
        # A hand that writes a part of the text writes a shorter passage, which drifts more.
        noise = self._noise(tokens, drifts=a ** (2 - LAWS.fade) + b ** (2 - LAWS.fade))
        variances = noise + mixed(self._work + self._doubts, 2)
        shows = self._fits(tokens, square, along, own, variances, mixed(self._shown, 2), known)
        return _integrated(shows, known.likeness, known)

    def share_errors(self, reading: Reading) -> Floats:
        """The standard error of a share, for each pair."""
        first, second = reading.pairs
        edges = reading.own[..., first, :] - 2 * reading.cross + reading.own[..., second, :]
        tokens = reading.tokens[..., None]
        variances = self._noise(tokens) + self._work + self._doubts.mean(axis=0)
        power = self._power(tokens, self.style.calibration)
        return np.asarray((power * (edges / variances).sum(axis=-1).clip(min=1e-12)) ** -0.5)

    def log_misfits(self, reading: Reading) -> Floats:
        """The log of the text's mean square about each hand."""
        variances = self._noise(reading.tokens[..., None]) + self._work + self._doubts
        squares = (reading.square[..., None, :] - 2 * reading.along + reading.own) / variances
        return np.asarray(np.log((squares.sum(-1) / self._classes.sizes.sum()).clip(min=1e-12)))

    def misfit_pvalue(self, reading: Reading) -> float:
        """How often a text by the nearest hand would lie as far from it."""
        known, size = self.style.calibration, self._classes.sizes.sum()
        spread = np.sqrt(doubt(known.misfit_spread, size * (1 + known.tried)))
        return float(
            stdtr(2 + known.tried, (known.misfit - self.log_misfits(reading).min()) / spread)
        )

    def errors(self, reading: Reading, hands: Ints) -> Floats:
        """How texts by `hands` err along the line from each of their nearest rivals, in shares.

        It gives four arrays, text by rival: the error, the hand's own place, the variance expected
        of independent axes, and what their dependence adds to it as a multiple.
        """
        texts, hand = np.arange(len(hands))[:, None], hands[:, None]
        gaps = (reading.own - 2 * self._cross[hands]).sum(axis=-1)
        gaps[texts, hand] = -np.inf
        rivals = gaps.argsort(kind="stable")[:, 1 : _MOST_RIVALS + 1]
        tokens, cross = reading.tokens[:, None], self._cross[hand, rivals]
        precisions = 1 / (self._noise(tokens) + self._work + self._doubts[hand])
        own = np.vecdot(reading.own[hand] - cross, precisions)
        edges = own + np.vecdot(reading.own[rivals] - cross, precisions) + 1e-9
        along = np.vecdot(reading.along[texts, hand] - reading.along[texts, rivals], precisions)
        shared = 1 / self._power(tokens, self.style.calibration) - 1
        return np.asarray(np.array([along - own, own, np.ones_like(own), shared * edges]) / edges)

    def _fits(
        self,
        tokens: Floats,
        square: Floats,
        along: Floats,
        own: Floats,
        variances: Floats,
        shown: Floats,
        known: Calibration,
    ) -> Floats:
        """The log likelihood of means with these products, at each of `LIKENESSES` last."""
        likeness = LIKENESSES.reshape(-1, *[1] * along.ndim)
        wider = variances + (1 - likeness**2).clip(min=0) * shown
        squares = square - 2 * likeness * along + likeness**2 * own
        return np.moveaxis(self._gaussian(squares, wider, tokens, known), 0, -1)

    def _gaussian(
        self, squares: Floats, variances: Floats, tokens: Floats, known: Calibration
    ) -> Floats:
        sizes, power = self._classes.sizes, self._power(tokens, known)
        least = self._sampling @ sizes / sizes.sum() / tokens
        known = known._replace(scale_spread=known.misfit_spread)
        log_det, squares = np.log(variances) @ sizes, (squares / variances) @ np.ones(len(sizes))
        squares = squares * np.exp(-known.misfit)
        return log_likelihood(squares, log_det, sizes.sum(), power, least / 2, known)

    def _power(self, tokens: Floats, known: Calibration) -> Floats:
        total = self._noise(tokens) + self._work + self._doubts.mean(axis=0) + self._author
        unsampled = 1 - self._sampling / tokens[..., None] / total
        dependence = known.dependence + known.candidate_dependence
        return tempering(self._classes.sizes, self._author / total, unsampled, dependence)

    def _placed(self, counts: Rows) -> Floats:
        y = self.style.on_axes(np.atleast_2d(counts).astype(float), self.unit).reshape(counts.shape)
        return np.asarray((y - self.authors.centre) / np.sqrt(self._variance))

    def _by_class(self, variances: Floats) -> Floats:
        return self._classes.mean(variances / self._variance)

    def _noise(self, tokens: Floats, drifts: Floats | float = 1) -> Floats:
        """The variance of a passage about its work, by class, for each of `tokens`."""
        tokens = tokens[..., None]
        return np.asarray(self._sampling / tokens + drifts * self._drift * tokens**-LAWS.fade)


def _integrated(fits: Floats, likeness: float, known: Calibration) -> Floats:
    """Integrate `fits` over `LIKENESSES`, under a prior about this log `likeness`."""
    return log_sum_exp(fits + log_masses(LIKENESSES, np.exp(likeness), known.likeness_spread))

"""The Bayes factor that some texts of a call have one author, against each having its own.

The call's other texts show the offset that all share. The amount of that offset, the scale of all
the variances, and how closely this author's works keep together are integrated over.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from scipy.special import log_expit

from mixalot.core.arrays import Floats, Ints, log_domain
from mixalot.core.numerics.special import log_sum_exp
from mixalot.core.style.amounts import log_likelihood, log_masses, or_school, own_scales, tempering
from mixalot.core.style.constants import Calibration
from mixalot.core.style.terms import Classes, Style

# Log amounts of the offset, as a multiple of the variance between works by different authors.
OFFSETS = np.array([-5, -3, -2, -1.25, -0.5, 0.25, 1, 2, 3.5])
# Shifts in the log odds of an author's variance lying between the works, and not in the author.
# At the last, nothing is left of the author: the texts are as if by different ones.
SCATTERS = np.array([-4.5, -2.2, -1.0, -0.2, 0.4, 1.0, 1.7, 2.7, 6, np.inf])
# More authors than this show the offset so well that its likeliest amount stands for all.
_FEW_AUTHORS = 6
_CELLS_AT_ONCE, _PAIRS_AT_ONCE = 2**16, 2**13


class Sums(NamedTuple):
    """What the factor needs of each group, which is the first axis. The last holds the classes.

    A text has a precision `near` about its author, with an axis for `SCATTERS`, and N is the sum
    of the group's texts under it. R is the sum of the rest, under their say in the offset.
    """

    near: Floats
    square: Floats  # N times N.
    along: Floats  # N times R.
    rest: Floats  # R times R.
    squares: Floats  # Of the texts under `near` less those under their say, in all classes.
    log_det: Floats
    say: Floats
    weight: Floats
    unsampled: Floats  # The logs of the texts' shares of variance that are not sampling.
    size: Floats


@dataclass(frozen=True, eq=False)
class Kinship:
    """Texts on the model's axes, with the variances of each class of axes."""

    y: Floats
    classes: Classes
    author: Floats
    excess: Floats  # Work and drift, text by class.
    sampling: Floats
    weights: Floats  # What each text counts for in the offset.
    offsets: Floats | None  # The log amounts in view. None if the offset could be anything.
    calibration: Calibration

    @classmethod
    @log_domain
    def of(cls, style: Style, counts: Floats) -> Self:
        """Place the rows of `counts`, each divided by its own scale."""
        tokens = counts.sum(axis=1)
        usual = np.exp(np.log(tokens).mean())
        unit = style.work + style.noise(usual)
        y = style.on_axes(counts, unit)
        classes = Classes.of(style.freedom, np.log(style.author / unit), 1 / (usual * unit))
        found = cls(
            y,
            classes,
            classes.mean(style.author / unit),
            classes.mean((style.work + style.drift_over(tokens)) / unit),
            np.outer(1 / tokens, classes.mean(1 / unit)),
            np.ones(len(y)),
            OFFSETS if style.anchored else None,
            style.calibration,
        )
        if found.offsets is not None:
            # An author of nearly all the texts would pass for their offset, so counts as one text.
            kin = found._kin()
            found = replace(found, weights=1 / (1 + (kin - 1) * (kin / len(y)) ** 4))
        best, centre = found._likeliest_offset()
        size, known = classes.sizes.sum(), style.calibration
        squares = ((y - centre) ** 2 @ classes.indicator * found._alone).sum(axis=1) / size
        own = own_scales(squares, size * found._power(found._singles, known), known)
        if found.offsets is not None and found.weights.sum() > _FEW_AUTHORS:
            found = replace(found, offsets=OFFSETS[[best]])
        return replace(found, y=centre + (y - centre) / np.sqrt(own)[:, None])

    def pairs(self, first: Ints, second: Ints) -> Sums:
        """The sums for each text of `first` with each of `second`, row by row."""
        cross = self.classes.products(self.y[first], self.y[second])
        i, j, near, say = first[:, None], second, self._near, self._say[:, None]
        sums = Sums(*(own[i] + own[j] for own in self._singles))
        sums.along[...] -= (near[i] * say[j] + near[j] * say[i]) * cross[:, :, None]
        sums.square[...] += 2 * near[i] * near[j] * cross[:, :, None]
        sums.size[i == j] = 1  # A text with itself is no pair.
        sums.rest[...] += 2 * self._say[i] * self._say[j] * cross - self._total_square
        return Sums(*(part.reshape(-1, *part.shape[2:]) for part in sums))

    def groups(self, members: Floats) -> Sums:
        """The sums for each row of `members`."""
        sums = Sums(*(np.tensordot(members, own, 1) for own in self._singles))
        for c, axes in enumerate(self.classes.members):
            y = self.y[:, axes]
            near = np.tensordot(members[:, None] * self._near[:, :, c].T, y, 1)
            others = ((1 - members) * self._say[:, c]) @ y
            sums.along[:, :, c] = np.vecdot(near, others[:, None])
            sums.square[:, :, c] = np.vecdot(near, near)
            sums.rest[:, c] = np.vecdot(others, others)
        return sums

    def pair_factors(self, first: Ints, second: Ints) -> Floats:
        """The log factor for each text of `first` with each of `second`."""
        batches = np.array_split(first, 1 + len(first) * len(second) // _PAIRS_AT_ONCE)
        pairs = (self.pairs(some, second) for some in batches if len(some))
        rows = [self.log_factors(sums, self.calibration) for sums in pairs]
        return np.concatenate(rows).reshape(len(first), -1)

    def group_factors(self, members: Floats) -> Floats:
        """The log factor for each group, a row of `members` with a one for each text it holds.

        Each is against unrelated authors, so that factors for groups of any sizes compare.
        """
        return self.log_factors(self.groups(members), self.calibration._replace(school=0))

    @log_domain
    def log_factors(self, sums: Sums, known: Calibration) -> Floats:
        """The log factor for each group."""
        found = np.zeros(len(sums.size))
        several = np.flatnonzero(sums.size > 1.5)
        step = 1 + _CELLS_AT_ONCE // (len(SCATTERS) * self._offset_precisions.size)
        for start in range(0, len(several), step):
            rows = several[start : start + step]
            some = Sums(*(part[rows] for part in sums))
            found[rows] = self.integrated(*self.gaussians(some), some, known)
        return found

    def gaussians(self, sums: Sums) -> tuple[Floats, Floats]:
        """The squares and log determinant of all the texts: group by scatter by offset.

        With its author's term of variance b integrated out, a group of total precision P acts on
        the offset as one text of precision P / (1 + b P). The determinant leaves out the rest's.
        """
        kept = 1 / (1 + self._authors * sums.near)
        pull = sums.rest[:, None] + kept * (2 * sums.along + kept * sums.square)
        offset = (self._say.sum(axis=0) - sums.say)[:, None] + kept * sums.near
        offset = offset[:, :, None] + self._offset_precisions
        ones, sizes = np.ones(len(self.author)), self.classes.sizes
        squares = self._squares + sums.squares - (self._authors * kept * sums.square) @ ones
        log_det = (sums.log_det - np.log(kept) @ sizes)[:, :, None] + np.log(offset) @ sizes
        return squares[:, :, None] - (pull[:, :, None] / offset) @ ones, log_det

    def integrated(
        self, squares: Floats, log_det: Floats, sums: Sums, known: Calibration
    ) -> Floats:
        """Turn the `gaussians` of each group into its log factor, under a calibration."""
        texts = (self.weights.sum() - sums.weight + sums.size)[:, None, None]
        power = self._power(sums, known)[:, None, None]
        fits = log_sum_exp(self._fits(squares, log_det, texts, power, known))
        prior = log_masses(SCATTERS[:-1], known.scatter, known.scatter_spread)
        # Much of the doubt belongs to the works, so a larger group keeps nearer to the usual.
        prior = prior * np.sqrt(sums.size[:, None] - 1)
        # The authors of a school keep together as one author's works do, but seldom so closely.
        looser = prior + known.school_scatter * log_expit(SCATTERS[:-1])
        one, school = (log_sum_exp(fits[:, :-1] + p) - log_sum_exp(p) for p in (prior, looser))
        return np.asarray(one - or_school(fits[:, -1], school, known))

    def _fits(
        self, squares: Floats, log_det: Floats, texts: Any, power: Any, known: Calibration
    ) -> Floats:
        """The log likelihood and prior at each amount of offset, along the last axis."""
        size, prior = self.classes.sizes.sum(), np.zeros(1)
        if self.offsets is None:
            texts = np.maximum(texts - 1, 1)
        else:
            log_det = log_det + size * self.offsets
            prior = log_masses(self.offsets, known.offset, known.offset_spread)
        least = np.average((self.sampling * self._alone).mean(axis=0), 0, self.classes.sizes)
        return prior + log_likelihood(squares, log_det, size * texts, power, least, known)

    def _power(self, sums: Sums, known: Calibration) -> Floats:
        size = sums.size[:, None]
        signal, unsampled = self.author * sums.near[:, -1] / size, np.exp(sums.unsampled / size)
        # In the mean of many texts less is sampling, and more lies where the words move together.
        odds = unsampled * np.sqrt(np.maximum(size - 1, 1))
        return tempering(
            self.classes.sizes, signal, odds / (odds + 1 - unsampled), known.dependence
        )

    def _kin(self) -> Floats:
        """Count the texts that are about as like each as its author's are."""
        shares = self._authors[SCATTERS.searchsorted(self.calibration.scatter)] * self._alone
        z = self.y * np.sqrt(shares * self._alone @ self.classes.indicator.T)
        expected = np.sqrt(shares**2 @ self.classes.sizes / (shares @ self.classes.sizes))
        z /= (np.linalg.norm(z, axis=1) * expected)[:, None] + 1e-300
        likeness = z @ z.T
        np.fill_diagonal(likeness, 1)
        return np.asarray((likeness.clip(0, 1) ** 2).sum(axis=1))

    def _likeliest_offset(self) -> tuple[int, Floats]:
        """The position of the offset's likeliest amount, and the offset given that amount."""
        offset, known = self._say.sum(axis=0) + self._offset_precisions, self.calibration
        squares = self._squares - (self._total_square / offset).sum(axis=1)
        power = self._power(self._singles, known).mean()
        log_det = np.log(offset) @ self.classes.sizes
        best = int(self._fits(squares, log_det, self.weights.sum(), power, known).argmax())
        return best, self._total / (self.classes.indicator @ offset[best])

    @cached_property
    def _singles(self) -> Sums:
        """The sums of each text as a group of one."""
        near, say, classes = self._near, self._say[:, None], self.classes
        own = (self.y**2 @ classes.indicator)[:, None]
        along = ((self.y * self._total) @ classes.indicator)[:, None]
        return Sums(
            near,
            near**2 * own,
            near * (along - say * own),
            (self._total_square - say * (2 * along - say * own))[:, 0],
            ((near - say) * own).sum(axis=2),
            -np.log(near) @ classes.sizes,
            self._say,
            self.weights,
            np.log1p(-self.sampling * self._alone),
            np.ones(len(near)),
        )

    @cached_property
    def _usual(self) -> Floats:
        return np.asarray(np.exp(np.log(self.excess).mean(axis=0)))

    @cached_property
    def _authors(self) -> Floats:
        """The author's variance at each of `SCATTERS`."""
        odds = self._usual / self.author * np.exp(SCATTERS[:, None])
        return np.asarray((self.author + self._usual) / (1 + odds))

    @cached_property
    def _near(self) -> Floats:
        # What the author loses every work gains. What it gains they lose in proportion.
        moved, excess = self.author - self._authors, self.excess[:, None]
        moved = np.where(moved > 0, moved, moved * excess / self._usual)
        return np.asarray(1 / (excess + moved + self.sampling[:, None]))

    @property
    def _alone(self) -> Floats:
        """Each text's precision about the offset."""
        return self._near[:, -1]

    @cached_property
    def _say(self) -> Floats:
        return self._alone * self.weights[:, None]

    @cached_property
    def _offset_precisions(self) -> Floats:
        if self.offsets is None:
            return np.zeros((1, len(self.author)))
        return np.exp(-self.offsets[:, None]) / (self.author + self._usual)

    @cached_property
    def _total(self) -> Floats:
        return np.asarray((self.y * (self._say @ self.classes.indicator.T)).sum(axis=0))

    @cached_property
    def _total_square(self) -> Floats:
        return np.asarray(self._total**2 @ self.classes.indicator)

    @cached_property
    def _squares(self) -> float:
        return float((self.y**2 @ self.classes.indicator * self._say).sum())

"""A population's trials on authors left out of its fit, and the calibration that they give."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
lazy from scipy.optimize import minimize

from mixalot.core.arrays import Bools, Floats, Ints, Rows, log_domain
from mixalot.core.style.constants import SUITED, Calibration
from mixalot.core.style.kinship import Kinship, Sums
from mixalot.core.style.learning import fitted, passages, totals_of
from mixalot.core.style.terms import Style

LENGTHS = (500, 1500, 4000, 12_000, np.inf)  # In tokens. The last is a whole work.
_FOLDS, _MOST_WORKS, _MOST_PAIRS = 3, 150, 300
# One's own calibration is a few authors' word against that of all the shipped corpora.
_PRIOR_AUTHORS = 2.0


@dataclass(frozen=True, eq=False)
class Trials:
    """Pairs of a whole work and a passage of another, as far scored as needs no calibration."""

    kinship: Kinship
    sums: Sums
    gaussians: tuple[Floats, Floats]
    same: Bools
    length: int  # Its position in `LENGTHS`.

    @classmethod
    def of(cls, kinship: Kinship, sums: Sums, same: Bools, length: int = 0) -> Self:
        """Keep the pairs' sums."""
        return cls(kinship, sums, kinship.gaussians(sums), same, length)

    def log_factors(self, known: Calibration) -> Floats:
        """Each pair's log factor for one author."""
        return self.kinship.integrated(*self.gaussians, self.sums, known)


def with_measured(values: Floats) -> Calibration:
    """The usual calibration, with the `values` that a population measures for itself."""
    dependence, scatter, spread = values.tolist()
    return SUITED._replace(dependence=dependence, scatter=scatter, scatter_spread=spread)


def cost(log_factors: Floats, truth: Bools) -> float:
    """Cllr: the mean cost in bits of the stated odds, with true and false cases weighed equally."""
    costs = np.logaddexp(0, np.where(truth, -log_factors, log_factors)) / np.log(2)
    return float(costs[truth].mean() + costs[~truth].mean()) / 2


def equal_error(scores: Floats, truth: Bools) -> float:
    """The error rate at the threshold where both kinds of error are as common."""
    ranked = truth[np.argsort(-scores, kind="stable")]
    false, missed = (~ranked).cumsum() / (~truth).sum(), 1 - ranked.cumsum() / truth.sum()
    return float(((false + missed) / 2)[np.abs(false - missed).argmin()])


def folds(authors: Ints, number: int) -> Iterator[Bools]:
    """Mark the works of each fold. The authors with most works are dealt out first."""
    rank = np.argsort(np.argsort(-np.bincount(authors), kind="stable"))
    return (rank[authors] % number == fold for fold in range(number))


def fitted_without(works: list[Rows], authors: Ints, out: Bools) -> Style:
    """Fit a population without the works marked `out`."""
    rest = np.unique(authors[~out], return_inverse=True)[1]
    return fitted([works[i] for i in np.flatnonzero(~out)], rest)


def pair_trials(
    style: Style, works: list[Rows], authors: Ints, rng: np.random.Generator
) -> Iterator[Trials]:
    """Try whole `works` against passages of the others, at each length that their rows allow."""
    totals = totals_of(works)
    for position, length in enumerate(LENGTHS):
        cut = [passages(work, max(round(work.sum() / length), 1)) for work in works]
        texts = np.array([part[rng.integers(len(part))] for part in cut])
        fit = np.flatnonzero(
            np.isinf(length) | (np.abs(np.log2(texts.sum(axis=1)) - np.log2(length)) < 0.8)
        )
        apart = (np.arange(len(works))[:, None] != fit).ravel()
        same = (authors[:, None] == authors[fit]).ravel()
        # Each author's pairs weigh about as much in all, however many works the author has.
        chances = np.repeat(1 / np.bincount(authors)[authors] ** 2, len(fit))
        order = np.argsort(rng.exponential(size=len(same)) / chances)
        kinds = [order[(apart & kind)[order]][:_MOST_PAIRS] for kind in (same, ~same)]
        if all(map(len, kinds)):
            whole = np.isinf(length)
            kinship = Kinship.of(style, totals if whole else np.vstack([totals, texts[fit]]))
            sums = kinship.pairs(
                np.arange(len(works)), np.arange(len(fit)) + len(works) * (not whole)
            )
            kept = np.concatenate(kinds)
            yield Trials.of(kinship, Sums(*(part[kept] for part in sums)), same[kept], position)


@log_domain
def calibrated(works: list[Rows], authors: Ints) -> tuple[Calibration, Floats]:
    """Calibrate on authors left out, and give each length's pairs, equal error rate and Cllr."""
    rng, trials = np.random.default_rng(0), list[Trials]()
    sizes = np.bincount(authors)
    for out in folds(authors, min(_FOLDS, len(sizes) // 2)):
        tried = np.sort(rng.permutation(np.flatnonzero(out))[:_MOST_WORKS])
        if len(np.unique(authors[tried])) < len(tried) and not out.all():
            style = fitted_without(works, authors, out)
            trials += pair_trials(style, [works[i] for i in tried], authors[tried], rng)
    accuracy = np.full((len(LENGTHS), 3), np.nan)
    if not trials:
        return SUITED, accuracy
    same, usual = np.concatenate([t.same for t in trials]), np.array(SUITED[:3])

    def log_factors(values: Floats) -> Floats:
        known = with_measured(values)
        return np.concatenate([t.log_factors(known) for t in trials])

    def loss(values: Floats) -> float:
        strayed = ((values - usual) ** 2).mean() * _PRIOR_AUTHORS / (sizes > 1).sum()
        return float(np.log(cost(log_factors(values), same) + 0.01) + strayed)

    best = minimize(loss, usual, method="L-BFGS-B", options={"eps": 1e-4, "ftol": 1e-4}).x
    found = log_factors(best)
    lengths = np.repeat([t.length for t in trials], [len(t.same) for t in trials])
    for length in np.unique(lengths):
        here = lengths == length
        accuracy[length] = (
            here.sum(),
            equal_error(found[here], same[here]),
            cost(found[here], same[here]),
        )
    return with_measured(best), accuracy

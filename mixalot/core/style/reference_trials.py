"""References update the calibration too: each work is tried against the others."""

from dataclasses import replace

import numpy as np

from mixalot.core.arrays import Floats, Ints, Rows, log_domain
from mixalot.core.numerics.special import normalised
from mixalot.core.style.candidates import Candidates
from mixalot.core.style.constants import Calibration
from mixalot.core.style.learning import learnt_from, passages, totals_of
from mixalot.core.style.terms import Style

_FOLDS, _FEWEST_TRIED, _MOST_TRIED, _TRIED_TOKENS = 4, 6, 120, 4000
# The changes in view to the log of the dependence, of the likeness and of its spread. Each has a
# normal prior, of which these span three standard deviations either way.
_STEPS = np.linspace(-3, 3, 13)
_CHANGES = np.meshgrid(_STEPS, 0.12 * _STEPS, 0.5 * _STEPS, sparse=True)
_LOG_PRIOR = -0.5 * sum(steps**2 for steps in np.meshgrid(_STEPS, _STEPS, _STEPS))
_PRIOR_WORKS = 4  # What the usual misfit is worth.


@log_domain
def updated(prior: Style | None, works: list[Rows], hands: Ints) -> Style:
    """Update the `prior` by the `works` of some `hands`, and calibrate it on those left out."""
    style, totals = learnt_from(prior, works, hands), totals_of(works)
    spare = np.flatnonzero(np.bincount(hands)[hands] > 1)
    if len(spare) < _FEWEST_TRIED:
        return style
    # Sorted by content, so that no answer depends on the order of the hands or their works.
    keys = (totals**2).sum(axis=1)
    order = np.lexsort([keys[spare], hands[spare], np.bincount(hands, keys)[hands[spare]]])
    tried, errors, misfits = spare[order[:_MOST_TRIED]], [], []
    for out in (tried[fold::_FOLDS] for fold in range(_FOLDS)):
        rest = np.delete(np.arange(len(works)), out)
        texts = np.array([_middle_passage(works[i]) for i in out])
        without = learnt_from(prior, [works[i] for i in rest], hands[rest])
        found = Candidates.of(without, totals[rest], hands[rest], np.median(texts.sum(axis=1)))
        reading = found.read(texts, most_pairs=0)
        errors.append(found.errors(reading, hands[out]))
        misfits.append(found.log_misfits(reading)[np.arange(len(out)), hands[out]])
    known = _with_misfits(style.calibration, np.concatenate(misfits))
    if hands.any():
        known = _with_errors(known, np.concatenate(errors, axis=1))
    return replace(style, calibration=known)


def _middle_passage(work: Rows) -> Rows:
    parts = work if len(work) == 1 else passages(work, max(int(work.sum() // _TRIED_TOKENS), 1))
    return np.asarray(parts[len(parts) // 2])


def _with_misfits(known: Calibration, logs: Floats) -> Calibration:
    works = len(logs) + _PRIOR_WORKS
    centre = logs.sum() / works
    squares = ((logs - centre) ** 2).sum() + _PRIOR_WORKS * np.exp(2 * known.misfit_spread)
    return known._replace(misfit=centre, misfit_spread=np.log(squares / works) / 2, tried=len(logs))


def _with_errors(known: Calibration, tried: Floats) -> Calibration:
    """Take the posterior mean of the calibration, given the `Candidates.errors` of each text."""
    errors, own, sampling, shared = tried.reshape(4, -1)
    dependence, likeness, spread = (changes[..., None] for changes in _CHANGES)
    variances = sampling * (1 + shared * np.exp(dependence))
    variances = variances + (own * np.exp(known.likeness_spread + spread)) ** 2
    gaps = errors - own * np.expm1(known.likeness + likeness)
    # Student's density, with six degrees of freedom.
    fits = -0.5 * np.log(variances) - 3.5 * np.log1p(gaps**2 / (5 * variances))
    # A text's errors towards its several rivals are alike, and count for the root of their number.
    logs = fits.sum(axis=-1) / np.sqrt(tried.shape[-1]) + _LOG_PRIOR
    posterior = normalised(logs.ravel()).reshape(logs.shape)
    change = [(changes * posterior).sum() for changes in _CHANGES]
    return known._replace(
        candidate_dependence=known.candidate_dependence + change[0],
        likeness=known.likeness + change[1],
        likeness_spread=known.likeness_spread + change[2],
    )

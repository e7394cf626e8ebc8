"""Fit the laws that hold for any word in any language."""

import numpy as np

from mixalot.core.style import constants
from mixalot.core.style.held_out import cost, fitted_without, folds, pair_trials
from mixalot.core.style.learning import centred, fitted, passages
from refit.constants import adopt
from refit.corpora import TRAINING, works_of

# The constants that no moment gives. Each is chosen in turn, for the best odds on authors left out.
SEARCHED = {
    "work_burst": (0.4, 0.7, 1.0),
    "author_burst": (0.2, 0.5, 0.8),
    "passage_trust": (0.4, 0.6, 0.8),
    "work_trust": (0.15, 0.3, 0.5),
    "author_trust": (0.15, 0.3, 0.45),
    "half_trust": (30, 60, 120),
}


def fade():
    """How the excess of neighbours' differences over sampling falls from 2 units to 8."""
    slopes = []
    for name in TRAINING:
        works = [work for work in works_of(name, 100)[0] if len(work) >= 16]
        style = centred(None, np.array([work.sum(axis=0) for work in works]))
        excess = []
        for size in (2, 8):
            parts = [passages(work, len(work) // size) for work in works]
            squares = [np.diff(style.place(part), axis=0) ** 2 / 2 for part in parts]
            sampling = np.concatenate([1 / part[1:].sum(axis=1) for part in parts])
            excess.append(np.vstack(squares).mean() - sampling.mean() * style.freedom.mean())
        slopes.append(np.log(excess[0] / excess[1]) / np.log(4))
    return float(np.median(slopes))


def trends():
    """The median line of each term's log variance on the log rate, over the populations."""
    styles = [fitted(*works_of(name, 500)) for name in TRAINING]
    found, middle = {}, np.log(1e-3)
    for term in ("drift", "work", "author"):
        lines = [np.polyfit(np.log(s.rates) - middle, np.log(getattr(s, term)), 1) for s in styles]
        growth, level = np.median(lines, axis=0)
        found |= {f"{term}_growth": growth, f"{term}_level": level - growth * middle}
    return found


def held_out_cost():
    """The mean over the corpora of the log Cllr at the best of a few calibrations."""
    costs = []
    for name in TRAINING:
        (works, authors), rng, trials = works_of(name, 400), np.random.default_rng(0), []
        for out in folds(authors, 2):
            style, tried = fitted_without(works, authors, out), np.flatnonzero(out)[:60]
            trials += pair_trials(style, [works[i] for i in tried], authors[tried], rng)
        same, usual = np.concatenate([t.same for t in trials]), constants.SUITED
        tried = [usual._replace(scatter=usual.scatter + step) for step in (-0.4, 0, 0.4)]
        costs.append(
            min(cost(np.concatenate([t.log_factors(c) for t in trials]), same) for c in tried)
        )
    return float(np.log(costs).mean())


def refit():
    adopt("LAWS", constants.LAWS._replace(fade=fade()))
    adopt("LAWS", constants.LAWS._replace(**trends()))
    for key, values in SEARCHED.items():
        costs = []
        for value in values:
            adopt("LAWS", constants.LAWS._replace(**{key: value}))
            costs.append(held_out_cost())
        print(key, dict(zip(values, np.exp(costs).round(4).tolist(), strict=True)), flush=True)
        adopt("LAWS", constants.LAWS._replace(**{key: values[np.argmin(costs)]}))
    adopt("LAWS", constants.LAWS._replace(**trends()))
    print(constants.LAWS, flush=True)

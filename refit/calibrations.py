"""Fit the priors on the model's amounts, with a population and without, by a proper score."""

from dataclasses import replace
from itertools import product

import numpy as np
from scipy.optimize import minimize

from mixalot.core.style import constants
from mixalot.core.style.held_out import calibrated, fitted_without, folds
from refit import trials
from refit.constants import adopt
from refit.corpora import TRAINING, works_of

# For each kind of case: the calls made in each half of each corpus, and the constants that it
# fits, with the value towards which they are drawn where the cases say little.
QUESTIONS = {
    trials.pairs: (
        36,
        {"dependence": -4.5, "scatter": 0, "scatter_spread": -0.7, "scale_spread": -1.2}
        | {"offset": -2, "offset_spread": 0, "school": 0.1, "school_scatter": 2.5},
    ),
    trials.groups: (
        9,
        {"group_freedom": 0.7, "group_share": -1, "group_fade": 0.7},
    ),
    trials.candidates: (
        36,
        {"candidate_dependence": 0, "likeness": 0, "likeness_spread": -2, "misfit_spread": -1.4}
        | {"stranger": 0, "stranger_spread": -0.7, "school_likeness": -0.35},
    ),
    trials.sequences: (
        216,
        {"drift": 0, "drift_spread": -0.7, "contrast": 0, "contrast_spread": -0.7}
        | {"step": -1.5, "step_spread": -0.7, "step_fade": 0.6, "step_growth": 0.5},
    ),
    trials.seams: (40, {"cut_dependence": -4}),
}
# Each value of these needs its cases scored afresh.
SEARCHED = {
    trials.pairs: {"text_spread": (-2.5, -1.7)},
    trials.sequences: {"unit_dependence": (-7, -6.25, -5.5, -4.75)},
}
# Past a fade of one, a group's evidence would fall as the group grew.
BOUNDS = {"group_fade": (-np.inf, 1), "school": (0, 0.5)}
PULL = 0.004
# Planted splices are all of one kind, so they understate how much real contrasts vary.
SPREAD_PULL = 25


def halves(suited):
    """Yield the works of half of a corpus's authors, and the population of the other half."""
    for name in TRAINING:
        works, authors = works_of(name, max(trials.LISTS))
        for out in folds(authors, 2):
            by_author = [
                [works[i] for i in np.flatnonzero(authors == a)] for a in set(authors[out])
            ]
            style = fitted_without(works, authors, out) if suited else None
            if style:
                rest = [works[i] for i in np.flatnonzero(~out)]
                known = calibrated(rest, np.unique(authors[~out], return_inverse=True)[1])[0]
                style = replace(style, calibration=known)
            yield name, by_author, style


def best(question, known, sets):
    """Fit one question's constants, and give their cost."""
    calls, usual = QUESTIONS[question]
    if sets[0][2]:  # With a population, schools gained nothing on authors held out.
        usual = {key: value for key, value in usual.items() if not key.startswith("school")}
    rng, start = np.random.default_rng(0), np.array([*usual.values()], dtype=float)
    # Many offices draft a president's message, so it is no text by one hand.
    if question in (trials.sequences, trials.seams):
        sets = [each for each in sets if each[0] != "presidents-messages"]
    pulls = np.array([PULL * (SPREAD_PULL if key == "contrast_spread" else 1) for key in usual])
    losses = []
    for _, by_author, population in sets:
        # A population brings three constants of its own, for which the pairs fit the usual values.
        own = population.calibration[:3] if population and question is not trials.pairs else ()
        population = population and replace(
            population, calibration=known._make([*own, *known[len(own) :]])
        )
        losses.append((own, question(by_author, population, rng, calls)))

    def with_values(values):
        return known._replace(**dict(zip(usual, values.tolist(), strict=True)))

    def loss(values):
        tried = with_values(values)
        costs = [f(tried._make([*own, *tried[len(own) :]])) for own, f in losses]
        return np.mean(costs) + pulls @ (values - start) ** 2

    bounds = [BOUNDS.get(key, (-np.inf, np.inf)) for key in usual]
    if question is trials.groups:  # A walk's cost has no gradient.
        steps = {"initial_tr_radius": 0.4, "final_tr_radius": 0.05, "maxfev": 40}
        found = minimize(loss, start, method="COBYQA", bounds=bounds, options=steps)
    else:
        steps = {"eps": 1e-4, "ftol": 2e-4}
        found = minimize(loss, start, method="L-BFGS-B", bounds=bounds, options=steps)
    return found.fun, with_values(found.x)


def averaged(tried):
    """The mean of the settings tried, of which those that cost about the least count alike."""
    costs, settings = zip(*tried, strict=True)
    weights = np.exp((min(costs) - np.array(costs)) / (0.02 * min(costs)))
    return settings[0]._make(np.average(settings, axis=0, weights=weights).tolist())


def refit(names=("SUITED", "GENERIC"), questions=tuple(QUESTIONS)):
    for name in names:
        sets = list(halves(name == "SUITED"))
        for question in questions:
            known, grid = getattr(constants, name), SEARCHED.get(question, {})
            settings = [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]
            tried = []
            for each in settings:
                adopt(name, known._replace(**each))  # The generic style reads it from there.
                tried.append(best(question, known._replace(**each), sets))
            # The sequences' costs are noisy, and their grid is coarse.
            adopt(name, averaged(tried) if question is trials.sequences else min(tried)[1])
            print(name, question.__name__, [round(float(cost), 3) for cost, _ in tried], flush=True)
        print(getattr(constants, name), flush=True)

"""Styles with known terms, and counts whose rates move as those terms say."""

from dataclasses import replace

import numpy as np
import pandas as pd

from mixalot.core.style import draws
from mixalot.core.style.constants import LAWS, SUITED
from mixalot.core.style.terms import Style


def zipf(words):
    rates = 1 / np.arange(3, words + 3)
    return rates / rates.sum()


def style_of(words=12, factors=2, anchored=True, uneven=0.8, seed=0):
    """A style whose words stray from the laws by `uneven`, and move together by `factors`."""
    rng, style = np.random.default_rng(seed), Style.generic(zipf(words))
    terms = {
        term: getattr(style, term) * rng.lognormal(0, uneven, words)
        for term in ("drift", "work", "author")
    }
    loadings = rng.choice([-1, 1], (words, factors)) * rng.uniform(0.3, 0.6, (words, factors))
    return replace(
        style,
        **terms,
        spreads=(terms["work"] + terms["author"]) / style.rates,
        loadings=loadings,
        inner_loadings=loadings,
        calibration=SUITED,
        anchored=anchored,
    )


def correlations(loadings):
    matrix = loadings @ loadings.T
    np.fill_diagonal(matrix, 1)
    return matrix


def moved(style, rates, variances, rng):
    """Multiply each row of `rates` by lognormal factors, for one term of the model."""
    spreads, shape = np.log1p(variances / style.rates), np.shape(rates)
    z = rng.standard_normal(shape) @ np.linalg.cholesky(correlations(style.loadings)).T
    rates = rates * np.exp(np.sqrt(spreads) * z - spreads / 2)
    return rates / rates.sum(axis=-1, keepdims=True)


def new_author(style, rng):
    """The rates of an author of the population, drawn as the power calls draw them."""
    return draws.moved(style, style.rates, style.author, rng)


def works_of(style, authors, tokens, rng):
    """The counts of a whole work by each of the numbered `authors`."""
    authors = np.asarray(authors)
    rates = moved(style, np.tile(style.rates, (authors.max() + 1, 1)), style.author, rng)
    tokens = np.broadcast_to(tokens, authors.shape)
    rates = moved(style, rates[authors], style.work + style.drift_over(tokens), rng)
    return rng.multinomial(tokens, rates).astype(float)


def drifting(style, units, tokens, rng):
    """Factors on the rates of consecutive units, from fractional Gaussian noise."""
    lags, power = np.abs(np.arange(units) - np.arange(units)[:, None]), 2 - LAWS.fade
    in_time = ((lags + 1) ** power - 2 * lags**power + np.abs(lags - 1) ** power) / 2
    z = np.linalg.cholesky(in_time) @ rng.standard_normal((units, len(style.rates)))
    z = z @ np.linalg.cholesky(correlations(style.loadings)).T
    spreads = np.log1p(style.drift_over(tokens) / style.rates)
    return np.exp(np.sqrt(spreads) * z - spreads / 2)


def units_of(style, writers, tokens, rng, contrast=1.0):
    """The counts of one drifting text, whose units have the numbered `writers`."""
    writers = np.asarray(writers)
    hands = np.tile(style.rates, (writers.max() + 1, 1))
    hands = moved(style, hands, contrast * (style.author + style.work), rng)
    rates = hands[writers] * drifting(style, len(writers), np.mean(tokens), rng)
    return rng.multinomial(tokens, rates / rates.sum(axis=1, keepdims=True))


def corpus(style, works, units=8, tokens=1000, seed=0):
    """A table indexed (author, work, unit), with so many `works` for each author."""
    rng, parts = np.random.default_rng(seed), {}
    for author, number in enumerate(works):
        own = moved(style, style.rates, style.author, rng)
        for work in range(number):
            rates = moved(style, own, style.work, rng) * drifting(style, units, tokens, rng)
            counts = rng.multinomial(tokens, rates / rates.sum(axis=1, keepdims=True))
            parts[f"a{author}", work] = pd.DataFrame(counts)
    return pd.concat(parts, names=["author", "work", "unit"]).add_prefix("w")

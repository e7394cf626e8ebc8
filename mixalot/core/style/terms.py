"""What a population knows of each word, and the axes on which the words are independent."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from mixalot.core.arrays import Floats, Ints
from mixalot.core.style.constants import GENERIC, LAWS, Calibration
from mixalot.core.style.scale import scaled

DRIFT_TOKENS = 1000  # The length at which drift is stated.


@dataclass(frozen=True, eq=False)
class Style:
    """The rate of each word, the variance of each of its terms, and their one correlation."""

    rates: Floats
    spreads: Floats  # The squared coefficient of variation of each rate among texts.
    drift: Floats
    work: Floats
    author: Floats
    # Word by factor. In every term, two words' correlation is the product of their rows.
    loadings: Floats
    inner_loadings: Floats  # The same as passages alone show them, for questions within one work.
    calibration: Calibration
    anchored: bool  # Whether `rates` are a population's, so that they say what is usual.

    @classmethod
    def generic(cls, rates: Floats) -> Self:
        """The style that the laws expect of words with these `rates`."""
        drift = np.exp(LAWS.drift_level) * rates**LAWS.drift_growth
        work = np.exp(LAWS.work_level) * rates**LAWS.work_growth
        author = np.exp(LAWS.author_level) * rates**LAWS.author_growth
        spreads = (work + author) / rates
        none = np.zeros((len(rates), 0))
        return cls(rates, spreads, drift, work, author, none, none, GENERIC, False)

    def restricted(self, words: Ints) -> Self:
        """The style of texts in which only `words` are counted, so that they seem shorter."""
        share = self.rates[words].sum()
        return replace(
            self,
            rates=self.rates[words] / share,
            spreads=self.spreads[words],
            drift=self.drift[words] * share ** (LAWS.fade - 1),
            work=self.work[words] / share,
            author=self.author[words] / share,
            loadings=self.loadings[words],
            inner_loadings=self.inner_loadings[words],
        )

    @cached_property
    def freedom(self) -> Floats:
        """What each word counts for. The rates add up to one, so k words have k - 1 in all."""
        return np.maximum(1 - self.rates, 1e-9)

    def drift_over(self, tokens: Any) -> Floats:
        """The variance of each word's mean drift over a passage, a row for each of `tokens`."""
        return np.asarray(np.multiply.outer((tokens / DRIFT_TOKENS) ** -LAWS.fade, self.drift))

    def noise(self, tokens: Any) -> Floats:
        """The variance of a passage about its work, a row for each of `tokens`."""
        return np.asarray(self.drift_over(tokens) + 1 / np.asarray(tokens)[..., None])

    def place(self, counts: Floats) -> Floats:
        """Put each row of `counts` on the model's scale."""
        return scaled(counts, self.rates, self.spreads)

    def on_axes(self, counts: Floats, variances: Floats) -> Floats:
        """Place each row of `counts` on independent axes, where these `variances` count as one."""
        return self.whitened(self.place(counts) / np.sqrt(variances))

    def whitened(self, z: Floats, power: float = -0.5) -> Floats:
        """Remove the correlations from rows of unit variance, or with 0.5 for `power`, add them.

        Of all the maps that do so, this one keeps each axis nearest to its word.
        """
        directions, strengths = self._factors
        z = z / np.sqrt(self.unique) if power < 0 else z
        z = z + (z @ directions * ((1 + strengths) ** power - 1)) @ directions.T
        return np.asarray(z if power < 0 else z * np.sqrt(self.unique))

    @cached_property
    def unique(self) -> Floats:
        """The share of each word's variance that no factor explains."""
        return np.asarray(1 - (self.loadings**2).sum(axis=1))

    @cached_property
    def _factors(self) -> tuple[Floats, Floats]:
        loadings = self.loadings / np.sqrt(self.unique)[:, None]
        strengths, turn = np.linalg.eigh(loadings.T @ loadings)
        kept = strengths > 1e-9
        return loadings @ turn[:, kept] / np.sqrt(strengths[kept]), strengths[kept]


@dataclass(frozen=True, eq=False)
class Classes:
    """Axes gathered by their variances, so that a claim costs a few terms, not one a word."""

    members: list[Ints]
    freedom: Floats  # Of each axis.

    @classmethod
    def of(cls, freedom: Floats, *keys: Floats) -> Self:
        """Gather the axes whose `keys` all round to the same whole numbers."""
        code = np.zeros(len(freedom))
        for key in keys:
            code = 1000 * code + np.rint(key)
        return cls([np.flatnonzero(code == value) for value in np.unique(code)], freedom)

    @cached_property
    def indicator(self) -> Floats:
        """Axis by class: multiplying by it adds up each class."""
        indicator = np.zeros((len(self.freedom), len(self.members)))
        for i, axes in enumerate(self.members):
            indicator[axes, i] = 1
        return indicator

    @cached_property
    def sizes(self) -> Floats:
        """The freedom of each class."""
        return np.asarray(self.freedom @ self.indicator)

    def mean(self, values: Floats) -> Floats:
        """Average the last axis of `values` within each class."""
        return np.asarray((values * self.freedom) @ self.indicator / self.sizes)

    def products(self, first: Floats, second: Floats) -> Floats:
        """Multiply each row of `first` by each of `second`: row by row by class."""
        return np.stack([first[:, axes] @ second[:, axes].T for axes in self.members], axis=-1)

"""Two hidden classes behind a two-way table, against independence."""

from functools import partial

import numpy as np
import pandas as pd
from gmpy2 import mpq

from mixalot.common.counts import Counts, as_table
from mixalot.common.results import Result, Series, counted
from mixalot.core.arrays import Floats, log_domain
from mixalot.core.numerics.special import log_sum_exp, normalised
from mixalot.core.urn.source import Urn
from mixalot.core.urn.two_classes import exact_two_class_evidence, log_terms
from mixalot.models.evidences import Evidence, urn_evidence
from mixalot.plots.canvas import Axes
from mixalot.plots.segments import segment_numbers


class LatentClasses(Result):
    """The evidence that a table mixes two classes, in each of which row and column are independent.

    Attributes
    ----------
    evidence : Evidence
        For the two classes.
    independence : Evidence
        For a single class, under the same uniform priors.
    shape : tuple of int
        The numbers of rows and columns.
    """

    evidence: Evidence
    independence: Evidence
    shape: tuple[int, ...]
    _log_terms: Floats

    @property
    def log10_bayes_factor(self) -> float:
        """The log10 factor for two classes against independence."""
        return self.evidence.log10 - self.independence.log10

    def exact_bayes_factor(self) -> mpq:
        """Compute the factor for two classes against independence as a rational."""
        return self.evidence.exact() / self.independence.exact()

    @property
    def smaller_class(self) -> Series[float]:
        """The probability of each number of observations in the smaller of the two classes."""
        first = np.arange(len(self._log_terms))
        sizes = np.bincount(np.minimum(first, first[::-1]), normalised(self._log_terms))
        return pd.Series(sizes, name="probability").rename_axis("observations")

    def summary(self) -> str:
        """State both evidences and the factor between them."""
        (rows, columns), n = self.shape, len(self._log_terms) - 1
        return (
            f"Latent classes in a {rows} x {columns} table of {counted(n, 'observation')}\n"
            f"log10 evidence: two classes {self.evidence.log10:,.4f}, "
            f"independence {self.independence.log10:,.4f}\n"
            f"log10 Bayes factor for two classes: {self.log10_bayes_factor:+,.4f}"
        )

    def to_frame(self) -> pd.DataFrame:
        """Give a row per model, with its ``log10_evidence``."""
        models = pd.Index(["two classes", "independence"], name="model")
        logs = [self.evidence.log10, self.independence.log10]
        return pd.DataFrame({"log10_evidence": logs}, index=models)

    @log_domain
    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the posterior on the size of the smaller class."""
        sizes = self.smaller_class
        ax = segment_numbers(sizes.round(9), ax)
        ax.set(xlabel="Observations in the smaller class", ylim=(0, 1.05 * sizes.max()))
        return ax


def latent_class(table: Counts) -> LatentClasses:
    """Compute the evidence that a two-way table is a mixture of two independence models.

    Every prior is uniform. The manual's page :doc:`/latent-class` has the mathematics.

    Parameters
    ----------
    table : DataFrame or array
        The counts, with no row or column of totals. Empty rows and columns still count as
        categories.

    Examples
    --------
    >>> latent_class([[1, 0], [0, 0]]).evidence.exact()  # By symmetry, one cell in four.
    mpq(1,4)
    >>> round(latent_class([[12, 1], [2, 10]]).log10_bayes_factor, 2)
    1.91
    """
    checked = as_table(table, "table")
    counts = checked.values
    if min(counts.shape) < 2:
        raise ValueError(
            f"table is {counts.shape[0]} x {counts.shape[1]}, and needs two or more rows and "
            "columns. Cross two variables, as pandas.crosstab does."
        )
    if not counts.any():
        raise ValueError("table holds no observation. Check the selection that produced it.")
    terms = log_terms(counts)
    mixture = Evidence(float(log_sum_exp(terms)), partial(exact_two_class_evidence, counts))
    margins = counts.sum(axis=1), counts.sum(axis=0)
    rows, columns = (urn_evidence(Urn((1,) * len(margin), 1), margin) for margin in margins)
    independence = Evidence(rows.log + columns.log, partial(_exact_product, rows, columns))
    return LatentClasses(mixture, independence, counts.shape, terms)


def _exact_product(first: Evidence, second: Evidence) -> mpq:
    return first.exact() * second.exact()

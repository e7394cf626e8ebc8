"""One author and no rival: how unusual a text is among that author's works."""

import math
from dataclasses import dataclass
from itertools import compress
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from mixalot.authorship.comparison import Author, Rows, pooled
from mixalot.authorship.distances import CosineDistance, WordDistance, directions
from mixalot.common.arguments import one_of
from mixalot.common.counts import Counts, Labels, Table, as_table, checked_words, quoted
from mixalot.common.loops import tracked
from mixalot.common.results import Result, counted
from mixalot.common.works import Works, one_work
from mixalot.core.arrays import log_domain
from mixalot.core.limits import check_limit
from mixalot.core.predictive import Standing
from mixalot.models.shares import tails

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_VERIFY_CELLS = 20_000_000
DISTANCES = ("counts", "cosine")
_PERCENTILES = (90, 95, 99)


@dataclass(frozen=True, eq=False, repr=False)
class Verification(Result):
    """How unusual a text is among one author's works.

    Attributes
    ----------
    pvalue : float
        The probability that a new work by the author, of the same length, lies at least as far
        from the references. A large one does not show that the author wrote the text.
    z : float
        The text's log distance, in standard deviations above that of the left-out works.
    n_works : int
        The number of reference works behind both.
    """

    pvalue: float
    z: float
    n_works: int
    _standing: Standing
    _works: "pd.Series[float]"
    _units: "pd.Series[float]"
    _itself: Labels  # The reference work that is the text, if any.

    def interval(self, confidence: float = 0.9) -> tuple[float, float]:
        """Give an interval for `z`, which the few works estimate only roughly."""
        lower, upper = map(self._standing.z_quantile, tails(confidence))
        return lower, upper

    @property
    def works(self) -> "pd.Series[float]":
        """The z-score of each reference work, left out, on the scale of `z`."""
        return self._works.copy()

    @property
    def units(self) -> "pd.Series[float]":
        """The percentile of each of the text's units among left-out passages of its length."""
        return self._units.copy()

    @property
    def beyond(self) -> "pd.Series[float]":
        """The share of the text's units past the references' 90th, 95th and 99th percentiles."""
        shares = [(self._units.dropna() > percentile).mean() for percentile in _PERCENTILES]
        return pd.Series(shares, index=pd.Index(_PERCENTILES, name="percentile"), name="share")

    def summary(self) -> str:
        """State the p-value, the z-score and, for a text in units, how many stand out."""
        lower, upper = self.interval()
        lines = [
            f"Against {counted(self.n_works, 'work')}: p = {self.pvalue:.2g}",
            f"z = {self.z:.2f} (90% interval {lower:.2f} to {upper:.2f})",
        ]
        if len(self._itself):
            lines.append(f"The text is the reference {quoted(self._itself)}, which is left out")
        if (units := int(self._units.count())) > 1:
            lines.append(f"{self.beyond[95]:.0%} of {units:,} units are past the 95th percentile")
        return "\n".join(lines)

    def to_frame(self) -> pd.DataFrame:
        """Give one row: ``pvalue``, ``n_works``, ``z``, its 90% interval, and `beyond`."""
        lower, upper = self.interval()
        row = {"pvalue": self.pvalue, "n_works": self.n_works, "z": self.z}
        beyond = {f"beyond_{percentile}": share for percentile, share in self.beyond.items()}
        return pd.DataFrame([row | {"lower": lower, "upper": upper} | beyond])

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the text's z-score and its 90% interval above those of the left-out works."""
        from mixalot.plots.power import standing

        return standing(self._works, self.z, self.interval(), ax)


@log_domain
def verify(
    text: Counts, references: Counts, *, distance: str | None = None, progress: bool = True
) -> Verification:
    r"""Test a text against one author's works, with no rival in view.

    Parameters
    ----------
    text : Series, DataFrame or array
        The counts of one text: whole, or a row for each unit in reading order. Or a real-valued
        vector for each unit, such as sentence embeddings.
    references : DataFrame or array
        The same for two or more works of the author. Rows that share a ``work`` are its units.
        If the text is itself one of three or more works, it is tested against the others.
    distance : {"counts", "cosine"}, optional
        By default, input that holds negative fractions is taken as vectors and compared by
        cosine, and anything else must be counts.
    progress : bool
        Whether a long run shows a progress bar.

    Notes
    -----
    Each of the :math:`W` works is left out in turn. It and the text are measured from the
    rest, at the length of the shorter, and :math:`d_i` is the difference of their log distances.
    Their mean :math:`\bar d` has weights :math:`w_i` in proportion to those lengths. With
    :math:`s^2` the variance between works and :math:`v` that between the passages of one,

    .. math:: p = P\left(s \sqrt{1 + \textstyle\sum w_i^2} \, t_{W - 1} + \sqrt{v} \, N \ge \bar d
        \right), \qquad z = \bar d / \sqrt{s^2 + v}

    Examples
    --------
    >>> works = np.random.default_rng(0).multinomial(500, [0.1] * 10, size=8)
    >>> verify(works[0], works[1:]).pvalue > 0.05
    True
    >>> verify([95] * 5 + [5] * 5, works).pvalue < 0.001
    True
    """
    if distance is None:
        distance = "cosine" if _has_negative_fractions(references) else "counts"
    cosine = bool(one_of(distance, "distance", DISTANCES))
    read = _as_vectors if cosine else _as_counts
    known = read(references, "references")
    table = read(text, "text").aligned(known.words, known.matrix.shape[1], "references")
    rows = one_work(table)
    if not cosine:
        table.warn_if_empty("that unit has no percentile")
    author, names, (units,) = author_of(known, [rows], cosine)
    copies = np.array([np.array_equal(w.sum(axis=0), units.sum(axis=0)) for w in author.works])
    # A text measured against itself would always pass. Several copies are a coincidence of counts.
    itself = copies & (copies.sum() == 1 and len(names) > 2)
    author = Author(list(compress(author.works, ~itself)), author.kind)
    names, own_name = names[~itself], names[itself]
    sizes = author.kind.sizes(units)
    comparisons, ranks = [], np.zeros(len(units))
    for fold in tracked(author.folds(), "Works left out", progress):
        comparisons += author.compare(fold, units[None], sizes)
        ranks += author.ranks(fold, units).sum(axis=0)
    comparisons.sort(key=lambda comparison: comparison.work)
    found = pooled(comparisons)
    raw_gaps = np.concatenate([comparison.raw_gaps for comparison in comparisons])
    (gap,), (scale,) = found.gap, found.scale
    percentiles = np.full(len(table.rows), np.nan)
    percentiles[table.values.any(axis=1)] = 100 * ranks / len(names)
    return Verification(
        float(found.pvalues()[0]),
        float(gap / scale),
        len(names),
        found,
        pd.Series((found.weights @ raw_gaps - raw_gaps) / scale, index=names, name="z"),
        pd.Series(percentiles, index=table.rows, name="percentile"),
        own_name,
    )


def author_of(
    references: Table, texts: list[Rows], cosine: bool = False
) -> tuple[Author, Labels, list[Rows]]:
    """Group `references` into named works, and drop the columns that nothing uses."""
    _check_cells((len(references.rows) + sum(map(len, texts))) * references.matrix.shape[1])
    used = np.any([rows.any(axis=0) for rows in (references.values, *texts)], axis=0)
    works = Works.written(references)
    if used.sum() < 2:
        raise ValueError("Only one word occurs, so no rate can differ. Count more words.")
    if len(works) < 2:
        raise ValueError(
            "references must hold at least two works with listed words, since the test measures "
            "how works differ; five or more give it useful power. Give each work a row, or an "
            "index level named 'work'. Units with no such level are the parts of one work."
        )
    author = Author([rows[:, used] for rows in works], CosineDistance if cosine else WordDistance)
    return author, works.names, [rows[:, used] for rows in texts]


def _check_cells(cells: int) -> None:
    remedy = "Keep fewer columns, or cut the works into larger units."
    check_limit(cells, MAX_VERIFY_CELLS, "cells to verify", remedy)


def _has_negative_fractions(values: Any) -> bool:
    if not isinstance(values, pd.DataFrame | pd.Series | np.ndarray | list):
        return False
    try:
        cells = np.asarray(values)
    except ValueError:  # Rows of different lengths, which as_table explains.
        return False
    return cells.dtype.kind == "f" and bool((cells < 0).any() and (cells != cells.round()).any())


def _as_counts(counts: Counts, name: str) -> Table:
    try:
        return as_table(counts, name)
    except ValueError as error:
        if "fractional" not in str(error):
            raise
        raise ValueError(f"{error} For real-valued vectors, pass distance='cosine'.") from None


def _as_vectors(vectors: Any, name: str) -> Table:
    """Check real-valued vectors, and hold their directions in a table for its labels' sake."""
    _check_cells(math.prod(np.shape(vectors)))
    if hasattr(vectors, "toarray"):
        vectors = vectors.toarray()
    frame = vectors.to_frame().T if isinstance(vectors, pd.Series) else vectors
    cells = np.atleast_2d(np.asarray(frame, dtype=float))
    if cells.ndim != 2 or not cells.size:
        raise ValueError(f"{name} must hold a vector for each unit, not the shape {cells.shape}.")
    frame = frame if isinstance(frame, pd.DataFrame) else pd.DataFrame(cells, copy=False)
    if (bad := ~np.isfinite(cells).all(axis=1) | ~cells.any(axis=1)).any():
        raise ValueError(
            f"{name} has a vector with no direction (zero, missing or infinite) in row "
            f"{quoted(frame.index[bad])}. Drop those rows."
        )
    # Scaled by the largest entry first, so that the squares neither overflow nor vanish.
    unit: Any = directions(cells / np.abs(cells).max(axis=1, keepdims=True))
    return Table(name, unit, frame.index, checked_words(frame.columns, name))

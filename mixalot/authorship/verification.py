"""One author and no rival: the evidence for that author, and how unusual the text is."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from mixalot.authorship.left_out import Author, directions, pooled
from mixalot.authorship.references import References
from mixalot.common.arguments import one_of
from mixalot.common.counts import (
    Counts,
    Labels,
    Table,
    as_table,
    checked_words,
    in_one_order,
    quoted,
)
from mixalot.common.loops import tracked
from mixalot.common.paragraphs import paragraph, weighed
from mixalot.common.results import LN10, Result, Series, counted
from mixalot.common.version import VERSION
from mixalot.common.works import Works, one_work
from mixalot.core.arrays import Floats, Ints, Rows, log_domain
from mixalot.core.limits import check_memory
from mixalot.core.numerics.predictive import Standing
from mixalot.core.style.constants import GENERIC
from mixalot.core.style.learning import kinship_of
from mixalot.models.populations import PopulationLike
from mixalot.models.shares import tails
from mixalot.plots.canvas import Axes
from mixalot.plots.power import standing

DISTANCES = ("counts", "cosine")
_PERCENTILES = (90, 95, 99)


class Verification(Result):
    """Whether one author wrote a text, and how unusual it is among that author's works.

    Attributes
    ----------
    pvalue : float
        The probability that a new work by the author, of the same length, lies at least as far
        from the references. A large one does not show that the author wrote the text.
    z : float
        The text's log distance, in standard deviations above that of the left-out works.
    n_works : int
        The number of reference works behind both.
    population : str
        The population and the number of words that the answer rests on. Empty for vectors.
    """

    pvalue: float
    z: float
    n_works: int
    population: str
    _log_factor: float
    _standing: Standing
    _works: Series[float]
    _units: Series[float]
    _notes: list[str]
    _text: Table
    _sources: str = ""

    def log10_bayes_factor(self) -> float:
        """The log10 factor for this author against another from the population."""
        if not self.population:
            raise ValueError(
                "Vectors have no Bayes factor, since no population says how authors differ in "
                "them. Read .pvalue, or pass counts."
            )
        return self._log_factor / LN10

    def interval(self, confidence: float = 0.9) -> tuple[float, float]:
        """Give an interval for `z`, which the few works estimate only roughly."""
        lower, upper = map(self._standing.z_quantile, tails(confidence))
        return lower, upper

    @property
    def works(self) -> Series[float]:
        """The z-score of each reference work, left out, on the scale of `z`."""
        return self._works.copy()

    @property
    def units(self) -> Series[float]:
        """The percentile of each of the text's units among left-out passages of its length."""
        return self._units.copy()

    @property
    def beyond(self) -> Series[float]:
        """The share of the text's units past the references' 90th, 95th and 99th percentiles."""
        shares = [(self._units.dropna() > percentile).mean() for percentile in _PERCENTILES]
        return pd.Series(shares, index=pd.Index(_PERCENTILES, name="percentile"), name="share")

    def summary(self) -> str:
        """State the Bayes factor, the p-value and, for a text in units, how many stand out."""
        lower, upper = self.interval()
        lines = [
            f"Against {counted(self.n_works, 'work')}: p = {self.pvalue:.2g}",
            f"z = {self.z:.2f} (90% interval {lower:.2f} to {upper:.2f})",
        ]
        if self.population:
            factor = f"log10 Bayes factor {self.log10_bayes_factor():+.1f}"
            lines.insert(0, f"This author against another: {factor}, under {self.population}")
        if (units := int(self._units.count())) > 1:
            lines.append(f"{self.beyond[95]:.0%} of {units:,} units are past the 95th percentile")
        return "\n".join(lines + self._notes)

    def paragraph(self) -> str:
        """Write the finding for a paper, with the data, model and priors that produced it."""
        unusual = (
            f"The text's distance from the author has z = {self.z:.1f} among the author's own "
            f"works, and a new one of those would lie as far with p = {self.pvalue:.2g}."
        )
        if not self.population:
            return (
                f"{unusual} The analysis used mixalot {VERSION} and the cosine distance of "
                f"{counted(len(self._units), 'vector')} from those of {self.n_works} works, each "
                "left out in turn. It has no prior, and cannot show that the author wrote the text."
            )
        finding = weighed(self.log10_bayes_factor(), "this author", "another from the population")
        priors = "Neither figure depends on a prior probability of authorship."
        return paragraph([finding, unusual], self._sources, self._text, self.population, priors)

    def to_frame(self) -> pd.DataFrame:
        """Give ``pvalue``, ``n_works``, ``z`` and its 90% interval, `beyond`, and the factor."""
        lower, upper = self.interval()
        row = {"pvalue": self.pvalue, "n_works": self.n_works, "z": self.z}
        beyond = {f"beyond_{percentile}": share for percentile, share in self.beyond.items()}
        factor = {"log10_bayes_factor": self._log_factor / LN10}
        return pd.DataFrame([row | {"lower": lower, "upper": upper} | beyond | factor])

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the text's z-score and its 90% interval above those of the left-out works."""
        return standing(self._works, self.z, self.interval(), ax)


@log_domain
def verify(
    text: Counts,
    references: Counts,
    *,
    population: PopulationLike = None,
    distance: str | None = None,
    progress: bool = True,
) -> Verification:
    """Test a text against one author's works, with no rival in view.

    The manual's page :doc:`/verify` shows how the p-value is made.

    Parameters
    ----------
    text : Series, DataFrame or array
        The counts of one text: whole, or a row for each unit in reading order. Or a real-valued
        vector for each unit, such as sentence embeddings.
    references : DataFrame or array
        The same for the author's works, of which vectors need two: one table, not a mapping of
        hands. Rows that share a ``work`` are its units. A work that is the text, or holds it, is
        left out.
    population : Population or str, optional
        As for `attribute`. The Bayes factor says much more with one that suits the texts.
    distance : {"counts", "cosine"}, optional
        By default, input that holds negative fractions is taken as vectors and compared by
        cosine, and anything else must be counts.
    progress : bool
        Whether a long run shows a progress bar.

    Examples
    --------
    >>> works = np.random.default_rng(0).multinomial(500, [0.1] * 10, size=8)
    >>> verify(works[0], works[1:]).pvalue > 0.05
    True
    >>> verify([95] * 5 + [5] * 5, works).pvalue < 0.01
    True
    """
    references = one_author(references)
    if distance is None:
        distance = "cosine" if (_fractions(references) < 0).any() else "counts"
    if one_of(distance, "distance", DISTANCES):
        return _verify_vectors(text, references, population, progress)
    given, table = in_one_order(_as_counts(references, "references"), _as_counts(text, "text"))
    table.refuse_if_empty("there is nothing to compare")
    known = References.from_tables({"the author": given}, population, table)
    if len(known.meeting.columns) < 2:
        raise ValueError("Only one word occurs, so no rate can differ. Count more words.")
    table = known.align(table)
    units = one_work(table)
    table.warn_if_empty("that unit has no percentile")
    (itself,) = known.holding([units])
    rest = known.without(itself)
    names = pd.Index(rest.names, tupleize_cols=given.rows.nlevels > 1)
    names = names.set_names(given.works()[1].names)
    found = _left_out(Author(rest.works, known.meeting.prior), names, table, units, progress)
    factor, note = log_factors(rest, units.sum(axis=0)[None]).item(), known.meeting.note
    return replace(
        found,
        population=note,
        _log_factor=factor,
        _notes=known.note(itself),
        _sources=rest.sources(),
    )


def one_author(references: Counts) -> Counts:
    """Refuse the mapping of hands that other calls take as `references`."""
    if isinstance(references, Mapping) and pd.DataFrame in map(type, references.values()):
        raise ValueError(
            "references must be one author's table, not a mapping of tables. Pick one hand's, or "
            "join the works of one with pandas.concat(references, names=['work'])."
        )
    return references


def log_factors(known: References, texts: Ints) -> Floats:
    """The natural log factor that the one hand of `known` wrote each text, against a stranger."""
    prior, found = known.meeting.prior, np.empty(len(texts))
    if len(known.works) == 1 or prior is None or not prior.anchored:
        # With no second work, or nothing to say what is usual, all the texts stand as equals.
        kinships = (kinship_of(prior, np.vstack([known.totals, text])) for text in texts)
        if len(known.works) == 1:
            return np.array([each.pair_factors(*np.c_[[0, 1]]).item() for each in kinships])
        members = np.ones((2, len(known.works) + 1))
        members[1, -1] = 0
        return np.array([kinship.group_factors(members) @ [1, -1] for kinship in kinships])
    none = np.zeros((len(texts), len(known.works)), dtype=bool)
    for rows, candidates in known.batches(texts.sum(axis=1), none):
        own, stranger = candidates.alone(candidates.read(texts[rows]))
        found[rows] = own[:, 0] - stranger
    return found


def _verify_vectors(
    text: Any, references: Any, population: PopulationLike, progress: bool
) -> Verification:
    if population is not None:
        raise ValueError(
            "A population knows words, not vectors. Leave population out, or pass counts."
        )
    given, table = in_one_order(_as_vectors(references, "references"), _as_vectors(text, "text"))
    works, units = Works.written(given), one_work(table)
    # Copies of the text, and all but the first of copies of each other.
    totals = [work.sum(axis=0).tobytes() for work in (units, *works)]
    copies = pd.Index(totals).duplicated()[1:]
    notes = [f"A copy, and so left out: {quoted(works.names[copies])}"] * int(copies.any())
    if (~copies).sum() < 2:
        raise ValueError(
            "references must hold at least two works besides the text, since the test measures how "
            "works differ; five or more give it useful power. Give each work a row, or an index "
            "level named 'work'. Units with no such level are the parts of one work."
        )
    works = works.only(~copies)
    found = _left_out(Author(list(works), vectors=True), works.names, table, units, progress)
    return replace(found, _notes=notes)


def _left_out(
    author: Author, names: Labels, text: Table, units: Rows, progress: bool
) -> Verification:
    """Hold the `units` of a `text` against the author's works, each left out in turn."""
    percentiles, scores = np.full(len(text.rows), np.nan), np.full(len(names), np.nan)
    if len(names) == 1:
        # No work can be left out, so the model's prior on a text's misfit stands for them.
        gap, least = author.distance(author.works)(units.sum(axis=0, keepdims=True))
        found = Standing(gap, np.exp([2 * GENERIC.misfit_spread]), least, np.full(3, 1 / 3))
    else:
        comparisons, ranks = [], np.zeros(len(units))
        for fold in tracked(author.folds(), "Works left out", progress):
            comparisons += author.compare(fold, units[None], author.sizes(units))
            ranks += author.ranks(fold, units).sum(axis=0)
        comparisons.sort(key=lambda comparison: comparison.work)
        found = pooled(comparisons)
        gaps: Floats = np.concatenate([comparison.gaps for comparison in comparisons])
        scores = (found.gap - gaps) / found.scale
        percentiles[text.values.any(axis=1)] = 100 * ranks / len(names)
    works = pd.Series(scores, index=names, name="z")
    by_unit = pd.Series(percentiles, index=text.rows, name="percentile")
    pvalue, z = float(found.pvalues()[0]), float(found.gap[0] / found.scale[0])
    return Verification(pvalue, z, len(names), "", np.nan, found, works, by_unit, [], text)


def _fractions(values: Any) -> Floats:
    """The cells of `values` that are not whole numbers, if it is a dense table of floats."""
    if not isinstance(values, pd.DataFrame | pd.Series | np.ndarray | list):
        return np.zeros(0)
    try:
        cells = np.asarray(values)
    except ValueError:  # Rows of different lengths, which as_table explains.
        return np.zeros(0)
    return cells[np.abs(cells - cells.round()) > 0] if cells.dtype.kind == "f" else np.zeros(0)


def _as_counts(counts: Counts, name: str) -> Table:
    if len(fractions := _fractions(counts)):
        raise ValueError(
            f"{name} has a fractional count, {fractions[0]:g}. Rates hide how long a text is: pass "
            "the raw counts. For real-valued vectors, pass distance='cosine'."
        )
    return as_table(counts, name)


def _as_vectors(vectors: Any, name: str) -> Table:
    """Check real-valued vectors, and hold their directions in a table for its labels' sake."""
    check_memory(
        4 * np.prod(np.shape(vectors), dtype=float), name, "Join the units into longer ones."
    )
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

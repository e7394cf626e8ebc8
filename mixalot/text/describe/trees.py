"""Trees of texts: a dendrogram of one table of distances, and the consensus of several."""

from collections import Counter
from collections.abc import Callable, Iterable

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
lazy from scipy.cluster.hierarchy import linkage

from mixalot.common.arguments import one_of, probability
from mixalot.common.cautions import warn
from mixalot.common.counts import Counts, Labels, as_table, quoted
from mixalot.common.list_sizes import shortened, word_lists
from mixalot.common.loops import tracked
from mixalot.common.results import Result, counted
from mixalot.core.arrays import Floats, Ints
from mixalot.core.limits import check_memory
from mixalot.plots.canvas import Axes
from mixalot.plots.likeness import branches
from mixalot.text.describe.distance import distances

_METHODS = ("average", "complete", "single", "ward")
_SHOWN_BRANCHES = 8


class Tree(Result):
    """Texts joined into branches. It describes likeness, and is no evidence of authorship."""

    _title: str
    _texts: Labels
    _members: list[Ints]  # Of each branch, after those that it holds. The last is the root.
    _measure: str
    _values: Floats

    def summary(self) -> str:
        """List the largest branches that hold no more than half of the texts."""
        left, shown = np.full(len(self._texts), True), []
        for own, value in zip(self._members[::-1], self._values[::-1], strict=True):
            if len(own) <= max(len(left) / 2, 2) and left[own].all():
                left[own] = False
                shown.append(f"  {self._measure} {value:.2f}: {quoted(self._texts[own], 4)}")
        if (more := len(shown) - _SHOWN_BRANCHES) > 0:
            shown[_SHOWN_BRANCHES:] = [f"  and {more:,} more: see .to_frame()"]
        apart = [f"In none of these branches: {quoted(self._texts[left], 4)}"] * int(left.any())
        return "\n".join([self._title, *shown, *apart])

    def to_frame(self) -> pd.DataFrame:
        """Give a row per branch: its ``distance``, ``similarity`` or ``support``, and ``texts``."""
        texts = [tuple(self._texts[own].tolist()) for own in self._members]
        columns = {self._measure: self._values, "size": list(map(len, texts)), "texts": texts}
        return pd.DataFrame(columns).rename_axis("branch")

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the tree, with a colour for each value of the first index level."""
        values, consensus = self._values, self._measure == "support"
        notes = [f"{value:.0%}" * bool(consensus and value < 1) for value in values]
        foot = values[0] + 0.05 * (np.ptp(values) or 1) if self._measure == "similarity" else 0.0
        ax = branches(self._texts, self._members, None if consensus else values, notes, foot, ax)
        if consensus:
            ax.set(xticks=[], xlabel="A branch with no figure is in every tree")
        else:
            ax.set_xlabel(self._measure.capitalize())
        return ax


def dendrogram(between: pd.DataFrame | ArrayLike, *, method: str = "average") -> Tree:
    """Join the nearest texts, then the nearest branches, by SciPy's hierarchical clustering.

    Parameters
    ----------
    between : DataFrame or array
        Text by text, from `distances`, from `compare`, or your own. With zeros on the diagonal
        it holds distances. Otherwise it holds similarities, such as log10 Bayes factors.
    method : {"average", "complete", "single", "ward"}
        Two branches are as far apart as their mean, farthest or nearest pair. Ward's method, for
        distances only, keeps the branches compact.

    Examples
    --------
    >>> dendrogram([[0, 1, 4], [1, 0, 6], [4, 6, 0]]).to_frame()
            distance  size      texts
    branch...
    0            1.0     2     (0, 1)
    1            5.0     3  (0, 1, 2)
    """
    one_of(method, "method", _METHODS)
    table = pd.DataFrame(between)  # type: ignore[arg-type]
    check_memory(2 * table.size, "the tree", "Use fewer texts, or longer units.")
    values = table.to_numpy(float)
    if not table.index.equals(table.columns) or not np.allclose(values, values.T, equal_nan=True):
        raise ValueError(
            "between must be symmetric, with the same texts down and across. Make it from counts "
            "with mixalot.distances or mixalot.compare."
        )
    if not (kept := ~np.isnan(values).all(axis=1)).all():
        warn(f"Left out of the tree, for want of any distance: {quoted(table.index[~kept])}.")
    values = values[np.ix_(kept, kept)]
    pairs = values[~np.tri(len(values), dtype=bool)]
    if not len(pairs) or not np.isfinite(pairs).all():
        raise ValueError("A tree needs two texts or more, and a finite number for every pair.")
    similar = not np.allclose(values.diagonal(), 0) or not (pairs > -1e-9).all()
    if similar and method == "ward":
        raise ValueError("method='ward' needs distances. For similarities, use 'average'.")
    joins = linkage(pairs.max() - pairs if similar else pairs.clip(min=0), method)  # type: ignore[arg-type]
    members = list(np.arange(len(values))[:, None])
    for first, second in joins[:, :2].astype(int):
        members.append(np.sort(np.r_[members[first], members[second]]))
    measure = "similarity" if similar else "distance"
    heights = pairs.max() - joins[:, 2] if similar else joins[:, 2]
    title = f"Dendrogram of {counted(len(values), 'text')}, by {method} linkage"
    return Tree(title, table.index[kept], members[len(values) :], measure, heights)


def consensus_tree(
    texts: Counts,
    *,
    sizes: Iterable[int] | None = None,
    metric: str | Callable[[pd.DataFrame], pd.DataFrame] = "cosine-delta",
    method: str = "average",
    agreement: float = 0.5,
    progress: bool = True,
) -> Tree:
    """Make a dendrogram at each of several sizes of word list, and keep the branches they share.

    Parameters
    ----------
    texts, metric
        As for `distances`. The metric may also be a function of the counts, such as `compare`.
    sizes, progress
        As for `stability`.
    method : str
        As for `dendrogram`.
    agreement : float
        The share of the trees, from 0.5 to 1, that must have a branch. A bare half is too few.

    Examples
    --------
    >>> texts = [[62, 20, 18, 4], [58, 21, 21, 5], [21, 59, 40, 2], [19, 62, 41, 1]]
    >>> consensus_tree(texts, sizes=[3, 4]).to_frame()["texts"].tolist()
    [(0, 1), (2, 3), (0, 1, 2, 3)]
    """
    if (least := probability(agreement, "agreement")) < 0.5:
        raise ValueError(f"agreement={agreement} could keep branches that clash. Use 0.5 or more.")
    table = as_table(texts, "texts")
    lists = word_lists([table], sizes)
    # A text that the shortest list misses would be in some of the trees only.
    kept = ~table.take_words(lists[min(lists)]).warn_if_empty("it is left out of the tree")
    votes: Counter[tuple[int, ...]] = Counter()
    for columns in tracked(lists.values(), "Word lists", progress):
        counts = shortened(table, columns)[kept]
        between = metric(counts) if callable(metric) else distances(counts, metric=metric)
        votes.update(tuple(own.tolist()) for own in dendrogram(between, method=method)._members)
    support = {own: n / len(lists) for own, n in votes.items() if n / len(lists) > 0.5}
    members = sorted((own for own in support if support[own] >= least), key=lambda m: (len(m), m))
    title = f"Consensus of {counted(len(counts), 'text')} over lists of {quoted(lists, 10)} words"
    values = np.array([support[own] for own in members])
    return Tree(title, table.rows[kept], list(map(np.array, members)), "support", values)

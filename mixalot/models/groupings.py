"""Which texts share a profile, when nobody says how many profiles there are."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from mixalot.common.arguments import Alpha, Number, one_of, positive, whole_number
from mixalot.common.counts import Counts, Labels, as_table, quoted
from mixalot.common.priors import used_prior
from mixalot.common.results import LN10, Result, counted
from mixalot.core.arrays import Bools, Floats, log_domain
from mixalot.core.limits import check_limit
from mixalot.core.numerics.special import log_sum_exp, normalised
from mixalot.core.scattered_groups import ScatteredGroups
from mixalot.core.sums.partition_priors import PartitionPrior
from mixalot.core.sums.partition_search import PartitionSearch
from mixalot.core.sums.partitions import PartitionSum
from mixalot.core.urn.groups import Groups, IndependentGroups, exact_grouping_evidence, partitions
from mixalot.models.evidences import Evidence
from mixalot.models.segmentation import MODELS

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_SUMMED_TEXTS = 16
MAX_GROUPED_TEXTS = 1000
MAX_GROUPED_CELLS = 10_000_000
MAX_GROUP_TERMS = 1_000_000_000

_SHOWN_GROUPS = 8


@dataclass(frozen=True, eq=False, repr=False)
class Grouping(Result):
    """The posterior on the ways to divide some texts into groups that share a profile.

    Attributes
    ----------
    model : str
        The model of a group.
    method : {"sum", "search"}
        A sum covers every partition. A search keeps the best partition it finds for each number
        of groups: its evidences are lower bounds, and its probabilities are among those
        partitions alone, so they overstate how sure the grouping is.
    k : int
        The number of words that occur.
    """

    model: str
    method: str
    k: int
    _texts: Labels
    _kept: Bools
    _groups: Groups
    _prior: PartitionPrior
    _partitions: PartitionSum | PartitionSearch

    @property
    def n_groups(self) -> "pd.Series[float]":
        """The probability of each number of groups."""
        return self._by_number(normalised(self._log_joint), "probability")

    @property
    def log10_evidence(self) -> "pd.Series[float]":
        """The evidence given each number of groups: by default, a quasi-evidence."""
        log = self._partitions.log_totals - self._prior.log_totals + self._groups.log_by_number
        return self._by_number(log / LN10, "log10_evidence")

    @cached_property
    def evidence(self) -> Evidence:
        """The evidence, summed over the number of groups."""
        log = float(log_sum_exp(self._log_joint))
        found = self._partitions.labels if isinstance(self._partitions, PartitionSearch) else None
        exact = partial(exact_grouping_evidence, self._groups, self._prior, found)
        return Evidence(log, exact, _quasi=isinstance(self._groups, ScatteredGroups))

    @property
    def together(self) -> pd.DataFrame:
        """The probability that each pair of texts is in one group."""
        return pd.DataFrame(self._together, self._texts, self._texts, copy=True)

    def best(self, n_groups: int | None = None) -> pd.DataFrame:
        """Find the most probable partition into `n_groups`, by default the most probable number.

        Returns
        -------
        DataFrame
            A row per text, with its ``group``. Groups are numbered from 1 as they first appear.
        """
        if n_groups is None:
            n_groups = int(self._log_joint.argmax()) + 1
        elif whole_number(n_groups, "n_groups") > self._prior.n:
            raise ValueError(f"n_groups={n_groups} is more than the {self._prior.n} texts.")
        labels = np.zeros(len(self._texts), dtype=np.int64)
        labels[self._kept] = pd.factorize(self._partitions.best(n_groups))[0] + 1
        column = labels if self._kept.all() else np.where(self._kept, labels, np.nan)
        return pd.DataFrame({"group": column}, index=self._texts)

    def summary(self) -> str:
        """State how the partitions were weighed, the likeliest numbers of groups, and the best."""
        how = {
            "sum": "summed over every partition",
            "search": "a search, not a sum: probabilities are among the partitions found",
        }
        likeliest = self.n_groups.nlargest(3)
        numbers = [f"{g} ({p:.3f})" for g, p in likeliest.items() if p >= 0.0005]
        labels = self.best()["group"].to_numpy()
        found = int(np.nanmax(labels))
        lines = [
            f"Grouping of {counted(self._prior.n, 'text')} on {counted(self.k, 'word')}, "
            f"{self.model} model ({how[self.method]})",
            f"Number of groups: {', '.join(numbers)}",
            f"Best partition into {counted(found, 'group')} (shared profiles, not authors):",
        ]
        shown = range(1, min(found, _SHOWN_GROUPS) + 1)
        lines += [f"  {g}: {quoted(self._texts[labels == g], most=4)}" for g in shown]
        if found > _SHOWN_GROUPS:
            lines.append(f"  and {found - _SHOWN_GROUPS:,} more: see .best()")
        return "\n".join(lines)

    def to_frame(self) -> pd.DataFrame:
        """Give a row per number of groups, with its ``probability`` and ``log10_evidence``."""
        return pd.concat([self.n_groups, self.log10_evidence], axis=1)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw `together`, with the texts ordered by their best group and each group outlined."""
        from mixalot.plots.groups import pair_matrix

        labels = self.best()["group"].to_numpy()
        order = np.argsort(labels, kind="stable")[: self._prior.n]
        among = " (among the partitions found)" if self.method == "search" else ""
        title = f"Probability of sharing a profile{among}"
        return pair_matrix(self.together.iloc[order, order], labels[order], title, ax)

    @property
    def _log_joint(self) -> Floats:
        return self._partitions.log_totals + self._partitions.log_prior

    @cached_property
    def _together(self) -> Floats:
        pairs = np.full((len(self._texts),) * 2, np.nan)
        pairs[np.ix_(self._kept, self._kept)] = self._partitions.together()
        return pairs

    def _by_number(self, values: Floats, name: str) -> "pd.Series[float]":
        return pd.Series(values, pd.RangeIndex(1, self._prior.n + 1, name="n_groups"), name=name)


@log_domain
def group(
    texts: Counts,
    *,
    alpha: Alpha = 0.5,
    model: str = "overdispersed",
    prior: str = "uniform",
    concentration: "Number | None" = None,
) -> Grouping:
    r"""Find which texts share a profile, without being told how many profiles there are.

    Up to 16 texts this is a sum over every partition. Past that it is a search, and says so.

    Parameters
    ----------
    texts : DataFrame or array
        The counts, a row for each text. Words that never occur are dropped.
    alpha : number, "1/k", or one number a word
        The Dirichlet prior on each group's rates under ``model="independent"``. The default
        model centres its prior on the texts' common rates, and does not use it.
    model : {"overdispersed", "independent"}
        The default lets a group's texts scatter as one author's works do, and gives a
        quasi-evidence. ``"independent"`` draws a group's tokens independently. It has an exact
        evidence, but takes ordinary scatter between long works for a change of profile.
    prior : {"uniform", "dirichlet-process"}
        The default is uniform on the number of groups, and on the partitions given that number.
    concentration : number, optional
        That of the Dirichlet process, 1 by default. Higher values expect more groups.

    Notes
    -----
    With :math:`Z(T)` the evidence that the texts in :math:`T` have one profile, and
    :math:`S(n, g)` the number of partitions of :math:`n` texts into :math:`g` groups,

    .. math:: Z_g = \frac{1}{S(n, g)} \sum_{\{T_1, \dots, T_g\}} \prod_{j = 1}^{g} Z(T_j)

    Examples
    --------
    >>> g = group([[1, 0], [0, 1]], alpha=1, model="independent")
    >>> g.evidence.exact()  # Half of 1/6 together, and half of 1/4 apart.
    mpq(5,24)
    >>> g.n_groups.round(3).tolist()
    [0.4, 0.6]
    >>> group([[90, 10], [12, 88], [85, 15], [9, 91]]).best()["group"].tolist()
    [1, 2, 1, 2]
    """
    table = as_table(texts, "texts")
    one_of(model, "model", MODELS)
    n = int(np.count_nonzero(table.tokens))
    if n < 2:
        raise ValueError(
            "texts needs two or more rows that hold a listed word. Pass a row per text, and "
            "check the word list."
        )
    fewer = "Add up the units of each work, or group fewer at a time."
    check_limit(len(table.rows), MAX_GROUPED_TEXTS, "texts", fewer)
    partition_prior = _partition_prior(prior, concentration, n)
    kept = ~table.warn_if_empty("left out of every group")
    urn, table = used_prior(alpha, table)
    k, summed = len(urn.balls), n <= MAX_SUMMED_TEXTS
    remedy = "Keep fewer words: a few hundred common ones are usual."
    check_limit(k * len(kept), MAX_GROUPED_CELLS, "words times texts", remedy)
    weighed = 2**n if summed else n**2
    check_limit(k * weighed, MAX_GROUP_TERMS, "words times groups to weigh", remedy)
    counts = table.values[kept]
    independent = model == "independent"
    groups: Groups = IndependentGroups(urn, counts) if independent else ScatteredGroups.fit(counts)
    found = partitions(groups, partition_prior, summed)
    method = "sum" if summed else "search"
    return Grouping(model, method, k, table.rows, kept, groups, partition_prior, found)


def _partition_prior(prior: str, concentration: "Number | None", n: int) -> PartitionPrior:
    one_of(prior, "prior", ["uniform", "dirichlet-process"])
    if prior == "dirichlet-process":
        theta = positive(1 if concentration is None else concentration, "concentration")
        return PartitionPrior(n, theta)
    if concentration is not None:
        raise ValueError("concentration belongs to prior='dirichlet-process'. Pass that too.")
    return PartitionPrior(n)

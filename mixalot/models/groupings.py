"""Which texts share a profile, when nobody says how many profiles there are."""

from functools import cached_property, partial

import numpy as np
import pandas as pd

from mixalot.common.arguments import Alpha, Number, one_of, positive, used_prior, whole_number
from mixalot.common.counts import Counts, Table, as_table, quoted
from mixalot.common.paragraphs import (
    chance,
    dirichlet_stated,
    in_prose,
    odds_moved,
    paragraph,
    weighed,
)
from mixalot.common.repeats import contained
from mixalot.common.results import LN10, Result, Series, counted
from mixalot.core.arrays import Floats, Ints, log_domain
from mixalot.core.limits import check_limit
from mixalot.core.numerics.special import log_sum_exp, normalised
from mixalot.core.style.groups import kin_partitions
from mixalot.core.style.learning import kinship_of
from mixalot.core.sums.partition_priors import PartitionPrior
from mixalot.core.sums.partition_search import PartitionSearch
from mixalot.core.sums.partition_walk import PartitionWalk
from mixalot.core.sums.partitions import PartitionSum
from mixalot.core.urn.groups import IndependentGroups, exact_grouping_evidence, partitions
from mixalot.models.evidences import Evidence
from mixalot.models.populations import Meeting, PopulationLike
from mixalot.models.segmentation import is_independent
from mixalot.plots.canvas import Axes
from mixalot.plots.likeness import pair_matrix

MAX_GROUPED_TEXTS = 1000
MAX_GROUP_TERMS = 1_000_000_000

SUMMED_TEXTS, _SHOWN_GROUPS = 16, 8


class Grouping(Result):
    """The posterior on the ways to divide some texts into groups that share a profile.

    Attributes
    ----------
    model : str
        ``"overdispersed"``, the model of style, or ``"independent"``.
    method : {"sum", "search"}
        A sum covers every partition. The default model's search walks among the partitions, with a
        fixed seed, in proportion to their probability. The independent model's keeps only the
        best that it finds for each number of groups, so it overstates how sure the grouping is.
    k : int
        The number of words used.
    population : str
        The population and the number of words that the default model rests on.
    """

    model: str
    method: str
    k: int
    population: str
    _table: Table
    _items: Ints  # Each text's position among those grouped, or -1 if it is empty.
    _groups: IndependentGroups | None
    _prior: PartitionPrior
    _partitions: PartitionSum | PartitionSearch | PartitionWalk

    @property
    def n_groups(self) -> Series[float]:
        """The probability of each number of groups."""
        return self._by_number(normalised(self._log_joint), "probability")

    @property
    def log10_evidence(self) -> Series[float]:
        """The evidence given each number of groups. By default, only their ratios count."""
        log = self._partitions.log_totals - self._prior.log_totals
        return self._by_number(log / LN10, "log10_evidence")

    @cached_property
    def evidence(self) -> Evidence:
        """The evidence, summed over the number of groups."""
        log = float(log_sum_exp(self._log_joint))
        if self._groups is None:
            return Evidence(log)
        found = self._partitions.labels if isinstance(self._partitions, PartitionSearch) else None
        exact = partial(exact_grouping_evidence, self._groups, self._prior, found)
        return Evidence(log, exact)

    @property
    def together(self) -> pd.DataFrame:
        """The probability that each pair of texts is in one group."""
        return pd.DataFrame(self._together, self._table.rows, self._table.rows, copy=True)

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
        kept, labels = self._items >= 0, np.zeros(len(self._table.rows), dtype=np.int64)
        labels[kept] = pd.factorize(self._partitions.best(n_groups)[self._items[kept]])[0] + 1
        column = labels if kept.all() else np.where(kept, labels, np.nan)
        return pd.DataFrame({"group": column}, index=self._table.rows)

    def summary(self) -> str:
        """State how the partitions were weighed, the likeliest numbers of groups, and the best."""
        how = {
            "sum": "summed over every partition",
            "search": "a search, not a sum: probabilities are among the partitions found",
        }
        if self._groups is None:
            how["search"] = "a search, not a sum: a walk among the partitions, with a fixed seed"
        under = self.population or f"model {self.model!r}, on {counted(self.k, 'word')}"
        likeliest = self.n_groups.nlargest(3)
        numbers = [f"{g} ({p:.3f})" for g, p in likeliest.items() if p >= 0.0005]
        labels = self.best()["group"].to_numpy()
        found = int(np.nanmax(labels))
        lines = [
            f"Grouping of {counted(int((self._items >= 0).sum()), 'text')} under {under} "
            f"({how[self.method]})",
            f"Number of groups: {', '.join(numbers)}",
            f"Best partition into {counted(found, 'group')} (shared profiles, not authors):",
        ]
        shown = range(1, min(found, _SHOWN_GROUPS) + 1)
        lines += [f"  {g}: {quoted(self._table.rows[labels == g], most=4)}" for g in shown]
        if found > _SHOWN_GROUPS:
            lines.append(f"  and {found - _SHOWN_GROUPS:,} more: see .best()")
        return "\n".join(lines)

    @log_domain
    def paragraph(self) -> str:
        """Write the finding for a paper, with the data, model and priors that produced it."""
        labels, numbers = self.best()["group"].to_numpy(), self.n_groups
        groups = [
            in_prose(self._table.rows[labels == g], 4) for g in range(1, int(numbers.argmax()) + 2)
        ]
        one = float(self._prior.n_groups[0])
        findings = [
            weighed(odds_moved(self._log_joint, one), "several profiles of style", "a single one"),
            f"The likeliest number of groups is {len(groups)} ({chance(numbers.max())})"
            + f", best made up as {in_prose((f'[{own}]' for own in groups), 5)}" * (len(groups) > 1)
            + ". A group shares a profile, which need not be an author's.",
            "The partitions were searched, not all summed." * (self.method == "search"),
        ]
        priors = "Every number of groups had the same prior probability."
        if (theta := self._prior.concentration) is not None:
            priors = f"The prior was a Dirichlet process of concentration {float(theta):g}."
        priors += "" if self._groups is None else dirichlet_stated(self._groups.urn)
        data = f" in {counted(int((self._items >= 0).sum()), 'text')}"
        return paragraph(findings, data, self._table, self.population, priors)

    def to_frame(self) -> pd.DataFrame:
        """Give a row per number of groups, with its ``probability`` and ``log10_evidence``."""
        return pd.concat([self.n_groups, self.log10_evidence], axis=1)

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw `together`, with the texts ordered by their best group and each group outlined."""
        labels = self.best()["group"].to_numpy()
        order = np.argsort(labels, kind="stable")[: (self._items >= 0).sum()]
        title = "Probability of sharing a profile"
        if isinstance(self._partitions, PartitionSearch):
            title += " (among the partitions found)"
        return pair_matrix(self.together.iloc[order, order], labels[order], title, ax)

    @property
    def _log_joint(self) -> Floats:
        return self._partitions.log_totals + self._partitions.log_prior

    @cached_property
    def _together(self) -> Floats:
        pairs = np.pad(self._partitions.together(), (0, 1), constant_values=np.nan)
        return pairs[np.ix_(self._items, self._items)]

    def _by_number(self, values: Floats, name: str) -> Series[float]:
        return pd.Series(values, pd.RangeIndex(1, self._prior.n + 1, name="n_groups"), name=name)


@log_domain
def group(
    texts: Counts,
    *,
    population: PopulationLike = None,
    alpha: Alpha | None = None,
    model: str = "overdispersed",
    prior: str = "uniform",
    concentration: Number | None = None,
) -> Grouping:
    r"""Find which texts share a profile, without being told how many profiles there are.

    Up to 16 texts this is a sum over every partition. Past that it is a search, and says so.

    Parameters
    ----------
    texts : DataFrame or array
        The counts, a row for each text. Words that never occur are dropped.
    population : Population or str, optional
        As for `attribute`. It belongs to the default model.
    alpha : number, "1/k", or one number a word
        The Dirichlet prior on each group's rates, 1/2 by default. It belongs to
        ``model="independent"``.
    model : {"overdispersed", "independent"}
        The default is the style model, in which a group's texts scatter as one author's works do.
        ``"independent"``, the paper's model, draws a group's tokens independently. It has an exact
        evidence, but takes ordinary scatter between long works for a change of profile.
    prior : {"uniform", "any-sizes", "dirichlet-process"}
        The prior on the partitions. The first two are uniform on the number of groups. Given that
        number, ``"uniform"`` is uniform on the partitions, nearly all of which have even groups,
        and ``"any-sizes"`` on the groups' sizes. Choose that to look for a few strays among many
        texts by one author.
    concentration : number, optional
        That of the Dirichlet process, 1 by default. Higher values expect more groups.

    Notes
    -----
    With :math:`Z(T)` the evidence that the texts in :math:`T` have one profile, and
    :math:`S(n, g)` the number of partitions of :math:`n` texts into :math:`g` groups, the uniform
    prior gives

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
    independent = is_independent(model, alpha, population)
    table = as_table(texts, "texts")
    check_limit(len(table.rows), MAX_GROUPED_TEXTS, "texts", "Add up the units of each work.")
    table.refuse_if_empty("there is nothing to group")
    if independent:
        urn, table = used_prior(0.5 if alpha is None else alpha, table)
    else:
        meeting = Meeting.of(population, table)
        table = meeting.take(table)
    n, k = int(np.count_nonzero(table.tokens)), len(table.columns)
    if n < 2:
        raise ValueError(
            "texts needs two or more rows that hold a listed word. Pass a row per text, and "
            "check the word list."
        )
    kept = ~table.warn_if_empty("left out of every group")
    rows, items = table.values[kept], np.full(len(kept), -1)
    sources, items[kept] = np.unique(
        np.arange(n) if independent else _sources(rows), return_inverse=True
    )
    n, summed = len(sources), len(sources) <= SUMMED_TEXTS
    partition_prior = _partition_prior(prior, concentration, n)
    method = "sum" if summed else "search"
    if not independent:
        found = kin_partitions(kinship_of(meeting.prior, rows[sources]), partition_prior, summed)
        return Grouping(model, method, k, meeting.note, table, items, None, partition_prior, found)
    remedy = "Keep fewer words: a few hundred common ones are usual."
    check_limit(
        k * (2**n if summed else n**2), MAX_GROUP_TERMS, "words times groups to weigh", remedy
    )
    groups = IndependentGroups(urn, rows)
    weighed = partitions(groups, partition_prior, summed)
    return Grouping(model, method, k, "", table, items, groups, partition_prior, weighed)


def _sources(rows: Ints) -> Ints:
    """The row that each row repeats or was cut from, or itself. They are weighed as one text."""
    inside = contained(list(rows[:, None]), list(rows[:, None])) | np.eye(len(rows), dtype=bool)
    return np.asarray((inside * rows.sum(axis=1)).argmax(axis=1))


def _partition_prior(prior: str, concentration: Number | None, n: int) -> PartitionPrior:
    one_of(prior, "prior", ["any-sizes", "uniform", "dirichlet-process"])
    if prior == "dirichlet-process":
        theta = positive(1 if concentration is None else concentration, "concentration")
        return PartitionPrior(n, theta)
    if concentration is not None:
        raise ValueError("concentration belongs to prior='dirichlet-process'. Pass that too.")
    return PartitionPrior(n, any_sizes=prior == "any-sizes")

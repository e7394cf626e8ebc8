"""Blends of many texts at once, and of the references themselves."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from mixalot.common.arguments import Alpha, Number, one_of
from mixalot.common.counts import Counts, Table, as_table, as_tables, quoted
from mixalot.common.loops import mapped
from mixalot.common.results import LN10
from mixalot.core.arrays import Floats, Ints
from mixalot.core.urn.blends import BlendSum, log_alone
from mixalot.core.urn.fixed_pair import FixedPair
from mixalot.core.urn.source import Urn, is_fixed_pair
from mixalot.models.blending import share_prior
from mixalot.models.profiles import Profile, check_explained, fitted_urn, matched, pooled_urn
from mixalot.models.shares import tails

PROFILE_KINDS = ("fixed", "hierarchical")
_COLUMNS = ["mean", "std", "lower", "upper", "log10_gain", "log10_bayes_factor", "log10_evidence"]
_BATCH_CELLS = 500_000


def share_table(
    texts: Counts,
    profiles: Mapping[Any, Profile],
    *,
    prior: Alpha = 1,
    confidence: float = 0.9,
    progress: bool = True,
    n_jobs: int | None = None,
) -> pd.DataFrame:
    """Blend each of many texts, and tabulate the share of the first profile.

    Parameters
    ----------
    texts : DataFrame or array
        A row of counts for each text.
    profiles, prior
        As for `blend`.
    confidence : float
        The probability of the interval from ``lower`` to ``upper``.
    progress, n_jobs
        Whether a long run shows a progress bar, and the number of joblib's workers.

    Returns
    -------
    DataFrame
        A row per text: the share's ``mean``, ``std``, ``lower`` and ``upper``; ``log10_gain``, the
        blend against the best single hand; ``log10_bayes_factor``, the first hand alone against
        the best other alone; ``log10_evidence``; and ``tokens``. A text with no listed word is
        named in a warning, and its row is NaN.

    Examples
    --------
    >>> profiles = {"A": Profile.fixed([30, 10]), "B": Profile.fixed([10, 30])}
    >>> share_table([[40, 10], [25, 25]], profiles)[["mean", "lower", "upper"]].round(2)
       mean  lower  upper
    0  0.93   0.80   1.00
    1  0.50   0.26   0.74
    """
    table, by_hand = matched(as_table(texts, "texts"), profiles)
    urns, weights = tuple(by_hand.values()), share_prior(prior, list(by_hand))
    rows = np.flatnonzero(~table.warn_if_empty("its share is left as NaN"))
    return Scorer(urns, weights, tails(confidence)).table(table, rows, progress, n_jobs)


def leave_one_out(
    references: Mapping[Any, Counts],
    *,
    model: str = "fixed",
    pseudocount: Number = 1,
    prior: Alpha = 1,
    confidence: float = 0.9,
    progress: bool = True,
) -> pd.DataFrame:
    """Blend each reference work, with that work left out of its own hand's profile.

    This is the yardstick for a share or a gain: what a work that one hand wrote alone receives.

    Parameters
    ----------
    references : mapping
        Each hand's undisputed texts, a row each. Rows of one ``work`` are left out, and scored,
        together.
    model : {"fixed", "hierarchical"}
        The kind of `Profile`. A concentration is fitted again for each work left out.
    pseudocount, prior, confidence, progress
        As for `Profile.fixed` and `share_table`.

    Returns
    -------
    DataFrame
        A row per work, indexed by ``hand`` and then by work, with the columns of `share_table`.
        The share is always that of the first hand.
    """
    one_of(model, "model", PROFILE_KINDS)
    tables = as_tables(references, "references")
    if len(tables) < 2:
        raise ValueError(f"references has only {quoted(tables)}, and a blend needs two hands.")
    for table in tables.values():
        table.refuse_if_empty("they say nothing of a hand")
        check_spare_work(table, model)
    hands = [FittedHand(table, model, pseudocount) for table in tables.values()]
    urns = tuple(hand.urn() for hand in hands)
    scorer, frames = Scorer(urns, share_prior(prior, list(tables)), tails(confidence)), []
    for position, hand in enumerate(hands):
        rows = np.flatnonzero(~hand.works.warn_if_empty("its share is left as NaN"))
        frames.append(replace(scorer, left_out=(position, hand)).table(hand.works, rows, progress))
    if len({frame.index.nlevels for frame in frames}) > 1:
        frames = [frame.set_axis(frame.index.to_flat_index()) for frame in frames]
    return pd.concat(frames, keys=list(tables), names=["hand"])


def check_spare_work(references: Table, model: str, otherwise: str = "") -> None:
    """Refuse references too few to leave a work out. A concentration needs two rows to remain."""
    works, rows = (np.count_nonzero(each.tokens) for each in (references.by_work(), references))
    if works < (fewest := 3 if model == "hierarchical" and works == rows else 2):
        raise ValueError(
            f"{references.name} has too few works ({works}) to leave one out under "
            f"model={model!r}. Give it at least {fewest}{otherwise}."
        )


class FittedHand:
    """One hand's references, from which a profile is made with any one of its `works` left out."""

    def __init__(self, references: Table, model: str, pseudocount: Number = 1) -> None:
        self._rows, self._model, self._pseudocount = references.values, model, pseudocount
        self._codes, self.works = references.works()[0], references.by_work()
        self._total = self._rows.sum(axis=0)

    def urn(self, without: int | None = None) -> Urn:
        """The urn of the profile, without the work at that position."""
        out = self._codes == (-1 if without is None else without)
        urn = pooled_urn(self._total - self._rows[out].sum(axis=0), self._pseudocount)
        return urn if self._model == "fixed" else fitted_urn(urn, self._rows[~out])


@dataclass(frozen=True, eq=False)
class Scorer:
    """Blends many texts. It skips their shares unless it has the `levels` of an interval."""

    urns: tuple[Urn, ...]
    share_prior: Urn
    levels: Floats | None = None
    # If the texts are one hand's own works: its position, and what gives its urn without each.
    left_out: tuple[int, FittedHand] | None = None

    def table(
        self, texts: Table, rows: Ints, progress: bool = False, n_jobs: int | None = None
    ) -> pd.DataFrame:
        """Give the columns of `share_table` for `texts`, filled in for those at `rows`."""
        # Only a fixed pair takes many texts at a time, and fewer if each has rates of its own.
        cells = max(len(texts.columns) * (30 if self.left_out else 1), 300)
        size = 1 + _BATCH_CELLS // cells if is_fixed_pair(self.urns) else 1
        parts = (rows[start : start + size] for start in range(0, len(rows), size))
        batches = [(part, texts.values[part]) for part in parts]
        columns = _COLUMNS[4:] if self.levels is None else _COLUMNS
        numbers = np.full((len(texts.rows), len(columns)), np.nan)
        if batches:
            numbers[rows] = np.vstack(mapped(self._score, batches, "Texts", progress, n_jobs))
        return pd.DataFrame(numbers, texts.rows, columns).assign(tokens=texts.tokens)

    def _score(self, rows: Ints, counts: Ints) -> Floats:
        urns, levels = self.urns, self.levels
        each = [self._without(row, *self.left_out) for row in rows] if self.left_out else [urns]
        shares: Sequence[Any] = []
        if is_fixed_pair(urns):
            rates = np.array([[urn.parameters for urn in own] for own in each])
            p, q = rates.swapaxes(0, 1) if self.left_out else rates[0]
            pair = FixedPair(p, q, self.share_prior.parameters, counts)
            logs = pair.log_evidences
            if levels is not None:
                means, variances = pair.moments()
                bounds = pair.quantiles(np.arange(len(rows)).repeat(2), np.tile(levels, len(rows)))
                shares = [means, variances**0.5, bounds.reshape(-1, 2)]
        else:
            posterior = BlendSum(each[0], self.share_prior, counts[0]).floats
            logs = np.array([posterior.log_evidence])
            if levels is not None:
                share = posterior.share(0)
                shares = [share.mean, share.var**0.5, *share.ppf(levels)]
        alone = np.vstack(list(map(log_alone, each, np.split(counts, len(each)), strict=True)))
        with np.errstate(invalid="ignore"):  # NaN if no hand could have written the text alone.
            factors = [logs - alone.max(axis=1), alone[:, 0] - alone[:, 1:].max(axis=1), logs]
        return np.column_stack([*shares, np.column_stack(factors) / LN10])

    def _without(self, work: int, position: int, hand: FittedHand) -> tuple[Urn, ...]:
        urns = (*self.urns[:position], hand.urn(work), *self.urns[position + 1 :])
        check_explained(urns, hand.works.values[work], hand.works)
        return urns

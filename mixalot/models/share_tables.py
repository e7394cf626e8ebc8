"""Blends of many texts at once, and of the references themselves."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from mixalot.common.arguments import Alpha, Number, one_of
from mixalot.common.counts import Counts, Table, as_table, as_tables
from mixalot.common.loops import mapped
from mixalot.common.results import LN10
from mixalot.core.arrays import Floats, Ints
from mixalot.core.urn.blends import BlendSum, log_alone
from mixalot.core.urn.fixed_pair import FixedPair
from mixalot.core.urn.source import Urn, is_fixed_pair
from mixalot.models.blending import share_prior
from mixalot.models.profiles import Profile, check_explained, fitted_urn, matched, pooled_urn
from mixalot.models.shares import tails

PROFILE_MAKERS: dict[str, Callable[..., Profile]] = {
    "fixed": Profile.fixed,
    "hierarchical": Profile.hierarchical,
}
MODELS = tuple(PROFILE_MAKERS)
_COLUMNS = ["mean", "std", "lower", "upper", "log10_gain", "log10_bayes_factor", "log10_evidence"]
_BATCH_CELLS = 500_000
# Gives the hands' urns for the text at a position.
Refit = Callable[[int], tuple[Urn, ...]]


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
    progress : bool
        Whether a long run shows a progress bar.
    n_jobs : int, optional
        The number of joblib workers.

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
    numbers = scores(table.values, rows, urns, weights, tails(confidence), None, progress, n_jobs)
    return _frame(numbers, table)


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
    one_of(model, "model", MODELS)
    tables = as_tables(references, "references")
    full = {
        hand: PROFILE_MAKERS[model](table.values, pseudocount) for hand, table in tables.items()
    }
    blank = as_table(0 * next(iter(tables.values())).values[0], "references")
    urns = tuple(matched(blank, full)[1].values())
    weights, levels = share_prior(prior, list(full)), tails(confidence)
    frames = []
    for hand, table in enumerate(tables.values()):
        works = table.by_work()
        rows = np.flatnonzero(~works.warn_if_empty("its share is left as NaN"))
        fewest = fewest_works(model, undivided=len(works.rows) == len(table.rows))
        if len(rows) < fewest:
            raise ValueError(
                f"{table.name} has too few works ({len(rows)}) to leave one out of a {model} "
                f"profile. Give it at least {fewest}."
            )
        refit = leaving_out(table, urns, hand, pseudocount)
        numbers = scores(works.values, rows, urns, weights, levels, refit, progress, None)
        frames.append(_frame(numbers, works))
    if len({frame.index.nlevels for frame in frames}) > 1:
        frames = [frame.set_axis(frame.index.to_flat_index()) for frame in frames]
    return pd.concat(frames, keys=list(tables), names=["hand"])


def fewest_works(model: str, undivided: bool) -> int:
    """How many works it takes to leave one out: a concentration needs two rows to remain."""
    return 3 if model == "hierarchical" and undivided else 2


def leaving_out(table: Table, urns: tuple[Urn, ...], hand: int, pseudocount: Number) -> Refit:
    """Update the urn of `hand`, which was fitted to `table`, for each of its works left out."""
    works = table.by_work().values
    rest = works.sum(axis=0) - works
    return partial(_without, table, table.works()[0], works, rest, urns, hand, pseudocount)


def _without(
    table: Table,
    codes: Ints,
    works: Ints,
    rest: Ints,
    urns: tuple[Urn, ...],
    hand: int,
    pseudocount: Number,
    work: int,
) -> tuple[Urn, ...]:
    urn = pooled_urn(rest[work], pseudocount)
    if urns[hand].step:
        urn = fitted_urn(urn, table.values[codes != work])
    urns = (*urns[:hand], urn, *urns[hand + 1 :])
    check_explained(urns, works[work], table)
    return urns


def scores(
    texts: Ints,
    rows: Ints,
    urns: tuple[Urn, ...],
    prior: Urn,
    levels: Floats | None = None,
    refit: Refit | None = None,
    progress: bool = False,
    n_jobs: int | None = None,
) -> pd.DataFrame:
    """Blend the `rows` of `texts` into the columns of `share_table`. Shares need `levels`."""
    # Only a fixed pair takes many texts at a time, and fewer if each has rates of its own.
    cells = max(texts.shape[1] * (30 if refit else 1), 300)
    size = 1 + _BATCH_CELLS // cells if is_fixed_pair(urns) else 1
    batches = [(rows[i : i + size], texts[rows[i : i + size]]) for i in range(0, len(rows), size)]
    numbers = mapped(
        partial(_score, urns, prior, levels, refit), batches, "Texts", progress, n_jobs
    )
    columns = _COLUMNS[4:] if levels is None else _COLUMNS
    return pd.DataFrame(np.vstack([np.empty((0, len(columns))), *numbers]), rows, columns)


def _score(
    urns: tuple[Urn, ...],
    prior: Urn,
    levels: Floats | None,
    refit: Refit | None,
    batch: tuple[Ints, Ints],
) -> Floats:
    rows, counts = batch
    each = [refit(row) for row in rows] if refit else [urns]
    shares: Sequence[Any] = []
    if is_fixed_pair(urns):
        rates = np.array([[urn.parameters for urn in own] for own in each])
        p, q = rates.swapaxes(0, 1) if refit else rates[0]
        pair = FixedPair(p, q, prior.parameters, counts)
        logs = pair.log_evidences
        if levels is not None:
            means, variances = pair.moments()
            bounds = pair.quantiles(np.arange(len(rows)).repeat(2), np.tile(levels, len(rows)))
            shares = [means, variances**0.5, bounds.reshape(-1, 2)]
    else:
        posterior = BlendSum(each[0], prior, counts[0]).floats
        logs = np.array([posterior.log_evidence])
        if levels is not None:
            share = posterior.share(0)
            shares = [share.mean, share.var**0.5, *share.ppf(levels)]
    alone = np.vstack(list(map(log_alone, each, np.split(counts, len(each)))))
    with np.errstate(invalid="ignore"):  # NaN if no hand could have written the text alone.
        factors = [logs - alone.max(axis=1), alone[:, 0] - alone[:, 1:].max(axis=1), logs]
    return np.column_stack([*shares, np.column_stack(factors) / LN10])


def _frame(numbers: pd.DataFrame, texts: Table) -> pd.DataFrame:
    return numbers.reindex(range(len(texts.rows))).assign(tokens=texts.tokens).set_axis(texts.rows)

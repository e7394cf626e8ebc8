"""Blends of many texts at once, and of the references themselves."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from mixalot.common.arguments import Alpha, Number, one_of
from mixalot.common.counts import Counts, Table, as_table, as_tables
from mixalot.common.loops import mapped, tracked
from mixalot.common.results import LN10
from mixalot.core.arrays import Floats, Ints
from mixalot.core.limits import check_limit
from mixalot.core.urn.blends import BlendSum, is_fixed_pair, log_alone
from mixalot.core.urn.fixed_pair import FixedPair
from mixalot.core.urn.source import Urn
from mixalot.models.blending import share_prior
from mixalot.models.profiles import Profile, matched
from mixalot.models.shares import tails

PROFILE_MAKERS: dict[str, Callable[..., Profile]] = {
    "fixed": Profile.fixed,
    "hierarchical": Profile.hierarchical,
}
MODELS = tuple(PROFILE_MAKERS)
MAX_REFITTED_CELLS = 20_000_000_000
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
    scored = ~table.warn_if_empty("its share is left as NaN")
    counts, levels = table.values[scored], tails(confidence)
    size = 1 + _BATCH_CELLS // max(counts.shape[1], 300) if is_fixed_pair(urns) else 1
    batches = [counts[start : start + size] for start in range(0, len(counts), size)]
    numbers = np.full((len(scored), len(_COLUMNS)), np.nan)
    if batches:
        score = partial(_score, urns, weights, levels)
        numbers[scored] = np.vstack(mapped(score, batches, "Texts", progress, n_jobs))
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
    make = PROFILE_MAKERS[model]
    tables = as_tables(references, "references")
    for table in tables.values():
        check_refits(table)
    full = {hand: make(table.values, pseudocount) for hand, table in tables.items()}
    weights, levels = share_prior(prior, list(full)), tails(confidence)
    frames = []
    for hand, table in tables.items():
        codes, works = table.works()[0], table.by_work()
        scored = np.flatnonzero(~works.warn_if_empty("its share is left as NaN"))
        fewest = fewest_works(model, undivided=len(works.rows) == len(codes))
        if len(scored) < fewest:
            raise ValueError(
                f"{table.name} has too few works ({len(scored)}) to leave one out of a {model} "
                f"profile. Give it at least {fewest}."
            )
        numbers = np.full((len(works.rows), len(_COLUMNS)), np.nan)
        for work in tracked(scored, f"Works of {hand}", progress):
            profiles = full | {hand: make(table.values[codes != work], pseudocount)}
            text = replace(works, matrix=works.values[[work]])
            urns = tuple(matched(text, profiles)[1].values())
            numbers[work] = _score(urns, weights, levels, text.values)[0]
        frames.append(_frame(numbers, works))
    if len({frame.index.nlevels for frame in frames}) > 1:
        frames = [frame.set_axis(frame.index.to_flat_index()) for frame in frames]
    return pd.concat(frames, keys=list(tables), names=["hand"])


def fewest_works(model: str, undivided: bool) -> int:
    """How many works it takes to leave one out: a concentration needs two rows to remain."""
    return 3 if model == "hierarchical" and undivided else 2


def check_refits(table: Table) -> None:
    """Refuse to fit a profile to `table` again for each of too many works left out."""
    check_limit(
        len(table.works()[1]) * table.values.size,
        MAX_REFITTED_CELLS,
        f"works times cells in {table.name}",
        "Add up the units of each work, or keep fewer works or words.",
    )


def _score(urns: tuple[Urn, ...], prior: Urn, levels: Floats, counts: Ints) -> Floats:
    """The `_COLUMNS` for a batch of texts; only a fixed pair takes more than one at a time."""
    if is_fixed_pair(urns):
        pair = FixedPair(urns, prior, counts)
        rows = np.arange(len(counts))
        bounds = pair.quantiles(rows.repeat(2), np.tile(levels, len(rows))).reshape(-1, 2)
        shares, logs = (
            np.column_stack([pair.means, pair.variances**0.5, bounds]),
            pair.log_evidences,
        )
    else:
        posterior = BlendSum(urns, prior, counts[0]).floats
        share = posterior.share(0)
        shares = np.array([[share.mean, share.var**0.5, *share.ppf(levels)]])
        logs = np.array([posterior.log_evidence])
    alone = log_alone(urns, counts)
    with np.errstate(invalid="ignore"):  # NaN if no hand could have written the text alone.
        factors = [logs - alone.max(axis=1), alone[:, 0] - alone[:, 1:].max(axis=1), logs]
    return np.hstack([shares, np.column_stack(factors) / LN10])


def _frame(numbers: Floats, texts: Table) -> pd.DataFrame:
    columns = dict(zip(_COLUMNS, numbers.T, strict=True)) | {"tokens": texts.tokens}
    return pd.DataFrame(columns, index=texts.rows)

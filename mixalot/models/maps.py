"""Rival maps of interleaved sources, scored by how well they predict blocks left out."""

from collections.abc import Hashable, Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from mixalot.common.arguments import Alpha, Seed, one_of, used_prior, whole_number
from mixalot.common.counts import Counts, Labels, as_table, quoted
from mixalot.common.loops import mapped
from mixalot.core.arrays import Bools, Floats, Ints, log_domain
from mixalot.core.limits import check_memory
from mixalot.core.urn.relabelings import Predictor, null_scores

type Labeling = pd.Series | ArrayLike

_DRAWS_PER_TASK = 500
# Scores this close, relative to their size, differ by rounding alone.
_TIE = 1e-11


@log_domain
def score_maps(
    blocks: Counts,
    maps: pd.DataFrame | Mapping[Any, Labeling] | Labeling,
    *,
    alpha: Alpha = 0.5,
    baseline: Hashable | Mapping[Any, Hashable] = None,
    strata: str | Labeling | None = None,
    n_relabelings: int = 2000,
    exact: bool = False,
    rng: Seed = None,
    progress: bool = True,
    n_jobs: int | None = None,
) -> pd.DataFrame:
    """Score rival labelings of blocks by how well each predicts a block from the others.

    The manual's page :doc:`/maps` has the mathematics.

    Parameters
    ----------
    blocks : DataFrame or array
        A row of counts per block. Words that never occur are dropped.
    maps : DataFrame or mapping
        A column per map, with a label for each block. A Series or a list is one map. Labels are
        matched to blocks by index where both have one, and otherwise by position.
    alpha : number, "1/k", or one number a word
        The Dirichlet prior on the rates of each source.
    baseline : name of a map, or a mapping from map to map, optional
        What a gain is measured over; by default, one source for all blocks. With
        ``{"P, D": "P"}`` the map ``"P, D"`` is scored for what it adds to the map ``"P"``, and
        its labels are shuffled only within the sources of ``"P"``.
    strata : labels, or the name of an index level of `blocks`, optional
        Shuffle labels only among blocks of one stratum, such as a book or a genre.
    n_relabelings : int
        The shuffles in each null. With 0 the null's columns are NaN.
    exact : bool
        Add the column ``exact_ratio``, the rational whose natural logarithm is ``gain``.
    rng : int or Generator, optional
        The source of the shuffles. With one seed, any `n_jobs` gives the same table.
    progress, n_jobs
        Whether a long run shows a progress bar, and the number of joblib's workers.

    Returns
    -------
    DataFrame
        A row per map: ``n_sources``; ``gain`` over `baseline`, a natural logarithm and no log10;
        the ``null_mean``, ``null_sd`` and ``null_max`` of the relabelings' gains; ``z``, the gain
        in standard deviations above that mean (NaN if no shuffle changes the gain); and ``pvalue``,
        the fraction of labelings, the map included, that gain as much.

    Examples
    --------
    >>> blocks = [[9, 1], [1, 9], [8, 2], [2, 8]]
    >>> maps = {"alternate": list("ABAB"), "halves": list("AABB")}
    >>> score_maps(blocks, maps, rng=0)["gain"].round(2).to_dict()
    {'alternate': 13.06, 'halves': -8.55}
    """
    table = as_table(blocks, "blocks")
    draws = whole_number(n_relabelings, "n_relabelings", least=0)
    check_memory(draws, "the gains of the relabelings", "Lower n_relabelings.")
    if strata is not None and not draws:
        raise ValueError("strata confines the relabelings, and n_relabelings is 0. Leave one out.")
    if np.count_nonzero(table.tokens) < 2:
        raise ValueError(
            "blocks needs two or more rows that hold a listed word, since each is predicted from "
            "the others. Pass a row per block, and check the word list."
        )
    kept = ~table.warn_if_empty("left out of every map")
    filled = int((table.matrix > 0).sum())
    check_memory(6 * filled, "the index of non-zero counts", "Join blocks, or keep fewer words.")
    urn, table = used_prior(alpha, table)
    predictor = Predictor(urn, table.values[kept])
    codes = partial(_codes, rows=table.rows, indexed=isinstance(blocks, pd.DataFrame), kept=kept)
    labelings = {name: codes(labels, f"The map {name!r}") for name, labels in _named(maps).items()}
    undivided = np.zeros(kept.sum(), dtype=np.int64)
    if isinstance(strata, str):
        strata = table.rows.get_level_values(one_of(strata, "strata", list(table.rows.names)))
    layers = undivided if strata is None else codes(strata, "strata")
    bases = _baselines(baseline, labelings)
    generator = np.random.default_rng(rng)
    rows = []
    for name, labels in labelings.items():
        base = bases.get(name, undivided)
        within = np.unique(layers * len(base) + base, return_inverse=True)[1]
        sizes = np.diff([*range(0, draws, _DRAWS_PER_TASK), draws]).tolist()
        tasks = list(zip(sizes, generator.spawn(len(sizes)), strict=True))
        shuffle = partial(null_scores, predictor, labels, within)
        null = np.concatenate([[], *mapped(shuffle, tasks, "relabelings", progress, n_jobs)])
        rows.append(_row(predictor, labels, base, null))
        if exact:
            rows[-1]["exact_ratio"] = predictor.exact_score(labels) / predictor.exact_score(base)
    return pd.DataFrame(rows, index=pd.Index(list(labelings), name="map", tupleize_cols=False))


def _row(predictor: Predictor, labels: Ints, base: Ints, null: Floats) -> dict[str, Any]:
    gain = predictor.log_score(labels) - predictor.log_score(base)
    row = {"n_sources": int(labels.max()) + 1, "gain": gain}
    if not len(null):
        return row | dict.fromkeys(["null_mean", "null_sd", "null_max", "z", "pvalue"], np.nan)
    score = predictor.quick_log_score(labels)
    excess = null - score
    excess[np.abs(excess) <= _TIE * (1 + abs(score))] = 0.0
    spread = excess.std() if np.ptp(excess) > _TIE * (1 + abs(score)) else 0.0
    return row | {
        "null_mean": gain + excess.mean(),
        "null_sd": spread,
        "null_max": gain + excess.max(),
        "z": -excess.mean() / spread if spread else np.nan,
        "pvalue": (1 + np.count_nonzero(excess >= 0)) / (1 + len(null)),
    }


def _named(maps: Any) -> dict[Any, Any]:
    if not isinstance(maps, pd.DataFrame | Mapping):
        if np.ndim(maps) != 2:
            name = getattr(maps, "name", None)
            return {"map" if name is None else name: maps}
        maps = pd.DataFrame(maps)
    named = dict(maps.items())
    if not named or len(named) != len(maps.keys()):
        raise ValueError("maps needs one column of labels or more, each under a name of its own.")
    return named


def _baselines(baseline: Any, labelings: dict[Any, Ints]) -> dict[Any, Ints]:
    if baseline is None:
        return {}
    names = list(labelings)
    if not isinstance(baseline, Mapping):
        if not isinstance(baseline, Hashable):
            raise TypeError("baseline must name a map. Add its labels to maps, and pass its name.")
        one_of(baseline, "baseline", names)
        baseline = {name: baseline for name in names if name != baseline}
    for name in [*baseline, *baseline.values()]:
        one_of(name, "baseline", names)
    return {name: labelings[base] for name, base in baseline.items()}


def _codes(labels: Any, name: str, rows: Labels, indexed: bool, kept: Bools) -> Ints:
    """Number the labels of the `kept` blocks, whose `rows` are the user's own if `indexed`."""
    if not pd.api.types.is_list_like(labels) or isinstance(labels, pd.DataFrame):
        raise TypeError(f"{name} must be a label for each block, not {type(labels).__name__}.")
    series = pd.Series(labels.to_flat_index() if isinstance(labels, pd.Index) else labels)
    if indexed and isinstance(labels, pd.Series | Mapping) and not series.index.equals(rows):
        if not series.index.is_unique:
            raise ValueError(f"{name} repeats blocks in its index. Give it the index of blocks.")
        places = series.index.to_flat_index().get_indexer(rows.to_flat_index())
        # Pandas' default numbering, where it matches nothing, stands for the order of the rows.
        numbered = any(index.equals(pd.RangeIndex(len(index))) for index in (rows, series.index))
        if (places >= 0).all() or not numbered:
            series = series.reset_index(drop=True).reindex(places)
    if len(series) != len(rows):
        raise ValueError(
            f"{name} has {len(series):,} labels for {len(rows):,} blocks. Give each block one."
        )
    codes = series[kept].factorize()[0]
    if (codes < 0).any():
        raise ValueError(
            f"{name} has no label for the blocks {quoted(rows[kept][codes < 0])}. Label them, or "
            "drop them from blocks."
        )
    return codes.astype(np.int64)

"""The power of `verify` to reject another author's passages."""

from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from mixalot.authorship.left_out import Author, Comparison, pooled
from mixalot.common.arguments import Seed, probability
from mixalot.common.counts import Counts, as_table
from mixalot.common.loops import mapped
from mixalot.common.works import Works
from mixalot.core.arrays import Ints
from mixalot.models.shares import tails
from mixalot.power import detections
from mixalot.power.hands import holding
from mixalot.power.planting import passage, stretched, take_turns

_BATCH = 250
_MOST_UNITS = 8  # Of a passage; finer ones cost more and change little.
_MOST_SOLO_WORKS = 20  # Each needs the whole test fitted again without it.


class _Task(NamedTuple):
    author: Author
    sources: list[list[Ints]]  # For each length, the work that each draw comes from.
    seed: int


def verify_power(
    references: Counts,
    outsiders: Counts,
    *,
    tokens: int | Iterable[int],
    level: float = 0.05,
    draws: int = 200,
    confidence: float = 0.9,
    rng: Seed = None,
    progress: bool = True,
    n_jobs: int | None = None,
) -> pd.DataFrame:
    """Count how often `verify` rejects real passages by other authors.

    Parameters
    ----------
    references : DataFrame or array
        The counts of the author's works, as for `verify`.
    outsiders : DataFrame or array
        The counts of works by others. The power is that against writers like these, on
        texts that are divided into units as these are.
    tokens : int or list of int
        The length of the passages. Only works that are long enough are drawn from.
    level : float
        The p-value below which a passage is rejected.
    draws, confidence, rng, progress, n_jobs
        As for `blend_power`.

    Returns
    -------
    DataFrame
        Indexed by ``tokens``: ``power``, ``lower``, ``upper``, ``draws``, and ``false_alarms``,
        the rate at which passages of the author's own works are rejected, each work left out
        (NaN if none is long enough, or if there are only two).

    Examples
    --------
    >>> works = np.random.default_rng(0).multinomial(500, [0.1] * 10, size=8)
    >>> verify_power(works, [[95] * 5 + [5] * 5], tokens=200, rng=0)["power"].item()
    1.0
    """
    known = as_table(references, "references")
    table = as_table(outsiders, "outsiders").aligned(known.words, known.matrix.shape[1], known.name)
    author, others = Author(list(Works.written(known))), list(Works.written(table))
    lengths = detections.settings(tokens, "tokens", detections.length)
    draws, levels = detections.checked_draws(draws, 2 * len(lengths)), tails(confidence)
    level = probability(level, "level")
    if not len(holding(others, max(lengths))):
        raise ValueError(f"No work in outsiders has {max(lengths):,} tokens. Lower tokens.")

    row = np.median(np.concatenate([work.sum(axis=1) for work in others]))
    even = [np.ones(int(np.clip(n // row, 1, _MOST_UNITS)), dtype=np.int64) for n in lengths]
    shapes = [stretched(sizes, n) for sizes, n in zip(even, lengths, strict=True)]
    detections.check_planted_cells(min(draws, _BATCH) * sum(map(len, shapes)), others[0].shape[1])

    generator = np.random.default_rng(rng)
    long_enough = [holding(others, n) for n in lengths]
    chosen = [works[take_turns(len(works), draws, generator)] for works in long_enough]
    plans = [
        (author, [[others[i] for i in works[start : start + _BATCH]] for works in chosen])
        for start in range(0, draws, _BATCH)
    ]
    n_planted, own = len(plans), author.works
    # The longest work is always tried, since it can give a passage at the most lengths.
    tried = np.argsort([-work.sum() for work in own], kind="stable")
    if len(own) > _MOST_SOLO_WORKS:
        tried = np.append(
            tried[0], generator.choice(tried[1:], _MOST_SOLO_WORKS - 1, replace=False)
        )
    each = min(-(-draws // len(tried)), _BATCH)
    for i in tried if len(own) > 2 else []:
        rest = Author([*own[:i], *own[i + 1 :]])
        plans.append((rest, [[own[i]] * each if own[i].sum() >= n else [] for n in lengths]))
    seeds = detections.seeds(len(plans), generator)
    tasks = [_Task(*plan, seed) for plan, seed in zip(plans, seeds, strict=True)]
    found = np.array(mapped(partial(_reject, shapes, level), tasks, "Planting", progress, n_jobs))
    solo = np.sum([list(map(len, task.sources)) for task in tasks[n_planted:]], axis=0)
    false_alarms = found[n_planted:].sum(axis=0) / np.where(solo, solo, np.nan)
    index = pd.Index(lengths, name="tokens")
    return detections.power_table(index, found[:n_planted].sum(axis=0), draws, false_alarms, levels)


def _reject(shapes: list[Ints], level: float, task: _Task) -> Ints:
    """Count the passages rejected for each shape, the sizes of their units."""
    rng = np.random.default_rng(task.seed)
    texts = {
        i: np.array([passage(work, sizes, rng) for work in works])
        for i, (sizes, works) in enumerate(zip(shapes, task.sources, strict=True))
        if works
    }
    found: dict[int, list[Comparison]] = {i: [] for i in texts}
    for fold in task.author.folds() if texts else []:
        for i, planted in texts.items():
            found[i] += task.author.compare(fold, planted, shapes[i])
    rejected = np.zeros(len(shapes), dtype=np.int64)
    for i, comparisons in found.items():
        rejected[i] = (pooled(comparisons).pvalues() < level).sum()
    return rejected

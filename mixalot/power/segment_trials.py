"""The power to see a cut, where one source gives way to another."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from mixalot.common.arguments import Alpha, Seed, probability, rational
from mixalot.common.counts import Counts, Labels, Table, as_table, quoted
from mixalot.common.loops import mapped
from mixalot.common.works import Works
from mixalot.core.arrays import Ints
from mixalot.core.urn.source import Urn
from mixalot.models.segmentation import segment
from mixalot.models.shares import tails
from mixalot.power import detections
from mixalot.power.hands import Hand, Hands, as_hands, holding
from mixalot.power.planting import Scattered, Source, splice, stretched, take_turns

_BATCH = 25


class _Plant(NamedTuple):
    cut: int
    contrast: float
    sizes: Ints


class _Task(NamedTuple):
    setting: int
    plant: _Plant
    pairs: Sequence[tuple[Source, Source]]
    seed: int


def segment_power(
    units: Counts,
    references: Hands,
    *,
    after: Any = None,
    contrast: float | Iterable[float] = 1,
    tokens: int | Iterable[int] | None = None,
    alpha: "Alpha | None" = None,
    max_segments: int | None = None,
    model: str = "overdispersed",
    threshold: float = detections.DECISIVE,
    false_alarms: bool = True,
    draws: int = 200,
    confidence: float = 0.9,
    rng: Seed = None,
    progress: bool = True,
    n_jobs: int | None = None,
) -> pd.DataFrame:
    """Plant a change of source in texts shaped like `units`, and count how often `segment` sees it.

    Parameters
    ----------
    units : DataFrame, or list of int
        The text in question, of which only the labels and lengths are used. Or the tokens in
        each unit, which are then labelled from 1.
    references : mapping
        Two or more hands, which take turns to begin and to finish. Counts give real passages:
        the rows of a hand are one work in reading order, unless they have a ``work`` level.
        Planted units are runs of whole rows, so short rows match `units` best. A `Profile` gives
        random draws; a hierarchical one scatters from unit to unit.
    after : label or list of labels, optional
        The unit that the cut follows; by default the one that best halves the tokens.
    contrast : float or list of float
        How far the rates move at the cut, from 0 to 1: the share of the later tokens that the
        second hand writes.
    tokens : int or list of int, optional
        Stretch or shrink the units to this many tokens in all.
    alpha, max_segments, model
        As for `segment`.
    threshold : float
        The ``log10_gain`` that a detection must exceed.
    false_alarms, draws, confidence, rng, progress, n_jobs
        As for `blend_power`.

    Returns
    -------
    DataFrame
        Indexed by ``after``, ``contrast`` and ``tokens``: ``power``, ``lower``, ``upper``,
        ``draws``; ``false_alarms``, the rate of detections in texts by one hand (NaN if no work is
        long enough); and ``located``, the rate of detections whose best cut is within one unit of
        the planted one.

    Examples
    --------
    >>> from mixalot.models.profiles import Profile
    >>> hands = {"A": Profile.fixed([90, 10]), "B": Profile.fixed([10, 90])}
    >>> table = segment_power([50] * 8, hands, model="independent", draws=20, rng=0)
    >>> table.loc[(4, 1, 400), ["power", "false_alarms", "located"]].tolist()
    [1.0, 0.0, 1.0]
    """
    sizes, labels, table = _shape(units)
    hands, words = as_hands(references, table)
    cuts = _cuts(after, sizes, labels)
    contrasts = detections.settings(contrast, "contrast", probability)
    total = int(sizes.sum()) if tokens is None else tokens
    lengths = detections.settings(total, "tokens", detections.length)
    draws = detections.checked_draws(draws, (1 + len(cuts) * len(contrasts)) * len(lengths))
    levels = tails(confidence)
    detections.check_planted_cells(len(sizes), len(words) + len(lengths))
    shapes = [stretched(sizes, n) for n in lengths]
    plants = [_Plant(cuts[0], 0, shape) for shape in shapes]
    plants += [_Plant(*setting) for setting in product(cuts, contrasts, shapes)]
    options = {"alpha": alpha, "max_segments": max_segments, "model": model}
    detect = partial(_detect, words, options, float(rational(threshold, "threshold")))

    generator = np.random.default_rng(rng)
    stocks = [_sources(hand) for hand in hands]
    _check_rows(hands, min(shapes, key=np.sum))
    tasks = []
    for setting, plant in enumerate(plants):
        pairs = _pairs(stocks, plant, draws, generator)
        if not pairs and setting >= len(shapes):
            raise ValueError(
                f"No two hands have works long enough to plant {plant.sizes.sum():,} tokens with "
                f"a cut after {quoted([labels[plant.cut - 1]])} and contrast {plant.contrast:g}. "
                "Lower tokens, add longer works, or plant from profiles."
            )
        batches = [pairs[start : start + _BATCH] for start in range(0, len(pairs), _BATCH)]
        seeds = detections.seeds(len(batches), generator)
        tasks += [_Task(setting, plant, *batch) for batch in zip(batches, seeds, strict=True)]
    tasks = [task for task in tasks if false_alarms or task.setting >= len(shapes)]
    tallies = np.zeros((len(plants), 3), dtype=np.int64)
    for task, tally in zip(tasks, mapped(detect, tasks, "Planting", progress, n_jobs), strict=True):
        tallies[task.setting] += tally
    solo, planted = np.split(tallies, [len(shapes)])
    alarms = np.resize(np.where(solo[:, 0], solo[:, 1] / draws, np.nan), len(planted))
    names = [labels[cut - 1] for cut in cuts]
    index = detections.grid(after=names, contrast=contrasts, tokens=lengths)
    result = detections.power_table(index, planted[:, 1], draws, alarms, levels)
    return result.assign(located=planted[:, 2] / draws)


def _shape(units: Counts) -> tuple[Ints, Labels, Table | None]:
    """The length and label of each unit, and the table if the units came as counts."""
    table = as_table(units, "units")
    if np.ndim(units) == 2:  # type: ignore[arg-type]
        sizes, labels, text = table.tokens, table.rows, table
    else:
        sizes, text = table.values[0], None
        labels = units.index if isinstance(units, pd.Series) else pd.RangeIndex(1, len(sizes) + 1)
    if np.count_nonzero(sizes) < 2:
        raise ValueError(
            "A cut needs two or more units with listed words. Pass a row for each unit, or a list "
            "of their lengths in tokens, such as [500] * 20."
        )
    return sizes, labels, text


def _cuts(after: Any, sizes: Ints, labels: Labels) -> list[int]:
    """The number of units before each cut."""
    if after is None:
        return [1 + int(np.abs(sizes.cumsum()[:-1] - sizes.sum() / 2).argmin())]

    def position(label: Any, name: str) -> int:
        found = [i for i, unit in enumerate(labels[:-1], start=1) if unit == label]
        if len(found) != 1:
            raise ValueError(
                f"{name}={label!r} must label one unit other than the last, such as "
                f"{quoted(labels[:1])}."
            )
        return found[0]

    # A tuple is one label of an index with several levels.
    single = isinstance(after, tuple) and labels.nlevels > 1
    return detections.settings([after] if single else after, "after", position)


def _sources(hand: Hand) -> Sequence[Source]:
    if isinstance(hand.given, Works):
        return hand.sources if "work" in hand.given.table.rows.names else [hand.given.table.values]
    (urn,) = hand.sources
    return [Scattered(urn) if isinstance(urn, Urn) and hand.given.kind == "hierarchical" else urn]


def _check_rows(hands: Sequence[Hand], sizes: Ints) -> None:
    """Refuse references that cannot show how units of these `sizes` scatter."""
    for hand in hands:
        if isinstance(hand.given, Works):
            row, unit = np.median(hand.given.table.tokens), sizes[sizes > 0].mean()
            if row > 2 * unit:
                raise ValueError(
                    f"The rows of {hand.given.table.name} (about {row:,.0f} tokens) are too long "
                    f"to plant units of {unit:,.0f}. Count it in smaller units, or pass a Profile."
                )


def _pairs(
    stocks: Sequence[Sequence[Source]], plant: _Plant, draws: int, rng: np.random.Generator
) -> list[tuple[Source, Source]]:
    """Choose works of two hands for each draw, or none if no two are long enough."""
    total, later = int(plant.sizes.sum()), int(plant.sizes[plant.cut :].sum())
    firsts = [holding(stock, total - later if plant.contrast == 1 else total) for stock in stocks]
    seconds = [holding(stock, later if plant.contrast else 0) for stock in stocks]
    hands = [
        (a, b)
        for a, b in product(range(len(stocks)), repeat=2)
        if a != b and len(firsts[a]) and len(seconds[b])
    ]
    chosen = [hands[i] for i in take_turns(len(hands), draws, rng)] if hands else []
    return [
        (stocks[a][rng.choice(firsts[a])], stocks[b][rng.choice(seconds[b])]) for a, b in chosen
    ]


def _detect(words: Labels, options: Mapping[str, Any], threshold: float, task: _Task) -> Ints:
    """Count the texts planted, those detected, and those whose cut is found in its place too."""
    rng = np.random.default_rng(task.seed)
    cut, contrast, sizes = task.plant
    detected = located = 0
    for first, second in task.pairs:
        units = splice(first, second, cut, sizes, rng, contrast)
        found = segment(pd.DataFrame(units, columns=words, copy=False), **options, progress=False)
        if found.log10_gain > threshold:
            detected += 1
            start, stop = sorted([cut, int(found.boundaries(2).argmax()) + 1])
            located += int(units[start:stop].any(axis=1).sum() <= 1)
    return np.array([len(task.pairs), detected, located])

"""The one runner of the power calls: plant texts at each setting, test them, count detections."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import partial
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import betaincinv

from mixalot.common.arguments import Seed, whole_number
from mixalot.common.counts import MAX_TOKENS
from mixalot.common.loops import mapped
from mixalot.core.arrays import Bools, Ints
from mixalot.core.limits import check_limit, check_memory
from mixalot.models.shares import tails

type Plant = Callable[[np.random.Generator], Ints]
# How to plant a text, after the key of its test. Texts with one key are tested from one fit.
type Trial = tuple[Hashable, Plant]

MAX_PLANTED_TEXTS = 2_000_000
DECISIVE, TEN_TO_ONE = 2.0, 1.0  # Thresholds, in log10.


def settings[T](values: Any, name: str, read: Callable[[Any, str], T]) -> list[T]:
    """Read one value or several with `read`, and drop the repeats."""
    several = isinstance(values, Iterable) and not isinstance(values, str)
    if not (checked := [read(value, name) for value in (values if several else [values])]):
        raise ValueError(f"{name} is empty. Pass one value, or a list of them.")
    return list(dict.fromkeys(checked))


def run(
    grid: Mapping[str, Sequence[Any]],
    deal: Callable[..., list[Trial]],
    test: Callable[[Any, list[Ints]], Bools],
    batch: tuple[int, int],
    false_alarms: bool,
    draws: int,
    confidence: float,
    rng: Seed,
    progress: bool,
    n_jobs: int | None,
) -> pd.DataFrame:
    """Measure the power at every combination of the settings in `grid`, of which tokens are last.

    ``deal(rng, draws, solo, tokens, *others)`` gives a setting's trials. Those by one hand, `solo`,
    have no other settings, and may be none. ``test(key, texts)`` tells which texts are detected,
    and in a second column, if any, which are located. `batch` is the number of texts that a test
    takes at once, and the number of cells in one.
    """
    draws, levels, lengths = whole_number(draws, "draws"), tails(confidence), grid["tokens"]
    shape, (most, cells) = [len(values) for values in grid.values()], batch
    texts = draws * (np.prod(shape, dtype=float) + len(lengths))
    check_limit(texts, MAX_PLANTED_TEXTS, "planted texts", "Lower draws, or try fewer settings.")
    check_limit(max(lengths), MAX_TOKENS, "tokens in a planted text", "Plant a shorter one.")
    # Drawing one text's drift takes as much room as 40 texts.
    check_memory((most + 40) * cells, "the planted texts", "Keep fewer words, or fewer units.")
    planted = [(tokens, *others) for *others, tokens in product(*grid.values())]
    solo = [(tokens,) for tokens in lengths] if false_alarms else []
    # The settings share a seed, which steadies their differences and lets them share their fits.
    # Each text has a seed of its own, so that it does not depend on the job that plants it.
    seed, by_key = int(np.random.default_rng(rng).integers(2**63)), defaultdict(list)
    for row, setting in enumerate(planted + solo):
        dealt = deal(np.random.default_rng(seed), draws, row >= len(planted), *setting)
        for draw, (key, plant) in enumerate(dealt):
            by_key[key].append((plant, (seed, row, draw + 1)))
    tasks = [(key, ts[i : i + most]) for key, ts in by_key.items() for i in range(0, len(ts), most)]
    outcomes = np.concatenate(mapped(partial(_tested, test), tasks, "Planting", progress, n_jobs))
    rows = np.array([row for _, trials in tasks for _, (_, row, _) in trials])
    tallies = pd.DataFrame(outcomes).groupby(rows).sum().reindex(range(len(planted) + len(lengths)))
    found = tallies[0].to_numpy()[: len(planted)]
    missed = draws - found
    columns = {  # The interval is Clopper and Pearson's.
        "power": found / draws,
        "lower": np.where(found, betaincinv(np.maximum(found, 1), missed + 1, levels[0]), 0.0),
        "upper": np.where(missed, betaincinv(found + 1, np.maximum(missed, 1), levels[1]), 1.0),
        "false_alarms": np.resize(tallies[0].to_numpy()[len(planted) :] / draws, len(planted)),
        "draws": draws,
    }
    if 1 in tallies:
        columns["located"] = tallies[1].to_numpy()[: len(planted)] / draws
    # Codes in the order given, so that .loc raises no warning of an unsorted index.
    values = [pd.Index(level, name=name, tupleize_cols=False) for name, level in grid.items()]
    index = pd.MultiIndex(values, list(np.indices(shape).reshape(len(shape), -1)), names=list(grid))
    return pd.DataFrame(columns, index if len(grid) > 1 else values[0])


def _tested(test: Callable[[Any, list[Ints]], Bools], key: Any, trials: Any) -> Bools:
    return test(key, [plant(np.random.default_rng(seed)) for plant, seed in trials])

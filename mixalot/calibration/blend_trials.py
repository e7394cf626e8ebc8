"""The power to see a second hand that is blended into a text."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd

from mixalot.calibration import detections
from mixalot.calibration.ceilings import blend_gains, ceiling
from mixalot.calibration.hands import Hand, Hands, as_hands, holding
from mixalot.calibration.planting import Source, Works, mixture
from mixalot.common.arguments import Seed, one_of, probability, rational
from mixalot.common.counts import Counts, Labels, Table, as_table, quoted
from mixalot.common.loops import mapped
from mixalot.core.arrays import Floats, Ints
from mixalot.models.profiles import Profile
from mixalot.models.share_tables import MODELS
from mixalot.models.shares import tails

_FEWEST_PAIRS = 20  # Of works; each pair needs its own profiles, and serves several draws.
_BATCH = 200


class _Plant(NamedTuple):
    setting: int
    share: float
    tokens: int


class _Task(NamedTuple):
    host: Source
    guest: Source
    profiles: Sequence[Profile]
    threshold: float
    plants: Sequence[_Plant]
    seed: int


def blend_power(
    references: Hands,
    *,
    share: float | Iterable[float] = 0.2,
    tokens: int | Iterable[int] | None = None,
    text: "Counts | None" = None,
    model: str = "fixed",
    threshold: float | None = None,
    draws: int = 200,
    confidence: float = 0.9,
    rng: Seed = None,
    progress: bool = True,
    n_jobs: int | None = None,
) -> pd.DataFrame:
    """Plant a second hand in the first hand's works, and count how often a blend detects it.

    Parameters
    ----------
    references : mapping
        Two hands: the host, then the guest. Counts give real passages, and the works that a text
        is planted from are left out of the profiles that score it. A `Profile` gives random
        draws, and scores them itself.
    share : float or list of float
        The guest's share of the tokens.
    tokens : int or list of int, optional
        The length of the planted texts; by default that of `text`, or of the host's median work.
        Only works that are long enough are planted from.
    text : Series or DataFrame, optional
        A text to plant in, in place of the host's works. It must not be among the references.
    model : {"fixed", "hierarchical"}
        The kind of `Profile` made from counts.
    threshold : float, optional
        The ``log10_gain`` that a detection must exceed. By default it is the `ceiling` of the
        host's other works, and at least zero; or 2 if the host is a profile.
    draws : int
        The number of texts planted at each setting.
    confidence : float
        The probability of the binomial interval from ``lower`` to ``upper``.
    rng : int or Generator, optional
        The source of randomness. With one seed, any `n_jobs` gives the same table.
    progress : bool
        Whether a long run shows a progress bar.
    n_jobs : int, optional
        The number of joblib workers.

    Returns
    -------
    DataFrame
        Indexed by ``share`` and ``tokens``: ``power``, ``lower``, ``upper``, ``draws``, and
        ``false_alarms``, the rate of detections in the host's solo passages of that length. With a
        `text`, that is one passage of each work, and NaN if none is long enough.

    Examples
    --------
    >>> hands = {"A": Profile.fixed([90, 10]), "B": Profile.fixed([10, 90])}
    >>> blend_power(hands, share=0.5, tokens=200, rng=0).loc[0.5, 200].round(3).to_dict()
    {'power': 1.0, 'lower': 0.985, 'upper': 1.0, 'false_alarms': 0.0, 'draws': 200.0}
    """
    one_of(model, "model", MODELS)
    table = None if text is None else as_table(text, "text")
    hands, words = as_hands(references, table)
    if len(hands) != 2:
        raise ValueError(f"references has {len(hands)} hands. Pass two: the host, then the guest.")
    host, guest = hands
    carrier = None if table is None else _carrier(table, words)
    shares = detections.settings(share, "share", probability)
    tokens = _usual_length(host, carrier) if tokens is None else tokens
    lengths = detections.settings(tokens, "tokens", detections.length)
    plants = [_Plant(i, *setting) for i, setting in enumerate(product([0, *shares], lengths))]
    draws, levels = detections.checked_draws(draws, len(plants)), tails(confidence)
    for hand in hands:
        hand.check_works(model)

    generator = np.random.default_rng(rng)
    by_pair = _pairings(host, guest, carrier, plants, len(lengths), draws, generator)
    thresholds = _thresholds(references, host, model, threshold, progress, n_jobs)
    hosts = {i: host.profile(model, i) for i in {pair[0] for pair in by_pair}}
    guests = {j: guest.profile(model, j) for j in {pair[1] for pair in by_pair}}
    batches = [
        (i, j, planned[start : start + _BATCH])
        for (i, j), planned in by_pair.items()
        for start in range(0, len(planned), _BATCH)
    ]
    seeds = detections.seeds(len(batches), generator)
    tasks = [
        _Task(
            carrier if i is None and carrier is not None else host.sources[i or 0],
            guest.sources[j or 0],
            (hosts[i], guests[j]),
            thresholds[i],
            batch,
            seed,
        )
        for (i, j, batch), seed in zip(batches, seeds, strict=True)
    ]
    detected = mapped(partial(_detect, words), tasks, "Planting", progress, n_jobs)
    setting = [plant.setting for task in tasks for plant in task.plants]
    found = np.bincount(setting, np.concatenate(detected), len(plants))
    planted = np.bincount(setting, minlength=len(plants))
    solo = (found / np.where(planted, planted, np.nan))[: len(lengths)]
    index = detections.grid(share=shares, tokens=lengths)
    false_alarms = np.tile(solo, len(shares))
    return detections.power_table(index, found[len(lengths) :], draws, false_alarms, levels)


def _carrier(text: Table, words: Labels) -> Ints:
    """The rows of the one text to plant in."""
    works = Works.written(text.aligned(words, len(words), "references"))
    if "work" in text.rows.names and len(works) > 1:
        raise ValueError(f"text holds {len(works)} works, where one is needed. Pick one with .loc.")
    return works.table.values


def _usual_length(host: Hand, carrier: Ints | None) -> int:
    if carrier is not None:
        return int(carrier.sum())
    if isinstance(host.given, Works):
        return int(np.median(host.given.totals.sum(axis=1)))
    raise ValueError("A profile has no length of its own. Pass tokens=, or a text to plant in.")


def _pairings(
    host: Hand,
    guest: Hand,
    carrier: Ints | None,
    plants: Sequence[_Plant],
    n_solo: int,
    draws: int,
    rng: np.random.Generator,
) -> dict[tuple[int | None, int | None], list[_Plant]]:
    """Deal the draws of every setting to pairs of works, where a host of None is the carrier.

    The settings share their pairs as far as lengths allow, which steadies their differences.
    """
    n_pairs = min(draws, max(_FEWEST_PAIRS, len(host.sources), len(guest.sources)))
    orders = [rng.random((n_pairs, len(hand.sources))) for hand in (host, guest)]
    by_pair: dict[tuple[int | None, int | None], list[_Plant]] = defaultdict(list)
    for plant in plants:
        part = round(plant.share * plant.tokens)
        if carrier is not None and plant.setting >= n_solo:
            _check_length("text", holding([carrier], plant.tokens - part), plant.tokens - part)
            hosts: Sequence[int | None] = [None] * n_pairs
        else:
            long_enough = holding(host.sources, plant.tokens - part)
            if carrier is not None and isinstance(host.given, Works):
                for i in long_enough.tolist():
                    by_pair[i, None].append(plant)
                continue
            _check_length(f"work of {quoted([host.name])}", long_enough, plant.tokens - part)
            hosts = _rounds(long_enough, orders[0])
        long_enough = holding(guest.sources, part)
        _check_length(f"work of {quoted([guest.name])}", long_enough, part)
        guests = _rounds(long_enough, orders[1])
        for draw in range(draws):
            by_pair[hosts[draw % n_pairs], guests[draw % n_pairs]].append(plant)
    return by_pair


def _rounds(works: Ints, keys: Floats) -> list[int]:
    """Give each pair one of `works`, in rounds that the rows of `keys` shuffle."""
    rounds = keys[: -(-len(keys) // len(works)), works].argsort(axis=1)
    return list(works[rounds.ravel()[: len(keys)]].tolist())


def _check_length(what: str, long_enough: Ints, tokens: int) -> None:
    if not len(long_enough):
        raise ValueError(
            f"No {what} has the {tokens:,} tokens needed. Lower tokens, or plant from a Profile."
        )


def _thresholds(
    references: Hands,
    host: Hand,
    model: str,
    threshold: float | None,
    progress: bool,
    n_jobs: int | None,
) -> dict[int | None, float]:
    """The gain to exceed in each of the host's works, and in a text that is none of them."""
    keys = [None, *range(len(host.sources))]
    if threshold is not None:
        return dict.fromkeys(keys, float(rational(threshold, "threshold")))
    if isinstance(host.given, Profile):
        return dict.fromkeys(keys, detections.DECISIVE)
    solo = ceiling(references, model=model, progress=progress, n_jobs=n_jobs).to_frame()
    gains = solo["log10_gain"].to_numpy().clip(min=0)
    # A work cannot be held to a ceiling that it set itself.
    return dict.fromkeys(keys, gains.max()) | {int(gains.argmax()): np.sort(gains)[-2]}


def _detect(words: Labels, task: _Task) -> Floats:
    rng = np.random.default_rng(task.seed)
    texts = [mixture(task.guest, task.host, share, n, rng) for _, share, n in task.plants]
    return (blend_gains(words, (task.profiles, np.array(texts))) > task.threshold).astype(float)

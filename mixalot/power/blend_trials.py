"""The power to see a second hand that is blended into a text."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from itertools import cycle, product
from typing import NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from mixalot.authorship.attribution import attribution_table
from mixalot.common.arguments import Seed, one_of, probability, rational
from mixalot.common.counts import Counts, Labels, as_table, quoted
from mixalot.common.loops import mapped
from mixalot.common.works import Works, one_work
from mixalot.core.arrays import Bools, Floats, Ints, log_domain
from mixalot.models.profiles import Profile
from mixalot.models.share_tables import MODELS
from mixalot.models.shares import tails
from mixalot.power import detections
from mixalot.power.ceilings import blend_gains, ceiling
from mixalot.power.hands import Hand, Hands, as_hands, holding
from mixalot.power.planting import Source, mixture, take_turns

_FEWEST_PAIRS = 20  # Of works; each pair needs its own profiles, and serves several draws.
_BATCH = 200
_TEN_TO_ONE = 1.0

_Statistic: TypeAlias = Callable[[Ints], Floats]


class _Plant(NamedTuple):
    setting: int
    share: float
    tokens: int


class _Task(NamedTuple):
    host: Source
    guest: Source
    statistic: _Statistic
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
    false_alarms: bool = True,
    draws: int = 200,
    confidence: float = 0.9,
    rng: Seed = None,
    progress: bool = True,
    n_jobs: int | None = None,
) -> pd.DataFrame:
    """Plant a second hand in the first hand's works, and count how often it is detected.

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
    model : {"fixed", "hierarchical", "calibrated"}
        The first two score a text by the ``log10_gain`` of a `blend` of such profiles. The last
        scores it by the log10 odds that `attribute` gives against the host alone.
    threshold : float, optional
        The score that a detection must exceed. By default it is the `ceiling` of the host's other
        works, and at least zero; 2 if the host is a profile; and 1 for the calibrated odds.
    false_alarms : bool
        False saves planting the solo texts, and leaves their column NaN.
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
    one_of(model, "model", (*MODELS, "calibrated"))
    table = None if text is None else as_table(text, "text")
    hands, words = as_hands(references, table)
    if len(hands) != 2:
        raise ValueError(f"references has {len(hands)} hands. Pass two: the host, then the guest.")
    host, guest = hands
    carrier = None if table is None else one_work(table.aligned(words, len(words), "references"))
    shares = detections.settings(share, "share", probability)
    tokens = _usual_length(host, carrier) if tokens is None else tokens
    lengths = detections.settings(tokens, "tokens", detections.length)
    draws = detections.checked_draws(draws, (1 + len(shares)) * len(lengths))
    levels = tails(confidence)
    detections.check_planted_cells(_BATCH, len(words))
    plants = [_Plant(i, *setting) for i, setting in enumerate(product([0, *shares], lengths))]
    for hand in hands:
        hand.check_works(model)

    generator = np.random.default_rng(rng)
    by_pair = _pairings(host, guest, carrier, plants, len(lengths), draws, generator)
    thresholds = _thresholds(references, host, model, threshold, progress, n_jobs)
    batches = [
        (i, j, planned[start : start + _BATCH])
        for (i, j), planned in by_pair.items()
        for start in range(0, len(planned), _BATCH)
    ]
    seeds = detections.seeds(len(batches), generator)
    hosts = [*host.sources] if carrier is None else [*host.sources, carrier]
    statistic = _statistics(host, guest, model, words)
    tasks = [
        _Task(hosts[i], guest.sources[j], statistic(i, j), thresholds[i], batch, seed)
        for (i, j, batch), seed in zip(batches, seeds, strict=True)
        if false_alarms or any(plant.setting >= len(lengths) for plant in batch)
    ]
    detected = mapped(_detect, tasks, "Planting", progress, n_jobs)
    setting = [plant.setting for task in tasks for plant in task.plants]
    found = np.bincount(setting, np.concatenate(detected), len(plants)).astype(np.int64)
    planted = np.bincount(setting, minlength=len(plants))
    solo = (found / np.where(planted, planted, np.nan))[: len(lengths)]
    index = detections.grid(share=shares, tokens=lengths)
    alarms = np.tile(solo, len(shares)) if false_alarms else np.nan
    return detections.power_table(index, found[len(lengths) :], draws, alarms, levels)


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
) -> dict[tuple[int, int], list[_Plant]]:
    """Deal the draws of every setting to pairs of works. The carrier follows the host's works.

    The settings share their pairs as far as lengths allow, which steadies their differences.
    """
    n_pairs = min(draws, max(_FEWEST_PAIRS, len(host.sources), len(guest.sources)))
    host_seed, guest_seed = detections.seeds(2, rng)

    def deal(sources: Sequence[Source], tokens: int, what: str, seed: int) -> Ints:
        if not len(works := holding(sources, tokens)):
            raise ValueError(
                f"{what} the {tokens:,} tokens needed. Lower tokens, or plant from a Profile."
            )
        return np.resize(works[take_turns(len(works), n_pairs, np.random.default_rng(seed))], draws)

    by_pair = defaultdict(list)
    for plant in plants:
        part = round(plant.share * plant.tokens)
        rest = plant.tokens - part
        if carrier is not None and plant.setting >= n_solo:
            hosts = len(host.sources) + deal([carrier], rest, "text does not have", host_seed)
        elif carrier is not None and isinstance(host.given, Works):
            hosts = holding(host.sources, rest)
        else:
            hosts = deal(host.sources, rest, f"No work of {quoted([host.name])} has", host_seed)
        guests = deal(guest.sources, part, f"No work of {quoted([guest.name])} has", guest_seed)
        for i, j in zip(hosts.tolist(), cycle(guests.tolist())):
            by_pair[i, j].append(plant)
    return by_pair


def _statistics(
    host: Hand, guest: Hand, model: str, words: Labels
) -> Callable[[int, int], _Statistic]:
    """Give, for each pair of works to leave out, the statistic that is held to the threshold."""
    if model != "calibrated":
        hosts, guests = (cache(partial(hand.profile, model)) for hand in (host, guest))
        return lambda i, j: partial(blend_gains, words, (hosts(i), guests(j)))
    first, second = host.given, guest.given
    if isinstance(first, Profile) or isinstance(second, Profile):
        raise TypeError(
            "model='calibrated' learns its scatter from works, so it takes counts and not "
            "profiles. Pass counts, or use model='fixed'."
        )
    return lambda i, j: partial(_log10_odds, [(first, i), (second, j)])


@log_domain
def _log10_odds(hands: Sequence[tuple[Works, int]], texts: Ints) -> Floats:
    """The calibrated odds against the first hand alone, with one work of each left out."""
    references = {hand: works.without(work) for hand, (works, work) in enumerate(hands)}
    table = attribution_table(texts, references, progress=False)
    alone, guest, joint = table.iloc[:, :3].to_numpy().T
    return np.asarray(np.log10(guest + joint) - np.log10(alone))


def _thresholds(
    references: Hands,
    host: Hand,
    model: str,
    threshold: float | None,
    progress: bool,
    n_jobs: int | None,
) -> Floats:
    """The statistic to exceed in each of the host's works, and in a text that is none of them."""
    if threshold is None and model == "calibrated":
        threshold = _TEN_TO_ONE
    elif threshold is None and isinstance(host.given, Profile):
        threshold = detections.DECISIVE
    if threshold is not None:
        return np.full(len(host.sources) + 1, float(rational(threshold, "threshold")))
    solo = ceiling(references, model=model, progress=progress, n_jobs=n_jobs).to_frame()
    gains = solo["log10_gain"].to_numpy().clip(min=0)
    thresholds = np.full(len(gains) + 1, gains.max())
    thresholds[gains.argmax()] = np.sort(gains)[-2]  # No work is held to a ceiling that it set.
    return thresholds


def _detect(task: _Task) -> Bools:
    rng = np.random.default_rng(task.seed)
    texts = [mixture(task.guest, task.host, share, n, rng) for _, share, n in task.plants]
    return task.statistic(np.array(texts)) > task.threshold

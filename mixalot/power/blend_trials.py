"""The power to see a second hand that is blended into a text."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from mixalot.authorship.attribution import attribution_table
from mixalot.common.arguments import Seed, one_of, probability, rational, whole_number
from mixalot.common.counts import Counts, Labels, as_table, checked_words, quoted
from mixalot.common.works import Works, one_work
from mixalot.core.arrays import Bools, Floats, Ints, log_domain
from mixalot.models.populations import PopulationLike
from mixalot.models.profiles import Profile
from mixalot.models.share_tables import MODELS
from mixalot.power.ceilings import blend_gains, ceiling
from mixalot.power.hands import Cast, Hand, Hands, as_hands
from mixalot.power.planting import Source, holding, mixture, passage, take_turns
from mixalot.power.runner import DECISIVE, TEN_TO_ONE, Trial, run, settings
from mixalot.power.verify_trials import against_author

_FEWEST_PAIRS = 20  # Of works; each pair needs its own fit, and serves several draws.
_BATCH = 200
_PROFILE_WORKS, _PROFILE_UNITS = 10, [2500] * 8  # The references that stand for a profile.


def blend_power(
    references: Hands,
    *,
    share: float | Iterable[float] = 0.2,
    tokens: int | Iterable[int] | None = None,
    text: "Counts | None" = None,
    population: PopulationLike = None,
    model: str = "calibrated",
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
        The host, then the guest. Counts give real passages, whose works are left out of the
        references that score them. A `Profile` gives draws. With no guest, each text has a new one
        from the population.
    share : float or list of float
        The guest's share of the tokens.
    tokens : int or list of int, optional
        The length of the planted texts; by default that of `text`, or of the host's median work.
    text : Series or DataFrame, optional
        A text to plant in, in place of the host's works. It must not be among the references.
    population : Population or str, optional
        As for `attribute`. Tokens then count the words that it knows.
    model : {"calibrated", "fixed", "hierarchical"}
        The default scores the log10 odds against the host alone, from `attribute`, or with no
        guest from `verify`. The others score the ``log10_gain`` of a `blend` of such profiles.
    threshold : float, optional
        The score that a detection must exceed: by default 1 for the odds. For a gain it is the
        `ceiling` of the host's other works and at least zero, or 2 if the host is a profile.
    false_alarms : bool
        False saves planting texts by the host alone, and leaves their column NaN.
    draws : int
        The number of texts planted at each setting.
    confidence : float
        The probability of the binomial interval from ``lower`` to ``upper``.
    rng : int or Generator, optional
        The source of randomness. With one seed, any `n_jobs` gives the same table.
    progress, n_jobs
        As for `ceiling`.

    Returns
    -------
    DataFrame
        Indexed by ``share`` and ``tokens``: ``power``, ``lower``, ``upper``, ``draws``, and
        ``false_alarms``, the rate of detections in the host alone (NaN if no work is long enough).

    Examples
    --------
    >>> hands = {"A": Profile.fixed([90, 10] * 20), "B": Profile.fixed([10, 90] * 20)}
    >>> blend_power(hands, share=0.5, tokens=1000, draws=20, rng=0)["power"].item()
    1.0
    """
    styled, rng = not one_of(model, "model", ("calibrated", *MODELS)), np.random.default_rng(rng)
    table = None if text is None else as_table(text, "text")
    hands, words = as_hands(references, table, fewest=1)
    host = hands[0]
    if len(hands) > 2:
        raise ValueError(f"references has {len(hands)} hands. Pass two: the host, then the guest.")
    if not styled and (population is not None or len(hands) < 2):
        raise ValueError(
            f"model={model!r} needs two hands, and has no use for a population. Leave model out."
        )
    if styled:
        if isinstance(host.given, Profile) and not host.given.rates.size:
            raise ValueError("The host's profile has no rates. Pass counts, or model='fixed'.")
        hands, words, table, _ = cast = Cast.of(hands, words, table, population)
    elif table:
        table = table.aligned(checked_words(words, "words"), len(words), "references")
    carrier = None if table is None else one_work(table)
    if tokens is None and carrier is None and isinstance(host.given, Profile):
        raise ValueError("A profile has no length of its own. Pass tokens=, or a text to plant in.")
    if tokens is None:
        works = hands[0].sources if carrier is None else [carrier]
        tokens = int(np.median([np.asarray(work).sum() for work in works]))
    shares, lengths = (
        settings(share, "share", probability),
        settings(tokens, "tokens", whole_number),
    )
    for hand in hands:
        hand.check_works(model)

    # The score to exceed in each of the host's works, and last in a text that is none of them.
    hands = [_with_works(hand, words, rng) for hand in hands] if styled else hands
    if threshold is None and (styled or isinstance(host.given, Profile)):
        threshold = TEN_TO_ONE if styled else DECISIVE
    if threshold is None:
        solos = ceiling(references, model=model, progress=progress, n_jobs=n_jobs).to_frame()
        gains = solos["log10_gain"].to_numpy().clip(min=0)
        thresholds = np.full(len(gains) + 1, gains.max())
        thresholds[gains.argmax()] = np.sort(gains)[-2]  # No work is held to a ceiling that it set.
    else:
        thresholds = np.full(len(hands[0].sources) + 1, float(rational(threshold, "threshold")))
    hosts = [*hands[0].sources] if carrier is None else [*hands[0].sources, carrier]
    guests = hands[1].sources if len(hands) > 1 else [cast.stranger]

    def deal(rng: np.random.Generator, draws: int, solo: bool, n: int, w: float = 0) -> list[Trial]:
        pairs = min(draws, max(_FEWEST_PAIRS, len(hosts), len(guests)))

        def works(sources: Sequence[Source], length: int, lack: str) -> list[int]:
            if not len(able := holding(sources, length)) and not solo:
                raise ValueError(f"{lack} the {length:,} tokens needed. Lower tokens.")
            turns = able[take_turns(len(able), pairs, rng)].tolist()
            return list(turns * -(-draws // pairs))[:draws]

        part = round(w * n)
        seconds = works(guests, part, f"No work of {quoted([hands[-1].name])} has")
        if carrier is None or solo:
            firsts = works(hands[0].sources, n - part, f"No work of {quoted([host.name])} has")
        else:
            firsts = [len(hosts) - 1] * len(works([carrier], n - part, "text does not have"))
        chosen = zip(firsts, seconds, strict=False)
        return [((i, j), partial(mixture, guests[j], hosts[i], w, n)) for i, j in chosen]

    test = partial(_detected, hands, words, model, population, thresholds)
    grid: dict[str, list[Any]] = {"share": shares, "tokens": lengths}
    batch = _BATCH, len(words)
    return run(grid, deal, test, batch, false_alarms, draws, confidence, rng, progress, n_jobs)


def _with_works(hand: Hand, words: Labels, rng: np.random.Generator) -> Hand:
    """Give a profile the references that the default model learns from."""
    if isinstance(hand.given, Works):
        return hand
    sources = [*hand.sources] * _PROFILE_WORKS
    works = [pd.DataFrame(passage(drawn, _PROFILE_UNITS, rng), columns=words) for drawn in sources]
    table = as_table(pd.concat(dict(enumerate(works)), names=["work", "unit"]), "a profile")
    return Hand(hand.name, Works(table), sources)


@log_domain
def _detected(
    hands: list[Hand],
    words: Labels,
    model: str,
    population: PopulationLike,
    thresholds: Floats,
    left_out: tuple[int, int],
    texts: list[Ints],
) -> Bools:
    rest = list(zip(hands, left_out, strict=False))
    if model in MODELS:
        scores = blend_gains(words, [hand.profile(model, i) for hand, i in rest], np.array(texts))
    else:
        known = [hand.given.without(i) for hand, i in rest if isinstance(hand.given, Works)]
        planted = pd.DataFrame(texts, columns=words)
        if len(known) == 1:
            scores = against_author(planted, known[0], population)
        else:
            given = dict(enumerate(known))
            table = attribution_table(planted, given, population=population, progress=False)
            scores = np.log10(table[[1, "joint", "other"]].sum(axis=1)) - np.log10(table[0])
    return np.asarray(scores > thresholds[left_out[0]])

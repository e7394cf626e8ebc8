"""The power to see a second hand that is blended into a text."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from mixalot.authorship.attribution import PRIOR_JOINT, PRIOR_OTHER
from mixalot.authorship.references import References
from mixalot.authorship.verdicts import Priors, Verdicts
from mixalot.common.arguments import Seed, one_of, probability, rational, whole_number
from mixalot.common.counts import Counts, Table, as_table, quoted
from mixalot.common.results import LN10
from mixalot.common.works import Works, distinct, one_work
from mixalot.core.arrays import Bools, Floats, Ints, log_domain
from mixalot.core.numerics.special import log_sum_exp
from mixalot.core.urn.source import Urn
from mixalot.models.populations import PopulationLike
from mixalot.models.profiles import Profile, check_explained
from mixalot.models.share_tables import PROFILE_KINDS, Scorer, check_spare_work
from mixalot.power.ceilings import ceiling
from mixalot.power.hands import Cast, Hand, Hands, as_planted, stranger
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
    text: Counts | None = None,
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
        references that score them. A `Profile` gives draws. With no guest, or by default with one
        whose profile has no rates, each text has a new one from the population.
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
        guest from `verify`. The others score the ``log10_gain`` of a `blend`, and are the kind of
        profile made from counts. A `Profile` keeps its own kind.
    threshold : float, optional
        The score that a detection must exceed: by default 1, for odds of ten to one. For a gain it
        is the `ceiling` of the host's other works and at least zero, or 2 if the host is a profile.
    false_alarms : bool
        False saves planting texts by the host alone, and leaves their column NaN.
    draws : int
        The number of texts planted at each setting.
    confidence : float
        The probability of the binomial interval from ``lower`` to ``upper``.
    rng : int or Generator, optional
        The source of randomness. With one seed, any `n_jobs` gives the same table.
    progress, n_jobs
        Whether a long run shows a progress bar, and the number of joblib's workers.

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
    styled = not one_of(model, "model", ("calibrated", *PROFILE_KINDS))
    rng = np.random.default_rng(rng)
    cast = Cast.of(references, None if text is None else as_table(text, "text"), fewest=1)
    _check_hands(cast.hands, model, population)
    drawn_host = isinstance(cast.hands[0].given, Profile)
    if styled:
        cast, style = cast.meet(population)
        cast = cast._replace(hands=[_with_works(hand, cast.lead, rng) for hand in cast.hands])
    hands, carrier = cast.hands, None if cast.text is None else one_work(cast.text)
    host, hosts = hands[0], [*hands[0].sources] if carrier is None else [*hands[0].sources, carrier]
    guests = hands[1].sources if len(hands) > 1 else [stranger(style)]
    if tokens is None and carrier is None and drawn_host:
        raise ValueError("A profile has no length of its own. Pass tokens=, or a text to plant in.")
    if tokens is None:
        sizes = [np.asarray(work).sum() for work in (hosts if carrier is None else [carrier])]
        tokens = int(np.median(sizes))
    grid: dict[str, list[Any]] = {"share": settings(share, "share", probability)}
    grid["tokens"] = settings(tokens, "tokens", whole_number)
    for hand in hands:
        if isinstance(hand.given, Works):
            check_spare_work(hand.given.table, model, ", or pass a Profile")

    # The score to exceed in each of the host's works, and last in a text that is none of them.
    if threshold is None and (styled or drawn_host):
        threshold = TEN_TO_ONE if styled else DECISIVE
    if threshold is None:
        solos = ceiling(references, model=model, progress=progress, n_jobs=n_jobs).to_frame()
        gains = solos["log10_gain"].to_numpy().clip(min=0)
        thresholds = np.full(len(gains) + 1, gains.max())
        thresholds[gains.argmax()] = np.sort(gains)[-2]  # No work is held to a ceiling that it set.
    else:
        thresholds = np.full(len(host.sources) + 1, float(rational(threshold, "threshold")))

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
            firsts = works(host.sources, n - part, f"No work of {quoted([host.name])} has")
        else:
            firsts = [len(hosts) - 1] * len(works([carrier], n - part, "text does not have"))
        chosen = zip(firsts, seconds, strict=False)
        return [((i, j), partial(mixture, guests[j], hosts[i], w, n)) for i, j in chosen]

    score = partial(_log10_odds, population) if styled else partial(_log10_gains, model)
    test, batch = partial(_detected, score, cast, thresholds), (_BATCH, len(cast.lead.columns))
    return run(grid, deal, test, batch, false_alarms, draws, confidence, rng, progress, n_jobs)


def _check_hands(hands: list[Hand], model: str, population: PopulationLike) -> None:
    host = hands[0].given
    if len(hands) > 2:
        raise ValueError(f"references has {len(hands)} hands. Pass two: the host, then the guest.")
    if model in PROFILE_KINDS and (population is not None or len(hands) < 2):
        raise ValueError(
            f"model={model!r} needs two hands, and has no use for a population. Leave model out."
        )
    if model not in PROFILE_KINDS and isinstance(host, Profile) and not host.rates.size:
        raise ValueError("The host's profile has no rates. Pass counts, or model='fixed'.")


def _with_works(hand: Hand, lead: Table, rng: np.random.Generator) -> Hand:
    """Give a hand the references that the default model learns from: distinct works, or draws."""
    if isinstance(hand.given, Works):
        return Hand.of(hand.name, distinct(hand.given))
    sources = [*hand.sources] * _PROFILE_WORKS
    units = np.vstack([passage(drawn, _PROFILE_UNITS, rng) for drawn in sources])
    works = pd.RangeIndex(_PROFILE_WORKS, name="work").repeat(len(_PROFILE_UNITS))
    return Hand(hand.name, Works(Table("a profile", units, works, lead.words)), sources)


@log_domain
def _detected(
    score: Callable[..., Floats],
    cast: Cast,
    thresholds: Floats,
    left_out: tuple[int, int],
    texts: list[Ints],
) -> Bools:
    """Test `texts` that were all planted from the works `left_out`: the host's, and the guest's."""
    hands = list(zip(cast.hands, left_out, strict=False))
    return np.asarray(
        score(hands, as_planted(np.array(texts), cast.lead)) > thresholds[left_out[0]]
    )


def _log10_gains(model: str, hands: list[tuple[Hand, int]], texts: Table) -> Floats:
    """The gain of a `blend` on each text."""
    urns = tuple(hand.urn(model, left_out) for hand, left_out in hands)
    check_explained(urns, texts.values.sum(axis=0), texts)
    table = Scorer(urns, Urn((1, 1), 1)).table(texts, np.arange(len(texts.rows)))
    return np.asarray(table["log10_gain"])


def _log10_odds(population: PopulationLike, hands: list[tuple[Hand, int]], texts: Table) -> Floats:
    """The odds against the host alone: those of `attribute`, or with no guest of `verify`."""
    tables = {
        hand.name: hand.given.only(np.arange(len(hand.given)) != left_out).table
        for hand, left_out in hands
        if isinstance(hand.given, Works)
    }
    if len(tables) == 1:
        return against_author(texts, next(iter(tables.values())), population)
    known = References.from_tables(tables, population, may_repeat=False)
    counts, odds = known.align(texts).values, np.full(len(texts.rows), np.nan)
    scored = np.flatnonzero(counts.any(axis=1))
    itself = known.holding(list(counts[scored, None]))
    for rows, candidates in known.batches(counts[scored].sum(axis=1), itself):
        verdicts = Verdicts(candidates, candidates.read(counts[scored[rows]]))
        logs = verdicts.logs(Priors(PRIOR_JOINT, PRIOR_OTHER))
        odds[scored[rows]] = log_sum_exp(logs[:, 1:]) - logs[:, 0]
    return np.asarray(odds / LN10)

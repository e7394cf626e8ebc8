"""The power to see a cut, where one source gives way to another."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import permutations
from typing import Any

import numpy as np
import pandas as pd

from mixalot.common.arguments import (
    Alpha,
    Seed,
    alpha_by_word,
    is_number,
    probability,
    rational,
    whole_number,
)
from mixalot.common.counts import Counts, Labels, as_table, quoted, row_labelled
from mixalot.common.works import Works
from mixalot.core.arrays import Bools, Ints
from mixalot.core.urn.source import Urn
from mixalot.models.populations import PopulationLike, resolved
from mixalot.models.segmentation import is_independent, segment
from mixalot.power.hands import Cast, Hand, Hands, stranger
from mixalot.power.planting import Drawn, Scattered, Source, holding, splice, stretched, take_turns
from mixalot.power.runner import DECISIVE, TEN_TO_ONE, Trial, run, settings

_BATCH, _UNLIKELY = 10, 1 / (1 + 10**TEN_TO_ONE)


def segment_power(
    units: Counts,
    references: Hands | None = None,
    *,
    after: Any = None,
    contrast: float | Iterable[float] = 1,
    tokens: int | Iterable[int] | None = None,
    population: PopulationLike = None,
    alpha: Alpha | None = None,
    max_segments: int | None = None,
    model: str = "overdispersed",
    threshold: float | None = None,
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
        The text in question, or the tokens in each unit, which are then labelled from 1.
    references : mapping, optional
        Hands that take turns to begin and to finish. Counts give runs of whole rows: those of a
        hand are one work in reading order, unless they have a ``work`` level. A `Profile` gives
        draws. With fewer than two hands, each text has new authors from the population. The
        default model takes a profile with no rates for one of those.
    after : label or list of labels, optional
        The unit that the cut follows; by default the one that best halves the tokens.
    contrast : float or list of float
        The share of the later tokens that the second hand writes, from 0 to 1.
    tokens : int or list of int, optional
        Stretch or shrink the units to this many tokens in all.
    alpha, max_segments, model
        As for `segment`.
    threshold : float, optional
        The ``log10_gain`` of `segment` that a detection must exceed. Without it, the default model
        must give ten to one against a single segment, and the independent model must pass 2.
    population, false_alarms, draws, confidence, rng, progress, n_jobs
        As for `blend_power`.

    Returns
    -------
    DataFrame
        Indexed by ``after``, ``contrast`` and ``tokens``, with the columns of `blend_power` and
        ``located``, the rate of detections whose best cut is within one unit of the planted one.

    Examples
    --------
    >>> table = segment_power([1000] * 20, population="english-novels", draws=10, rng=0)
    >>> table.index.tolist(), table["power"].item() > 0.5
    ([(10, 1.0, 20000)], True)
    """
    independent = is_independent(model, alpha, None if references is None else population)
    if max_segments is not None:  # With one segment, nothing could be detected.
        whole_number(max_segments, "max_segments", least=2)
    table = as_table(units, "units")
    text = table if np.ndim(units) == 2 else None  # type: ignore[arg-type]
    if references is not None or text:
        fewest = 2 if independent and references is not None else 0
        cast = Cast.of({} if references is None else references, text, fewest)
    elif population is not None:
        words = pd.Index(resolved(population).words, tupleize_cols=False)
        cast = Cast([], as_table(pd.Series(0, words), "the population"), None)
    else:
        raise ValueError("Lengths alone name no words. Pass counts, references or a Population.")
    strangers: list[Source] = []
    if not (independent and cast.hands):
        every_word, (cast, style) = cast.lead, cast.meet(population)
        if alpha is not None and not is_number(alpha):
            alpha = alpha_by_word(alpha, every_word).loc[cast.lead.columns]
        # Two new hands differ as much as the model expects the hands of one text to.
        amount = style.calibration.contrast, style.calibration.contrast_spread
        new = Drawn(style, style.rates, style.author + style.work, amount)
        strangers = [stranger(style) if cast.hands else new] * (2 - len(cast.hands))
    hands, words, text = cast.hands, cast.lead.columns, cast.text
    sizes, labels = (text.tokens, text.rows) if text else (table.values[0], table.columns)
    if not text and not isinstance(units, pd.Series):
        labels = pd.RangeIndex(1, len(sizes) + 1)
    if np.count_nonzero(sizes) < 2:
        raise ValueError(
            "A cut needs two or more units with listed words. Pass a row for each unit, or a list "
            "of their lengths in tokens, such as [500] * 20."
        )
    cuts, contrasts = _cuts(after, sizes, labels), settings(contrast, "contrast", probability)
    lengths = settings(int(sizes.sum()) if tokens is None else tokens, "tokens", whole_number)
    unit = min(lengths) / np.count_nonzero(sizes)
    stocks = [*(_sources(hand, unit) for hand in hands), *([new] for new in strangers)]

    def deal(
        rng: np.random.Generator, draws: int, solo: bool, n: int, label: Any = None, w: float = 0
    ) -> list[Trial]:
        shape, cut = stretched(sizes, n), 1 if solo else cuts[label]
        later = int(shape[cut:].sum())
        firsts = [holding(stock, n - later if w == 1 else n) for stock in stocks]
        seconds = [holding(stock, later if w else 0) for stock in stocks]
        every = permutations(range(len(stocks)), 2)
        pairs = [(a, b) for a, b in every if len(firsts[a]) and len(seconds[b])]
        if not pairs and not solo:
            raise ValueError(
                f"No two hands have works long enough to plant {n:,} tokens with a cut after "
                f"{quoted([label])} and contrast {w:g}. Lower tokens, or leave references out."
            )
        chosen = [
            (stocks[a][rng.choice(firsts[a])], stocks[b][rng.choice(seconds[b])])
            for a, b in (pairs[i] for i in take_turns(len(pairs), draws, rng))
        ]
        return [(cut, partial(splice, *works, cut, w, shape)) for works in chosen]

    threshold = DECISIVE if threshold is None and independent else threshold
    bound = None if threshold is None else float(rational(threshold, "threshold"))
    options = {"alpha": alpha, "max_segments": max_segments, "model": model}
    options["population"] = None if independent else population
    grid = {"after": list(cuts), "contrast": contrasts, "tokens": lengths}
    test, batch = partial(_detected, words, options, bound), (_BATCH, len(sizes) * len(words))
    return run(grid, deal, test, batch, false_alarms, draws, confidence, rng, progress, n_jobs)


def _cuts(after: Any, sizes: Ints, labels: Labels) -> dict[Any, int]:
    """The number of units before each cut, by the label of the last of them."""

    def position(label: Any, name: str) -> int:
        if (cut := row_labelled(label, labels, name) + 1) == len(labels):
            raise ValueError(f"{name}={label!r} is the last unit. Pass one that a cut can follow.")
        return cut

    if after is None:
        cuts = [1 + int(np.abs(sizes.cumsum()[:-1] - sizes.sum() / 2).argmin())]
    else:  # A tuple is one label of an index with several levels.
        single = isinstance(after, tuple) and labels.nlevels > 1
        cuts = settings([after] if single else after, "after", position)
    return {labels[cut - 1]: cut for cut in cuts}


def _sources(hand: Hand, unit: float) -> Sequence[Source]:
    """What a hand's units of about `unit` tokens are planted from."""
    if not isinstance(hand.given, Works):
        (urn,) = hand.sources
        scatters = isinstance(urn, Urn) and hand.given.kind == "hierarchical"
        return [Scattered(urn) if scatters else urn]  # type: ignore[arg-type]
    table = hand.given.table
    if (row := np.median(table.tokens)) > 2 * unit:
        raise ValueError(
            f"The rows of {table.name} (about {row:,.0f} tokens) are too long to plant units of "
            f"{unit:,.0f}. Count it in smaller units, or pass a Profile."
        )
    return hand.sources if "work" in table.rows.names else [table.values]


def _detected(
    words: Labels, options: Mapping[str, Any], threshold: float | None, cut: int, texts: list[Ints]
) -> Bools:
    """For each text, whether it is divided, and whether that is at the planted `cut`."""
    outcomes = np.zeros((len(texts), 2), dtype=bool)
    for i, units in enumerate(texts):
        found = segment(pd.DataFrame(units, columns=words, copy=False), **options, progress=False)
        if found.n_segments[1] < _UNLIKELY if threshold is None else found.log10_gain > threshold:
            start, stop = sorted([cut, int(found.boundaries(2).argmax()) + 1])
            outcomes[i] = True, units[start:stop].any(axis=1).sum() <= 1
    return outcomes

"""The power of `verify` to reject another author's passages."""

from collections import defaultdict
from collections.abc import Iterable
from functools import partial

import numpy as np
import pandas as pd

from mixalot.authorship.left_out import Author, pooled
from mixalot.authorship.references import References
from mixalot.authorship.verification import log_factors, one_author
from mixalot.common.arguments import Seed, probability, rational, whole_number
from mixalot.common.counts import Counts, Table
from mixalot.common.results import LN10
from mixalot.common.works import Works, distinct
from mixalot.core.arrays import Bools, Floats, Ints
from mixalot.models.populations import Meeting, PopulationLike
from mixalot.models.profiles import Profile
from mixalot.power.hands import Cast, as_planted, stranger
from mixalot.power.planting import holding, passage, stretched, take_turns
from mixalot.power.runner import Trial, run, settings

_BATCH = 500
_MOST_UNITS = 8  # Of a passage; finer ones cost more and change little.
# False alarms come from this many of the author's works. Each fit leaves out about an eighth.
_SOLO_WORKS, _SOLO_FOLDS = 20, 8


def verify_power(
    references: Counts,
    outsiders: Counts | Profile | None = None,
    *,
    tokens: int | Iterable[int],
    population: PopulationLike = None,
    level: float | None = None,
    threshold: float | None = None,
    false_alarms: bool = True,
    draws: int = 200,
    confidence: float = 0.9,
    rng: Seed = None,
    progress: bool = True,
    n_jobs: int | None = None,
) -> pd.DataFrame:
    """Count how often `verify` rejects passages by other authors.

    Parameters
    ----------
    references : DataFrame or array
        The counts of the author's works, as for `verify`.
    outsiders : DataFrame, array or Profile, optional
        Works by others, to take passages from. By default, or for a profile with no rates, each
        passage has a new author of the population.
    tokens : int or list of int
        The length of the passages.
    level : float, optional
        The p-value below which a passage is rejected, 0.05 by default.
    threshold : float, optional
        Reject by the Bayes factor instead: where its log10 against the author is above this.
    population, false_alarms, draws, confidence, rng, progress, n_jobs
        As for `blend_power`.

    Returns
    -------
    DataFrame
        Indexed by ``tokens``, with the columns of `blend_power`. False alarms are passages of the
        author's own works, left out, and are NaN if too few works would remain.

    Examples
    --------
    >>> works = np.random.default_rng(0).multinomial(500, [0.1] * 10, size=8)
    >>> verify_power(works, [[95] * 5 + [5] * 5], tokens=200, rng=0)["power"].item()
    1.0
    """
    if threshold is None:
        bound = probability(0.05 if level is None else level, "level")
    elif level is None:
        bound = float(rational(threshold, "threshold"))
    else:
        raise ValueError("level is for the p-value, and threshold for the Bayes factor. Pass one.")
    if isinstance(references, Profile):
        raise TypeError("verify learns from works, so references must be counts, not a profile.")
    given: dict[str, Counts | Profile] = {"references": one_author(references)}
    given |= {} if outsiders is None else {"outsiders": outsiders}
    cast, style = Cast.of(given, fewest=1, label="{}").meet(population)
    tables = [hand.given for hand in cast.hands if isinstance(hand.given, Works)]
    own, fewest = distinct(tables[0]), 2 if threshold is None else 1
    if len(own) < fewest:
        raise ValueError("references needs two works for a p-value. Add some, or pass threshold=.")
    others = cast.hands[1].sources if len(cast.hands) > 1 else [stranger(style)]
    lengths, rng = settings(tokens, "tokens", whole_number), np.random.default_rng(rng)
    if not len(holding(others, max(lengths))):
        raise ValueError(f"No work in outsiders has {max(lengths):,} tokens. Lower tokens.")
    # The longest work is always tried, since it can give a passage at the most lengths.
    longest, size = own.totals.sum(axis=1).argmax(), -(-len(own) // _SOLO_FOLDS)
    tried = np.r_[longest, rng.permutation(np.delete(np.arange(len(own)), longest))].tolist()
    tried = tried[: max(_SOLO_WORKS // size, 1) * size] if len(own) > fewest else []
    solos = [(tuple(tried[i - i % size :][:size]), own[work]) for i, work in enumerate(tried)]
    row = np.median(tables[-1].table.tokens)

    def deal(rng: np.random.Generator, draws: int, solo: bool, n: int) -> list[Trial]:
        sizes = stretched(np.ones(int(np.clip(n // row, 1, _MOST_UNITS)), dtype=np.int64), n)
        stock = solos if solo else [((), work) for work in others]
        able = holding([work for _, work in stock], n)
        chosen = [stock[i] for i in able[take_turns(len(able), draws, rng)]]
        return [(left_out, partial(passage, work, sizes)) for left_out, work in chosen]

    test = partial(_rejected, own, population, threshold is None, bound)
    grid, batch = {"tokens": lengths}, (_BATCH, _MOST_UNITS * len(cast.lead.columns))
    return run(grid, deal, test, batch, false_alarms, draws, confidence, rng, progress, n_jobs)


def against_author(texts: Table, references: Table, population: PopulationLike) -> Floats:
    """The log10 Bayes factor that `verify` gives against the author, for each of `texts`."""
    known = References.from_tables({0: references}, population, texts, may_repeat=False)
    return -log_factors(known, known.align(texts).values) / LN10


def _rejected(
    own: Works,
    population: PopulationLike,
    by_pvalue: bool,
    bound: float,
    left_out: tuple[int, ...],
    texts: list[Ints],
) -> Bools:
    rest = own.only(~np.isin(np.arange(len(own)), left_out))
    if not by_pvalue:
        totals = as_planted(np.array([text.sum(axis=0) for text in texts]), own.table)
        return against_author(totals, rest.table, population) > bound
    prior = Meeting.of(population, rest.table, rest.totals.sum(axis=0).clip(min=1)).prior
    author = Author(list(rest), prior)
    folds, by_shape = list(author.folds()), defaultdict(list)
    for i, text in enumerate(texts):
        by_shape[tuple(text.sum(axis=1))].append(i)
    pvalues = np.empty(len(texts))
    for sizes, rows in by_shape.items():
        planted = np.array([texts[i] for i in rows])
        found = [each for fold in folds for each in author.compare(fold, planted, np.array(sizes))]
        pvalues[rows] = pooled(found).pvalues()
    return pvalues < bound

"""How often attribution is right on the user's own references, and whether it is rightly sure."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd

from mixalot.authorship.attribution import rivals
from mixalot.authorship.references import References, hand_index
from mixalot.common.arguments import one_of, whole_number
from mixalot.common.counts import Counts, quoted
from mixalot.common.loops import mapped
from mixalot.common.results import Result, counted
from mixalot.core.arrays import Bools, Floats, Ints, log_domain
from mixalot.core.numerics.special import log_sum_exp, normalised
from mixalot.core.style.held_out import LENGTHS, cost
from mixalot.core.style.learning import passages
from mixalot.models.populations import PopulationLike
from mixalot.plots.canvas import Axes
from mixalot.plots.checks import accuracy_curve

_PASSAGES_A_WORK = 5
_LEEWAY = 1.5  # A passage stands for a length if it is within this factor of it.
_BANDS = (0, 0.6, 0.8, 0.9, 0.99, 1)


class CrossValidation(Result):
    """Texts of known authorship, each attributed without its own work.

    `accuracy`, `confusion` and `cllr` are those of whole works. `at` gives them for a length.

    Attributes
    ----------
    hands : tuple
        The candidates.
    population : str
        The population and the number of words that the answers rest on.
    """

    hands: tuple[Hashable, ...]
    population: str
    _texts: pd.DataFrame  # The length, hand, work and tokens of each.
    _logs: Floats  # Text by hand.

    def at(self, length: float) -> Self:
        """Keep the trials at one of the lengths in `to_frame`."""
        one_of(length, "length", self._lengths)
        kept = (self._texts["length"] == length).to_numpy()
        return replace(self, _texts=self._texts[kept], _logs=self._logs[kept])

    @property
    @log_domain
    def trials(self) -> pd.DataFrame:
        """A row per text: its source, the ``best`` hand, its ``probability``, if ``right``."""
        hands, truth, best = hand_index(self.hands), self._texts["hand"], self._logs.argmax(axis=1)
        sure = normalised(self._logs).max(axis=1)
        found = {"best": hands[best], "probability": sure, "right": truth == best}
        return self._texts.assign(hand=hands[truth], **found)

    @property
    def accuracy(self) -> float:
        """The share of the texts whose likeliest hand is the true one."""
        return float(self._longest.trials["right"].mean())

    @property
    def confusion(self) -> pd.DataFrame:
        """The number of each hand's texts, a row each, that went to each hand."""
        longest, hands = self._longest, hand_index(self.hands)
        table = np.zeros((len(hands),) * 2, dtype=int)
        np.add.at(table, (longest._texts["hand"].to_numpy(), longest._logs.argmax(axis=1)), 1)
        return pd.DataFrame(table, hands, hands.rename("best"))

    @property
    @log_domain
    def cllr(self) -> float:
        """The cost of the factors for each hand against the rest: 0 is perfect, 1 says nothing."""
        logs, hands = self._longest._logs, np.arange(len(self.hands))
        rest = np.column_stack([log_sum_exp(np.delete(logs, hand, axis=1)) for hand in hands])
        truth = self._longest._texts["hand"].to_numpy()[:, None] == hands
        return cost(logs - rest + np.log(len(hands) - 1), truth)

    @property
    def reliability(self) -> pd.DataFrame:
        """By band of probability, over all lengths: the mean ``stated``, and the ``accuracy``."""
        trials = self.trials
        return _scored(trials, pd.cut(trials["probability"].clip(upper=1), _BANDS))

    def summary(self) -> str:
        """Give the accuracy at each length, and the works that went astray."""
        frame, trials = self.to_frame(), self._longest.trials
        lines = [f"Cross-validation among {len(self.hands)} hands, under {self.population}"]
        lines += [
            f"  {_named(length):>13}: {accuracy:.0%} of {texts:,} right, {stated:.0%} expected; "
            f"Cllr {cllr:.2f}"
            for length, texts, _, stated, accuracy, cllr in frame.itertuples()
        ]
        if wrong := list(trials.loc[~trials["right"], ["hand", "work"]].itertuples(False, None)):
            lines.append(f"Given to another hand: {quoted(dict.fromkeys(wrong), 4)}")
        if untried := [hand for hand in self.hands if hand not in set(trials["hand"])]:
            lines.append(f"Rivals only, for want of a work to leave out: {quoted(untried)}")
        if self._lengths == [np.inf]:
            lines.append("To try shorter texts, count the works in units, as with size=500.")
        return "\n".join(lines)

    def to_frame(self) -> pd.DataFrame:
        """Give the ``texts``, ``works``, mean ``stated`` probability, ``accuracy`` and ``cllr``.

        Each row is a length in tokens, and infinity is a whole work.
        """
        costs = [self.at(length).cllr for length in self._lengths]
        return _scored(self.trials, "length").assign(cllr=costs)

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the accuracy at each length, beside what the stated probabilities promise."""
        return accuracy_curve(self.to_frame().rename(index=_named), 1 / len(self.hands), ax)

    @property
    def _lengths(self) -> list[float]:
        return sorted(set(self._texts["length"]))

    @property
    def _longest(self) -> Self:
        return self.at(self._lengths[-1])


def cross_validate(
    references: Mapping[Any, Counts],
    *,
    population: PopulationLike = None,
    lengths: Iterable[int] | None = None,
    folds: int = 10,
    progress: bool = True,
    n_jobs: int | None = None,
) -> CrossValidation:
    """Attribute each reference work, and passages of it, with that whole work left out.

    The probabilities are those of ``attribute(..., prior_joint=0, prior_other=0)``.

    Parameters
    ----------
    references, population
        As for `attribute`. A hand with one work stays in as a rival, and is not tried.
    lengths : list of int, optional
        The lengths to try beside whole works, in tokens of the listed words: by default those of
        500, 1,500, 4,000 and 12,000 that the units allow. A passage is a run of whole units, and
        each work gives up to five.
    folds : int
        The works are dealt into this many lots, and each lot is left out in turn.
    progress, n_jobs
        Whether a long run shows a progress bar, and the number of joblib's workers.

    Examples
    --------
    >>> references = {"A": [[62, 20, 18], [58, 21, 21]], "B": [[21, 59, 20], [19, 62, 19]]}
    >>> cross_validate(references).confusion.to_numpy().tolist()
    [[2, 0], [0, 2]]
    """
    known, folds = rivals(references, population), whole_number(folds, "folds", least=2)
    if lengths is not None and not np.iterable(lengths):
        raise ValueError(f"lengths={lengths!r} must be a list, such as [500, 2000].")
    asked = [] if lengths is None else [whole_number(length, "lengths") for length in lengths]
    tried = np.flatnonzero(np.bincount(known.hand)[known.hand] > 1)
    if not len(tried):
        raise ValueError(
            "No hand has two works, so none can be left out. Give each work a row, or an index "
            "level named 'work'. Units with no such level are the parts of one work."
        )
    texts = [
        (length, work, text)
        for length in (LENGTHS if lengths is None else [*sorted(set(asked)), np.inf])
        for work in tried
        if np.isinf(length) or len(known.works[work]) > 1
        for text in _sample(known.works[work], length)
    ]
    length, works, counts = map(np.array, zip(*texts, strict=True))
    if missing := [n for n in asked if n not in length]:
        raise ValueError(
            f"No run of units has about {counted(missing[0], 'token')}. Count the works in units "
            "no longer than that, with size=, or choose other lengths."
        )
    # Each hand's works are consecutive, so no lot has them all.
    lot = np.full(len(known.works), -1)
    lot[tried] = np.arange(len(tried)) % folds
    tasks = [(lot == i, counts[lot[works] == i]) for i in range(lot.max() + 1)]
    logs = np.empty((len(texts), len(known.hands)))
    found = mapped(partial(_left_out, known), tasks, "Works left out", progress, n_jobs)
    logs[lot[works].argsort(kind="stable")] = np.vstack(found)
    names, tokens = [known.names[work] for work in works], counts.sum(axis=1).astype(int)
    about = {"length": length, "hand": known.hand[works], "work": names, "tokens": tokens}
    return CrossValidation(known.hands, known.meeting.note, pd.DataFrame(about), logs)


def _sample(rows: Ints, length: float) -> Floats:
    """A few passages of about `length` tokens, spread over a work."""
    cut = passages(rows, max(round(rows.sum() / length), 1))
    if np.isfinite(length):
        cut = cut[np.abs(np.log(cut.sum(axis=1) / length)) <= np.log(_LEEWAY)]
    number = min(len(cut), _PASSAGES_A_WORK)
    return cut[[(2 * i + 1) * len(cut) // (2 * number) for i in range(number)]]


@log_domain
def _left_out(known: References, works: Bools, texts: Floats) -> Floats:
    """Each text's log likelihood under each hand, learnt without the marked `works`."""
    logs = np.empty((len(texts), len(known.hands)))
    for rows, candidates in known.batches(texts.sum(axis=1), np.tile(works, (len(texts), 1))):
        logs[rows] = candidates.alone(candidates.read(texts[rows], most_pairs=0))[0]
    return logs


def _scored(trials: pd.DataFrame, by: Any) -> pd.DataFrame:
    sources = trials.groupby(["hand", "work"], sort=False, dropna=False).ngroup()
    return (
        trials.assign(source=sources)
        .groupby(by, observed=True)
        .agg(
            texts=("right", "size"),
            works=("source", "nunique"),
            stated=("probability", "mean"),
            accuracy=("right", "mean"),
        )
    )


def _named(length: float) -> str:
    return "whole works" if np.isinf(length) else f"{length:,.0f} tokens"

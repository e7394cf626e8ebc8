"""Sources in sequence: how many there are, and where one gives way to the next."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np
import pandas as pd
from gmpy2 import mpq

from mixalot.common.arguments import Alpha, Number, one_of, rational, used_prior, whole_number
from mixalot.common.counts import Counts, as_table, quoted
from mixalot.common.loops import tracked
from mixalot.common.results import counted
from mixalot.core.arrays import Bools, log_domain
from mixalot.core.numerics.special import normalised
from mixalot.core.style.cuts import CutScores, log_evidence_by_number, needs_room, number_prior
from mixalot.core.style.learning import sequence_of
from mixalot.core.sums.changepoints import MAX_SEGMENTS, Changepoints, Scores, check_size
from mixalot.core.urn.segments import UrnScores
from mixalot.models.populations import Meeting, PopulationLike
from mixalot.models.segment_results import PRESSED, Segmentation

MODELS = ("overdispersed", "independent")
_USUAL_MOST, _WIDE = 6, 24
_MOST_UNASKED = 48  # The default model doubles its room up to this. The summary says if it binds.

type NumberPrior = Sequence[Number] | Mapping[int, Number] | pd.Series | None


@log_domain
def segment(
    units: Counts,
    *,
    population: PopulationLike = None,
    alpha: Alpha | None = None,
    max_segments: int | None = None,
    min_length: int = 1,
    model: str = "overdispersed",
    prior: NumberPrior = None,
    progress: bool = True,
) -> Segmentation:
    r"""Find how many sources lie end to end in a text, by summing over every placement of cuts.

    Parameters
    ----------
    units : DataFrame, array or sparse matrix
        The counts, a row for each unit in reading order. Words that never occur are dropped.
    population : Population or str, optional
        As for `attribute`. It belongs to the default model.
    alpha : number, "1/k", or one number a word
        The Dirichlet prior on each segment's rates, 1/2 by default. It belongs to
        ``model="independent"``.
    max_segments : int, optional
        The largest number of segments. The default model makes room for as many as the text
        needs, and the independent one for 6. Numbers that the units cannot fill are left out.
    min_length : int
        The fewest units in a segment. The default model counts only those that hold a token.
    model : {"overdispersed", "independent"}
        The default is the style model, in which rates scatter and drift within a source.
        ``"independent"``, the paper's model, draws a segment's tokens independently. It has an
        exact evidence, but takes ordinary scatter between units for a change of source.
    prior : sequence or mapping, optional
        Weights for 1 to `max_segments` segments, or a mapping from some of those numbers to
        their weights. They need not sum to one. The default model puts one half on a single
        source and less on each further one. The independent model's prior is uniform.
    progress : bool
        Whether a long sum shows a progress bar.

    Notes
    -----
    Under the independent model, with :math:`Z(i, j)` the evidence that units :math:`i + 1` to
    :math:`j` have one source,

    .. math:: Z_g = \binom{n - 1}{g - 1}^{-1} \sum_{0 = c_0 < \dots < c_g = n}
        \prod_{s = 1}^{g} Z(c_{s - 1}, c_s)

    Examples
    --------
    >>> s = segment([[9, 1], [8, 2], [1, 9]], alpha=1, model="independent")
    >>> s.n_segments.round(3).tolist()
    [0.001, 0.533, 0.466]
    >>> int(s.boundaries().idxmax())  # The cut falls after the row labelled 1.
    1
    """
    independent = is_independent(model, alpha, population)
    min_length = whole_number(min_length, "min_length")
    table = as_table(units, "units")
    table.refuse_if_empty("there is nothing to segment")
    most = _USUAL_MOST if max_segments is None else whole_number(max_segments, "max_segments")
    if max_segments is None and isinstance(prior, Mapping | pd.Series):
        most = max([most, *(g for g in range(MAX_SEGMENTS + 1) if g in prior)])
    elif max_segments is None and np.ndim(prior) == 1:  # type: ignore[arg-type]
        most = max(len(prior), 1)  # type: ignore[arg-type]
    if independent:
        urn, table = used_prior(0.5 if alpha is None else alpha, table)
        usable = np.ones(len(table.rows), dtype=bool)
        check_size(len(usable), min(most, len(usable)))
        sums = _sums(UrnScores(table.matrix, urn), usable, most, min_length, progress)
        return Segmentation(
            model, "", table, sums, sums.log_weights, _number_prior(prior, most, sums.most)
        )

    check_size(len(table.rows), min(most, len(table.rows)))
    meeting = Meeting.of(population, table, alone=True)
    table = meeting.take(table)
    usable = table.tokens > 0
    scores = CutScores(sequence_of(meeting.prior, table.values[usable]), usable)
    summed = partial(_sums, scores, usable, min_length=min_length, progress=progress)
    sums = summed(most)
    if prior is not None:
        masses = _number_prior(prior, most, sums.most)
        room = max(g for g, mass in enumerate(masses, 1) if mass)
        logs = log_evidence_by_number(scores, sums, room)
        return Segmentation(model, meeting.note, table, sums, logs, masses)
    logs = log_evidence_by_number(scores, sums)
    while max_segments is None and sums.most == most < _MOST_UNASKED:
        chances = normalised(logs + np.log(number_prior(most)))
        seems_whole = most == _USUAL_MOST and chances[0] > 0.5
        if chances[-1] > PRESSED:
            sums = summed(most := 2 * most)
        elif seems_whole and needs_room(scores, wide := summed(_WIDE), logs):
            sums, most = wide, _WIDE
        else:
            break
        logs = log_evidence_by_number(scores, sums)
    masses = tuple(map(mpq, number_prior(sums.most)))
    return Segmentation(model, meeting.note, table, sums, logs, masses)


def is_independent(model: str, alpha: Alpha | None, population: PopulationLike) -> bool:
    """Tell the paper's model from the default, and refuse an argument of the other one."""
    independent = bool(one_of(model, "model", MODELS))
    if independent and population is not None:
        raise ValueError("population belongs to the default model. Leave out it or model.")
    if not independent and alpha is not None:
        raise ValueError(
            "alpha belongs to model='independent', and the default model has no use for it. "
            "Leave it out, or pass that model too."
        )
    return independent


def _sums(
    scores: Scores, usable: Bools, most: int, min_length: int, progress: bool
) -> Changepoints:
    """Set up the sums over at most `most` segments of the `usable` units."""
    units = int(usable.sum())
    if units < min_length:
        raise ValueError(
            f"min_length={min_length} is more than the text's {counted(units, 'unit')}. "
            "Lower it, or cut the text into smaller units."
        )
    track = partial(tracked, what="Summing over cuts", progress=progress and len(usable) > 500)
    return Changepoints(scores, usable, min(most, units // min_length), min_length, track)


def _number_prior(prior: NumberPrior, max_segments: int, most: int) -> tuple[mpq, ...]:
    """Read the prior on the number of segments, given that there are at most `most`."""
    if prior is None:
        return (mpq(1, most),) * most
    if isinstance(prior, Mapping | pd.Series):
        given = dict(prior.items())
    elif np.ndim(prior) == 1 and len(prior) == max_segments:  # type: ignore[arg-type]
        given = dict(enumerate(prior, start=1))
    else:
        raise ValueError(
            f"prior must hold a weight for each number from 1 to max_segments={max_segments}, "
            "or map numbers of segments to weights, as in {1: 0.9, 2: 0.1}."
        )
    if strays := [g for g in given if g not in range(1, max_segments + 1)]:
        raise ValueError(
            f"prior gives a weight to {quoted(strays)} segments. Keep to the numbers from 1 to "
            f"max_segments={max_segments}."
        )
    weights = {g: rational(weight, f"prior[{g}]") for g, weight in given.items()}
    feasible = [weights.get(g, mpq(0)) for g in range(1, most + 1)]
    if any(weight < 0 for weight in weights.values()) or not any(feasible):
        raise ValueError(
            f"prior needs weights of zero or more, and a positive one for some number from 1 to "
            f"{most}, the most segments that these units allow."
        )
    total = sum(feasible)
    return tuple(weight / total for weight in feasible)

"""Sources in sequence: how many there are, and where one gives way to the next."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from gmpy2 import mpq

from mixalot.common.arguments import Alpha, Number, one_of, rational, whole_number
from mixalot.common.counts import Counts, as_table, quoted
from mixalot.common.loops import tracked
from mixalot.common.priors import used_prior
from mixalot.common.results import counted
from mixalot.core.scatter import Scatter
from mixalot.core.scatter_segments import ScatterScores
from mixalot.core.sums.changepoints import Changepoints, check_size
from mixalot.core.urn.segments import Matrix, UrnScores
from mixalot.core.urn.source import Urn
from mixalot.models.segment_results import Segmentation

MODELS = ("overdispersed", "independent")

NumberPrior: TypeAlias = "Sequence[Number] | Mapping[int, Number] | pd.Series[Any] | None"


def segment(
    units: Counts,
    *,
    alpha: Alpha = 0.5,
    max_segments: int = 6,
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
    alpha : number, "1/k", or one number a word
        The Dirichlet prior on each segment's rates under ``model="independent"``. The default
        model has no use for it: its prior is centred on the text's own rates.
    max_segments : int
        The largest number of segments. Numbers that the units cannot fill are left out.
    min_length : int
        The fewest units in a segment. The default model counts only those that hold a token.
    model : {"overdispersed", "independent"}
        The default lets the rates scatter and drift within a source, and gives a quasi-evidence.
        ``"independent"`` draws a segment's tokens independently. It has an exact evidence, but
        takes ordinary scatter between units for a change of source.
    prior : sequence or mapping, optional
        Weights for 1 to `max_segments` segments, or a mapping from some of those numbers to
        their weights. They need not sum to one. Uniform by default.
    progress : bool
        Whether a long sum shows a progress bar.

    Notes
    -----
    With :math:`Z(i, j)` the evidence that units :math:`i + 1` to :math:`j` have one source,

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
    one_of(model, "model", MODELS)
    max_segments = whole_number(max_segments, "max_segments")
    min_length = whole_number(min_length, "min_length")
    table = as_table(units, "units")
    table.refuse_if_empty("there is nothing to segment")
    urn, table = used_prior(alpha, table)
    sums = changepoints(table.matrix, urn, model, max_segments, min_length, progress)
    return Segmentation(model, table, sums, _number_prior(prior, max_segments, sums.most))


def changepoints(
    counts: Matrix,
    urn: Urn,
    model: str,
    max_segments: int,
    min_length: int = 1,
    progress: bool = False,
) -> Changepoints:
    """Set up the sums of `segment` on checked `counts` that have no unused word."""
    independent = model == "independent"
    usable = np.asarray(counts.sum(axis=1) > 0) | independent
    units = int(usable.sum())
    most = min(max_segments, units // min_length)
    if most == 0:
        raise ValueError(
            f"min_length={min_length} is more than the text's {counted(units, 'unit')}. "
            "Lower it, or cut the text into smaller units."
        )
    check_size(len(usable), most)
    k = counts.shape[1]
    scores = UrnScores(counts, urn) if independent else ScatterScores(Scatter.fit(counts), k)
    track = partial(tracked, what="Summing over cuts", progress=progress and len(usable) > 500)
    return Changepoints(scores, usable, most, min_length, track)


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

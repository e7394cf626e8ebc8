"""A hand for every unit of a text, whether or not the hands have references."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from mixalot.authorship.attribution import PRIOR_OTHER
from mixalot.authorship.references import References
from mixalot.authorship.trace_results import Trace
from mixalot.common.arguments import one_of, whole_number
from mixalot.common.cautions import warn
from mixalot.common.counts import Counts, as_table, quoted
from mixalot.common.results import counted
from mixalot.core.arrays import Bools, Ints, log_domain
from mixalot.core.limits import check_memory
from mixalot.core.style.candidates import Authors
from mixalot.core.style.learning import learnt, sequence_of
from mixalot.core.style.sequences import Sequence
from mixalot.core.style.spectra import Levels
from mixalot.core.style.turns import turns
from mixalot.core.sums.chains import TurnPrior
from mixalot.models.populations import Meeting, PopulationLike

MODELS = ("switching", "seam")


@log_domain
def trace(
    units: Counts,
    references: Mapping[Any, Counts] | None = None,
    *,
    unknown: int | None = None,
    population: PopulationLike = None,
    model: str = "switching",
) -> Trace:
    """Find which hand wrote each unit of a text, and whether there is more than one.

    Parameters
    ----------
    units : DataFrame or array
        A row of counts for each unit, in reading order. Their lengths may differ widely.
    references : mapping, optional
        The works of any hands that are known, as for `attribute`. The text's own units inform the
        hands too, so poor references can be outvoted.
    unknown : int, optional
        The number of hands without references that wrote a part, which may be 0. By default one
        such hand may have written beside the listed ones, or one or two if none is listed.
    population : Population or str, optional
        As for `attribute`.
    model : {"switching", "seam"}
        Whether the hands take any number of turns, or one begins and at most one other finishes.
        Both use the model of style.

    Examples
    --------
    >>> references = {"A": [[62, 20, 18], [58, 21, 21]], "B": [[21, 59, 20], [19, 62, 19]]}
    >>> units = [[30, 11, 9], [31, 9, 10], [10, 30, 10]]
    >>> trace(units, references).probabilities.idxmax(axis=1).tolist()
    ['A', 'A', 'B']
    >>> trace(units, unknown=2).probabilities.idxmax(axis=1).tolist()
    ['unknown 1', 'unknown 1', 'unknown 2']
    """
    seam = bool(one_of(model, "model", MODELS))
    table = as_table(units, "units")
    table.refuse_if_empty("there is nothing to trace")
    known = None
    if references is None or (isinstance(references, Mapping) and not references):
        meeting = Meeting.of(population, table, alone=True)
        table = meeting.take(table)
    else:
        known = References.of(references, population)
        meeting, table = known.meeting, known.align(table)
        table.refuse_if_empty("there is nothing to trace")
    rows = table.values[~table.warn_if_empty("its probabilities are left as NaN")]
    listed = () if known is None else known.hands
    prior = _prior(len(listed), unknown, seam, len(rows))
    names = [f"unknown {i + 1}" for i in range(prior.unknown)] if prior.unknown != 1 else ["other"]
    cells = 100 * (len(rows) + len(meeting.columns) + 100 * prior.hands) * prior.hands
    check_memory(cells, "the sum over hands", "Join the units, or keep the likeliest hands.")
    if known is None:
        found = sequence_of(meeting.prior, rows)
        levels = found.fresh(prior.hands)
    else:
        known.refuse_names([*names, "other"])
        known = _apart_from(known, rows)
        found, levels = _with_references(known, rows, prior.unknown)
    posterior = turns(found, levels, prior, given=unknown is not None)
    return Trace((*listed, *names), model, meeting.note, table, known, posterior, unknown or 0)


def _prior(listed: int, unknown: int | None, seam: bool, units: int) -> TurnPrior:
    if unknown is None:
        return TurnPrior(listed, 1, PRIOR_OTHER, seam) if listed else TurnPrior(0, 2, 1, seam)
    unknown = whole_number(unknown, "unknown", least=0)
    if listed + unknown < 2:
        raise ValueError(
            f"unknown={unknown} and {counted(listed, 'listed hand')} leave nothing to choose "
            "between. Raise unknown, or leave it out to ask whether there is a second hand."
        )
    if unknown > (most := min(units, 2) if seam else units):
        raise ValueError(
            f"unknown={unknown} is more hands than the {most} that these units and this model "
            "have room for. Lower it."
        )
    return TurnPrior(listed, unknown, 1, seam)


def _apart_from(known: References, rows: Ints) -> References:
    """Leave out the works that overlap the text, unless they are all that a hand has."""
    (itself,) = known.holding([rows])
    kept: Bools = np.isin(known.hand, [known.hands.index(hand) for hand in known.emptied(itself)])
    for works, fate in ((itself & ~kept, "left out"), (kept, "kept, so its units are given away")):
        if works.any():
            names = quoted(name for name, own in zip(known.names, works, strict=True) if own)
            warn(f"The text overlaps the reference {names}, which is {fate}.")
    return known.without(itself & ~kept)


def _with_references(known: References, rows: Ints, unknown: int) -> tuple[Sequence, Levels]:
    """Place the units, and the levels that the references expect of each hand."""
    found = Sequence.of(learnt(known.style, [rows]), rows.astype(float), len(known.hands) > 1)
    authors = Authors.of(found.style, found.unit, known.totals, known.hand)
    style, mean = found.style, found.mean
    work, author = mean(style.work), mean(style.author)
    # A collaborator shares the genre and period of the listed hands, and may be much like them.
    doubts = mean(authors.variances * found.unit)
    stranger = author + (author + doubts.mean()) / len(known.hands)
    means = np.vstack([authors.means, *[authors.means.mean(axis=0)] * unknown])
    variances = np.append(doubts, [stranger] * unknown) + work
    candidates = known.candidates(int(rows.sum()))
    listed, other = candidates.alone(candidates.read(rows.sum(axis=0), most_pairs=0))
    offset = work + found.drift_over(found.tokens.sum())
    return found, Levels(variances, offset, means, float(other - listed.max()))

"""A prior on the rates of just those words that a table uses."""

import numpy as np

from mixalot.common.arguments import Alpha, dirichlet_prior, is_number
from mixalot.common.counts import Table
from mixalot.core.urn.source import Urn


def used_prior(alpha: Alpha, table: Table) -> tuple[Urn, Table]:
    """Drop the columns of `table` that are zero throughout, and read `alpha` for the rest.

    ``"1/k"`` counts the columns that stay. One number a word is given for all the columns.
    """
    used = np.flatnonzero(table.matrix.sum(axis=0))
    if is_number(alpha):
        urn = dirichlet_prior(alpha, None, len(used), table.name)
    else:
        full = dirichlet_prior(alpha, table.words, table.matrix.shape[1], table.name)
        urn = Urn.reduced([full.balls[v] for v in used], full.step)
    return urn, table.take_words(used)

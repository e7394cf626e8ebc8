"""What every result's paragraph shares: the verbal scale, and the statement of method."""

from bisect import bisect_right
from collections.abc import Iterable

import numpy as np

from mixalot.common.counts import OTHER, Table, quoted
from mixalot.common.results import LN10, counted
from mixalot.common.version import VERSION
from mixalot.core.arrays import Floats
from mixalot.core.numerics.special import log_sum_exp
from mixalot.core.urn.source import Urn

# The Bayes factor at which each word begins. No test on a few dozen authors can confirm a factor
# far past the last, so none is stated.
_SCALE = {3: "weak", 10: "moderate", 100: "strong", 1000: "very strong"}


def weighed(log10_factor: float, claim: str, rival: str) -> str:
    """Put the Bayes factor for `claim` against `rival` into a sentence."""
    if np.isnan(log10_factor):
        return ""
    factor = float(f"{10 ** min(abs(log10_factor), 9):.2g}")
    shown = "Bayes factor " + (
        f"{factor:g}" if factor < max(_SCALE) else f"{max(_SCALE):,} or more"
    )
    if not (grade := bisect_right(list(_SCALE), factor)):
        return f"The evidence does not decide between {claim} and {rival} ({shown})."
    claim, rival = (claim, rival) if log10_factor > 0 else (rival, claim)
    return (
        f"There is {[*_SCALE.values()][grade - 1]} evidence for {claim} against {rival} ({shown})."
    )


def odds_moved(log_joint: Floats, first: float) -> float:
    """The log10 factor for the rest against the `first` hypothesis, given its prior; or NaN."""
    if len(log_joint) < 2 or not 0 < first < 1:
        return np.nan
    return float(log_sum_exp(log_joint[1:]) - log_joint[0] + np.log(first / (1 - first))) / LN10


def dirichlet_stated(urn: Urn) -> str:
    """A further sentence on priors, for the paper's model."""
    low, high = (f"{weight / urn.step:.3g}" for weight in (min(urn.balls), max(urn.balls)))
    alpha = low if low == high else f"{low} to {high}, by word"
    return f" The rates had a Dirichlet prior with alpha = {alpha}."


def chance(probability: float) -> str:
    """Write a probability, which is never rounded to a certainty."""
    shown = "over 0.99" if probability > 0.99 else f"{probability:.2f}"
    return f"probability {'under 0.01' if probability < 0.01 else shown}"


def in_prose(items: Iterable[object], most: int = 8) -> str:
    """Write "a, b and c", with no more than `most` by name."""
    names = [": ".join(map(str, item)) if isinstance(item, tuple) else str(item) for item in items]
    *first, last = names if len(names) <= most else [*names[:most], f"{len(names) - most:,} more"]
    return f"{', '.join(first)} and {last}" if first else last


def paragraph(findings: Iterable[str], data: str, table: Table, under: str, priors: str) -> str:
    """Follow the `findings` with what produced them: the `table`, and any further `data`.

    `under` names the population and the words, and is empty for the paper's model.
    """
    totals = table.totals
    commonest = table.columns[np.argsort(-totals, kind="stable")[:6]].drop(OTHER, errors="ignore")
    words = f" (the commonest here are {quoted(commonest[:5])})"
    words *= not all(isinstance(word, int) for word in commonest.tolist())
    model = f"its model of style under {under}" if under else ""
    model = model or f"its model of independent draws, on {counted(len(totals), 'word')}"
    scale = in_prose(f"{word} from {start:,}" for start, word in _SCALE.items())
    method = (
        f"The data are {counted(int(totals.sum()), 'token')} of the listed words{words}{data}. "
        f"The analysis used mixalot {VERSION} and {model}. {priors} A Bayes factor is how many "
        f"times likelier the data are on one account than on the other; we call it {scale}."
    )
    return " ".join([*filter(None, findings), " ".join(method.split())])

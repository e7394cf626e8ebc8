"""Counts recovered from percentages, as the R package stylo saves them."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from mixalot.common.cautions import warn
from mixalot.common.counts import OTHER, as_table, quoted
from mixalot.core.arrays import Floats, log_domain

type Lengths = int | Mapping[Any, int] | pd.Series | Sequence[int]

NEEDS_LENGTHS = (
    "Percentages hide how long a text is, which the evidence depends on: pass lengths=, the "
    "number of running words in each text."
)
_FEWEST_VALUES = 20  # So many different counts share a factor about once in a million.


@log_domain
def from_percentages(table: pd.DataFrame, step: float, lengths: Lengths | None) -> pd.DataFrame:
    """Turn percentages, rounded to multiples of `step`, into counts and their remainder."""
    percent, index = table.to_numpy(), table.index
    if lengths is None:
        lengths = [_length(row, step) for row in percent]
        if hidden := [label for label, length in zip(index, lengths, strict=True) if not length]:
            raise ValueError(
                f"It is laid out as stylo's table, whose figures do not fix the length of "
                f"{quoted(hidden, 3)}. {NEEDS_LENGTHS} If it holds counts, pass texts_in='rows' "
                "or texts_in='columns'."
            )
    elif isinstance(lengths, Mapping | pd.Series):
        known = {_joined(label): length for label, length in lengths.items()}
        if missing := [label for label in index if _joined(label) not in known]:
            raise ValueError(f"lengths has no entry for {quoted(missing)}.")
        lengths = [known[_joined(label)] for label in index]
    if np.shape(lengths) not in ((), (len(index),)):
        raise ValueError(f"lengths must give a number for each of {quoted(index)}.")
    if (over := percent.sum(axis=1) > 100 + percent.shape[1] * max(step / 2, 1e-6)).any():
        raise ValueError(
            f"The cells of {quoted(index[over])} add up to more than 100, so they are not "
            "percentages. If they are counts, leave lengths= out."
        )
    total = as_table(np.broadcast_to(lengths, len(index)), "lengths").values.T
    counts = percent * total / 100
    error, slack = np.abs(counts - counts.round()), total * max(step, 1e-6) / 200 + 1e-6
    if (wrong := (error > slack).any(axis=1)).any():
        raise ValueError(
            f"The percentages of {quoted(index[wrong])} do not give whole counts at these lengths. "
            "Pass the numbers of running words that the percentages were made from."
        )
    if (coarse := ((slack > 0.5) & (error > 1e-6)).any(axis=1)).any():
        warn(f"The percentages of {quoted(index[coarse])} are too rounded to give exact counts.")
    table = pd.DataFrame(counts.round(), index, table.columns)
    rest = np.maximum(total[:, 0] - counts.round().sum(axis=1), 0)
    return table.assign(**{OTHER: rest}) if rest.any() and OTHER not in table else table


def _length(percent: Floats, step: float) -> int:
    """The least length that makes every count whole, or 0 if rounding or chance could do that."""
    shares = np.unique(np.append(percent, 0)) / 100
    if len(shares) > _FEWEST_VALUES:
        for tokens in range(1, 10_000):  # That the two closest shares lie apart.
            length = round(min(tokens / np.diff(shares).min(), 1e15))
            if (slack := length * max(step, 1e-12) / 100) > 1e-3:
                break
            if np.abs(shares * length - (shares * length).round()).max() <= slack:
                return int(length)
    return 0


def _joined(label: Any) -> str:
    """A label as stylo writes it."""
    return "_".join(map(str, dict.fromkeys(label))) if isinstance(label, tuple) else str(label)

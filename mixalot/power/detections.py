"""Tables of detection power, the length that a given power needs, and what a negative means."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar, overload

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import betaincinv

from mixalot.common.arguments import probability, whole_number
from mixalot.core.arrays import Floats, Ints
from mixalot.core.limits import check_limit

T = TypeVar("T")

MAX_PLANTED_TEXTS = 2_000_000
MAX_PLANTED_TOKENS = 100_000_000
MAX_PLANTED_CELLS = 20_000_000
DECISIVE = 2.0  # A factor of 100, in log10.
ENOUGH_POWER = 0.8


def settings(values: Any, name: str, read: Callable[[Any, str], T]) -> list[T]:
    """Read one value or several with `read`, and drop the repeats."""
    several = isinstance(values, Iterable) and not isinstance(values, str)
    checked = [read(value, name) for value in (values if several else [values])]
    if not checked:
        raise ValueError(f"{name} is empty. Pass one value, or a list of them.")
    return list(dict.fromkeys(checked))


def length(value: Any, name: str) -> int:
    """Read the number of tokens in a planted text."""
    tokens = whole_number(value, name)
    check_limit(tokens, MAX_PLANTED_TOKENS, "tokens in a planted text", "Plant a shorter one.")
    return tokens


def checked_draws(draws: Any, n_settings: int) -> int:
    """Read the number of texts to plant at each of `n_settings`."""
    number = whole_number(draws, "draws")
    remedy = "Lower draws, or ask for fewer settings at a time."
    check_limit(number * n_settings, MAX_PLANTED_TEXTS, "planted texts", remedy)
    return number


def check_planted_cells(rows: int, words: int) -> None:
    """Refuse to hold this many `rows` of planted counts at once."""
    remedy = "Keep fewer words, or ask for fewer units or lengths."
    check_limit(rows * words, MAX_PLANTED_CELLS, "planted cells held at once", remedy)


def seeds(number: int, rng: np.random.Generator) -> list[int]:
    """Draw a seed for each task, so that no result depends on which job runs it."""
    return [int(seed) for seed in rng.integers(2**63, size=number)]


def power_table(
    index: "pd.Index[Any]", found: Ints, draws: int, false_alarms: ArrayLike, levels: Floats
) -> pd.DataFrame:
    """Tabulate `found` of `draws`, with Clopper and Pearson's interval between two `levels`."""
    missed = draws - found
    columns = {
        "power": found / draws,
        "lower": np.where(found, betaincinv(np.maximum(found, 1), missed + 1, levels[0]), 0.0),
        "upper": np.where(missed, betaincinv(found + 1, np.maximum(missed, 1), levels[1]), 1.0),
        "false_alarms": false_alarms,
        "draws": draws,
    }
    return pd.DataFrame(columns, index=index)


def grid(**levels: Sequence[Any]) -> pd.MultiIndex:
    """Index every combination of the settings, in the order given, for warning-free ``.loc``."""
    codes = np.indices([len(values) for values in levels.values()]).reshape(len(levels), -1)
    values = [pd.Index(level, tupleize_cols=False) for level in levels.values()]
    return pd.MultiIndex(values, list(codes), names=list(levels))


def length_needed(table: pd.DataFrame, power: float = ENOUGH_POWER) -> "pd.Series[float] | float":
    """Read off the number of tokens at which a table's power reaches `power`.

    Parameters
    ----------
    table : DataFrame
        From `blend_power`, `segment_power` or `verify_power`, run at several lengths.
    power : float
        The power wanted.

    Returns
    -------
    Series or float
        The tokens for each other setting, or one number if the table has no other. The power is
        made monotone by isotonic regression and interpolated in the logarithm of the length.
        Nothing is extrapolated: the answer is the shortest length tried if that is enough, and
        NaN if the longest is not.

    Examples
    --------
    >>> table = pd.DataFrame({"power": [0.7, 0.9]}, index=pd.Index([100, 400], name="tokens"))
    >>> length_needed(table)
    200.0
    """
    wanted = probability(power, "power")
    if not (isinstance(table, pd.DataFrame) and "power" in table and "tokens" in table.index.names):
        raise ValueError(
            "table must have a column 'power' and an index level 'tokens', as the results of "
            "blend_power, segment_power and verify_power do."
        )

    def crossing(powers: "pd.Series[float]") -> float:
        from scipy.optimize import isotonic_regression

        tokens = powers.index.get_level_values("tokens").to_numpy(dtype=float)
        order = tokens.argsort()
        tokens, rising = tokens[order], isotonic_regression(powers.to_numpy()[order]).x
        reached = int(np.searchsorted(rising, wanted))
        if reached == len(tokens):
            return np.nan
        ends = slice(max(reached - 1, 0), reached + 1)
        return float(np.rint(np.exp(np.interp(wanted, rising[ends], np.log(tokens[ends])))))

    others: Any = [name for name in table.index.names if name != "tokens"]
    if not others:
        return crossing(table["power"])
    return table["power"].groupby(level=others, sort=False).apply(crossing).rename("tokens")


@overload
def verdict(found: bool, power: float) -> str: ...
@overload
def verdict(found: "pd.Series[bool]", power: "pd.Series[float] | float") -> "pd.Series[str]": ...
def verdict(found: Any, power: Any) -> Any:
    """Word a result: "found", or "none found" if the power reaches 0.8, or else "unresolved".

    Parameters
    ----------
    found : bool or Series
        Whether the test detected a second hand.
    power : float or Series
        The test's measured power on a text like this one; NaN if it is unknown. Two Series are
        matched by label.

    Examples
    --------
    >>> verdict(False, 0.85), verdict(False, 0.6), verdict(True, 0.6)
    ('none found', 'unresolved', 'found')
    """
    if isinstance(found, pd.Series):
        if not isinstance(power, pd.Series):
            power = pd.Series(power, index=found.index)
        powers = power if power.index.equals(found.index) else power.loc[found.index]
        return pd.Series(list(map(verdict, found, powers)), index=found.index, name="verdict")
    if not isinstance(found, bool | np.bool_):
        raise TypeError(
            f"found={found!r} must be True or False. Compare the gain or the p-value with its "
            "threshold first."
        )
    enough = pd.isna(power) is not True and probability(power, "power") >= ENOUGH_POWER
    return "found" if found else "none found" if enough else "unresolved"

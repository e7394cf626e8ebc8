"""Reading a table of power: the length that a given power needs, and what a negative means."""

from typing import Any, overload

import numpy as np
import pandas as pd
lazy from scipy.optimize import isotonic_regression

from mixalot.common.arguments import probability
from mixalot.common.results import Series

ENOUGH_POWER = 0.8


def length_needed(table: pd.DataFrame, power: float = ENOUGH_POWER) -> Series[float] | float:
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

    def crossing(powers: Series[float]) -> float:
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
def verdict(found: Series[bool], power: Series[float] | float) -> Series[str]: ...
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
        return pd.Series(map(verdict, found, powers, strict=True), found.index, name="verdict")
    if not isinstance(found, bool | np.bool_):
        raise TypeError(
            f"found={found!r} must be True or False. Compare the gain or the p-value with its "
            "threshold first."
        )
    enough = pd.isna(power) is not True and probability(power, "power") >= ENOUGH_POWER
    return "found" if found else "none found" if enough else "unresolved"

"""Checks on the arguments that are not counts."""

import operator
import re
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from numbers import Rational
from typing import Any, cast

import numpy as np
import pandas as pd
from gmpy2 import mpq
from numpy.typing import NDArray

from mixalot.common.counts import Labels, Table, checked_words, quoted, word_order
from mixalot.core.limits import check_limit
from mixalot.core.urn.source import Urn

type Number = float | Fraction | mpq | str
type Alpha = Number | Sequence[Number] | Mapping[Any, Number] | pd.Series | NDArray[Any]
type Seed = int | np.random.Generator | None

MAX_NUMBER_DIGITS = 2000
# Products of a few prior parameters must stay within the range of a float.
SMALLEST_PRIOR, LARGEST_PRIOR = 1e-30, 1e30


def rational(value: Any, name: str) -> mpq:
    """Read a number exactly. A float is the decimal that was typed: 0.1 is 1/10."""
    if isinstance(value, Rational) and not isinstance(value, bool):
        number = mpq(int(value.numerator), int(value.denominator))
    else:
        number = _parsed(value, name)
    _check_digits(max(number.numerator.num_digits(), number.denominator.num_digits()), name)
    return number


def _parsed(value: Any, name: str) -> mpq:
    text = str(value)
    if exponent := re.search(r"\de[-+]?(\d+)\s*$", text, re.IGNORECASE):
        _check_digits(float(exponent[1]), name)  # Before the power of ten is written out.
    try:
        return mpq(Fraction(text))
    except ValueError, ZeroDivisionError:
        raise ValueError(
            f"{name}={value!r} is not a finite number. Pass a number such as 0.5, "
            "Fraction(1, 3) or '1/3'."
        ) from None


def _check_digits(digits: float, name: str) -> None:
    check_limit(digits, MAX_NUMBER_DIGITS, f"digits in {name}", "Round it.")


def positive(value: Any, name: str) -> mpq:
    """Read a parameter of a prior exactly."""
    number = rational(value, name)
    if not SMALLEST_PRIOR <= float(min(number, 10 * LARGEST_PRIOR)) <= LARGEST_PRIOR:
        raise ValueError(
            f"{name}={value!r} must be positive, from {SMALLEST_PRIOR:g} to {LARGEST_PRIOR:g}."
        )
    return number


def probability(value: Any, name: str) -> float:
    """Read a number from 0 to 1."""
    number = rational(value, name)
    if not 0 <= number <= 1:
        raise ValueError(f"{name}={value!r} must be from 0 to 1. For 90%, pass 0.9.")
    return float(number)


def whole_number(value: Any, name: str, least: int = 1) -> int:
    """Read an integer that is at least `least`."""
    if isinstance(value, bool) or not hasattr(value, "__index__") or value < least:
        raise ValueError(f"{name}={value!r} must be a whole number, {least} or more.")
    return operator.index(value)


def one_of(value: Any, name: str, choices: Sequence[Any]) -> int:
    """Find the position of `value` among `choices`."""
    if value not in choices:
        raise ValueError(f"{name}={value!r} is unknown. Choose from {quoted(choices, most=70)}.")
    return choices.index(value)


def is_number(value: Any) -> bool:
    """Tell one number, in any form that `rational` reads, from a collection of them."""
    return isinstance(value, str) or not np.iterable(value)


def dirichlet_prior(alpha: Alpha, words: Labels | None, k: int, owner: str) -> Urn:
    """Read a Dirichlet prior on the `k` `words` of `owner`: a number, ``"1/k"``, or one a word."""
    if isinstance(alpha, str) and alpha.replace(" ", "") == "1/k":
        return Urn((1,) * k, k)
    if isinstance(alpha, Mapping):
        alpha = pd.Series(alpha, dtype=object)
    if is_number(alpha):
        shared = positive(alpha, "alpha")
        return Urn((int(shared.numerator),) * k, int(shared.denominator))
    if isinstance(alpha, pd.DataFrame):
        raise ValueError(
            "alpha is a table, where one number a word is needed. Pool it with .sum()."
        )
    labels = checked_words(alpha.index, "alpha") if isinstance(alpha, pd.Series) else None
    values = [positive(value, "alpha") for value in cast("Iterable[Number]", alpha)]
    order = word_order(labels, len(values), "alpha", words, k, owner)
    return Urn.dirichlet(values if order is None else [values[i] for i in order])


def used_prior(alpha: Alpha, table: Table) -> tuple[Urn, Table]:
    """Drop the columns of `table` that are zero throughout, and read `alpha` for the rest.

    ``"1/k"`` counts the columns that stay. One number a word is given for all the columns.
    """
    used = np.flatnonzero(table.totals)
    if is_number(alpha):
        urn = dirichlet_prior(alpha, None, len(used), table.name)
    else:
        full = dirichlet_prior(alpha, table.words, table.matrix.shape[1], table.name)
        urn = Urn.reduced([full.balls[v] for v in used], full.step)
    return urn, table.take_words(used)


def alpha_by_word(alpha: Alpha, texts: Table) -> pd.Series:
    """Read an `alpha` for each word of `texts`, so that it can be cut down as they are."""
    urn = dirichlet_prior(alpha, texts.words, texts.matrix.shape[1], texts.name)
    return pd.Series([mpq(balls, urn.step) for balls in urn.balls], texts.columns, object)

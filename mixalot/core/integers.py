"""Products of many large integers, and passage between floats and rationals."""

import math
from collections.abc import Iterable
from typing import Any

from gmpy2 import mpq, mpz


def product(factors: Iterable[Any]) -> Any:
    """Multiply in a balanced tree, where fast multiplication pays. No factors give one."""
    level = list(factors) or [mpz(1)]
    while len(level) > 1:
        paired = [left * right for left, right in zip(level[::2], level[1::2], strict=False)]
        level = paired + level[2 * len(paired) :]
    return level[0]


def rising(start: int, step: int, length: int) -> mpz:
    """Compute ``start * (start + step) * ...``, with `length` factors."""
    if step == 0:
        return mpz(start) ** length
    if length <= 32:
        return mpz(math.prod(range(start, start + length * step, step)))
    half = length // 2
    return rising(start, step, half) * rising(start + half * step, step, length - half)


def log_ratio(numerator: int, denominator: int = 1) -> float:
    """Compute the natural log of a ratio of integers of any size, without cancellation."""
    if numerator == 0:
        return -math.inf
    top, bottom = int(numerator), int(denominator)
    shift = top.bit_length() - bottom.bit_length()
    near_one = (top << max(-shift, 0)) / (bottom << max(shift, 0))
    return math.log(near_one) + shift * math.log(2)


def short_rational(value: float, digits: int = 6) -> mpq:
    """Round a fitted constant to a decimal that the float and exact sums can both use."""
    return mpq(f"{value:.{digits - 1}e}")

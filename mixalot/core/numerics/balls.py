"""Digits that are proved right, by FLINT's arithmetic on balls: a midpoint and an error bound."""

from collections.abc import Callable
from typing import Any

from flint import arb, ctx
lazy import mpmath


def certified(compute: Callable[[], arb], digits: int) -> Any:
    """Run `compute` at rising precision until `digits` digits are sure, and give an ``mpf``."""
    bits = mpmath.libmp.dps_to_prec(digits)
    precision = bits + 64
    while True:
        with ctx.workprec(precision):
            ball = compute()
        if ball.rel_accuracy_bits() > bits:
            return mpmath.mpf(tuple(map(int, ball.mid().man_exp())), dps=digits)
        precision *= 2

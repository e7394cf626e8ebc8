"""Products of many large integers, and passage between floats and rationals."""

import heapq
import itertools
import math
import operator
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from gmpy2 import mpq, mpz


def balanced_reduce[T](combine: Callable[[T, T], T], items: Sequence[T]) -> T:
    """Reduce `items` in order, in a balanced tree, which keeps the operands of like size."""
    if len(items) == 1:
        return items[0]
    half = len(items) // 2
    return combine(balanced_reduce(combine, items[:half]), balanced_reduce(combine, items[half:]))


def smallest_first[T](
    combine: Callable[[T, T], T], items: Iterable[T], size: Callable[[T], int]
) -> T:
    """Reduce `items` by always combining the two smallest, for items of very unequal `size`."""
    order = itertools.count()
    heap = [(size(item), next(order), item) for item in items]
    heapq.heapify(heap)
    while len(heap) > 1:
        merged = combine(heapq.heappop(heap)[2], heapq.heappop(heap)[2])
        heapq.heappush(heap, (size(merged), next(order), merged))
    return heap[0][2]


def product(factors: Iterable[Any]) -> Any:
    """Multiply in a balanced tree, where fast multiplication pays. No factors give one."""
    return balanced_reduce(operator.mul, list(factors) or [mpz(1)])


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


def short_rational(value: float) -> mpq:
    """Round a fitted constant to six digits, which the float and exact sums can both use."""
    return mpq(f"{value:.5e}")

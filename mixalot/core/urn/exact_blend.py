"""A blend of any urns in integers: the sum of `mixalot.core.urn.allocations`, exactly."""

import itertools
import math
import operator
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

from flint import arb, arb_poly, ctx, fmpq, fmpq_poly, fmpz, fmpz_poly
from gmpy2 import mpq
lazy from joblib import cpu_count

from mixalot.core.arrays import Ints
from mixalot.core.limits import check_exact_size
from mixalot.core.numerics.integers import balanced_reduce, rising, smallest_first
from mixalot.core.urn.source import Urn, is_fixed_pair

MAX_EXACT_BLEND_BITS = 2_400_000_000
_THREADS_FROM = 1000  # Coefficients in the shorter of two factors.
_SHORT_RUN = 8  # Terms joined one by one, where a tree would cost more in calls than it saves.


class ExactBlend:
    """The evidence and the posterior of a blend as rationals. The polynomial is made on first use.

    One variable serves for all the hands: the allocation ``m`` is the power ``sum(m * strides)``.
    """

    def __init__(self, urns: Sequence[Urn], prior: Urn, counts: Ints) -> None:
        self._urns, self._prior, self._counts = urns, prior, counts
        self._tokens = int(counts.sum())
        self._strides = [(self._tokens + 1) ** h for h in range(len(urns) - 1)] + [0]
        self._length = min((self._tokens + 1) ** (len(urns) - 1), 10**30)

    def __reduce__(self) -> tuple[Any, ...]:
        # The polynomial can take hundreds of megabytes, so a pickle leaves it out.
        return type(self), (self._urns, self._prior, self._counts)

    def evidence(self) -> mpq:
        """The probability of the text."""
        return self._evidence

    def ball(self) -> arb:
        """The same in a ball, at FLINT's working precision. No terms cancel: all are positive."""
        bits = 8 * ctx.prec + 2000  # What a coefficient takes, with its working copies.
        if len(self._urns) > 2 or self._bits() < self._length * bits:  # Integers cost no more.
            return arb(int(self._evidence.numerator)) / int(self._evidence.denominator)
        # The time grows as the square of the length, so each coefficient counts for more.
        check_exact_size(self._length * max(bits, 40_000), MAX_EXACT_BLEND_BITS)
        coefficients = self._product(self._counts, arb, arb_poly).__getitem__
        total = self._sum(coefficients, self._prior, [0, 1], self._tokens, 0)
        return arb(total / int(rising(self._prior.total, self._prior.step, self._tokens)))

    def moment(self, hand: int, order: int) -> mpq:
        """The posterior mean of a hand's share to the power `order`.

        Multiplying a Dirichlet density by that power gives another, times the prior moment.
        """
        balls, step = list(self._prior.balls), self._prior.step
        check_exact_size(self._prior.bits(order))
        prior_moment = mpq(rising(balls[hand], step, order), rising(sum(balls), step, order))
        balls[hand] += order * step
        return prior_moment * self._evidence_under(Urn(tuple(balls), step)) / self._evidence

    def density(self, hand: int) -> tuple[list[int], int]:
        """The density of a hand's share: numerators by rising power, and a denominator."""
        density = self._density(hand)
        return [int(numerator) for numerator in density.numer().coeffs()], int(density.denom())

    def cdf(self, hand: int, x: mpq) -> mpq:
        """The posterior probability that a hand's share is at most `x`."""
        check_exact_size((self._tokens + self._prior.total) * x.denominator.bit_length())
        # Binary splitting: Horner's rule is quadratic, and FLINT's cannot be interrupted.
        integral = self._density(hand).integral()
        p, q = fmpz(int(x.numerator)), fmpz(int(x.denominator))
        runs = [(p, q, coefficient * q) for coefficient in integral.numer().coeffs()]
        _, denominator, numerator = balanced_reduce(_join, runs)
        return mpq(int(numerator), int(denominator * integral.denom()))

    @cached_property
    def _evidence(self) -> mpq:
        return self._evidence_under(self._prior)

    @cached_property
    def _coefficients(self) -> fmpz_poly:
        check_exact_size(self._bits(), MAX_EXACT_BLEND_BITS)
        return self._product(self._counts, fmpz, fmpz_poly)  # type: ignore[no-any-return]

    @cached_property
    def _square(self) -> fmpz_poly:
        """The polynomial of two fixed hands, less a token of each word whose count is odd."""
        check_exact_size(0.45 * self._bits(), MAX_EXACT_BLEND_BITS)  # By the memory it takes.
        root = self._product(self._counts // 2, fmpz, fmpz_poly)
        return _times(root, root)  # type: ignore[no-any-return]

    def _bits(self) -> float:
        """A bound on the size of the polynomial."""
        bits = sum(
            n * math.log2(sum(urn.balls[v] + n * urn.step for urn in self._urns))
            for v, n in enumerate(self._counts.tolist())
            if n
        )
        return float(self._length * max(bits, 256))

    def _product(self, counts: Ints, number: Any, polynomial: Any) -> Any:
        """Multiply the words' polynomials, whose coefficients are integers or balls."""
        words = enumerate(counts.tolist())
        factors = [self._word_polynomial(v, n, number, polynomial) for v, n in words if n]
        return smallest_first(_times, factors or [polynomial([1])], len)

    def _word_polynomial(self, word: int, count: int, number: Any, polynomial: Any) -> Any:
        """Sum over the ways to deal the `count` tokens of `word` to the hands."""
        if is_fixed_pair(self._urns):
            return polynomial([urn.balls[word] for urn in reversed(self._urns)]) ** count
        weights = [_running(urn.balls[word], urn.step, count, number) for urn in self._urns]
        deals = [(0, count, number(1))]  # The power so far, the tokens left, the coefficient.
        for weight, stride in zip(weights[:-1], self._strides, strict=False):
            deals = [
                (power + j * stride, left - j, coefficient * number.bin_uiui(left, j) * weight[j])
                for power, left, coefficient in deals
                for j in range(left + 1)
            ]
        total = polynomial()
        for power, left, coefficient in reversed(deals):
            total[power] = coefficient * weights[-1][left]
        return total

    def _evidence_under(self, prior: Urn) -> mpq:
        odd = int((self._counts % 2).sum())
        if is_fixed_pair(self._urns) and 20 * odd <= self._tokens:
            # A square takes about half the time and memory of a product. The few tokens left over
            # are dealt last: with m tokens to the first hand, they weigh a polynomial in m.
            square, even = self._square, self._tokens - odd
            last = self._product(self._counts % 2, fmpz, fmpz_poly)
            (a, b), step, (first, second) = prior.balls, prior.step, self._urns
            weight, others = fmpz_poly([last[odd]]), fmpz_poly([1])
            for j in reversed(range(odd)):
                others *= fmpz_poly([b + (self._tokens - 1 - j) * step, -step]) * first.total
                weight = weight * fmpz_poly([a + j * step, step]) * second.total + others * last[j]
            total = self._sum(lambda m: square[m] * weight(m), prior, [0, 1], even, 0)
            total /= fmpz(first.total * second.total) ** odd
        else:
            hands = range(len(self._urns))
            total = self._sum(self._coefficients.__getitem__, prior, hands, self._tokens, 0)
        return mpq(int(total.p), int(total.q)) / rising(prior.total, prior.step, self._tokens)

    def _sum(
        self, c: Callable[[int], Any], prior: Urn, hands: Sequence[int], tokens: int, power: int
    ) -> Any:
        """Sum ``c_m prod_h prior_h(m_h) / norm_h(m_h)`` over the ways that `hands` share `tokens`.

        The other hands have had theirs, which brought the power to `power`.
        """
        first, *rest = hands
        stride = self._strides[first]

        def growth(hand: int, m: int) -> tuple[int, int]:
            """The numerator and denominator that a hand's token after its first `m` brings."""
            own = self._urns[hand]
            return prior.balls[hand] + m * prior.step, own.total + m * own.step

        if len(rest) > 1:
            total = fmpq(0)
            for m in reversed(range(tokens + 1)):
                total *= fmpq(*growth(first, m))
                total += self._sum(c, prior, rest, tokens - m, power + m * stride)
            return total
        # Between two hands, neighbouring terms differ by a small ratio: binary splitting.
        second = rest[0]
        power += tokens * self._strides[second]
        stride -= self._strides[second]
        runs = [(fmpz(1), fmpz(1), c(power))]
        for start in range(0, tokens, _SHORT_RUN):
            p, q, t = 1, 1, fmpz(0)
            for m in range(start, min(start + _SHORT_RUN, tokens)):
                up, down = growth(first, m)
                other_up, other_down = growth(second, tokens - 1 - m)
                p, q = p * up * other_down, q * down * other_up
                t = t * (down * other_up) + c(power + (m + 1) * stride) * p
            runs.append((fmpz(p), fmpz(q), t))
        numerator = balanced_reduce(_join, runs)[2]
        # The denominators, with the weight of the first term, come to the two full normalisers.
        norms = (rising(self._urns[h].total, self._urns[h].step, tokens) for h in hands)
        return numerator / fmpq(int(math.prod(norms)))

    def _density(self, hand: int) -> fmpq_poly:
        """Expand ``sum_m d_m w^(a + m - 1) (1 - w)^(b + N - m - 1)`` and normalise it."""
        prior, tokens, urn = self._prior, self._tokens, self._urns[hand]
        others = [h for h in range(len(self._urns)) if h != hand]
        other_balls = prior.total - prior.balls[hand]
        (a, a_part), (b, b_part) = (divmod(n, prior.step) for n in (prior.balls[hand], other_balls))
        if a_part or b_part:
            raise ValueError(
                "Under a prior that is not whole numbers the density of a share is no polynomial, "
                "and its distribution function is irrational. Use .pdf and .cdf, or another prior."
            )
        degree = tokens + a + b
        bits = degree + sum(own.bits(tokens) for own in self._urns)
        check_exact_size(2 * degree * bits, MAX_EXACT_BLEND_BITS)  # The shift holds a second copy.
        own_norms = _remaining_products(urn.total, urn.step, tokens)
        stride = self._strides[hand]
        # Each d_m is multiplied by the full normalisers, which spares two hands any fraction.
        rest: list[Any]
        if len(others) == 1:
            other, other_stride = self._urns[others[0]], self._strides[others[0]]
            norms = _remaining_products(other.total, other.step, tokens)[::-1]
            powers = (m * stride + (tokens - m) * other_stride for m in range(tokens + 1))
            rest = [self._coefficients[p] * norm for p, norm in zip(powers, norms, strict=True)]
        else:
            weights = enumerate(_running(other_balls, prior.step, tokens)[::-1])
            c = self._coefficients.__getitem__
            rest = [self._sum(c, prior, others, tokens - m, m * stride) / w for m, w in weights]
        d = [term * norm for term, norm in zip(rest, own_norms, strict=True)]
        # With y = 1/w - 1 the sum is w^N times a polynomial in y, so it takes one Taylor shift.
        shifted = fmpq_poly([0] * (b - 1) + d[::-1]).numer()(fmpz_poly([-1, 1]))
        density = fmpq_poly([shifted[degree - 2 - power] for power in range(degree - 1)])
        return density / density.integral()(1)


def _join(left: tuple[fmpz, fmpz, fmpz], right: tuple[fmpz, fmpz, fmpz]) -> tuple[fmpz, fmpz, fmpz]:
    """Join two runs of terms, each ``(p, q, t)``: its ratios multiply to p/q and it sums to t/q."""
    return left[0] * right[0], left[1] * right[1], left[2] * right[1] + left[0] * right[2]


def _times(x: Any, y: Any) -> Any:
    """Multiply polynomials, long ones on every core."""
    if min(len(x), len(y)) < _THREADS_FROM:
        return x * y
    before, ctx.threads = ctx.threads, min(cpu_count(), 8)
    try:
        return x * y
    finally:
        ctx.threads = before


def _running(start: int, step: int, length: int, number: Any = fmpz) -> list[Any]:
    """The products ``start (start + step) ...`` of from 0 to `length` factors."""
    factors = (start + i * step for i in range(length))
    return list(itertools.accumulate(factors, operator.mul, initial=number(1)))


def _remaining_products(start: int, step: int, length: int) -> list[fmpz]:
    """What each of the `_running` products lacks of the last."""
    return _running(start + (length - 1) * step, -step, length)[::-1]

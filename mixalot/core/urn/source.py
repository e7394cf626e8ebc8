"""One source of tokens, as a Pólya urn, and the evidence for counts drawn from it."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from flint import arb, ctx
from gmpy2 import mpq
lazy import mpmath

from mixalot.core.arrays import Floats, Ints, log_domain
from mixalot.core.limits import MAX_EXACT_BITS, check_exact_size, check_limit
from mixalot.core.numerics.integers import product, rising
from mixalot.core.numerics.special import log_rising


@dataclass(frozen=True)
class Urn:
    """An urn with `balls` of each word, where each ball drawn goes back with `step` more like it.

    With ``step == 0`` the rates are fixed at ``balls / total``. Otherwise the draws are those of
    rates with a Dirichlet prior of parameters ``balls / step``. Either way ``j`` tokens of a word
    weigh ``b (b + step) ... (b + (j - 1) step)``, so exact sums need integers only.
    """

    balls: tuple[int, ...]
    step: int

    @classmethod
    def reduced(cls, balls: Sequence[int], step: int) -> Self:
        """The same urn in the smallest integers."""
        divisor = math.gcd(step, *balls)
        return cls(tuple(b // divisor for b in balls), step // divisor)

    @classmethod
    def dirichlet(cls, alpha: Sequence[mpq]) -> Self:
        """The urn of a Dirichlet prior with rational parameters `alpha`."""
        step = 1
        for denominator in {int(a.denominator) for a in alpha}:
            step = math.lcm(step, denominator)
            check_limit(
                len(alpha) * step.bit_length(),
                MAX_EXACT_BITS,
                "bits in a prior over its common denominator",
                "Round its parameters to floats.",
            )
        return cls(tuple(int(a.numerator) * (step // int(a.denominator)) for a in alpha), step)

    @cached_property
    def total(self) -> int:
        """The number of balls at the start."""
        return sum(self.balls)

    @property
    def scale(self) -> int:
        """The number of balls that stands for one in `parameters`."""
        return self.step or self.total

    @cached_property
    def parameters(self) -> Floats:
        """The Dirichlet parameters, or the rates if they are fixed."""
        scale = self.scale
        return np.array([b / scale for b in self.balls])

    def take(self, words: Iterable[int]) -> Self:
        """The urn that holds only the `words` at these positions, in that order."""
        return type(self)(tuple(self.balls[v] for v in words), self.step)

    def bits(self, tokens: int) -> float:
        """An upper bound on the size of the integer that weighs `tokens` draws."""
        return tokens * math.log2(self.total + tokens * self.step + 1)


def is_fixed_pair(urns: Sequence[Urn]) -> bool:
    """Whether there are two hands, both with fixed rates: the blend with the quickest sums."""
    return [urn.step for urn in urns] == [0, 0]


@log_domain
def log_evidence(urn: Urn, counts: Ints) -> Floats:
    r"""Compute :math:`\log [\prod_v (a_v)_{U_v} / (\sum a)_N]` for each row of `counts`."""
    a = urn.parameters
    present = a > 0
    a = np.where(present, a, 1.0)
    if not urn.step:
        logs, most = np.log(a), max(urn.balls)
        logs[urn.balls.index(most)] = -math.log1p((urn.total - most) / most)  # It may be near 0.
        return np.where(counts @ ~present, -np.inf, (counts * logs).sum(axis=1))
    # The commonest word is taken with the normaliser: apart they cancel when it fills the text.
    top = counts.argmax(axis=1)
    rows = np.arange(len(counts))
    a_top, n_top, n = a[top], counts[rows, top], counts.sum(axis=1)
    a_rest = np.array([(urn.total - urn.balls[v]) / urn.step for v in top])
    terms, a_all = log_rising(a, counts), urn.total / urn.step
    direct = terms[rows, top] - log_rising(a_all, n_top)
    crossed = log_rising(a_top, a_rest) - log_rising(a_top + n_top, a_rest)
    terms[rows, top] = np.where(a_rest < n_top, crossed, direct)
    terms[rows, top] -= log_rising(a_all + n_top, n - n_top)
    return np.asarray(np.where(counts @ ~present, -np.inf, terms.sum(axis=1)))


@log_domain
def log_evidence_without_each(urn: Urn, counts: Ints) -> Floats:
    """Compute `log_evidence` for each row with each word in turn struck from it and from the urn.

    It is NaN where the urn would be left empty.
    """

    def log_weight(a: Floats, n: Ints) -> Floats:
        return log_rising(a, n) if urn.step else np.log(a) * n

    present = urn.parameters > 0
    words = log_weight(np.where(present, urn.parameters, 1.0), counts)
    others = np.array([(urn.total - balls) / urn.scale or np.nan for balls in urn.balls])
    norms = log_weight(others, counts.sum(axis=1, keepdims=True) - counts)
    impossible = (counts > 0) & ~present
    ruled_out = impossible.sum(axis=1, keepdims=True) > impossible
    return np.where(ruled_out, -np.inf, words.sum(axis=1, keepdims=True) - words) - norms


def exact_evidence(urn: Urn, counts: Ints) -> mpq:
    """Compute the probability of one sequence with these `counts`, exactly."""
    check_exact_size(urn.bits(int(counts.sum())))
    return exact_predictive(urn, 0 * counts, counts)


def exact_predictive(urn: Urn, seen: Ints, new: Ints) -> mpq:
    """Compute the probability of the `new` tokens, once those `seen` have been drawn."""
    words = np.flatnonzero(new)
    cells = zip(words.tolist(), seen[words].tolist(), new[words].tolist(), strict=True)
    weights = (rising(urn.balls[v] + m * urn.step, urn.step, n) for v, m, n in cells)
    total = urn.total + int(seen.sum()) * urn.step
    return mpq(product(weights), rising(total, urn.step, int(new.sum())))


def ball_evidence(urn: Urn, counts: Ints) -> arb:
    """Enclose the evidence in a ball at FLINT's working precision, at any number of tokens."""

    def weight(balls: int, n: int) -> arb:
        return (arb(balls) / urn.step).rising(n) if urn.step else arb(balls) ** n

    weights = (weight(b, n) for b, n in zip(urn.balls, counts.tolist(), strict=True) if n)
    return math.prod(weights, start=1 / weight(urn.total, int(counts.sum())))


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

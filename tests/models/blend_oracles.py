"""Slow, plain versions of a blend that share no algebra with the sums, and random inputs."""

import itertools
import math
from collections import Counter
from fractions import Fraction

import sympy
from hypothesis import strategies as st

import mixalot as mx

# A hand is (kind, one Fraction a word): rates if "fixed", else Dirichlet parameters.
PARAMETERS = st.sampled_from([Fraction(n, d) for n, d in [(1, 3), (1, 2), (1, 1), (5, 2), (7, 1)]])
EXTREME = st.sampled_from([Fraction(10) ** power for power in (-30, -6, -2, 0, 1, 3, 6, 15)])
KINDS = st.sampled_from(["fixed", "dirichlet"])


@st.composite
def hand(draw, k, kinds=KINDS, parameters=PARAMETERS):
    if draw(kinds) == "dirichlet":
        return "dirichlet", draw(st.lists(parameters, min_size=k, max_size=k))
    counts = draw(st.lists(st.integers(1, 9) | st.integers(1, 10**6), min_size=k, max_size=k))
    return "fixed", [Fraction(n, sum(counts)) for n in counts]


@st.composite
def blends(draw, hands=2, most=3, words=3, prior=PARAMETERS, **options):
    """Counts of up to `most` tokens a word, a list of hands, and a prior on their shares."""
    counts = draw(st.lists(st.integers(0, most), min_size=1, max_size=words))
    drawn = [draw(hand(len(counts), **options)) for _ in range(hands)]
    return counts, drawn, [draw(prior) for _ in range(hands)]


def profile(kind, values):
    if kind == "dirichlet":
        return mx.Profile.dirichlet(values)
    scale = math.lcm(*(value.denominator for value in values))
    return mx.Profile.fixed([int(value * scale) for value in values], pseudocount=0)


def blended(counts, hands, prior):
    return mx.blend(counts, {h: profile(*given) for h, given in enumerate(hands)}, prior=prior)


def enumerated(counts, hands, prior):
    """The evidence and each mean share, from every assignment of tokens to hands."""
    tokens = [word for word, n in enumerate(counts) for _ in range(n)]
    evidence, moments = Fraction(0), [Fraction(0)] * len(hands)
    for assignment in itertools.product(range(len(hands)), repeat=len(tokens)):
        chance, written, said = Fraction(1), Counter(), Counter()
        for word, h in zip(tokens, assignment, strict=True):
            kind, values = hands[h]
            chance *= Fraction(prior[h] + written[h]) / (sum(prior) + written.total())
            learnt = (values[word] + said[h, word]) / (sum(values) + written[h])
            chance *= values[word] if kind == "fixed" else learnt
            written[h] += 1
            said[h, word] += 1
        evidence += chance
        for h in range(len(hands)):  # The mean share is the chance of writing one more token.
            moments[h] += chance * (prior[h] + written[h]) / (sum(prior) + len(tokens))
    return evidence, [moment / evidence for moment in moments]


def symbolic_density(counts, hands, prior):
    """Likelihood times prior as a polynomial in the first share, all else integrated by SymPy."""

    def dirichlet(name, alpha):
        free = sympy.symbols(f"{name}:{len(alpha) - 1}")
        point = [*free, 1 - sum(free)]
        density = sympy.gamma(int(sum(alpha))) * sympy.prod(
            x ** (a - 1) / sympy.gamma(a) for x, a in zip(point, map(int, alpha), strict=True)
        )
        return point, density, [(x, 0, 1 - sum(free[:i])) for i, x in enumerate(free)]

    shares, integrand, limits = dirichlet("w", prior)
    rates, limits = [], limits[1:]
    for h, (kind, values) in enumerate(hands):
        point = [sympy.Rational(value) for value in values]
        if kind == "dirichlet":
            point, density, more = dirichlet(f"p{h}_", values)
            integrand, limits = integrand * density, limits + more
        rates.append(point)
    for word, n in enumerate(counts):
        integrand *= sum(w * p[word] for w, p in zip(shares, rates, strict=True)) ** n
    for x, _, upper in reversed(limits):
        integrand = sympy.Poly(integrand, x).integrate().as_expr().subs(x, upper).expand()
    return sympy.Poly(
        sympy.sympify(integrand).subs("w0", sympy.Symbol("w")), sympy.Symbol("w"), domain="QQ"
    )

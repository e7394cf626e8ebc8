"""Blends beside quad, mpmath, FLINT and SymPy, each at its best settings, and on whole plays."""

import math
import operator
from functools import partial

import mpmath
import numpy as np
import sympy
from flint import fmpz_poly
from gmpy2 import mpq
from scipy.integrate import quad

import mixalot as mx
from benchmarks.harness import timed
from benchmarks.speed import race, save
from mixalot.core.numerics.integers import smallest_first

plays = mx.datasets.plays()
henry = plays.loc["disputed", "Henry VIII"]


class Pair:
    """A text and two fixed hands. The peers are handed rates that are already worked out."""

    def __init__(self, table, text, hands):
        self.text, self.first = table.loc["disputed", text], hands[0]
        self.profiles = {hand: mx.Profile.fixed(table.loc[hand]) for hand in hands}
        self.rates = np.array([profile.rates for profile in self.profiles.values()])
        a, b = ((table.loc[hand].sum() + 1).tolist() for hand in hands)
        self.scale = sum(a) * sum(b)  # A word's rate is (constant + slope * w) / scale.
        self.lines = [
            (q * sum(a), p * sum(b) - q * sum(a), n)
            for p, q, n in zip(a, b, self.text.tolist(), strict=True)
            if n
        ]

    def blend(self):
        return mx.blend(self.text, self.profiles)


def integrals(counts, p, q, orders=(0,)):
    """The logs of the moments of the likelihood. Words that do not occur are left out."""
    used = counts > 0
    counts, slope, q = counts[used].astype(float), (p - q)[used], q[used]
    base = counts @ np.log(q + slope / 2)  # Or the integrand would underflow.

    def integrand(w, order):
        return w**order * math.exp(counts @ np.log(q + w * slope) - base)

    return [base + math.log(quad(integrand, 0, 1, (k,), epsabs=0)[0]) for k in orders]


def struck_by_quad(pair):
    for word in range(len(pair.text)):
        rates = np.delete(pair.rates, word, axis=1) / (1 - pair.rates[:, [word]])
        total, first = integrals(np.delete(pair.text.to_numpy(), word), *rates, orders=(0, 1))
        yield math.exp(first - total)


def by_flint(pair):
    factors = [fmpz_poly([constant, slope]) ** n for constant, slope, n in pair.lines]
    numerators = smallest_first(operator.mul, factors, len).coeffs()
    common = math.lcm(*range(1, len(numerators) + 1))
    total = sum(c * (common // (power + 1)) for power, c in enumerate(numerators))
    return mpq(int(total), common * pair.scale ** (len(numerators) - 1))


def by_sympy(pair):
    w = sympy.Symbol("w")
    factors = [sympy.Poly([slope, constant], w) ** n for constant, slope, n in pair.lines]
    integral = smallest_first(operator.mul, factors, sympy.degree).integrate().eval(1)
    return mpq(integral.p, integral.q * pair.scale ** int(pair.text.sum()))


def by_mpmath(pair, mean, std):
    def likelihood(w):
        return mpmath.fprod((constant + slope * w) ** n for constant, slope, n in pair.lines)

    peak = likelihood(mpmath.mpf(mean))
    edges = sorted(set(np.clip(mean + std * np.array([-20, 0, 20]), 0, 1).tolist()))
    area = mpmath.quad(lambda w: likelihood(w) / peak, edges, method="gauss-legendre")
    return mpmath.log(area * peak / mpmath.mpf(pair.scale) ** int(pair.text.sum()))


def against_peers():
    authors = ["Hamilton", "Madison"]
    short = Pair(mx.datasets.federalist("mosteller-wallace"), 55, authors)
    paper = Pair(mx.datasets.federalist("most-frequent"), 55, authors)
    play = Pair(plays, "Henry VIII", ["Shakespeare", "Fletcher"])
    for name, pair in [("No. 55", short), ("No. 55", paper), ("Henry VIII", play)]:
        yield race(
            f"log evidence, {name}, {len(pair.text)} words",
            lambda pair=pair: pair.blend().evidence.log,
            "quad",
            lambda pair=pair: integrals(pair.text.to_numpy(), *pair.rates),
        )
    rng = np.random.default_rng(0)
    texts = rng.multinomial(1500, rng.dirichlet([1, 1], 1000) @ paper.rates)
    yield race(
        "`share_table`, 1,000 texts",
        lambda: mx.share_table(texts, paper.profiles)["log10_evidence"] * math.log(10),
        "quad, with no intervals",
        lambda: [integrals(counts, *paper.rates)[0] for counts in texts],
    )
    yield race(
        "`share.influence()`, No. 55",
        lambda: paper.blend().share(paper.first).influence().to_frame().without[paper.text.index],
        "quad, twice a word",
        lambda: list(struck_by_quad(paper)),
    )
    for name, peer in [("SymPy", by_sympy), ("FLINT, by hand", by_flint)]:
        job = "exact evidence, No. 55"
        yield race(job, lambda: paper.blend().evidence.exact(), name, partial(peer, paper))
    share = play.blend().share(play.first)
    with mpmath.workdps(55):
        yield race(
            "50 digits, Henry VIII",
            lambda: mpmath.log(play.blend().evidence.mpf(50)),
            "mpmath.quad, told the peak; no proof",
            partial(by_mpmath, play, share.mean(), share.std()),
        )


def whole_plays():
    longest = plays.loc[plays.sum(axis=1).idxmax()]
    asks = {
        "log evidence": lambda result: result.evidence.log,
        "every share and interval": repr,
        "50 digits": lambda result: result.evidence.mpf(50),
        "exact evidence": lambda result: result.evidence.exact(),
    }
    for hands, kind, text, ask in [
        (2, "fixed", henry * 10_000, "every share and interval"),
        (4, "fixed", henry, "every share and interval"),
        (2, "hierarchical", henry, "every share and interval"),
        (3, "hierarchical", henry, "log evidence"),
        (3, "hierarchical", henry, "every share and interval"),
        (2, "hierarchical", henry, "50 digits"),
        (2, "fixed", henry, "exact evidence"),
        (2, "fixed", longest, "exact evidence"),
    ]:
        names = ["Shakespeare", "Fletcher", "Middleton", "Jonson"][:hands]
        profiles = {name: getattr(mx.Profile, kind)(plays.loc[name]) for name in names}
        seconds, _ = timed(lambda a=asks[ask], t=text, p=profiles: a(mx.blend(t, p)), budget=0.3)
        tokens = f"{text.sum():,}"
        yield {"hands": f"{hands} {kind}", "tokens": tokens, "asked": ask, "seconds": seconds}


if __name__ == "__main__":
    save("blend", {"Two fixed hands": against_peers(), "Blends of whole plays": whole_plays()})

"""Blends beside SymPy, dynesty and scipy.integrate.quad, with the answers compared."""

import math
from fractions import Fraction

import dynesty
import numpy as np
import sympy
from scipy.integrate import quad

import mixalot as mx
from benchmarks.harness import show, timed

papers = mx.datasets.federalist("most-frequent")
no55 = papers.loc["disputed", 55]
authors = ["Hamilton", "Madison"]
fixed = {name: mx.Profile.fixed(papers.loc[name]) for name in authors}
hierarchical = {name: mx.Profile.hierarchical(papers.loc[name]) for name in authors}
p, q = (profile.rates.to_numpy() for profile in fixed.values())


def with_sympy():
    w = sympy.Symbol("w")
    pooled = [papers.loc[name].sum() + 1 for name in authors]
    rates = [[sympy.Rational(int(n), int(counts.sum())) for n in counts] for counts in pooled]
    factors = [
        sympy.Poly([a - b, b], w, domain="QQ") ** count
        for a, b, count in zip(*rates, no55.tolist(), strict=True)
    ]
    while len(factors) > 1:  # In pairs, which takes SymPy half as long as one by one.
        factors = [*factors[2:], factors[0] * factors[1]]
    return Fraction(factors[0].integrate().eval(1))


def with_dynesty():
    counts = no55.to_numpy()
    sampler = dynesty.NestedSampler(
        lambda w: counts @ np.log(q + w[0] * (p - q)),
        lambda u: u,
        1,
        rstate=np.random.default_rng(0),
    )
    sampler.run_nested(print_progress=False)
    return sampler.results.logz[-1]


def with_quad(counts):
    base, slope = counts @ np.log((p + q) / 2), p - q  # Scaled, or the integrand would underflow.
    return base + math.log(quad(lambda w: math.exp(counts @ np.log(q + w * slope) - base), 0, 1)[0])


def against_peers():
    rng = np.random.default_rng(0)
    shares = rng.random((1000, 1))
    texts = rng.multinomial(1500, shares * p + (1 - shares) * q)
    sympy_time, sympy_answer = timed(with_sympy)

    def row(job, peer, ours, theirs, agreement):
        times = {"mixalot (s)": ours, "peer (s)": theirs, "ratio": theirs / ours}
        return {"job": job, "peer": peer, **times, "agreement": agreement}

    seconds, answer = timed(lambda: mx.blend(no55, fixed).evidence.exact())
    yield row(
        "No. 55, exact, fixed", "SymPy", seconds, sympy_time, f"equal: {answer == sympy_answer}"
    )
    seconds, _ = timed(lambda: mx.blend(no55, hierarchical).evidence.exact())
    yield row("No. 55, exact, hierarchical", "SymPy, fixed", seconds, sympy_time, "another model")
    seconds, answer = timed(lambda: mx.blend(no55, fixed).evidence.log)
    peer_time, theirs = timed(with_dynesty)
    yield row("No. 55, float", "dynesty", seconds, peer_time, f"{abs(answer - theirs):.0e} nats")
    seconds, table = timed(lambda: mx.share_table(texts, fixed))
    peer_time, theirs = timed(lambda: [with_quad(counts) for counts in texts.astype(float)])
    gap = np.abs(table["log10_evidence"] * math.log(10) - theirs).max()
    yield row(
        "1,000 texts, with intervals", "quad, evidence only", seconds, peer_time, f"{gap:.0e} nats"
    )


def long_texts():
    three = hierarchical | {"Jay": mx.Profile.hierarchical(papers.loc["Jay"])}
    four = {name: mx.Profile.fixed(papers.loc[name]) for name in [*authors, "Jay", "joint"]}
    jobs = [
        ("two fixed, float", fixed, 10**8, lambda b: b.summary()),
        ("two fixed, exact", fixed, 12_000, lambda b: b.evidence.exact()),
        ("two hierarchical, float", hierarchical, 12_000, lambda b: b.evidence.log),
        ("two hierarchical, float", hierarchical, 200_000, lambda b: b.evidence.log),
        ("three hierarchical, float", three, 300, lambda b: b.summary()),
        ("three hierarchical, exact", three, 300, lambda b: b.evidence.exact()),
        (
            "four fixed, evidence and means",
            four,
            12_000,
            lambda b: [b.share(h).mean() for h in four],
        ),
        ("four fixed, with every interval", four, 12_000, lambda b: b.summary()),
    ]
    for name, profiles, tokens, ask in jobs:
        rates = np.mean([profile.rates for profile in profiles.values()], axis=0)
        text = np.random.default_rng(1).multinomial(tokens, rates)
        seconds, _ = timed(lambda text=text, hands=profiles, ask=ask: ask(mx.blend(text, hands)))
        yield {"blend": name, "tokens": f"{tokens:,}", "seconds": seconds}


if __name__ == "__main__":
    show("Blends on 300 words, against peers", against_peers())
    show("Long texts and more hands, on 300 words", long_texts())

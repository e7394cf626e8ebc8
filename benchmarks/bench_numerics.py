"""The urn models' floats against exact values, or plain slow sums where there are none, at random.

    python -m benchmarks.bench_numerics [seconds] [seed]

A log evidence is promised to 1e-12 relative or 1e-9 absolute, and a posterior summary to 1e-9.
Errors are printed as multiples of that, so one above 1 is a failure, as is a NaN, a warning or a
floating-point event. The sizes are drawn to fall on both sides of each switch between algorithms.
``run_case(name, seed, case)`` repeats a case.
"""

import sys
import time
import warnings
from fractions import Fraction
from functools import partial

import mpmath
import numpy as np

import mixalot as mx
from benchmarks import plain_sums as plain
from benchmarks.speed import save
from mixalot.core.urn.allocations import Allocations
from mixalot.core.urn.blends import BlendSum
from mixalot.core.urn.three_hands import ThreeHands
from mixalot.models.blending import share_prior

LEVELS = np.array([0.001, 0.05, 0.5, 0.95])
USUAL = [Fraction(x) for x in ["0.01", "0.1", "1/3", "0.5", "1", "2.5", "19.9", "20", "300"]]
EXTREME = [Fraction(10) ** power for power in [-30, -12, -6, -3, 0, 3, 5, 9, 15, 30]]
oracle = partial(np.errstate, all="ignore")


def pick(rng, *choices):
    return choices[rng.integers(len(choices))]


def size(rng, low, high):
    """A whole number, uniform in its logarithm."""
    return int(np.exp(rng.uniform(np.log(low), np.log(high + 1))))


def parameters(rng, k, most=np.inf):
    pool = [x for x in pick(rng, USUAL, USUAL, EXTREME) if x <= most]
    return pick(rng, [pick(rng, *pool)] * k, [pick(rng, *pool) for _ in range(k)])


@oracle()
def sources(rng, n, k):
    """Rates for `n` hands: flat, Zipf's or of one word, and from the same to far apart."""
    base = np.arange(1.0, k + 1) ** -pick(rng, 0, 1, 1, 1, 3, 12)
    rates = base * rng.lognormal(0, pick(rng, 0, 0.02, 0.3, 0.3, 1, 6), (n, k))
    return rates / rates.sum(axis=1, keepdims=True)


@oracle()
def text_in_units(rng, rates, units, tokens):
    """Units of uneven length, with some scatter, whose hands take turns."""
    writers = (rng.random(units) < pick(rng, 2 / units, 0.5)).cumsum() % len(rates)
    own = rates[writers] * rng.lognormal(0, pick(rng, 0, 0.2), (units, rates.shape[1]))
    lengths = rng.dirichlet([pick(rng, 0.5, 50)] * units) * tokens
    return rng.multinomial(lengths.astype(int) + 1, own / own.sum(axis=1, keepdims=True))


def used_table(rng, units, words, tokens):
    counts = text_in_units(rng, sources(rng, 3, size(rng, 2, words)), units, tokens)
    return counts[:, counts.any(axis=0)]


def log_of(exact):
    with mpmath.workdps(40):
        return float(mpmath.log(mpmath.fdiv(int(exact.numerator), int(exact.denominator))))


@oracle()
def log_error(found, expected):
    found = np.asarray(found)
    error = np.abs(np.subtract(found, expected)) / np.maximum(1e-9, 1e-12 * np.abs(expected))
    return "log", float(np.max(np.where(np.equal(found, expected), 0, error)))


@oracle()
def summary_error(found, expected):
    return "summary", float(np.abs(np.asarray(found) - np.asarray(expected)).max()) / 1e-9


def quantile_error(share, cdf):
    """How far the `LEVELS` lie outside what `cdf` reaches within 1e-9 of their quantiles."""
    x = share.ppf(LEVELS).round(12)
    low, high = (np.array(cdf((x + step).round(12).clip(0, 1))) for step in (-1e-9, 1e-9))
    return summary_error(LEVELS.clip(low, high), LEVELS)


def check_evidence(rng):
    k = size(rng, 1, 500)
    counts, alpha = rng.multinomial(size(rng, 1, 1e12), sources(rng, 1, k)[0]), parameters(rng, k)
    found = mx.evidence(counts, alpha)
    exact = log_of(found.exact()) if counts.sum() < 1e4 else float(mpmath.log(found.mpf(30)))
    yield log_error(found.log, exact)


@oracle()
def blend_input(rng, hands, fixed, tokens):
    k = size(rng, 2, 300)
    rates, profiles = sources(rng, hands, k), {}
    possible = np.zeros(k, dtype=bool)
    for hand, own in enumerate(rates):
        known = text_in_units(rng, own[None], 4, size(rng, 10, 1e7))
        kind = 0 if fixed else rng.integers(4)
        pseudocount = pick(rng, 0, 1, 1, 0.5, 1e-12)
        if kind == 0:
            profiles[hand] = mx.Profile.fixed(known, pseudocount)
        elif kind == 1:
            profiles[hand] = mx.Profile.dirichlet(parameters(rng, k))
        else:
            given = parameters(rng, 1)[0] if kind == 2 else None
            profiles[hand] = mx.Profile.hierarchical(known, pseudocount, concentration=given)
        possible |= profiles[hand].rates.to_numpy() > 0
    mixed = rng.dirichlet([pick(rng, 0.05, 1)] * hands) @ rates
    mixed = pick(rng, mixed, mixed, sources(rng, 1, k)[0]) * possible
    whole = [pick(rng, 1, 1, 2, 7, 60) for _ in rates]
    prior = pick(rng, [1] * hands, whole, parameters(rng, hands, 1e3), parameters(rng, hands, 1e5))
    return rng.multinomial(size(rng, *tokens), mixed / mixed.sum()), profiles, prior


def check_blend(hands, fixed, tokens, rng):
    counts, profiles, prior = blend_input(rng, hands, fixed, (1, tokens))
    found = mx.blend(counts, profiles, prior=prior)
    share = found.share(rng.integers(hands))
    yield log_error(found.evidence.log, log_of(found.evidence.exact()))
    mean = share.exact_mean()
    spread = float(share.exact_moment(2) - mean**2) ** 0.5
    yield summary_error([share.mean(), share.std()], [float(mean), spread])
    yield quantile_error(share, share.cdf)
    if counts.sum() + sum(prior) < 300 and all(a == int(a) for a in prior):
        x = share.ppf(LEVELS).round(12)
        yield summary_error(share.cdf(x), [float(share.exact_cdf(point)) for point in x])
    yield summary_error(float(np.isnan(found.log10_presence(0))), 0)


def same_blend(found, hand, log_evidence, expected):
    share = found.share(hand)
    yield log_error(found.evidence.log, log_evidence)
    yield summary_error([share.mean(), share.std()], [expected.mean, expected.var**0.5])
    x = np.append(share.ppf(LEVELS), [1e-9, 0.5])
    with oracle():
        yield summary_error(share.cdf(x), expected.cdf(x))
        yield quantile_error(share, expected.cdf)


def check_quadrature(hands, tokens, rng):
    """Past the reach of exact values, the quadrature of fixed hands against the finite sum."""
    counts, profiles, prior = blend_input(rng, hands, True, (tokens // 100 + 1, tokens))
    found, hand = mx.blend(counts, profiles, prior=prior), rng.integers(hands)
    summed = Allocations(found._sum.urns, found._sum.prior, counts, iter)
    yield from same_blend(found, hand, summed.log_evidence, summed.share(hand))


def check_three_hands(rng):
    """The integral that long texts take, on texts short enough for the finite sum."""
    total = None
    while total is None or not ThreeHands.applies(total.urns, total.prior):
        counts, profiles, prior = blend_input(rng, 3, False, (5, 500))
        total = (found := mx.blend(counts, profiles, prior=prior))._sum
    integral, hand = ThreeHands(total.urns, total.prior, counts, iter), rng.integers(3)
    yield from same_blend(found, hand, integral.log_evidence, integral.share(hand))


def check_influence(rng):
    counts, profiles, prior = blend_input(rng, 2, True, (1, 1e6))
    without = mx.blend(counts, profiles, prior=prior).share(0).influence().to_frame()["without"]
    urns = [profile._source for profile in profiles.values()]
    for word in {without.index[0], counts.argmax(), rng.integers(len(counts))}:
        rest = tuple(urn.take(np.delete(range(len(counts)), word)) for urn in urns)
        if all(urn.total for urn in rest):
            again = BlendSum(rest, share_prior(prior, [0, 1]), np.delete(counts, word))
            yield summary_error(without[word], again.floats.share(0).mean)


def check_split_hand(rng):
    """Hands with the same rates act as one, so a long text of three or four has a known answer."""
    counts, profiles, prior = blend_input(rng, 2, True, (100, 10_000))
    copies = pick(rng, 2, 2, 3)
    split = {hand: profiles[min(hand, 1)] for hand in range(copies + 1)}
    found = mx.blend(counts, split, prior=[prior[0]] + [prior[1]] * copies)
    two = mx.blend(counts, profiles, prior=[prior[0], prior[1] * copies])
    yield from same_blend(found, 0, two.evidence.log, two.share(0)._distribution)


def check_share_table(rng):
    counts, profiles, prior = blend_input(rng, 2, True, (1, 1e9))
    texts = [rng.binomial(counts, rng.random(len(counts)) ** n) + (counts > 0) for n in (0, 1, 9)]
    table = mx.share_table(texts, profiles, prior=prior, progress=False)
    for text, (_, row) in zip(texts, table.iterrows(), strict=True):
        share = mx.blend(text, profiles, prior=prior).share(0)
        yield summary_error(row[["mean", "lower", "upper"]], [share.mean(), *share.interval()])


def check_exact_segments(rng):
    counts = used_table(rng, size(rng, 2, 12), 100, size(rng, 1, 2000))
    alpha, shortest = parameters(rng, counts.shape[1]), pick(rng, 1, 1, 2)
    found = mx.segment(counts, alpha=alpha, min_length=shortest, model="independent")
    each = [found.evidence_given(g) for g in found.n_segments.index]
    for evidence in [found.evidence, *each]:
        yield log_error(evidence.log, log_of(evidence.exact()))
    total = sum(evidence.exact() for evidence in each)
    yield summary_error(found.n_segments, [float(evidence.exact() / total) for evidence in each])


def check_segments(rng):
    units = size(rng, 2, 300) if rng.random() < 0.99 else pick(rng, 2000, 2001)
    counts = used_table(rng, units, 300 if units < 150 else 20, size(rng, 10, 1e6))
    alpha, shortest = parameters(rng, counts.shape[1]), pick(rng, 1, 1, 2)
    options = {"max_segments": size(rng, 2, 8), "min_length": shortest, "progress": False}
    found = mx.segment(counts, alpha=alpha, model="independent", **options)
    scores = np.full((units + 1, units + 1), -np.inf, dtype=plain.WIDE)
    with oracle():
        score = plain.urn_scorer(counts, alpha)
        for i in range(units):
            scores[i, i + shortest :] = score(counts[i:].cumsum(axis=0))[shortest - 1 :]
        logs, cuts = plain.segments(scores, len(found.n_segments))
        chances = np.exp(logs - plain.log_total(logs))
        boundaries = chances @ cuts
    yield log_error(found.log10_evidence * np.log(10), logs)
    yield summary_error(found.n_segments, chances)
    yield summary_error(found.boundaries(), boundaries)


def group_prior(rng):
    theta = pick(rng, None, parameters(rng, 1)[0])
    return {"prior": "uniform" if theta is None else "dirichlet-process", "concentration": theta}


def check_exact_groups(rng):
    counts = used_table(rng, pick(rng, size(rng, 2, 9), size(rng, 17, 30)), 100, size(rng, 1, 5000))
    alpha = parameters(rng, counts.shape[1])
    found = mx.group(counts, alpha=alpha, model="independent", **group_prior(rng)).evidence
    yield log_error(found.log, log_of(found.exact()))


def check_groups(rng):
    counts = used_table(rng, size(rng, 2, 9), 3000, size(rng, 10, 1e6))
    alpha, prior = parameters(rng, counts.shape[1]), group_prior(rng)
    found = mx.group(counts, alpha=alpha, model="independent", **prior)
    theta = prior["concentration"] and float(prior["concentration"])
    with oracle():
        score = plain.urn_scorer(counts, alpha)
        log, numbers, together = plain.groups(len(counts), lambda sets: score(sets @ counts), theta)
    yield log_error(found.evidence.log, log)
    yield summary_error(found.n_groups, numbers)
    yield summary_error(found.together, together)


def check_maps(rng):
    counts = used_table(rng, size(rng, 2, 200), 300, size(rng, 1, 2e5))
    labels, alpha = (
        rng.integers(size(rng, 2, 6), size=len(counts)),
        parameters(rng, counts.shape[1]),
    )
    options = {"n_relabelings": 20, "exact": True, "rng": 0, "progress": False}
    row = mx.score_maps(counts, labels, alpha=alpha, **options).iloc[0]
    yield log_error(row["gain"], log_of(row["exact_ratio"]))
    yield summary_error(row["pvalue"], np.clip(row["pvalue"], 0, 1))


def check_latent_classes(rng):
    shape, most = pick(rng, ((2, 2), 1000), ((2, 5), 300), ((3, 3), 100), ((4, 4), 40))
    cells = rng.permutation(sources(rng, 1, shape[0] * shape[1])[0])
    total = pick(rng, size(rng, 1, most), rng.integers(most * 0.8, most))
    found = mx.latent_class(rng.multinomial(total, cells).reshape(shape))
    for evidence in (found.evidence, found.independence):
        yield log_error(evidence.log, log_of(evidence.exact()))


CHECKS = {
    "evidence": check_evidence,
    "blend, 2 fixed": partial(check_blend, 2, True, 3000),
    "blend, 2 of any kind": partial(check_blend, 2, False, 2000),
    "blend, 3 fixed": partial(check_blend, 3, True, 120),
    "blend, 3 of any kind": partial(check_blend, 3, False, 80),
    "blend, 4 fixed": partial(check_blend, 4, True, 30),
    "blend, 4 of any kind": partial(check_blend, 4, False, 24),
    "blend, 5 fixed": partial(check_blend, 5, True, 12),
    "blend, 5 of any kind": partial(check_blend, 5, False, 12),
    "blend, 2 fixed, against the finite sum": partial(check_quadrature, 2, 50_000),
    "blend, 3 fixed, against the finite sum": partial(check_quadrature, 3, 300),
    "blend, 3 of any kind, against the finite sum": check_three_hands,
    "influence, against blending again": check_influence,
    "blend, 3 or 4 fixed, against 2": check_split_hand,
    "share_table, against blend": check_share_table,
    "segment, independent": check_exact_segments,
    "segment, independent, against a plain sum": check_segments,
    "group, independent": check_exact_groups,
    "group, independent, against a list": check_groups,
    "score_maps": check_maps,
    "latent_class": check_latent_classes,
}


def run_case(name, seed, case):
    """The worst error of each kind in one case, as a multiple of its tolerance."""
    worst = {"log": 0.0, "summary": 0.0}
    with np.errstate(all="raise"), warnings.catch_warnings(action="error"):
        for kind, error in CHECKS[name](np.random.default_rng([seed, case, *name.encode()])):
            worst[kind] = max(worst[kind], np.inf if np.isnan(error) else error)
    return worst


def main(seconds=120.0, seed=0):
    columns = ["cases", "refused", "failed", "log", "summary"]
    rows = {name: dict.fromkeys(columns, 0) for name in CHECKS}
    spent = dict.fromkeys(CHECKS, 0.0)
    while sum(spent.values()) < seconds:
        name, start = min(spent, key=spent.get), time.perf_counter()
        row, fault = rows[name], None
        try:
            worst = run_case(name, seed, row["cases"])
            row |= {kind: max(row[kind], error) for kind, error in worst.items()}
            fault = worst if max(worst.values()) > 1 else None
        except mx.LimitError:
            row["refused"] += 1
        except Exception as error:
            fault = error
        if fault:
            print(f"run_case({name!r}, {seed}, {row['cases']}): {fault!r}", flush=True)
        row["cases"] += 1
        row["failed"] += bool(fault)
        spent[name] += time.perf_counter() - start
    title = "Worst errors, as multiples of the tolerance"
    save("numerics", {title: [{"model": name, **row} for name, row in rows.items()]})


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

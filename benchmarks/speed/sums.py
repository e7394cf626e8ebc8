"""Speed of `group`, `score_maps` and `latent_class` against other ways to the same numbers."""

import math
from collections import Counter
from functools import partial

import numpy as np
from scipy.special import gammaln, logsumexp, softmax, stirling2
from scipy.stats import permutation_test
from sympy.utilities.iterables import multiset_partitions

import mixalot as mx
from benchmarks.speed import race, save
from examples.latent_classes import FOUR_BY_FOUR, THREE_BY_THREE


def one_source(counts):
    k = counts.shape[-1]
    words = (gammaln(counts + 0.5) - gammaln(0.5)).sum(axis=-1)
    return words - gammaln(counts.sum(axis=-1) + k / 2) + gammaln(k / 2)


def enumerate_groups(counts):
    """List every partition, with each subset's evidence computed once."""
    n = len(counts)
    subsets = [tuple(i for i in range(n) if mask >> i & 1) for mask in range(1, 2**n)]
    weight = {subset: float(one_source(counts[list(subset)].sum(axis=0))) for subset in subsets}
    terms = [[] for _ in range(n)]
    for partition in multiset_partitions(n):
        terms[len(partition) - 1].append(sum(weight[tuple(block)] for block in partition))
    return softmax([logsumexp(logs) - math.log(len(logs)) for logs in terms])


def sample_groups(counts, sweeps):
    """Collapsed Gibbs sampling, with the evidence of each group it meets remembered."""
    n, rng = len(counts), np.random.default_rng(0)
    log_prior = -np.log(stirling2(n, np.arange(n + 1)).clip(1))
    weights = {0: 0.0}

    def weight(mask):
        if mask not in weights:
            weights[mask] = float(one_source((mask >> np.arange(n) & 1) @ counts))
        return weights[mask]

    groups, visits = [1 << i for i in range(n)], Counter()
    for _ in range(sweeps):
        for bit in (1 << i for i in range(n)):
            groups = [*(mask & ~bit for mask in groups if mask != bit), 0]
            gains = [weight(m | bit) - weight(m) + log_prior[len(groups) - (m > 0)] for m in groups]
            groups[np.argmax(gains + rng.gumbel(size=len(gains)))] |= bit
            groups = [mask for mask in groups if mask]
        visits[len(groups)] += 1
    return np.array([visits[g] / sweeps for g in range(1, n + 1)])


def group_rows():
    papers = mx.datasets.federalist().to_numpy()
    for n, name, peer in [
        (10, "enumeration", enumerate_groups),
        (16, "Gibbs, 2,000 sweeps", partial(sample_groups, sweeps=2000)),
        (16, "Gibbs, 20,000 sweeps", partial(sample_groups, sweeps=20_000)),
    ]:
        counts = papers[:: len(papers) // n][:n]
        counts = counts[:, counts.any(axis=0)]
        yield race(
            f"`group`, independent, {n} papers: number of groups",
            lambda counts=counts: mx.group(counts, model="independent").n_groups,
            name,
            partial(peer, counts),
        )


def map_rows(draws=2000):
    blocks = mx.datasets.bible(["Genesis", "Exodus", "Leviticus", "Numbers", "Deuteronomy"])
    labels = blocks.index.get_level_values("work").factorize()[0]
    counts = blocks.to_numpy()[:, blocks.any()]

    half = gammaln(np.arange(counts.sum() + 1) + 0.5)  # A table, and only the cells that count.
    weights = counts.astype(float)
    block, word = counts.nonzero()
    cells, tokens, k = counts[block, word], counts.sum(axis=1), counts.shape[1]

    def score(labels):
        totals = ((labels == np.arange(labels.max() + 1)[:, None]) @ weights).astype(int)
        own, sizes = totals[labels[block], word], totals.sum(axis=1)[labels] + k / 2
        norms = gammaln(sizes) - gammaln(sizes - tokens)
        return (half[own] - half[own - cells]).sum() - norms.sum()

    def peer():
        test = permutation_test([labels], score, permutation_type="pairings", n_resamples=draws)
        return test.statistic - score(0 * labels)

    yield race(
        f"`score_maps`, {len(counts)} chapters, {draws:,} relabelings: gain",
        lambda: mx.score_maps(counts, labels, n_relabelings=draws, progress=False)["gain"],
        "scipy.stats.permutation_test",
        peer,
    )


def prior_sampling(table, draws=500_000):
    rng = np.random.default_rng(0)
    a, b, c, d = rng.dirichlet(np.ones(len(table)), (4, draws))
    share = rng.random((draws, 1, 1))
    cells = share * a[:, :, None] * b[:, None] + (1 - share) * c[:, :, None] * d[:, None]
    return logsumexp(np.tensordot(np.log(cells), table)) - math.log(draws)


def latent_class_rows():
    for table in map(np.array, (FOUR_BY_FOUR, THREE_BY_THREE)):
        yield race(
            f"`latent_class`, {len(table)} x {len(table)}: log evidence",
            lambda table=table: mx.latent_class(table).evidence.log,
            "500,000 prior draws",
            partial(prior_sampling, table),
        )


if __name__ == "__main__":
    rows = [*group_rows(), *map_rows(), *latent_class_rows()]
    save("sums", {"Groups, source maps and latent classes": rows})

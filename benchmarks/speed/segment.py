"""The full posterior of `segment` against ruptures' best cuts, and its growth with the units."""

import tracemalloc
from functools import partial

import numpy as np
import ruptures
import ruptures_rs
from scipy.sparse import csr_array

import mixalot as mx
from benchmarks.harness import timed
from benchmarks.speed import save

MODELS = ("overdispersed", "independent")


def sources(rng, segments, words):
    rates = rng.lognormal(0, 0.5, (segments, words)) / np.arange(1, words + 1)
    return rates / rates.sum(axis=1, keepdims=True)


def chapters(rng, units, segments):
    return rng.multinomial(1000, np.repeat(sources(rng, segments, 70), units // segments, axis=0))


def verses(rng, units, words):
    tokens = [rng.choice(words, 5 * units, p=rates) for rates in sources(rng, 2, words)]
    places = np.repeat(np.arange(units), 10), np.concatenate(tokens)
    return csr_array((np.ones(10 * units, dtype=int), places), shape=(units, words))


def posterior(counts, model):
    result = mx.segment(counts, model=model, progress=False)
    return result.n_segments, result.boundaries()


def against_peers(rng, units):
    counts = chapters(rng, units, segments=5)
    rates = counts / 1000 / np.sqrt(counts.mean(axis=0))
    peers = {
        "ruptures_rs.Dynp": partial(ruptures_rs.Dynp, model="l2", jump=1, min_size=1),
        "ruptures.KernelCPD": partial(ruptures.KernelCPD, min_size=1),
    }
    ours = {model: timed(partial(posterior, counts, model)) for model in MODELS}
    for model, (seconds, (_, chances)) in ours.items():
        cuts = sorted(int(unit) + 1 for unit in chances.nlargest(4).index)
        blank = {f"over {name}": np.nan for name in MODELS}
        yield {"method": f"segment, {model}", "ms": 1000 * seconds, **blank, "cuts": cuts}
    for name, search in peers.items():
        seconds, cuts = timed(lambda search=search: search().fit(rates).predict(4))
        ratios = {f"over {model}": seconds / ours[model][0] for model in MODELS}
        yield {"method": name, "ms": 1000 * seconds, **ratios, "cuts": list(map(int, cuts[:-1]))}


def growth(rng):
    texts = {
        "30 chapters, 70 words": chapters(rng, 30, segments=2),
        "3,000 chapters, 70 words": chapters(rng, 3000, segments=2),
        "3,000 verses, 500 words": verses(rng, 3000, 500),
        "10,000 chapters, 70 words": chapters(rng, 10_000, segments=2),
    }
    for name, counts in texts.items():
        for model in MODELS:
            large = counts.shape[0] > 1000
            if large:  # Tracing slows only small calls.
                tracemalloc.start()
            seconds, _ = timed(partial(posterior, counts, model), budget=0.2)
            peak = tracemalloc.get_traced_memory()[1] / 1e6 if large else np.nan
            tracemalloc.stop()
            yield {"text": name, "model": model, "seconds": seconds, "peak MB": peak}


def main():
    rng = np.random.default_rng(0)
    races = {
        f"Cuts in {units:,} units of 70 words: all our odds, the peers' best four": against_peers(
            rng, units
        )
        for units in (300, 1000)
    }
    save("segment", races | {"Longer texts in segment": growth(rng)})


if __name__ == "__main__":
    main()

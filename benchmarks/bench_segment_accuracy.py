"""How often `segment` divides solo texts and splices, beside the paper's model and ruptures.

The constants of the default model were fitted on the novels of the TUNING authors. The other
authors checked them.
"""

from functools import cache
from itertools import cycle, islice

import numpy as np
import pandas as pd
import ruptures

import mixalot as mx
from benchmarks.harness import novels, show

TUNING = {"ABronte", "CBronte", "EBronte", "Fielding", "Sterne", "Trollope"}
STEP = 500
# Units, words in a unit, and the word list: so many most frequent, or Mosteller and Wallace's.
MAIN = [(30, 2000, 70), (30, 2000, "M&W")]
OTHERS = [
    (10, 500, 70),
    (10, 2000, 70),
    (10, 5000, 70),
    (30, 500, 70),
    (30, 5000, 70),
    (100, 500, 70),
    (100, 2000, 70),
    (60, 5000, 70),
    (30, 2000, 150),
    (10, 500, 300),
    (10, 5000, 300),
    (30, 2000, 300),
    (100, 2000, 300),
]


@cache
def counted(words):
    """Each novel as an array of its consecutive passages of STEP words."""
    if words == "M&W":
        words = list(mx.datasets.federalist("mosteller-wallace").columns)
    table = mx.count(novels(), words=words, size=STEP, progress=False)
    # The last passage of a novel is of another length.
    return {key: rows.to_numpy()[:-1] for key, rows in table.groupby(level=["author", "work"])}


def stretch(work, units, size, rng):
    rows = units * size // STEP
    start = rng.integers(len(work) - rows + 1)
    return work[start : start + rows].reshape(units, size // STEP, -1).sum(axis=1)


def novel_trials(works, units, size, draws, rng):
    """Solo stretches, and splices of two authors cut anywhere in the middle three fifths."""
    keys = list(works)
    room = {key: len(work) * STEP // size for key, work in works.items()}
    long = [work for key, work in works.items() if room[key] >= units]
    solos = [stretch(work, units, size, rng) for work in islice(cycle(long), draws)]
    splices = []
    while len(splices) < draws:
        a, b = (keys[i] for i in rng.integers(len(keys), size=2))
        cut = int(rng.integers(units // 5, 4 * units // 5 + 1))
        if a[0] != b[0] and room[a] >= cut and room[b] >= units - cut:
            parts = stretch(works[a], cut, size, rng), stretch(works[b], units - cut, size, rng)
            splices.append((np.vstack(parts), cut))
    return solos, splices


def by_mixalot(counts, model):
    result = mx.segment(counts, model=model)
    return 1 - result.n_segments[1], result.boundaries().argmax() + 1


def by_ruptures(counts):
    """The fall in squared error a word at the best single cut of the standardised rates."""
    rates = counts / counts.sum(axis=1, keepdims=True)
    rates = rates[:, rates.std(axis=0) > 0]
    scores = (rates - rates.mean(axis=0)) / rates.std(axis=0)
    search = ruptures.KernelCPD(min_size=1).fit(scores)
    cut = search.predict(1)[0]
    left = sum(len(part) * part.var(axis=0).mean() for part in np.split(scores, [cut]))
    return len(scores) - left, cut


def compare(solos, splices):
    """Percentages of solos divided, of splices divided, and of cuts on the true unit."""
    methods = {
        "default": lambda counts: by_mixalot(counts, "overdispersed"),
        "paper": lambda counts: by_mixalot(counts, "independent"),
        "ruptures": by_ruptures,
    }
    row = {}
    for name, method in methods.items():
        null = np.array([method(counts)[0] for counts in solos])
        found, cuts = np.array([method(counts) for counts, _ in splices]).T
        # ruptures gives no verdict, so it gets the threshold that hindsight would choose.
        threshold = np.quantile(null, 0.95) if name == "ruptures" else 0.5
        rates = null > threshold, found > threshold, cuts == [cut for _, cut in splices]
        row[name] = " / ".join(f"{100 * np.mean(rate):.1f}" for rate in rates)
    return row


def novel_rows(settings, authors, draws):
    for units, size, words in settings:
        works = {key: work for key, work in counted(words).items() if key[0] in authors}
        trials = novel_trials(works, units, size, draws, np.random.default_rng(0))
        yield {"units": units, "words a unit": size, "list": words} | compare(*trials)


def federalist_rows(rng):
    """Runs of 12 papers by one author, and 6 of Hamilton's followed by 6 of Madison's."""
    for words in ("mosteller-wallace", "stop-words", "most-frequent"):
        papers = mx.datasets.federalist(words)
        h, m = papers.loc["Hamilton"].to_numpy(), papers.loc["Madison"].to_numpy()
        solos = [hand[i : i + 12] for hand in (h, m) for i in range(len(hand) - 11)]
        starts = zip(rng.integers(len(h) - 5, size=100), cycle(range(len(m) - 5)))
        splices = [(np.vstack([h[i : i + 6], m[j : j + 6]]), 6) for i, j in starts]
        yield {"list": words} | compare(solos, splices)


def simulated_rows(rng, draws=50):
    """Units of 1,000 tokens of 70 words. A source multiplies Zipf's rates by lognormal factors."""
    cases = [
        ([2], 0, None),
        ([30], 0, None),
        ([30], 0, 300),
        ([1, 1], 0.7, None),
        ([1, 1, 1], 0.7, None),
        ([3, 3], 0.3, None),
        ([2, 2, 2], 0.5, None),
        ([15, 15], 0.2, None),
        ([10, 1, 10], 0.7, None),
        ([5] * 6, 0.5, None),
        ([15, 15], 0.5, 300),
    ]
    for lengths, spread, concentration in cases:
        right = pd.Series(0.0, ["overdispersed", "independent"])
        for _ in range(draws):
            sources = rng.lognormal(0, spread, (len(lengths), 70)) / np.arange(1, 71)
            rates = np.repeat(sources / sources.sum(axis=1, keepdims=True), lengths, axis=0)
            if concentration:
                rates = [rng.dirichlet(concentration * unit) for unit in rates]
            counts = rng.multinomial(1000, rates)
            for model in right.index:
                right[model] += list(mx.segment(counts, model=model).best()["units"]) == lengths
        yield {
            "segments": " + ".join(map(str, lengths)),
            "log spread": spread or "",
            "concentration": concentration or "",
            "default": round(100 * right["overdispersed"] / draws),
            "paper": round(100 * right["independent"] / draws),
        }


def main():
    others = {author for author, _ in novels().index} - TUNING
    legend = "% solos divided / splices divided / cuts on the true unit"
    show(f"Other authors: {legend}", novel_rows(MAIN, others, 600))
    show("Tuning authors", novel_rows(MAIN, TUNING, 300))
    show("All authors", novel_rows([*MAIN, (30, 500, 70)], TUNING | others, 600))
    show("Other authors, other settings", novel_rows(OTHERS, others, 200))
    show("Federalist papers", federalist_rows(np.random.default_rng(0)))
    show("Simulated: % with every cut right", simulated_rows(np.random.default_rng(0)))


if __name__ == "__main__":
    main()

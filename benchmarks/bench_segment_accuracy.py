"""How often `segment` divides solo texts and splices, beside the paper's model and ruptures.

The constants of the default model were fitted on these novels. bench_unseen_accuracy checks them
on other authors.
"""

from functools import cache
from itertools import cycle, islice, product

import numpy as np
import pandas as pd
import ruptures

import mixalot as mx
from benchmarks.harness import novels, show

STEP = 500
# Units, words in a unit, and the word list: so many most frequent in all the novels or in the text
# itself, or Mosteller and Wallace's.
COMPARED = [
    (30, 2000, "70"),
    (30, 2000, "M&W"),
    (30, 2000, "own 70"),
    (30, 2000, "300"),
    (30, 500, "70"),
    (10, 2000, "70"),
    (100, 500, "70"),
]
LISTS = ["70", "M&W", "150", "300", "own 70", "own 300"]
# No novel has 100 units of 5,000 words.
SHAPES = list(product([10, 15, 20, 30, 60, 100], [500, 1000, 2000, 5000]))[:-1]
# A text's own commonest words, names included, are chosen among so many of all the novels'.
VOCABULARY = 3000


def passages(texts, words):
    """Each work as an array of its consecutive passages of STEP words."""
    table = mx.count(texts, words=words, size=STEP, progress=False)
    # The last passage of a work is of another length.
    return {key: rows.to_numpy()[:-1] for key, rows in table.groupby(level=["author", "work"])}


@cache
def counted(words):
    """The passages of the novels, on one of the LISTS."""
    if words == "M&W":
        words = list(mx.datasets.federalist("mosteller-wallace").columns)
    else:
        words = VOCABULARY if words.startswith("own") else int(words)
    return passages(novels(), words)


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


def listed_trials(units, size, words, draws):
    """The trials of one setting, and the author of each solo stretch."""
    works = counted(words)
    solos, splices = novel_trials(works, units, size, draws, np.random.default_rng(0))
    long = [author for (author, _), work in works.items() if len(work) * STEP // size >= units]

    def listed(counts):
        if not words.startswith("own"):
            return counts
        return counts[:, np.argsort(-counts.sum(axis=0), kind="stable")[: int(words.split()[1])]]

    authors = list(islice(cycle(long), draws))
    return [listed(text) for text in solos], [(listed(text), cut) for text, cut in splices], authors


def novel_rows(draws):
    for units, size, words in COMPARED:
        solos, splices, _ = listed_trials(units, size, words, draws)
        yield {"units": units, "words a unit": size, "list": words} | compare(solos, splices)


def sweep(draws):
    """Whether the default divides each solo stretch and splice, in every setting."""
    rows = []
    for words, (units, size) in product(LISTS, SHAPES):
        solos, splices, authors = listed_trials(units, size, words, draws)
        for author, *texts in zip(authors, solos, (text for text, _ in splices), strict=True):
            divided = [100.0 * (mx.segment(text).n_segments[1] < 0.5) for text in texts]
            rows.append([units, size, words, author, *divided])
    return pd.DataFrame(rows, columns=["units", "words a unit", "list", "author", "solo", "splice"])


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
    show("% solos divided / splices divided / cuts on the true unit", novel_rows(1000))
    swept = sweep(260)
    rates = swept.groupby(["units", "words a unit", "list"])[["solo", "splice"]].mean()
    cells = rates["solo"].map("{:.1f}".format) + rates["splice"].map(" / {:.0f}".format)
    show("The default: % solos divided / splices divided", cells.unstack()[LISTS])
    by_author = swept.groupby(["list", "author"])["solo"].mean().unstack().loc[LISTS]
    show("% solos divided, over all shapes", by_author.map("{:.1f}".format))
    show("Federalist papers", federalist_rows(np.random.default_rng(0)))
    show("Simulated: % with every cut right", simulated_rows(np.random.default_rng(0)))


if __name__ == "__main__":
    main()

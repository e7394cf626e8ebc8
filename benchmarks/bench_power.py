"""The power that each call reports, beside how often the test itself detects real planted texts.

The real texts are planted here, from whole rows of the British novels, with none of the power
calls' code. The result is docs/results/power.md.
"""

import numpy as np
import pandas as pd

import mixalot as mx
from benchmarks.harness import RESULTS, markdown, novels

AUTHORS = ["Austen", "CBronte", "Dickens", "Eliot", "Thackeray", "Trollope"]  # Three novels each.
PAIRS = list(zip(AUTHORS, np.roll(AUTHORS, 1).tolist(), strict=True))
DRAWS = 20  # For each pair.
RUN = {"draws": DRAWS, "progress": False}


def rows(counts, author, number, rng):
    """Consecutive rows from one of an author's works, and the author's other works."""
    works = counts.loc[author]
    name = rng.choice(works.index.unique("work"))
    start = rng.integers(len(works.loc[name]) - number + 1)
    return works.loc[name].iloc[start : start + number], works.drop(name, level="work")


def rates(table):
    return table[["power", "false_alarms"]].to_numpy()[0]


def profiles(hands):
    return {name: mx.Profile.fixed(works) for name, works in hands.items()}


def cuts(counts, hands, number, model, rng):
    def divided(units):
        return mx.segment(units.reset_index(drop=True), **model).n_segments[1] < 1 / 11

    real = []
    for _ in range(DRAWS):
        first, second = rng.permutation(list(hands))
        solo, later = rows(counts, first, number, rng)[0], rows(counts, second, number // 2, rng)[0]
        real.append([divided(pd.concat([solo.iloc[: number // 2], later])), divided(solo)])
    given = {"real works": hands, "profiles": profiles(hands), "no references": None}
    tables = {k: mx.segment_power(solo, v, **model, **RUN, rng=rng) for k, v in given.items()}
    return [("segment", k, *np.mean(real, axis=0), *rates(table)) for k, table in tables.items()]


def blends(counts, hands, number, model, rng):
    (host, guest), real = hands, []
    for _ in range(DRAWS):
        (solo, own), (part, other) = (rows(counts, hand, number, rng) for hand in hands)
        blend = solo.iloc[: number // 2].sum() + part.iloc[: number // 2].sum()
        texts = pd.DataFrame([blend, solo.sum()])
        alone = mx.attribution_table(texts, {host: own, guest: other}, **model)[host]
        factors = [
            mx.verify(text, own, **model).log10_bayes_factor() for _, text in texts.iterrows()
        ]
        real.append([alone < 1 / 11, np.less(factors, -1)])
    known, unknown = np.mean(real, axis=0)
    tokens = int(number * counts.sum(axis=1).mean())
    given = {
        "real works": (hands, known),
        "profiles": (profiles(hands), known),
        "no guest": ({host: hands[host]}, unknown),
    }
    run = {"share": 0.5, "tokens": tokens, **model, **RUN, "rng": rng}
    return [("blend", k, *seen, *rates(mx.blend_power(v, **run))) for k, (v, seen) in given.items()]


def outsiders(counts, hands, number, model, rng):
    (author, other), real = hands, []
    for _ in range(DRAWS):
        (solo, rest), (text, _) = (rows(counts, hand, number, rng) for hand in hands)
        found = mx.verify(text, hands[author], **model), mx.verify(solo, rest, **model)
        real.append([each.pvalue < 0.05 for each in found])
    run = {"tokens": int(number * counts.sum(axis=1).mean()), **model, **RUN, "rng": rng}
    given = {"real works": hands[other], "no outsiders": None}
    tables = {k: mx.verify_power(hands[author], v, **run) for k, v in given.items()}
    return [("verify", k, *np.mean(real, axis=0), *rates(table)) for k, table in tables.items()]


def main():
    words = list(mx.datasets.population("english-novels").words[:100])
    counts = mx.count(novels().loc[AUTHORS], words=words, size=500)
    counts = counts.groupby(level=["author", "work"]).head(120)
    rng, found = np.random.default_rng(0), []
    for population in [None, "english-novels"]:
        model = {"population": population}
        for study, number in [(cuts, 12), (cuts, 40), (blends, 10), (outsiders, 10)]:
            for pair in PAIRS:
                hands = {author: counts.loc[author] for author in pair}
                for test, source, *seen in study(counts, hands, number, model, rng):
                    found.append(
                        [test, f"{500 * number:,}", population or "generic", source, *seen]
                    )
    keys = ["test", "words", "population", "planted from"]
    values = ["real power", "real false alarms", "power", "false alarms"]
    table = pd.DataFrame(found, columns=keys + values).groupby(keys, sort=False).mean()
    text = markdown(table.iloc[:, [2, 0, 3, 1]].map("{:.2f}".format))
    print(text)
    (RESULTS / "power.md").write_text(text + "\n", "utf-8")


if __name__ == "__main__":
    main()

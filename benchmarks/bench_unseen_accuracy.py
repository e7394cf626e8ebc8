"""Every default, on authors to whom no constant was fitted.

The texts are three public-domain corpora of the NLTK data collection, unzipped under NLTK_DATA.
They are kept for measurement alone: fit nothing to them.
"""

import os
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

import mixalot as mx
from benchmarks import bench_attribute_accuracy as shares
from benchmarks import bench_group_accuracy as groups
from benchmarks import bench_segment_accuracy as cuts
from benchmarks import bench_trace_accuracy as traces
from benchmarks import bench_verify_accuracy as checks
from benchmarks.harness import show
from mixalot.power.planting import switching_hands
from mixalot.text.count.wordlists import MOSTELLER_WALLACE

CORPORA = Path(os.environ.get("NLTK_DATA", Path.home() / "nltk_data")) / "corpora"
PROSE = ("austen", "bryant", "burgess", "carroll", "chesterton", "edgeworth", "melville")
LISTS = {"M&W": MOSTELLER_WALLACE, "300": 300}


def read(pattern, author):
    texts = {(author(p.stem), p.stem): p.read_text("latin-1") for p in CORPORA.glob(pattern)}
    return pd.Series(texts).rename_axis(["author", "work"]).sort_index()


@cache
def corpora():
    books = read("gutenberg/*.txt", lambda name: name.split("-")[0])
    return {
        "addresses": read("state_union/*.txt", lambda name: name.split("-")[1]),
        "English fiction": books.loc[list(PROSE)],
        "Machado": read("machado/romance/*.txt", lambda name: "Machado"),
    }


def counted(corpus, words, size=None):
    return mx.count(corpora()[corpus], words, size=size, progress=False)


def attribute_rows(rng):
    """Two presidents in 2,000 words, and Chesterton with Austen in 5,000."""
    for corpus, length, each, whole in [
        ("addresses", 2000, 4, True),
        ("English fiction", 5000, 135, False),
    ]:
        for name, words in LISTS.items():
            counts = counted(corpus, words, 100)
            tokens = round(length / 100 * counts.sum(axis=1).median())
            left_out = shares.folds(shares.authors_of(counts), each, rng)
            planted = shares.plant(left_out, tokens, 16, rng, whole)
            yield from shares.study(f"{corpus}, {name}", planted, ["fixed"])


def trace_rows(rng):
    for corpus, units, length, each in [
        ("addresses", 8, 400, 4),
        ("English fiction", 50, 1000, 45),
    ]:
        counts = counted(corpus, MOSTELLER_WALLACE, 200)
        # The shortest addresses could not fill a text.
        counts = counts[
            counts.groupby("work")["the"].transform("size") * 200 > 1.1 * units * length
        ]
        tokens = round(length / 200 * counts.sum(axis=1).median())

        def plan(units=units, tokens=tokens):
            return switching_hands(units, 2, 0.1, rng), tokens

        left_out = shares.folds(shares.authors_of(counts), each, rng)
        yield traces.study(corpus, left_out, plan, rng)[0]


def verify_rows():
    for corpus, words in [("addresses", MOSTELLER_WALLACE), ("addresses", 300), ("Machado", 70)]:
        counts = counted(corpus, words)
        row = {"texts": corpus, "words": counts.shape[1]}
        for method, pvalue in {
            "verify": checks.verify_pvalue,
            "Delta": checks.delta_pvalue,
        }.items():
            own, others = [], []
            for author, known in shares.authors_of(counts).items():
                if len(known) > 3:  # Delta needs three works to stay when one is left out.
                    own += checks.rejected(known, known, pvalue)
                    others += checks.rejected(counts.drop(author), known, pvalue)
            for whose, found in {"own": own, "others'": others}.items():
                row[f"{method}, {whose}"] = f"{sum(found)} of {len(found)}" if found else ""
        yield row


def segment_rows():
    """Austen is left out, as the default was fitted on her. Machado has no rival to splice."""
    for units, size, words in [(30, 2000, 70), (30, 500, 70), (10, 5000, 70), (30, 2000, 300)]:
        english = cuts.passages(corpora()["English fiction"], words)
        english = {key: work for key, work in english.items() if key[0] != "austen"}
        machado = cuts.passages(corpora()["Machado"], words)
        rng = np.random.default_rng(0)
        long = [work for work in machado.values() if len(work) * cuts.STEP >= units * size]
        solos = [cuts.stretch(work, units, size, rng) for work in long for _ in range(25)]
        divided = [mx.segment(text).n_segments[1] < 0.5 for text in solos]
        row = {"units": units, "words a unit": size, "list": words}
        row |= cuts.compare(*cuts.novel_trials(english, units, size, 200, rng))
        yield row | {"Machado divided": f"{100 * np.mean(divided):.1f}"}


def group_rows(rng):
    """The addresses are left out, as the default was chosen with them in view."""
    sets = groups.mixed_sets(counted("English fiction", 300), rng)
    yield {"texts": "English fiction", **pd.DataFrame(map(groups.rand_indices, sets)).mean()}


def main():
    if not (CORPORA / "machado").is_dir():
        print(f"Skipped: unzip NLTK's gutenberg, machado and state_union into {CORPORA}.")
        return
    rng = np.random.default_rng(0)
    show("attribute: share intervals", attribute_rows(rng))
    show("trace: planted alternations", trace_rows(rng))
    show("verify, at the 5% level", verify_rows())
    show("segment: solo divided / splices divided / cut right", segment_rows())
    show("group: mean adjusted Rand index", group_rows(rng))
    for words in (70, 300):
        print(f"\nMachado's novels, {words} words:", mx.group(counted("Machado", words)))


if __name__ == "__main__":
    main()

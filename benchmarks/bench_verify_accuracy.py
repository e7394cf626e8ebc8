"""How often `verify` rejects an author's own works, and how often another's.

The method's constants were chosen on the Federalist, and none on the novels.
"""

import numpy as np
import pandas as pd
from scipy import stats

import mixalot as mx
from benchmarks.harness import novels, show

LEVEL = 0.05
WORD_LISTS = ["mosteller-wallace", "stop-words", "most-frequent"]


def verify_pvalue(text, references):
    return mx.verify(text, references, progress=False).pvalue


def delta_pvalue(text, references):
    """The usual recipe: Burrows's Delta to the centroid, as a z-score among left-out works."""
    rates = references.to_numpy() / references.to_numpy().sum(axis=1, keepdims=True)

    def delta(row, others):
        spread = others.std(axis=0)
        return np.mean(np.abs(row - others.mean(axis=0))[spread > 0] / spread[spread > 0])

    own = [delta(row, np.delete(rates, i, axis=0)) for i, row in enumerate(rates)]
    return stats.norm.sf(delta(text.to_numpy() / text.sum(), rates), np.mean(own), np.std(own))


def rejected(texts, references, pvalue=verify_pvalue):
    """Test each work, itself left out if it is a reference."""
    return [
        pvalue(text, references.drop(work, errors="ignore")) < LEVEL
        for work, text in texts.iterrows()
    ]


def federalist():
    tests = {
        "Hamilton's own": ("Hamilton", "Hamilton"),
        "Madison's own": ("Madison", "Madison"),
        "Jay's own": ("Jay", "Jay"),
        "Madison as Hamilton": ("Madison", "Hamilton"),
        "Jay as Hamilton": ("Jay", "Hamilton"),
        "Hamilton as Madison": ("Hamilton", "Madison"),
    }
    runs = [(words, "verify", verify_pvalue) for words in WORD_LISTS]
    for words, method, pvalue in [*runs, (WORD_LISTS[0], "Delta", delta_pvalue)]:
        papers = mx.datasets.federalist(words)
        row = {"words": papers.shape[1], "method": method}
        for name, (writer, claimed) in tests.items():
            outcomes = rejected(papers.loc[writer], papers.loc[claimed], pvalue)
            row[name] = f"{sum(outcomes)} of {len(outcomes)}"
        yield row


def few_references(rng, draws=400):
    papers = mx.datasets.federalist()
    hamilton, madison = papers.loc["Hamilton"], papers.loc["Madison"]
    for works in (2, 3, 5, 7, 15):
        outcomes = []
        for _ in range(draws):
            chosen = hamilton.sample(works + 1, random_state=rng)
            texts = chosen.iloc[0], madison.iloc[rng.integers(len(madison))]
            tests = [verify_pvalue, delta_pvalue] if works > 2 else [verify_pvalue]
            outcomes.append(
                [test(text, chosen.iloc[1:]) < LEVEL for test in tests for text in texts]
            )
        names = ["Hamilton rejected", "Madison rejected", "Delta: Hamilton", "Delta: Madison"]
        yield {"references": works} | dict(zip(names, np.mean(outcomes, axis=0), strict=False))


def novel_passages(rng, draws=10):
    """Each novel of an author who has three, against the other two; and other authors' novels."""
    units = mx.count(
        novels(), mx.wordlists.MOSTELLER_WALLACE, size=1000, remainder="drop", progress=False
    )
    books = dict(iter(units.groupby(["author", "work"])))

    def passage(label, length):
        start = rng.integers(max(len(books[label]) - length, 0) + 1)
        return books[label].iloc[start : start + length]

    for length in (1, 5, 20, None):
        outcomes = []
        for author, work in books:
            known = units.loc[author].drop(work)
            if len(known.index.unique("work")) < 2:
                continue
            others = [label for label in books if label[0] != author]
            labels = [(author, work)] * (draws if length else 1)
            labels += [others[i] for i in rng.choice(len(others), draws, replace=False)]
            for label in labels:
                text = passage(label, length or len(units))
                for form, rows in {"units": known, "one row": known.groupby("work").sum()}.items():
                    who = "own" if label[0] == author else "others'"
                    outcomes.append((f"{who}, {form}", verify_pvalue(text, rows) < LEVEL))
        rates = pd.DataFrame(outcomes, columns=["case", "rejected"]).groupby("case", sort=False)
        words = f"{1000 * length:,}" if length else "whole novel"
        yield {"words": words, "own texts": rates.size().iloc[0], **rates["rejected"].mean()}


def vectors(rng, draws=400, dimensions=32):
    """Simulated embeddings: an author's direction, plus a work's, plus a unit's."""

    def work(author):
        noise = rng.normal(size=(rng.integers(10, 200), dimensions))
        return pd.DataFrame(author + 0.2 * rng.normal(size=dimensions) + noise)

    for works in (3, 7):
        outcomes = []
        for _ in range(draws):
            author = rng.normal(size=dimensions)
            known = pd.concat(
                [work(author) for _ in range(works)], keys=range(works), names=["work"]
            )
            texts = work(author), work(author + 0.3 * rng.normal(size=dimensions))
            outcomes.append([verify_pvalue(text, known) < LEVEL for text in texts])
        own, other = np.mean(outcomes, axis=0)
        yield {"references": works, "own rejected": own, "another's rejected": other}


def main():
    rng = np.random.default_rng(0)
    show("Federalist papers rejected at the 5% level", list(federalist()))
    show("Against a few of Hamilton's papers, 70 words", list(few_references(rng)))
    show("Novels rejected against two by one author, 70 words", list(novel_passages(rng)))
    show("Simulated vectors", list(vectors(rng)))


if __name__ == "__main__":
    main()

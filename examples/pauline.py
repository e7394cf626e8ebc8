"""The letters of Paul: each against the undisputed seven, with the other books as controls."""

import sys

import pandas as pd
from matplotlib import pyplot
from studies import Report

import mixalot as mx

POPULATION = "greek-prose"
FEATURES = ["function-words", "parts-of-speech", "tag-pairs", "trigrams"]
TESTAMENT = {"Paul": "undisputed", "disputed": "disputed", "other": "other books"}


def verified(units, population=None):
    """Each book against the undisputed letters. One of those is left out of its own references."""
    rows = {
        label: mx.verify(book, units.loc["Paul"], population=population).to_frame().iloc[0]
        for label, book in units.loc[list(TESTAMENT)].groupby(["author", "work"], sort=False)
    }
    return pd.DataFrame(rows).T.rename_axis(["author", "letter"])


def factors():
    """Log10 Bayes factors for Paul on all the population's words, and on function words alone."""
    units = mx.datasets.paul(POPULATION)
    # Folded as texts are, so that an elided word is spelt as the population spells it.
    closed = units.columns.intersection(mx.tokenise(" ".join(mx.wordlists.KOINE_GREEK)))
    found = verified(units, POPULATION)
    columns = {
        "all words": found["log10_bayes_factor"],
        "function words": verified(units[closed], POPULATION)["log10_bayes_factor"],
        "p-value, all words": found["pvalue"],
    }
    return pd.DataFrame(columns)


def picture(table):
    figure, ax = pyplot.subplots(figsize=(7, 6.5), layout="constrained")
    rows = range(len(table))
    ax.plot(table["all words"], rows, "o", color="#0072B2", label="all words")
    ax.plot(table["function words"], rows, "D", color="#D55E00", ms=4, label="function words")
    ax.set_yticks(rows, table.index.get_level_values("letter"))
    ax.axvline(0, color="grey", linewidth=0.8)
    for author, title in TESTAMENT.items():
        top = table.index.get_locs([author])[0] - 0.5
        ax.axhline(top, color="grey", linewidth=0.8)
        ax.text(1.01, top + 0.2, title, transform=ax.get_yaxis_transform(), va="top")
    ax.set(ylim=(len(table), -0.5), xlabel="log10 Bayes factor: Paul against another Greek author")
    ax.grid(axis="y", linewidth=0.3)
    figure.legend(loc="outside upper center", ncols=2, frameon=False)
    return figure


def main(report):
    table = factors()
    report.table("paul-factors", table.loc["disputed"])
    report.picture("paul-verify", picture(table))

    pvalues = pd.DataFrame({name: verified(mx.datasets.paul(name))["pvalue"] for name in FEATURES})
    rejected = (pvalues < 0.05).groupby("author").agg(lambda low: f"{low.sum()} of {len(low)}")
    controls = rejected.drop("disputed").rename(lambda author: f"{TESTAMENT[author]} below 0.05")
    report.table("paul-features", pd.concat([pvalues.loc["disputed"], controls]), digits=3)

    letters = mx.datasets.paul(POPULATION).loc[["Paul", "disputed"]].groupby("work", sort=False)
    grouping = mx.group(letters.sum(), population=POPULATION)
    print(f"\n{grouping}")
    report.picture("paul-groups", grouping.plot().figure, dpi=90)


if __name__ == "__main__":
    main(Report.into(*sys.argv[1:]))

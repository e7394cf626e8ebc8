"""Every book of the Bible: which divide, which are alike, and what holds on older witnesses."""

import itertools
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib import pyplot

import mixalot as mx

# Under the paper's model a book must divide at each of its three priors.
ALPHAS = {"independent": [0.5, "1/k", 1], "overdispersed": [0.5]}
OLDER = {"leningrad": "septuagint", "sblgnt": "sinaiticus"}
LENGTHS = [1000, 2000, 4000, 8000, 16000]
PAPERS_LENGTH = 4800


def read(witness, unit="chapter"):
    counts = mx.datasets.bible(witness=witness, unit=unit)
    return {book: counts.loc[book] for book in counts.index.unique("work")}


def power(witness, model, draws=80):
    """How often a text spliced from two real books, in chapters of the usual size, divides."""
    usual = mx.datasets.bible(witness=witness).sum(axis=1).median()
    verses = read(witness, "verse")  # Finer than chapters, so that a planted chapter is real text.
    longest = max(book.to_numpy().sum() for book in verses.values())
    lengths = [tokens for tokens in LENGTHS if tokens <= longest]
    options = {"model": model, "threshold": 0, "draws": draws, "rng": 0, "progress": False}
    tables = {}
    for alpha, tokens in itertools.product(ALPHAS[model], lengths):
        sizes = [1] * round(tokens / usual)
        table = mx.segment_power(sizes, verses, tokens=tokens, alpha=alpha, **options)
        tables[str(alpha), tokens] = table.iloc[0]
    return pd.DataFrame(tables).T.rename_axis(["alpha", "tokens"])


def survey(witness, model, needed):
    """Class each book of a witness, given the tokens `needed` for a negative result to count."""
    rows = {}
    for book, chapters in read(witness).items():
        fits = [mx.segment(chapters, alpha=alpha, model=model) for alpha in ALPHAS[model]]
        divided, tokens = all(fit.log10_gain > 0 for fit in fits), chapters.to_numpy().sum()
        rows[book] = {
            "tokens": tokens,
            "log10_gain": fits[0].log10_gain,
            "cuts after": fits[0].best()["last"].tolist()[:-1] if divided else [],
            "class": "composite" if divided else "undivided" if tokens >= needed else "too short",
        }
    return pd.DataFrame(rows.values(), index=list(rows))


def report_classes(model):
    powers = pd.concat({w: power(w, model) for w in [*OLDER, *OLDER.values()]}, names=["witness"])
    needed = mx.length_needed(powers, 0.8).fillna(np.inf).groupby("witness").max()
    shown = powers[["power", "false_alarms"]].unstack("tokens").round(2)
    print(f"\nThe {model} model\n{shown.to_string()}\n\nTokens needed\n{needed.to_string()}")
    books = pd.concat(survey(w, model, needed[w]) for w in OLDER)
    books["older"] = pd.concat(survey(w, model, needed[w]) for w in OLDER.values())["class"]
    print(f"\n{books.round(1).to_string()}")
    print(f"\nClasses on the older witness\n{pd.crosstab(books['class'], books['older'])}")
    by_length = pd.concat(survey(w, model, PAPERS_LENGTH) for w in OLDER)["class"].value_counts()
    print(f"\nWith the paper's {PAPERS_LENGTH:,} tokens: {by_length.to_dict()}")


def group_books(by, model, alpha):
    """Group the books within each section, or each testament."""
    parts = mx.datasets.bible_books().groupby(by, sort=False).groups
    return {
        part: mx.group(mx.datasets.bible(books, unit="book"), alpha=alpha, model=model)
        for part, books in parts.items()
    }


def report_groups(model):
    for by in ("section", "testament"):
        found = {alpha: group_books(by, model, alpha) for alpha in ALPHAS[model]}
        numbers = {a: {p: g.n_groups.idxmax() for p, g in found[a].items()} for a in found}
        print(f"\nGroups in each {by}, by alpha\n{pd.DataFrame(numbers)}\n\nAt alpha = 0.5")
        for part, grouping in found[0.5].items():
            members = grouping.best().groupby("group").groups.values()
            print(f"{part} ({grouping.method}): {' | '.join(map(', '.join, members))}")


def plot_cuts():
    """A strip for each book, with its cuts under the paper's model above and the default below."""
    figure, axes = pyplot.subplots(1, 2, figsize=(10, 9), layout="constrained")
    colours = {"independent": "#D55E00", "overdispersed": "#0072B2"}
    for ax, witness in zip(axes, OLDER, strict=True):
        library = read(witness)
        for row, chapters in enumerate(library.values()):
            ends = chapters.sum(axis=1).cumsum()
            ax.barh(row, ends.iloc[-1], height=0.84, color="0.92")
            for (model, colour), side in zip(colours.items(), (-0.42, 0.42), strict=True):
                cuts = mx.segment(chapters, model=model).boundaries()
                cuts = cuts[cuts > 0.05]
                ax.vlines(ends[cuts.index], row, row + side * cuts, color=colour, linewidth=2)
        ax.set_yticks(range(len(library)), list(library), fontsize=8)
        ax.set(ylim=(39, -1), xlabel="Function words from the start of the book")
        ax.locator_params(axis="x", nbins=5)
    figure.legend(
        [pyplot.Line2D([], [], color=colour) for colour in colours.values()],
        ["the paper's model at α = 1/2, upwards", "the default, downwards"],
        title="Probability of a cut",
        loc="lower right",
        bbox_to_anchor=(0.95, 0.1),
        frameon=False,
    )
    return figure


def main(folder):
    for model in ALPHAS:
        report_classes(model)
        report_groups(model)
    plot_cuts().savefig(folder / "bible-cuts.png", dpi=100)


if __name__ == "__main__":
    output = Path(sys.argv[1] if len(sys.argv) > 1 else "figures")
    output.mkdir(parents=True, exist_ok=True)
    main(output)

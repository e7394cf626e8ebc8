"""Every book of the Bible: which divide, which are alike, and what holds on older witnesses."""

import sys

import pandas as pd
from matplotlib import pyplot
from studies import Report

import mixalot as mx

ALPHAS = ["1/k", 0.5, 1]
OLDER = {"leningrad": "septuagint", "sblgnt": "sinaiticus"}
LENGTHS = [2000, 8000]
SHOWN = 0.75  # Odds of three to one, from an even prior.
PAPERS_LENGTH = 4800


def read(witness, unit="chapter"):
    counts = mx.datasets.bible(witness=witness, unit=unit)
    return {book: counts.loc[book] for book in counts.index.unique("work")}


def survey(witnesses):
    """Each book's length, the probability that it divides, and its likeliest cuts if it does."""
    rows = {}
    for witness in witnesses:
        for book, chapters in read(witness).items():
            found = mx.segment(chapters)
            divides = 1 - found.n_segments[1]
            parts = found.best(found.n_segments[1:].idxmax()) if divides > SHOWN else found.best(1)
            rows[book] = {
                "tokens": chapters.to_numpy().sum(),
                "probability of a division": divides,
                "cuts after": ", ".join(map(str, parts["last"][:-1])),
            }
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("book")


def papers_classes():
    """Under the paper's model a book is composite if it divides at each of the three priors."""
    classes = {}
    for book, chapters in (read("leningrad") | read("sblgnt")).items():
        gains = [mx.segment(chapters, alpha=a, model="independent").log10_gain for a in ALPHAS]
        whole = "undivided" if chapters.to_numpy().sum() >= PAPERS_LENGTH else "too short"
        classes[book] = "composite" if all(gain > 0 for gain in gains) else whole
    return pd.Series(classes)


def power(witness, draws=40):
    """How often a text spliced from two real books, in chapters of the usual size, divides."""
    usual = mx.datasets.bible(witness=witness).sum(axis=1).median()
    verses = read(witness, "verse")  # Finer than chapters, so that a planted chapter is real text.
    options = {"draws": draws, "rng": 0, "progress": False}
    rows = {
        f"{tokens:,}": mx.segment_power(
            [1] * round(tokens / usual), verses, tokens=tokens, **options
        ).iloc[0]
        for tokens in LENGTHS
    }
    return pd.DataFrame(rows).T[["power", "false_alarms"]]


def groups(**options):
    """Group the whole books within each section."""
    sections = mx.datasets.bible_books().groupby("section", sort=False).groups
    return {
        section: mx.group(mx.datasets.bible(books, unit="book"), **options)
        for section, books in sections.items()
    }


def beside_the_paper():
    classes = papers_classes().value_counts()
    numbers = [
        sum(found.n_groups.idxmax() for found in groups(model="independent", alpha=a).values())
        for a in ALPHAS
    ]
    rows = {
        "composite": [classes["composite"], 21],
        "undivided": [classes["undivided"], 9],
        "too short": [classes["too short"], 36],
        "groups, summed over the sections": [f"{min(numbers)} to {max(numbers)}", "24 to 30"],
    }
    return pd.DataFrame(rows, ["ours, the paper's model", "paper"]).T


def picture():
    """A strip for each Hebrew book, with a mark as tall as the probability of each cut."""
    figure, ax = pyplot.subplots(figsize=(8, 6), layout="constrained")
    library = {b: rows for b, rows in read("leningrad").items() if rows.to_numpy().sum() > 1500}
    for row, chapters in enumerate(library.values()):
        ends, cuts = chapters.sum(axis=1).cumsum(), mx.segment(chapters).boundaries()
        ax.barh(row, ends.iloc[-1], height=0.84, color="0.92")
        ax.vlines(ends[cuts.index], row + 0.42, row + 0.42 - 0.84 * cuts, color="#0072B2", lw=2.5)
        likely = ends[cuts.index[cuts > 0.5]]
        for chapter in likely.index[~(likely.diff(-1) > -400)]:  # Those with room for a label.
            ax.text(ends[chapter] + 60, row, chapter, fontsize=8, va="center")
    ax.set_yticks(range(len(library)), list(library), fontsize=9)
    ax.set(ylim=(len(library), -1), xlabel="Function words from the start of the book")
    ax.spines[["top", "right"]].set_visible(False)
    return figure


def main(report):
    books = survey(OLDER)
    older = survey(OLDER.values()).drop(columns="tokens")
    books = books.join(older.set_axis(["on the second witness", "its cuts"], axis=1))
    report.table("bible-divided", books[(books["cuts after"] != "") | (books["its cuts"] != "")])
    powers = pd.concat({"Hebrew Bible": power("leningrad"), "New Testament": power("sblgnt")})
    report.table("bible-power", powers.rename_axis(["books of", "tokens"]))
    rows = {
        section: "; ".join(
            " + ".join(books)
            for books in found.best().groupby("group").groups.values()
            if len(books) > 1
        )
        for section, found in groups().items()
    }
    report.table("bible-groups", pd.DataFrame({"books that share a profile": rows}))
    report.table("bible-paper", beside_the_paper())
    report.picture("bible-cuts", picture(), dpi=100)


if __name__ == "__main__":
    main(Report.into(*sys.argv[1:]))

"""Works whose hands are known: what is found, with references and with none."""

import sys
from textwrap import shorten

import numpy as np
import pandas as pd
from matplotlib import pyplot
from shakespeare import SCENES, accepted_hands
from studies import Report, populations

import mixalot as mx


def named(found, accepted):
    """Give the two unknown hands the accepted names, in the order that agrees better."""
    names = list(accepted[accepted != "both"].unique())
    ways = [found.probabilities.set_axis(order, axis=1) for order in (names, names[::-1])]
    return max(ways, key=lambda way: (way.idxmax(axis=1) == accepted).sum())


def divided(units, accepted, population):
    """Divide a work between two hands that have no references. Shared units are not scored."""
    found = mx.trace(units, unknown=2, population=population)
    hands, scored = named(found, accepted), accepted[accepted != "both"]
    agrees = hands.idxmax(axis=1)[scored.index] == scored
    return {
        "parts as accepted": f"{agrees.sum()} of {len(agrees)}",
        "the others": shorten(", ".join(map(str, agrees.index[~agrees])), 40, placeholder=" ..."),
        "mean probability of the accepted hand": np.mean([hands.loc[at] for at in scored.items()]),
        "probability that there are two": 1 - found.n_hands[1],
    }


def without_references():
    gilded, gallic = map(mx.datasets.collaboration, ["gilded-age", "gallic-war"])
    works = {
        "The Gilded Age": (gilded.units, gilded.accepted, "english-novels"),
        "Henry VIII": (
            SCENES.loc["disputed", "Henry VIII"],
            accepted_hands("Henry VIII"),
            "english-drama",
        ),
        "The Gallic War": (gallic.units, gallic.accepted, "latin-prose"),
    }
    rows = {
        (title, name): divided(units, accepted, population)
        for title, (units, accepted, peers) in works.items()
        for name, population in populations(peers).items()
    }
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis(["work", "population"])


def shorter_lists():
    """The Gilded Age again, on the commonest words alone."""
    chapters, accepted, _ = mx.datasets.collaboration("gilded-age")
    rows = {k: divided(chapters.iloc[:, :k], accepted, "english-novels") for k in (100, 300, 1000)}
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("words")


def whole_family():
    """Each chapter against the ten authors who have a reference, and anyone else."""
    chapters, bylines, references = mx.datasets.collaboration("whole-family")
    table = mx.attribution_table(chapters, references, population="english-novels")
    verdicts = table[[*references, "joint", "other"]]
    right = bylines.where(bylines.isin(references), "other")
    columns = {
        "byline": bylines.where(right != "other", bylines + " (no reference)"),
        "likeliest": verdicts.idxmax(axis=1),
        "its probability": verdicts.max(axis=1),
        "that of the right answer": [verdicts.loc[pair] for pair in right.items()],
    }
    return pd.DataFrame(columns).rename_axis("chapter")


def hirtius():
    """The probability that Caesar wrote each book, from his Civil War alone."""
    books, _, references = mx.datasets.collaboration("gallic-war")
    rows = {
        name: mx.trace(books, references, population=population).probabilities["Caesar"]
        for name, population in populations("latin-prose").items()
    }
    return pd.DataFrame(rows).T.add_prefix("book ").rename_axis("population")


def oz():
    """The whole book against both authors, and against Baum alone."""
    units, _, references = mx.datasets.collaboration("royal-book-of-oz")
    rows = {}
    for name, population in populations("english-novels").items():
        whole = mx.attribute(units.sum(), references, population=population).probabilities
        alone = mx.verify(units, references["Baum"], population=population).log10_bayes_factor()
        rows[name] = {**whole, "Baum against a stranger, log10": alone}
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("population")


def gilded_age():
    """The chapters as found, above the division that Twain gave in a letter."""
    chapters, accepted, _ = mx.datasets.collaboration("gilded-age")
    hands = named(mx.trace(chapters, unknown=2, population="english-novels"), accepted)
    colours = {"Twain": "#0072B2", "Warner": "#E69F00", "both": "0.75"}
    widths = chapters.sum(axis=1)
    figure, (found, letter) = pyplot.subplots(
        2, figsize=(10, 3.3), height_ratios=(3.2, 1), sharex=True, layout="constrained"
    )
    middles = widths.cumsum() - widths / 2
    bar = {"width": widths, "edgecolor": "white", "linewidth": 0.8}
    found.bar(middles, hands["Twain"], color=colours["Twain"], **bar)
    found.bar(middles, hands["Warner"], bottom=hands["Twain"], color=colours["Warner"], **bar)
    letter.bar(middles, 1, color=accepted.map(colours), **bar)
    found.set_title("Found: two hands, with no sample of either", loc="left")
    letter.set_title("Twain's own account, in a letter of 1874", loc="left")
    found.set(ylabel="Probability", yticks=[0, 0.5, 1], ylim=(0, 1), frame_on=False)
    found.tick_params(bottom=False)
    letter.set(xlabel="Chapter, drawn to length", yticks=[], xlim=(0, widths.sum()), frame_on=False)
    ticks = [1, *chapters.index[4::5]]
    letter.set_xticks(middles[ticks], ticks)
    keys = [pyplot.Rectangle((0, 0), 1, 1, color=colour) for colour in colours.values()]
    beside = {"loc": "lower right", "bbox_to_anchor": (1, 1), "borderaxespad": 0}
    letter.legend(
        keys, ["Mark Twain", "Charles Dudley Warner", "both"], ncols=3, frameon=False, **beside
    )
    figure.suptitle("Who wrote each chapter of The Gilded Age (1873)?", weight="bold", size=14)
    return figure


def henry_viii():
    scenes, accepted = SCENES.loc["disputed", "Henry VIII"], accepted_hands("Henry VIII")
    hands = named(mx.trace(scenes, unknown=2, population="english-drama"), accepted)
    known = accepted.replace("both", None)
    hands = hands[["Shakespeare", "Fletcher"]]
    return mx.plots.hand_strip(hands, lengths=scenes.sum(axis=1), known=known).figure


def main(report):
    report.picture("gilded-age", gilded_age(), dpi=150)
    report.picture("henry-viii", henry_viii())
    report.table("collaborations-divided", without_references())
    report.table("collaborations-lists", shorter_lists())
    report.table("collaborations-family", whole_family())
    report.table("collaborations-hirtius", hirtius())
    report.table("collaborations-oz", oz())


if __name__ == "__main__":
    main(Report.into(*sys.argv[1:]))

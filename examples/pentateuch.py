"""The Pentateuch: divided with no map, then P, D, and J against E scored on two maps."""

import itertools
import sys

import numpy as np
import pandas as pd
from matplotlib import pyplot
from sklearn.metrics import adjusted_rand_score
from studies import Report

import mixalot as mx

SOURCE_MAPS = ["friedman", "wikiversity"]
BOOKS = ["Genesis", "Exodus", "Leviticus", "Numbers", "Deuteronomy"]
STEPS = {"D": "P", "J against E": "D"}  # Each step is scored for what it adds to the one before.


def blocks_of(source_map, sources="JEDP"):
    """A row for each source's part of each chapter. The redactor and other texts are left out."""
    blocks = mx.datasets.pentateuch(source_map)
    return blocks[blocks.index.isin(list(sources), level="source")]


def chief_sources(source_map):
    """The source with most of each chapter, by the chapter's book and number."""
    tokens = blocks_of(source_map).sum(axis=1).unstack("source")
    return tokens.idxmax(axis=1).rename_axis(["work", "unit"])


def divisions():
    """The chapters dealt to two, three and four hands. No map has a part in it."""
    chapters = mx.datasets.bible(BOOKS)
    return {hands: mx.trace(chapters, unknown=hands) for hands in (2, 3, 4)}


def beside_the_maps(traces):
    """Agreement with each map's sources, with its P against the rest, and with the five books."""
    rows = {}
    for (hands, found), name in itertools.product(traces.items(), SOURCE_MAPS):
        sources = chief_sources(name)
        ours = found.probabilities.idxmax(axis=1)[sources.index]
        maps = {
            "J, E, D, P": sources,
            "JE, D, P": sources.replace("E", "J"),
            "P or not": sources == "P",
            "the five books": sources.index.get_level_values("work"),
        }
        rows[hands, name.title()] = {key: adjusted_rand_score(m, ours) for key, m in maps.items()}
    return pd.DataFrame(rows).T.rename_axis(["hands", "map"])


def score_steps(source_map, strata=None):
    blocks = blocks_of(source_map)
    source = blocks.index.get_level_values("source")
    maps = {"P": source == "P", "D": source.where(source.isin(["P", "D"]), "JE")}
    return mx.score_maps(
        blocks, maps | {"J against E": source}, baseline=STEPS, strata=strata, rng=0
    )


def gains(blocks, maps):
    return mx.score_maps(blocks, dict(enumerate(maps)), n_relabelings=0)["gain"]


def slid_labels(source_map):
    """J against E with the labels slid along the text, which keeps their runs; row 0 is the map."""
    blocks = blocks_of(source_map, "JE")
    source = blocks.index.get_level_values("source")
    return gains(blocks, [np.roll(source, shift) for shift in range(len(source))])


def false_partitions():
    """The gain of every way to deal the ten chapters of Esther to two sources."""
    deals = [(0, *rest) for rest in itertools.product([0, 1], repeat=9) if any(rest)]
    return gains(mx.datasets.bible("Esther"), deals)


def power_for_j_against_e(source_map, sizes=(0.1, 0.2, 0.3, 0.4, 0.5, 2 / 3), draws=200):
    """How often a difference of some fraction of P's contrast with J and E is caught."""
    rng = np.random.default_rng(0)
    blocks = blocks_of(source_map, "JE")
    is_e, counts = blocks.index.get_level_values("source") == "E", blocks.to_numpy()
    priestly = blocks_of(source_map, "P").sum().to_numpy()
    rates = counts.sum(axis=0) / counts.sum()
    contrast = priestly / priestly.sum() - rates
    gained, lost = contrast.clip(min=0), (-contrast).clip(min=0) / rates.clip(min=1e-12)

    def planted_gain(size):
        # Shuffling erases the real difference. Changing as few tokens as will move the rates by
        # the planted one keeps the real scatter between blocks.
        labels, planted = rng.permutation(is_e), counts.copy()
        removed = rng.binomial(counts[labels], size * lost)
        planted[labels] += rng.multinomial(removed.sum(axis=1), gained / gained.sum()) - removed
        return gains(planted, [labels]).item()

    found = pd.DataFrame({size: [planted_gain(size) for _ in range(draws)] for size in (0, *sizes)})
    return (found > found[0].quantile(0.95)).mean().rename_axis("fraction of P's contrast")


def map_scores():
    """Each step's gain, and its p-value against labels shuffled freely and within books."""
    tables = {}
    for name in SOURCE_MAPS:
        free, within, slid = score_steps(name), score_steps(name, "work"), slid_labels(name)
        columns = {
            "paper's gain": ["about 1,600", "943 to 966", "-27 to -18"],
            "gain": free["gain"].map("{:,.0f}".format),
            "p, shuffled": free["pvalue"],
            "p, within books": within["pvalue"],
            "p, slid along": [np.nan, np.nan, (slid >= slid[0]).mean()],
        }
        tables[name.title()] = pd.DataFrame(columns)
    return pd.concat(tables, names=["map", "step"])


def picture(traces):
    """A row for each division and each map, and a column for each chapter."""
    chapters = traces[2].probabilities.index
    rows = {f"Found, {n} hands": t.probabilities.idxmax(axis=1) for n, t in traces.items()}
    rows |= {name.title(): chief_sources(name).reindex(chapters) for name in SOURCE_MAPS}
    colours = {"J": "#E69F00", "E": "#F0E442", "D": "#009E73", "P": "#0072B2"}
    greys = {f"unknown {i}": grey for i, grey in enumerate(["0.85", "0.1", "0.6", "0.35"], 1)}
    figure, ax = pyplot.subplots(figsize=(9, 2.8), layout="constrained")
    for row, hands in enumerate(rows.values()):
        fills = hands.map(colours | greys).fillna("white")
        ax.bar(range(len(chapters)), 0.8, 1, row - 0.4, align="edge", color=fills)
    starts = np.flatnonzero(chapters.get_level_values("unit") == 1)
    ax.set_xticks(starts, BOOKS, ha="left")
    ax.set_yticks(range(len(rows)), rows)
    ax.set(xlim=(0, len(chapters)), ylim=(len(rows) - 0.5, -0.5), frame_on=False)
    keys = [pyplot.Rectangle((0, 0), 1, 1, color=colour) for colour in colours.values()]
    ax.legend(keys, colours, frameon=False, loc="lower left", bbox_to_anchor=(1, 0))
    return figure


def main(report):
    traces = divisions()
    report.table("pentateuch-found", beside_the_maps(traces))
    report.picture("pentateuch", picture(traces))
    report.table("pentateuch-maps", map_scores(), digits=4)
    power = pd.DataFrame({name.title(): power_for_j_against_e(name) for name in SOURCE_MAPS})
    report.table("pentateuch-power", power.rename("{:.2g}".format).T.rename_axis(power.index.name))
    print(f"\nFalse partitions of Esther gain up to {false_partitions().max():.1f}")


if __name__ == "__main__":
    main(Report.into(*sys.argv[1:]))

"""The power to see a second hand in the Federalist and in novels, with its false alarms."""

import pandas as pd
from matplotlib import pyplot

import mixalot as mx
from benchmarks.harness import FIGURES, novels, show

OPTIONS = {"draws": 400, "rng": 0, "progress": False}


def by_model(tables, setting):
    """A row for each model and length, and a column for each value of `setting`."""
    table = pd.concat(tables, names=["model"])
    keys = ["model", "tokens"]
    powers = table.pivot_table("power", keys, setting, sort=False).add_prefix(f"{setting} ")
    return powers.join(table["false_alarms"].groupby(keys).first().rename("false alarms"))


def main():
    papers = mx.datasets.federalist()
    hands = {name: papers.loc[name] for name in ("Madison", "Hamilton")}
    blends = {
        model: mx.blend_power(hands, share=[0.2, 0.5, 0.8], tokens=1000, model=model, **OPTIONS)
        for model in ("fixed", "hierarchical", "calibrated")
    }
    show("Hamilton planted in Madison's papers, 70 words", by_model(blends, "share"))

    units = mx.count(novels(), mx.wordlists.MOSTELLER_WALLACE, size=250, progress=False)
    authors = {author: units.loc[author] for author in units.index.unique("author")}
    settings = {"contrast": [0.5, 1], "tokens": [3000, 6000, 12_000, 24_000]}
    cuts = {
        model: mx.segment_power([1] * 30, authors, model=model, **settings, **OPTIONS)
        for model in ("overdispersed", "independent")
    }
    show("Two novelists spliced at the middle of 30 units, 70 words", by_model(cuts, "contrast"))
    show("Tokens for a power of 0.8", mx.length_needed(cuts["overdispersed"]).to_frame())
    mx.plots.power_curves(cuts["overdispersed"])
    pyplot.savefig(FIGURES / "power-cuts.png", dpi=90)


if __name__ == "__main__":
    main()

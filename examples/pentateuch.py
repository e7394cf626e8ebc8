"""The sources of the Pentateuch: P, then D, then J against E, on two maps."""

import itertools
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib import pyplot

import mixalot as mx

SOURCE_MAPS = ["friedman", "wikiversity"]
STEPS = {"D": "P", "J against E": "D"}  # Each step is scored for what it adds to the one before.


def blocks_of(source_map, sources="JEDP"):
    """A row for each source's part of each chapter. The redactor and other texts are left out."""
    blocks = mx.datasets.pentateuch(source_map)
    return blocks[blocks.index.isin(list(sources), level="source")]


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


def group_parts(source_map, model):
    """Group each source's part of each book by its rates alone, without the labels."""
    parts = blocks_of(source_map).groupby(["source", "work"]).sum()
    parts = parts[parts.sum(axis=1) >= 1000]
    return mx.group(parts, model=model).best()["group"]


def main(folder):
    figure, axes = pyplot.subplots(2, 1, figsize=(7.5, 4.2), sharex=True, layout="constrained")
    for ax, (title, strata) in zip(
        axes, [("overall", None), ("within books", "work")], strict=True
    ):
        scores = pd.concat({name.title(): score_steps(name, strata) for name in SOURCE_MAPS})
        print(f"\nGains in nats, relabelled {title}\n{scores.round(4).to_string()}")
        mx.plots.map_gains(scores, ax=ax).set_title(f"Relabelled {title}", loc="left")
    axes[1].get_legend().remove()
    axes[0].set_xlabel("")
    figure.savefig(folder / "pentateuch.png", dpi=110)

    print("\nJ against E, beside the same labels slid along the text")
    for name in SOURCE_MAPS:
        slid = slid_labels(name)
        print(f"{name}: gain {slid[0]:.1f}, p = {(slid >= slid[0]).mean():.3f}")

    models = ["independent", "overdispersed"]
    groups = {(name, model): group_parts(name, model) for name in SOURCE_MAPS for model in models}
    groups = pd.DataFrame(groups).to_string(na_rep="", float_format="{:.0f}".format)
    print(f"\nGroups among the parts of 1,000 tokens or more\n{groups}")

    esther = false_partitions().describe(percentiles=[0.5, 0.95])
    print(f"\nFalse partitions of Esther\n{esther.round(1).to_string()}")

    power = pd.DataFrame({name: power_for_j_against_e(name) for name in SOURCE_MAPS})
    print(f"\nPower for J against E, at 5% false alarms\n{power.round(2).to_string()}")


if __name__ == "__main__":
    output = Path(sys.argv[1] if len(sys.argv) > 1 else "figures")
    output.mkdir(parents=True, exist_ok=True)
    main(output)

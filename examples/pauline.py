"""The letters of Paul: the usual views, then what holds across features and priors."""

import re
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib import pyplot
from sklearn.cluster import AgglomerativeClustering, KMeans
from sklearn.metrics import silhouette_score
from sklearn.preprocessing import scale

import mixalot as mx

FEATURES = ["function-words", "parts-of-speech", "tag-pairs", "trigrams"]
LEVEL = 0.05
SETTINGS = {
    "default": {},
    "Dirichlet process": {"prior": "dirichlet-process"},
    **{f"independent, {a}": {"model": "independent", "alpha": a} for a in ("1/k", "1/2", "1")},
}
FAMILIES = {
    "chief four": ["Romans", "1 Corinthians", "2 Corinthians", "Galatians"],
    "Eph + Col": ["Ephesians", "Colossians"],
    "1 + 2 Thess": ["1 Thessalonians", "2 Thessalonians"],
    "Pastorals": ["1 Timothy", "2 Timothy", "Titus"],
    "Heb + Rom": ["Hebrews", "Romans"],
}


def works(feature):
    return mx.datasets.paul(feature).groupby(["author", "work"], sort=False).sum()


def letters(feature):
    return works(feature).loc[["Paul", "disputed"]].droplevel("author")


def commonest(counts):
    return counts[counts.sum().nlargest(100).index]


def usual_clusters(feature):
    """The 14 letters, and Julian's seven longest if he has the feature, in the best of 2 to 8."""
    whole = works(feature)
    julian = whole[whole.index.isin(["Julian"], level="author")].droplevel("author")
    counts = pd.concat([letters(feature), julian.loc[julian.sum(axis=1).nlargest(7).index]])
    scores = scale(commonest(counts).div(counts.sum(axis=1), axis=0))
    methods = {
        "Ward": AgglomerativeClustering,
        "k-means": lambda k: KMeans(k, n_init=20, random_state=0),
    }
    for method, make in methods.items():
        tried = [make(k).fit_predict(scores) for k in range(2, 9)]
        best = max(tried, key=lambda labels: silhouette_score(scores, labels))
        groups = counts.index.to_series().groupby(best, sort=False).agg(", ".join)
        yield method, silhouette_score(scores, best), groups.tolist()


def what_holds():
    """The likeliest number of groups, and the least probability that two of a family share one."""
    rows = {}
    for feature in FEATURES:
        for setting, options in SETTINGS.items():
            g = mx.group(letters(feature), **options)
            held = {name: g.together.loc[kin, kin].min(axis=None) for name, kin in FAMILIES.items()}
            rows[feature, setting] = {"groups": g.n_groups.idxmax(), "p": g.n_groups.max(), **held}
    return pd.DataFrame.from_dict(rows, orient="index")


def verified(feature, authors=("Paul", "disputed")):
    """Each work of `authors` against the undisputed letters, with itself left out."""
    units = mx.datasets.paul(feature)
    paul = units.loc["Paul"]
    rows = {}
    for (_, name), letter in units.loc[list(authors)].groupby(["author", "work"], sort=False):
        rest = paul[~paul.index.isin([name], level="work")]
        rows[name] = mx.verify(letter, rest).to_frame().assign(tokens=letter.to_numpy().sum())
    return pd.concat(rows).droplevel(1)


def with_power(feature, table):
    """The disputed letters, and the power at their lengths against the other books' authors."""
    units = mx.datasets.paul(feature)
    table = table.loc[units.loc["disputed"].index.unique("work")]
    power = mx.verify_power(units.loc["Paul"], units.loc["other"], tokens=table["tokens"], rng=0)
    table = table.join(power[["power", "false_alarms"]], on="tokens")
    return table.assign(verdict=mx.verdict(table["pvalue"] < LEVEL, table["power"]))


def draw_usual_views(folder):
    books = works("function-words").loc[["Paul", "disputed", "other"]]
    figure, (left, right) = pyplot.subplots(1, 2, figsize=(13, 5.6), layout="constrained")
    image = left.imshow(mx.distances(books, metric="cosine"), cmap="Blues_r")
    names = books.index.get_level_values("work")
    left.set_xticks(range(len(names)), names, rotation=90, fontsize="small")
    left.set_yticks(range(len(names)), names, fontsize="small")
    figure.colorbar(image, label="Cosine distance", shrink=0.8)
    short = {name: re.sub(r"\b(?!Philem)(\w{3})\w{4,}", r"\1", name) for name in names}
    mx.principal_components(commonest(books).rename(short, level="work")).plot(right)
    figure.savefig(folder / "paul-views.png", dpi=90)


def draw_verifications(folder, tables):
    figure, axes = pyplot.subplots(
        1, len(tables), figsize=(11, 4), sharey=True, layout="constrained"
    )
    for ax, (feature, table) in zip(axes, tables.items(), strict=True):
        colours = np.where(table["pvalue"] < LEVEL, "#D55E00", "#0072B2")
        ax.hlines(table.index, table["lower"], table["upper"], colors=colours)
        ax.scatter(table["z"], table.index, c=colours, s=18)
        ax.axvline(0, color="grey", linewidth=0.8)
        ax.axhline(6.5, color="grey", linewidth=0.8, linestyle=":")
        ax.set(title=feature, xlabel="z (orange: p < 0.05)")
    axes[0].invert_yaxis()
    figure.savefig(folder / "paul-verify.png", dpi=90)


def main(folder):
    draw_usual_views(folder)
    print("The usual clusters, chosen by silhouette")
    for feature in FEATURES:
        for method, silhouette, groups in usual_clusters(feature):
            print(f"\n{feature}, {method}: silhouette {silhouette:.2f}", *groups, sep="\n  ")

    print("\nA group is a shared profile, not an author.")
    grouping = mx.group(letters("function-words"))
    print(grouping, grouping.n_groups.round(3).to_string(), sep="\n")
    grouping.plot().figure.savefig(folder / "paul-groups.png", dpi=90)
    print(f"\nWhat holds across features and priors\n{what_holds().round(2).to_string()}")

    tables = {feature: verified(feature) for feature in FEATURES}
    draw_verifications(folder, tables)
    pvalues = pd.DataFrame({feature: table["pvalue"] for feature, table in tables.items()})
    print(f"\nP-values against the undisputed letters\n{pvalues.round(3).to_string()}")
    for feature, table in tables.items():
        shown = with_power(feature, table).drop(columns=["n_works", "beyond_90", "beyond_99"])
        print(f"\nA difference from Paul: {feature}\n{shown.round(3).to_string()}")

    others = {feature: verified(feature, ["other"])["pvalue"] for feature in FEATURES}
    print(f"\nP-values of the other books\n{pd.DataFrame(others).round(3).to_string()}")

    units = mx.datasets.paul("function-words")
    lengths = [250, 450, 850, 1250, 1800]
    julian = mx.verify_power(units.loc["Paul"], units.loc["Julian"], tokens=lengths, rng=0)
    print(f"\nPower against Julian, on function words\n{julian.round(2).to_string()}")


if __name__ == "__main__":
    output = Path(sys.argv[1] if len(sys.argv) > 1 else "figures")
    output.mkdir(parents=True, exist_ok=True)
    main(output)

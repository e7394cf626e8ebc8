"""Where Isaiah divides, on two witnesses, with Zechariah and Esther as controls."""

import sys

import pandas as pd
from matplotlib import pyplot
from studies import Report

import mixalot as mx

ALPHAS = ("1/k", 0.5, 1)
ISAIAH = mx.datasets.bible("Isaiah")
TEXTS = {
    "Isaiah, Leningrad Codex": ISAIAH,
    "Isaiah, Great Scroll": mx.datasets.bible("Isaiah", witness="scroll"),
    "Isaiah 40-66": ISAIAH.loc[40:],
    "Zechariah": mx.datasets.bible("Zechariah"),
    "Esther": mx.datasets.bible("Esther"),
}


def findings(result):
    given_two = result.boundaries(2)
    return {
        "probability of a division": 1 - result.n_segments[1],
        "one cut would follow chapter": f"{given_two.idxmax()} ({given_two.max():.2f})",
        "two would follow": ", ".join(map(str, result.best(3)["last"][:2])),
        "probability of a cut after 55": result.boundaries().get(55),
    }


def beside_the_paper():
    """The paper's model at its three priors, and what the paper prints."""
    codex, scroll, _, zechariah, esther = (
        mx.segment_sensitivity(units, alphas=ALPHAS).results.values() for units in TEXTS.values()
    )

    def gains(fits):
        return [f"{fit.log10_gain:.1f}" for fit in fits]

    def cut(fits, chapter, segments):
        return [f"{fit.boundaries(segments)[chapter]:.3f}" for fit in fits]

    rows = {
        "Codex: best split, log10": [*gains(codex), "41.5 to 98.2, with blocks"],
        "Codex: cut after 39, given two parts": [*cut(codex, 39, 2), "0.979 to 0.994"],
        "Codex: cut after 55, given three": [*cut(codex, 55, 3), "0.000"],
        "Scroll: best split, log10": [*gains(scroll), "44.0 to 85.3"],
        "Scroll: cut after 39, given two": [*cut(scroll, 39, 2), "the most probable"],
        "Scroll: the scribes' seam after 33": [*cut(scroll, 33, 2), "0.000"],
        "Zechariah: cut, given two": [*(fit.boundaries(2).idxmax() for fit in zechariah), "8"],
        "Esther: best split, log10": [*gains(esther), "stays whole"],
    }
    return pd.DataFrame(rows, [*(f"α = {alpha}" for alpha in ALPHAS), "paper"]).T


def power_after_55(draws=60):
    """How often chapters 40-66 would show a change at 55|56 as large as that at 39|40."""
    halves = {"1-39": ISAIAH.loc[:39], "40-66": ISAIAH.loc[40:]}
    profiles = {name: mx.Profile.hierarchical(chapters) for name, chapters in halves.items()}
    models = {f"the paper's, α = {a}": {"model": "independent", "alpha": a} for a in ALPHAS}
    rows = {
        name: mx.segment_power(
            halves["40-66"], profiles, after=55, draws=draws, rng=0, progress=False, **options
        ).iloc[0]
        for name, options in ({"default": {}} | models).items()
    }
    return pd.DataFrame(rows).T[["power", "false_alarms"]].rename_axis("model")


def picture(results):
    figure, axes = pyplot.subplots(2, figsize=(8, 3.8), layout="constrained", sharex=True)
    for ax, (title, result) in zip(axes, results.items(), strict=False):
        mx.plots.cut_strip(result.boundaries(), ax).set(title=title, xlabel="")
    chapters = range(5, 66, 5)
    axes[-1].set_xticks([chapter - 1 for chapter in chapters], chapters, rotation=0, size="medium")
    axes[-1].set_xlabel("Cut after chapter")
    return figure


def main(report):
    results = {title: mx.segment(units) for title, units in TEXTS.items()}
    rows = {title: findings(result) for title, result in results.items()}
    report.table("isaiah-cuts", pd.DataFrame.from_dict(rows, orient="index"))
    report.table("isaiah-power", power_after_55())
    report.table("isaiah-paper", beside_the_paper())
    report.picture("isaiah", picture(results))
    words = results["Isaiah, Leningrad Codex"].influence(39)
    report.picture("isaiah-words", words.plot(top=10).figure, dpi=90)


if __name__ == "__main__":
    main(Report.into(*sys.argv[1:]))

"""Where Isaiah divides, on two witnesses, with Zechariah and Esther as controls."""

import sys
from pathlib import Path

import pandas as pd
from matplotlib import pyplot

import mixalot as mx

ALPHAS = ("1/k", 0.5, 1)


def texts():
    isaiah = mx.datasets.bible("Isaiah")
    return {
        "Isaiah, Leningrad Codex": isaiah,
        "Isaiah, Great Scroll": mx.datasets.bible("Isaiah", witness="scroll"),
        "Isaiah 40-66": isaiah.loc[40:],
        "Zechariah": mx.datasets.bible("Zechariah"),
        "Esther": mx.datasets.bible("Esther"),
    }


def analyses(units):
    """The paper's model at each of its priors, and the default model."""
    paper = mx.segment_sensitivity(units, alphas=ALPHAS).results
    return {f"α = {alpha}": result for alpha, result in paper.items()} | {
        "default": mx.segment(units)
    }


def findings(result):
    given_two, given_three = result.boundaries(2), result.boundaries(3)
    rows = {
        "best split, log10": f"{result.log10_gain:.1f}",
        "likeliest number": result.n_segments.idxmax(),
        "cut given two": f"{given_two.idxmax()} ({given_two.max():.4f})",
        "cuts given three": ", ".join(map(str, result.best(3)["last"][:2])),
    }
    if 39 in given_two:
        rows["within 37-40, given two"] = f"{result.cut_within(37, 40, 2):.4f}"
        rows["after 33 (the scribes), given two"] = f"{given_two[33]:.2g}"
        rows["after 35, given three"] = f"{given_three[35]:.2g}"
    if 55 in given_two:
        rows["after 55, given three"] = f"{given_three[55]:.2g}"
    return rows


def power_after_55(isaiah):
    """How often chapters 40-66 would show a change at 55|56 as large as that at 39|40."""
    halves = {"1-39": isaiah.loc[:39], "40-66": isaiah.loc[40:]}
    settings = {f"α = {alpha}": {"model": "independent", "alpha": alpha} for alpha in ALPHAS}
    rows = {}
    for kind, make in {"fixed": mx.Profile.fixed, "hierarchical": mx.Profile.hierarchical}.items():
        profiles = {name: make(chapters) for name, chapters in halves.items()}
        for name, options in (settings | {"default": {}}).items():
            table = mx.segment_power(
                halves["40-66"], profiles, after=55, rng=0, progress=False, **options
            )
            rows[kind, name] = table[["power", "lower", "upper", "false_alarms"]].iloc[0]
    return pd.DataFrame(rows).T.rename_axis(["chapters planted from", "model"])


def picture(results):
    """For each text, the posterior on the number of segments beside the strip of cuts."""
    figure, axes = pyplot.subplots(
        len(results), 2, figsize=(10, 1.9 * len(results)), width_ratios=(1, 3), layout="constrained"
    )
    for (title, by_model), (left, right) in zip(results.items(), axes, strict=True):
        numbers = pd.DataFrame({name: s.n_segments for name, s in by_model.items()})
        cuts = pd.DataFrame({name: s.boundaries() for name, s in by_model.items()})
        mx.plots.segment_numbers(numbers, left).get_legend().remove()
        mx.plots.cut_strip(cuts, right).set(title=title, xlabel="Cut after chapter", ylabel="")
        right.get_legend().set_visible(right is axes[0, 1])
    return figure


def main(folder):
    books = texts()
    results = {title: analyses(units) for title, units in books.items()}
    for title, by_model in results.items():
        table = pd.DataFrame({name: findings(result) for name, result in by_model.items()})
        print(f"\n{title}\n{table.to_string()}")
    isaiah = books["Isaiah, Leningrad Codex"]
    print(f"\n{mx.segment_sensitivity(isaiah)}")
    print(f"\nPower at 55|56\n{power_after_55(isaiah).round(2).to_string()}")
    words = results["Isaiah, Leningrad Codex"]["default"].influence(39)
    print(f"\n{words}")
    picture(results).savefig(folder / "isaiah.png", dpi=90)
    words.plot(top=10).figure.savefig(folder / "isaiah-words.png", dpi=90)


if __name__ == "__main__":
    output = Path(sys.argv[1] if len(sys.argv) > 1 else "figures")
    output.mkdir(parents=True, exist_ok=True)
    main(output)

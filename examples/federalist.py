"""Hamilton's share of the joint and disputed Federalist papers.

Usage: python examples/federalist.py [folder for the pictures]

"Paper" is M. D. Schwartz, Measuring shared authorship in the Federalist Papers, Shakespeare and
the Bible (preliminary).
"""

import sys
from pathlib import Path

import pandas as pd

import mixalot as mx

LISTS = {"70 words": "mosteller-wallace", "318 words": "stop-words", "300 words": "most-frequent"}
MODELS = {"fixed": mx.Profile.fixed, "hierarchical": mx.Profile.hierarchical}
PAPERS = {name: mx.datasets.federalist(word_list) for name, word_list in LISTS.items()}


def references(papers, authors=("Hamilton", "Madison")):
    return {author: papers.loc[author] for author in authors}


def profiles(papers, model, authors=("Hamilton", "Madison")):
    return {author: MODELS[model](papers.loc[author]) for author in authors}


def in_question(papers):
    return pd.concat([papers.loc["joint"], papers.loc["disputed"]]).rename_axis("No.")


def show(title, table):
    print(f"\n{title}\n\n{table.to_string()}")


def show_shares(title, tables):
    cell = "{0[mean]:.4f} ({0[lower]:.2f}-{0[upper]:.2f})".format
    columns = {name: table.apply(cell, axis=1) for name, table in tables.items()}
    show(f"Hamilton's share, {title}: mean (90% interval)", pd.DataFrame(columns))


def beside_the_paper(shares, left_out):
    """Each figure that the paper prints, by word list, and ours."""

    def of(model, number, column="mean"):
        return [table.loc[number, column] for table in shares[model].values()]

    def medians(model):
        return [table.loc["Madison", "mean"].median() for table in left_out[model].values()]

    def correct(model):
        return [
            ((table["log10_bayes_factor"] > 0) == table.index.isin(["Hamilton"], "hand")).sum()
            for table in left_out[model].values()
        ]

    joint = [
        max(means) for means in zip(*(of("hierarchical", n) for n in (18, 19, 20)), strict=True)
    ]
    rows = {
        "No. 55, share": (of("fixed", 55), "0.5146, 0.3198, 0.3879"),
        "No. 55, log10 Bayes factor": (of("fixed", 55, "log10_bayes_factor"), "-, -9.313, -6.764"),
        "No. 18, share": (of("fixed", 18), "0.037 to 0.071"),
        "No. 19, share": (of("fixed", 19), "0.058 to 0.230"),
        "No. 20, share": (of("fixed", 20), "0.118 to 0.258"),
        "Madison's own papers, median share": (medians("fixed"), "0.13, 0.19, 0.26"),
        "Known papers right, of 65": (correct("fixed"), "64, 64, 64"),
        "Hierarchical: No. 55, share": (of("hierarchical", 55), "-, 0.075, 0.132"),
        "Hierarchical: largest joint share": (joint, "at most 0.094"),
        "Hierarchical: Madison's median": (medians("hierarchical"), "-"),
        "Hierarchical: known papers right": (correct("hierarchical"), "-"),
    }
    cells = [[*(f"{value:.4g}" for value in ours), paper] for ours, paper in rows.values()]
    return pd.DataFrame(cells, index=list(rows), columns=[*LISTS, "paper"])


def presence_of_jay(papers):
    """The log10 Bayes factor for Jay as a third hand, and the most that a known paper earns."""
    authors = ("Hamilton", "Madison", "Jay")
    three = profiles(papers, "fixed", authors)
    factors = papers.loc["disputed"].apply(
        lambda text: mx.blend(text, three).log10_presence("Jay"), axis=1
    )
    with_jay, without = (
        mx.leave_one_out(references(papers, hands))["log10_evidence"]
        for hands in (authors, authors[:2])
    )
    factors["Madison's own, largest"] = (with_jay["Madison"] - without["Madison"]).max()
    factors["Hamilton's own, largest"] = (with_jay["Hamilton"] - without["Hamilton"]).max()
    return factors


def main(folder):
    shares, left_out = {}, {}
    for model in MODELS:
        shares[model], left_out[model] = {}, {}
        for name, papers in PAPERS.items():
            shares[model][name] = mx.share_table(in_question(papers), profiles(papers, model))
            left_out[model][name] = mx.leave_one_out(references(papers), model=model)
        show_shares(f"{model} profiles", shares[model])
    show("Beside the paper (known papers are each left out)", beside_the_paper(shares, left_out))
    jay = pd.DataFrame({name: presence_of_jay(papers) for name, papers in PAPERS.items()})
    show("Is Jay a third hand? log10 Bayes factor, fixed profiles", jay.round(2).rename_axis("No."))

    calibrated = {
        name: mx.attribution_table(in_question(papers), references(papers))
        for name, papers in PAPERS.items()
    }
    show_shares("calibrated", calibrated)
    verdicts = pd.concat({name: t[["Madison", "joint"]] for name, t in calibrated.items()}, axis=1)
    show("Calibrated probability of Madison alone, and of joint work", verdicts.round(3))
    for name, papers in PAPERS.items():
        print(f"\nNo. 55 on {name}:", mx.attribute(papers.loc["disputed", 55], references(papers)))

    folder.mkdir(parents=True, exist_ok=True)
    ax = mx.plots.share_intervals(shares["fixed"], "Hamilton's share (fixed profiles)")
    ax.set_ylabel("Federalist No.")
    ax.figure.savefig(folder / "federalist-shares.png", dpi=110)
    ax = mx.plots.share_intervals(
        calibrated, "Hamilton's share (calibrated), with its 90% interval"
    )
    ax.set_ylabel("Federalist No.")
    ax.figure.savefig(folder / "federalist-calibrated.png", dpi=110)
    papers = PAPERS["300 words"]
    curves = {
        f"No. {number}": mx.blend(text, profiles(papers, "fixed")).share("Hamilton")
        for number, text in papers.loc["joint"].iterrows()
    }
    ax = mx.plots.share_curves(curves, "Hamilton's share (fixed profiles, 300 words)")
    ax.figure.savefig(folder / "federalist-joint.png", dpi=110)
    print(f"\nThe pictures are in {folder}.")


if __name__ == "__main__":
    main(Path(sys.argv[1] if len(sys.argv) > 1 else "figures"))

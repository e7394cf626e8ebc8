"""Who wrote the joint and disputed Federalist papers, and in what shares.

"Paper" is M. D. Schwartz, Measuring shared authorship in the Federalist Papers, Shakespeare and
the Bible (preliminary).
"""

import sys
import warnings

import pandas as pd
from studies import Report

import mixalot as mx

LISTS = {"70 words": "mosteller-wallace", "318 words": "stop-words", "300 words": "most-frequent"}
MODELS = {"fixed": mx.Profile.fixed, "hierarchical": mx.Profile.hierarchical}
AUTHORS = ["Hamilton", "Madison"]
VERDICTS = [*AUTHORS, "joint", "other"]
PAPERS = {name: mx.datasets.federalist(word_list) for name, word_list in LISTS.items()}


def references(papers):
    return {author: papers.loc[author] for author in AUTHORS}


def profiles(papers, model):
    return {author: MODELS[model](papers.loc[author]) for author in AUTHORS}


def in_question(papers):
    return pd.concat([papers.loc["joint"], papers.loc["disputed"]]).rename_axis("No.")


def beside_the_paper():
    """Each figure that the paper prints, by word list, and ours."""
    shares = {
        model: [mx.share_table(in_question(p), profiles(p, model)) for p in PAPERS.values()]
        for model in MODELS
    }
    left_out = [mx.leave_one_out(references(papers)) for papers in PAPERS.values()]

    def of(model, number, column="mean"):
        return [table.loc[number, column] for table in shares[model]]

    medians = [table.loc["Madison", "mean"].median() for table in left_out]
    correct = [
        ((table["log10_bayes_factor"] > 0) == table.index.isin(["Hamilton"], "hand")).sum()
        for table in left_out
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
        "Madison's own papers, median share": (medians, "0.13, 0.19, 0.26"),
        "Known papers right, of 65": (correct, "64, 64, 64"),
        "Hierarchical: No. 55, share": (of("hierarchical", 55), "-, 0.075, 0.132"),
        "Hierarchical: largest joint share": (joint, "at most 0.094"),
    }
    cells = [[*(f"{value:.4g}" for value in ours), paper] for ours, paper in rows.values()]
    return pd.DataFrame(cells, index=list(rows), columns=[*LISTS, "paper"])


def verdicts(texts, papers):
    """Each author alone, the two together, or someone else; and Hamilton's share."""
    return mx.attribution_table(texts, references(papers), prior_other=0.1)


def controls(papers):
    """The known papers, each left out, and those of Jay, who is no candidate."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Among the references")
        table = verdicts(papers.loc[[*AUTHORS, "Jay"]], papers)
    likeliest = table[VERDICTS].idxmax(axis=1).groupby("author").value_counts()
    return likeliest.unstack(fill_value=0).reindex(columns=VERDICTS, fill_value=0)


def main(report):
    found = {name: verdicts(in_question(papers), papers) for name, papers in PAPERS.items()}
    madison = {f"Madison, {name}": table["Madison"] for name, table in found.items()}
    rest = {
        f"{verdict}, at most": pd.concat([table[verdict] for table in found.values()], axis=1).max(
            axis=1
        )
        for verdict in ["Hamilton", "joint", "other"]
    }
    report.table("federalist-verdicts", pd.DataFrame(madison | rest))
    known = pd.concat({name: controls(papers) for name, papers in PAPERS.items()})
    report.table("federalist-controls", known.rename_axis(["list", "papers of"]))
    ax = mx.plots.share_intervals(found, "Hamilton's share, with its 90% interval")
    ax.set_ylabel("Federalist No.")
    report.picture("federalist-calibrated", ax.figure)

    report.table("federalist-paper", beside_the_paper())


if __name__ == "__main__":
    main(Report.into(*sys.argv[1:]))

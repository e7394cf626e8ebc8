"""Shakespeare's collaborators: 41 plays scene by scene, then the paper's tests of whole plays."""

import sys
from functools import cache

import numpy as np
import pandas as pd
from matplotlib import pyplot
from studies import Report, populations

import mixalot as mx

YEARS = mx.datasets.play_years()
PERIOD = pd.cut(YEARS, [0, 1596, 1602, 1700], labels=["early", "middle", "late"])
RIVALS = {
    "early": ["Greene", "Marlowe", "Peele"],
    "middle": ["Dekker", "Jonson"],
    "late": ["Dekker", "Fletcher", "Jonson", "Middleton", "Webster"],
}
CANON = YEARS.loc[["Shakespeare", "disputed"]].sort_values(kind="stable").index
SCENES = mx.datasets.plays(form="all", unit="scene")
# The second hand, then patterns for Shakespeare's scenes and for those shared or in doubt.
ACCEPTED = {
    "Henry VIII": ("Fletcher", r"1\.[12]|2\.[34]|5\.1", r"3\.2"),
    "The Two Noble Kinsmen": ("Fletcher", r"1\.\d|2\.1|3\.[12]|5\.[134]", ""),
    "Pericles": ("Wilkins", r"[345]\..*|epilogue", ""),
    "Titus Andronicus": ("Peele", r"(?!1\.1|2\.1).*", r"4\.1"),
    "Timon of Athens": ("Middleton", r"(?!1\.2|3\.).*", r"4\.[23]"),
}
HENRY_VI = [("disputed", f"{part} Henry VI") for part in "123"]
HENRY_VIII, EDWARD_II = ("disputed", "Henry VIII"), ("Marlowe", "Edward II")
PROFILES = {"fixed": mx.Profile.fixed, "hierarchical": mx.Profile.hierarchical}

verse = cache(mx.datasets.plays)


def references(counts, play, rivals):
    """Shakespeare's solo plays of the period and all the rivals', without the play itself."""
    period = PERIOD["Shakespeare"]
    counts = counts[~counts.index.isin([play[1], *period.index[period != PERIOD[play]]], "work")]
    return {hand: counts.loc[hand] for hand in ["Shakespeare", *rivals]}


def traced(play, population):
    hands = references(SCENES, play, RIVALS[PERIOD[play]])
    return mx.trace(SCENES.loc[play], hands, population=population)


def accepted_hands(title):
    second, own, shared = ACCEPTED[title]
    scenes = SCENES.loc["disputed", title].index
    matches = [scenes.str.fullmatch(pattern) for pattern in (shared, own)]
    return pd.Series(np.select(matches, ["both", "Shakespeare"], second), scenes)


def another_hand(found):
    """The probability that Shakespeare's share is less than the whole."""
    return float(found.share("Shakespeare").cdf(np.nextafter(1, 0)))


def survey(traces):
    """For each play, the probability of another hand under each population, and who that is."""
    table = pd.DataFrame(traces).map(another_hand).rename_axis(["author", "play"])
    shares = pd.DataFrame({play: found.shares for play, found in traces["english-drama"].items()}).T
    others = shares.drop(columns="Shakespeare")
    chief = others.idxmax(axis=1) + others.max(axis=1).map(" {:.2f}".format)
    table["Shakespeare's share"] = shares["Shakespeare"]
    table["largest other share"] = chief.where(table["english-drama"] > 0.5)
    return table


def beside_accepted(title, found):
    """How the scenes fall between Shakespeare and any other hand, beside the accepted division."""
    accepted = accepted_hands(title)
    his = found.probabilities["Shakespeare"][accepted != "both"] > 0.5
    own = accepted[his.index] == "Shakespeare"
    return {
        "accepted partner": ACCEPTED[title][0],
        "scenes as accepted": f"{(his == own).sum()} of {len(own)}",
        "his, but given away here": ", ".join(own.index[own & ~his]),
        "the partner's, but his here": ", ".join(own.index[~own & his]),
    }


def blended(play, rival, model, edition="playshakespeare"):
    """The paper's test: the verse of a whole play as a blend of Shakespeare and one rival."""
    counts = verse(edition)
    hands = references(counts, play, [rival])
    return mx.blend(counts.loc[play], {hand: PROFILES[model](rows) for hand, rows in hands.items()})


def clear_of_ceiling(model):
    """The plays whose gain with some rival is over 2 more than any other solo play's."""
    cleared = set()
    for period, rivals in RIVALS.items():
        plays = CANON[PERIOD[CANON] == period]
        for rival in rivals:
            gains = pd.Series([blended(play, rival, model).log10_gain for play in plays], plays)
            for play, gain in gains.items():
                if gain > max(gains["Shakespeare"].drop(play[1], errors="ignore").max(), 0) + 2:
                    cleared.add(play)
    found = CANON[CANON.isin(cleared)].to_frame()["work"].groupby(level="author").agg(", ".join)
    return found.rename({"disputed": "disputed plays", "Shakespeare": "solo plays: false alarms"})


def papers_gains():
    """The paper's gains, and ours under its two models."""
    tests = {
        (HENRY_VIII, "Fletcher", "playshakespeare"): "",
        (HENRY_VIII, "Middleton", "playshakespeare"): "",
        (HENRY_VIII, "Fletcher", "folger"): "3.3",
        (HENRY_VIII, "Middleton", "folger"): "62.6",
        (HENRY_VI[0], "Marlowe", "playshakespeare"): "9.9, 4.0",
        (HENRY_VI[1], "Marlowe", "playshakespeare"): "12.7, 4.9",
        (HENRY_VI[2], "Marlowe", "playshakespeare"): "30.9, 11.8",
        (EDWARD_II, "Marlowe", "playshakespeare"): "38.8, 4.5",
    }
    rows = {
        (play[1] + " (Folger)" * (edition == "folger"), rival): {
            **{model: blended(play, rival, model, edition).log10_gain for model in PROFILES},
            "paper": printed,
        }
        for (play, rival, edition), printed in tests.items()
    }
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis(["play", "blended with"])


def picture(traces, titles):
    """A strip for each play, in which the hands that are not named are one."""
    figure, axes = pyplot.subplots(
        len(titles), figsize=(10, 1.9 * len(titles)), layout="constrained"
    )
    for ax, (title, partner) in zip(axes, titles.items(), strict=True):
        hands = traces["disputed", title].probabilities
        named = hands.columns.intersection(["Shakespeare", partner])
        shown = hands.reindex(columns=["Shakespeare", partner], fill_value=0)
        shown["anyone else"] = hands.drop(columns=named).sum(axis=1)
        known = list(accepted_hands(title).replace("both", None)) if title in ACCEPTED else None
        lengths = SCENES.loc["disputed", title].sum(axis=1)
        shown = shown.rename(lambda scene: scene.replace("prologue", "P").replace("epilogue", "E"))
        mx.plots.hand_strip(shown, ax, lengths=lengths, known=known).set(xlabel="", ylabel="")
        ax.set_title(title, loc="left")
    return figure


def main(report):
    traces = {
        name: {play: traced(play, population) for play in CANON}
        for name, population in populations("english-drama").items()
    }
    table = survey(traces)
    report.table("shakespeare-disputed", table.loc["disputed"])
    solo = table.loc["Shakespeare", list(traces)]
    alarms = {
        "solo plays": len(solo),
        "given another hand": (solo > 0.5).sum(),
        "which": solo.apply(
            lambda each: ", ".join(f"{play} ({p:.2f})" for play, p in each[each > 0.5].items())
        ),
    }
    report.table("shakespeare-solo", pd.DataFrame(alarms).rename_axis("population"))
    found = traces["english-drama"]
    rows = {title: beside_accepted(title, found["disputed", title]) for title in ACCEPTED}
    report.table("shakespeare-scenes", pd.DataFrame(rows).T.rename_axis("play"))
    partners = {title: partner for title, (partner, _, _) in ACCEPTED.items()}
    report.picture("shakespeare-traces", picture(found, partners), dpi=90)
    partners = {title: "Marlowe" for _, title in HENRY_VI}
    report.picture("shakespeare-henry-vi", picture(found, partners), dpi=90)

    cleared = pd.DataFrame({model: clear_of_ceiling(model) for model in PROFILES})
    report.table("shakespeare-ceilings", cleared.T.rename_axis("profiles"))
    report.table("shakespeare-paper", papers_gains(), digits=1)


if __name__ == "__main__":
    main(Report.into(*sys.argv[1:]))

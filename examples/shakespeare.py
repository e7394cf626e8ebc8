"""Shakespeare's collaborators: 41 plays against eight dramatists, Henry VI, and Henry VIII.

Usage: shakespeare.py [folder] [planted texts for each power: 10 is quick, 50 takes minutes]
"""

import sys
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib import pyplot

import mixalot as mx

PERIOD = pd.cut(mx.datasets.play_years(), [0, 1596, 1602, 1700], labels=["early", "middle", "late"])
RIVALS = {
    "early": ["Greene", "Marlowe", "Peele"],
    "middle": ["Dekker", "Jonson"],
    "late": ["Dekker", "Fletcher", "Jonson", "Middleton", "Webster"],
}
# In log10: by how much a gain must clear its ceiling, and an act must tell against Shakespeare.
MARGIN = {"fixed": 2, "hierarchical": 2, "calibrated": 1}
CANON = ["Shakespeare", "disputed"]
HENRY_VI = [("disputed", f"{part} Henry VI") for part in "123"]
EDWARD_II = ("Marlowe", "Edward II")
HENRY_VIII, KINSMEN = ("disputed", "Henry VIII"), ("disputed", "The Two Noble Kinsmen")

plays = cache(mx.datasets.plays)


def references(play, rival, model, edition="playshakespeare", without=None):
    """Shakespeare's solo plays of the period and the rival's, all without the play itself."""
    counts = plays(edition, unit="scene" if model == "calibrated" and edition != "vep" else "work")
    period = PERIOD["Shakespeare"]
    left_out = [play[1], without, *period.index[period != PERIOD[play]]]
    counts = counts[~counts.index.isin(left_out, level="work")]
    return {hand: counts.loc[hand] for hand in ["Shakespeare", rival]}


def score(texts, play, rival, model, edition="playshakespeare", without=None):
    """Shakespeare's share of each text from a play, the gain, and the factor against him alone."""
    hands = references(play, rival, model, edition, without)
    if model == "calibrated":  # Its odds against Shakespeare alone serve as both.
        table = mx.attribution_table(texts, hands)
        odds = np.log10((table[rival] + table["joint"]) / table["Shakespeare"])
        return table.assign(gain=odds, against=odds)
    make, lent = getattr(mx.Profile, model), {}
    if (rival, model) == ("Kyd", "hierarchical"):  # One play shows no scatter: lend him Marlowe's.
        lent["concentration"] = make(references(play, "Marlowe", model)["Marlowe"]).concentration
    profiles = {"Shakespeare": make(hands["Shakespeare"]), rival: make(hands[rival], **lent)}
    table = mx.share_table(texts, profiles, progress=False)
    return table.assign(gain=table["log10_gain"], against=-table["log10_bayes_factor"])


def whole(play, rival, model, edition="playshakespeare"):
    return score(plays(edition).loc[[play]], play, rival, model, edition).iloc[0]


@cache
def gains(rival, period, model, edition="playshakespeare"):
    """The gain of each play of a period with one rival, and the other solo plays' ceiling."""
    canon = [play for play in plays(edition).loc[CANON].index if PERIOD[play] == period]
    found = pd.Series({play: whole(play, rival, model, edition)["gain"] for play in canon})
    solo = found["Shakespeare"].clip(lower=0)
    ceiling = [solo.drop(work, errors="ignore").max() for _, work in canon]
    return pd.DataFrame({"gain": found, "ceiling": ceiling, "excess": found - ceiling})


def least_power(play, ceilings, model, draws):
    """The power against a planted fifth, rival by rival until one falls short."""
    least = 1.0
    for rival, ceiling in ceilings.items():
        planted = mx.blend_power(
            references(play, rival, model),
            share=0.2,
            text=plays(unit="scene").loc[play],
            model=model,
            threshold=ceiling + MARGIN[model],
            draws=draws * (10 if model == "fixed" else 1),
            false_alarms=False,
            rng=0,
            progress=False,
        )
        if (least := min(least, planted["power"].item())) < 0.8:
            break
    return least


def classify(play, by_rival, model, draws):
    """Class one play, from its gains. A play that clears a ceiling unplanted needs no power."""
    by_rival, margin = by_rival.sort_values("excess", ascending=False), MARGIN[model]
    cleared = by_rival.index[by_rival["excess"] > margin]
    hardest_first = by_rival["ceiling"][::-1]
    power = np.nan if len(cleared) else least_power(play, hardest_first, model, draws)
    rows = []
    for rival in by_rival.index[: len(by_rival) if power >= 0.8 else max(len(cleared), 1)]:
        acts = score(plays(unit="act").loc[play], play, rival, model)["against"]
        rows.append({"rival": rival, **by_rival.loc[rival], "act": acts.idxmax(), "by": acts.max()})
    decisive = [row for row in rows if row["by"] > margin]
    if decisive and len(cleared):
        return {"class": "help", **decisive[0], "power": power}
    name = "none" if power >= 0.8 and not decisive else "unresolved"
    return {"class": name, **rows[0], "power": power}


def survey(model, draws):
    """Every play's gains with each rival, and its class. Detections are checked on the VEP text."""
    pairs = [(rival, period) for period in RIVALS for rival in RIVALS[period]]
    table = pd.concat([gains(*pair, model).assign(rival=pair[0]) for pair in pairs])
    classes = {}
    for play, rows in table.groupby(level=[0, 1]):
        row = classes[play] = classify(play, rows.set_index("rival"), model, draws)
        if row["class"] == "help":
            row["on VEP"] = gains(row["rival"], PERIOD[play], model, "vep")["excess"].get(play)
    return table, pd.DataFrame.from_dict(classes, orient="index")


def henry_vi(play, model):
    """One play against Marlowe and Kyd, and the acts that favour Marlowe."""
    marlowe = whole(play, "Marlowe", model)
    row = {"gain": marlowe["gain"], "share": marlowe["mean"], "joint": marlowe.get("joint")}
    if model != "calibrated":  # It needs two plays of each hand, and Kyd has one.
        kyd = whole(play, "Kyd", model)
        row["gain with Kyd"] = kyd["gain"]
        row["Marlowe over Kyd"] = marlowe["log10_evidence"] - kyd["log10_evidence"]
    if len(acts := plays(unit="act").loc[play]) > 1:  # Edward II marks none.
        for name, without in {"Marlowe's acts": None, "without Edward II": "Edward II"}.items():
            against = score(acts, play, "Marlowe", model, without=without)["against"]
            row[name] = " ".join(acts.index[against > MARGIN[model]])
    return row


def deciding_words():
    """How Fletcher's lead over Middleton moves when one word is counted as the Folger has it."""
    text, folger = (plays(edition).loc[HENRY_VIII] for edition in ("playshakespeare", "folger"))
    texts = pd.DataFrame(np.where(np.eye(len(text)), folger, text), text.index, text.index)
    fletcher, middleton = (
        score(texts, HENRY_VIII, rival, "fixed")["gain"] - whole(HENRY_VIII, rival, "fixed")["gain"]
        for rival in ("Fletcher", "Middleton")
    )
    words = pd.DataFrame({"playshakespeare": text, "folger": folger, "lead": fletcher - middleton})
    return words.sort_values("lead", key=abs, ascending=False)


def traced(play):
    return mx.trace(plays(unit="scene").loc[play], references(play, "Fletcher", "calibrated"))


def draw_survey(tables, path):
    order = mx.datasets.play_years().loc[CANON].sort_values(kind="stable").index
    figure, axes = pyplot.subplots(1, 3, figsize=(10, 8.5), layout="constrained", sharey=True)
    for ax, (model, table) in zip(axes, tables.items(), strict=True):
        if model != "calibrated":
            ax.set_xscale("symlog", linthresh=10)
        for (rival, rows), marker in zip(table.groupby("rival"), "os^DvPX*", strict=True):
            ax.plot(rows["excess"], order.get_indexer(rows.index), marker, ms=5, label=rival)
        ax.axvline(MARGIN[model], color="grey", linestyle="--", linewidth=0.8)
        ax.set(title=model, xlabel="log10 gain above the ceiling")
        ax.grid(axis="y", linewidth=0.3)
    labels = [work if author == "Shakespeare" else f"{work} *" for author, work in order]
    axes[0].set(yticks=range(len(order)), yticklabels=labels, ylim=(len(order), -1))
    figure.legend(*ax.get_legend_handles_labels(), loc="outside upper center", ncols=8)
    figure.savefig(path, dpi=90)


def show(title, table):
    print(f"\n{title}\n{table.round(2).to_string(na_rep='')}")


def main(folder, draws=10):
    tables = {}
    for model in MARGIN:
        tables[model], classes = survey(model, draws)
        by_rival = tables[model].pivot(columns="rival", values="gain")
        show(f"Gains, {model}", by_rival.droplevel(0))
        show(f"Classes, {model}", classes.droplevel(0))
    draw_survey(tables, folder / "shakespeare-survey.png")

    rows = {(m, play[1]): henry_vi(play, m) for m in MARGIN for play in [*HENRY_VI, EDWARD_II]}
    show("Henry VI against Marlowe", pd.DataFrame.from_dict(rows, orient="index"))
    tests = [*product(["Marlowe"], MARGIN), ("Kyd", "fixed")]
    figure, axes = pyplot.subplots(1, 3, figsize=(10, 8.5), layout="constrained")
    for ax, play in zip(axes, HENRY_VI, strict=True):
        scenes = plays(unit="scene").loc[play]
        shares = {", ".join(test): score(scenes, play, *test) for test in tests}
        mx.plots.share_intervals(shares, "Shakespeare's share", ax).set_title(play[1])
        ax.get_legend().set_visible(ax is axes[-1])
    figure.savefig(folder / "shakespeare-henry-vi.png", dpi=90)

    editions = ["playshakespeare", "folger", "vep"]
    tests = product(MARGIN, ["Fletcher", "Middleton"])
    found = {(m, r): {e: whole(HENRY_VIII, r, m, e)["gain"] for e in editions} for m, r in tests}
    show("Henry VIII: the gain in each edition", pd.DataFrame(found))
    show("Henry VIII: what the Folger's counts do to Fletcher's lead", deciding_words().head())

    figure, axes = pyplot.subplots(2, 1, figsize=(9, 4.4), layout="constrained")
    for ax, play in zip(axes, [HENRY_VIII, KINSMEN], strict=True):
        trace = traced(play)
        print(f"\n{play[1]}: {trace}")
        trace.plot(ax).set(title=play[1], xlabel="")
        scenes = trace.probabilities.index
        ax.set_xticks(range(len(scenes)), scenes.str.replace("logue", ""), fontsize="small")
    figure.savefig(folder / "shakespeare-traces.png", dpi=90)


if __name__ == "__main__":
    output = Path(sys.argv[1] if len(sys.argv) > 1 else "figures")
    output.mkdir(parents=True, exist_ok=True)
    main(output, *map(int, sys.argv[2:]))

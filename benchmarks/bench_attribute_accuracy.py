"""Calibration of `attribute` on planted texts, beside the paper's two models and Burrows's Delta.

Every planted text comes from works that are absent from the references.
"""

import itertools

import numpy as np
import pandas as pd
from matplotlib import pyplot
from scipy.special import expit, log_expit
from sklearn.linear_model import LogisticRegression

import mixalot as mx
from benchmarks.baselines import delta
from benchmarks.harness import CORPORA, FIGURES, novels, show, timed
from mixalot.common.counts import as_table
from mixalot.common.results import LN10
from mixalot.common.works import Works
from mixalot.datasets.builders.federalist import read_papers
from mixalot.plots.canvas import GREY, colour, marker
from mixalot.power.planting import held_out, mixture, passage
from mixalot.text.count.wordlists import MOSTELLER_WALLACE

LISTS = {"mosteller-wallace": 70, "stop-words": 318, "most-frequent": 300}
LEVELS = np.array([0.5, 0.8, 0.9])
QUANTILES = np.r_[(1 - LEVELS) / 2, (1 + LEVELS) / 2]
PROFILES = {"fixed": mx.Profile.fixed, "hierarchical": mx.Profile.hierarchical}
METHODS = ["attribute", *PROFILES, "Delta"]


def federalist(word_list):
    papers = mx.datasets.federalist(word_list)
    return {hand: papers.loc[hand] for hand in ("Hamilton", "Madison")}


def running_text(words, rng):
    """Plant runs of consecutive words, which are burstier than samples from a whole paper."""
    counts = mx.count(read_papers(CORPORA), words, size=50)
    units = {hand: counts.loc[hand] for hand in ("Hamilton", "Madison")}
    tokens = round(40 * counts.sum(axis=1).mean())
    return plant(held_out(units, 204, rng), tokens, 12, rng, whole=True)


def authors_of(counts):
    """The authors who have two works to spare when one is left out."""
    works = counts.groupby(level=["author", "work"]).size().groupby(level="author").size()
    return {author: counts.loc[author] for author in works.index[works >= 3]}


def folds(authors, each, rng, hands=2):
    """Leave out a work of each author `each` times for every pair, with other authors beside."""
    for pair in itertools.combinations(authors, 2):
        others = rng.permutation([author for author in authors if author not in pair])
        chosen = {author: authors[author] for author in [*pair, *others[: hands - 2]]}
        yield from held_out(chosen, each, rng)


def plant(left_out, tokens, draws, rng, whole=False):
    """Yield references, texts and the first hand's share: `draws` mixtures and two solo texts."""
    for (first, second, *_), rest in left_out:
        length = min(tokens, first.sum(), second.sum())
        shares = np.round((np.arange(draws) + rng.random(draws)) / draws * length) / length
        texts = [mixture(first, second, share, length, rng) for share in shares]
        texts += [passage(work, min(tokens, work.sum()), rng)[0] for work in (first, second)]
        if whole:
            rest = {hand: rows.groupby(level="work").sum() for hand, rows in rest.items()}
        yield rest, np.array(texts), np.r_[shares, 1, 0]


def calibrated(texts, references):
    """The bounds of the first hand's share at `QUANTILES`, and the table of the 90% level."""
    tables = [mx.attribution_table(texts, references, confidence=level) for level in LEVELS]
    return np.column_stack([t[end] for end in ("lower", "upper") for t in tables]), tables[-1]


def blended(texts, references, model):
    profiles = {hand: PROFILES[model](rows) for hand, rows in references.items()}
    shares = [mx.blend(text, profiles).share(next(iter(profiles))) for text in texts]
    return np.array([share.ppf(QUANTILES) for share in shares])


def scored(shares, bounds, solo):
    """Coverage at each level, and the interval score: the width plus 20 times any miss."""
    inside = (bounds[:, :3] <= shares[:, None]) & (shares[:, None] <= bounds[:, 3:])
    lower, upper = bounds[:, 2], bounds[:, 5]
    score = upper - lower + 20 * (np.maximum(lower - shares, 0) + np.maximum(shares - upper, 0))
    covers = {f"{level:.0%}": inside[~solo, i].mean() for i, level in enumerate(LEVELS)}
    return {"mixtures": (~solo).sum(), **covers, "score": score[~solo].mean()} | {
        "solo 90%": inside[solo, 2].mean()
    }


def study(name, planted, rivals=()):
    """Score each method on one setting. The slower `rivals` see about one mixture in eight."""
    found, verdicts, flags = {method: [] for method in ["attribute", *rivals]}, [], []
    for fold, (references, texts, shares) in enumerate(planted):
        solo = np.arange(len(texts)) >= len(texts) - 2
        bounds, table = calibrated(texts, references)
        found["attribute"].append((shares, bounds, solo))
        for model in rivals:
            seen = np.flatnonzero((np.arange(len(texts)) + fold) % 8 == 0)
            found[model].append((shares[seen], blended(texts[seen], references, model), solo[seen]))
        chances = table[[*references, "joint"]].to_numpy()
        truth = np.where(solo, 1 - shares, len(references))
        verdicts += list((chances.argmax(axis=1) != truth)[chances.max(axis=1) > 0.99])
        flags += list(table["fits_none"][solo])
    rows = [
        {"texts": name, "method": method, **scored(*map(np.concatenate, zip(*parts, strict=True)))}
        for method, parts in found.items()
    ]
    rows[0] |= {
        "flagged": np.mean(flags),
        "wrong above 0.99": f"{sum(verdicts)} of {len(verdicts)}",
    }
    return rows


def solo_odds(references, texts):
    """Each method's log odds for the first hand over the second; Delta's are yet to be fitted."""
    table, hands = mx.attribution_table(texts, references), list(references)
    odds = {"attribute": np.log(table[hands[0]] / table[hands[1]]).to_numpy()}
    for model, make in PROFILES.items():
        profiles = {hand: make(rows) for hand, rows in references.items()}
        odds[model] = [mx.blend(text, profiles).log10_bayes_factor(*hands) * LN10 for text in texts]
    odds["Delta"] = np.diff(delta(texts, [rows.to_numpy() for rows in references.values()]))[:, 0]
    return pd.DataFrame(odds)


def solo_papers(references, tokens, rng):
    """Leave out each known paper in turn, and score it whole or a passage of it."""
    for position, (hand, rows) in enumerate(references.items()):
        works = Works(as_table(rows, hand))
        for i, work in enumerate(works):
            text = passage(work, min(tokens, work.sum()), rng)
            yield solo_odds(references | {hand: works.without(i)}, text).assign(first=position == 0)


def solo_passages(left_out, tokens, rng):
    for works, rest in left_out:
        texts = np.array([passage(work, tokens, rng)[0] for work in works for _ in range(5)])
        yield solo_odds(rest, texts).assign(first=np.arange(10) < 5)


def with_logistic(parts):
    """Fit Delta's logistic, with even prior odds, to the other texts' left-out distances."""
    odds = pd.concat(parts, keys=range(len(parts)))
    gaps, fitted = (odds[["Delta"]] / odds["Delta"].std()).to_numpy(), np.empty(len(odds))
    for group in range(10):
        own = odds.index.get_level_values(0) % 10 == group
        model = LogisticRegression(C=10, class_weight="balanced")
        fitted[own] = model.fit(gaps[~own], odds["first"][~own]).decision_function(gaps[own])
    odds["Delta"] = fitted
    return odds[METHODS].mul(np.where(odds["first"], 1, -1), axis=0)


def solo_row(name, for_truth):
    cells = {
        method: f"{-log_expit(odds).mean():.3f} ({(odds < 0).sum()})"
        for method, odds in for_truth.items()
    }
    return {"texts": name, "number": len(for_truth), **cells}


def draw(coverage, for_truth):
    figure, axes = pyplot.subplots(1, 3, figsize=(9.6, 3.3), layout="constrained")
    for i, method in enumerate(METHODS):
        style = {"color": colour(i), "marker": marker(i), "label": method}
        for ax, corpus in zip(axes, ("Federalist", "Novels"), strict=False):
            rows = coverage[
                coverage["texts"].str.startswith(corpus) & (coverage["method"] == method)
            ]
            if len(rows):
                ax.plot(LEVELS, rows[[f"{level:.0%}" for level in LEVELS]].mean(), **style)
            ax.set(title=f"{corpus}: shares", xlabel="Stated coverage", ylabel="True coverage")
        said = expit(for_truth[method].abs())
        bins = np.digitize(said, [0.7, 0.85, 0.95, 0.99])
        axes[2].plot(
            said.groupby(bins).mean(), (for_truth[method] > 0).groupby(bins).mean(), **style
        )
    axes[2].set(title="Solo texts: verdicts", xlabel="Stated probability", ylabel="Fraction right")
    for ax in axes:
        ax.plot([0.45, 1], [0.45, 1], color=GREY, linestyle="--", linewidth=0.8)
        ax.spines[["top", "right"]].set_visible(False)
    figure.legend(*axes[2].get_legend_handles_labels(), frameon=False, loc="outside right upper")
    figure.savefig(FIGURES / "attribute-reliability.png", dpi=90)


def main():
    rng = np.random.default_rng(2718)
    fiction = mx.count(novels(), MOSTELLER_WALLACE, size=1000)
    few, many = authors_of(fiction), authors_of(mx.count(novels(), 300, size=1000))
    plays = authors_of(mx.datasets.plays(unit="scene").drop("disputed"))
    usual = round(5 * fiction.sum(axis=1).median())  # The tokens in 5,000 words.

    rows = []
    for word_list, words in LISTS.items():
        references = federalist(word_list)
        tokens = int(pd.concat(references).sum(axis=1).median())  # About 2,000 words.
        planted = plant(held_out(references, 204, rng), tokens, 12, rng)
        rows += study(f"Federalist, {words} words", planted, PROFILES)
    for whole, form in enumerate(["units", "whole works"]):
        planted = plant(folds(few, 9, rng), usual, 16, rng, whole)
        rows += study(f"Novels, 70 words, {form}", planted, () if whole else PROFILES)
    coverage = pd.DataFrame(rows)
    show("Share intervals on planted mixtures", coverage)

    others = {
        "Novels, 70 words, 400 tokens": plant(folds(few, 3, rng), 400, 12, rng),
        "Novels, 70 words, 15,000 tokens": plant(folds(few, 3, rng), 15_000, 12, rng),
        "Novels, 300 words, whole works": plant(folds(many, 3, rng), 3300, 12, rng, whole=True),
        "Novels, 70 words, six hands": plant(folds(few, 3, rng, hands=6), usual, 12, rng),
        "Plays, 2,000 tokens, whole works": plant(folds(plays, 2, rng), 2000, 12, rng, whole=True),
    }
    for word_list, words in LISTS.items():
        listed = mx.datasets.federalist(word_list).columns
        others[f"Federalist, {words} words, running text"] = running_text(listed, rng)
    rows = [study(name, planted)[0] for name, planted in others.items()]
    show("Other lengths, lists and authors", pd.DataFrame(rows).drop(columns="method"))

    solos = {
        f"Federalist, {k} words": solo_papers(federalist(w), 10**6, rng) for w, k in LISTS.items()
    }
    solos["Federalist, 70 words, 200 tokens"] = solo_papers(
        federalist("mosteller-wallace"), 200, rng
    )
    solos["Novels, 70 words, 5,000 words"] = solo_passages(folds(few, 3, rng), usual, rng)
    solos["Novels, 70 words, 400 tokens"] = solo_passages(folds(few, 3, rng), 400, rng)
    odds = {name: with_logistic(list(parts)) for name, parts in solos.items()}
    show("Solo texts: log loss (errors)", [solo_row(*item) for item in odds.items()])
    draw(coverage, pd.concat(odds.values(), ignore_index=True))

    times = []
    for word_list, words in LISTS.items():
        text, references = (
            mx.datasets.federalist(word_list).loc["disputed", 55],
            federalist(word_list),
        )
        seconds, _ = timed(lambda: repr(mx.attribute(text, references)))  # noqa: B023
        times.append({"words": words, "ms": 1000 * seconds})
    show("Federalist No. 55, fitted and printed", times)


if __name__ == "__main__":
    main()

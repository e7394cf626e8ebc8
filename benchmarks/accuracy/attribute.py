"""Which of a few candidates wrote a passage, when half the passages are by none of them."""

import numpy as np

import mixalot as mx
from benchmarks import baselines
from benchmarks.accuracy.board import (
    SURE,
    SURELY_WRONG,
    Table,
    balanced,
    best_variants,
    calibration,
    length_label,
    log10_odds,
    mean,
    pooled_and_by_corpus,
    scored,
    with_means,
)
from benchmarks.accuracy.folds import (
    PEER_LISTS,
    cut,
    in_units,
    passage,
    peer,
    shuffled,
    tally,
    texts,
)

# Candidates, words in a passage, words listed, and the calls on each corpus.
HEADLINE = (5, 5000, 1000, 9)
SETTINGS = [HEADLINE, (5, 500, 1000, 3), (5, 5000, 70, 3), (5, None, 1000, 3), (2, 5000, 300, 6)]


def problem(fold, hands, length, rng):
    """Each candidate's references; passages of works left out of them; and the passages' authors.

    Two passages come from each candidate who has a work to spare, and as many from strangers.
    """
    authors = sorted(shuffled(fold.authors, rng), key=lambda a: len(fold.authors[a]) == 1)
    references, sources = {}, []
    for author in authors[:hands]:
        titles = shuffled(fold.authors[author], rng)
        spare = titles[0] if len(titles) > 1 else None
        references[author] = fold.others(author, spare)
        sources += [] if spare is None else [(author, spare)] * (2 if length else 1)
    strangers = shuffled((label for label in fold.labels if label[0] not in references), rng)
    sources += strangers[: len(sources)]
    passages = [passage(fold.authors[author][title], length, rng) for author, title in sources]
    return references, passages, np.array([a if a in references else "other" for a, _ in sources])


def answers(fold, references, passages, words, **options):
    hands = {author: in_units(works, words, 1000) for author, works in references.items()}
    for model, population in fold.models(ill_suited=True).items():
        asked = texts(passages, words)
        yield model, mx.attribution_table(asked, hands, population=population, **options)


def open_trials(fold):
    for hands, length, k, calls in SETTINGS:
        setting = {"candidates": hands, "words": length_label(length), "list": k}
        for rng in (
            fold.draws(calls, "attribute", hands, length) if len(fold.authors) > hands else ()
        ):
            references, passages, truth = problem(fold, hands, length, rng)
            found = answers(fold, references, passages, fold.words[:k], prior_other=0.5)
            for model, table in found:
                chances = table[[*references, "joint", "other"]]
                yield setting | {
                    "model": model,
                    "stranger": truth == "other",
                    "right": chances.idxmax(axis=1).to_numpy() == truth,
                    "joint": chances.idxmax(axis=1).to_numpy() == "joint",
                    "sure": chances.max(axis=1).to_numpy() > SURE,
                    "odds": log10_odds(table["other"], chances.iloc[:, :-1].sum(axis=1)).to_numpy(),
                }


def closed_trials(fold):
    hands, length, k, calls = HEADLINE
    for rng in fold.draws(calls, "attribute", hands, length):
        references, passages, truth = problem(fold, hands, length, rng)
        names, truth = np.array([*references]), truth[truth != "other"]
        passages, margins = passages[: len(truth)], {}
        for model, table in answers(fold, references, passages, fold.words[:k], prior_other=0):
            margins[model, k] = table[names].to_numpy()
        for listed in PEER_LISTS:
            words = fold.words[:listed]
            asked = tally(passages, words).to_numpy()
            known = [
                tally(
                    [unit for work in works.values() for unit in cut(work, 2500)], words
                ).to_numpy()
                for works in references.values()
            ]
            margins["SVM", listed] = peer(baselines.svm)(asked, known)
            totals = [rows.sum(axis=0) for rows in known]
            margins["Cosine Delta", listed] = baselines.cosine_delta(
                asked, totals, np.vstack(known)
            )
        for (method, listed), margin in margins.items():
            yield {"method": method, "list": listed, "wrong": names[margin.argmax(axis=1)] != truth}


def score(rows):
    stranger = rows["stranger"]
    return {
        "texts": len(rows),
        "own texts right": mean(rows["right"][~stranger]),
        'strangers called "other"': mean(rows["right"][stranger]),
        "own texts called joint": mean(rows["joint"][~stranger]),
        "strangers called joint": mean(rows["joint"][stranger]),
        "Cllr": calibration(rows["odds"], stranger)["Cllr"],
        SURELY_WRONG: balanced(rows["sure"] & ~rows["right"], stranger),
    }


def tables(board):
    found = board.run(open_trials, [*board.corpora, "federalist"])
    keys = ["model", "candidates", "words", "list"]
    hands, length, k, _ = HEADLINE
    headline = found[(found[keys[1:]] == (hands, length_label(length), k)).all(axis=1)]
    title = "Five candidates and even odds on a stranger, in 5,000 words"
    yield from pooled_and_by_corpus(title, headline, ["model"], score)
    yield Table("All lengths and lists", scored(found, keys[:2], score).sort_index())
    yield from pooled_and_by_corpus("Each length and list", found, keys, score, detail=True)

    wrong = board.run(closed_trials).groupby(["corpus", "method", "list"], sort=False)["wrong"]
    table = best_variants(wrong.mean(), ["corpus", "method"]).unstack()
    table = with_means(table.drop(columns="ill-suited", errors="ignore"))
    yield Table("Five candidates and no stranger: share of 5,000-word passages wrong", table)

"""One text against one author: the p-value, and the Bayes factor of a call that sees no others."""

import mixalot as mx
from benchmarks.accuracy.board import calibration, mean, pooled_and_by_corpus
from benchmarks.accuracy.folds import in_units, passage, shuffled, texts

LEVEL = 0.05


def trials(fold):
    federalist = fold.corpus == "federalist"
    for works, least, k in [("1", 2, 1000), ("2 or more", 3, 70), ("2 or more", 3, 300)]:
        claimed, words = fold.prolific(least).labels, fold.words[:k]
        for rng in fold.draws(50 if federalist else 9, "verify", works, k) if claimed else ():
            author, title = shuffled(claimed, rng)[0]
            stranger = next(label for label in shuffled(fold.labels, rng) if label[0] != author)
            known = in_units(fold.others(author, title, 1 if works == "1" else 15), words, 1000)
            for writer, work in [(author, title), stranger]:
                text = texts([passage(fold.authors[writer][work], 5000, rng)], words).iloc[0]
                for model, population in fold.models(ill_suited=True).items():
                    found = mx.verify(text, known, population=population)
                    yield {"model": model, "known works": works, "list": k} | {
                        "same": writer == author,
                        "odds": found.log10_bayes_factor(),
                        "rejected": float("nan") if works == "1" else float(found.pvalue < LEVEL),
                    }


def score(rows):
    tested = rows.dropna(subset="rejected")
    return {
        "trials": len(rows),
        "own texts rejected": mean(tested["rejected"][tested["same"]]),
        "others' rejected": mean(tested["rejected"][~tested["same"]]),
    } | calibration(rows["odds"], rows["same"])


def tables(board):
    found = board.run(trials, [*board.corpora, "federalist"])
    title = "Verification of 5,000 words, with rejections at the 5% level"
    yield from pooled_and_by_corpus(title, found, ["model", "known works", "list"], score)

"""Same author or not: one known work against a passage of another."""

from itertools import product

import numpy as np

import mixalot as mx
from benchmarks import baselines
from benchmarks.accuracy.board import (
    SURELY_WRONG,
    Table,
    best_variants,
    calibration,
    equal_error_rate,
    length_label,
    scored,
    with_means,
)
from benchmarks.accuracy.corpora import MARKS, corpus
from benchmarks.accuracy.folds import PEER_LISTS, cut, passage, peer, shuffled, tally, texts

# Words in the passage (None for the whole work), and words listed.
HEADLINE = (5000, 1000)
SETTINGS = [(500, 70), (500, 1000), (2000, 300), (5000, 70), HEADLINE, (None, 70), (None, 1000)]
OTHER_LISTS = {"2,000": {"number": 2000}, "1,000 unculled": {"number": 1000, "culled": False}}
ENGLISH = ("british-fiction", "english-novels")


def rounds(fold, most=80):
    """Halve the works, into the known and the questioned and then the reverse.

    Yields the labels of both, and whether each pair shares an author.
    """
    labels = [(author, title) for author, works in fold.authors.items() for title in [*works][:8]]
    halves = labels[:most:2], labels[1:most:2]
    for known, asked in (halves, halves[::-1]):
        yield known, asked, np.array([a == b for (a, _), (b, _) in product(asked, known)])


def problems(fold, length):
    rng = fold.draws(1, "compare", length)[0]
    for known, asked, same in rounds(fold):
        passages = [passage(fold.authors[author][title], length, rng) for author, title in asked]
        yield passages, [fold.authors[author][title] for author, title in known], same


def answers(fold, asked, known, words):
    for model, population in fold.models(ill_suited=True).items():
        pair = texts(asked, words), texts(known, words, "known")
        yield {
            "method": model,
            "score": mx.compare(*pair, population=population).to_numpy().ravel(),
        }


def trials(fold):
    settings = [(fold, length, k, f"{k:5,}") for length, k in SETTINGS]
    if fold.corpus == "british-fiction":
        for name, options in OTHER_LISTS.items():
            settings.append((fold.refitted(**options), 5000, None, name))
    for listed, length, k, name in settings:
        setting = {"words": length_label(length), "list": name}
        setting["headline"] = (length, k) == HEADLINE
        for asked, known, same in problems(listed, length):
            for answer in answers(listed, asked, known, listed.words[:k]):
                yield setting | answer | {"same": same}


def peer_trials(fold):
    length, rng = HEADLINE[0], np.random.default_rng(0)
    others = list(fold.background.works().values())
    samples = [passage(work, length, rng) for work in shuffled(others * 3, rng)[:300]]
    for (asked, known, same), k in product(problems(fold, length), PEER_LISTS):
        words = fold.words[:k]
        x, y, whole, short = (tally(p, words).to_numpy() for p in (asked, known, others, samples))
        hands = [tally(cut(work, length // 2), words).to_numpy() for work in known]
        scores = {
            ("Cosine Delta", "works"): baselines.cosine_delta(x, y, whole),
            ("Cosine Delta", "passages"): baselines.cosine_delta(x, y, short),
            ("Cosine Delta", "the call"): baselines.cosine_delta(x, y, np.vstack([x, y])),
            ("SVM", ""): peer(baselines.svm)(x, hands, [short]),
            ("impostors", "cosine"): peer(baselines.impostors)(x, y, whole, "cosine"),
            ("impostors", "reversed"): peer(baselines.impostors)(y, x, short, "cosine").T,
            ("impostors", "minmax"): peer(baselines.impostors)(x, y, whole, "minmax"),
        }
        both = scores["impostors", "cosine"] * scores["impostors", "reversed"]
        scores["impostors", "both ways"] = both
        for (method, variant), score in scores.items():
            yield {"method": method, "variant": f"{variant} {k}"} | {
                "score": score.ravel(),
                "same": same,
            }


def opening_sentences(name, labels, words, length):
    """The first `length` words of each work, as sentences in which all but `words` are masked."""
    for work in corpus(name, punctuated=True).coded([*MARKS.values(), *words], labels).values():
        is_word = work >= len(MARKS)
        work = work[is_word.cumsum() <= length]
        yield [tuple(map(str, s)) for s in np.split(work, np.flatnonzero(work[:-1] < 3) + 1)]


def lambda_g_trials(fold):
    """The openings of the works, since LambdaG is too slow for whole ones."""
    background = fold.background
    for known, asked, same in rounds(fold):
        openings = (
            [fold.authors[author][title][:length] for author, title in labels]
            for labels, length in ((asked, 2000), (known, 5000))
        )
        for answer in answers(fold, *openings, fold.words):
            yield answer | {"variant": "", "same": same}
        for k, order in [(150, 3), (300, 3), (300, 10)]:
            words = fold.words[:k]
            others = opening_sentences(background.corpus, background.labels, words, 2000)
            score = peer(baselines.lambda_g)(
                list(opening_sentences(fold.corpus, asked, words, 2000)),
                list(opening_sentences(fold.corpus, known, words, 5000)),
                [sentence for work in others for sentence in work],
                order,
            )
            yield {"method": "LambdaG", "variant": f"{k} {order}"} | {
                "score": score.ravel(),
                "same": same,
            }


def error_rates(found):
    """Each method's equal error rate at its best, corpus by method."""
    rates = scored(found, ["corpus", "method", "variant"], errors)["equal error rate"]
    return best_variants(rates, ["corpus", "method"]).unstack()


def errors(rows):
    return {"equal error rate": equal_error_rate(rows["score"], rows["same"])}


def score(rows):
    return errors(rows) | calibration(rows["score"], rows["same"])


def tables(board):
    found = board.run(trials, [*board.corpora, "federalist"])
    each = scored(found, ["method", "words", "list", "corpus"], score).sort_index()

    headline = scored(found[found["headline"]], ["corpus", "method"], score)
    ours = headline.xs("population", level="method")
    peers = error_rates(board.run(peer_trials)).loc[ours.index]
    table = peers.assign(population=ours["equal error rate"])
    table["population ÷ best peer"] = table["population"] / peers.min(axis=1)
    table["generic"] = headline["equal error rate"].unstack().get("generic")
    table = table.join(ours[["Cllr", SURELY_WRONG]])
    yield Table("Equal error rates: one known work against 5,000 words", with_means(table))

    groups = each.groupby(["method", "words", "list"])
    summary = groups.mean().assign(**{"the same, worst corpus": groups[SURELY_WRONG].max()})
    yield Table("Each length and list: means over the corpora", summary, detail=True)
    for measure in ("Cllr", SURELY_WRONG):
        yield Table(f"Each length and list: {measure}", summary[measure].unstack("method"))
    for measure in each:
        wide = each[measure].unstack(["words", "list"]).sort_index(axis=1)
        wide.columns = [f"{words.strip()} on {k.strip()}" for words, k in wide.columns]
        yield Table(f"{measure}, by corpus", wide, detail=True)

    if not board.quick and (english := [name for name in ENGLISH if name in board.corpora]):
        rates = error_rates(board.run(lambda_g_trials, english))
        yield Table("Equal error rates: 5,000 known words against 2,000", rates)

"""The neural one-class test of Paul's letters, and its worth on Greek authors of known identity.

It needs the texts themselves, and the extra "neural": pip install ".[neural]"
"""

import argparse
from functools import partial
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score
from studies import Report

import mixalot as mx

ENCODER = "pranaydeeps/Ancient-Greek-BERT"
PASSAGE = 100  # Words. Even in small pieces they fit the 512 tokens that an encoder takes.
SAMPLE = 12  # Passages of a control: the length of 2 Timothy.
FEWEST_WORKS = 6
LEVEL = 0.05
PUBLISHED = {"Hebrews": "1.21, apart", "1 Timothy": "0.79, apart", "Titus": "near the margin"}


def read_testament(folder):
    """The 27 books of MorphGNT, labelled as `mx.datasets.paul` labels them."""
    books = mx.datasets.bible_books().query("testament == 'New Testament'").index
    files = sorted(folder.glob("*-morphgnt.txt"))
    if len(files) != len(books):
        raise SystemExit(f"{folder} has {len(files)} files *-morphgnt.txt. It needs all 27.")
    words = {
        book: " ".join(pd.read_csv(file, sep=" ", header=None)[4])
        for book, file in zip(books, files, strict=True)
    }
    labels = mx.datasets.paul("parts-of-speech").index.droplevel("unit").unique()
    return pd.Series([words[book] for _, book in labels], labels)


def passages(texts, whole=()):
    """Cut each work into passages, and keep its middle ones unless its author is in `whole`."""
    found = {}
    for (author, work), text in texts.items():
        words = mx.tokenise(text)
        units = range(len(words) // PASSAGE)
        if author not in whole:
            units = units[max(len(units) - SAMPLE, 0) // 2 :][:SAMPLE]
        found |= {(author, work, u + 1): " ".join(words[u * PASSAGE :][:PASSAGE]) for u in units}
    return pd.Series(found).rename_axis(["author", "work", "unit"])


def embed(texts, encoder, dtype):
    """The mean of the encoder's last layer over each passage."""
    from tqdm import tqdm
    from transformers import pipeline

    layers = pipeline(
        "feature-extraction", encoder, dtype=dtype, tokenize_kwargs={"truncation": True}
    )
    # Ancient-Greek-BERT was trained without accents, and other encoders lack many accented letters.
    plain = (" ".join(mx.tokenise(text, strip_accents=True)) for text in tqdm(texts, disable=None))
    return np.array([np.mean(layers(text)[0], axis=0) for text in plain])


def verified(units, author, **options):
    """Every work against those of `author`. One of his own is left out of its references."""
    references = units[units.index.isin([author], level="author")].droplevel("author")
    rows = {
        label: mx.verify(text, references, progress=False, **options).to_frame().iloc[0]
        for label, text in units.groupby(["author", "work"], sort=False)
    }
    return pd.DataFrame(rows).T.rename_axis(["author", "work"])


def letters(texts, vectors):
    """Each book against the undisputed letters, by embeddings and counts of the same passages."""
    greek = mx.datasets.population("greek-prose")
    neural = verified(vectors, "Paul")
    counted = verified(mx.count(texts, greek.words), "Paul", population=greek)
    table = {"embeddings: z": neural["z"], "p": neural["pvalue"]}
    table |= {"counts: z": counted["z"], "p ": counted["pvalue"]}
    table = pd.DataFrame(table)
    disputed = table.loc["disputed"].assign(published=pd.Series(PUBLISHED))
    rows = {}
    for name, author in {"undisputed": "Paul", "other books": "other"}.items():
        low = table.loc[author, ["p", "p "]] < LEVEL
        rows[f"{name} below {LEVEL}"] = low.sum().astype(str) + f" of {len(low)}"
    return pd.concat([disputed.fillna({"published": "within Paul"}), pd.DataFrame(rows).T])


def contest(texts, vectors, population):
    """How well each method tells an author's own works from the other authors'."""
    counts, rows = mx.count(texts, population.words), {}
    for method, units, options in [
        ("embeddings", vectors, {}),
        ("counts", counts, {"population": population}),
    ]:
        authors = texts.index.unique("author")
        trials = pd.concat({author: verified(units, author, **options) for author in authors})
        own = trials.index.get_level_values(0) == trials.index.get_level_values("author")
        tests = {"p-value": (trials["pvalue"], LEVEL)}
        if options:
            tests["Bayes factor"] = trials["log10_bayes_factor"], 0
        for test, (scores, bar) in tests.items():
            rows[f"{method}, {test}"] = {
                "own works": own.sum(),
                "share rejected": (scores[own] < bar).mean(),
                "others' works": (~own).sum(),
                "share rejected ": (scores[~own] < bar).mean(),
                "area under the curve": roc_auc_score(own, scores),
            }
    return pd.DataFrame.from_dict(rows, orient="index")


def main(report, testament, known, encoder, embed):
    def embedded(texts):
        return pd.DataFrame(embed(texts.tolist(), encoder), texts.index)

    texts = passages(read_testament(testament), whole=["Paul", "disputed"])
    table = letters(texts, embedded(texts))
    report.table("paul-neural", table.rename_axis(f"Encoder: {encoder}"))
    if known:
        works = mx.read_corpus(known)
        tried = works.groupby("author").transform("size") >= FEWEST_WORKS
        # The shipped population holds these authors, so one is fitted to the rest.
        rest = mx.count(works[~tried], mx.datasets.population("greek-prose").words, size=500)
        texts = passages(works[tried])
        table = contest(texts, embedded(texts), mx.Population.fit(rest))
        report.table("paul-neural-known", table.rename_axis(f"Encoder: {encoder}"))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("testament", type=Path, help="a clone of morphgnt/sblgnt")
    parser.add_argument("--known", type=Path, help="Greek works, named Author_Title.txt")
    parser.add_argument("--encoder", default=ENCODER, help="a Hugging Face model, or its folder")
    parser.add_argument("--dtype", default="float32", help="bfloat16 is faster on some processors")
    parser.add_argument("--tables", default="figures", help="the folder for the tables")
    parser.add_argument("--cache", default=".cache", help="the folder that keeps the embeddings")
    given = parser.parse_args()
    kept = partial(joblib.Memory(given.cache, verbose=0).cache(embed), dtype=given.dtype)
    main(Report.into(given.tables), given.testament, given.known, given.encoder, kept)

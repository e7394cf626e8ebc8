"""Counting the British novels, against scikit-learn's CountVectorizer."""

import re

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer

import mixalot as mx
from benchmarks.harness import novels, timed
from benchmarks.speed import save


def race(job, texts, options, peer_options):
    """Time both on one job. The peer is handed our columns, which spares it choosing them."""
    ours, counts = timed(lambda: mx.count(texts, **options, progress=False))
    peer = CountVectorizer(vocabulary=list(counts.columns), **peer_options)
    theirs, matrix = timed(lambda: peer.transform(texts))
    differing = np.abs(counts.to_numpy() - matrix.toarray()).sum() / counts.to_numpy().sum()
    return {
        "job": job,
        "count (s)": ours,
        "CountVectorizer (s)": theirs,
        "ratio": theirs / ours,
        "counts that differ (%)": 100 * differing,
    }


def main():
    texts = novels()
    # The nearest that the peer comes to our words.
    word = {"token_pattern": r"[a-z]+(?:'[a-z]+)*"}
    few = texts.iloc[::6]
    spaced = few.map(lambda text: " ".join(re.findall(word["token_pattern"], text.lower())))
    rows = [
        race("318 stop words", texts, {"words": mx.wordlists.STOP_WORDS}, word),
        race("300 most frequent words", texts, {"words": 300}, word),
        race(
            "300 word pairs, 5 novels",
            few,
            {"words": 300, "ngram": 2},
            word | {"ngram_range": (2, 2)},
        ),
        race(
            "300 character triples, 5 novels",
            spaced,
            {"words": 300, "feature": "characters", "ngram": 3},
            {"analyzer": "char", "ngram_range": (3, 3)},
        ),
    ]
    size = texts.str.len().sum() / 1e6
    save("count", {f"Counting {len(texts)} novels, {size:.0f} million characters": rows})


if __name__ == "__main__":
    main()

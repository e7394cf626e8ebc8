"""Counting the British novels, against scikit-learn's CountVectorizer."""

import re
import tracemalloc

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer

import mixalot as mx
from benchmarks.harness import novels, show, timed


def peak_megabytes(function):
    tracemalloc.start()
    function()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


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
    show(
        f"Counting {len(texts)} novels, {texts.str.len().sum() / 1e6:.0f} million characters", rows
    )

    jobs = {
        "1,000-word units, 300 most frequent": {"words": 300, "size": 1000},
        "letters": {"feature": "letters"},
        "word lengths": {"feature": "word-lengths"},
        "sentence lengths": {"feature": "sentence-lengths"},
    }
    rows = [
        {"job": job, "count (s)": timed(lambda o=options: mx.count(texts, **o, progress=False))[0]}
        for job, options in jobs.items()
    ]
    show("Other features of the same novels", rows)

    longest = texts.iloc[[texts.str.len().argmax()]]
    rows = [
        {
            "texts": name,
            "peak (MB)": peak_megabytes(lambda t=some: mx.count(t, 300, progress=False)),
        }
        for name, some in {"the longest novel": longest, "all": texts}.items()
    ]
    show("Memory beyond the texts themselves", rows)


if __name__ == "__main__":
    main()

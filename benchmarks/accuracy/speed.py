"""What the default calls cost on real novels, beside the peers. Times are of the processor."""

import time
import tracemalloc

import numpy as np
import pandas as pd
import ruptures_rs

import mixalot as mx
from benchmarks import baselines
from benchmarks.accuracy.board import Table
from benchmarks.accuracy.folds import Background, cut, texts, units


def clocked(function, repeats=1):
    times = []
    for _ in range(repeats):
        start = time.process_time()
        result = function()
        times.append(time.process_time() - start)
    return min(times), result


def posterior(text, population):
    found = mx.segment(text, population=population)
    return found.n_segments, found.boundaries()


def rows(quick):
    novels = Background.without("english-novels", ())
    counts, works, words = novels.counts(), list(novels.works().values()), novels.words
    seconds, fitted = clocked(lambda: mx.Population.fit(counts))
    yield {"task": f"Fit {len(works)} novels on {len(words):,} words", "seconds": seconds}

    passages = [unit for work in works for unit in cut(work, 2000)]
    asked, known = texts(passages[:1000], words), texts(passages[1000:2000], words, "known")
    seconds, _ = clocked(lambda: mx.compare(asked, known, population=fitted))
    others = texts(works, words).to_numpy()
    theirs, _ = clocked(lambda: baselines.impostors(asked[:100], known[:100], others, "cosine"))
    yield {"task": "Compare 1,000 texts with 1,000", "seconds": seconds} | {
        "peer": "impostors, per pair in a batch of 100 by 100",
        "times faster": 100 * theirs / seconds,
    }

    for k in (70, 1000):
        text = units(passages[:300], words[:k])
        seconds, _ = clocked(lambda text=text: posterior(text, fitted), repeats=3)
        search, points = ruptures_rs.Dynp("l2", min_size=1, jump=1), baselines.z_scores(text)
        theirs, _ = clocked(lambda search=search, points=points: search.fit(points).predict(5))
        yield {"task": f"Segment 300 units on {k:,} words", "seconds": seconds} | {
            "peer": "ruptures_rs.Dynp, five cuts",
            "times faster": theirs / seconds,
        }

    if not quick:
        text = units(cut(np.concatenate(works), 500)[:10_000], words[:70])
        tracemalloc.start()
        seconds, _ = clocked(lambda: posterior(text, fitted))
        peak = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
        yield {"task": "Segment 10,000 units on 70 words", "seconds": seconds, "peak MB": peak}


def tables(board):
    yield Table("Time and memory", pd.DataFrame(rows(board.quick)))

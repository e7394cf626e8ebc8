"""What the benchmarks share: a clock, a table printer, a cache, and the British novels."""

import os
import time
from functools import cache
from pathlib import Path

import joblib
import pandas as pd

from mixalot.datasets.builders.editions import Edition
from mixalot.datasets.builders.known_authors import read_works

ROOT = Path(__file__).parent.parent
FIGURES = ROOT / "docs" / "figures"
RESULTS = ROOT / "docs" / "results"
CORPORA = Path(os.environ.get("MIXALOT_CORPORA", ROOT / "../shared/corpora"))
CACHE = Path(os.environ.get("MIXALOT_CACHE", ROOT / ".cache"))
BRITISH_FICTION = Edition(
    "british-fiction/novels.tar.xz",
    "afd151bc113217c46873a8d5d32cfbf821d729727cab35dc4e38556f6f7807db",
)


def timed(function, budget=1.0):
    """Return the best time in seconds among the calls that fit in `budget`, and the result."""
    times = []
    # One call alone is cold and noisy, so three may take up to ten times the budget.
    while sum(times) < (budget if len(times) >= 3 else 10 * budget):
        start = time.perf_counter()
        result = function()
        times.append(time.perf_counter() - start)
    return min(times), result


def stored(folder):
    """Results kept on disk until their function's own source or its arguments change."""
    return joblib.Memory(CACHE / folder, verbose=0)


def markdown(rows):
    """A DataFrame, or a list of dicts, as a Markdown table ready for the manual."""
    frame = pd.DataFrame(rows)
    if any(frame.index.names):
        frame = frame.reset_index()
    lines = [frame.columns, ["---"] * frame.shape[1], *frame.itertuples(index=False)]
    return "\n".join(f"| {' | '.join(map(_cell, line))} |" for line in lines)


def show(title, rows):
    print(f"\n## {title}\n\n{markdown(rows)}", flush=True)


def _cell(value):
    if not isinstance(value, float):
        return str(value)
    if pd.isna(value):
        return ""
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.3g}"


def require_corpora():
    if not CORPORA.is_dir():
        raise SystemExit(f"{CORPORA} is absent. Set MIXALOT_CORPORA to the folder of editions.")
    return CORPORA


@cache
def novels():
    """The British novels, indexed (author, work)."""
    return read_works(BRITISH_FICTION, require_corpora())

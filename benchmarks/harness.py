"""What the benchmarks share: a clock, a table printer, and the novels of known authorship."""

import os
import tarfile
import tempfile
import time
from functools import cache
from pathlib import Path

import pandas as pd

import mixalot as mx

ROOT = Path(__file__).parent.parent
FIGURES = ROOT / "docs" / "figures"
CORPORA = Path(os.environ.get("MIXALOT_CORPORA", ROOT / "../shared/corpora"))


def timed(function, budget=1.0):
    """Return the best time in seconds among the calls that fit in `budget`, and the result."""
    times = []
    # One call alone is cold and noisy, so three may take up to ten times the budget.
    while sum(times) < (budget if len(times) >= 3 else 10 * budget):
        start = time.perf_counter()
        result = function()
        times.append(time.perf_counter() - start)
    return min(times), result


def show(title, rows):
    """Print a DataFrame, or a list of dicts, as a Markdown table ready for the manual."""
    frame = pd.DataFrame(rows)
    if any(frame.index.names):
        frame = frame.reset_index()
    lines = [frame.columns, ["---"] * frame.shape[1], *frame.itertuples(index=False)]
    print(f"\n## {title}\n")
    for line in lines:
        print("|", " | ".join(map(_cell, line)), "|", flush=True)


def _cell(value):
    if not isinstance(value, float):
        return str(value)
    if pd.isna(value):
        return ""
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.3g}"


@cache
def novels():
    """The British novels, indexed (author, work)."""
    archive = CORPORA / "british-fiction" / "novels.tar.xz"
    if not archive.exists():
        raise SystemExit(f"{archive} is absent. Set MIXALOT_CORPORA to the folder of editions.")
    with tarfile.open(archive) as tar, tempfile.TemporaryDirectory() as folder:
        tar.extractall(folder, filter="data")
        return mx.read_corpus(next(Path(folder).rglob("*_*.txt")).parent)

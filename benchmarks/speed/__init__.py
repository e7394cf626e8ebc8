"""The speed benchmarks. Each module writes one file that docs/performance.md includes."""

import contextlib
import io
import os
import platform

import numpy as np
import scipy

from benchmarks.harness import ROOT, show, timed


def save(name, tables):
    """Print `tables`, the rows under each title, and write them to docs/results/speed-name.md."""
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        for title, rows in tables.items():
            show(title, rows)
    machine = (
        f"Measured on {os.cpu_count()} cores ({platform.system()} {platform.machine()}), with "
        f"Python {platform.python_version()}, NumPy {np.__version__} and SciPy {scipy.__version__}."
    )
    text = f"{printed.getvalue().lstrip()}\n{machine}\n"
    print(text)
    (ROOT / "docs" / "results" / f"speed-{name}.md").write_text(text, "utf-8")


def race(job, ours, peer_name, peer, budget=0.5):
    """Time two ways to the same numbers, and give a row with the largest gap between them."""
    (seconds, answer), (peer_seconds, peer_answer) = timed(ours, budget), timed(peer, budget)
    gap = np.max(np.abs(np.asarray(answer) - peer_answer))
    return {
        "job": job,
        "peer": peer_name,
        "mixalot (ms)": 1000 * seconds,
        "peer (ms)": 1000 * peer_seconds,
        "times faster": peer_seconds / seconds,
        "difference": f"{float(gap):.0e}" if gap else "none",
    }

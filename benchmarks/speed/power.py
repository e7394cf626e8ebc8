"""`verify_power` on 300 works, beside version 0.1.0, which is taken from the repository."""

import pickle
import subprocess
import sys
import tempfile

import numpy as np
import pandas as pd

from benchmarks.harness import ROOT
from benchmarks.speed import save

RELEASE = "d094c63"
# Run in the folder that holds the version to time. The first call pays for the imports.
CLOCK = """
import pickle, sys, timeit, time, mixalot
known, others = pickle.load(sys.stdin.buffer)
call = lambda: mixalot.verify_power(known, others, tokens=1000, rng=0, progress=False)
print(min(timeit.repeat(call, timer=time.process_time, number=1, repeat=2)))
"""


def author(works, units, words, rng):
    zipf = 1 / np.arange(3, words + 3)
    rates = rng.dirichlet(8000 * rng.dirichlet(3000 * zipf / zipf.sum()) + 0.01, works)
    sizes = rng.integers(3200, 4800, works * units) // units
    index = pd.MultiIndex.from_product([range(works), range(units)], names=["work", "unit"])
    return pd.DataFrame(rng.multinomial(sizes, rates.repeat(units, axis=0)), index)


def seconds(folder, tables):
    command = [sys.executable, "-c", CLOCK]
    return float(subprocess.check_output(command, input=pickle.dumps(tables), cwd=folder))


def main():
    rng, rows = np.random.default_rng(0), []
    with tempfile.TemporaryDirectory() as released:
        archive = subprocess.check_output(["git", "archive", RELEASE, "mixalot"], cwd=ROOT)
        subprocess.run(["tar", "x"], input=archive, cwd=released, check=True)
        for works, units, words in [(300, 1, 100), (300, 8, 100), (300, 8, 300), (14, 8, 100)]:
            tables = author(works, units, words, rng), author(30, units, words, rng)
            now, before = seconds(ROOT, tables), seconds(released, tables)
            shape = {"works": works, "units in a work": units, "words": words}
            rows.append(shape | {"now (s)": now, "0.1.0 (s)": before, "times faster": before / now})
    save("power", {"`verify_power`, with 200 draws": rows})


if __name__ == "__main__":
    main()

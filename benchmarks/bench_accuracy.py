"""The scoreboard: every default call on works of known authorship, beside its peers.

The full form, on all the corpora, rewrites the manual's tables in docs/results. The parts
shares, cases, counts and speed have texts of their own, whichever corpora are named.
"""

import argparse
import importlib
import time

from benchmarks.accuracy.board import Board
from benchmarks.accuracy.corpora import OPEN, SEALED
from benchmarks.accuracy.folds import POPULATIONS
from benchmarks.harness import RESULTS, markdown, show

PARTS = (
    *("compare", "verify", "attribute", "shares", "segment"),
    *("group", "trace", "cases", "counts", "speed"),
)
QUICK = ("british-fiction", "french-novels", "english-drama", "latin-prose", "court-opinions")


def parsed():
    parser = argparse.ArgumentParser("python run.py benchmark accuracy", description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; by default all")
    parser.add_argument("--quick", action="store_true", help="fewer corpora, folds and trials")
    parser.add_argument("--corpora", help=f"any of {', '.join(OPEN)}, joined by commas")
    parser.add_argument("--sealed", action="store_true", help=f"add {' and '.join(SEALED)}")
    parser.add_argument("--jobs", type=int, default=1, help="the number of processes")
    options = parser.parse_args()
    named = options.corpora.split(",") if options.corpora else []
    allowed = (*OPEN, *SEALED) if options.sealed else OPEN
    for given, known in [(options.parts, PARTS), (named, allowed)]:
        if unknown := [name for name in given if name not in known]:
            parser.error(f"{', '.join(unknown)}: choose from {', '.join(known)}")
    if options.quick and options.sealed:
        parser.error("the sealed corpora are for the full form: leave out --quick or --sealed")
    board = Board(
        tuple(named or (QUICK if options.quick else allowed)), options.quick, options.jobs
    )
    return options.parts or PARTS, board, not (options.quick or named)


def main():
    parts, board, full = parsed()
    for part in parts:
        start, sections = time.perf_counter(), []
        print(f"\n# {part}")
        for table in importlib.import_module(f"benchmarks.accuracy.{part}").tables(board):
            show(table.title, table.rows)
            if not table.detail:
                sections.append(f"**{table.title}**\n\n{markdown(table.rows)}\n")
        if full:
            RESULTS.mkdir(exist_ok=True)
            (RESULTS / f"accuracy-{part}.md").write_text("\n".join(sections), encoding="utf-8")
        print(f"\n{part} took {time.perf_counter() - start:.0f} s.", flush=True)
    POPULATIONS.reduce_size(bytes_limit="2G")  # Each change to the package leaves old fits behind.


if __name__ == "__main__":
    main()

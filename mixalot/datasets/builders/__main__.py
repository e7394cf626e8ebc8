"""Rebuild the shipped count tables from the public editions."""

import argparse
from pathlib import Path

from mixalot.datasets.builders import builder_names, run_builder
from mixalot.datasets.storage import save_table


def main() -> None:
    """Run the builders named on the command line, or all, and save their tables."""
    parser = argparse.ArgumentParser("python -m mixalot.datasets.builders", description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder of public editions")
    parser.add_argument("name", nargs="*", help=f"any of {', '.join(builder_names())}; default all")
    arguments = parser.parse_args()
    for builder in arguments.name or builder_names():
        for name, counts in run_builder(builder, arguments.corpora).items():
            size = save_table(counts, name).stat().st_size
            print(f"{name}: {len(counts):,} rows, {counts.shape[1]:,} columns, {size:,} bytes")


if __name__ == "__main__":
    main()

"""What the case studies share. Run it to run every study that needs only the shipped counts.

Usage, of this and of each study: python examples/studies.py [folder for pictures] [one for tables]

The manual's own are refreshed by: python examples/studies.py docs/figures docs/results
"""

import importlib
import sys
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

import mixalot as mx

STUDIES = [
    "collaborations",
    "federalist",
    "shakespeare",
    "isaiah",
    "pentateuch",
    "bible_survey",
    "pauline",
]
# Shipped populations, refitted without the authors in question by `python -m refit.populations`.
WITHOUT = Path(__file__).parent / "populations"


def populations(name):
    """A shipped population, the same without any authors in question, and the generic one."""
    path = WITHOUT / f"{name}.npz"
    without = {"without those in question": mx.Population.load(path)} if path.exists() else {}
    return {name: name, **without, "generic": None}


@dataclass(frozen=True)
class Report:
    """Where a study puts its pictures and its tables."""

    pictures: Path
    tables: Path

    @classmethod
    def into(cls, pictures="figures", tables=None):
        folders = Path(pictures), Path(tables or pictures)
        for folder in folders:
            folder.mkdir(parents=True, exist_ok=True)
        return cls(*folders)

    def table(self, name, frame, digits=2):
        """Print a table, and save it as Markdown."""

        def written(cell):
            if pd.isna(cell):
                return ""
            return f"{cell:z.{digits}f}" if isinstance(cell, float) else str(cell)

        cells = frame.astype(object).map(written)
        cells = cells.reset_index(names=[level or "" for level in frame.index.names])
        text = cells.to_markdown(index=False, disable_numparse=True)
        print(f"\n{name}\n\n{text}")
        (self.tables / f"{name}.md").write_text(f"{text}\n", encoding="utf-8")

    def picture(self, name, figure, dpi=110):
        figure.savefig(self.pictures / f"{name}.png", dpi=dpi)


if __name__ == "__main__":
    for study in STUDIES:
        importlib.import_module(study).main(Report.into(*sys.argv[1:]))

"""The recipes that make the shipped tables from public editions.

Each builder has ``build(corpora: Path) -> dict[str, DataFrame]``, which counts the editions in the
folder `corpora` and returns its tables by name. `known_authors` only reads texts.
"""

import importlib
import pkgutil
from pathlib import Path

import pandas as pd

from mixalot.common.arguments import one_of


def builder_names() -> list[str]:
    """The modules of this package that build tables."""
    names = (module.name for module in pkgutil.iter_modules(__path__))
    return [name for name in names if name not in ("__main__", "known_authors")]


def run_builder(name: str, corpora: Path) -> dict[str, pd.DataFrame]:
    """Count the tables of one builder."""
    one_of(name, "builder", builder_names())
    tables: dict[str, pd.DataFrame] = importlib.import_module(f"{__name__}.{name}").build(corpora)
    return tables

"""The recipes that make the shipped tables from public editions.

A builder is a module with ``build(corpora: Path) -> dict[str, DataFrame]``, which counts the
editions in the folder `corpora` and returns its tables by name. The other modules serve them.
"""

import pkgutil
from importlib import import_module
from pathlib import Path

import pandas as pd

from mixalot.common.arguments import one_of


def builder_names() -> list[str]:
    """The modules of this package that build tables."""
    names = (module.name for module in pkgutil.iter_modules(__path__) if module.name != "__main__")
    return [name for name in names if hasattr(import_module(f"{__name__}.{name}"), "build")]


def run_builder(name: str, corpora: Path) -> dict[str, pd.DataFrame]:
    """Count the tables of one builder."""
    one_of(name, "builder", builder_names())
    tables: dict[str, pd.DataFrame] = import_module(f"{__name__}.{name}").build(corpora)
    return tables

"""What every result can do: print, show in a notebook, convert and plot."""

import html
import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, dataclass_transform

import pandas as pd

# For annotations. Pandas' own class takes no subscript at run time, which would break signatures.
type Series[T: (bool, int, float, str)] = pd.Series[T]

LN10 = math.log(10)


@dataclass_transform(frozen_default=True, eq_default=False)
class Result(ABC):
    """The base of all results, which makes each a frozen dataclass that prints as its summary."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        dataclass(cls, frozen=True, eq=False, repr=False)

    @abstractmethod
    def summary(self) -> str:
        """Say what was found, in a few lines of plain words and numbers."""

    @abstractmethod
    def to_frame(self) -> pd.DataFrame:
        """Give the main numbers as a new DataFrame."""

    @abstractmethod
    def plot(self, ax: Any = None) -> Any:
        """Draw the result on `ax`, or on a new figure, and return the axes."""

    def __repr__(self) -> str:
        return self.summary()

    def _repr_html_(self) -> str:
        # The classes stop MathJax from reading the dollar signs in labels as mathematics.
        return (
            '<div class="tex2jax_ignore mathjax_ignore">'
            f"<pre>{html.escape(self.summary())}</pre>"
            f"{self.to_frame().to_html(escape=True, max_rows=40, max_cols=20)}</div>"
        )


def counted(number: int, noun: str) -> str:
    """Write a number with its noun: "1 unit", "1,200 units"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"

"""A table of counts seen as works, each a run of rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from mixalot.common.cautions import warn
from mixalot.common.counts import Labels, Table, quoted
from mixalot.common.repeats import contained
from mixalot.core.arrays import Bools, Ints


@dataclass(frozen=True, eq=False)
class Works(Sequence[Ints]):
    """One hand's references as a sequence of works, each the array of its rows."""

    table: Table

    @classmethod
    def written(cls, table: Table) -> Self:
        """Keep the rows that hold a listed word, and name the works that have none."""
        kept = _written(table)
        if not kept.all():
            table.by_work().warn_if_empty("it is ignored")
        return cls(table.take_rows(kept))

    @cached_property
    def _numbering(self) -> tuple[Ints, Labels]:
        return self.table.works()

    @cached_property
    def _rows(self) -> list[Ints]:
        codes = self._numbering[0]
        return np.split(
            self.table.values[codes.argsort(kind="stable")], np.bincount(codes).cumsum()[:-1]
        )

    @property
    def names(self) -> Labels:
        """The label of each work."""
        return self._numbering[1]

    @cached_property
    def totals(self) -> Ints:
        """The counts of each whole work."""
        return self.table.by_work().values

    def __len__(self) -> int:
        return len(self.names)

    def __getitem__(self, work: Any) -> Any:
        return self._rows[work]

    def only(self, kept: Bools) -> Self:
        """Keep the marked works."""
        return type(self)(self.table.take_rows(kept[self._numbering[0]]))


def one_work(text: Table) -> Ints:
    """Give the units of one `text` that hold a listed word."""
    if "work" in text.rows.names and len(works := text.works()[1]) > 1:
        raise ValueError(
            f"{text.name} holds {len(works)} works ({quoted(works, 3)}), where one is needed. "
            "Pick one with .loc."
        )
    return text.values[_written(text)]


def _written(table: Table) -> Bools:
    table.refuse_if_empty("there is nothing to compare")
    return np.asarray(table.values.any(axis=1))


def distinct(works: Works) -> Works:
    """Leave out, with a warning, each work that repeats another or was cut from one."""
    if len(works) == 1:
        return works
    inside = contained(works, works)
    # Of two copies the first stays.
    repeated = np.asarray((inside & ~np.triu(inside.T)).any(axis=1))
    if not repeated.any():
        return works
    warn(
        f"{works.table.name} holds the same text twice. Left out, as a copy or a part of another "
        f"work: {quoted(works.names[repeated])}."
    )
    return works.only(~repeated)

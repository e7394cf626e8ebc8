"""The works of known authorship that a text is held against."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, compress
from typing import Any, Self

import numpy as np
import pandas as pd

from mixalot.common.counts import Counts, Labels, Table, as_tables, quoted
from mixalot.common.paragraphs import in_prose
from mixalot.common.repeats import contained
from mixalot.common.results import counted
from mixalot.common.works import Works, distinct
from mixalot.core.arrays import Bools, Floats, Ints, Rows
from mixalot.core.limits import check_memory
from mixalot.core.style.candidates import Candidates
from mixalot.core.style.learning import totals_of
from mixalot.core.style.reference_trials import updated
from mixalot.core.style.terms import Style
from mixalot.models.populations import Meeting, PopulationLike

_TEXTS_AT_ONCE = 50  # Bounds the arrays of text by hand.


@dataclass(frozen=True, eq=False)
class References:
    """The hands' works, checked, on the words that they share with the population."""

    hands: tuple[Hashable, ...]
    lead: Table  # Has all the words, in their order.
    meeting: Meeting
    works: list[Ints]
    hand: Ints  # Of each work.
    names: list[Any]  # Of each work.
    _by_length: dict[float, Candidates] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, references: Mapping[Any, Counts], population: PopulationLike) -> Self:
        """Check the counts of each hand."""
        return cls.from_tables(as_tables(references, "references"), population)

    @classmethod
    def from_tables(
        cls,
        tables: Mapping[Any, Table],
        population: PopulationLike,
        text: Table | None = None,
        may_repeat: bool = True,
    ) -> Self:
        """Divide each table into distinct works. The words that only `text` has are kept too."""
        lead = next(iter(tables.values()))
        check_memory(16 * len(tables) ** 2, "the pairs of hands", "Keep the likeliest candidates.")
        for table in tables.values():
            table.refuse_if_empty("there is nothing to compare")
        totals = np.sum([table.totals for table in (*tables.values(), text) if table], axis=0)
        meeting = Meeting.of(population, lead, totals)
        by_hand = [Works.written(meeting.take(table)) for table in tables.values()]
        by_hand = list(map(distinct, by_hand)) if may_repeat else by_hand
        hand = np.repeat(np.arange(len(tables)), [len(works) for works in by_hand])
        names = [name for works in by_hand for name in works.names.tolist()]
        return cls(tuple(tables), lead, meeting, list(chain(*by_hand)), hand, names)

    def align(self, texts: Table) -> Table:
        """Keep the references' words in `texts`, in the same order."""
        size = self.lead.matrix.shape[1]
        return self.meeting.take(texts.aligned(self.lead.words, size, "references"))

    def refuse_names(self, reserved: Sequence[str]) -> None:
        """Refuse a hand that has one of the names that a result uses itself."""
        if taken := [hand for hand in self.hands if hand in reserved]:
            raise ValueError(
                f"The result has an entry of its own called {quoted(taken)}, so no hand can have "
                "that name. Rename it in references, or leave it out if it is not one author."
            )

    def holding(self, texts: Sequence[Ints]) -> Bools:
        """Find, text by work, the works that are a text itself, hold it, or are a part of it."""
        return contained(texts, self.works) | contained(self.works, texts).T

    def emptied(self, left_out: Bools) -> list[Hashable]:
        """The hands that would have no work but those `left_out`."""
        return [hand for i, hand in enumerate(self.hands) if left_out[self.hand == i].all()]

    def without(self, left_out: Bools) -> Self:
        """Leave out the marked works, because they are the text in question."""
        if not left_out.any():
            return self
        if emptied := self.emptied(left_out):
            raise ValueError(
                f"The text is among its own references, and {quoted(emptied)} has no other work. "
                "A text always resembles itself: pass other works as references."
            )
        works, names = (list(compress(each, ~left_out)) for each in (self.works, self.names))
        return replace(self, works=works, hand=self.hand[~left_out], names=names)

    def note(self, left_out: Bools) -> list[str]:
        """A line for a summary that names the works `left_out`, if there are any."""
        names = quoted(compress(self.names, left_out))
        return [f"The text overlaps the reference {names}, which is left out"] if names else []

    def sources(self) -> str:
        """A clause for a paragraph that says how much text each hand's references hold."""
        works, tokens = np.bincount(self.hand), np.bincount(self.hand, self.totals.sum(axis=1))
        return ", held against " + in_prose(
            f"{counted(n, 'work')} by {hand} ({counted(int(size), 'token')})"
            for hand, n, size in zip(self.hands, works.tolist(), tokens, strict=True)
        )

    @cached_property
    def totals(self) -> Floats:
        """The counts of each whole work."""
        return totals_of(self.works)

    @cached_property
    def style(self) -> Style:
        """The population's style, updated by the works."""
        return updated(self.meeting.prior, self.works, self.hand)

    def candidates(self, tokens: float) -> Candidates:
        """The hands on axes for a text of `tokens`. Lengths within a factor of two share them."""
        usual = 2.0 ** round(np.log2(tokens))
        if usual not in self._by_length:
            self._by_length[usual] = Candidates.of(self.style, self.totals, self.hand, usual)
        return self._by_length[usual]

    def batches(self, tokens: Rows, left_out: Bools) -> Iterator[tuple[list[int], Candidates]]:
        """Gather texts of these `tokens` by their candidates, who lack the works `left_out`."""
        for key, texts in _gathered((works.tobytes(), i) for i, works in enumerate(left_out)):
            rest = self.without(np.frombuffer(key, bool))
            for candidates, alike in _gathered((rest.candidates(tokens[i]), i) for i in texts):
                for start in range(0, len(alike), _TEXTS_AT_ONCE):
                    yield alike[start : start + _TEXTS_AT_ONCE], candidates


def _gathered[T](pairs: Iterable[tuple[T, int]]) -> Iterable[tuple[T, list[int]]]:
    groups = defaultdict(list)
    for key, position in pairs:
        groups[key].append(position)
    return groups.items()


def hand_index(hands: Any) -> Labels:
    """An index of hands, in which a tuple is one name."""
    return pd.Index(list(hands), dtype=object, name="hand", tupleize_cols=False)

"""The hands of a power study, each given by real works or by a profile."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from mixalot.common.counts import Counts, Labels, Table, as_table
from mixalot.common.works import Works
from mixalot.core.arrays import Ints
from mixalot.models.profiles import Profile, matched
from mixalot.models.share_tables import PROFILE_MAKERS, fewest_works
from mixalot.power.planting import Source

Hands: TypeAlias = "Mapping[Any, Counts | Profile]"


@dataclass(frozen=True, eq=False)
class Hand:
    """What was `given` for one hand, and the `sources` to plant from: its works, or its urn."""

    name: Any
    given: Works | Profile
    sources: Sequence[Source]

    def profile(self, model: str, without: int | None = None) -> Profile:
        """Give the profile as it was given, or fit one with the work at `without` left out."""
        if isinstance(self.given, Profile):
            return self.given
        return PROFILE_MAKERS[model](self.given.without(without))

    def check_works(self, model: str) -> None:
        """Refuse a hand with too few works to leave one out and still fit a profile."""
        if isinstance(self.given, Works):
            undivided = len(self.given) == len(self.given.table.rows)
            fewest = 3 if model == "calibrated" else fewest_works(model, undivided)
            if len(self.given) < fewest:
                raise ValueError(
                    f"{self.given.table.name} has too few works ({len(self.given)}) to leave one "
                    f"out under model={model!r}. Give it at least {fewest}. In a blend, "
                    "a hand that is only planted can be given as a Profile instead."
                )


def as_hands(references: Hands, text: Table | None = None) -> tuple[list[Hand], Labels]:
    """Check two or more hands, and put them in one order of words, which `text` must share."""
    if not isinstance(references, Mapping) or len(references) < 2:
        raise ValueError(
            "references must map the names of two hands to their counts or profiles, as in "
            "{'Madison': m, 'Hamilton': h}."
        )
    profiles = {name: given for name, given in references.items() if isinstance(given, Profile)}
    tables = {
        name: as_table(0 * given.rates if name in profiles else given, f"references[{name!r}]")  # type: ignore[union-attr, arg-type]
        for name, given in references.items()
        if name not in profiles or profiles[name].rates.size
    }
    known = [*tables.values()] if text is None else [text, *tables.values()]
    if not known:
        raise ValueError("No profile says how many words there are. Give one an alpha a word.")
    lead = max(known, key=lambda table: table.words is not None)
    k = lead.matrix.shape[1]
    blank = Table(lead.name, np.zeros((1, k), dtype=np.int64), lead.rows[:1], lead.words)
    urns = matched(blank, dict.fromkeys(references, Profile.dirichlet(1)) | profiles)[1]
    hands = []
    for name in references:
        if name in profiles:
            hands.append(Hand(name, profiles[name], [urns[name]]))
        else:
            works = Works.written(tables[name].aligned(lead.words, k, lead.name))
            hands.append(Hand(name, works, list(works)))
    return hands, lead.columns


def holding(sources: Sequence[Source], tokens: int) -> Ints:
    """Find the sources that can give a passage of `tokens` tokens."""
    return np.flatnonzero(
        [not isinstance(s, np.ndarray) or int(s.sum()) >= tokens for s in sources]
    )

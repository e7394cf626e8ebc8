"""The hands of a power study, each given by real works or by a profile, and their population."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self, TypeAlias, cast

import numpy as np
import pandas as pd

from mixalot.common.counts import Counts, Labels, Table, as_table, checked_words
from mixalot.common.works import Works
from mixalot.core.arrays import log_domain
from mixalot.core.style.learning import centred, learnt_from
from mixalot.core.style.terms import Style
from mixalot.core.urn.source import Urn
from mixalot.models.populations import Meeting, PopulationLike
from mixalot.models.profiles import Profile, matched
from mixalot.models.share_tables import PROFILE_MAKERS, fewest_works
from mixalot.power.planting import Drawn, Source

Hands: TypeAlias = "Mapping[Any, Counts | Profile]"

_PROFILE_TOKENS = 100_000  # What a profile counts for, where a population is centred on it.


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
            if len(self.given) < (fewest := fewest_works(model, undivided)):
                raise ValueError(
                    f"{self.given.table.name} has too few works ({len(self.given)}) to leave one "
                    f"out under model={model!r}. Give it at least {fewest}. In a blend, "
                    "a hand that is only planted can be given as a Profile instead."
                )


def as_hands(
    references: Hands, text: Table | None = None, fewest: int = 2, label: str = "references[{!r}]"
) -> tuple[list[Hand], Labels]:
    """Check the hands, and put them in one order of words, which `text` must share."""
    if not isinstance(references, Mapping) or len(references) < fewest:
        raise ValueError(
            "references must map the names of two hands to their counts or profiles, as in "
            "{'Madison': m, 'Hamilton': h}."
        )
    profiles = {name: given for name, given in references.items() if isinstance(given, Profile)}
    tables = {
        name: as_table(0 * given.rates if name in profiles else given, label.format(name))  # type: ignore[union-attr, arg-type]
        for name, given in references.items()
        if name not in profiles or profiles[name].rates.size
    }
    known = [*tables.values()] if text is None else [text, *tables.values()]
    if not known:
        raise ValueError("No profile says how many words there are. Give one an alpha a word.")
    lead = max(known, key=lambda table: table.words is not None)
    k = lead.matrix.shape[1]
    blank = Table(lead.name, np.zeros((1, k), dtype=np.int64), lead.rows[:1], lead.words)
    hands = []
    for name in references:
        if name in profiles:
            urn = matched(blank, {name: profiles[name], object(): Profile.dirichlet(1)})[1][name]
            hands.append(Hand(name, profiles[name], [urn]))
        else:
            works = Works.written(tables[name].aligned(lead.words, k, lead.name))
            hands.append(Hand(name, works, list(works)))
    return hands, lead.columns


class Cast(NamedTuple):
    """Hands and a text on the words that they share with a population, and a style to draw from."""

    hands: list[Hand]
    words: Labels
    text: Table | None
    style: Style

    @classmethod
    @log_domain
    def of(
        cls, hands: list[Hand], words: Labels, text: Table | None, population: PopulationLike
    ) -> Self:
        """Meet the `population`. A profile with no rates is left out, as it tells of no one."""
        hands = [hand for hand in hands if isinstance(hand.given, Works) or hand.given.rates.size]
        text = text and text.aligned(checked_words(words, "words"), len(words), "references")
        tables = [hand.given.table for hand in hands if isinstance(hand.given, Works)]
        tables += [text] if text else []
        urns = {h.name: u for h in hands for u in h.sources[:1] if isinstance(u, Urn)}
        rates = {name: urn.parameters / urn.parameters.sum() for name, urn in urns.items()}
        profiles = np.reshape([*rates.values()], (-1, len(words))) * _PROFILE_TOKENS
        totals = np.ceil(profiles.sum(axis=0) + sum(table.values.sum(axis=0) for table in tables))
        name = tables[0].name if tables else "references"
        lead = Table(name, totals[None], pd.RangeIndex(1), checked_words(words, name))
        # A population keeps a word that no one here uses, since its other authors do.
        meeting = Meeting.of(population, lead, totals.clip(min=population is not None))
        if len(columns := meeting.columns) < 2:
            raise ValueError("Only one word occurs, so no rate can differ. Count more words.")
        words = words if len(columns) == len(words) else words[columns]

        def shared(table: Table) -> Table:
            return replace(table, matrix=table.values[:, columns], words=checked_words(words, name))

        if tables:  # The first hand's works, or else the text, show how the words vary here.
            works = Works.written(shared(tables[0]))
            rows = [works.table.values] if tables[0] is text else list(works)
            style = learnt_from(meeting.prior, rows, np.zeros(len(rows), np.int64))
        elif rates:
            style = centred(meeting.prior, profiles[:, columns].mean(axis=0, keepdims=True))
        else:
            style = cast("Style", meeting.prior)

        def met(hand: Hand) -> Hand:
            if isinstance(hand.given, Works):
                works = Works.written(shared(hand.given.table))
                return Hand(hand.name, works, list(works))
            return replace(hand, sources=[Drawn(style, rates[hand.name][columns], 0 * style.rates)])

        return cls(list(map(met, hands)), words, text and shared(text), style)

    @property
    def stranger(self) -> Drawn:
        """Any other author. A style centred on a known one is itself an author away from them."""
        style, known = self.style, self.style.calibration
        variances = style.author * (1 if style.anchored else 2)
        return Drawn(style, style.rates, variances, (known.stranger, known.stranger_spread))

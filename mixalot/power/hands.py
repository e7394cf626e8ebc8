"""The hands of a power study, each given by real works or by a profile, and their population."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self, cast

import numpy as np
import pandas as pd

from mixalot.common.counts import Counts, Table, as_table
from mixalot.common.works import Works
from mixalot.core.arrays import Ints, log_domain
from mixalot.core.style.learning import centred, learnt_from
from mixalot.core.style.terms import Style
from mixalot.core.urn.source import Urn
from mixalot.models.populations import Meeting, PopulationLike
from mixalot.models.profiles import Profile, urn_for
from mixalot.models.share_tables import FittedHand
from mixalot.power.planting import Drawn, Source

type Hands = Mapping[Any, Counts | Profile]

_PROFILE_TOKENS = 100_000  # What a profile counts for, where a population is centred on it.


@dataclass(frozen=True, eq=False)
class Hand:
    """What was `given` for one hand, and the `sources` to plant from: its works, or its urn."""

    name: Any
    given: Works | Profile
    sources: Sequence[Source]

    @classmethod
    def of(cls, name: Any, works: Works) -> Self:
        """A hand of real works."""
        return cls(name, works, list(works))

    def urn(self, model: str, without: int | None = None) -> Urn:
        """Give the profile's urn, or fit one to the works with that at `without` left out."""
        if isinstance(self.given, Works):
            return FittedHand(self.given.table, model).urn(without)
        return cast("Urn", self.sources[0])


class Cast(NamedTuple):
    """The hands of a study and any text, all on the words of the table `lead`."""

    hands: list[Hand]
    lead: Table
    text: Table | None

    @classmethod
    def of(
        cls,
        references: Hands,
        text: Table | None = None,
        fewest: int = 2,
        label: str = "references[{!r}]",
    ) -> Self:
        """Check the `fewest` hands or more, and put them and the `text` in one order of words."""
        if not isinstance(references, Mapping) or len(references) < fewest:
            raise ValueError(
                f"references must map the names of {'two ' * (fewest == 2)}hands to their counts "
                "or profiles, as in {'Madison': m, 'Hamilton': h}."
            )
        tables = {}
        for name, given in references.items():
            if not isinstance(given, Profile):
                tables[name] = as_table(given, label.format(name))
            elif given.rates.size:  # An empty table stands for its words.
                tables[name] = as_table(0 * given.rates, label.format(name))
        if not (known := [table for table in (text, *tables.values()) if table]):
            raise ValueError("No profile says how many words there are. Give one an alpha a word.")
        lead = max(known, key=lambda table: table.words is not None)
        order = lead.words, lead.matrix.shape[1], lead.name
        hands = [
            Hand(name, given, [urn_for(lead, given, name)])
            if isinstance(given, Profile)
            else Hand.of(name, Works.written(tables[name].aligned(*order)))
            for name, given in references.items()
        ]
        return cls(hands, lead, text and text.aligned(*order))

    @log_domain
    def meet(self, population: PopulationLike) -> tuple[Self, Style]:
        """Keep the words that the `population` shares, and give a style to draw new texts from.

        A profile becomes an author of that style. One with no rates tells of no one, and goes.
        """
        hands = [h for h in self.hands if isinstance(h.given, Works) or h.given.rates.size]
        tables = [hand.given.table for hand in hands if isinstance(hand.given, Works)]
        tables += [self.text] if self.text else []
        urns = {h.name: u for h in hands for u in h.sources[:1] if isinstance(u, Urn)}
        rates = {name: urn.parameters / urn.parameters.sum() for name, urn in urns.items()}
        profiles = np.reshape([*rates.values()], (-1, len(self.lead.columns))) * _PROFILE_TOKENS
        totals = np.ceil(profiles.sum(axis=0) + sum(table.values.sum(axis=0) for table in tables))
        # A population keeps a word that no one here uses, since its other authors do.
        meeting = Meeting.of(population, self.lead, totals.clip(min=population is not None))
        if len(columns := meeting.columns) < 2:
            raise ValueError("Only one word occurs, so no rate can differ. Count more words.")

        def shared(table: Table) -> Table:
            """Words with no labels keep none, so that the population still meets them in order."""
            return table if len(columns) == len(totals) else table.take_words(columns)

        if tables:  # The first hand's works, or else the text, show how the words vary here.
            works = Works.written(shared(tables[0]))
            rows = [works.table.values] if tables[0] is self.text else list(works)
            style = learnt_from(meeting.prior, rows, np.zeros(len(rows), np.int64))
        elif rates:
            style = centred(meeting.prior, profiles[:, columns].mean(axis=0, keepdims=True))
        else:
            style = cast("Style", meeting.prior)
        hands = [
            Hand.of(hand.name, Works.written(shared(hand.given.table)))
            if isinstance(hand.given, Works)
            else replace(hand, sources=[Drawn(style, rates[hand.name][columns], 0 * style.rates)])
            for hand in hands
        ]
        return type(self)(hands, shared(self.lead), self.text and shared(self.text)), style


def stranger(style: Style) -> Drawn:
    """Any other author. A style centred on a known one is itself an author away from them."""
    known, variances = style.calibration, style.author * (1 if style.anchored else 2)
    return Drawn(style, style.rates, variances, (known.stranger, known.stranger_spread))


def as_planted(texts: Ints, lead: Table) -> Table:
    """Label planted `texts` with the words of `lead`."""
    return Table("the planted texts", texts, pd.RangeIndex(len(texts)), lead.words)

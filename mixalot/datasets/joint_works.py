"""Works whose hands are known, to try a method on."""

from typing import NamedTuple

import pandas as pd

from mixalot.common.arguments import one_of
from mixalot.common.results import Series
from mixalot.datasets.storage import load_table


class Collaboration(NamedTuple):
    """The counts of a work's `units`, the `accepted` hand of each, and the hands' `references`."""

    units: pd.DataFrame
    accepted: Series[str]
    references: dict[str, pd.DataFrame]


def collaboration(name: str) -> Collaboration:
    """Load a work whose hands are known, with the unaided works of those who left any.

    Parameters
    ----------
    name : {"gilded-age", "whole-family", "royal-book-of-oz", "gallic-war"}
        The novels are counted on the words of the population ``"english-novels"``, and the last
        on those of ``"latin-prose"``. A unit is a chapter, 2,000 words of Oz, or a book of the
        Gallic War. One that two hands wrote together is accepted as ``"both"``.

    Examples
    --------
    >>> collaboration("gilded-age").accepted.loc[[11, 12, 35]].tolist()
    ['Twain', 'Warner', 'both']
    """
    one_of(name, "name", ("gilded-age", "whole-family", "royal-book-of-oz", "gallic-war"))
    parts, solo = (load_table(f"collaboration-{name}{suffix}") for suffix in ("", "-solo"))
    accepted = parts.index.to_frame(index=False).set_index("unit")["hand"]
    references = {hand: pd.DataFrame(solo.loc[hand]) for hand in solo.index.unique("author")}
    return Collaboration(parts.droplevel("hand"), accepted, references)

"""Function words of Shakespeare's plays and his contemporaries'."""

import pandas as pd

from mixalot.common.arguments import one_of
from mixalot.common.results import Series
from mixalot.datasets.storage import TABLES, load_table, selectable

EDITIONS = ("playshakespeare", "folger", "earlyprint", "vep")


def plays(
    edition: str = "playshakespeare", *, form: str | None = None, unit: str = "work"
) -> pd.DataFrame:
    """Counts of function words in 41 plays linked to Shakespeare, and 58 by other dramatists.

    The 27 plays that are securely Shakespeare's alone have the author ``"Shakespeare"``. The 14 in
    which a second hand is accepted or suspected have the author ``"disputed"``. `play_years` dates
    them all. The counts are for non-commercial use only, except those of ``"vep"``.

    Parameters
    ----------
    edition : {"playshakespeare", "folger", "earlyprint", "vep"}
        Whose text of Shakespeare. The first two are modern, and the Folger prints "you" for "ye".
        EarlyPrint has 17 of the plays, from quartos. With these three the other dramatists come
        from EarlyPrint. ``"vep"`` has the First Folio and all the others through one process, but
        marks no acts, scenes or verse. Only the first has every play.
    form : {"verse", "prose", "all"}, optional
        Which speech is counted: by default the verse, or all of it in ``"vep"``.
    unit : {"work", "act", "scene"}
        What a row is. Units that have none of that form are left out.

    Returns
    -------
    pandas.DataFrame
        Indexed (author, work), or (author, work, unit) with the labels of `mixalot.read_plays`.
        Every edition has the same columns.

    Examples
    --------
    >>> henry = plays(unit="scene").loc["disputed", "Henry VIII"]
    >>> henry.loc[["2.4", "3.1"], "ye"].to_dict()
    {'2.4': 0, '3.1': 20}
    >>> int(plays("folger").loc[("disputed", "Henry VIII"), "ye"])
    0
    """
    one_of(edition, "edition", EDITIONS)
    one_of(unit, "unit", ("work", "act", "scene"))
    if form is None:
        form = "all" if edition == "vep" else "verse"
    one_of(form, "form", ("verse", "prose", "all"))
    if edition == "vep" and (form, unit) != ("all", "work"):
        raise ValueError(
            f"edition='vep' marks no acts, scenes or verse, so it cannot give form={form!r} by "
            f"unit={unit!r}. Leave both out, or choose another edition."
        )
    counts = load_table(f"plays-{edition}")
    if edition in ("playshakespeare", "folger"):
        others = load_table("plays-earlyprint").drop(["Shakespeare", "disputed"], level="author")
        counts = pd.concat([counts, others])
    rows = counts.index.to_frame(index=False)
    if unit == "act":
        rows["unit"] = rows["unit"].str.partition(".")[0]
    if form != "all":
        rows = rows[rows["form"] == form]
    rows = rows.sort_values("author", kind="stable")
    levels = ["author", "work"] if unit == "work" else ["author", "work", "unit"]
    keys = [rows[level].to_numpy() for level in levels]
    return selectable(counts.iloc[rows.index].groupby(keys, sort=False).sum().rename_axis(levels))


def play_years() -> Series[int]:
    """The estimated year in which each of the `plays` was written, indexed (author, work).

    Examples
    --------
    >>> int(play_years()["Marlowe", "Edward II"])
    1592
    """
    return catalogue()["year"]


def catalogue() -> pd.DataFrame:
    """The year of each play, and its files in each edition."""
    return pd.read_csv(TABLES / "plays.csv", index_col=["author", "work"])

"""Plays in TEI XML, read into texts."""

import os
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from mixalot.common.arguments import one_of
from mixalot.common.cautions import warn
from mixalot.common.counts import quoted
from mixalot.common.loops import tracked
from mixalot.common.results import Series
from mixalot.text.read.files import PathLike, Work, checked, files_in, series_of
from mixalot.text.read.tei import Stretch, scripts


def read_plays(
    paths: PathLike | Iterable[PathLike],
    *,
    form: str = "all",
    unit: str = "work",
    progress: bool = True,
) -> Series[str]:
    """Read what is spoken in plays marked up in TEI, ready for `count`.

    Reads plain TEI as DraCor has it, the word-by-word markup of EarlyPrint and the Folger, and
    PlayShakespeare's schema. Speakers' names, stage directions, headings, notes, rejected
    readings, and front and back matter are left out. Where a file gives a regularised spelling
    beside the printed one, the regularised one is read.

    Parameters
    ----------
    paths : path, or list of paths
        Files, or folders whose ``.xml`` files, at any depth, are all plays.
    form : {"all", "verse", "prose"}
        Which speech to keep. Verse is what the edition sets in ``<l>``, whatever its metre.
    unit : {"work", "act", "scene"}
        What a row is. Units that have no speech of that form are left out.
    progress : bool
        Show a bar if the reading is slow.

    Returns
    -------
    pandas.Series of str
        Indexed (author, work), from each file's header; failing that, "unknown" and the file's
        name. Acts and scenes add the level ``unit``, in the order of the play, with labels such as
        ``"prologue"``, ``"2"``, ``"2.1"`` and ``"2.chorus"``. They keep the file's numbers if
        those ascend, and are otherwise numbered by position. ``"0"`` is speech in no division.

    Examples
    --------
    >>> xml = '''<TEI><text><body><div type="act"><div type="scene"><sp>
    ...   <speaker>Ann</speaker><l>The tide is out <stage>aside</stage> and so am I.</l>
    ... </sp></div></div></body></text></TEI>'''
    >>> folder = getfixture("tmp_path")
    >>> _ = (folder / "Ebb.xml").write_text(xml)
    >>> read_plays(folder, unit="scene").to_dict()
    {('unknown', 'Ebb', '1.1'): 'The tide is out and so am I.'}
    """
    one_of(form, "form", ("all", "verse", "prose"))
    one_of(unit, "unit", ("work", "act", "scene"))
    plays = [
        Work((author or "unknown", title or file.stem), file, _units(speech, form, unit))
        for file in tracked(_files(paths), "Reading plays", progress)
        for author, title, speech in scripts(checked(file).read_bytes(), str(file))
    ]
    if silent := [play.label for play in plays if not play.units]:
        problem = f"There is no speech of form={form!r} in {quoted(silent)}"
        if len(silent) == len(plays):
            raise ValueError(f"{problem}. Verse is <l> and prose <p>; form='all' reads both.")
        warn(f"{problem}: left out.")
    return series_of(plays, unit != "work")


def _files(paths: PathLike | Iterable[PathLike]) -> list[Path]:
    files = []
    for path in map(Path, [paths] if isinstance(paths, str | os.PathLike) else paths):
        path = path.expanduser()
        if not path.exists():
            raise FileNotFoundError(f"{path} does not exist. Pass a TEI file, or a folder of them.")
        files += files_in(path, [".xml"]) if path.is_dir() else [path]
    if not files:
        raise ValueError("paths is empty. Pass a TEI file, a folder of them, or a list of either.")
    return files


def _units(speech: list[Stretch], form: str, unit: str) -> dict[str, str]:
    units = defaultdict(list)
    for stretch in speech:
        if form in ("all", stretch.form):
            units["" if unit == "work" else getattr(stretch, unit)].append(stretch.text)
    return {label: "\n".join(texts) for label, texts in units.items()}

"""Plays in TEI XML, read into texts."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from mixalot.common.arguments import one_of
from mixalot.common.cautions import warn
from mixalot.common.counts import quoted
from mixalot.common.loops import tracked
from mixalot.core.limits import check_limit
from mixalot.text.labels import natural_key, row_index
from mixalot.text.read.files import PathLike
from mixalot.text.read.tei import Script, scripts

# A file is parsed whole, into about twenty times its size. A play marked word by word is 5 MB.
MAX_PLAY_BYTES = 100_000_000


def read_plays(
    paths: "PathLike | Iterable[PathLike]",
    *,
    form: str = "all",
    unit: str = "work",
    progress: bool = True,
) -> "pd.Series[str]":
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
    found = []
    for file in tracked(_files(paths), "Reading plays", progress):
        remedy = "Split the file into one for each play."
        check_limit(file.stat().st_size, MAX_PLAY_BYTES, f"bytes in {file}", remedy)
        for script in scripts(file.read_bytes(), str(file)):
            play = (script.author or "unknown", script.title or file.stem)
            found.append((play, file, _units(script, form, unit)))
    repeated = [play for play, n in Counter(play for play, _, _ in found).items() if n > 1]
    units = {}
    for (author, title), file, spoken in found:
        play = (author, f"{title} ({file.stem})" if (author, title) in repeated else title)
        if play in units:
            raise ValueError(f"{file} holds a second {quoted([play])}. Rename or remove one.")
        units[play] = spoken
    if repeated:
        warn(
            f"More than one file holds {quoted(repeated)}, so the files' names are added to the "
            "title. If they are editions of one play, keep only one as a reference."
        )
    if silent := [play for play in units if not units[play]]:
        problem = f"There is no speech of form={form!r} in {quoted(silent)}"
        if len(silent) == len(units):
            raise ValueError(f"{problem}. Verse is <l> and prose <p>; form='all' reads both.")
        warn(f"{problem}: left out.")
    plays = sorted(units, key=lambda play: [natural_key(part) for part in play])
    texts = {(*play, label): text for play in plays for label, text in units[play].items()}
    names = ["author", "work"] if unit == "work" else ["author", "work", "unit"]
    levels = list(zip(*texts, strict=True))[: len(names)]
    return pd.Series(list(texts.values()), row_index(levels, names))


def _files(paths: "PathLike | Iterable[PathLike]") -> list[Path]:
    files = []
    for path in map(Path, [paths] if isinstance(paths, str | os.PathLike) else paths):
        path = path.expanduser()
        if not path.exists():
            raise FileNotFoundError(f"{path} does not exist. Pass a TEI file, or a folder of them.")
        found = sorted(path.rglob("[!.]*.[xX][mM][lL]")) if path.is_dir() else [path]
        if not found:
            raise ValueError(f"{path} has no .xml files. For plain text, use mixalot.read_corpus.")
        files += found
    if not files:
        raise ValueError("paths is empty. Pass a TEI file, a folder of them, or a list of either.")
    return files


def _units(script: Script, form: str, unit: str) -> dict[str, str]:
    speech = defaultdict(list)
    for stretch in script.speech:
        if form in ("all", stretch.form):
            speech["" if unit == "work" else getattr(stretch.place, unit)].append(stretch.text)
    return {label: "\n".join(texts) for label, texts in speech.items()}

"""Shakespeare and eleven other dramatists, in four editions.

``tables/plays.csv`` names the plays and their files. Each edition gives a table of the function
words in `builders.early_english`, with a row for the verse and one for the prose of each
scene. Speakers' names, stage directions, and front and back matter are not counted.

- ``plays-playshakespeare``: PlayShakespeare.com, edited by Ron Severdia (GFDL 1.3 or later).
- ``plays-folger``: Folger Digital Texts, edited by Barbara A. Mowat and Paul Werstine
  (CC BY-NC 3.0).
- ``plays-earlyprint``: the EarlyPrint Project's regularised spelling of EEBO-TCP transcriptions,
  as selected by DraCor (CC BY-NC 3.0, some CC0).
- ``plays-vep``: Visualizing English Print (CC0), which marks neither scenes nor verse.
"""

import re
import warnings
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

import pandas as pd

from mixalot.datasets.builders.early_english import WORDS, respelt
from mixalot.datasets.builders.editions import Edition
from mixalot.datasets.dramas import catalogue
from mixalot.text.count.counting import count
from mixalot.text.read.tei import scripts

_SHA256 = {
    "playshakespeare": "d3bcac5a578c406ca79314d5ecfe1c593a52dd40bee4a45f8df31c85b0cd52de",
    "folger": "d15d527cbf930d25d213dc7973f9e913cfbab0b04c97d0aaa116a60533980060",
    "earlyprint": "b9a6bc34a59c523ee800b8fe35ab2a53dbced9498c039ae6696172903b3313c0",
    "vep": "1ff93dd83fad17d4c767456be8609b897fa5a5bb1a295873d08df559e4de1b2e",
}


def build(corpora: Path) -> dict[str, pd.DataFrame]:
    """Count the plays of each edition."""
    return {f"plays-{edition}": _table(edition, corpora) for edition in _SHA256}


def _table(edition: str, corpora: Path) -> pd.DataFrame:
    plays = catalogue()[edition].dropna().str.split().explode()
    play_in = dict(zip(plays, plays.index, strict=True))
    speech = defaultdict(list)
    for name, content in Edition(f"drama/{edition}.tar.xz", _SHA256[edition]).members(corpora):
        if play := play_in.get(PurePosixPath(name).stem):
            for unit, form, text in _plain(content) if edition == "vep" else _marked(content, name):
                speech[*play, unit, form].append(text)
    rows = sorted(speech, key=lambda row: row[:2])  # The scenes stay in the order of the play.
    index = pd.MultiIndex.from_tuples(rows, names=["author", "work", "unit", "form"])
    texts = pd.Series([respelt(" ".join(speech[row])) for row in rows], index)
    with warnings.catch_warnings():  # A scene's prose may be a name alone. Such rows are dropped.
        warnings.filterwarnings("ignore", "No listed word")
        counts = count(texts, words=WORDS)
    return counts[counts.any(axis=1)]


def _marked(content: bytes, name: str) -> Iterator[tuple[str, str, str]]:
    parts = scripts(content, name)
    for number, (_, _, speech) in enumerate(parts, 1):
        # The two parts of Tamburlaine are one work, so that neither vouches for the other.
        prefix = f"{'I' * number} " if len(parts) > 1 else ""
        for _, scene, form, text in speech:
            yield prefix + scene, form, text


def _plain(content: bytes) -> Iterator[tuple[str, str, str]]:
    # The rest of a word with an illegible letter would read as another word.
    text = re.sub(r"(?<!\S)\S*[*^]\S*", "", content.decode())
    yield "0", "unmarked", text.replace("-", " ")  # At the end of a verse it is a dash.

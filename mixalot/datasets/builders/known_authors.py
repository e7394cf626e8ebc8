"""Works of known authorship, and collaborations whose parts are known, read from their archives.

Each archive holds UTF-8 files named ``Author_Title.txt``. Authors are spelt as their source spells
them, so one person can have different names in two corpora.
"""

import io
from pathlib import Path, PurePosixPath

import pandas as pd

from mixalot.common.arguments import one_of
from mixalot.datasets.builders.editions import Edition
from mixalot.text.read.files import author_and_work

_SHA256 = {
    "court-opinions": "c98ac93bfaa01227d19664c71a19d31f9b435557291f89095c7f3fffdd0db7ab",
    "english-drama": "daa4898328f7f8e0450f8de45158b79f2c62dcbf0d1c480e55452ec8bd8d4843",
    "english-novels": "89191900c30238507747f45023c8ff2be86eb7d1c25b9fd922d6813a5fd61c7f",
    "french-novels": "39511bbf455a27088a9fc08fdcd0825e8c4003865eae8b5c6e8747dc7dd40b87",
    "german-drama": "1b081ac847719420259c645c6bc6a27b2f746597c02227fadfc45cea924d3d67",
    "german-novels": "8bfa90d485f0e05a45b940378b40ee47d20a666839ccc31a17463266102b8e75",
    "greek-prose": "ed5f62e59a6d671f804d3805dc253526db0ea81e509316c8b92dd8019c962858",
    "hungarian-novels": "aea1f81608acc5f7632f48ebc01d6339c4a6b610aa217569906814815268941d",
    "italian-novels": "83fc36b8ed9f7f8e119d5982b53c8906edfe08744a1ea7cd42f4dac33fe6fba3",
    "latin-prose": "8bb9b59fa1318e6db01a670dd00c239e8c1391b1a7a62d5141f4ae48c9d2cc6a",
    "portuguese-novels": "630a04d8cfa4e7184fb62374c2bf12c588a3aa7dc6c4304c173d388cb947a31b",
    "presidents-messages": "de85b39afd114f7d7f31559069a5c1232304f1828b54073ea494958ef455bc86",
    "russian-drama": "8744bc727ed0a95072825ff815d34082213f360e8616453d7c8559ed8223a9ba",
    "spanish-novels": "22e54e33fbebada978bf3442154fc21e6edd1cf568dc9c6a48e031c15397f90a",
    "technical-proposals": "e68f52a58ab5028d23aec921cd7a21735ed626785353762143607ae6df2d06d2",
}
CORPORA = tuple(_SHA256)
COLLABORATIONS = Edition(
    "collaborations/collaborations.tar.xz",
    "0deac534ccbf387698da002b23933e36871b3b5967f56739a144cd7e64ac197f",
)


def read_known_authors(corpora: Path, name: str) -> pd.Series:
    """The texts of one of `CORPORA`, indexed (author, work)."""
    one_of(name, "corpus", CORPORA)
    return read_works(Edition(f"known-authors/{name}.tar.xz", _SHA256[name]), corpora)


def read_works(archive: Edition, corpora: Path, pattern: str = "*.txt") -> pd.Series:
    """The files of an archive that match the glob `pattern`, indexed (author, work)."""
    texts = {
        author_and_work(PurePosixPath(name).stem): content.decode("utf-8-sig")
        for name, content in archive.members(corpora, pattern)
    }
    return pd.Series(texts).rename_axis(["author", "work"]).sort_index()


def read_collaborations(corpora: Path) -> pd.Series:
    """The parts of each joint work in reading order, indexed (work, unit, author).

    A part that its authors wrote together has the author ``"Mixed"``. Their unaided works are
    ``read_works(COLLABORATIONS, corpora, "solo/*.txt")``.
    """
    files = dict(COLLABORATIONS.members(corpora))
    parts = {}
    for name in sorted(files):
        if (stem := name.removesuffix(".truth.tsv")) != name:
            text = files[f"{stem}.txt"].decode()
            for part in pd.read_csv(io.BytesIO(files[name]), sep="\t").to_dict("records"):
                label = PurePosixPath(stem).name, part["part"], part["author"]
                parts[label] = text[part["start"] : part["end"]]
    return pd.Series(parts).rename_axis(["work", "unit", "author"])

"""Files and folders: finding them, opening them safely, and naming their works."""

import importlib
import os
import unicodedata
import zipfile
import zlib
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from mixalot.common.cautions import warn
from mixalot.common.counts import quoted
from mixalot.core.limits import check_limit
from mixalot.text.labels import natural_key, row_index

type PathLike = str | os.PathLike[str]

# A file is parsed whole, into about twenty times its size. A play marked word by word is 5 MB.
MAX_UNPACKED_BYTES = 100_000_000
_ABOUT = ("readme", "license", "licence")
_HIDDEN = ("thumbs.db", "desktop.ini", "__macosx", "__cts__.xml")  # The last is Perseus's index.


class Work(NamedTuple):
    """A work as found in a file."""

    label: tuple[str, str]
    file: Path
    units: dict[Any, Any]  # The text under each label.


def read_text(path: PathLike, encoding: str) -> str:
    """Read a file without its byte-order mark, or say why `encoding` cannot be right."""
    remedy = (
        "Save it as UTF-8, or name its encoding: encoding='cp1252' for Western Windows text, "
        "encoding='utf-16' for what Notepad and Excel call Unicode."
    )
    try:
        text = Path(path).expanduser().read_text(encoding)
    except UnicodeError as error:
        raise ValueError(f"{path} is not {encoding} text ({error}). {remedy}") from None
    if "\0" in text:  # No text holds a NUL, though it decodes.
        raise ValueError(f"{path} is not {encoding} text. {remedy}")
    return text.removeprefix("\ufeff")


def checked(path: Path) -> Path:
    """Refuse a file that is too large to parse, or is a damaged archive."""
    what, remedy = f"unpacked bytes in {path}", "Split it, or save it as plain text."
    check_limit(path.stat().st_size, MAX_UNPACKED_BYTES, what, remedy)
    if path.suffix.lower() in (".docx", ".epub", ".xlsx", ".xlsm"):
        try:
            with zipfile.ZipFile(path) as archive:
                size = sum(member.file_size for member in archive.infolist())
                check_limit(size, MAX_UNPACKED_BYTES, what, remedy)
                for member in archive.infolist():
                    archive.read(member)
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
            raise damaged(path, error) from None
    return path


def damaged(path: Path, cause: object) -> ValueError:
    """The error for a file that its reader refuses."""
    problem = f"is damaged, locked against copying, or no {path.suffix} file"
    return ValueError(f"{path} {problem} ({cause}). Save it afresh.")


def library(name: str, extra: str, path: Path) -> Any:
    """Import the library that reads `path`."""
    try:
        return importlib.import_module(name)
    except ImportError as error:
        message = f"Reading {path} needs {name}. Install mixalot with its extra {extra!r}."
        raise ImportError(message) from error


def files_in(folder: Path, suffixes: Collection[str]) -> list[Path]:
    """List the files of these kinds at any depth, and name the others in a warning."""
    files, kinds = list(_visible(folder)), ", ".join(suffixes)
    texts = [p for p in files if p.suffix.lower() in suffixes and p.stem.lower() not in _ABOUT]
    others = quoted(path.relative_to(folder).as_posix() for path in sorted({*files} - {*texts}))
    if not texts:
        found = f", only {others}" if others else ""
        raise ValueError(f"{folder} has no {kinds} files{found}. Save the texts in such a form.")
    if others:
        warn(f"Only texts in {kinds} files are read. Left out: {others}.")
    return texts


def _visible(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if not (path.name.lower() in _HIDDEN or path.name.startswith((".", "~$"))):
            yield from _visible(path) if path.is_dir() else [path]


def author_and_work(name: str) -> tuple[str, str]:
    """Split ``Author/Title``, ``Author_-_Title`` or ``Author_Title``. Any other name is both."""
    name = unicodedata.normalize("NFC", name)  # macOS decomposes file names; nobody types them so.
    author, _, work = name.partition(next((sign for sign in ("/", "_-_") if sign in name), "_"))
    return author or name, work or name


def series_of(works: Sequence[Work], divided: bool) -> pd.Series:
    """Index the works in natural order, by their units too if they are `divided`."""
    repeated = [label for label, n in Counter(work.label for work in works).items() if n > 1]
    named: dict[tuple[str, str], Work] = {}
    for work in works:
        author, title = work.label
        retitled = work.label in repeated and title not in work.file.stem
        label = (author, f"{title} ({work.file.stem})" if retitled else title)
        if (first := named.setdefault(label, work)) is not work:
            raise ValueError(
                f"{first.file} and {work.file} are both {label}. Rename or remove one."
            )
    if repeated:
        warn(
            f"More than one file holds {quoted(repeated)}, so the files' names are added to the "
            "title. If they are editions of one work, keep only one as a reference."
        )
    order = sorted(named, key=lambda label: [natural_key(part) for part in label])
    texts = {(*label, unit): text for label in order for unit, text in named[label].units.items()}
    names = ["author", "work", "unit"][: 2 + divided]
    levels = list(zip(*texts, strict=True))[: len(names)]
    return pd.Series(list(texts.values()), row_index(levels, names))

"""Text files and folders of them."""

import os
import unicodedata
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from mixalot.common.cautions import warn
from mixalot.common.counts import quoted
from mixalot.text.gutenberg import blank_gutenberg
from mixalot.text.labels import natural_key, row_index

PathLike: TypeAlias = "str | os.PathLike[str]"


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


def read_corpus(folder: PathLike, *, encoding: str = "utf-8") -> "pd.Series[str]":
    """Read a folder of ``.txt`` files.

    Parameters
    ----------
    folder : path
        It holds files named ``Author_Title.txt``, as for the R package stylo, or a folder for each
        author, or both. The author is what precedes the first underscore; a name with none serves
        as both author and work. Hidden files are ignored, and other files are named in a warning.
    encoding : str
        The encoding of every file. A byte-order mark is dropped.

    Returns
    -------
    Series of str
        The texts, indexed (author, work) in natural order: ``part2`` comes before ``part10``.

    Examples
    --------
    >>> folder = getfixture("tmp_path")
    >>> _ = (folder / "Hale_The_Mill.txt").write_text("Upon the hill stood a mill.")
    >>> read_corpus(folder).to_dict()
    {('Hale', 'The_Mill'): 'Upon the hill stood a mill.'}
    """
    root = Path(folder).expanduser()
    if not root.is_dir():
        problem = NotADirectoryError if root.exists() else FileNotFoundError
        raise problem(f"{root.absolute()} is not a folder. Pass the folder that holds the texts.")
    files: dict[tuple[str, str], Path] = {}
    skipped = []
    for path in _visible_files(root):
        name = path.relative_to(root).as_posix()
        label = author_and_work(name[: -len(".txt")])
        if path.suffix.lower() != ".txt":
            skipped.append(name)
        elif (first := files.setdefault(label, path)) != path:
            raise ValueError(f"{first} and {path} are both {label}. Rename or remove one.")
    if not files:
        found = f", only {quoted(skipped)}" if skipped else ""
        raise ValueError(f"{root} has no .txt files{found}. Save each text as Author_Title.txt.")
    if skipped:
        warn(f"Only .txt files are read. Left out: {quoted(skipped)}.")
    labels = sorted(files, key=lambda label: [natural_key(part) for part in label])
    texts = [blank_gutenberg(read_text(files[label], encoding)) for label in labels]
    return pd.Series(texts, row_index(list(zip(*labels, strict=True)), ["author", "work"]))


def _visible_files(folder: Path) -> list[Path]:
    files = []
    for path in sorted(folder.iterdir()):
        hidden = path.name.lower() in ("thumbs.db", "desktop.ini", "__macosx")
        if not (hidden or path.name.startswith((".", "~$"))):
            files += _visible_files(path) if path.is_dir() else [path]
    return files


def author_and_work(name: str) -> tuple[str, str]:
    """Split ``Author/Title`` or ``Author_Title``. Any other name serves as both."""
    name = unicodedata.normalize("NFC", name)  # macOS decomposes file names; nobody types them so.
    author, _, work = name.partition("/" if "/" in name else "_")
    return author or name, work or name

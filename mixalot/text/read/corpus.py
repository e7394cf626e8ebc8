"""A folder of texts, in any mixture of formats."""

import codecs
import re
import subprocess
import zipfile
from itertools import accumulate, pairwise
from pathlib import Path
from urllib.parse import unquote, urljoin

import pandas as pd

from mixalot.common.arguments import one_of
from mixalot.common.cautions import warn
from mixalot.common.counts import quoted
from mixalot.common.loops import tracked
from mixalot.text.gutenberg import blank_gutenberg
from mixalot.text.read import files, tei

_PANDOC = {
    ".docx": "docx",
    ".epub": "epub",
    **dict.fromkeys([".html", ".htm", ".xhtml"], "html"),
    # Pandoc's own dialect would take "$5 or $6" for mathematics, and "I." for a list's number.
    **dict.fromkeys(
        [".md", ".markdown"],
        "markdown_strict+footnotes+yaml_metadata_block+backtick_code_blocks"
        "+markdown_in_html_blocks+hard_line_breaks",
    ),
}
_LAYERS = {"words": "form", "lemmas": "lemma", "tags": "upos"}


def read_corpus(
    folder: files.PathLike,
    *,
    unit: str = "work",
    layer: str = "words",
    encoding: str = "utf-8",
    progress: bool = True,
) -> pd.Series:
    """Read a folder of texts: plain, TEI, Word, EPUB, HTML, Markdown or CoNLL-U.

    Notes, and Project Gutenberg's header and licence, are left out. All but plain text and TEI
    need the extra ``documents``. Other files are named in a warning, unless they are hidden.

    Parameters
    ----------
    folder : path
        It holds files named ``Author_Title.txt`` or ``Author_-_Title.txt``, or a folder for each
        author. Any other name serves as both author and work, unless a TEI header gives them.
    unit : {"work", "chapter"}
        What a row is. Chapters are numbered from 1, and what precedes them is unit 0.
    layer : {"words", "lemmas", "tags"}
        What to read from CoNLL-U. Lemmas and tags come as lists, without punctuation.
    encoding : str
        The encoding of every file but TEI, Word and EPUB, which state their own.
    progress : bool
        Show a bar if the reading is slow.

    Returns
    -------
    Series
        The texts, indexed (author, work) in natural order: ``part2`` comes before ``part10``.

    Examples
    --------
    >>> folder = getfixture("tmp_path")
    >>> _ = (folder / "Hale_The_Mill.txt").write_text("Upon the hill stood a mill.")
    >>> read_corpus(folder).to_dict()
    {('Hale', 'The_Mill'): 'Upon the hill stood a mill.'}
    """
    divided = bool(one_of(unit, "unit", ("work", "chapter")))
    one_of(layer, "layer", list(_LAYERS))
    root = Path(folder).expanduser()
    if not root.is_dir():
        problem = NotADirectoryError if root.exists() else FileNotFoundError
        raise problem(f"{root.absolute()} is not a folder. Pass the folder that holds the texts.")
    works, paths = [], files.files_in(root, [".txt", ".xml", *_PANDOC, ".conllu"])
    kinds = {path.suffix.lower() for path in paths}
    if codecs.lookup(encoding).name != "utf-8" and kinds <= {".xml", ".docx", ".epub"}:
        warn(f"encoding={encoding!r} is not used: TEI, Word and EPUB files state their own.")
    for path in tracked(paths, "Reading", progress):
        name, suffix = path.relative_to(root).with_suffix("").as_posix(), path.suffix.lower()
        label = files.author_and_work(name)
        if layer != "words" and suffix != ".conllu":
            raise ValueError(f"{path} has no {layer}. Keep the .conllu files in a folder apart.")
        if suffix == ".xml":
            # ELTeC's and Perseus's files have codes for names. A name of our own form prevails.
            found = tei.prose(files.checked(path).read_bytes(), str(path))
            named = len(found) == 1 and re.fullmatch(r"[^\d_/]+[_/][^/]+", name)
            for author, title, parts in found:
                own = label if named else (author or label[0], title or label[1])
                works.append(files.Work(own, path, _units(parts, divided)))
        elif suffix == ".conllu":
            works.append(files.Work(label, path, {0: _conllu(path, layer, encoding)}))
        else:
            parts = _document(path, encoding)
            works.append(files.Work(label, path, _units(parts, divided)))
    if not works:
        raise ValueError(f"{root} holds no texts: none of its .xml files is TEI with a <body>.")
    if divided and (whole := [work.label for work in works if list(work.units) == [0]]):
        warn(f"No chapters are marked in {quoted(whole)}: left whole, as unit 0.")
    return files.series_of(works, divided)


def _units(parts: list[str], divided: bool) -> dict[int, str]:
    """Number the chapters, or join them, without what Project Gutenberg added."""
    text = blank_gutenberg(joined := "\n\n".join(parts))
    if not divided or len(parts) == 1:
        return {0: text if len(parts) == 1 and text == joined else text.strip()}
    edges = pairwise(accumulate((len(part) + 2 for part in parts), initial=0))
    chapters = {n: kept for n, (a, b) in enumerate(edges) if (kept := text[a:b].strip())}
    return chapters or {0: ""}


def _document(path: Path, encoding: str) -> list[str]:
    """Read the chapters. Pandoc turns a document into TEI, in a sandbox that follows no links."""
    if path.suffix.lower() == ".txt":
        return [files.read_text(path, encoding)]
    form = _PANDOC[files.checked(path).suffix.lower()]
    if form in ("docx", "epub"):
        content = path.read_bytes()
    else:  # Pandoc drops a page break or a vertical tab, which would join two words.
        content = re.sub(r"[\f\v]", " ", files.read_text(path, encoding)).encode()
    pandoc = files.library("pypandoc", "documents", path).get_pandoc_path()
    options = f"+RTS -M3G -RTS --sandbox --wrap=none --from={form} --to=tei".split()
    done = subprocess.run([pandoc, *options], input=content, capture_output=True, check=False)
    if done.returncode:
        raise files.damaged(path, done.stderr.decode(errors="replace").partition("\n")[0][:200])
    if form == "epub":
        _check_chapters(path)
    body = tei.parse(b"<body>" + done.stdout + b"</body>", str(path))
    for element in body.iter():
        if element.tag in ("head", "label"):  # Headings and a list's terms stay, as in plain text.
            element.tag = "p"
        if element.tag == "ab" and element.text:  # A file's layout often makes "code" of prose.
            element.text = re.sub(r"\n\s*\n", tei.PARAGRAPH, element.text)
    return tei.chapters(body)


def _check_chapters(path: Path) -> None:
    """Name the files of an EPUB's reading order that Pandoc passes over in silence."""
    with zipfile.ZipFile(path) as book:
        parts = {name: book.read(name) for name in book.namelist()}
    skipped = []
    for index in (name for name in parts if re.fullmatch(r"(?!__MACOSX).*\.opf", name)):
        package = tei.parse(parts[index], str(path))
        items = {item.get("id"): item.attrib for item in package.iter("item")}
        for entry in package.iter("itemref"):
            item = items.get(entry.get("idref"), {})
            if (name := unquote(urljoin(index, item.get("href")))) not in parts:
                continue  # Pandoc itself refuses a book that lacks a chapter.
            main = entry.get("linear", "yes") == "yes"
            if main and item.get("media-type") == "application/xhtml+xml":
                if not re.search(rb"(?i)</(\w+:)?html", parts[name]):
                    raise files.damaged(path, f"its chapter {name} is empty or cut short")
            elif re.search(rb"(?si)<body.*>\s*[^<\s]", parts[name]):  # A cover has no text.
                skipped.append(name)
    if skipped:
        warn(
            f"{path} sets {quoted(skipped)} apart from its main text: left out. To count such a "
            "part, save the book as plain text."
        )


def _conllu(path: Path, layer: str, encoding: str) -> str | list[str]:
    conllu = files.library("conllu", "documents", path)
    try:
        sentences = conllu.parse(files.read_text(files.checked(path), encoding))
    except conllu.exceptions.ParseException as error:
        raise files.damaged(path, error) from None
    tokens = [token for sentence in sentences for token in sentence]
    if short := [token for token in tokens if "misc" not in token]:
        raise files.damaged(path, f"the line of {short[0].get('form')!r} has under ten fields")
    if layer != "words":
        words = [t for t in tokens if isinstance(t["id"], int) and t["upos"] != "PUNCT"]
        if set(found := [word[_LAYERS[layer]] or "_" for word in words]) == {"_"}:
            raise ValueError(f"{path} has no {layer}. Read it with layer='words'.")
        return found
    text, covered = [], 0
    for token in tokens:
        # The id 3-4 is a written word, such as "du", over its parts. The id 3.1 is unwritten.
        first, sign, last = token["id"] if isinstance(token["id"], tuple) else (0, "", 0)
        if sign == "-" or not (sign or covered):
            text += [token["form"], "" if (token["misc"] or {}).get("SpaceAfter") == "No" else " "]
        covered = last - first + 1 if sign == "-" else max(covered - (not sign), 0)
    return "".join(text).strip()

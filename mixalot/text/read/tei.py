"""The spoken words of a play in TEI XML, with the division and form of each stretch."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeAlias
from xml.etree import ElementTree
from xml.etree.ElementTree import Element


class Place(NamedTuple):
    """Where a speech stands, as labels such as ``("2", "2.1")`` or ``("2", "2.chorus")``."""

    act: str
    scene: str


class Stretch(NamedTuple):
    """A speech, or a part of one, in one form: "verse" or "prose"."""

    place: Place
    form: str
    text: str


class Script(NamedTuple):
    """A play. The author and the title are empty if the file does not give them."""

    author: str
    title: str
    speech: list[Stretch]


_Path: TypeAlias = tuple[tuple[str, str], ...]  # The type and label of each enclosing division.

_APART = {"stage", "speaker", "head", "note", "fw", "label", "trailer", "figure"}
_APART |= {"castList", "set", "epigraph"}
_PREFERRED = {"reg", "corr", "expan", "lem"}
_DIVISIONS = {"div", *(f"div{depth}" for depth in range(8))}
_NAMED_DIVISIONS = {"act", "scene", "prologue", "epilogue"}  # PlayShakespeare's elements.
_RECITED = {"prologue", "epilogue", "chorus", "induction"}
_EDITORIAL = {"textual_notes", "machine-generated_castlist", "supplied_by_editor"}
_APOSTROPHES = frozenset("'’")


def scripts(xml: bytes, name: str) -> list[Script]:
    """Read the plays in the file called `name`: one for each ``body`` that it holds."""
    try:
        root = ElementTree.fromstring(xml)
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise ValueError(
            f"{name} is not well-formed XML ({error}). Mend that place, or download the file "
            "again. For plain text, use mixalot.read_corpus."
        ) from None
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    found = []
    for document in (e for e in root.iter() if e.tag in ("TEI", "TEI.2", "play")):
        bodies = [document] if document.tag == "play" else _bodies(document)
        try:
            parts = [_speech(body) for body in bodies if body.find(".//sp") is not None]
        except RecursionError:
            raise ValueError(f"The elements of {name} are nested too deeply for a play.") from None
        author, title = _heading(document)
        for number, speech in enumerate(parts, 1):
            found.append(Script(author, f"{title} {number}" if len(parts) > 1 else title, speech))
    if not found:
        raise ValueError(
            f"{name} holds no play: its root is <{root.tag}>, and a play is a <TEI> document with "
            "speeches, <sp>, in its <body>. Leave this file out."
        )
    return found


def _bodies(element: Element) -> Iterator[Element]:
    for child in element:
        if child.tag == "body":
            yield child
        elif child.tag in ("text", "group"):
            yield from _bodies(child)


def _heading(document: Element) -> tuple[str, str]:
    """The authors and the first title."""
    credits = document.find("teiHeader/fileDesc/titleStmt")
    if credits is None:
        authors, title = document.findall("authors/author"), document.find("titleStmt/title")
    else:
        authors, title = credits.findall("author"), credits.find("title")
    names = dict.fromkeys(filter(None, map(_name, authors)))
    return " and ".join(names), "" if title is None else _tidy(title.itertext())


def _name(author: Element) -> str:
    """The first form of an author's name, in full: the two Corneilles share a surname."""
    name = next((child for child in author if child.tag in ("persName", "name")), author)
    pieces = [name.text or ""]
    for part in name:
        pieces += [*(() if part.tag in ("idno", "note") else part.itertext()), part.tail or ""]
    return " ".join(" ".join(pieces).split())


def _tidy(pieces: Iterable[str]) -> str:
    return " ".join("".join(pieces).split())


def _speech(body: Element) -> list[Stretch]:
    transcript = _Transcript()
    transcript.division(body, ())
    stretches = (
        Stretch(place, form, _tidy(pieces)) for place, form, pieces in transcript.stretches
    )
    return [stretch for stretch in stretches if stretch.text]


def _kind(element: Element) -> str | None:
    """The type of a division, or None for any other element."""
    if element.tag in _DIVISIONS:
        return element.get("type", "part").lower()
    # PlayShakespeare's Folio has <actref> and <sceneref> where the book prints no heading.
    tag = element.tag.removesuffix("ref")
    return tag if tag in _NAMED_DIVISIONS else None


def _place(path: _Path) -> Place:
    """Join the labels down to the act, and down to the scene. Smaller divisions do not count."""
    kinds = [kind for kind, _ in path]
    scene = kinds.index("scene") if "scene" in kinds else len(path)
    act = kinds.index("act") + 1 if "act" in kinds else scene
    labels = (".".join(label for _, label in path[:depth] if label) for depth in (act, scene + 1))
    return Place(*(label or "0" for label in labels))


def _labels(parent: Element) -> dict[Element, str]:
    """Label the divisions directly in `parent`: acts and scenes by number, the rest by type."""
    kinds = {child: kind for child in parent if (kind := _kind(child))}
    labels = {}
    for kind in set(kinds.values()):
        siblings = [child for child in kinds if kinds[child] == kind]
        stated = [child.get("n", child.get("num", "")) for child in siblings]
        numbers = [int(n) for n in stated if n.isdecimal()]
        # Early books repeat, bracket and omit their numbers: then the position is all there is.
        if len(numbers) < len(stated) or numbers != sorted(set(numbers)):
            numbers = list(range(1, len(siblings) + 1))
        for child, number in zip(siblings, numbers, strict=True):
            if kind in ("act", "scene"):
                labels[child] = str(number)
            elif len(siblings) > 1:
                labels[child] = f"{kind} {number}"
            else:  # One that holds most of the speeches only wraps them, as <div type="play"> does.
                wraps = 2 * len(child.findall(".//sp")) > len(parent.findall(".//sp"))
                labels[child] = "" if wraps and kind not in _RECITED else kind
    return labels


class _Transcript:
    """Walks a play's elements in order, and gathers what is spoken."""

    def __init__(self) -> None:
        self.stretches: list[tuple[Place, str, list[str]]] = []
        self.place = _place(())
        self.pieces: list[str] = []
        self.last_word, self.tied = "", False

    def division(self, parent: Element, path: _Path) -> None:
        """Gather a division. Outside speeches only verse is spoken, or a prologue's prose."""
        labels, place = _labels(parent), _place(path)
        recited = bool(path) and path[-1][0] in _RECITED
        for child in parent:
            kind = _kind(child)
            if child.tag in _APART or kind in _EDITORIAL:
                continue
            if child.tag in ("sp", "l", "lg") or (recited and child.tag == "p"):
                self.place = place
                self.start("prose")
                self.spoken(child)
            elif len(child):
                self.division(child, (*path, (kind, labels[child])) if kind else path)

    def start(self, form: str) -> None:
        """Begin a line or a paragraph."""
        if not self.stretches or self.stretches[-1][:2] != (self.place, form):
            self.pieces = []
            self.stretches.append((self.place, form, self.pieces))
        self.pieces.append(" ")
        self.tied = False

    def spoken(self, element: Element) -> None:
        """Gather an element of a speech."""
        tag = element.tag
        if tag == "w":
            self.word(element)
        elif element.get("break") == "no":  # A line or a page ends within a word.
            self.close_up()
            element.tail = (element.tail or "").lstrip()
        elif tag in _APART or tag in ("lb", "pb", "cb", "gap", "space"):
            self.pieces.append(" ")
        elif tag == "milestone" and element.get("unit") == "ftln":  # Folger Digital Texts.
            self.start("prose" if element.get("ana") == "#prose" else "verse")
        elif tag in ("choice", "app", "rdgGrp"):
            # An apparatus that points back to its place in the text has only variants.
            if len(element) and "from" not in element.attrib:
                self.spoken(min(element, key=lambda reading: reading.tag not in _PREFERRED))
        elif tag not in ("del", "surplus"):
            if tag in ("l", "p", "ab"):
                self.start("verse" if tag == "l" and element.get("form") != "prose" else "prose")
            self.pieces.append(element.text or "")
            for child in element:
                self.spoken(child)
                self.pieces.append(child.tail or "")

    def word(self, element: Element) -> None:
        """Gather a marked word, in its regular spelling if the edition gives one."""
        word = element.get("reg") or element.get("norm") or "".join(element.itertext()).strip()
        if "●" in word:  # EarlyPrint's illegible letter: what is left would read as another word.
            word = ""
        join = element.get("join")
        # Tied words are one if they make a contraction ('t + is), unlike shall + be or let + 'em.
        if (
            (self.tied or join in ("left", "both"))
            and not _APOSTROPHES.isdisjoint(self.last_word + word)
            and word.strip(" '’") != "em"
        ):
            self.close_up()
        else:
            self.pieces.append(" ")
        self.pieces.append(word)
        self.last_word, self.tied = word, join in ("right", "both")

    def close_up(self) -> None:
        """Take back the space and the hyphen at the end of what has been gathered."""
        while len(self.pieces) > 1 and not self.pieces[-1].strip():
            self.pieces.pop()
        self.pieces[-1] = self.pieces[-1].rstrip().removesuffix("-")

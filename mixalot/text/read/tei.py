"""The words of a play or of prose in TEI XML, with the division and form of each stretch."""

import re
from collections.abc import Iterable, Iterator
from html.entities import entitydefs
from typing import NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from mixalot.common.cautions import warn


class Stretch(NamedTuple):
    """A speech, or a part of one, in one form: "verse" or "prose"."""

    act: str  # Such as "2".
    scene: str  # Such as "2.1" or "2.chorus".
    form: str
    text: str


type _Path = tuple[tuple[str, str], ...]  # The type and label of each enclosing division.

PARAGRAPH = "\N{PARAGRAPH SEPARATOR}"
_ILLEGIBLE = "●"  # EarlyPrint's sign. What is left of such a word would read as another.
_DIRECTIONS = {"stage", "sound", "view", "camera", "caption", "tech", "move"}  # model.stageLike
_EVENTS = {"kinesic", "vocal", "incident"}  # In transcribed speech.
# Not the text: directions, events, what stands round a division, and what an editor says of it.
_APART = {
    *_DIRECTIONS,
    *_EVENTS,
    *("speaker", "head", "fw", "label", "trailer", "figure", "castList", "set", "epigraph", "bibl"),
    *("note", "noteGrp", "desc", "witDetail", "wit", "interp", "interpGrp", "spanGrp", "listApp"),
    *("listBibl", "index", "metamark", "certainty", "fs", "formula", "byline", "argument"),
}
_UNREAD = {"del", "surplus", "am", "rt"}  # These may stand within a word.
_PREFERRED = {"reg", "corr", "expan", "ex", "lem"}
_BLOCKS = {"item", "cell", "salute", "signed", "dateline", "opener", "closer", "lg", "sp", "s"}
_KINDS = {
    **dict.fromkeys(["acte", "akt", "aufzug", "acto", "atto", "actus"], "act"),
    **dict.fromkeys(["scène", "szene", "auftritt", "escena", "scena"], "scene"),
    **dict.fromkeys(["chapitre", "kapitel", "capítulo", "capitolo"], "chapter"),
}
_DIVISIONS = {"div", *(f"div{depth}" for depth in range(8))}
_NAMED_DIVISIONS = {"act", "scene", "prologue", "epilogue"}  # PlayShakespeare's elements.
_RECITED = {"prologue", "epilogue", "chorus", "induction"}
_EDITORIAL = {"textual_notes", "machine-generated_castlist", "supplied_by_editor"}
_APOSTROPHES = frozenset("'’")


def parse(xml: bytes, name: str) -> Element:
    """Parse the file called `name`, and drop the namespaces."""
    parser = ElementTree.XMLParser()
    parser.entity.update(entitydefs)  # For older files, whose DTD is elsewhere.
    try:
        root = ElementTree.fromstring(xml, parser)
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise ValueError(
            f"{name} is not well-formed XML ({error}). Mend that place, or download the file "
            "again. Plain text must be named .txt, and read with mixalot.read_corpus."
        ) from None
    level = [root]
    for _ in range(200):  # Python's stack could not walk many more.
        for element in level:
            element.tag = element.tag.rpartition("}")[2]
        if not (level := [child for element in level for child in element]):
            return root
    raise ValueError(f"The elements of {name} are nested too deeply for a text.")


def scripts(xml: bytes, name: str) -> list[tuple[str, str, list[Stretch]]]:
    """Read the author, the title and the speech of each ``body`` that has speeches."""
    root = parse(xml, name)
    if not (works := _works(root, ".//sp")):
        raise ValueError(
            f"{name} holds no play: its root is <{root.tag}>, and a play is a <TEI> document with "
            "speeches, <sp>, in its <body>. Leave this file out, or use mixalot.read_corpus."
        )
    found = []
    for author, title, body in works:
        (transcript := _Transcript()).division(body, ())
        found.append((author, title, transcript.finished(" ")))
    return found


def prose(xml: bytes, name: str) -> list[tuple[str, str, list[str]]]:
    """Read the author, the title and the `chapters` of each ``body`` in the file called `name`."""
    if not (works := _works(parse(xml, name), ".")):
        warn(f"{name} is not a TEI document with a <body>, and is left out.")
    found = [(author, title, chapters(body)) for author, title, body in works]
    text = "".join(part for *_, parts in found for part in parts)[:20_000]
    if len(re.findall(r"[aehiouw][()]?[/\\=]", text)) > 10 + len(text) / 30:
        raise ValueError(f"{name} is Greek in Beta Code. Use a Unicode edition, or convert it.")
    return found


def chapters(body: Element) -> list[str]:
    """Give the text before the first chapter, and from each chapter to the next.

    If no division is called a chapter, the largest of which there are several serve.
    """
    starts = [element for element in body.iter() if _kind(element) == "chapter"]
    level = [body]
    while not starts and level:
        level = [child for element in level for child in element if _kind(child)]
        starts = level if len(level) > 1 else []
    (transcript := _Transcript(starts)).spoken(body)
    parts: list[list[str]] = [[] for _ in range(len(starts) + 1)]
    for chapter, _, _, text in transcript.finished("\n\n"):
        parts[int(chapter)].append(text)
    return ["\n\n".join(part) for part in parts]


def _works(root: Element, holding: str) -> list[tuple[str, str, Element]]:
    """The author and title of each body in which the path `holding` finds something."""
    works = []
    for document in (e for e in root.iter() if e.tag in ("TEI", "TEI.2", "play")):
        bodies = [document] if document.tag == "play" else _bodies(document)
        bodies = [body for body in bodies if body.find(holding) is not None]
        author, title = _heading(document)
        for number, body in enumerate(bodies, 1):
            works.append((author, f"{title} {number}" if len(bodies) > 1 else title, body))
    return works


def _bodies(element: Element) -> Iterator[Element]:
    for child in element:
        if child.tag == "body":
            yield child
        elif child.tag in ("text", "group"):
            yield from _bodies(child)


def _heading(document: Element) -> tuple[str, str]:
    """The authors and the main title, which are empty if the file does not give them."""
    credits = document.find("teiHeader/fileDesc/titleStmt")
    if credits is None:
        authors, titles = document.findall("authors/author"), document.findall("titleStmt/title")
    else:
        authors, titles = credits.findall("author"), credits.findall(".//title")
    # A title may be no more than a wrapper for a main one and a subtitle.
    titles = [t for t in titles if (t.text or "").strip() or t.find("title") is None]
    title = min(titles, key=lambda title: title.get("type") != "main", default=Element("title"))
    title[:] = [part for part in title if part.get("type") != "sub"]
    return " and ".join(dict.fromkeys(filter(None, map(_name, authors)))), _words(title)


def _name(author: Element) -> str:
    """The first form of an author's name, in full: the two Corneilles share a surname."""
    name = next((child for child in author if child.tag in ("persName", "name")), author)
    pieces = [name.text or ""]
    for part in name:
        pieces += [*(() if part.tag in ("idno", "note") else part.itertext()), part.tail or ""]
    return " ".join(" ".join(pieces).split())


def _words(element: Element) -> str:
    (transcript := _Transcript()).within(element)
    return " ".join("".join(transcript.pieces).split())


def _kind(element: Element) -> str | None:
    """The type of a division, or None for any other element."""
    if element.tag in _DIVISIONS:
        kind, subtype, number = (element.get(key, "").lower() for key in ("type", "subtype", "n"))
        kind = subtype if subtype and kind in ("", "textpart") else kind or "part"
        return number if number in _RECITED else _KINDS.get(kind, kind)
    # PlayShakespeare's Folio has <actref> and <sceneref> where the book prints no heading.
    tag = element.tag.removesuffix("ref")
    return tag if tag in _NAMED_DIVISIONS else None


def _of_letters(gap: Element) -> bool:
    return bool(re.search("char|letter", gap.get("unit", "") + gap.get("extent", "")))


def _place(path: _Path) -> tuple[str, ...]:
    """Join the labels down to the act, and down to the scene. Smaller divisions do not count."""
    kinds = [kind for kind, _ in path]
    scene = kinds.index("scene") if "scene" in kinds else len(path)
    act = kinds.index("act") + 1 if "act" in kinds else scene
    labels = (".".join(label for _, label in path[:depth] if label) for depth in (act, scene + 1))
    return tuple(label or "0" for label in labels)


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
    """Walks the elements of a text in order, and gathers what is read or spoken."""

    def __init__(self, chapters: Iterable[Element] = ()) -> None:
        self.chapters = {element: str(n) for n, element in enumerate(chapters, 1)}
        self.place, self.pieces = _place(()), [""]
        self.stretches = [(self.place, "prose", self.pieces)]
        self.last_word, self.tied = "", False

    def finished(self, between_paragraphs: str) -> list[Stretch]:
        """Give the stretches, with no damaged words, and no line's end but after a hyphen."""
        stretches = []
        for place, form, pieces in self.stretches:
            if _ILLEGIBLE in (text := "".join(pieces)):
                text = re.sub(rf"(?<![\w'’])[\w'’]*+{_ILLEGIBLE}[\w'’{_ILLEGIBLE}]*", "", text)
            paragraphs = [
                "\n".join(" ".join(line.split()) for line in re.split(r"(?<=[-‐¬⸗\xad]) *\n", part))
                for part in text.split(PARAGRAPH)
            ]
            if text := between_paragraphs.join(filter(None, map(str.strip, paragraphs))):
                stretches.append(Stretch._make((*place, form, text)))
        return stretches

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
        if self.stretches[-1][:2] != (self.place, form):
            self.pieces = []
            self.stretches.append((self.place, form, self.pieces))
        self.pieces.append(PARAGRAPH)
        self.tied = False

    def spoken(self, element: Element) -> None:
        """Gather an element of a speech or a paragraph."""
        tag = element.tag
        if element in self.chapters:
            self.place = (self.chapters[element], "")
            self.start("prose")
        if tag == "w":
            self.word(element)
        elif element.get("break") == "no":  # A line or a page ends within a word.
            self.close_up()
            element.tail = (element.tail or "").lstrip()
        elif tag == "gap" and _of_letters(element):
            self.pieces.append(_ILLEGIBLE)
        elif tag in _APART or tag in ("gap", "space") or _kind(element) in _EDITORIAL:
            self.pieces.append(" ")
        elif tag in ("lb", "pb", "cb"):
            self.pieces.append("\n")
        elif tag == "milestone" and element.get("unit") == "ftln":  # Folger Digital Texts.
            self.start("prose" if element.get("ana") == "#prose" else "verse")
        elif tag in ("choice", "app", "rdgGrp", "subst"):
            # An apparatus that points back to its place in the text has only variants.
            readings = [child for child in element if child.tag not in _APART | _UNREAD]
            best = [r for r in readings if r.tag in _PREFERRED or r.find("lem") is not None]
            if "from" not in element.attrib:
                for reading in readings if tag == "subst" else (best or readings)[:1]:
                    self.spoken(reading)
        elif tag in ("l", "p", "ab"):
            self.start("verse" if tag == "l" and element.get("form") != "prose" else "prose")
            self.within(element)
            self.pieces.append(" ")
        elif tag not in _UNREAD:
            self.pieces.append(" " * (tag in _BLOCKS))
            self.within(element)

    def within(self, element: Element) -> None:
        """Gather all that an element holds."""
        self.pieces.append(element.text or "")
        for child in element:
            if element.tag == "restore" and child.tag == "del":  # The deletion was cancelled.
                child.tag = "seg"
            self.spoken(child)
            # Between marked words, a new line in the file is none in the book.
            self.pieces.append((child.tail or "").replace("\n", " " if self.last_word else "\n"))

    def word(self, element: Element) -> None:
        """Gather a marked word, in its regular spelling if the edition gives one."""
        word = (element.text or "").strip()
        if len(element):
            word = _words(element) + _ILLEGIBLE * (element.find(".//gap") is not None)
            word = word if element.find("w") is not None else re.sub("-? ", "", word)
        word = element.get("reg") or element.get("norm") or word
        word = "" if _ILLEGIBLE in word else word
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

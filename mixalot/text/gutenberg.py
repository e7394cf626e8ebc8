"""Project Gutenberg's headers and licences, in each generation of its marks."""

import re

from mixalot.common.cautions import warn

_LONGEST = 40_000  # A licence and the next book's header together are shorter.
_MARK = re.compile(
    r"^[ \t\ufeff]*(?:(?P<start>"
    r"\*+ ?START OF [\w ]{0,20}PROJECT GUTENBERG(?:[^*]{0,300}\*\*+|[^\r\n]*)"
    r"|\*[^\r\n]*SMALL PRINT[^\r\n]*\*END\*+|\*END[* ]THE SMALL PRINT[^\r\n]*)"
    r"|[* ]*(?:END|ENDE|FIN) (?:OF|DIESES|DES|DE) [\w ]{0,20}PROJE[CK]T GUTENBERG[^\r\n]*)",
    re.IGNORECASE | re.MULTILINE,
)
_PARAGRAPH = r"(?:[^\r\n]|\r?\n(?![ \t]*\r?\n))*"
_CREDITS = re.compile(
    r"(?:\s*(?:Produced by|(?:This )?e-?(?:text|book) (?:was )?(?:prepared|produced|scanned) by"
    r"|Transcribed from the|Note: Project Gutenberg|(?:The )?Project Gutenberg(?:'s)? E)"
    rf"(?={_PARAGRAPH}\s+\S)(?![^\r\n]{{200}}){_PARAGRAPH})*",
    re.IGNORECASE,
)


def blank_gutenberg(text: str) -> str:
    r"""Overwrite with spaces what Project Gutenberg added, so that the rest keeps its place.

    >>> blank_gutenberg("Mill.\nEnd of Project Gutenberg's The Mill\nLicence").split()
    ['Mill.']
    """
    ends = text[:_LONGEST] + text[_LONGEST:][-_LONGEST:]
    if not any(name in ends for name in ("Gutenberg", "GUTENBERG", "SMALL PRINT")):
        return text
    kept, start, ended = [], 0, False
    for mark in [*_MARK.finditer(text.replace("\xa0", " ")), None]:
        stretch = text[start : mark.start() if mark else None]
        outside = ended or bool(mark and mark["start"])
        if outside and len(stretch) > _LONGEST:
            warn(
                f"The text that opens {stretch.strip()[:40]!r} lies outside Project Gutenberg's "
                "marks, but is too long for a licence, so it is counted. Cut out any licence in it."
            )
        kept.append(" " * len(stretch) if outside and len(stretch) <= _LONGEST else stretch)
        if mark:
            ended, credits = not mark["start"], _CREDITS.match(text, mark.end())
            start = credits.end() if credits else mark.end()
            kept.append(" " * (start - mark.start()))
    return "".join(kept)

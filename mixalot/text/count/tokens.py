"""The one tokeniser: it finds words, and folds away what differs only in encoding."""

import unicodedata
from collections.abc import Iterator
from functools import cache

lazy import regex
lazy from regex import Pattern

from mixalot.text.gutenberg import blank_gutenberg

# Quotation marks, accents, primes, the koronis and the geresh all do duty as an apostrophe.
_APOSTROPHES = "'`´‘’‛′＇ʹʻʼʽ᾽᾿῾׳"
_SPECIAL_LETTERS = {
    "æ": "ae",
    "œ": "oe",
    "ꝛ": "r",
    "װ": "וו",
    "ױ": "וי",
    "ײ": "יי",
    "\N{ARABIC LETTER KEHEH}": "\N{ARABIC LETTER KAF}",
    "\N{ARABIC LETTER FARSI YEH}": "\N{ARABIC LETTER YEH}",
    "\N{COMBINING COMMA BELOW}": "\N{COMBINING CEDILLA}",  # Romanian is typed with either.
    "\N{COMBINING LATIN SMALL LETTER E}": "\N{COMBINING DIAERESIS}",  # The umlaut of Fraktur.
    "\N{COMBINING GREEK YPOGEGRAMMENI}": "\N{COMBINING GREEK YPOGEGRAMMENI}",  # Not a full iota.
    "\N{ZERO WIDTH SPACE}": " ",
}
# Invisible characters, Hebrew points and cantillation, and Arabic vowel signs and tatweel.
_DROPPED = r"[\p{Default_Ignorable_Code_Point}[\p{Hebrew}&&\p{M}]\u064b-\u0652\u0670\u0640]"
UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Line_Break=Complex_Context}ー]"
_LETTER = rf"[\p{{L}}--{UNSPACED}]"
_RUN = rf"{_LETTER}[{_LETTER}\p{{M}}]*"
_VOWEL = "[aeiouàáâäèéêëìíîïòóôöùúûü]"
# French, Italian and Catalan words lose their vowel, and the space, before another vowel. Any
# Italian word may. What follows then tells it from English th'other, let'em and for'ard.
_ELIDED = (
    r"(?:[cdjlmnstv]|(?:jus|lors|puis|quoi)?qu|(?:a|co|da|de|ne|su|que)ll|gl|un|quest|(?:an)?ch"
    rf"|dov|senz|tutt)(?='(?:[yh]|{_VOWEL}))"
    r"|(?!entr')[a-z]*(?:[bcdfglmnprstvz]|ch)"
    rf"(?='(?:{_VOWEL}{_LETTER}{{3}}|(?:[èé]|io|or[ae]|er[aio]|ha|hai|hanno|ho)(?!{_LETTER})))"
)
_WORD = (
    rf"{_ELIDED}"
    rf"|{_RUN}(?:(?<!\p{{Greek}}\p{{M}}*)'{_RUN})*"
    rf"|[\p{{L}}&&{UNSPACED}]\p{{M}}*"
)
# Underscores part words, unless they set one end of a word in italics: _un_happy, _I_'m.
_ITALICS = (
    r"(?<![\p{L}\p{M}_])(?:_[\p{L}\p{M}]+_[\p{L}\p{M}]+|[\p{L}\p{M}]+_[\p{L}\p{M}]+_)"
    r"(?![\p{L}\p{M}_])|_'_?|'_"
)
# An editor's brackets round the letters that were restored or doubted: τ[ο]ῦ, qu⟨a⟩e.
_BRACKET = r"[\[\]⟨⟩⟦⟧\u2329\u232a\u3008\u3009]"
_BRACKETS = rf"{_BRACKET}(?<=[\p{{L}}\p{{M}}].){_BRACKET}*+(?=[\p{{L}}\p{{M}}])"
# What follows a hyphen that breaks a word: the line's end, and more letters in the same case.
_BREAK = r"[ \t]*(?:\r\n?|\n)[ \t\f]*"
_BROKEN = {
    **dict.fromkeys(
        "-‐¬⸗",
        rf"(?=\s)(?<=[\p{{L}}\p{{M}}].)(?:{_BREAK}(?=\p{{Ll}})|(?<=\p{{Lu}}.){_BREAK}(?=\p{{Lu}}{{2}}))",
    ),
    "\N{SOFT HYPHEN}": r"[ \t]*[\r\n]\s*",
}

_GREEK_WORDS = r"[α-ω][α-ω\p{M}]*(?:[ \0]+[α-ω][α-ω\p{M}]*){0,999}"
# In decomposed Greek: U+0300 grave, U+0301 acute, U+0342 circumflex, U+0313 smooth breathing.
_GREEK_MARKS = {
    "\u0300": "\u0301",
    **dict.fromkeys("\u0302\u0303\u0311", "\u0342"),  # Other shapes of the circumflex.
    **dict.fromkeys("\u0304\u0306\u0323", ""),  # Length marks, and the dot of a doubtful letter.
}
_GREEK_RULES = (
    (r"ρ\u0313ρ\u0314?", "ρρ"),
    # A smooth breathing where none can stand is an elision mark: after a consonant or another
    # breathing, or (below) at the end of a word that is more than one vowel or diphthong.
    (r"\u0313(?<=[βγδζθκλμνξπρστφχψ\u0313]\p{M}*?.)", "'"),
    (r"\u0301(?<=[\u0301\u0342][α-ω\p{M}]*?.)", ""),  # A second accent is an enclitic's.
    (r"\u0313(?![α-ω\p{M}])(?<!(?<![α-ω\p{M}])[αεηιουω]{1,2}.)", "'"),
    (r"([\u0301\u0342])([\u0308\u0313\u0314]+)", r"\2\1"),
    (r"σ(?!\p{M}*[α-ω])(?<=[α-ω]\p{M}*.)", "ς"),
)


@cache
def pattern(source: str) -> Pattern[str]:
    """Compile a pattern with Unicode properties and set operations, on first use."""
    return regex.compile(source, regex.VERSION1)


def tokenise(text: str, *, strip_accents: bool = False, turkish: bool = False) -> list[str]:
    """Split `text` into folded words, exactly as `count` does.

    A word is a run of letters with their combining marks, and of apostrophes between them. In a
    script written without spaces, each character is a word.

    Parameters
    ----------
    text : str
        Running text in any language.
    strip_accents : bool
        Whether to remove accents, breathings and the iota subscript. The vowel signs of Indic
        scripts are not accents, and stay.
    turkish : bool
        Whether the capital I is that of ı, and an apostrophe only sets off a suffix.

    Examples
    --------
    >>> tokenise("‘Don’t,’ said the _ﬁrst_ well-wiſher in 1787.")
    ["don't", 'said', 'the', 'first', 'well', 'wisher', 'in']
    >>> tokenise("Καὶ ἄνθρωπόϲ τιϲ") == tokenise("καί ἄνθρωπος τις")
    True
    """
    mended = mend(blank_gutenberg(text), turkish).replace("\0", " ")
    return next(tokenise_each([mended], strip_accents))


def tokenise_each(pieces: list[str], strip_accents: bool) -> Iterator[list[str]]:
    """Tokenise many short strings, which hold no NUL or line end, folding them in one pass."""
    text = fold(pattern(_BRACKETS).sub("", "\0".join(pieces)), strip_accents=strip_accents)
    if "_" in text:
        # The parts of a word that are joined here are folded again, as one.
        text = fold(pattern(_ITALICS).sub(lambda match: match[0].replace("_", ""), text))
    return map(pattern(_WORD).findall, text.split("\0")[: len(pieces)])


def mend(text: str, turkish: bool) -> str:
    """Close up the words that a line's end breaks, and settle Turkish spelling.

    Every character keeps its place: what must go becomes a soft hyphen, which folds to nothing.
    """
    for hyphen, rest in _BROKEN.items():
        if hyphen in text:
            text = pattern(hyphen + rest).sub(lambda match: "\xad" * len(match[0]), text)
    if turkish:
        text = pattern(r"(?<=[\p{L}\p{M}])['’](?=\p{L})").sub("\xad", text)
        text = pattern(r"I(?!\p{M})").sub("ı", text)
    return text


def fold(text: str, *, strip_accents: bool = False) -> str:
    """Give one spelling to all that differ only in case or encoding. Nothing is split."""
    if text.isascii():
        return text.lower().replace("`", "'")
    text = unicodedata.normalize("NFD", text)
    if "᾿" in text or "῾" in text or "᾽" in text:
        # Older fonts set a capital's breathing and accent before it, as a character of their own.
        text = pattern(r"(?<![\p{L}\p{M}])([᾽᾿῾])(\p{M}*)([ΑΕΗΙΟΥΩΡ])").sub(
            lambda m: m[3] + ("\u0314" if m[1] == "῾" else "\u0313") + m[2], text
        )
    text = unicodedata.normalize("NFD", "".join(map(_fold_character, text)))
    text = text.replace("i\u0307", "i")  # The Turkish capital İ leaves its dot behind.
    text = pattern(_GREEK_WORDS).sub(lambda words: _fold_greek(words[0]), text)
    if strip_accents:
        text = pattern(r"[\u0300-\u036f\u1dc0-\u1dff]").sub("", text)
    return unicodedata.normalize("NFC", text)


@cache
def _fold_character(character: str) -> str:
    if character in _APOSTROPHES:
        return "'"
    if (special := _SPECIAL_LETTERS.get(character.lower())) is not None:
        return special
    if pattern(_DROPPED).match(character):
        return ""
    if not pattern(r"[\p{L}\p{M}]").match(character):
        return character  # Its compatibility form could pass for letters: ™ is TM.
    plain = unicodedata.normalize("NFKD", character).casefold()
    return plain if plain == character else "".join(map(_fold_character, plain))


def _fold_greek(words: str) -> str:
    for mark, replacement in _GREEK_MARKS.items():
        words = words.replace(mark, replacement)
    for source, replacement in _GREEK_RULES:
        words = pattern(source).sub(replacement, words)
    return words

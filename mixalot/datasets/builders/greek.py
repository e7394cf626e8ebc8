"""The Greek Bible: the SBL New Testament, Codex Sinaiticus and the Septuagint.

In the SBL text a word is counted by its lemma if MorphGNT tags it as a conjunction, preposition,
particle, article or pronoun. The other two have no parts of speech and borrow these categories:
a spelling of the codex, or a lemma of the Septuagint, goes where most of its SBL occurrences go.
"""

import io
import re
from pathlib import Path

import pandas as pd

from mixalot.datasets.bibles import NEW_TESTAMENT
from mixalot.datasets.builders.editions import Edition
from mixalot.datasets.builders.verses import FROM_OSIS, VERSE, witness_tables

MORPHGNT = Edition(
    "greek-nt/morphgnt-sblgnt.tar.xz",
    "e27b3a3b3615a34749e0d887243c6c3fe6a0a5331837949be05a9176326f1e38",
)
SINAITICUS = Edition(
    "sinaiticus/cntr-01.tar.xz", "7cf4adf455059b1fb9edc04e0c1e84f76d0f555558e0e92c5f841bad7b1364fa"
)
SEPTUAGINT = Edition(
    "septuagint/lxx-lemmas.tsv.xz",
    "2fed0fd5abcc0916031cdf1acc845ea49035adb19772436f600405be34228e09",
)
# Conjunction, preposition, particle, article, and the four kinds of pronoun.
CLOSED_CLASSES = ("C-", "P-", "X-", "RA", "RD", "RI", "RP", "RR")
# Of parallel versions, those of Codex Vaticanus and the Old Greek Daniel. 2 Esdras is split below.
SEPTUAGINT_BOOKS = FROM_OSIS | {
    "JoshB": "Joshua",
    "JudgB": "Judges",
    "DanOG": "Daniel",
    "2Esd": "Ezra",
}
# MorphGNT's lemmas, with what the Septuagint's list calls them.
SEPTUAGINT_LEMMAS = {
    "ἐγώ": "μου ἐμοῦ μοι ἐμοί μέ ἐμέ ἡμεῖς ἡμῶν ἡμῖν ἡμᾶς",
    "σύ": "σοῦ σοί σέ ὑμεῖς ὑμῶν ὑμῖν ὑμᾶς",
    "οὗτος": "τοῦτο",
    "ὡς": "ὥς",
    "τέ": "τε",
    "ἐνώπιον": "ἐνώπιος",
    "μέχρι(ς)": "μέχρι",
    "ἁλληλουϊά": "ἀλληλούϊα",
}


def build(corpora: Path) -> dict[str, pd.DataFrame]:
    """Count each of the three witnesses by verse and by block."""
    sbl = read_morphgnt(corpora)
    sbl["category"] = sbl["lemma"].where(sbl["pos"].isin(CLOSED_CLASSES))
    return (
        witness_tables("sblgnt", sbl)
        | witness_tables("sinaiticus", _sinaiticus(corpora, sbl))
        | witness_tables("septuagint", _septuagint(corpora, sbl))
    )


def read_morphgnt(corpora: Path) -> pd.DataFrame:
    """A row for each word of the SBL text, in order, as parsed and lemmatised by MorphGNT.

    The columns are ``book``, ``chapter``, ``verse``, ``pos`` (the part of speech), ``parsing``,
    ``word`` (as printed, without punctuation), ``normalised`` and ``lemma``.
    """
    files = sorted(MORPHGNT.members(corpora, "*-morphgnt.txt"))
    words = pd.read_csv(
        io.BytesIO(b"".join(content for _, content in files)),
        sep=" ",
        names=["reference", "pos", "parsing", "punctuated", "word", "normalised", "lemma"],
    )
    reference = words.pop("reference")  # BBCCVV
    return words.drop(columns="punctuated").assign(
        book=(reference // 10_000).map(dict(enumerate(NEW_TESTAMENT, start=1))),
        chapter=reference // 100 % 100,
        verse=reference % 100,
    )


def scribes_words(verse: str) -> list[str]:
    """The words of a transcribed verse as its scribe left them, with και and μου written out.

    >>> scribes_words("ϗ x{ελε/γε} {λε/γι} a{ειπε} το¯ λο|γο%ν ~του =θυ")
    ['και', 'λεγι', 'τον', 'λογον', '=θυ']
    """
    # Neither the first attempt x{}, nor a later hand a{}, nor a word that the editor supplied.
    own = re.sub(r"[xa]\{[^}]*\}|~[^ }]*", "", verse)
    opened = own.translate({ord("¯"): "ν", ord("ϗ"): "και", 0xE001: "μου"})
    # Numerals ($) and sacred names (=) keep their signs, so as not to pass for short words.
    return re.sub(r"[-{}/|\\\d%^]", "", opened).split()


def _sinaiticus(corpora: Path, sbl: pd.DataFrame) -> pd.DataFrame:
    [(_, content)] = SINAITICUS.members(corpora, "01.txt")
    rows = [
        (NEW_TESTAMENT[int(line[:2]) - 40], int(line[2:5]), int(line[5:8]), word)
        for line in content.decode().splitlines()
        for word in scribes_words(line[8:])
    ]
    words = pd.DataFrame(rows, columns=[*VERSE, "word"])
    letters = sbl["word"].str.normalize("NFD").str.lower().str.replace("ς", "σ")
    spelling = letters.str.replace("[^α-ω]", "", regex=True)
    by_spelling = words["word"].map(_usual_category(sbl, spelling))
    by_sound = _sound(words["word"]).map(_usual_category(sbl, _sound(spelling)))
    return words.assign(category=by_spelling.where(words["word"].isin(spelling), by_sound))


def _sound(spellings: pd.Series) -> pd.Series:
    """Merge the vowels that the scribes confuse, as in ισ for εἰς and υμειν for ὑμῖν."""
    return spellings.str.replace("ει", "ι").str.replace("αι", "ε")


def _septuagint(corpora: Path, sbl: pd.DataFrame) -> pd.DataFrame:
    rows = SEPTUAGINT.table(corpora, compression="xz")
    rows = rows[rows["file"].isin(SEPTUAGINT_BOOKS)]
    # An addition such as 4:17a joins verse 17.
    words = rows["ref"].str.extract(r"\.(?P<chapter>\d+)\.(?P<verse>\d+)").astype(int)
    words["book"] = rows["file"].map(SEPTUAGINT_BOOKS)
    # Back to the Hebrew books: 2 Esdras 11-23 is Nehemiah, and Proverbs 32-36 is 25-29.
    for book, first, shift, name in ("Ezra", 11, 10, "Nehemiah"), ("Proverbs", 32, 7, "Proverbs"):
        moved = (words["book"] == book) & (words["chapter"] >= first)
        words.loc[moved, "chapter"] -= shift
        words.loc[moved, "book"] = name
    words.loc[words["chapter"] == 0, ["chapter", "verse"]] = 1, 0  # The preface to Lamentations.
    renamed = {old: new for new, olds in SEPTUAGINT_LEMMAS.items() for old in olds.split()}
    lemmas = rows["lemma"].str.normalize("NFC").replace(renamed)
    return words.assign(category=lemmas.map(_usual_category(sbl, sbl["lemma"])))


def _usual_category(sbl: pd.DataFrame, keys: pd.Series) -> pd.Series:
    """For each key, the category of more than half of its words, if there is one."""
    shares = sbl["category"].groupby(keys.rename("key")).value_counts(normalize=True, dropna=False)
    return shares[shares > 0.5].reset_index().set_index("key")["category"]

"""Lists of function words, and a reader for your own."""

import re
from pathlib import Path

from mixalot.text.labels import tidy_words
from mixalot.text.read.files import PathLike, read_text

__all__ = ["KOINE_GREEK", "MOSTELLER_WALLACE", "STOP_WORDS", "read"]


def read(path: PathLike, *, encoding: str = "utf-8") -> list[str]:
    r"""Read a file of one word to a line. A ``#`` starts a comment, and blank lines are skipped.

    stylo's ``wordlist.txt`` is read too, with its contractions and runs of characters.

    Examples
    --------
    >>> path = getfixture("tmp_path") / "markers.txt"
    >>> _ = path.write_text("# Markers\nupon\n\nwhilst  # Madison's\n")
    >>> read(path)
    ['upon', 'whilst']
    """
    lines = [line.partition("#")[0] for line in read_text(path, encoding).splitlines()]
    words = [str(word) for word in tidy_words(filter(str.strip, lines))]
    if not words:
        raise ValueError(f"{path} lists no words. Put one on each line.")
    if crowded := [word for word in words if re.search(r"\w.*[,;\t]", word)]:
        raise ValueError(f"{path} has the line {crowded[0]!r}. List words alone, one on each line.")
    return words


def _shipped(name: str) -> tuple[str, ...]:
    return tuple(read(Path(__file__).parent / "lists" / f"{name}.txt"))


#: The 70 function words that Mosteller and Wallace (1963) screened for the Federalist.
MOSTELLER_WALLACE = _shipped("mosteller-wallace")
#: The 318 English stop words of scikit-learn.
STOP_WORDS = _shipped("stop-words")
#: Articles, particles, prepositions, pronouns and adverbs of Koine Greek, as inflected forms.
KOINE_GREEK = _shipped("koine-greek")

"""Where each row of a table of counts lies in its text, carried in the table's ``attrs``."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

_WITNESSES, _FEWEST_WITNESSES = 64, 4
_OPENING_WORDS, _OPENING_CHARACTERS = 8, 60


class Place(NamedTuple):
    """Where a row lies in its text."""

    word: int  # How many running words come before it.
    start: int  # Its slice of the string, or of the list of tokens.
    stop: int
    opening: str

    @classmethod
    def within(cls, text: str | list[Any], word: int, start: int, stop: int) -> Self:
        """Add the opening words, of which none is cut short."""
        head = text[start : min(stop, start + _OPENING_CHARACTERS)]
        words = head.split() if isinstance(head, str) else list(map(str, head))
        whole = len(words) - (start + len(head) < stop and len(words) > 1)
        return cls(word, start, stop, " ".join(words[: min(_OPENING_WORDS, whole)]))


class Places(str):
    """The places of the rows of one table, which can tell those rows from any others.

    Pandas hands ``attrs`` on to sums and relabelled copies too, so a row is known by its counts of
    the commonest words as well as by its label. This is a string because pandas and Arrow save
    ``attrs`` as JSON.
    """

    _places: list[Place]
    _rows: pd.Index
    _words: list[Any]
    _counts: NDArray[np.int32]

    @classmethod
    def attach(cls, counts: pd.DataFrame, places: list[Place]) -> None:
        """Record the place of each row of `counts`."""
        self = counts.attrs["places"] = cls("where mixalot.count found each row")
        commonest = np.argsort(-counts.to_numpy().sum(axis=0), kind="stable")[:_WITNESSES]
        self._places, self._rows = places, counts.index
        self._words = counts.columns[commonest].tolist()
        self._counts = counts.to_numpy()[:, commonest].astype(np.int32)

    def __deepcopy__(self, memo: object) -> Self:
        return self  # Pandas copies attrs at every step.

    def of(self, counts: NDArray[Any], rows: pd.Index, words: pd.Index) -> pd.DataFrame | None:
        """Give the place of each of the `rows`, or None unless all are rows that were counted."""
        columns = words.get_indexer(pd.Index(self._words, tupleize_cols=False))
        if (shared := columns >= 0).sum() < min(_FEWEST_WITNESSES, len(shared)):
            return None
        # Selecting with .loc drops the first levels of the labels.
        depth = min(len(_levels(rows[0])), len(_levels(self._rows[0])))

        def keys(labels: pd.Index, cells: NDArray[Any]) -> list[tuple[Any, ...]]:
            pairs = zip(labels, cells.astype(np.int64), strict=True)
            return [(_levels(label)[-depth:], row.tobytes()) for label, row in pairs]

        known: dict[tuple[Any, ...], Place | None] = {}
        for key, place in zip(keys(self._rows, self._counts[:, shared]), self._places, strict=True):
            known[key] = place if known.get(key, place) == place else None
        found = [known.get(key) for key in keys(rows, counts[:, columns[shared]])]
        if None in found:
            return None
        frame = pd.DataFrame(found, rows, list(Place._fields), dtype=object)
        return frame.astype(dict.fromkeys(Place._fields[:3], np.int64))


def with_places(runs: pd.DataFrame, places: pd.DataFrame | None, starts: Any) -> pd.DataFrame:
    """Add the ``first_word``, counted from 1, and ``opening`` of runs that begin at `starts`."""
    if places is None:
        return runs
    first = places.iloc[starts]
    return runs.assign(first_word=first["word"].to_numpy() + 1, opening=first["opening"].to_numpy())


def located(places: pd.DataFrame | None, row: int) -> str:
    """Say where a row begins, as in ``, at word 1,001, "It was the…"``; nothing if not known."""
    if places is None:
        return ""
    word, opening = places["word"].iloc[row], places["opening"].iloc[row]
    # A row that was counted as a text of its own has no position but its label.
    return f", at word {word + 1:,}" * bool(word) + f', "{opening}…"' * bool(opening)


def passages_of(texts: Any, rows: pd.Index, places: pd.DataFrame | None) -> list[tuple[str, str]]:
    """Find each row's own text in the `texts` that were counted, and what lies just before it."""
    if places is None:
        raise ValueError(
            "These units do not know their places in the text. Pass rows as mixalot.count made "
            "them: selected, but not added up, relabelled or read from a file."
        )
    if isinstance(texts, Mapping | pd.Series):
        bodies = {_levels(label): body for label, body in texts.items()}
    else:
        bodies = {(): texts}
    found: list[tuple[str, str]] = []
    last, end = None, 0
    for label, (word, start, stop, opening) in zip(rows, places.to_numpy().tolist(), strict=True):
        keys = [key for key in (_levels(label), _levels(label)[:-1]) if key in bodies]
        body: Any = bodies[(keys or list(bodies))[0]] if keys or len(bodies) == 1 else ""
        body = body if isinstance(body, str | list) else list(body)
        if stop > len(body) or Place.within(body, word, start, stop).opening != opening:
            raise ValueError(
                f"Unit {label!r}, which opens {opening!r}, is not where it was counted. Pass the "
                "very text that mixalot.count was given, or its texts selected as the units were."
            )
        # Between neighbours lies a heading or a space. Units that were left out stay out.
        source = (keys[:1], _levels(label)[-1])
        follows = word > 0 and last == (source[0], source[1] - 1)
        if isinstance(body, str):
            found.append((body[end:start] if follows else "\n\n" * bool(found), body[start:stop]))
        else:
            found.append((" " if follows else "\n\n", " ".join(map(str, body[start:stop]))))
        last, end = source, stop
    return found


def _levels(label: Any) -> tuple[Any, ...]:
    return label if isinstance(label, tuple) else (label,)

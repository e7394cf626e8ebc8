"""The numbers in a spreadsheet that count no word: totals, and facts about the texts.

Most of their headings are also words, so a heading alone never decides. Blanks are NaN.
"""

import re
from collections.abc import Collection, Sequence
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mixalot.common.cautions import warn
from mixalot.common.counts import OTHER, PARTS, quoted
from mixalot.core.arrays import Bools, Floats

# The commonest words of a dozen languages. No text, and no fact about one, is called by these.
COMMONEST = frozenset(
    "the of and to der die und de la le et el que di che ut και καί καὶ δέ δὲ τοῦ и не на את אשר "  # noqa: SIM905
    "כי في من के है 的 之 了".split()
)
LABEL = re.compile(
    "|".join(PARTS) + r"|author|work|text|title|file|doc(ument)?|paper|essay|book|play|letter"
    r"|section|sample|volume|pages?|index|(.*[_ ])?(id|number|no\.|nr\.?)|#|unnamed: \d+",
    re.IGNORECASE,
)
_TOTAL = re.compile(r"(.* |sub-?)?totals?\b.*|sum|all .*|mean|average|freq\w*|[Σ∑]|", re.IGNORECASE)
_FACT = re.compile(
    r"(.*[ _.])?(year|date|published|words?|tokens?|length|total)([ _.].*)?|(?-i:N)", re.IGNORECASE
)


def counts_among(
    values: Floats,
    names: NDArray[Any],
    words: list[Any],
    keep: list[Any],
    labels: int | None,
    percent: bool,
) -> tuple[Bools, Bools]:
    """Find the rows that are texts, given their `names`, and the columns that are words."""
    texts = ~_totals(values, [" ".join(row) for row in names])
    listed = ~_totals(values[texts].T, list(map(str, words))) | [word in keep for word in words]
    if not percent:
        # To say how many columns are labels is to say that the next is none.
        label, keep = (names.shape[1] + 1, keep) if labels is None else (None, [*keep, words[0]])
        words = list(compress(words, listed))
        found = _facts(np.nan_to_num(values[texts][:, listed]), words, keep, label)
        if left_out := quoted(compress(words, found)):
            warn(f"Taken for facts about the texts, and left out: {left_out}. See keep=.")
        listed[listed] = ~found
    return texts, listed


def _totals(values: Floats, names: Sequence[str]) -> Bools:
    """Find the rows that total or average the others, or total those since the last such row.

    A name such as "Total" is borne out by the arithmetic. Any other row must be first or last,
    and add up in more cells than chance can explain.
    """
    named = np.array([bool(_TOTAL.fullmatch(name.strip())) for name in names])
    found, plain, start = np.full(len(names), False), np.nan_to_num(values) * ~named[:, None], 0
    whole = plain.sum(axis=0)
    for row in np.flatnonzero(named & ~named.all()).tolist():
        sums = np.array([whole, whole / (~named).sum(), plain[start:row].sum(axis=0)])
        found[row] = (~(np.abs(sums - values[row]) > 0.5)).all(axis=1).any()
        found[row] &= not (values[row] == 0).all() or "total" in names[row].lower()
        start = row + 1
    for row in (-1, 0) if (~found).sum() > 2 else ():
        rest = np.nansum(values[~found], axis=0) - values[row]
        if not found[row] and (rest == values[row]).all() and np.log1p(abs(rest)).sum() > 20:
            warn(f"{names[row]!r} is taken for a total, and left out.")
            found[row] = True
    return found


def _facts(values: Floats, words: list[Any], keep: Collection[Any], labels: int | None) -> Bools:
    """Find the columns that are facts about the texts, such as their years and lengths.

    Two signs settle it. One is an error that asks, though most count only in the first and last
    columns, where facts stand. If the first column could be a label, `labels` is its number.
    """
    names, k, place = [str(word) for word in words], len(words), np.arange(len(words))
    free = np.array([not (word in COMMONEST or word == OTHER or word in keep) for word in words])
    named = np.array([bool(_FACT.fullmatch(name) or LABEL.fullmatch(name)) for name in names])
    odd = np.array([n not in (n.lower(), "I") or bool(re.search(r"\w[_.:]|#", n)) for n in names])
    low, high, sums = values.min(axis=0), values.max(axis=0), values.sum(axis=0)
    steady = (low >= 1000) & (high < 1.25 * low)
    plain = ~(free & (named | odd))
    rest = values[:, plain].sum(axis=1, keepdims=True) - values * plain
    vast = (values >= rest).all(axis=0) & (low >= 100) & rest.any(axis=0) & (named | (k > 8))
    inner = (plain & ~steady).cumsum()
    among = (inner > 0) & (inner < inner[-1])
    # Capitals mean nothing if they also occur among the plain words, as in German.
    odd &= plain.any() and not (odd & among & ~named & ~vast).any()
    odd[-1] |= names[-1] == "id" and len(set(values[:, -1])) == len(values) > 1
    # Counts grow with a text's length.
    unmoved = steady & (np.ptp(np.log1p(abs(rest)), axis=0) > 0.5) & ~among
    label = (place == 0) & (labels is not None) & bool(LABEL.fullmatch(names[0]))
    found: Bools = free & ~label & (np.sum([named, odd, vast | steady, unmoved], axis=0) > 1)

    def ask(reason: str, suspects: Bools) -> None:
        for i in place[suspects & free & ~found].tolist():
            also = f", labels={labels} if they name the texts" if labels and not i else ""
            raise ValueError(
                f"The numbers under {words[i]!r} may count no word: {reason}. Pass "
                f"skip={[words[i]]} to leave them out{also}, or keep={[words[i]]}."
            )

    if found.any():
        first, last = place[found & (place < 6)], place[found & (place >= k - 6)]
        outer = (place < first.max(initial=0)) | (place > last.min(initial=k))
        ask("facts about the texts part them from the words", outer & (k > 12))
        others = list(compress(words, ~found))
        found[~found] = _facts(values[:, ~found], others, keep, None) if others else False
        return found
    lengths, top = np.array([len(name) for name in names]), sums[[n in COMMONEST for n in names]]
    long = lengths > max(2 * np.median(lengths[np.argsort(-sums)[:10]]), 7)
    rising = len(values) >= 5 and labels is not None and (np.diff(values[:, 0]) > 0).all()
    edge, frequent = np.isin(place, [0, k - 1]), (sums > sums.max() / 10) & (low > 9)
    ask("they may name the texts", label | ((place == 0) & rising))
    ask("the heading is not spelt as the words are", edge & odd)
    ask("they outnumber all the other words together", vast)
    if len(values) > 2:
        ask("they vary less than counts do", edge & steady & (values.var(axis=0) < low))
    if len(top) > 1:
        ask("they outnumber the commonest words", edge & (sums > 2 * top.max()) & (lengths > 3))
    ask("such a word is seldom so frequent", edge & (long | named) & frequent)
    ask("the words after them are in order", (place == 0) & (_sorted(-sums) or _sorted(names)))
    return found


def _sorted(keys: Any) -> bool:
    """Whether the keys ascend only after the first few, and too many do for chance."""
    descents = np.flatnonzero(np.array(keys[1:]) < np.array(keys[:-1]))
    return len(set(keys)) >= 15 and 0 <= int(descents.max(initial=-1)) < 5

"""The numbers in a spreadsheet that count no word: totals, and facts about the texts.

Most of their headings are also words, so a heading alone never decides. Blanks are NaN.
"""

import re
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from mixalot.common.cautions import warn
from mixalot.common.counts import PARTS
from mixalot.core.arrays import Bools, Floats
from mixalot.text.count.columns import OTHER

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
    r"(.*[ _.])?(year|date|published|words?|tokens?|length|total)([ _.].*)?|n", re.IGNORECASE
)


def totals(values: Floats, names: Sequence[str]) -> Bools:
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


def facts(values: Floats, words: list[Any], keep: Collection[Any], labels: int | None) -> Bools:
    """Find the columns that are facts about the texts, such as their years and lengths.

    Two signs settle it. One sign, in the first or last column, is an error that asks. If the first
    column could be a label, `labels` is its number.
    """
    names, place = [str(word) for word in words], np.arange(len(words))
    free = np.array([not (word in COMMONEST or word == OTHER or word in keep) for word in words])
    named = np.array([bool(_FACT.fullmatch(name) or LABEL.fullmatch(name)) for name in names])
    odd = np.array([n not in (n.lower(), "I") or bool(re.search(r"\w[_.:]|#", n)) for n in names])
    low, high, sums = values.min(axis=0), values.max(axis=0), values.sum(axis=0)
    steady = (low >= 1000) & (high < 1.25 * low)
    plain = ~(free & (named | odd | steady))
    # Capitals mean nothing if they also occur among the plain words, as in German.
    among = (plain.cumsum() > 0) & (plain.cumsum() < plain.sum())
    odd &= plain.any() and not (odd & among & ~named).any()
    odd[-1] |= names[-1] == "id" and len(set(values[:, -1])) == len(values) > 1
    rest = values[:, plain].sum(axis=1, keepdims=True) - values * plain
    vast = (
        (values >= rest).all(axis=0) & (low >= 100) & rest.any(axis=0) & (named | (len(words) > 8))
    )
    # Counts grow with a text's length.
    unmoved = steady & (np.ptp(np.log1p(abs(rest)), axis=0) > 0.5) & ~among
    label = (place == 0) & (labels is not None) & bool(LABEL.fullmatch(names[0]))
    found: Bools = free & ~label & (np.sum([named, odd, vast | steady, unmoved], axis=0) > 1)
    if found.any():
        others = [words[i] for i in place[~found].tolist()]
        found[~found] = facts(values[:, ~found], others, keep, None) if others else False
        return found

    lengths, top = np.array([len(name) for name in names]), sums[[n in COMMONEST for n in names]]
    long = lengths > max(2 * np.median(lengths[np.argsort(-sums)[:10]]), 7)
    rising = (place == 0) & (len(values) >= 5) & (np.diff(values[:, 0]) > 0).all()
    signs = {
        "they may name the texts": label | (rising & (labels is not None)),
        "the heading is not spelt as the words are": odd,
        "they outnumber all the other words together": vast,
        "they vary less than counts do": steady & (values.var(axis=0) < low) & (len(values) > 2),
        "they outnumber the commonest words": (sums > 2 * max(top, default=0)) & (len(top) > 1),
        "such a word is seldom so frequent": (long | named) & (sums > sums.max() / 10) & (low > 9),
        "the words after them are in order": (place == 0) & (_sorted(-sums) or _sorted(names)),
    }
    for reason, suspects in signs.items():
        for i in place[suspects & free & np.isin(place, place[[0, -1]])].tolist():
            also = f", labels={labels} if they name the texts" if labels and not i else ""
            raise ValueError(
                f"The numbers under {words[i]!r} may count no word: {reason}. Pass "
                f"skip={[words[i]]} to leave them out{also}, or keep={[words[i]]}."
            )
    return found


def _sorted(keys: Any) -> bool:
    """Whether the keys ascend only after the first few, and too many do for chance."""
    descents = np.flatnonzero(np.array(keys[1:]) < np.array(keys[:-1]))
    return len(set(keys)) >= 15 and 0 <= int(descents.max(initial=-1)) < 5

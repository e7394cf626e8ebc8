"""Recognising, from counts alone, a work that repeats another or was cut from it.

A passage uses no word more often than the text that holds it. That can happen by chance, and
nearly always does beside a far longer text, so it counts only where chance is ruled out: where two
separate texts, even drawn at the very same rates, would fit so well less than once in a billion.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.special import bdtr, bdtrc, gammaln

from mixalot.core.arrays import Bools, Ints, running_totals

_CHANCE = 1e-9
_FEWEST_WORDS = 8  # Tables typed by hand coincide far more often than drawn ones.
_CHANGED = 0.03  # The share of a part's tokens that another edition may spell otherwise.
_PATIENCE = 4  # Wholes are tried from the most alike, until so many have failed.


def contained(parts: Sequence[Ints], wholes: Sequence[Ints]) -> Bools:
    """Find, at ``[i, j]``, whether ``parts[i]`` is a copy of ``wholes[j]`` or was cut from it.

    Each work is an array of its units by the same words. False means "not shown": a short passage
    can be found in a long work only if that is given in units, or on thousands of words.
    """
    found = np.zeros((len(parts), len(wholes)), dtype=bool)
    if not found.size:
        return found
    totals, whole_totals = (np.array([w.sum(axis=0) for w in side]) for side in (parts, wholes))
    likeness = _likeness(totals, wholes, whole_totals)
    for i in np.flatnonzero(np.count_nonzero(totals, axis=1) >= _FEWEST_WORDS).tolist():
        failures, total = 0, totals[i]
        for j in np.argsort(-likeness[i]).tolist():
            found[i, j] = _fits(total, whole_totals[j]) and any(
                _beyond_chance(total, source) for source in _sources(parts[i], wholes[j])
            )
            failures += not found[i, j]
            if failures == _PATIENCE:
                break
    return found


def _likeness(totals: Ints, wholes: Sequence[Ints], whole_totals: Ints) -> NDArray[np.float32]:
    """How each part's departure from the usual rates agrees with a whole's, and its best unit's."""
    usual = np.sqrt(whole_totals.sum(axis=0) / (whole_totals.sum() or 1)).astype(np.float32)

    def directions(counts: Ints) -> NDArray[np.float32]:
        roots: NDArray[np.float32] = np.sqrt(counts, dtype=np.float32)
        roots -= np.outer(roots @ usual, usual)
        roots /= np.linalg.norm(roots, axis=1, keepdims=True) + 1e-9
        return roots

    own = directions(totals)
    likeness: NDArray[np.float32] = own @ directions(whole_totals).T
    for j, whole in enumerate(wholes):
        if len(whole) > 1:
            likeness[:, j] = np.maximum(likeness[:, j], (own @ directions(whole).T).max(axis=1))
    return likeness


def _excess(total: Ints, sources: Ints) -> Ints:
    return np.asarray(np.maximum(total - sources, 0).sum(axis=-1))


def _fits(total: Ints, source: Ints) -> bool:
    return bool(_excess(total, source) <= _CHANGED * total.sum())


def _sources(part: Ints, whole: Ints) -> Iterator[Ints]:
    """Where `part` could come from: all of `whole`, the units they share, or a run of units."""
    yield whole.sum(axis=0)
    if len(whole) == 1:
        return
    own = {row.tobytes() for row in part.astype(whole.dtype)}
    yield whole[[row.tobytes() in own for row in whole]].sum(axis=0)
    total, running = part.sum(axis=0), running_totals(whole)
    edges = running.sum(axis=1)
    # A passage that starts with a unit, or anywhere inside it, ends by these edges.
    for starts in (edges[:-1], edges[1:]):
        runs = running[edges[:-1].searchsorted(starts + total.sum())] - running[:-1]
        yield runs[_excess(total, runs).argmin()]


def _beyond_chance(total: Ints, source: Ints) -> bool:
    """Whether too many words tie, or too few exceed the `source`, for two separate texts.

    In those, the part's share of each word's uses in both would be binomial.
    """
    if not _fits(total, source):
        return False
    used = total + source > 0
    own, both = total[used], (total + source)[used]
    k, ties = len(own), own[2 * own == both]
    # Each tie is at most as likely as with a fair coin, and any of the words might have tied.
    log_ties = (gammaln(2 * ties + 1) - 2 * gammaln(ties + 1) - ties * np.log(4)).sum()
    log_choices = gammaln(k + 1) - gammaln(len(ties) + 1) - gammaln(k - len(ties) + 1)
    if log_ties + log_choices < np.log(_CHANCE):
        return True
    # The lower share, so that one huge column such as "(other)" cannot make the rest look scarce.
    share = min(own.sum() / both.sum(), (own / both).mean())
    uses, words = np.unique(both, return_counts=True)
    exceeding = words @ bdtrc(uses // 2, uses, share) / k
    # Unequal chances have thinner tails than the binomial with their mean (Hoeffding, 1956).
    return bool(bdtr((2 * own > both).sum(), k, exceeding) < _CHANCE)

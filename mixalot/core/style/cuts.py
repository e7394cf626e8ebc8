"""Cuts under the style model.

The offset and the drift tie a text's segments together, so their evidence is no product. The sum
over cuts runs on scores that leave those out, which say where cuts would fall. The evidence for
each number of segments is then the whole model's, by importance sampling with a fixed seed.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import Self

import numpy as np

from mixalot.core.arrays import Bools, Floats, Ints, log_domain, running_totals
from mixalot.core.numerics.special import log_sum_exp
from mixalot.core.style.constants import Calibration
from mixalot.core.style.sequences import ALIKE, Sequence
from mixalot.core.sums.changepoints import Band, Changepoints, placements

# For each number of segments. The prior's draws stand for contrasts too small to place a cut.
_DRAWS, _PRIOR_DRAWS = 9, 3


@dataclass(frozen=True, eq=False)
class CutScores:
    """The log factor for a level of its own in every run of units, about the text's mean."""

    sequence: Sequence
    counted: Bools  # The units that hold a token, which are those of `sequence`.
    backwards: bool = False
    shared = 0.0

    def bands(self, spans: Iterable[tuple[int, int]]) -> Iterator[Band]:
        """Score the runs that end in each of `spans`."""
        sums, weights = self._running
        norms = np.vecdot(sums, sums)
        for a, b in spans:
            ends = slice(a + 1, b + 1)
            squares = norms[ends, None] + norms[:b] - 2 * sums[ends] @ sums[:b].T
            yield a, b, self._scores(squares, np.abs(weights[ends, None] - weights[:b]))

    def total(self, edges: Ints) -> Floats:
        """Add up the scores of the segments that each row of `edges` bounds."""
        sums, weights = (np.diff(running[edges], axis=1) for running in self._running)
        return np.asarray(self._scores(np.vecdot(sums, sums), weights).sum(axis=1))

    def reversed(self) -> Self:
        """The scores of the same units, last first."""
        return replace(self, backwards=not self.backwards)

    @log_domain
    def gains(self, start: int, cut: int, stop: int) -> tuple[float, Floats]:
        """The log factor for a `cut` at the usual amounts, with all words and without each."""
        found, style = self.sequence, self.sequence.style
        a, b, c = running_totals(self.counted)[[start, cut, stop]]
        if not a < b < c:
            return 0.0, np.zeros(len(found.unit))
        sides = slice(a, b), slice(b, c)
        first, second = (np.average(found.y[side], 0, found.weights[side]) for side in sides)
        same = sum(style.noise(found.tokens[side].sum()) for side in sides) / found.unit
        apart = same + 2 * (style.author + style.work) / found.unit
        gains = (first - second) ** 2 * (1 / same - 1 / apart) - style.freedom * np.log(
            apart / same
        )
        gains *= found.power / 2
        return float(gains.sum()), gains.sum() - gains

    def _scores(self, squares: Floats, weights: Floats) -> Floats:
        _, level, size = self._axes
        return np.asarray(squares / (weights + 1 / level) - size * np.log1p(level * weights))

    @cached_property
    def _axes(self) -> tuple[Floats, float, float]:
        """Each axis's weight in the squares, the variance of a level, and the axes' total."""
        found, style = self.sequence, self.sequence.style
        # A cut is placed by the few units on either side of it. Their subject is no noise here.
        noise = style.noise(4 * found.tokens.mean())
        telling = style.author / (style.author + noise) * found.unit / noise
        weights = telling * (telling @ style.freedom) / (telling**2 @ style.freedom)
        level = np.average(
            (style.author + style.work) / found.unit, weights=weights * style.freedom
        )
        weights *= placing_power(found, style.calibration) / 2
        return weights, float(level), float(weights @ style.freedom)

    @cached_property
    def _running(self) -> tuple[Floats, Floats]:
        """The running totals of the weighted units, and of their weights."""
        found, order = self.sequence, slice(None, None, -1 if self.backwards else 1)
        y = (found.y - np.average(found.y, 0, found.weights)) * np.sqrt(self._axes[0])
        rows = np.column_stack([y * found.weights[:, None], found.weights])[order]
        running = running_totals(rows)[running_totals(self.counted[order])]
        return running[:, :-1], running[:, -1]


def placing_power(found: Sequence, known: Calibration) -> float:
    """The power on the scores that place a cut, because the words are not independent."""
    return float(1 / (1 + found.axes * np.exp(known.cut_dependence)))


def proposals(scores: CutScores, sums: Changepoints) -> list[tuple[Ints, Floats]]:
    """For each number of segments, some claims and their log weights as hands and as steps."""
    rng, n, shortest = np.random.default_rng(0), len(scores.sequence.y), sums.min_length
    ranks = running_totals(scores.counted)
    numbers = np.arange(1, sums.most + 1)
    drawn = sums.draw(np.repeat(numbers, _DRAWS), rng).reshape(len(numbers), _DRAWS, -1)
    found = []
    for g, cuts in zip(numbers.tolist(), drawn, strict=True):
        # A placement is a choice of g - 1 of these gaps, each then pushed on by the least lengths.
        gaps, push = n - g * (shortest - 1) - 1, 1 + np.arange(1, g) * (shortest - 1)
        ways = placements(n, g, shortest)
        if ways <= _DRAWS + _PRIOR_DRAWS:
            inner = np.array(list(combinations(range(gaps), g - 1)), np.int64) + push
            logs = np.zeros(ways)
        else:
            anywhere = np.sort(rng.random((_PRIOR_DRAWS, gaps)).argsort()[:, : g - 1]) + push
            inner = np.vstack([ranks[cuts.nonzero()[1] + 1].reshape(_DRAWS, -1), anywhere])
            inner, repeats = np.unique(inner, axis=0, return_counts=True)
            edges = ranks.searchsorted(np.column_stack([0 * repeats, inner, 0 * repeats + n]))
            likelier = scores.total(edges) - sums.log_weights[g - 1]
            logs = np.log(repeats) - np.logaddexp(likelier, math.log(_PRIOR_DRAWS / _DRAWS))
        claims = (np.arange(n) >= inner[:, :, None]).sum(axis=1)
        # A step can fall anywhere, but a source is seldom a sliver: its share is Dirichlet(3).
        spare = np.diff(inner, prepend=0, append=n) - shortest
        even = np.log((spare + 1) * (spare + 2) / 2).sum(axis=1)
        even += math.log(ways) - math.log(math.comb(gaps + 2 * g, 3 * g - 1))
        weights = np.array([even + logs, logs]) - log_sum_exp(logs)
        if g > 2:  # As often as not, two hands take turns.
            claims, weights = np.vstack([claims, claims % 2]), np.tile(weights, 2) - math.log(2)
        found.append((claims, weights))
    return found


def number_prior(most: int) -> Floats:
    """One half for a single source, and the rest in proportion to ``1 / (g (g - 1))``."""
    g = np.arange(2, most + 1)
    return np.r_[0.5, most / max(most - 1, 1) / (2 * g * (g - 1))] if most > 1 else np.ones(1)


def by_number(weighted: list[Floats], room: int | None = None) -> Floats:
    """The log evidence for each number, from that of its weighted claims as hands and as steps.

    One source has `room` for as many parts as there may be sources, so that neither fits better
    by having more.
    """
    hands, steps = np.array([log_sum_exp(logs) for logs in weighted]).T
    single = log_sum_exp(steps[:room] + np.log(number_prior(len(steps[:room]))))
    # Sources that are alike look like one, steps and all, wherever they meet.
    return np.append(single, np.maximum(hands[1:], single + math.log(ALIKE)))


def log_evidence_by_number(
    scores: CutScores, sums: Changepoints, room: int | None = None
) -> Floats:
    """The log evidence for 1 to ``sums.most`` segments, of which the prior leaves `room`."""
    found, drawn = scores.sequence, enumerate(proposals(scores, sums), 1)
    weighted = [found.log_evidence(z, found.fresh(g)) + logs for g, (z, logs) in drawn]
    return by_number(weighted, room)


def needs_room(scores: CutScores, wide: Changepoints, by_fewer: Floats) -> bool:
    """Whether the number that fits best in `wide` sums outweighs one source, as `by_fewer` had it.

    Too few segments can fit no better than one does, and then give no sign that more would.
    """
    if (g := int(wide.log_weights.argmax()) + 1) <= len(by_fewer):
        return False
    found, (claims, logs) = scores.sequence, proposals(scores, wide)[g - 1]
    own = log_sum_exp(found.log_evidence(claims, found.fresh(g)) + logs)
    hands, steps = own + math.log(number_prior(wide.most)[g - 1])
    return bool(hands > np.logaddexp(by_fewer[0], steps) - math.log(2))

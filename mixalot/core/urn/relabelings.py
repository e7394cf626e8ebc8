"""How well a labeling of blocks predicts each block from the others with its label."""

from functools import cached_property

import numpy as np
from gmpy2 import mpq

from mixalot.core.arrays import Floats, Ints
from mixalot.core.limits import MAX_EXACT_BITS, check_limit
from mixalot.core.numerics.integers import product, rising
from mixalot.core.numerics.special import log_rising, rising_table
from mixalot.core.urn.source import Urn

# A table of log-gammas pays while it is short, and its differences are then good to 1e-8.
_TABLE_TOKENS = 2_000_000


class Predictor:
    r"""The non-zero counts of some blocks, ready to be scored under many labelings.

    With :math:`R_{iv}` the count of word :math:`v` in the other blocks that share the label of
    block :math:`i`, the score is the logarithm of

    .. math:: \prod_i \frac{\prod_v (a_v + R_{iv})_{U_{iv}}}{(\sum_v a_v + R_{iv})_{N_i}}
    """

    def __init__(self, urn: Urn, counts: Ints) -> None:
        self.urn, self.tokens = urn, counts.sum(axis=1)
        self.block, self.word = np.nonzero(counts)  # The other cells weigh one.
        self.count = counts[self.block, self.word]
        self._weights = self.count.astype(float)

    def log_score(self, labels: Ints) -> float:
        """Score `labels`, which number the classes from zero, to full accuracy."""
        cells, tokens = self._class_totals(labels)
        words = log_rising(self.urn.parameters[self.word] + (cells - self.count), self.count)
        return float(words.sum() - self._log_normaliser(tokens))

    def quick_log_score(self, labels: Ints) -> float:
        """Score `labels` from a table of log-gammas, for the many labelings of a null."""
        if self._table is None:
            return self.log_score(labels)
        table, starts = self._table
        cells, tokens = self._class_totals(labels)
        cells += starts
        words = table.take(cells) - table.take(cells - self.count)
        return float(words.sum() - self._log_normaliser(tokens))

    def exact_score(self, labels: Ints) -> mpq:
        """Compute the probability whose logarithm is the score."""
        bits = self.urn.bits(int(self.tokens.sum()))
        check_limit(bits, MAX_EXACT_BITS, "bits of exact arithmetic", "Leave out exact=True.")
        balls, step = self.urn.balls, self.urn.step
        cells, tokens = self._class_totals(labels)
        words = zip(self.word.tolist(), cells.tolist(), self.count.tolist(), strict=True)
        blocks = zip(tokens.tolist(), self.tokens.tolist(), strict=True)
        return mpq(
            product(rising(balls[v] + step * (total - n), step, n) for v, total, n in words),
            product(rising(self.urn.total + step * (total - n), step, n) for total, n in blocks),
        )

    def _class_totals(self, labels: Ints) -> tuple[Ints, Ints]:
        """For each cell its word's count in its class, and for each block its class's tokens."""
        slots = (labels * len(self.urn.balls)).take(self.block) + self.word
        cells = np.bincount(slots, self._weights).astype(np.int64).take(slots)
        return cells, np.bincount(labels, self.tokens).astype(np.int64).take(labels)

    def _log_normaliser(self, class_tokens: Ints) -> float:
        others = self.urn.total / self.urn.step + (class_tokens - self.tokens)
        return float(log_rising(others, self.tokens).sum())

    @cached_property
    def _table(self) -> tuple[Floats, Ints] | None:
        """The log rising factorials, and where those of each cell's word start."""
        if self.tokens.sum() > _TABLE_TOKENS:
            return None
        totals = np.bincount(self.word, self._weights).astype(np.int64)
        table, starts = rising_table(self.urn.parameters, totals)
        return table, starts[self.word]


def null_scores(
    predictor: Predictor, labels: Ints, strata: Ints, draws: int, rng: np.random.Generator
) -> Floats:
    """Score `draws` relabelings, each a shuffle of `labels` within every one of the `strata`."""
    order = np.argsort(strata, kind="stable")
    shuffled = np.empty_like(labels)
    scores = np.empty(draws)
    for draw in range(draws):
        shuffled[order] = labels[np.argsort(strata + 0.5 * rng.random(len(labels)))]
        scores[draw] = predictor.quick_log_score(shuffled)
    return scores

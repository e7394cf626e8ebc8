"""What `segment` returns."""

from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd
from gmpy2 import mpq

from mixalot.common.arguments import Seed, whole_number
from mixalot.common.counts import Labels, Table, quoted, row_labelled
from mixalot.common.paragraphs import (
    chance,
    dirichlet_stated,
    in_prose,
    odds_moved,
    paragraph,
    weighed,
)
from mixalot.common.places import located, with_places
from mixalot.common.results import LN10, Result, Series, counted
from mixalot.core.arrays import Floats, log_domain, running_totals
from mixalot.core.limits import check_memory
from mixalot.core.numerics.integers import log_ratio
from mixalot.core.numerics.special import log_sum_exp, normalised
from mixalot.core.sums.changepoints import Changepoints
from mixalot.core.urn.segments import ExactSegments, UrnScores
from mixalot.models.evidences import Evidence
from mixalot.models.influences import Influence
from mixalot.plots.canvas import Axes
from mixalot.plots.segments import cut_strip

# The posterior probability of the largest number allowed at which it holds the posterior back.
PRESSED = 0.1


class Segmentation(Result):
    """The posterior over the ways to cut a text into contiguous segments.

    A cut is named by the label of the unit before it. Methods that take `n_segments` condition
    on that number, and otherwise average over its posterior.

    Attributes
    ----------
    model : str
        ``"overdispersed"`` or ``"independent"``.
    population : str
        The population and the number of words that the default model rests on.
    """

    model: str
    population: str
    _table: Table
    _sums: Changepoints
    _log_weights: Floats  # The log evidence for each number, less the term that they share.
    _prior: tuple[mpq, ...]

    @property
    def k(self) -> int:
        """The number of words that occur in the text."""
        return len(self._table.columns)

    @property
    def n_segments(self) -> Series[float]:
        """The posterior probability of each number of segments."""
        return pd.Series(self._weights(None), self._numbers, name="probability")

    @property
    def log10_evidence(self) -> Series[float]:
        """The evidence for each number of segments. By default, only their ratios count."""
        logs = self._log_weights + self._sums.scores.shared
        return pd.Series(logs / LN10, self._numbers, name="log10_evidence")

    @property
    def log10_gain(self) -> float:
        """The best split: the largest factor of several segments against one, or NaN if none.

        The default model goes no further than the last number that the prior allows.
        """
        log = self._log_weights
        if self.population:  # The default model weighs one source only against the numbers allowed.
            log = log[: np.flatnonzero(np.isfinite(self._log_joint))[-1] + 1]
        return float(log[1:].max() - log[0]) / LN10 if len(log) > 1 else np.nan

    @property
    def pressed(self) -> bool:
        """Whether `max_segments` holds the posterior back: the text has room for more."""
        room = int(self._sums.counted.sum()) // self._sums.min_length
        return bool(self._sums.most < room and self._weights(None)[-1] > PRESSED)

    @cached_property
    def evidence(self) -> Evidence:
        """The evidence, summed over the prior on the number of segments."""
        log = float(log_sum_exp(self._log_joint)) + self._sums.scores.shared
        return self._evidence(log, self._prior)

    def evidence_given(self, n_segments: int) -> Evidence:
        """Give the evidence for one number of segments, which ``.exact()`` makes a rational."""
        weights = self._weights(whole_number(n_segments, "n_segments"))
        log = float(self._log_weights[n_segments - 1]) + self._sums.scores.shared
        return self._evidence(log, tuple(mpq(int(weight)) for weight in weights))

    def boundaries(self, n_segments: int | None = None) -> Series[float]:
        """Give the probability of a cut after each unit but the last."""
        chances = self._sums.cut_probabilities(self._weights(n_segments))
        return pd.Series(chances, self._table.rows[:-1], name="probability")

    def cut_within(self, first: Any, last: Any, n_segments: int | None = None) -> float:
        """Give the probability of a cut after at least one of the units `first` to `last`."""
        start, stop = self._stretch(first, last)
        stop = min(stop, self._sums.units - 1)
        return float(self._sums.any_cut(start + 1, stop, self._weights(n_segments)))

    def best(self, n_segments: int | None = None) -> pd.DataFrame:
        """Give the most probable placement of `n_segments`, by default the most probable number.

        Each row is a segment, with the labels of its ``first`` and ``last`` units and its numbers
        of ``units`` and ``tokens``. Units from `count` add the number of the segment's
        ``first_word`` in its text, and its ``opening`` words.
        """
        edges = self._sums.best(int(self._weights(n_segments).argmax()) + 1)
        labels = self._table.rows.to_flat_index()
        columns = {
            "first": labels[edges[:-1]],
            "last": labels[edges[1:] - 1],
            "units": np.diff(edges),
            "tokens": np.diff(running_totals(self._table.tokens)[edges]),
        }
        segments = pd.DataFrame(columns, pd.RangeIndex(1, len(edges), name="segment"))
        return with_places(segments, self._table.places, edges[:-1])

    @log_domain
    def sample(
        self, size: int = 1, n_segments: int | None = None, *, rng: Seed = None
    ) -> pd.DataFrame:
        """Draw independent segmentations from the posterior itself, with no Markov chain.

        Each row is a draw, with True under every unit that a cut follows.
        """
        size = whole_number(size, "size")
        check_memory(3 * size * self._sums.units, "the draws", "Draw in batches.")
        generator = np.random.default_rng(rng)
        numbers = generator.choice(self._sums.most, size, p=self._weights(n_segments)) + 1
        cuts = self._sums.draw(numbers, generator)
        return pd.DataFrame(cuts, pd.RangeIndex(size, name="draw"), self._table.rows[:-1])

    def influence(self, after: Any = None, *, first: Any = None, last: Any = None) -> Influence:
        """Find which words decide a cut: the factor for it, against no cut, without each word.

        Parameters
        ----------
        after : label, optional
            The unit before the cut; by default the likeliest cut in the stretch.
        first, last : label, optional
            The stretch that the cut divides; by default the whole text. Where there are other
            cuts, pass the ends of the two segments that meet at this one.
        """
        start, stop = self._stretch(first, last)
        if after is not None:
            cut = row_labelled(after, self._table.rows, "after") + 1
        elif stop - start > 1 and self._sums.most > 1:
            chances = self.boundaries(max(2, int(self._weights(None).argmax()) + 1)).to_numpy()
            cut = start + 1 + int(chances[start : stop - 1].argmax())
        else:
            cut = stop
        if not start < cut < stop:
            raise ValueError(
                f"A cut after {self._label(cut - 1)} does not divide the units from "
                f"{self._label(start)} to {self._label(stop - 1)}. It needs a unit on each side."
            )
        value, without = self._sums.scores.gains(start, cut, stop)
        counts = np.asarray(self._table.matrix[start:stop].sum(axis=0))
        quantity = f"log10 factor for a cut after {self._label(cut - 1)}"
        return Influence.of(quantity, value / LN10, self._table.columns, counts, without / LN10)

    def summary(self) -> str:
        """State the number of segments, the likeliest cuts, and what to beware of."""
        table, posterior, most = self._table, self._weights(None), self._sums.most
        modal = int(posterior.argmax()) + 1
        words = counted(self.k, "word")
        lines = [
            f"{counted(len(table.rows), 'unit')}, {counted(int(table.tokens.sum()), 'token')}, "
            f"under {self.population or f'model {self.model!r}, on {words}'}",
            f"Most probable: {counted(modal, 'segment')} ({posterior[modal - 1]:.3f}). "
            f"More than one: {posterior[1:].sum():.3f}",
        ]
        if np.isfinite(self._log_joint[1:]).any():
            lines.append(
                f"Best split against one segment: log10 Bayes factor {self.log10_gain:+,.1f}"
            )
            lead = (
                "Likeliest cuts" if posterior[0] < 0.5 else "If it does divide, the likeliest cuts"
            )
            cuts = self._likeliest_cuts()
            shown = " " + ", ".join(cuts) if table.places is None else "\n  ".join(["", *cuts])
            lines.append(f"{lead}, after:{shown}")
        if self.pressed:
            lines.append(
                f"The posterior is pressed against max_segments={most} ({posterior[-1]:.3f} "
                "there): raise it before reading off a number of segments."
            )
        if (empty := table.tokens == 0).any():
            lines.append(f"No listed word, and so no evidence, in: {quoted(table.rows[empty])}")
        return "\n".join(lines)

    @log_domain
    def paragraph(self) -> str:
        """Write the finding for a paper, with the data, model and priors that produced it."""
        table, posterior, one = self._table, self._weights(None), float(self._prior[0])
        chances, modal = self.boundaries().to_numpy(), int(posterior.argmax()) + 1
        cuts = [
            f"after unit {in_prose([table.rows[j - 1]])} ({chance(chances[j - 1])})"
            + located(table.places, j)
            for j in self._sums.best(modal)[1:-1]
        ]
        findings = [
            weighed(odds_moved(self._log_joint, one), "a division", "one undivided text"),
            f"The likeliest number of segments is {modal} ({chance(posterior[modal - 1])})"
            + (f", best divided {in_prose(cuts, 5)}." if cuts else "."),
            "The text may hold more segments than were allowed." * self.pressed,
        ]
        priors = (
            f"The prior probabilities of 1 to {len(posterior)} segments were "
            f"{in_prose((f'{float(p):.2g}' for p in self._prior), 6)}, and a segment had at least "
            f"{counted(self._sums.min_length, 'unit')}."
        )
        if isinstance(scores := self._sums.scores, UrnScores):
            priors += dirichlet_stated(scores.urn)
        data = f" in {counted(len(table.rows), 'unit')}"
        return paragraph(findings, data, table, self.population, priors)

    def to_frame(self) -> pd.DataFrame:
        """Give each number of segments its ``prior``, ``log10_evidence`` and ``probability``."""
        prior = pd.Series(map(float, self._prior), self._numbers, name="prior")
        return pd.concat([prior, self.log10_evidence, self.n_segments], axis=1)

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the probability of a cut after each unit; if that is unlikely, given a division."""
        ax = cut_strip(self._shown_cuts(), ax)
        if (whole := self._weights(None)[0]) >= 0.5:
            ax.set_title(f"If it divides, which has probability {1 - whole:.2f}", fontsize="medium")
        return ax

    def _likeliest_cuts(self) -> list[str]:
        chances = self._shown_cuts().to_numpy()
        top = np.argsort(-chances, kind="stable")[:6]
        return [
            f"{self._label(j)} ({chances[j]:.3f}){located(self._table.places, j + 1)}"
            for j in sorted(top[chances[top] >= 0.1 * chances.max()].tolist())
        ]

    def _shown_cuts(self) -> Series[float]:
        if self._weights(None)[0] < 0.5 or not np.isfinite(self._log_joint[1:]).any():
            return self.boundaries()
        chances = self._sums.cut_probabilities(np.r_[0, normalised(self._log_joint[1:])])
        return pd.Series(chances, self._table.rows[:-1], name="probability")

    @property
    def _numbers(self) -> Labels:
        return pd.RangeIndex(1, self._sums.most + 1, name="n_segments")

    @cached_property
    def _log_joint(self) -> Floats:
        log_prior = [log_ratio(weight.numerator, weight.denominator) for weight in self._prior]
        return np.add(self._log_weights, log_prior)

    @cached_property
    def _exact(self) -> ExactSegments | None:
        sums = self._sums
        if isinstance(sums.scores, UrnScores):
            return ExactSegments(sums.scores, sums.most, sums.min_length)
        return None

    def _evidence(self, log: float, weights: tuple[mpq, ...]) -> Evidence:
        return Evidence(log, partial(self._exact.mixture, weights) if self._exact else None)

    def _weights(self, n_segments: int | None) -> Floats:
        """The probability of each number of segments: the posterior, or all on the one given."""
        if n_segments is None:
            return normalised(self._log_joint)
        most = self._sums.most
        if whole_number(n_segments, "n_segments") > most:
            raise ValueError(
                f"n_segments={n_segments} is more than the {most} summed over. Raise "
                "max_segments, if the text has units enough."
            )
        return np.asarray(np.arange(1, most + 1) == n_segments, dtype=float)

    def _label(self, position: int) -> str:
        return quoted([self._table.rows[position]])

    def _stretch(self, first: Any, last: Any) -> tuple[int, int]:
        """The positions before unit `first` and after unit `last`; None is the text's own end."""
        rows = self._table.rows
        start = 0 if first is None else row_labelled(first, rows, "first")
        stop = len(rows) if last is None else row_labelled(last, rows, "last") + 1
        if stop <= start:
            raise ValueError(f"first={first!r} comes after last={last!r}. Swap them.")
        return start, stop

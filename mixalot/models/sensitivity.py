"""Which cuts of the paper's model stay put when its prior on the rates changes."""

from collections.abc import Callable, Hashable, Sequence

import numpy as np
import pandas as pd

from mixalot.common.arguments import Number
from mixalot.common.counts import Counts, quoted
from mixalot.common.results import Result, Series
from mixalot.models.segment_results import Segmentation
from mixalot.models.segmentation import NumberPrior, segment
from mixalot.plots.canvas import Axes
from mixalot.plots.segments import cut_strip


class SegmentSensitivity(Result):
    """One text under the paper's model at several alphas. Its tables have a column for each."""

    _results: dict[Hashable, Segmentation]

    @property
    def results(self) -> dict[Hashable, Segmentation]:
        """The whole result at each alpha."""
        return dict(self._results)

    @property
    def n_segments(self) -> pd.DataFrame:
        """The posterior probability of each number of segments."""
        return self._side_by_side(lambda result: result.n_segments)

    @property
    def log10_gain(self) -> Series[float]:
        """The best split: the largest log10 Bayes factor of several segments against one."""
        gains = {alpha: result.log10_gain for alpha, result in self._results.items()}
        return pd.Series(gains, name="log10_gain").rename_axis("alpha")

    def boundaries(self, n_segments: int | None = None) -> pd.DataFrame:
        """Give the probability of a cut after each unit, overall or given `n_segments`."""
        return self._side_by_side(lambda result: result.boundaries(n_segments))

    def cuts(self, n_segments: int | None = None) -> pd.DataFrame:
        """List the cuts that are more likely than not at some alpha; ``stable`` if at all."""
        chances = self.boundaries(n_segments)
        votes = (chances.to_numpy() > 0.5).sum(axis=1)
        return chances.assign(stable=votes == len(self._results)).iloc[np.flatnonzero(votes)]

    def summary(self) -> str:
        """State the number of segments at each alpha, and which cuts stay put."""
        cuts, results = self.cuts(), self._results.values()
        stable = cuts["stable"].to_numpy()
        lines = [
            "The paper's model ('independent'), not the default, at alpha = "
            + ", ".join(map(str, self._results)),
            f"Most probable number of segments: {', '.join(map(str, self.n_segments.idxmax()))}",
            f"Best split, log10 Bayes factor: {', '.join(f'{g:+,.1f}' for g in self.log10_gain)}",
            f"Cuts that stay put, after: {quoted(cuts.index[stable]) or 'none'}",
            f"Cuts that turn on alpha, after: {quoted(cuts.index[~stable]) or 'none'}",
        ]
        if pressed := [str(a) for a, s in zip(self._results, results, strict=True) if s.pressed]:
            lines.append(f"Pressed against max_segments at alpha = {', '.join(pressed)}")
        return "\n".join(lines)

    def to_frame(self) -> pd.DataFrame:
        """Give the table of `cuts`."""
        return self.cuts()

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the probability of a cut after each unit, at each alpha."""
        return cut_strip(self.boundaries(), ax)

    def _side_by_side(self, part: Callable[[Segmentation], pd.Series]) -> pd.DataFrame:
        columns = [part(result) for result in self._results.values()]
        alphas = pd.Index(list(self._results), dtype=object, name="alpha")
        return pd.DataFrame(np.column_stack(columns), columns[0].index, alphas)


def segment_sensitivity(
    units: Counts,
    *,
    alphas: Sequence[Number] = ("1/k", 0.5, 1),
    max_segments: int = 6,
    min_length: int = 1,
    prior: NumberPrior = None,
    progress: bool = True,
) -> SegmentSensitivity:
    """Segment a text under the paper's model at several alphas, and show which cuts stay put.

    This repeats ``segment(model="independent")``, which takes ordinary scatter for a change of
    source. The default model has no alpha: check its cuts with `stability`.

    Parameters
    ----------
    units : DataFrame, array or sparse matrix
        The counts, a row for each unit in reading order.
    alphas : sequence of numbers or "1/k"
        The symmetric Dirichlet priors to try.
    max_segments, min_length, prior, progress
        As in `segment`.

    Examples
    --------
    >>> found = segment_sensitivity([[30, 2], [28, 3], [2, 31]])
    >>> found.cuts()["stable"].to_dict()
    {1: True}
    """
    if np.ndim(np.asarray(alphas, dtype=object)) != 1 or not len(alphas):
        raise ValueError(f"alphas={alphas!r} must be a list of priors, such as ['1/k', 0.5, 1].")
    results: dict[Hashable, Segmentation] = {
        alpha: segment(
            units,
            alpha=alpha,
            max_segments=max_segments,
            min_length=min_length,
            model="independent",
            prior=prior,
            progress=progress,
        )
        for alpha in alphas
    }
    return SegmentSensitivity(results)

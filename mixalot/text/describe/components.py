"""A map of the texts on their first two principal components."""

import numpy as np
import pandas as pd
lazy from scipy.linalg import eigh
lazy from scipy.sparse.linalg import aslinearoperator, eigsh

from mixalot.common.counts import Counts, as_table, quoted
from mixalot.common.results import Result, counted
from mixalot.core.arrays import Floats, log_domain
from mixalot.plots.canvas import Axes
from mixalot.plots.likeness import labelled_points
from mixalot.text.describe.distance import listed_words, standard_scores

_DENSE_SIDE = 2000


class Components(Result):
    """The texts on their first two principal components."""

    _scores: pd.DataFrame
    _loadings: pd.DataFrame
    #: The fraction of the variance that each component holds.
    explained: tuple[float, float]

    @property
    def loadings(self) -> pd.DataFrame:
        """The weight of each word in each component."""
        return self._loadings.copy()

    def summary(self) -> str:
        """Say how much each component holds, and which words lie at its ends."""
        texts, words = counted(len(self._scores), "text"), counted(len(self._loadings), "word")
        lines = [f"Principal components of {texts} on {words}"]
        for name, share in zip(self._loadings, self.explained, strict=True):
            heaviest = self._loadings[name].abs().nlargest(5).index
            lines.append(f"  {name}: {share:.1%} of the variance, led by {quoted(heaviest)}")
        return "\n".join(lines)

    def to_frame(self) -> pd.DataFrame:
        """Give the place of each text on the map."""
        return self._scores.copy()

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the map, with a colour and a marker for each value of the first index level."""
        x, y = (
            f"Component {i} ({share:.0%} of variance)" for i, share in enumerate(self.explained, 1)
        )
        return labelled_points(self._scores.dropna(), x, y, ax)


@log_domain
def principal_components(texts: Counts) -> Components:
    """Map the texts on the first two principal components of their standardised word rates.

    Parameters
    ----------
    texts : DataFrame, array or sparse matrix
        As for `distances`. The components are those of the correlation matrix, each signed so that
        its heaviest word is positive.

    Examples
    --------
    >>> round(principal_components([[1, 9], [5, 5], [8, 2]]).explained[0], 9)  # Rates on a line.
    1.0
    """
    table = as_table(texts, "texts")
    listed = listed_words(table)
    full = ~listed.warn_if_empty("it is left off the map")
    scores, varying = standard_scores(table, listed, full)
    if scores.shape[1] < 2:
        raise ValueError("A map needs two words whose rates vary. Count more words.")
    # Two eigenvectors of the smaller Gram matrix cost far less than a whole SVD.
    tall = scores if len(scores) >= scores.shape[1] else scores.T
    variances, vectors = _two_eigenvectors(tall)
    axes = vectors[:, ::-1] if tall is scores else np.linalg.qr(tall @ vectors[:, ::-1])[0]
    heaviest = np.abs(axes).round(12).argmax(axis=0)
    axes = axes * np.sign(axes[heaviest].diagonal())
    places = np.full((len(full), 2), np.nan)
    places[full] = scores @ axes
    second, first = (variances.clip(0) / np.vdot(scores, scores)).tolist()
    names = ["PC1", "PC2"]
    loadings = pd.DataFrame(axes, listed.columns[varying], names)
    return Components(pd.DataFrame(places, table.rows, names), loadings, (first, second))


def _two_eigenvectors(tall: Floats) -> tuple[Floats, Floats]:
    """The two largest eigenvalues of the Gram matrix of `tall`, rising, and their vectors."""
    size = tall.shape[1]
    if size <= _DENSE_SIDE:
        return eigh(tall.T @ tall, subset_by_index=(size - 2, size - 1))
    # The dense solver is cubic, and cannot be interrupted.
    gram = aslinearoperator(tall.T) @ aslinearoperator(tall)
    return eigsh(gram, 2, which="LA", v0=np.random.default_rng(0).random((size,)))

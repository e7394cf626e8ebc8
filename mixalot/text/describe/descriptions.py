"""A first look at a table of counts: distances, a map, and the richness of each vocabulary.

These describe. None is evidence, and none says how sure it is.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from mixalot.common.arguments import one_of
from mixalot.common.cautions import warn
from mixalot.common.counts import Counts, Table, as_table, quoted
from mixalot.common.results import Result, counted
from mixalot.core.arrays import Bools, Floats, log_domain
from mixalot.core.limits import check_limit
from mixalot.text.count.columns import OTHER

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_COMPARED_TEXTS = 10_000
# A row is a scrap if it has fewer tokens than this, and under a tenth of the usual row's.
_SCRAP_TOKENS = 100
_CELLS_AT_ONCE, _ROWS_AT_ONCE = 30_000, 1000
_COUNTS_AT_ONCE = 2_000_000
_DENSE_SIDE = 2000


@log_domain
def distances(texts: Counts, *, metric: str = "delta") -> pd.DataFrame:
    r"""Measure how far each text is from every other.

    Parameters
    ----------
    texts : DataFrame, array or sparse matrix
        A row per text and a column per word. A column ``"(other)"`` adds to the length of a text,
        and is not itself compared.
    metric : {"delta", "cosine"}
        Burrows's Delta, :math:`\frac1k \sum_v |z_{av} - z_{bv}|`, where :math:`z` is a word's rate
        in standard deviations over the texts and :math:`k` counts the words that vary; or one
        minus the cosine of the angle between the rows of counts.

    Returns
    -------
    DataFrame
        Text by text. A text with no listed word is named in a warning, and has NaN.

    Examples
    --------
    >>> distances([[3, 4], [4, 3]], metric="cosine").round(2).to_numpy()  # 1 - 24/25
    array([[0.  , 0.04],
           [0.04, 0.  ]])
    """
    one_of(metric, "metric", ("delta", "cosine"))
    table = as_table(texts, "texts")
    n = len(table.rows)
    check_limit(n, MAX_COMPARED_TEXTS, "texts to compare", "Use fewer texts, or longer units.")
    listed = _listed(table)
    full = ~listed.warn_if_empty("its distances are NaN")
    if metric == "delta":
        scores, _ = _standard_scores(table, listed, full)
        between = _mean_differences(scores)
    else:
        between = _products(listed.matrix[full].astype(float))
        norms = np.sqrt(between.diagonal())
        between /= np.outer(norms, norms)
        np.subtract(1, between, out=between).clip(0, out=between)
        np.fill_diagonal(between, 0)
    if not full.all():
        between, known = np.full((n, n), np.nan), between
        between[np.ix_(full, full)] = known
    return pd.DataFrame(between, table.rows, table.rows, copy=False)


@dataclass(frozen=True, eq=False, repr=False)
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

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the map, with a colour and a marker for each value of the first index level."""
        from mixalot.plots.scatter import labelled_points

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
    listed = _listed(table)
    full = ~listed.warn_if_empty("it is left off the map")
    scores, varying = _standard_scores(table, listed, full)
    if scores.shape[1] < 2:
        raise ValueError("A map needs two words whose rates vary. Count more words.")
    # Two eigenvectors of the smaller Gram matrix cost far less than a whole SVD.
    tall = scores if len(scores) >= scores.shape[1] else scores.T
    variances, vectors = _two_eigenvectors(tall)
    axes = vectors[:, ::-1] if tall is scores else np.linalg.qr(tall @ vectors[:, ::-1])[0]
    axes = axes * np.sign(axes[np.abs(axes).round(12).argmax(axis=0), [0, 1]])
    places = np.full((len(full), 2), np.nan)
    places[full] = scores @ axes
    second, first = (variances.clip(0) / np.vdot(scores, scores)).tolist()
    names = ["PC1", "PC2"]
    loadings = pd.DataFrame(axes, listed.columns[varying], names)
    return Components(pd.DataFrame(places, table.rows, names), loadings, (first, second))


@log_domain
def richness(texts: Counts) -> pd.DataFrame:
    r"""Measure the vocabulary of each text.

    Parameters
    ----------
    texts : DataFrame, array or sparse matrix
        Counts of all the words, as ``count(texts)`` gives. Most of the measures move with the
        length of a text, so compare units of one size.

    Returns
    -------
    DataFrame
        With :math:`N` ``tokens`` of :math:`V` ``types``, the counts :math:`n_v`, and :math:`V_1`
        words that occur once:

        - ``type_token_ratio``: :math:`V / N`
        - ``hapax_ratio``: :math:`V_1 / V`
        - ``yule_k``: :math:`10^4 \sum n_v (n_v - 1) / N^2`
        - ``simpson_d``: :math:`\sum n_v (n_v - 1) / (N (N - 1))`
        - ``herdan_c``: :math:`\log V / \log N`
        - ``guiraud_r``: :math:`V / \sqrt N`
        - ``entropy_bits``: :math:`-\sum (n_v / N) \log_2 (n_v / N)`

        A measure that a text is too short to have is NaN.

    Examples
    --------
    >>> richness([2, 1, 1]).loc[0, ["type_token_ratio", "yule_k", "entropy_bits"]].tolist()
    [0.75, 1250.0, 1.5]
    """
    table = as_table(texts, "texts")
    if OTHER in table.columns:
        raise ValueError(f"Richness needs every word, not {OTHER!r}: use mixalot.count(texts).")
    empty = table.warn_if_empty("its measures are NaN")
    tokens = np.where(empty, np.nan, table.tokens)
    several = np.where(tokens > 1, tokens, np.nan)
    step = 1 + len(tokens) // (1 + table.matrix.size // _COUNTS_AT_ONCE)
    blocks = [slice(start, start + step) for start in range(0, len(tokens), step)]
    sums = [_vocabulary_sums(table.matrix[rows], tokens[rows]) for rows in blocks]
    types, hapaxes, pairs, entropy = map(np.concatenate, zip(*sums, strict=True))
    measures = {
        "tokens": table.tokens,
        "types": types,
        "type_token_ratio": types / tokens,
        "hapax_ratio": hapaxes / np.where(empty, np.nan, types),
        "yule_k": 1e4 * pairs / tokens**2,
        "simpson_d": pairs / (several * (several - 1)),
        "herdan_c": np.log(types) / np.log(several),
        "guiraud_r": types / np.sqrt(tokens),
        "entropy_bits": entropy / tokens,
    }
    return pd.DataFrame(measures, table.rows)


def _vocabulary_sums(counts: Any, tokens: Floats) -> list[Any]:
    """For each row: its types, its hapaxes, its pairs of like tokens, and its entropy in all."""
    from scipy.sparse import coo_array

    cells = coo_array(counts)
    cells.eliminate_zeros()
    row, n = cells.coords[0], cells.data.astype(float)
    terms = None, n == 1, n * (n - 1), n * np.log2(tokens[row] / n)
    return [np.bincount(row, term, len(tokens)) for term in terms]


def _products(rows: Any) -> Floats:
    """The inner product of each pair of `rows`, in blocks that let an interrupt in."""
    products = np.empty((rows.shape[0], rows.shape[0]))
    for a in range(0, len(products), _ROWS_AT_ONCE):
        first = slice(a, a + _ROWS_AT_ONCE)
        block = rows[first] @ rows[a:].T
        block = block if isinstance(block, np.ndarray) else block.toarray()
        products[first, a:], products[a:, first] = block, block.T
    return products


def _mean_differences(rows: Floats) -> Floats:
    """The mean absolute difference of each pair of `rows`, in blocks that let an interrupt in."""
    from scipy.spatial.distance import cdist

    between = np.empty((len(rows), len(rows)))
    step = 1 + min(_CELLS_AT_ONCE // rows.shape[1], len(rows) // 16)
    for a in range(0, len(rows), step):
        for b in range(a, len(rows), _ROWS_AT_ONCE):
            first, second = slice(a, a + step), slice(b, b + _ROWS_AT_ONCE)
            block = cdist(rows[second], rows[first], "cityblock") / rows.shape[1]
            between[second, first], between[first, second] = block, block.T
    return between


def _two_eigenvectors(tall: Floats) -> tuple[Floats, Floats]:
    """The two largest eigenvalues of the Gram matrix of `tall`, rising, and their vectors."""
    from scipy.linalg import eigh
    from scipy.sparse.linalg import aslinearoperator, eigsh

    size = tall.shape[1]
    if size <= _DENSE_SIDE:
        return eigh(tall.T @ tall, subset_by_index=(size - 2, size - 1))
    # The dense solver is cubic, and cannot be interrupted.
    gram = aslinearoperator(tall.T) @ aslinearoperator(tall)
    return eigsh(gram, 2, which="LA", v0=np.random.default_rng(0).random((size,)))


def _listed(table: Table) -> Table:
    return table.take_words(np.flatnonzero([word != OTHER for word in table.columns]))


def _standard_scores(table: Table, listed: Table, full: Bools) -> tuple[Floats, Bools]:
    """The z-scores of the `full` rows' rates for the words that vary, and which words those are."""
    tokens = table.tokens[full]
    rates = listed.values[full] / tokens[:, None]
    varying: Bools = (rates != rates[:1]).any(axis=0)
    if not varying.any():
        raise ValueError("No two texts differ in their word rates. Pass a row per text.")
    if (scraps := tokens < min(_SCRAP_TOKENS, np.median(tokens) / 10)).any():
        warn(
            f"The rates of {quoted(table.rows[full][scraps])} rest on so few tokens that they "
            "distort the scale for all. Drop those rows, or count with remainder='join'."
        )
    rates = rates[:, varying]
    rates -= rates.mean(axis=0)
    rates /= rates.std(axis=0, ddof=1)
    return np.ascontiguousarray(rates), varying

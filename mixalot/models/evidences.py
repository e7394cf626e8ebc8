"""The evidence type that every model returns, and the evidence for a single source."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

import pandas as pd
from gmpy2 import mpq
lazy import mpmath

from mixalot.common.arguments import Alpha, dirichlet_prior, whole_number
from mixalot.common.counts import Counts, Table, as_text
from mixalot.common.results import LN10, Result
from mixalot.core.arrays import Ints
from mixalot.core.limits import check_exact_size
from mixalot.core.urn.source import Urn, ball_evidence, certified, exact_evidence, log_evidence
from mixalot.plots.bars import bars
from mixalot.plots.canvas import Axes

_BALL_DIGITS = 10_000  # More digits than this come from the rational.


class Evidence(Result):
    """The probability of a sequence of tokens under a model, with no multinomial coefficient.

    Under their default model, `segment` and `group` give a quasi-evidence instead. It has no exact
    value, and compares only with others from the same call.

    Attributes
    ----------
    log : float
        Its natural logarithm.
    """

    log: float
    # Partials of module-level functions, so that the result pickles. The style model has neither.
    _compute_exact: Callable[[], mpq] | None = None
    _compute_ball: Callable[[], Any] | None = None
    _note: str = ""  # Stands in for the summary of a text with no listed word.

    @property
    def log10(self) -> float:
        """Its logarithm to base 10."""
        return self.log / LN10

    def exact(self) -> mpq:
        """Compute the evidence as a rational, or raise `LimitError` if that would not fit."""
        return self._exact

    def mpf(self, digits: int = 50) -> Any:
        """Compute the evidence as an ``mpmath.mpf``, good to `digits` significant digits.

        For one source or two hands they come from ball arithmetic, far sooner than `exact`.
        The global precision of mpmath is left alone, so print it with ``mpmath.nstr``.
        """
        digits = whole_number(digits, "digits")
        if self._compute_ball is not None and digits <= _BALL_DIGITS:
            return certified(self._compute_ball, digits)
        check_exact_size(4 * digits)
        return mpmath.fdiv(int(self._exact.numerator), int(self._exact.denominator), dps=digits)

    @cached_property
    def _exact(self) -> mpq:
        if self._compute_exact is None:
            raise ValueError(
                "The default model gives a quasi-evidence: a calibrated density, which has no "
                "exact value and compares only with others of its call. For an exact evidence "
                "pass model='independent'."
            )
        return self._compute_exact()

    def summary(self) -> str:
        """State the evidence in both bases."""
        name = "Evidence" if self._compute_exact else "Quasi-evidence, not for comparing models"
        return self._note or f"{name}: log10 = {self.log10:,.4f} (natural log {self.log:,.4f})"

    def to_frame(self) -> pd.DataFrame:
        """Give one row, with the columns ``log`` and ``log10``."""
        return pd.DataFrame({"log": self.log, "log10": self.log10}, index=["evidence"])

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the log evidence as a bar."""
        return bars(self.to_frame()["log10"], "log10 evidence", ax)


def empty_note(text: Table) -> str:
    """What the evidence of a `text` with no listed word says of itself; ``""`` for any other."""
    return text.note_if_empty("its probability is 1 under every model, which is no evidence")


def urn_evidence(urn: Urn, counts: Ints, note: str = "") -> Evidence:
    """The evidence that one source produced a text with these `counts`."""
    return Evidence(
        float(log_evidence(urn, counts[None])[0]),
        partial(exact_evidence, urn, counts),
        partial(ball_evidence, urn, counts),
        note,
    )


def evidence(text: Counts, alpha: Alpha = 0.5) -> Evidence:
    r"""Compute the evidence that a text has one source, whose word rates are unknown.

    Parameters
    ----------
    text : Series or array
        The count of each word. Words that do not occur still count among the ``k``.
    alpha : number, "1/k", or one number a word
        The Dirichlet prior on the rates.

    Notes
    -----
    With :math:`(x)_n` the rising factorial, counts :math:`U_v` and total :math:`N`,

    .. math:: Z = \frac{\prod_v (\alpha_v)_{U_v}}{(\sum_v \alpha_v)_N}

    Examples
    --------
    >>> z = evidence([2, 1], alpha=1)  # The integral of p^2 (1 - p), 1/3 - 1/4.
    >>> z.exact()
    mpq(1,12)
    >>> round(z.log10, 4)
    -1.0792
    """
    table = as_text(text)
    urn = dirichlet_prior(alpha, table.words, len(table.columns), "text")
    return urn_evidence(urn, table.values[0], empty_note(table))

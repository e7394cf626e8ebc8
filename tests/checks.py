"""Assertions that the tests of every model share."""

import pickle

import mpmath
import pandas as pd
import pytest

# A name that breaks HTML, matplotlib's mathematics and its legends unless it is kept as text.
AWKWARD = "_<b>$x^$ καί שָׁלוֹם</b>"


def assert_log_matches(log, exact):
    """Hold a float log evidence to the promised tolerance of the exact rational."""
    with mpmath.workdps(40):
        expected = float(mpmath.log(mpmath.mpf(int(exact.numerator)) / int(exact.denominator)))
    assert log == pytest.approx(expected, rel=1e-12, abs=1e-9)


def assert_presentable(result):
    """A result prints, pickles, converts, escapes its labels and draws."""
    assert 0 < len(repr(result).splitlines()) <= 15
    assert repr(pickle.loads(pickle.dumps(result))) == repr(result)
    assert isinstance(result.to_frame(), pd.DataFrame)
    assert "<b>" not in result._repr_html_()
    with pytest.raises(AttributeError):
        setattr(result, next(iter(vars(result))), None)
    ax = result.plot()
    ax.figure.canvas.draw()
    assert result.plot(ax=ax) is ax

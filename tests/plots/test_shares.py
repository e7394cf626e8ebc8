import pandas as pd
from matplotlib.figure import Figure

import mixalot as mx


def test_a_text_that_only_a_later_table_has_is_drawn():
    def shares(*texts):
        return pd.DataFrame({"mean": 0.5, "lower": 0.4, "upper": 0.6}, list(texts))

    tables = {"a": shares("mill", "ford"), "b": shares("weir", "mill")}
    ax = mx.plots.share_intervals(tables, ax=Figure().subplots())
    assert [tick.get_text() for tick in ax.get_yticklabels()] == ["mill", "ford", "weir"]

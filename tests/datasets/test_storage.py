import numpy as np
import pandas as pd
import pytest

from mixalot.datasets.storage import load_table, save_table


@pytest.fixture
def counts():
    rows = [("null", 2, 1), ("null", 10, 1), ("null", 10, 2), ("1", 1, 7)]
    index = pd.MultiIndex.from_tuples(rows, names=["work", "chapter", "verse"])
    values = [[0, 0, 0, 0], [1, 0, 70_000, 0], [0, 2, 0, 0], [3, 0, 0, 0]]
    return pd.DataFrame(values, index, pd.Index(["nan", "null", "καί", "007"], name="word"))


def test_a_table_comes_back_as_it_was_saved(counts, tmp_path):
    for name, table in {"levels": counts, "flat": counts.groupby("work").sum()}.items():
        save_table(table, name, tmp_path)
        pd.testing.assert_frame_equal(load_table(name, folder=tmp_path), table)


def test_part_of_a_table_loads_alone(counts, tmp_path):
    save_table(counts, "t", tmp_path)
    pd.testing.assert_frame_equal(load_table("t", ["1"], tmp_path), counts.iloc[3:])


def test_rows_in_their_own_order_select_without_a_warning(counts, tmp_path):
    save_table(counts, "t", tmp_path)
    assert load_table("t", folder=tmp_path).loc["null", 10].index.tolist() == [1, 2]


def test_each_load_is_a_fresh_frame(counts, tmp_path):
    save_table(counts, "t", tmp_path)
    first = load_table("t", folder=tmp_path)
    first.iloc[:] = 9
    first.index.names, first.columns.name = ["a", "b", "c"], "d"
    pd.testing.assert_frame_equal(load_table("t", folder=tmp_path), counts)


def test_bytes_depend_on_the_table_alone(counts, tmp_path, monkeypatch):
    first = save_table(counts, "a", tmp_path).read_bytes()
    monkeypatch.setattr("time.time", lambda: 1e9)
    assert save_table(counts.astype(np.int32), "b", tmp_path).read_bytes() == first

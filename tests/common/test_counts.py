import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import sparse

import mixalot as mx
from mixalot.common.counts import as_table, as_tables, as_text


@pytest.mark.parametrize(
    ("counts", "message"),
    [
        (pd.Series({"upon": 3, "by": -1}), "negative count: -1 for word 'by'"),
        (pd.DataFrame({"by": [1, 2.5]}, ["x", "y"]), "fractional count: 2.5.*'by' in row 'y'"),
        (pd.Series({"upon": 37.5, "by": 62.5}), "Percentages.*raw counts"),
        ([1, np.nan], "missing count"),
        ([1, None], "missing count"),
        (pd.Series([1, pd.NA], dtype="Int64"), "missing count"),
        (np.ma.array([1, 2], mask=[0, 1]), "missing"),
        ([1, np.inf], "limit"),
        ([10**400], "limit"),
        (np.array([2**63, 2**63], dtype=np.uint64), "limit"),
        ([2, True], "boolean"),
        (np.array([True, False]), "boolean"),
        (pd.DataFrame({"upon": [1], "by": [True]}), "boolean.*'by'"),
        (pd.DataFrame({"title": ["Emma"], "by": [1]}), "str where a count belongs.*index"),
        (sparse.csr_matrix([[0, 1], [0.5, 0]]), "fractional count: 0.5 for word 0 in row 1"),
        (sparse.csr_matrix([[True]]), "boolean"),
        (pd.Series([1, 2], ["by", "by"]), "duplicate words: 'by'"),
        ([[1, 2], [3]], "differ in length"),
        ([pd.Series({"a": 1, "b": 2}), pd.Series({"b": 2, "a": 1})], "pandas.DataFrame"),
        (pd.DataFrame({"unit": range(1, 7), "by": 3}), r"'unit'.*numbers the rows.*set_index"),
        (pd.DataFrame({"by": [3] * 6}).reset_index(), "'index'.*numbers the rows"),
        ("a text", "mixalot.count"),
        ([], "no words"),
        (np.zeros((0, 3)), "no texts"),
    ],
)
def test_what_is_not_counts_is_refused_by_name(counts, message):
    with pytest.raises(ValueError, match=message):
        as_table(counts, "texts")


@pytest.mark.parametrize("dtype", ["int8", "uint8", "float16", "float64", "Int8", "object"])
def test_small_types_do_not_overflow(dtype):
    table = as_table(pd.DataFrame([[127] * 600] * 3).astype(dtype), "texts")
    assert table.tokens.tolist() == [76_200] * 3


def test_a_result_keeps_its_own_copy_and_leaves_the_input_alone():
    counts = np.array([2, 1])
    z = mx.evidence(counts, 1)
    assert counts.tolist() == [2, 1]
    counts[0] = 50
    assert z.exact() * 12 == 1


@pytest.mark.parametrize("call", [mx.distances, mx.richness, mx.group])
def test_a_warning_points_at_the_users_line(call):
    with pytest.warns(UserWarning, match="No listed word occurs in 1") as caught:
        call([[5, 1], [0, 0], [2, 7]])
    assert caught[0].filename == __file__


def test_one_text_may_be_a_mapping_or_a_row_but_not_a_table():
    assert as_text({"a": 2, "b": 1}).words.tolist() == ["a", "b"]
    assert as_text(sparse.csr_matrix([[2, 1]])).values.tolist() == [[2, 1]]
    with pytest.raises(ValueError, match=r"2 rows.*\.sum\(\)"):
        as_text([[1, 2], [3, 4]])


@pytest.mark.parametrize("form", ["csr", "csc", "coo", "lil", "dok"])
def test_every_form_of_sparse_matrix_is_read(form):
    rows = [[1, 0, 2], [0, 3, 4]]
    assert as_table(sparse.csr_array(rows).asformat(form), "texts").values.tolist() == rows


def test_a_word_with_the_name_of_a_level_is_counted():
    assert as_table(pd.DataFrame({"work": [1, 2, 0, 4, 5]}), "texts").tokens.sum() == 12


def test_a_mapping_of_texts_is_a_table():
    table = as_table({"x": pd.Series({"a": 2, "b": 1}), "y": {"b": 4, "a": 3}}, "texts")
    assert (table.rows.tolist(), table.values.tolist()) == (["x", "y"], [[2, 1], [3, 4]])


@pytest.mark.parametrize("frame", [pl.DataFrame, pa.table, pa.record_batch])
def test_other_libraries_tables_are_matched_by_label(frame):
    tables = as_tables({"x": frame({"a": [1], "b": [2]}), "y": frame({"b": [4], "a": [3]})}, "r")
    assert [table.values.tolist() for table in tables.values()] == [[[1, 2]], [[3, 4]]]
    table = as_table(frame({"author": ["A"], "work": ["x"], "unit": [1], "by": [7]}), "texts")
    assert (table.rows.tolist(), table.words.tolist()) == ([("A", "x", 1)], ["by"])
    with pytest.raises(ValueError, match="str where a count belongs"):
        as_table(frame({"a": [1], "b": ["2?"]}), "texts")


@pytest.mark.parametrize("counts", [pl.LazyFrame({"a": [1]}), np.zeros(2, [("a", int)])])
def test_labels_that_cannot_be_read_are_not_dropped(counts):
    with pytest.raises(TypeError, match="matched by position"):
        as_table(counts, "texts")


def test_hands_are_aligned_by_label():
    tables = as_tables({"x": [5, 6], "y": {"a": 1, "b": 2}, "z": {"b": 4, "a": 3}}, "references")
    assert [table.values[0].tolist() for table in tables.values()] == [[5, 6], [1, 2], [3, 4]]


@pytest.mark.parametrize(
    ("levels", "expected"),
    [
        ({"author": "AAB", "work": "xxx", "unit": "121"}, [0, 0, 1]),
        ({"work": "yxy", "author": "AAA"}, [0, 1, 0]),
        ({"author": "AAA", "unit": "123"}, [0, 0, 0]),
        ({"title": "xxy", "year": "112"}, [0, 1, 2]),
        ({"Title": "xxy", "Chapter": "121"}, [0, 0, 1]),
        ({"author": "AAB", "play": "xxx", "act": "121", "scene": "111"}, [0, 0, 1]),
        ({"Work": "xxy", "page": "121"}, [0, 0, 1]),
        ({"act": "112", "scene": "121"}, [0, 1, 2]),
    ],
)
def test_rows_are_grouped_into_works(levels, expected):
    index = pd.MultiIndex.from_arrays([list(keys) for keys in levels.values()], names=list(levels))
    table = as_table(pd.DataFrame({"by": [1, 1, 1]}, index), "references")
    assert table.works()[0].tolist() == expected
    assert table.by_work().tokens.tolist() == np.bincount(expected).tolist()

import copy
import pickle

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mixalot as mx
from mixalot.common.counts import as_table

TEXTS = {
    ("Hale", "Mill"): "  Upon the hill—by the café—stood a mill, and by the mill a ford.\n",
    ("Roe", "Ford"): "By and by the ford ran dry, with-\nout a sound upon the stones.",
}
PIECES = [
    "a",
    "By",
    "é",
    "e\u0301",
    "l’eau",
    "我们",
    "with-\nout",
    "Go! No",
    "—",
    " ",
    " ",
    ", ",
    "\n",
]
texts = st.lists(
    st.lists(st.sampled_from(PIECES), max_size=25).map("".join), min_size=1, max_size=3
)


def places(counts):
    return as_table(counts, "units").places


@pytest.fixture
def units():
    return mx.count(TEXTS, size=4)


def test_places_and_openings(units):
    assert places(units).loc["Hale", "Mill"].to_dict("list") == {
        "word": [0, 4, 8, 12],
        "start": [2, 19, 36, 53],
        "stop": [19, 36, 53, 65],
        "opening": ["Upon the hill—by", "the café—stood a", "mill, and by the", "mill a ford."],
    }


@pytest.mark.filterwarnings("ignore:Shorter", "ignore:No listed")
@pytest.mark.parametrize("feature", ["words", "characters", "word-lengths", "sentence-lengths"])
@given(texts, st.integers(1, 5), st.sampled_from(["keep", "join", "drop"]))
def test_each_slice_holds_its_units_words(feature, texts, size, remainder):
    texts = [*texts, "one two three four five six"]
    found = places(mx.count(texts, size=size, remainder=remainder, feature=feature))
    for (work, unit), (word, start, stop, _) in found.iterrows():
        words = mx.tokenise(texts[work])
        joined = remainder == "join" and unit == len(found.loc[work])
        assert word == (unit - 1) * size
        assert mx.tokenise(texts[work][start:stop]) == words[word : None if joined else word + size]


def test_words_that_touch_are_parted_where_they_meet():
    found = places(mx.count(["com’era我们"], size=1))
    assert found.opening.tolist() == ["com’", "era", "我", "们"]


def test_headings_tokens_and_gutenberg():
    text = "*** START OF PROJECT GUTENBERG ***\r\nSCE\u0300NE 1 le cafe\u0301 \r\nSCÈNE 2\nfin"
    found = places(mx.count([text], heading=r"^SCÈNE \d"))
    assert [text[a:b] for a, b in zip(found.start, found.stop, strict=True)] == [
        "le cafe\u0301",
        "fin",
    ]
    assert found.word.tolist() == [0, 2]
    assert places(mx.count([["DET", "N", "V"]], size=2)).to_numpy().tolist() == [
        [0, 0, 2, "DET N"],
        [2, 2, 3, "V"],
    ]


@pytest.mark.parametrize(
    "select",
    [
        lambda table: table.loc["Roe"],
        lambda table: table.loc["Roe", "Ford"].loc[2:],
        lambda table: table.iloc[::-2],
        lambda table: pd.concat([table.iloc[5:], table.iloc[:2]]),
        lambda table: pickle.loads(pickle.dumps(table)),
        copy.deepcopy,
    ],
)
def test_places_follow_the_rows(units, select):
    pd.testing.assert_frame_equal(places(select(units.iloc[:, 8::-1])), select(places(units)))


def test_one_row_keeps_its_place(units):
    assert places(units.iloc[1]).opening.item() == "the café—stood a"


@pytest.mark.parametrize(
    "change",
    [
        lambda units: units.groupby(level=["author", "work"]).sum(),
        lambda units: units.groupby(level="unit").sum(),
        lambda units: (
            units.rename(lambda n: (n + 1) // 2, level="unit").groupby(level=[0, 1, 2]).sum()
        ),
        lambda units: units.sum(),
        lambda units: units * 2,
        lambda units: units.set_axis(units.index[::-1]),
        lambda units: units.reset_index(drop=True),
        lambda units: units.add_prefix("x"),
        lambda units: pd.concat([units, mx.count({("A", "b"): "a mill"}, units.columns, size=4)]),
    ],
)
def test_changed_rows_have_no_place(units, change):
    assert places(change(units)) is None


def test_rows_that_cannot_be_told_apart_have_no_place():
    assert places(mx.count({"x": "a b", "y": "b, a"}, size=2).loc["y"]) is None


def test_a_unit_keeps_its_place_beside_a_copy_of_its_text():
    assert places(mx.count({"x": "a b", "y": "a b"}, size=2).loc["y"]).opening.item() == "a b"


def test_tables_are_saved_as_before_and_places_are_never_copied(units, tmp_path):
    units.to_parquet(tmp_path / "units")
    saved = pd.read_parquet(tmp_path / "units")
    assert (saved.to_csv(), places(saved)) == (units.to_csv(), None)
    assert units.iloc[:2].attrs["places"] is units.attrs["places"]

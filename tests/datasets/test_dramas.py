import numpy as np
import pandas as pd
import pytest

import mixalot as mx
from mixalot.datasets.builders.early_english import WORDS, respelt
from mixalot.datasets.dramas import EDITIONS, catalogue

CANON = ["Shakespeare", "disputed"]


@pytest.mark.parametrize(("edition", "canon"), list(zip(EDITIONS, (41, 38, 17, 40), strict=True)))
def test_each_edition_has_its_canon_and_all_the_other_dramatists(edition, canon):
    plays = mx.datasets.plays(edition)
    assert plays.index.names == ["author", "work"]
    assert plays.columns.tolist() == WORDS
    assert (len(plays.loc[CANON]), len(plays.drop(CANON))) == (canon, 58)
    listed = catalogue()[edition].dropna().index
    assert listed.isin(plays.index).all()
    assert plays.index.isin(mx.datasets.play_years().index).all()


@pytest.mark.parametrize("unit", ["act", "scene"])
def test_units_add_up_to_their_plays(unit):
    units = mx.datasets.plays(unit=unit)
    totals = units.groupby(["author", "work"]).sum()
    assert totals.to_dict("index") == mx.datasets.plays().to_dict("index")
    assert (units.sum(axis=1) > 0).all()


def test_verse_and_prose_add_up_to_all():
    verse, prose, both = (mx.datasets.plays(form=form) for form in ("verse", "prose", "all"))
    assert (verse.add(prose, fill_value=0).loc[both.index] == both).all(axis=None)
    assert ("Shakespeare", "Richard II") not in prose.index


def test_scenes_are_in_the_order_of_the_play():
    scenes = mx.datasets.plays(unit="scene").loc["Shakespeare", "Antony and Cleopatra"].index
    assert [s for s in scenes if s.startswith("3.")] == [f"3.{n}" for n in range(1, 14)]
    acts = mx.datasets.plays(unit="act").loc["disputed", "Henry VIII"].index
    assert acts.tolist() == ["1", "2", "3", "4", "5", "epilogue"]


@pytest.mark.parametrize(("edition", "differing"), [("earlyprint", []), ("folger", ["ye"])])
def test_editions_of_the_same_plays_agree_on_every_word_but_the_folgers_ye(edition, differing):
    ours, theirs = (mx.datasets.plays(e, form="all").loc[CANON] for e in (EDITIONS[0], edition))
    shared = mx.datasets.plays("earlyprint").loc[CANON].index.intersection(theirs.index)
    a, b = ours.loc[shared].sum(), theirs.loc[shared].sum()
    b *= a.sum() / b.sum()
    # Within two standard errors of two independent samples.
    assert a.index[abs(a - b) > 2 * np.sqrt(a + b)].tolist() == differing


def test_ye_is_as_the_editions_are_known_to_have_it():
    ye = [
        mx.datasets.plays(e, form="all").loc[("disputed", "Henry VIII"), "ye"] for e in EDITIONS[:2]
    ]
    assert ye == [73, 0]


@pytest.mark.parametrize(
    "spellings",
    [
        ("is’t", "is ’t", "Is it"),
        ("i’ th’ other", "i'th' other", "in th'other", "in the other"),
        ("himself", "him self"),
        ("Oh, e’en too", "O even to"),
        ("t’advance & o’er", "to advance and over"),
    ],
)
def test_spellings_of_one_phrase_give_the_same_words(spellings):
    assert {tuple(mx.tokenise(respelt(text))) for text in spellings} == {
        tuple(mx.tokenise(respelt(spellings[-1])))
    }


def test_the_contractions_that_mark_a_hand_survive():
    counts = mx.count({"line": respelt("’Tis ye I’ll sell ’em; we’ll do well")}, WORDS).iloc[0]
    assert set(counts.index[counts > 0]) == {"'tis", "ye", "i'll", "'em", "we'll", "do", "well"}


def test_a_loaded_table_is_the_callers_own():
    first = mx.datasets.plays()
    before = first.copy()
    first.iloc[:] = 0
    pd.testing.assert_frame_equal(mx.datasets.plays(), before)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"edition": "arden"}, "edition='arden' is unknown"),
        ({"form": "song"}, "form='song' is unknown"),
        ({"unit": "line"}, "unit='line' is unknown"),
        ({"edition": "vep", "form": "verse"}, "marks no acts, scenes or verse"),
        ({"edition": "vep", "unit": "act"}, "marks no acts, scenes or verse"),
    ],
)
def test_bad_options_are_explained(options, message):
    with pytest.raises(ValueError, match=message):
        mx.datasets.plays(**options)

"""The recipe of the Shakespeare study, and the findings that the manual states."""

import pytest
import shakespeare as study

import mixalot as mx


def test_a_play_is_never_among_its_own_references():
    hands = study.references(study.SCENES, ("Shakespeare", "King Lear"), ["Fletcher"])
    late = hands["Shakespeare"].index.unique("work")
    assert len(late) == 6
    assert "King Lear" not in late
    assert (mx.datasets.play_years()["Shakespeare"][late] > 1602).all()
    marlowe = study.references(study.verse(), study.EDWARD_II, ["Marlowe"])["Marlowe"]
    assert marlowe.index.tolist() == ["Tamburlaine", "The Jew of Malta", "The Massacre at Paris"]


@pytest.mark.parametrize(
    ("title", "hand", "scenes"),
    [
        ("Henry VIII", "Shakespeare", "1.1 1.2 2.3 2.4 5.1"),
        ("The Two Noble Kinsmen", "Shakespeare", "1.1 1.2 1.3 1.4 1.5 2.1 3.1 3.2 5.1 5.3 5.4"),
        ("Pericles", "Wilkins", "1.prologue 1.1 1.2 1.3 1.4 2.prologue 2.1 2.2 2.3 2.4 2.5"),
        ("Titus Andronicus", "Peele", "1.1 2.1"),
        ("Timon of Athens", "Middleton", "1.2 3.1 3.2 3.3 3.4 3.5 3.6"),
    ],
)
def test_the_accepted_divisions(title, hand, scenes):
    accepted = study.accepted_hands(title)
    assert accepted.index[accepted == hand].tolist() == scenes.split()


@pytest.mark.parametrize("title", ["Henry VIII", "The Two Noble Kinsmen"])
def test_fletcher_is_found_among_five_rivals(title):
    found = study.traced(("disputed", title), "english-drama")
    assert study.another_hand(found) > 0.99
    assert set(found.shares.nlargest(2).index) == {"Shakespeare", "Fletcher"}


def test_a_play_wholly_by_a_rival_has_another_hand():
    play = "Fletcher", study.SCENES.loc["Fletcher"].index.unique("work")[0]
    assert study.another_hand(study.traced(play, "english-drama")) > 0.9


@pytest.mark.parametrize("model", study.PROFILES)
def test_the_edition_decides_between_fletcher_and_middleton(model):
    def lead(edition):
        fletcher, middleton = (
            study.blended(study.HENRY_VIII, rival, model, edition).log10_gain
            for rival in ("Fletcher", "Middleton")
        )
        return fletcher - middleton

    assert lead("folger") < -2 < 2 < min(lead("playshakespeare"), lead("vep"))


def test_edward_ii_gains_as_much_as_henry_vi_until_rates_may_scatter():
    gains = study.papers_gains().xs("Marlowe", level="blended with")
    assert gains["fixed"].idxmax() == gains["hierarchical"].idxmin() == "Edward II"

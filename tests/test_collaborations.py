"""How the study of collaborations scores a division, and the findings that the manual states."""

from types import SimpleNamespace

import collaborations as study
import pandas as pd
import pytest
from studies import populations

import mixalot as mx


def test_unknown_hands_take_the_names_that_agree_better():
    found = SimpleNamespace(probabilities=pd.DataFrame([[0.1, 0.9], [0.8, 0.2], [0.7, 0.3]]))
    named = study.named(found, pd.Series(["A", "B", "both"]))
    assert named["A"].tolist() == [0.9, 0.2, 0.3]


@pytest.mark.parametrize(
    ("name", "author"), [("latin-prose", "Caesar"), ("english-drama", "FletcherJohn")]
)
def test_a_population_is_also_tried_without_those_in_question(name, author):
    shipped, without = mx.datasets.population(name), populations(name)["without those in question"]
    assert author in set(shipped.authors) - set(without.authors)
    assert set(without.authors) < set(shipped.authors)


def test_the_novelists_in_question_are_not_in_their_population():
    known = mx.datasets.population("english-novels").authors
    hands = ["Twain", "Clemens", "Warner", "Baum", "Thompson"]
    hands += mx.datasets.collaboration("whole-family").accepted.tolist()
    assert not [author for author in known if author.startswith(tuple(hands))]


def test_the_gilded_age_divides_as_twain_said():
    chapters, accepted, _ = mx.datasets.collaboration("gilded-age")
    hands = study.named(mx.trace(chapters, unknown=2, population="english-novels"), accepted)
    assert (hands.idxmax(axis=1) == accepted).sum() >= 57


def test_the_royal_book_of_oz_is_thompsons():
    assert (study.oz()["Thompson"] > 0.9).all()

"""The survey of the Bible under the paper's model, against an independent float computation."""

import bible_survey as study

import mixalot as mx


def test_classes_under_the_papers_model_and_length():
    counts = study.papers_classes().value_counts().to_dict()
    assert counts == {"composite": 14, "undivided": 14, "too short": 38}


def test_ezekiel_has_the_papers_best_split():
    found = mx.segment(mx.datasets.bible("Ezekiel"), model="independent")
    assert round(found.log10_gain, 1) == 363.5


def test_the_synoptic_gospels_share_a_profile_under_the_papers_model():
    gospels = study.groups(model="independent", alpha=0.5)["Gospels and Acts"]
    assert gospels.best()["group"].tolist() == [1, 1, 1, 2, 3]

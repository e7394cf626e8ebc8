"""The main numbers of the survey of the Bible."""

import pandas as pd

from examples import bible_survey as study


def classes(model):
    return pd.concat(study.survey(w, model, study.PAPERS_LENGTH) for w in study.OLDER)


def test_classes_under_the_papers_model_and_length():
    books = classes("independent")
    counts = books["class"].value_counts().to_dict()
    assert counts == {"composite": 14, "undivided": 14, "too short": 38}
    assert books["log10_gain"].drop("Daniel").idxmax() == "Ezekiel"
    assert round(books.loc["Ezekiel", "log10_gain"], 1) == 363.5


def test_the_default_keeps_the_changes_of_language_and_the_great_seams():
    books = classes("overdispersed")
    assert books.loc[["Daniel", "Ezra"], "cuts after"].tolist() == [[1, 7], [3, 7]]
    assert all(39 in cuts for cuts in books.loc[["Isaiah", "Ezekiel"], "cuts after"])
    assert "composite" not in books.loc[["Esther", "Galatians", "Nahum"], "class"].tolist()


def test_translation_removes_the_changes_of_language_but_not_isaiahs_seam():
    books = study.survey("septuagint", "independent", study.PAPERS_LENGTH)
    assert "composite" not in books.loc[["Daniel", "Ezra"], "class"].tolist()
    assert books.loc["Isaiah", "class"] == "composite"


def test_power_rises_with_length_and_stops_at_the_longest_book():
    power = study.power("sblgnt", "overdispersed", draws=30)["power"].droplevel("alpha")
    assert power.index.tolist() == [1000, 2000, 4000, 8000]
    assert power[1000] < 0.8 <= power[8000]


def test_the_synoptic_gospels_share_a_profile_under_the_papers_model():
    gospels = study.group_books("section", "independent", 0.5)["Gospels and Acts"]
    assert gospels.best()["group"].tolist() == [1, 1, 1, 2, 3]

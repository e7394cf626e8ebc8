import pytest

import mixalot as mx


@pytest.mark.parametrize(
    ("name", "population", "units", "references"),
    [
        ("gilded-age", "english-novels", 63, {"Twain": 3, "Warner": 3}),
        ("royal-book-of-oz", "english-novels", 20, {"Baum": 3, "Thompson": 3}),
        ("gallic-war", "latin-prose", 8, {"Caesar": 1}),
    ],
)
def test_a_work_and_its_references_are_on_the_populations_words(
    name, population, units, references
):
    work = mx.datasets.collaboration(name)
    assert work.units.index.tolist() == work.accepted.index.tolist() == [*range(1, units + 1)]
    assert {hand: len(works) for hand, works in work.references.items()} == references
    for counts in work.units, *work.references.values():
        assert tuple(counts.columns) == mx.datasets.population(population).words


def test_the_gilded_age_is_divided_as_in_twains_letter():
    accepted = mx.datasets.collaboration("gilded-age").accepted
    later = [24, 25, 27, 28, 30, 32, 33, 34, 36, 37, 42, 43, 45, 51, 52, 53, 57, 59, 60, 61, 62]
    assert accepted.index[accepted == "Twain"].tolist() == [*range(1, 12), *later]
    assert accepted.index[accepted == "both"].tolist() == [35, 49, 56]


def test_two_of_the_whole_family_have_no_reference():
    _, bylines, references = mx.datasets.collaboration("whole-family")
    assert bylines.nunique() == 12
    assert set(bylines) - set(references) == {"Vorse", "Wyatt"}


def test_an_unknown_work_is_named():
    with pytest.raises(ValueError, match=r"name='beowulf' is unknown.*gilded-age"):
        mx.datasets.collaboration("beowulf")

import pytest

from mixalot.datasets.builders.known_authors import read_collaborations, read_known_authors


def test_the_proposals_have_their_authors_and_works(corpora):
    texts = read_known_authors(corpora, "technical-proposals")
    assert texts.index.names == ["author", "work"]
    assert (len(texts.index.unique("author")), len(texts)) == (166, 404)


def test_the_parts_of_a_collaboration_are_whole_and_in_reading_order(corpora):
    parts = read_collaborations(corpora)
    books = parts[parts.index.get_level_values("work") == "DeBelloGallico"]
    assert list(books.index.get_level_values("author")) == ["Caesar"] * 7 + ["Hirtius"]
    assert books.iloc[0].startswith("Gallia est omnis")
    assert len(books.iloc[1].split()) == 4157


def test_an_unknown_corpus_is_named(tmp_path):
    with pytest.raises(ValueError, match="corpus='sagas' is unknown"):
        read_known_authors(tmp_path, "sagas")

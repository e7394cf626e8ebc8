import pandas as pd

from mixalot.datasets.builders.verses import block_spans, witness_tables


def test_words_become_tables_in_the_order_of_the_canon():
    rows = [("Ruth", 1, 1, "a"), ("Ruth", 1, 2, None), ("Joshua", 10, 1, "b")]
    rows += [("Joshua", 2, 1, "b"), ("Joshua", 2, 1, "b"), ("Joshua", 2, 1, "a")]
    words = pd.DataFrame(rows, columns=["book", "chapter", "verse", "category"])
    verses, blocks = witness_tables("invented", words).values()
    assert verses.columns.tolist() == ["b", "a"]
    assert list(verses.itertuples(name=None)) == [
        (("Joshua", 2, 1), 2, 1),
        (("Joshua", 10, 1), 1, 0),
        (("Ruth", 1, 1), 0, 1),
        (("Ruth", 1, 2), 0, 0),
    ]
    assert list(blocks.itertuples(name=None)) == [
        (("Joshua", "2:1-10:1"), 3, 1),
        (("Ruth", "1:1-1:2"), 0, 1),
    ]


def test_a_book_that_ends_with_a_full_block_leaves_no_empty_one():
    assert block_spans(pd.Series({(1, 1): 400, (1, 2): 400})) == ["1:1-1:1", "1:2-1:2"]

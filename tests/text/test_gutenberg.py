import pytest

import mixalot as mx

BODY = "Upon the hill\nstood a mill."
HEADER = "The Project Gutenberg eBook of The Mill\n\nThis is for the use of anyone.\n\n"
LICENCE = "\nA long licence would stand here.\n"
SMALL_PRINT = "*END*THE SMALL PRINT! FOR PUBLIC DOMAIN ETEXTS*Ver.04.29.93*END*"
END = "*** END OF THE PROJECT GUTENBERG EBOOK THE MILL ***"
MARKS = [
    ("*** START OF THE PROJECT GUTENBERG EBOOK THE MILL ***", END),
    ("***START OF THE PROJECT GUTENBERG EBOOK THE MILL, AND\nOTHER TALES***", END),
    (
        "*** START OF THIS PROJECT GUTENBERG EBOOK MILL ***\n\n\nProduced by some\nvolunteers\n",
        f"End of the Project Gutenberg EBook of The Mill, by\nHale\n\n{END}",
    ),
    ("*** START OF THE PROJECT GUTENBERG EBOOK, THE MILL ***", f"{END}{LICENCE}{SMALL_PRINT}"),
    (f"{SMALL_PRINT}\n\nThis etext was prepared by some\n", "End of Project Gutenberg's The Mill"),
    (
        f"{SMALL_PRINT}\n\nThe Project Gutenberg Etext of The Mill\n",
        "End of this Project Gutenberg",
    ),
    (
        "*END THE SMALL PRINT! FOR PUBLIC DOMAIN EBOOKS*Ver.02/11/02*END*",
        "*End of The Project Gutenberg",
    ),
    (
        "*SMALL PRINT! Ver.12.12.00 FOR COPYRIGHT PROTECTED ETEXTS*END*",
        "Ende dieses Projekt Gutenberg",
    ),
]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(("start", "end"), MARKS)
def test_a_book_counts_as_its_body(tmp_path, start, end, newline):
    footer = f"{end}\n" if end.endswith(SMALL_PRINT) else end + LICENCE
    book = f"{HEADER}{start}\n{BODY}\n{footer}".replace("\n", newline)
    (tmp_path / "Hale_Mill.txt").write_bytes(book.encode())
    assert mx.read_corpus(tmp_path).item().strip() == BODY
    assert mx.tokenise(book) == mx.tokenise(BODY)
    assert mx.count([book]).equals(mx.count([BODY]))
    assert mx.tokenise(book * 2) == mx.tokenise(BODY) * 2


def test_one_mark_is_enough():
    start, end = MARKS[0]
    for text in (f"{HEADER}{start}\n{BODY}", f"{BODY}\n{end}{LICENCE}"):
        assert mx.tokenise(text) == mx.tokenise(BODY)


def test_a_text_about_gutenberg_is_whole():
    text = "Produced by Gutenberg.\n\nIt was the end of the Project Gutenberg that we knew."
    assert len(mx.tokenise(text)) == 14


def test_a_book_outside_the_marks_is_never_dropped():
    with pytest.warns(UserWarning, match="too long for a licence"):
        assert len(mx.tokenise(f"one\n{END}\n" + "word " * 9000)) == 9001

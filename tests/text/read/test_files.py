import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

import mixalot as mx


def folder_of(root, *names):
    for name in names:
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_text("the text")
    return root


def test_names_order_and_hidden_files(tmp_path):
    names = ["b_part10.txt", "b_part2.TXT", "C/part_1.txt", "C/part2.txt", "Bronte\u0308_A_B.txt"]
    hidden = [".DS_Store", "._b_part2.txt", ".git/x.txt", "Thumbs.db"]
    texts = mx.read_corpus(folder_of(tmp_path, *names, *hidden, "anon.txt"))
    assert texts.index.tolist() == [
        ("anon", "anon"),
        ("b", "part2"),
        ("b", "part10"),
        ("Brontë", "A_B"),
        ("C", "part2"),
        ("C", "part_1"),
    ]
    assert mx.count(texts, size=1).loc["C", "part2"].index.tolist() == [1, 2]


def test_names_as_faststylometry_has_them(tmp_path):
    texts = mx.read_corpus(folder_of(tmp_path, "van_dam_-_the_mill.txt", "van_eck_-_the_ford.txt"))
    assert texts.index.tolist() == [("van_dam", "the_mill"), ("van_eck", "the_ford")]


def test_other_files_are_named(tmp_path):
    with pytest.warns(UserWarning, match=r"A_y\.pdf.*README\.md"):
        assert len(mx.read_corpus(folder_of(tmp_path, "A_x.txt", "A_y.pdf", "README.md"))) == 1


def test_bad_folders(tmp_path):
    with pytest.raises(FileNotFoundError, match="not a folder"):
        mx.read_corpus(tmp_path / "absent")
    with pytest.raises(ValueError, match=r"no \.txt.* files, only 'A_x\.pdf'"):
        mx.read_corpus(folder_of(tmp_path, "A_x.pdf"))
    (tmp_path / "A_x.pdf").unlink()
    with pytest.raises(ValueError, match="are both"):
        mx.read_corpus(folder_of(tmp_path, "A_x.txt", "A/x.txt"))


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le", "utf-16-be"])
def test_another_encoding_is_never_misread(tmp_path, encoding):
    text = "café" if encoding == "cp1252" else "plain"
    (tmp_path / "A_x.txt").write_text(text, encoding)
    with pytest.raises(ValueError, match=r"A_x\.txt.*encoding="):
        mx.read_corpus(tmp_path)
    assert mx.read_corpus(tmp_path, encoding=encoding).tolist() == [text]


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\r")), st.booleans())
def test_any_text_comes_back(tmp_path, text, windows):
    text = "A" + text
    encoding, newline = ("utf-8-sig", "\r\n") if windows else ("utf-8", "\n")
    (tmp_path / "A_x.txt").write_text(text, encoding, newline=newline)
    assert mx.read_corpus(tmp_path).tolist() == [text]


def test_word_list_file(tmp_path):
    path = tmp_path / "words.txt"
    path.write_bytes("\ufeff# mine\r\n null \r\n\r\nκαί # and\r\nas well".encode())
    assert mx.wordlists.read(path) == ["null", "καί", "as well"]
    path.write_text("# nothing")
    with pytest.raises(ValueError, match="no words"):
        mx.wordlists.read(path)
    path.write_text("upon, by, while")
    with pytest.raises(ValueError, match="one on each line"):
        mx.wordlists.read(path)


def test_shipped_lists():
    assert set(mx.wordlists.STOP_WORDS) == ENGLISH_STOP_WORDS
    assert len(mx.wordlists.MOSTELLER_WALLACE) == 70
    for words in (mx.wordlists.MOSTELLER_WALLACE, mx.wordlists.KOINE_GREEK):
        assert mx.count([" ".join(words)], words).loc[0].tolist() == [1] * len(words)

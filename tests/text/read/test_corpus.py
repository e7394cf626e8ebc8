import sys
import zipfile

import pypandoc
import pytest

import mixalot as mx
from mixalot.text.read import files

MARKDOWN = """---
title: Mill
---

# One

Upon the *hill*[^1] stood a [mill](hidden.html), at $5 or $6 with-
out a **s**ail.

# Two

- By
- and by

| it | ran |

[^1]: An editor's note.
"""
WORDS = "one upon the hill stood a mill at or without a sail two by and by it ran".split()  # noqa: SIM905
ELTEC = """<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc><titleStmt>
<title>The Mill</title><author>Hale, Ann</author></titleStmt></fileDesc></teiHeader>
<text><front><p>Preface</p></front><body><p>Motto</p><div type="group"><head>Part I</head>
<div type="chapter"><head>One</head><p>Upon the<note>sic</note> hi<hi>ll</hi></p><l>stood</l></div>
<div type="textpart" subtype="chapter"><cit><quote>a mill</quote><bibl>Roe 1</bibl></cit></div>
</div></body><back><div type="notes"><p>Notes</p></div></back></text></TEI>"""
CONLLU = """# text = Va au moulin.
1	Va	aller	VERB	_	_	0	root	_	_
1.1	tu	tu	PRON	_	_	_	_	1:nsubj	_
2-3	au	_	_	_	_	_	_	_	_
2	à	à	ADP	_	_	4	case	_	_
3	le	le	DET	_	_	4	det	_	_
4	moulin	moulin	NOUN	_	_	1	obl	_	SpaceAfter=No
5	.	.	PUNCT	_	_	1	punct	_	_

"""


@pytest.fixture
def read(tmp_path):
    def read(name, content, **options):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(content, "utf-8")
        return mx.read_corpus(tmp_path, **options)

    return read


def convert(markdown, path):
    options = {"format": "markdown-tex_math_dollars", "outputfile": path}
    extra = ["--epub-title-page=false", "--wrap=preserve"]
    pypandoc.convert_text(markdown, path.suffix[1:], extra_args=extra, **options)


def test_every_format_gives_the_same_words_and_chapters(tmp_path):
    (tmp_path / "A_md.md").write_text(MARKDOWN)
    for name in ("A_html.html", "A_epub.epub", "A_docx.docx"):
        convert(MARKDOWN.replace("-\nout", "out"), tmp_path / name)
    assert [mx.tokenise(text) for text in mx.read_corpus(tmp_path)] == [WORDS] * 4
    chapters = mx.read_corpus(tmp_path, unit="chapter")
    assert [mx.tokenise(text) for text in chapters] == [WORDS[:12], WORDS[12:]] * 4


def test_a_web_page_is_its_text_and_its_links_are_not_followed(read, tmp_path):
    (tmp_path / ".other.html").write_text("<p>other</p>")
    page = f"""<html><head><title>No</title><style>p {{}}</style></head><body><script>no()</script>
        <p>caf&eacute;<br>one<img alt="no" src="x.png"></p><table><tr><td>two<td>three</table>
        <iframe src="{tmp_path / ".other.html"}"></iframe><!-- no --></body></html>"""
    assert mx.tokenise(read("A_x.htm", page).item()) == ["café", "one", "two", "three"]


@pytest.mark.parametrize("name", ["A_x.html", "A_x.md"])
def test_a_page_break_parts_words(read, name):
    assert mx.tokenise(read(name, "one\ftwo\vthree").item()) == ["one", "two", "three"]


def test_the_terms_of_a_list_are_read(read):
    page = "<dl><dt>Mill</dt><dd>on the hill</dd></dl>"
    assert mx.tokenise(read("A_x.html", page).item()) == ["mill", "on", "the", "hill"]


def test_an_encoding_that_no_file_needs_is_named(read):
    with pytest.warns(UserWarning, match="encoding='cp1252' is not used"):
        read("A_x.xml", ELTEC, encoding="cp1252")
    assert len(read("A_y.txt", "text", encoding="cp1252")) == 2


def test_an_encrypted_book_is_refused_in_one_line(tmp_path):
    convert(MARKDOWN, plain := tmp_path / ".plain.epub")
    with zipfile.ZipFile(plain) as book, zipfile.ZipFile(tmp_path / "x.epub", "w") as locked:
        for name in book.namelist():
            locked.writestr(name, b"\xd1\xff" if "/text/" in name else book.read(name))
    with pytest.raises(ValueError, match=r"x\.epub is damaged, locked against copying.*afresh"):
        mx.read_corpus(tmp_path)


def read_altered_book(folder, part, alter):
    convert(MARKDOWN, plain := folder / ".plain.epub")
    with zipfile.ZipFile(plain) as book, zipfile.ZipFile(folder / "x.epub", "w") as altered:
        for name in book.namelist():
            content = book.read(name)
            if (content := alter(content) if name.endswith(part) else content) is not None:
                altered.writestr(name, content)
    return mx.read_corpus(folder).item()


@pytest.mark.parametrize("alter", [lambda _: None, lambda _: b"", lambda content: content[:-40]])
def test_a_book_with_a_chapter_missing_empty_or_cut_short_is_refused(tmp_path, alter):
    with pytest.raises(ValueError, match=r"x\.epub is damaged.*ch002\.xhtml"):
        read_altered_book(tmp_path, "ch002.xhtml", alter)


@pytest.mark.parametrize(
    "change",
    [
        (b'idref="ch002_xhtml"', b'idref="ch002_xhtml" linear="no"'),
        (b'ch002.xhtml" media-type="application/xhtml+xml', b'ch002.xhtml" media-type="text/html'),
    ],
)
def test_a_chapter_outside_a_books_main_text_is_named(tmp_path, change):
    with pytest.warns(UserWarning, match=r"x\.epub.*ch002\.xhtml.*left out"):
        assert "ran" not in read_altered_book(tmp_path, ".opf", lambda opf: opf.replace(*change))


@pytest.mark.parametrize("tag", ["pre", "div"])
def test_gutenbergs_web_pages(read, tag):
    start, end = (f"*** {mark} OF THE PROJECT GUTENBERG EBOOK X ***" for mark in ("START", "END"))
    gap = "\n\n" if tag == "pre" else "</div><div>"
    page = f"<{tag}>Header{gap}{start}</{tag}><p>Body</p><{tag}>{end}{gap}Licence</{tag}>"
    assert read("A_x.html", page).item() == "Body"


def test_tei_prose(read):
    assert read("ENG18400_Hale.xml", ELTEC).to_dict() == {
        ("Hale, Ann", "The Mill"): "Motto\n\nUpon the hill\n\nstood\n\na mill"
    }
    chapters = read("__cts__.xml", "<work/>", unit="chapter").loc["Hale, Ann", "The Mill"]
    assert chapters.to_dict() == {0: "Motto", 1: "Upon the hill\n\nstood", 2: "a mill"}


@pytest.mark.parametrize("name", ["Hale_Mill.xml", "Hale/Mill.xml"])
def test_a_name_of_our_own_form_prevails_over_the_header(read, name):
    assert read(name, ELTEC).index.tolist() == [("Hale", "Mill")]


def test_what_is_left_out_or_left_whole_is_named(read):
    with pytest.warns(UserWarning, match="No chapters are marked in .*'x'"):
        read("A_x.txt", "text", unit="chapter")
    with pytest.warns(UserWarning, match=r"list\.xml is not a TEI document"):
        assert len(read("list.xml", "<catalogue/>")) == 1


def test_beta_code_is_not_taken_for_words(read):
    with pytest.raises(ValueError, match=r"x\.xml is Greek in Beta Code"):
        read("x.xml", ELTEC.replace("Motto", "kai\\ o( lo/gos " * 30))


def test_conllu(read):
    assert read("A_x.conllu", CONLLU * 2).item() == "Va au moulin. Va au moulin."
    assert read("A_x.conllu", CONLLU, layer="lemmas").item() == ["aller", "à", "le", "moulin"]
    assert list(mx.count(read("A_x.conllu", CONLLU, layer="tags"))) == [
        "ADP",
        "DET",
        "NOUN",
        "VERB",
    ]
    with pytest.raises(ValueError, match=r"A_x\.conllu has no lemmas"):
        read("A_x.conllu", "1\tVa" + "\t_" * 8, layer="lemmas")
    with pytest.raises(ValueError, match=r"A_a\.txt has no tags"):
        read("A_a.txt", "text", layer="tags")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("x.docx", "text"),
        ("x.epub", ""),
        ("x.conllu", "no tabs"),
        ("x.conllu", CONLLU[:45]),
        ("x.xml", "<TEI>"),
    ],
)
def test_a_damaged_file_is_refused_by_name(read, name, content):
    with pytest.raises(ValueError, match=f"{name} is (damaged|not well-formed)"):
        read(name, content)


def test_an_archive_that_is_no_document_or_unpacks_too_large(tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "x.docx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/other.xml", " " * 100_000)
    with pytest.raises(ValueError, match=r"x\.docx is damaged"):
        mx.read_corpus(tmp_path)
    monkeypatch.setattr(files, "MAX_UNPACKED_BYTES", 10_000)
    with pytest.raises(mx.LimitError, match=r"100,000 unpacked bytes in .*x\.docx"):
        mx.read_corpus(tmp_path)


def test_a_missing_library_names_the_extra(read, monkeypatch):
    monkeypatch.setitem(sys.modules, "pypandoc", None)
    with pytest.raises(ImportError, match=r"x\.md needs pypandoc.*'documents'"):
        read("x.md", "text")

import csv
import unicodedata

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mixalot as mx

EXPECTED = {"mill": {"null": 1200, "no": 3}, "ford": {"null": 7, "no": 0}}
STYLO = '"Hale_Mill" "Roe_Ford"\n"the" 6.66666666666667 5\n"NA" 0.333333333333333 0\n'


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        (tmp_path / "counts.csv").write_bytes(content.encode())
        return mx.read_counts(tmp_path / "counts.csv", **options)

    return read


@pytest.mark.parametrize(
    "content",
    [
        "text,null,no\nmill,1200,3\nford,7,0",
        "\ufeff,null,no\r\nmill,1200.0,3.0\r\nford,7.0,0.0\r\n",
        "text\tnull\tno\t\nmill\t1 200\t3\t\n\nford\t7\t0\t\n",
        "sep=;\nCounts, May 1990;;\n;;\ntext;null;no\nmill;1.200,00;3,00\nford;7,00;0,00",
        'Counted by,me\ntext, null , no\nmill,"1,200", 3\nford,7,0',
        ",,,\n,text,null,no\n,mill,1.2E+3,3\n,ford,7,0",
        '"null","no"\n"mill",1200,3\n"ford",7,0',
        "text,null,no,Total\nmill,1200,3,1203\nford,7,0,7\nTOTAL,1207,3,1210",
        "text,null,no\nmill,1200,3\nford,7,0\nTotal,1207,",
        "text,null,no\nmill,1200,3\nford,7,0\n,1207,3",
        "text,null,no\nmill,1200,3\nford,7,0\nTotal,1207,3\nAverage,604,2",
        "text,null,no\nmill,1200,3\nHale Total,1200,3\nford,7,0\nRoe Total,7,0\nTotal,1207,3",
        '"","text","null","no"\n"1","mill",1200,3\n"2","ford",7,0',
        "id,work,null,no\n0,mill,1200,3\n1,ford,7,0",
        "text,null,no,Σ\nmill,1200,3,1203\nford,7,0,7\nAll texts,1207,3,1210",
        "null,no,text\n1200,3,mill\n7,0,ford",
        "text,null,no\nmill,1200,3\ntext,null,no\nford,7,0",
    ],
)
def test_files_as_people_save_them(read, content):
    counts = read(content)
    assert counts.to_dict("index") == EXPECTED
    assert (counts.dtypes == "int64").all()


def test_options_settle_what_is_ambiguous(read):
    assert read("w,mill,ford\nnull,1200,7\nno,3,0", texts_in="columns").to_dict("index") == EXPECTED
    assert read(",null,no\nmill,1200,3\nford,7,", blank_is_zero=True).to_dict("index") == EXPECTED
    assert read(";a\nx;12.000", decimal=",").loc["x", "a"] == 12000
    assert read(";a\nx;12.000", decimal=".").loc["x", "a"] == 12
    assert read("Word,55,56\nby,1,2", texts_in="columns").loc[56, "by"] == 2
    assert read("Nummer,a\n55,1", labels=1).loc[55, "a"] == 1
    assert read("by,a\n55,1", labels=0).loc[0, "by"] == 55


def test_what_is_left_out_is_named(read):
    with pytest.warns(UserWarning, match="Source: mine") as caught:
        assert len(read(",a,b\nx,1,2\nSource: mine")) == 1
    with pytest.warns(UserWarning, match="left out: 'Total'") as total:
        assert list(read(",a,b,Total\nx,1,2,900")) == ["a", "b"]
    with pytest.warns(UserWarning, match="Remarks"):
        assert list(read(",a,b,Remarks\nx,1,2,checked\ny,3,4,")) == ["a", "b"]
    assert caught[0].filename == total[0].filename == __file__
    with pytest.warns(UserWarning, match="'Итого' is taken for a total"):
        assert len(read(",a,b,c\nx,900,800,7000\ny,1,2,3\nИтого,901,802,7003")) == 2
    with pytest.warns(UserWarning, match="No listed word occurs in 'y'"):
        read(",a\nx,1\ny,0")


@pytest.mark.parametrize("length", ["words", "Word count", "n_tokens", "Length", "N"])
def test_years_and_lengths_are_not_words(read, length):
    with pytest.warns(UserWarning, match=f"left out: '{length}', 'published'") as caught:
        counts = read(f"text,{length},the,published,of\nx,900,30,1787,20\ny,1200,35,1788,21")
    assert list(counts) == ["the", "of"]
    assert caught[0].filename == __file__


def with_column(place, heading, numbers):
    rows = [["text", "the", "of"], ["x", 120, 60], ["y", 90, 70], ["z", 200, 88]]
    cells = zip(rows, [heading, *numbers], strict=True)
    return "\n".join(",".join(map(str, [*row[:place], cell, *row[place:]])) for row, cell in cells)


@pytest.mark.parametrize(
    ("place", "heading", "numbers"),
    [
        (1, "year", [1787, 1788, 1790]),
        (1, "Year", [1787, 1788, 1790]),
        (1, "date", [17871027, 17880101, 17880528]),
        (2, "year published", [1787, 1788, 1790]),
        (1, "ἔτος", [1787, 1788, 1790]),
        (3, "written", [1811, 1853, 1790]),
        (3, "Year", [-400, -380, 55]),
        (3, "id", [7, 3, 12]),
        (2, "doc_id", [7, 3, 12]),
        (3, "No.", [10, 14, 37]),
        (3, "total", [2000, 1500, 3000]),
    ],
)
def test_numbers_about_the_texts_are_not_words(read, place, heading, numbers):
    with pytest.warns(UserWarning, match=f"left out: '{heading}'"):
        counts = read(with_column(place, heading, numbers))
    assert (list(counts), list(counts.index)) == (["the", "of"], ["x", "y", "z"])


@pytest.mark.parametrize("place", [1, 2, 3])
@pytest.mark.parametrize("word", ["year", "date", "no", "total", "words", "all"])
def test_a_word_is_a_word_wherever_it_stands(read, place, word):
    assert read(with_column(place, word, [3, 0, 41]))[word].tolist() == [3, 0, 41]


def test_a_word_in_the_range_of_years_follows_the_length_of_the_texts(read):
    assert list(read("text,the,of\nx,1500,700\ny,1787,910\nz,2050,1100")) == ["the", "of"]


@pytest.mark.parametrize(
    "content",
    [
        "word,rank,mill,ford\nnull,1,1200,7\nno,2,3,0",
        "Rank,Word,Freq,mill,ford\n1,null,1207,1200,7\n2,no,3,3,0",
        '"","word","mill","ford"\n"1","null",1200,7\n"2","no",3,0',
    ],
)
def test_the_ranks_and_totals_of_a_word_list_are_not_texts(read, content):
    assert read(content, texts_in="columns").to_dict("index") == EXPECTED


def test_a_fault_is_placed_by_its_row_in_the_file_when_texts_are_in_columns(read):
    with pytest.raises(ValueError, match="'1O' in row 4, for 'no'"):
        read("Title\nword,mill,ford\nnull,1200,7\nno,3,1O", texts_in="columns")


def test_remarks_beside_texts_in_columns(read):
    with pytest.warns(UserWarning, match="left out: 'note'"):
        counts = read("word,mill,ford,note\nnull,1200,7,checked\nno,3,0,", texts_in="columns")
    assert counts.to_dict("index") == EXPECTED


def test_numbers_that_name_the_texts_stay_in_the_index(read):
    assert read("paper,author,a\n1,Hale,5\n2,Roe,7").index.tolist() == [(1, "Hale"), (2, "Roe")]
    assert read(",author,a\n1,Hale,5\n2,Hale,7").index.tolist() == [(1, "Hale"), (2, "Hale")]


@pytest.mark.parametrize(
    ("content", "labels"),
    [
        ("title,chapter,a\nx,1,5\nx,2,7", [("x", 1), ("x", 2)]),
        ("title,volume,genre,a\nx,4,tale,5\ny,2,play,7", [("x", 4, "tale"), ("y", 2, "play")]),
        ("work,a,b,author\nx,5,1,Hale\ny,7,2,Roe", [("Hale", "x"), ("Roe", "y")]),
    ],
)
def test_labels_are_found_among_the_numbers(read, content, labels):
    assert read(content).index.tolist() == labels


def test_a_total_may_come_first_and_an_empty_text_is_none(read):
    with pytest.warns(UserWarning, match="'Итого' is taken for a total"):
        assert len(read(",a,b,c\nИтого,901,802,7003\nx,900,800,7000\ny,1,2,3")) == 2
    with pytest.warns(UserWarning, match="No listed word occurs in 'All Fools'"):
        assert len(read(",a,b\nAll Fools,0,0\nx,1,2")) == 2


def test_a_blank_author_is_the_one_above_only_where_repeats_are_left_blank(read):
    merged = read("author,work,a\nHale,x,1\n,y,2\nRoe,z,3")
    spelt_out = read("author,work,a\nHale,x,1\nHale,y,2\n,z,3")
    assert merged.index.tolist() == [("Hale", "x"), ("Hale", "y"), ("Roe", "z")]
    assert spelt_out.index.tolist() == [("Hale", "x"), ("Hale", "y"), ("", "z")]


def test_words_that_look_like_something_else_stay_words(read):
    words = ["no", "nan", "NA", "true", "inf", "work", "None", "total"]
    counts = read("paper," + ",".join(words) + "\n55,9,1,1,1,1,1,1,1")
    assert list(counts) == words
    assert counts.index.tolist() == [55]
    assert list(read("text,the,words,year\nx,900,120,15")) == ["the", "words", "year"]
    assert list(read("text,sword,n,q\nx,900,800,15")) == ["sword", "n", "q"]
    assert len(read("text,a\nx,1\ny,3\nThe Golden Mean,2\nSum,9\nMean,7")) == 5
    assert list(read("text,year,no,total\nx,1,2,5\ny,0,1,3")) == ["year", "no", "total"]
    assert len(read("text,der,Text,Haus,und,Weg\nx,9,2,5,4,1").T) == 5
    assert list(read("text,sum,ut,ne\nx,90,5,2")) == ["sum", "ut", "ne"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no table"),
        (",1,2", "one row"),
        ("mill,1,2\nford,3,4", "no header"),
        (",a,b\nx,1,\ny,1,2", "blank in row 2, for 'b'.*blank_is_zero"),
        (",a,b\nx,1,2\ny,1O,2", "'1O' in row 3, for 'a', is not a number"),
        (",a,b\nx,1,2\ny,3,4,5\nz,1,2", "'5' in row 3.* stands under no word"),
        (",a,b\nx,1,2.5", "'2.5' in row 2.*lengths="),
        (",a,b\nx,1%,2%", "lengths="),
        (",a,b\nx,1,-2", "negative"),
        (",a,a\nx,1,2", "duplicate words"),
        (";a;b\nx;12.000;1", "decimal="),
        (";a;b;c\nx;1,0;2,0;3.0", "'3.0' in row 2.*another decimal mark"),
        (",a,b\nx,3.125,1.375", "decimal="),
        ("by,a\n55,1", "labels=1"),
        ("title,year,a\nx,55,1", "'year'.*labels=2"),
        ("text,Pages,a\nx,12,1", "'Pages'.*labels=2"),
        (",mill,ford\nthe,9,8\nupon,1,0\nof,4,5", r"side \('of', 'the'\).*texts_in"),
        ("λέξη,α,β\nκαὶ,9,8\nδὲ,4,5", "texts_in='columns'"),
        ("Autor;Werk;der;die\nA;4;30;20", "'Werk'.*labels=2"),
        ("author,no,a,b\n" + "".join(f"A,{n},3,4\n" for n in range(1, 6)), "'no'.*labels=2"),
        ("author,no,a,b\n" + "".join(f"A,{n},3,4\n" for n in (1, 6, 7, 10, 14)), "'no'.*labels=2"),
        ("Word,mill,ford\nthe,1,2", "texts_in='columns'"),
        ("text,word,count\nmill,the,2", "pivoted"),
        ("text,a\nx,1,2\ny,3,4", "no header"),
        (STYLO, "stylo.*lengths="),
        ('"A_x" "B_y"\n"the" 5 4\n', "stylo.*lengths="),
    ],
)
def test_bad_files(read, content, message):
    with pytest.raises(ValueError, match=r"counts\.csv.*" + message):
        read(content)


@pytest.mark.parametrize(
    "lengths",
    [
        [300, 200],
        {"Roe_Ford": 200, "Hale_Mill": 300},
        pd.Series({("Hale", "Mill"): 300.0, ("Roe", "Ford"): 200.0}),
    ],
)
def test_stylo(read, lengths):
    assert read(STYLO.replace("\n", " \r\n"), lengths=lengths).to_dict("index") == {
        ("Hale", "Mill"): {"the": 20, "NA": 1, "(other)": 279},
        ("Roe", "Ford"): {"the": 10, "NA": 0, "(other)": 190},
    }


@pytest.mark.parametrize(
    ("lengths", "message"),
    [([301, 200], "'Mill'.*whole counts"), ([300], "each of"), ({"Hale_Mill": 300}, "no entry")],
)
def test_wrong_lengths(read, lengths, message):
    with pytest.raises(ValueError, match=message):
        read(STYLO, lengths=lengths)


@pytest.mark.parametrize("options", [{}, {"feature": "word-lengths"}, {"feature": "characters"}])
@pytest.mark.parametrize("texts_in", ["rows", "columns"])
@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_what_pandas_writes_comes_back(tmp_path, suffix, texts_in, options):
    texts = {("Roe", 9): "work work work a the", ("Roe", 10): "true unit", ("Hale", 2): "a a a a"}
    counts = mx.count(texts, size=3, **options)
    saved, path = counts if texts_in == "rows" else counts.T, tmp_path / f"counts.{suffix}"
    (saved.to_csv if suffix == "csv" else saved.to_excel)(path)
    found = mx.read_counts(path, texts_in=texts_in)
    pd.testing.assert_frame_equal(found, counts)
    assert len(found.loc["Roe", 9]) == 2


def test_workbook(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "counts.xlsx"
    book.active.append(["Notes only"])
    sheet = book.create_sheet("counts")
    for cells in (["Title"], [], ["Paper", True, "no"], [55, 12.0, "3"]):
        sheet.append(cells)
    book.save(path)
    assert mx.read_counts(path).to_dict("index") == {55: {"true": 12, "no": 3}}
    with pytest.raises(ValueError, match="Drop encoding="):
        mx.read_counts(path, encoding="cp1252")
    book.copy_worksheet(sheet)["B4"] = 1.234
    book.save(path)
    with pytest.raises(ValueError, match="sheet="):
        mx.read_counts(path)
    with pytest.raises(ValueError, match="not a whole number"):
        mx.read_counts(path, sheet="counts Copy")


labels = st.text(st.characters(categories=["L", "M", "P", "S", "Zs"]), max_size=6).map(
    lambda label: unicodedata.normalize("NFC", f"q{label}q")
)


@given(st.lists(labels, min_size=1, max_size=4, unique=True), st.sampled_from(",;\t"), st.data())
def test_any_labels_come_back(tmp_path, names, delimiter, data):
    cells = st.lists(st.integers(1, 10**6), min_size=len(names), max_size=len(names))
    rows = {name: data.draw(cells) for name in names[:2]}
    with (tmp_path / "t.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter=delimiter)
        writer.writerows([["", *names], *([name, *row] for name, row in rows.items())])
    found = mx.read_counts(tmp_path / "t.csv", keep=names)
    assert (list(found), found.T.to_dict("list")) == (names, rows)


@pytest.mark.filterwarnings("ignore::UserWarning")
@given(st.text('ab10.,;\t\n" -e%', max_size=30) | st.text(st.characters(codec="utf-8")))
def test_any_file_is_read_or_refused_by_name(read, content):
    try:
        outcome = str(read(content).to_numpy().dtype)
    except ValueError as error:
        outcome = str(error)
    assert outcome == "int64" or "counts.csv" in outcome


WORDS = mx.datasets.federalist("most-frequent").loc["Madison"].iloc[:6, :40].rename_axis("text")
WORDS *= np.arange(1, 7)[:, None]


@pytest.mark.parametrize("last", [False, True])
@pytest.mark.parametrize(
    ("heading", "numbers"),
    [("WC", 2 * WORDS.sum(axis=1)), ("born", [1751, 1855, 1745, 1751, 1757, 1632])],
)
def test_two_signs_leave_a_column_out(read, heading, numbers, last):
    table = WORDS.copy()
    table.insert(40 * last, heading, numbers)
    with pytest.warns(UserWarning, match=f"left out: '{heading}'.*keep="):
        assert read(table.to_csv()).equals(WORDS)
    assert read(table.to_csv(), keep=[heading]).equals(table)


@pytest.mark.parametrize(
    ("place", "heading", "numbers", "reason"),
    [
        (0, "sentences", WORDS["of"].to_numpy()[::-1], "seldom so frequent"),
        (40, "sentences", WORDS["of"], "seldom so frequent"),
        (0, "chapter", [12, 31, 0, 4, 1, 2], "name the texts"),
        (40, "Grade", [1, 2, 1, 3, 1, 2], "not spelt"),
        (40, "chars", 9 * WORDS.sum(axis=1), "all the other words"),
        (40, "verbs", WORDS.sum(axis=1) // 2, "commonest words"),
        (0, "age", [36, 36, 37, 36, 37, 37], "in order"),
    ],
)
def test_one_sign_asks_and_each_answer_settles_it(read, place, heading, numbers, reason):
    words = WORDS[WORDS.sum().sort_values(ascending=False).index]
    (table := words.copy()).insert(place, heading, numbers)
    with pytest.raises(ValueError, match=rf"'{heading}'.*{reason}.*skip=.*keep="):
        read(table.to_csv())
    assert read(table.to_csv(), skip=[heading]).equals(words)
    assert read(table.to_csv(), keep=heading).equals(table)


@pytest.mark.parametrize("name", ["mosteller-wallace", "stop-words", "most-frequent"])
def test_real_counts_raise_no_doubt(read, name):
    papers = mx.datasets.federalist(name)
    for table in (papers, papers.iloc[:3], papers.sort_index(axis=1), papers.iloc[:, ::-1]):
        assert read(table.to_csv()).equals(table)


@pytest.mark.parametrize("header", ["a,az,de,et,nem", "n,e,i,o,u", "en ,er ,der,die,und"])
def test_short_words_may_be_the_commonest(read, header):
    assert read(f",{header}\nx,9000,4000,1100,1000,1200\ny,9900,4400,1300,1100,1100").shape == (
        2,
        5,
    )


def test_a_column_among_facts_is_asked_about(read):
    table = WORDS.assign(lines=7, WC=2 * WORDS.sum(axis=1))[["lines", "WC", *WORDS]]
    with pytest.raises(ValueError, match=r"'lines'.*facts about the texts part them"):
        read(table.to_csv())


def test_one_fact_does_not_hide_another(read):
    table = WORDS.assign(WC=2 * WORDS.sum(axis=1), Grade=3)[["WC", *WORDS, "Grade"]]
    with pytest.raises(ValueError, match=r"'Grade'.*not spelt"):
        read(table.to_csv())


def test_a_column_before_an_alphabetical_list_is_asked_about(read):
    table = WORDS.assign(sex=[1, 2, 1, 1, 2, 1])[["sex", *sorted(WORDS)]]
    with pytest.raises(ValueError, match=r"'sex'.*in order"):
        read(table.to_csv())


def test_a_row_may_be_longer_than_any_field(read):
    wide = pd.DataFrame(1, ["x"], [f"word{n:05}" for n in range(15_000)])
    assert read(wide.to_csv()).shape == wide.shape


def test_years_beside_texts_of_one_length(read):
    with pytest.raises(ValueError, match=r"'born'.*vary less"):
        read(",the,born\nx,6000,1751\ny,6200,1755\nz,5900,1732")


def test_options_that_do_not_apply_are_refused(read):
    with pytest.raises(ValueError, match="no 'WC' to skip"):
        read(",a\nx,1", skip=["WC"])
    with pytest.raises(ValueError, match="not a workbook"):
        read(",a\nx,1", sheet="counts")


def test_the_tables_of_other_programs(read):
    lexos = ",Total,Average,mill,ford\nthe,31,15.5,21,10\nof,20,10,12,8\nand,10,5,4,6"
    assert read(lexos, texts_in="columns")["the"].to_dict() == {"mill": 21, "ford": 10}
    r = read('"author" "work" "the" "of"\n"1" "A" "x" 50 20\n"2" "A" "y" 60 31\n"3" "B" "z" 70 42')
    assert (r.index.names, r["of"].tolist()) == (["author", "work"], [20, 31, 42])
    quotes = '"Hale_Mill" "Roe_Ford"\n"don^t" 6 5\n"\\"" 1 1\n"of" 2 1\n"\\" 1 0\n'
    assert list(read(quotes, lengths=100)) == ["don't", '"', "of", "\\", "(other)"]
    with pytest.raises(ValueError, match="unclosed quote"):
        read('word\tx\ty\nthe\t6\t5\n"\t1\t1\nof\t2\t1\n"a"\t1\t1\n', texts_in="columns")


def as_stylo(counts, lengths, digits="%.15g"):
    percent = (100 * counts.div(lengths, axis=0)).T
    rows = [" ".join([f'"{word}"', *(digits % p for p in row)]) for word, row in percent.iterrows()]
    return "\n".join([" ".join(f'"{name}"' for name in counts.index), *rows])


def test_stylos_samples_are_units_of_one_work(read):
    def names(*texts):
        return read(as_stylo(pd.DataFrame({"the": 5}, texts), 100), lengths=100).index.tolist()

    assert names("A_x_1", "A_x_2", "B_y_1") == [("A", "x", 1), ("A", "x", 2), ("B", "y", 1)]
    assert read(",a\nmy_essay_1,3\nmy_essay_2,4").index.tolist() == ["my_essay_1", "my_essay_2"]
    assert names("A_1", "A_2") == [("A", "1"), ("A", "2")]
    assert names("A_x_1861", "A_x_1862") == [("A", "x_1861"), ("A", "x_1862")]


@pytest.mark.parametrize("scale", [1, 300])
def test_stylos_lengths_are_recovered_unless_rounding_hides_them(read, scale):
    counts = mx.datasets.federalist("most-frequent").loc["Madison"].add_prefix("M_", axis=0)
    counts = counts * scale + np.random.default_rng(0).integers(scale, size=counts.shape)
    lengths = counts.sum(axis=1) + 1000
    found = read(as_stylo(counts, lengths))
    assert found.to_numpy().tolist() == counts.assign(REST=1000).to_numpy().tolist()
    for table in (as_stylo(counts, lengths, "%.2f"), as_stylo(counts, lengths, "%.4f")):
        with pytest.raises(ValueError, match="do not fix the length"):
            read(table)


def test_delta_on_stylos_table_uses_its_percentages(read):
    percent = pd.DataFrame(
        {"the": [6, 5, 8], "of": [3, 1, 1], "by": [1, 2, 4]}, ["A_x", "B_y", "C_z"]
    )
    z = (percent - percent.mean()) / percent.std()
    delta = mx.distances(read(as_stylo(percent, 100), lengths=100))
    assert delta.iloc[0, 1] == pytest.approx((z.iloc[0] - z.iloc[1]).abs().mean())


def test_formulas_and_formats_in_a_workbook(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "counts.xlsx"
    for cells in (["text", "the", "of"], ["mill", 12, 7], ["ford", 9, 4], ["Total", "=B2+B3", 11]):
        book.active.append(cells)
    book.active["C1048576"].number_format = "0.00"
    book.save(path)
    assert mx.read_counts(path).to_numpy().tolist() == [[12, 7], [9, 4]]
    book.active["B2"] = "=1+2"
    book.save(path)
    with pytest.raises(ValueError, match=r"'=1\+2' in row 2.*never calculated"):
        mx.read_counts(path, blank_is_zero=True)


def test_counts_are_not_taken_for_percentages(read):
    with pytest.raises(ValueError, match="'x' add up to more than 100"):
        read(",a,b\nx,70,40", lengths=[1000])


def test_coarse_percentages_are_named(read):
    with pytest.warns(UserWarning, match="'x' are too rounded") as caught:
        assert read(",the\nx,6.1%", lengths=[12345]).loc["x", "the"] == 753
    assert caught[0].filename == __file__


def test_a_heading_cannot_be_both_skipped_and_kept(tmp_path):
    (path := tmp_path / "counts.csv").write_text("text,of,the\nmill,3,5\nford,4,9\n")
    with pytest.raises(ValueError, match="both skip and keep"):
        mx.read_counts(path, skip=["of"], keep=["of"])

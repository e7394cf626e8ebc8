import pandas as pd
import pytest

import mixalot as mx
from mixalot.core.limits import LimitError
from mixalot.text.read import files

HEADER = """<teiHeader><fileDesc><titleStmt>
  <title type="main">The
     Ferry</title><title type="sub">A Comedy</title>
  <author><persName><forename>A.</forename><surname>Nonym</surname></persName>
    <idno type="wikidata">Q0</idno></author>
</titleStmt></fileDesc></teiHeader>"""
ACTS = """
<div type="prologue"><head>Prologue</head><p>Be seated.</p></div>
<div type="act"><head>Act I</head><p>A river bank.</p>
  <div type="scene"><stage>Enter Ann.</stage>
    <sp><speaker>Ann</speaker><lg><l>The tide is out,</l><l>and so am I.</l></lg></sp>
    <sp><speaker>Tom</speaker><p>Then <stage>aside</stage>wade.</p></sp>
  </div>
  <div type="scene"><sp><speaker>Tom</speaker><p>She waded.</p></sp></div>
  <div type="chorus"><l>A year goes by.</l></div>
</div>
<div type="act"><sp><speaker>Ann</speaker><l>The tide is in.</l></sp></div>"""


def tei(body, header=HEADER):
    return (
        f'<TEI xmlns="http://www.tei-c.org/ns/1.0">{header}<text>'
        "<front><div><l>To my patron</l></div></front>"
        f"<body>{body}</body><back><div><sp><p>An appendix</p></sp></div></back></text></TEI>"
    )


def scenes(*numbers):
    return "".join(f'<div type="scene" n="{n}"><sp><p>so</p></sp></div>' for n in numbers)


@pytest.fixture
def read(tmp_path):
    def read(xml, encoding="utf-8", **options):
        (tmp_path / "ferry.xml").write_text(xml, encoding=encoding)
        return mx.read_plays(tmp_path / "ferry.xml", **options)

    return read


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (
            {"unit": "scene"},
            {
                "prologue": "Be seated.",
                "1.1": "The tide is out, and so am I.\nThen wade.",
                "1.2": "She waded.",
                "1.chorus": "A year goes by.",
                "2": "The tide is in.",
            },
        ),
        (
            {"unit": "act", "form": "verse"},
            {"1": "The tide is out, and so am I.\nA year goes by.", "2": "The tide is in."},
        ),
        (
            {"unit": "act", "form": "prose"},
            {"prologue": "Be seated.", "1": "Then wade.\nShe waded."},
        ),
    ],
)
@pytest.mark.parametrize("wrapper", ["{}", '<div type="play">{}</div>', "<div>{}</div>"])
def test_units_hold_what_is_spoken_in_the_order_of_the_play(read, options, expected, wrapper):
    texts = read(tei(wrapper.format(ACTS)), **options)
    assert texts.index.names == ["author", "work", "unit"]
    assert list(texts.loc["A. Nonym", "The Ferry"].items()) == list(expected.items())


def test_the_texts_go_straight_into_count(read):
    counts = mx.count(read(tei(ACTS)), words=["the", "is", "ann", "aside", "patron", "appendix"])
    assert counts.index.names == ["author", "work"]
    assert counts.loc["A. Nonym", "The Ferry"].tolist() == [2, 2, 0, 0, 0, 0]


@pytest.mark.parametrize(
    ("markup", "spoken"),
    [
        ("<hi>T</hi>he <emph>far</emph> bank", "The far bank"),
        ("one<lb/>two<pb/>three<gap/>four", "one two three four"),
        ('with-\n  <lb break="no"/>\n  out', "without"),
        ("it<note>Or <q>is</q>.</note> is<!-- checked -->", "it is"),
        ("<choice>\n<orig>vpon</orig>\n<reg>upon</reg>\n</choice> it", "upon it"),
        ("<choice><corr>the</corr><sic>teh</sic></choice> <orig>olde</orig>", "the olde"),
        ("<app><lem>solid</lem><rdg>sullied</rdg></app> <del>no</del><add>yes</add>", "solid yes"),
        ("<app><rdg>one</rdg><rdg>other</rdg></app> way", "one way"),
        ('<w reg="have">haue</w><w>I</w><c> </c><w>b<hi>e</hi>en</w>', "have I been"),
        ('<w join="right">\'t</w>\n<w join="left">is</w>\n<w>so</w>', "'tis so"),
        ('<w>I</w>\n<w join="left">\'ll</w>', "I'll"),
        ('<w join="right">let</w>\n<w join="left">\'em</w>', "let 'em"),
        ('<w join="right" reg="shall">shal</w><w join="left">be</w>', "shall be"),
        ("<w>●he</w> <w>end</w>", "end"),
        ('t●e wi<gap extent="1 letter"><desc>•</desc></gap>h <w>o<gap/>f</w> end', "end"),
        ("<w><choice> <orig>vpon</orig> <reg>upon</reg> </choice></w>", "upon"),
        ('<w>th<del>y</del><add>e</add></w> <w>ti<lb break="no"/> de</w>', "the tide"),
        (
            "<expan>w<am>~</am><ex>i</ex>th</expan> w<choice><am>c</am><ex>hich</ex></choice>",
            "with which",
        ),
        (
            "th<subst> <del>y</del> <add>e</add> </subst>n <restore><del>go</del></restore>",
            "then go",
        ),
        ("<app><note>No</note><rdg>a</rdg><rdgGrp><lem>the</lem></rdgGrp></app>", "the"),
        ("Go <sound>bell</sound> <view>river</view> <kinesic><desc>nods</desc></kinesic>", "Go"),
        ("<w>two-</w>\n<w>or</w>", "two- or"),
        ("with-<lb/>out", "with-\nout"),
    ],
)
def test_markup_within_a_line(read, markup, spoken):
    assert read(tei(f"<sp><l>{markup}</l></sp>")).item() == spoken


@pytest.mark.parametrize(
    ("stated", "labels"),
    [((2, 3, 5), "235"), ((1, 3, 3), "123"), (("I", "II"), "12"), ((1, "3 (recte 2)"), "12")],
)
def test_stated_numbers_are_kept_only_if_they_ascend(read, stated, labels):
    assert "".join(read(tei(scenes(*stated)), unit="scene").index.unique("unit")) == labels


@pytest.mark.parametrize(
    ("act", "scene"),
    [
        ('type="textpart" subtype="act"', 'type="textpart" subtype="scene"'),
        ('type="acte"', 'type="Scène"'),
    ],
)
def test_acts_under_other_names(read, act, scene):
    body = f"""<div type="edition"><div {act} n="prologue"><sp><l>hear us</l></sp></div>
        <div {act} n="1">{scenes(1, 2).replace('type="scene"', scene)}</div></div>"""
    assert read(tei(body), unit="act").index.unique("unit").tolist() == ["prologue", "1"]
    assert read(tei(body), unit="scene").index.unique("unit").tolist() == ["prologue", "1.1", "1.2"]


@pytest.mark.parametrize(
    "title",
    [
        '<title> <title type="main">Ebb</title><title type="sub">A Farce</title></title>',
        '<title type="series">Plays</title><title type="main">Ebb<note>Or Flow</note></title>',
        '<title>Ebb<title type="sub">A Farce</title></title>',
    ],
)
def test_the_main_title(read, title):
    header = f"<teiHeader><fileDesc><titleStmt>{title}</titleStmt></fileDesc></teiHeader>"
    assert read(tei(ACTS, header)).index.tolist() == [("unknown", "Ebb")]


def test_entities_of_a_dtd_that_is_elsewhere(read):
    xml = '<!DOCTYPE TEI SYSTEM "tei.dtd">' + tei("<sp><l>d&eacute;j&agrave;</l></sp>")
    assert read(xml).item() == "déjà"


def test_a_play_without_acts_is_one_act(read):
    assert read(tei(scenes(1, 2)), unit="act").loc["A. Nonym", "The Ferry"].to_dict() == {
        "0": "so\nso"
    }


def test_a_scene_keeps_its_smaller_divisions(read):
    body = '<div type="scene"><sp><p>Sing.</p></sp><div type="song"><l>La</l></div></div>'
    assert read(tei(body), unit="scene").tolist() == ["Sing.\nLa"]


def test_the_older_folger_schema(read):
    body = """<div1 type="act" n="1"><div2 type="scene" n="4"><sp><ab>
        <milestone unit="ftln" ana="#verse"/><w>Earth</w><app from="#w1"><rdg>earth</rdg></app>
        <fw>Running head</fw><lb/><milestone unit="ftln" ana="#prose"/><w>Mud</w></ab></sp>
        </div2></div1>"""
    assert read(tei(body), form="verse", unit="scene").to_dict() == {
        ("A. Nonym", "The Ferry", "1.4"): "Earth"
    }
    assert read(tei(body), form="prose").item() == "Mud"


def test_the_playshakespeare_schema(read):
    xml = """<play><titleStmt><title>Ebb</title></titleStmt>
        <authors><author>One</author><author>Two</author></authors>
        <act num="1"><acttitle>Act 1</acttitle>
          <scene num="1"><scenelocation>A quay.</scenelocation>
            <sp><l form="rhyme">Row, <name>Tom</name>.</l><l form="prose">No.</l></sp></scene></act>
        <epilogue><sp><l form="verse">Clap.</l></sp></epilogue></play>"""
    texts = read(xml, form="verse", unit="scene").loc["One and Two", "Ebb"]
    assert texts.to_dict() == {"1.1": "Row, Tom.", "epilogue": "Clap."}


def test_each_play_of_a_volume_or_a_corpus_is_a_work(read):
    part = f"<text><body>{scenes(1)}</body></text>"
    volume = f"<TEI>{HEADER}<text><group>{part}{part}</group></text></TEI>"
    assert read(f"<teiCorpus>{volume}{tei(ACTS, header='')}</teiCorpus>").index.tolist() == [
        ("A. Nonym", "The Ferry 1"),
        ("A. Nonym", "The Ferry 2"),
        ("unknown", "ferry"),
    ]


@pytest.mark.parametrize(
    ("author", "name"),
    [
        ("Anon.<idno>Q0</idno>", "Anon."),
        ("<forename>Pierre</forename><surname>Corneille</surname>", "Pierre Corneille"),
        ("<persName>Thomas <surname>Corneille</surname></persName><persName/>", "Thomas Corneille"),
        ("", "unknown"),
    ],
)
def test_authors_are_named_in_full(read, author, name):
    credits = f"<titleStmt><author>{author}</author></titleStmt>"
    header = f"<teiHeader><fileDesc>{credits}</fileDesc></teiHeader>"
    assert read(tei(ACTS, header)).index.tolist() == [(name, "ferry")]


def test_plays_of_one_title_are_told_apart_by_their_files(tmp_path):
    for name in ("folio.xml", "quarto.xml"):
        (tmp_path / name).write_text(tei(ACTS))
    with pytest.warns(UserWarning, match="More than one file holds .*'The Ferry'"):
        texts = mx.read_plays(tmp_path)
    assert texts["A. Nonym"].index.tolist() == ["The Ferry (folio)", "The Ferry (quarto)"]


@pytest.mark.parametrize("encoding", ["utf-16", "iso-8859-1", "windows-1252"])
def test_the_declared_encoding_is_used(read, encoding):
    xml = f'<?xml version="1.0" encoding="{encoding}"?>' + tei("<sp><l>déjà</l></sp>")
    assert read(xml, encoding).item() == "déjà"


def test_folders_are_searched_and_a_play_without_verse_is_named(tmp_path):
    (tmp_path / "more").mkdir()
    (tmp_path / "more" / "prose.XML").write_text(tei(scenes(1), header=""))
    (tmp_path / "ferry.xml").write_text(tei(ACTS))
    (tmp_path / "__cts__.xml").write_text("<work/>")
    (tmp_path / "._ferry.xml").write_bytes(b"\0")
    listed = mx.read_plays([tmp_path / "more", str(tmp_path / "ferry.xml")])
    pd.testing.assert_series_equal(mx.read_plays(tmp_path), listed)
    with pytest.warns(UserWarning, match="no speech of form='verse' in .*'prose'"):
        assert len(mx.read_plays(tmp_path, form="verse")) == 1


@pytest.mark.parametrize(
    ("xml", "options", "message"),
    [
        ("<TEI>\n<text></TEI>", {}, r"ferry\.xml is not well-formed XML .*line 2"),
        ("", {}, "not well-formed"),
        (tei("<sp><l>a&nbsp;b</l></sp>"), {}, "undefined entity"),
        ('<?xml version="1.0" encoding="runes"?><TEI/>', {}, "unknown encoding"),
        ("<html><body>404</body></html>", {}, "holds no play: its root is <html>"),
        (tei("<p>A novel.</p>"), {}, "holds no play"),
        (tei("<sp>" + "<hi>" * 5000 + "</hi>" * 5000 + "</sp>"), {}, "nested too deeply"),
        (tei(scenes(1)), {"form": "verse"}, "no speech of form='verse'"),
        (tei(ACTS), {"form": "rhyme"}, "form='rhyme' is unknown"),
        (tei(ACTS), {"unit": "line"}, "unit='line' is unknown"),
    ],
    ids=range(10),
)
def test_bad_input_is_explained(read, xml, options, message):
    with pytest.raises(ValueError, match=message):
        read(xml, **options)


def test_bad_paths_are_explained(tmp_path, monkeypatch):
    with pytest.raises(FileNotFoundError, match="absent does not exist"):
        mx.read_plays(tmp_path / "absent")
    with pytest.raises(ValueError, match=r"has no \.xml files"):
        mx.read_plays(tmp_path)
    with pytest.raises(ValueError, match="paths is empty"):
        mx.read_plays([])
    (tmp_path / "folio.xml").write_text(tei(ACTS))
    with pytest.raises(ValueError, match=r"folio\.xml are both"):
        mx.read_plays([tmp_path, tmp_path])
    monkeypatch.setattr(files, "MAX_UNPACKED_BYTES", 100)
    with pytest.raises(LimitError, match="past the limit of 100"):
        mx.read_plays(tmp_path)

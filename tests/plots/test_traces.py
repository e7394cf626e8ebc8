"""A division of a text as its reader meets it: quoted, drawn and coloured."""

from html.parser import HTMLParser

import numpy as np
import pandas as pd
import pytest

import mixalot as mx
from tests.checks import AWKWARD, assert_presentable

pytestmark = pytest.mark.usefixtures("strict_floats")

WORDS = ["the", "of", "by", "upon", "and", "to"]


def prose(hand, words, seed=0):
    rates = np.array([6, 5, 4, 1, 1, 1][:: 1 - 2 * hand]) / 18
    return " ".join(np.random.default_rng(seed).choice(WORDS, words, p=rates))


FIRST, SECOND = prose(0, 600), f'<b> & "$x$" {prose(1, 398)}'
TEXT = f"{FIRST}\n\n{SECOND}"
HANDS = {
    name: mx.count([prose(hand, 900, seed) for seed in (1, 2, 3)], WORDS)
    for hand, name in enumerate(["Hale", AWKWARD])
}


@pytest.fixture(scope="module")
def units():
    return mx.count({"book": TEXT}, WORDS, size=200)


@pytest.fixture(scope="module")
def found(units):
    return mx.trace(units, HANDS)


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.units, self.shades, self.inside = set(), [], [], False
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.inside = tag == "span"
        if self.inside:
            self.shades.append(dict(attributes)["style"][:-2])

    def handle_endtag(self, tag):
        self.inside = False

    def handle_data(self, data):
        self.units += [data] * self.inside


def test_a_change_is_given_by_position_and_opening_words(units, found):
    for result, runs in (
        (found, found.best()),
        (cut := mx.segment(units, prior={2: 1}), cut.best(2)),
    ):
        assert runs["first_word"].tolist() == [1, 601]
        assert runs["opening"].iloc[1] in SECOND[:70]
        for said in (repr(result), result.paragraph()):
            assert f'at word 601, "{runs["opening"].iloc[1]}…"' in said
        assert_presentable(result)


def test_rows_that_were_not_counted_have_no_places(units):
    found = mx.trace(2 * units, HANDS)
    assert "opening" not in found.best()
    with pytest.raises(ValueError, match="do not know their places"):
        found.to_html(TEXT)


def test_the_page_holds_the_text_as_text(found, tmp_path):
    html = found.to_html(TEXT, tmp_path / "book.html")
    page = Page((tmp_path / "book.html").read_bytes().decode())
    assert "".join(page.units) == TEXT
    assert page.tags == {"meta", "title", "div", "p", "br", "bdi", "span"}
    assert pd.factorize(np.array(page.shades))[0].tolist() == [0, 0, 0, 1, 1]
    assert Page(html._repr_html_()).units == page.units
    assert found.to_html({"other": "the", "book": TEXT}) == html


def test_a_page_from_headings_whole_texts_or_tokens():
    book = f"PART\n{FIRST}\nPART\n{SECOND}"
    html = mx.trace(mx.count([book], WORDS, heading="^PART$"), HANDS).to_html(book)
    assert Page(html).units == [FIRST, SECOND]
    assert "</span>\nPART\n" in html
    parts = pd.Series({"i": FIRST, "ii": SECOND})
    assert Page(mx.trace(mx.count(parts, WORDS), HANDS).to_html(parts)).units == [FIRST, SECOND]
    tokens = FIRST.split()
    html = mx.trace(mx.count([tokens], WORDS, size=300), HANDS).to_html(tokens)
    assert " ".join(Page(html).units) == FIRST


def test_units_left_out_stay_out_of_the_page(units, found):
    html, whole = mx.trace(units.iloc[[0, 4]], HANDS).to_html(TEXT), Page(found.to_html(TEXT))
    assert Page(html).units == [whole.units[0], whole.units[4]]
    assert whole.units[1] not in html


@pytest.mark.parametrize("other", [f"A {TEXT}", TEXT[:-50], {"a": TEXT, "b": TEXT}])
def test_another_text_is_refused(found, other):
    with pytest.raises(ValueError, match="not where it was counted"):
        found.to_html(other)


def test_units_are_drawn_to_length_and_all_named():
    scenes = mx.datasets.plays(unit="scene").loc["disputed", "Henry VIII"]
    ax = mx.trace(scenes, unknown=2).plot()
    assert np.diff(ax.patches[0].get_data().edges).tolist() == scenes.sum(axis=1).tolist()
    ax = mx.plots.hand_strip(pd.DataFrame({"A": 1.0}, scenes.index))
    assert [tick.get_text() for tick in ax.get_xticklabels()] == list(scenes.index)


@pytest.mark.parametrize("n", [5, 60, 400])
def test_names_never_overlap(n):
    ax = mx.plots.hand_strip(pd.DataFrame({"A": 1.0}, [f"scene {i}" for i in range(n)]))
    ax.figure.canvas.draw()
    centres = ax.transData.transform([(x, 0) for x in ax.get_xticks()])[:, 0]
    widths = [tick.get_window_extent().width for tick in ax.get_xticklabels()]
    assert np.diff(centres).min() > 0.85 * max(widths)
    assert len(widths) == n or n == 400


def test_a_known_name_takes_its_own_colour_or_an_unnamed_hands():
    chances = pd.DataFrame(np.eye(3)[[0, 1, 2, 2, 0]], columns=["Hale", "Roe", "other"])
    ax = mx.plots.hand_strip(chances, known={2: "Lee", 3: "Lee", 1: AWKWARD, 0: "Hale"})
    ax.figure.canvas.draw()
    hale, roe, other, *known = (patch.get_facecolor() for patch in ax.patches)
    assert [known[0], known[2]] == [hale, other]
    assert known[1] not in (hale, roe, other)
    assert (ax.patches[5].get_data().values > 1.1).tolist() == [False, False, True, True, False]


def test_a_known_division_must_fit_the_units(found):
    with pytest.raises(ValueError, match="has 2 names"):
        found.plot(known=["Hale", "Roe"])
    with pytest.raises(ValueError, match="which no unit has"):
        found.plot(known=pd.Series({"x": "Hale"}))

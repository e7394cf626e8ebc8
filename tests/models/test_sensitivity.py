"""The Hebrew Bible at the paper's three alphas, against an independent computation."""

import pytest

import mixalot as mx


@pytest.fixture(scope="module")
def isaiah():
    return mx.segment_sensitivity(mx.datasets.bible("Isaiah"))


@pytest.mark.parametrize(
    ("book", "unit", "expected", "digits"),
    [
        ("Isaiah", "chapter", [41.477, 95.998, 69.091], 3),
        ("Isaiah", "block", [44.295, 98.200, 72.004], 3),
        ("Ezekiel", "chapter", [249.7, 363.5, 242.9], 1),
        ("Esther", "chapter", [-8.3, -5.7, -12.2], 1),
    ],
)
def test_best_splits(book, unit, expected, digits):
    gains = mx.segment_sensitivity(mx.datasets.bible(book, unit=unit)).log10_gain
    assert list(gains.round(digits)) == expected


def test_isaiah(isaiah):
    results = isaiah.results.values()
    assert [result.k for result in results] == [98] * 3
    assert list(isaiah.n_segments.idxmax()) == [2, 3, 2]
    assert list(isaiah.boundaries(2).loc[39].round(4)) == [0.9943, 0.9890, 0.9790]
    assert [list(s.best(3)["last"][:2]) for s in results] == [[38, 39], [35, 39], [35, 39]]
    assert isaiah.boundaries(3).loc[55].between(0, 1e-30, inclusive="neither").all()


def test_only_the_cut_after_39_stays_put(isaiah):
    assert isaiah.cuts()["stable"].to_dict() == {35: False, 39: True}
    assert "stay put, after: 39" in repr(isaiah)


def test_zechariah_and_ezekiel():
    zechariah, ezekiel = (
        mx.segment_sensitivity(mx.datasets.bible(b)) for b in ("Zechariah", "Ezekiel")
    )
    assert list(zechariah.boundaries(2).idxmax()) == [8, 8, 8]
    assert ezekiel.boundaries(2)[0.5].idxmax() == 39
    assert "Pressed against max_segments" in repr(ezekiel)


def test_the_scroll_has_the_boundary_and_not_the_scribes_seam():
    scroll = mx.segment_sensitivity(mx.datasets.bible("Isaiah", witness="scroll"))
    assert list(scroll.boundaries(2).idxmax()) == [39, 39, 39]
    assert all(result.cut_within(37, 40, 2) > 0.9999 for result in scroll.results.values())
    assert (scroll.boundaries(2).loc[33] < 5e-4).all()


@pytest.mark.parametrize(("book", "cut"), [("Isaiah", 39), ("Ezekiel", 39), ("Daniel", 7)])
def test_the_default_model_keeps_the_known_seams(book, cut, request):
    result = mx.segment(mx.datasets.bible(book))
    assert result.n_segments[1] < 0.2
    assert result.boundaries(2).idxmax() == cut
    assert not result.pressed
    if book == "Isaiah":
        request.applymarker(pytest.mark.xfail(strict=True, reason="The exact place has 0.78."))
    assert result.boundaries()[cut] > 0.8


@pytest.mark.parametrize("unit", ["chapter", "block", "verse"])
def test_esther_is_likeliest_one_segment(unit):
    assert mx.segment(mx.datasets.bible("Esther", unit=unit)).n_segments.idxmax() == 1


@pytest.mark.xfail(strict=True, reason="The odds on Esther are about even.")
@pytest.mark.parametrize("unit", ["chapter", "block", "verse"])
def test_the_default_model_leaves_esther_whole(unit):
    assert mx.segment(mx.datasets.bible("Esther", unit=unit)).n_segments[1] > 0.9

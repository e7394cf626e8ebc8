import joblib
import numpy as np
import pandas as pd
import pytest
from scipy import integrate, stats

import mixalot as mx
from mixalot.core.limits import LimitError
from tests.checks import AWKWARD, assert_presentable

RISING, FALLING = [10, 20, 30, 40], [40, 30, 20, 10]
PROFILES = {"A": mx.Profile.fixed(RISING), "B": mx.Profile.fixed(FALLING)}
NOVELS = {"population": "english-novels"}


def works(weights, number=5, units=4, tokens=100, seed=0):
    rows = np.random.default_rng(seed).multinomial(tokens, np.divide(weights, 100), number * units)
    index = pd.MultiIndex.from_product([range(number), range(units)], names=["work", "unit"])
    return pd.DataFrame(rows, index, list("abcd"))


HANDS = {"A": works(RISING), "B": works(FALLING, seed=1)}
FINE = {"A": works(RISING, units=40, tokens=10), "B": works(FALLING, units=40, tokens=10, seed=1)}
STUDIES = {
    "blend": lambda **options: mx.blend_power(
        HANDS, share=[0.1, 0.3], model="fixed", draws=30, **options
    ),
    "segment": lambda **options: mx.segment_power(
        [20] * 6, FINE, contrast=[0.5, 1], model="independent", draws=30, **options
    ),
    "verify": lambda **options: mx.verify_power(
        *HANDS.values(), tokens=[9, 20], draws=30, **options
    ),
}


def assert_close_to(row, column, exact):
    assert row[column] == pytest.approx(
        exact, abs=3.5 * np.sqrt(exact * (1 - exact) / row["draws"])
    )


def test_blend_power_matches_an_enumeration_of_every_text():
    def gain(heads):
        def chance(w):
            return stats.binom.pmf(heads, 20, 0.2 + 0.7 * w)

        return np.log10(integrate.quad(chance, 0, 1)[0] / max(chance(0), chance(1)))

    detected = np.array([gain(heads) > 0.3 for heads in range(21)])
    planted = np.convolve(stats.binom.pmf(range(15), 14, 0.2), stats.binom.pmf(range(7), 6, 0.9))
    hands = {"host": mx.Profile.fixed([2, 8], 0), "guest": mx.Profile.fixed([9, 1], 0)}
    row = mx.blend_power(
        hands, share=0.3, tokens=20, model="fixed", threshold=0.3, draws=4000, rng=0
    ).iloc[0]
    assert_close_to(row, "power", planted @ detected)
    assert_close_to(row, "false_alarms", stats.binom.pmf(range(21), 20, 0.2) @ detected)


def test_segment_power_matches_an_enumeration_of_every_text():
    def evidence(heads, tokens):
        return integrate.quad(lambda p: p**heads * (1 - p) ** (tokens - heads), 0, 1)[0]

    detected = np.array(
        [
            [evidence(a, 12) * evidence(b, 8) > 3 * evidence(a + b, 20) for b in range(9)]
            for a in range(13)
        ]
    )

    def exact(first, second):
        return (
            stats.binom.pmf(range(13), 12, first) @ detected @ stats.binom.pmf(range(9), 8, second)
        )

    hands = {"A": mx.Profile.fixed([3, 7], 0), "B": mx.Profile.fixed([7, 3], 0)}
    options = {"alpha": 1, "model": "independent", "threshold": np.log10(3), "draws": 600}
    row = mx.segment_power([12, 8], hands, **options, rng=0).iloc[0]
    assert_close_to(row, "power", exact(0.3, 0.7))
    assert_close_to(row, "false_alarms", exact(0.3, 0.3))
    assert row["located"] == row["power"]


@pytest.mark.parametrize("study", STUDIES)
def test_the_error_bars_are_clopper_and_pearsons(study, strict_floats):
    table = STUDIES[study](confidence=0.8, rng=0)
    for _, row in table.iterrows():
        with np.errstate(all="ignore"):
            expected = stats.binomtest(round(30 * row["power"]), 30).proportion_ci(0.8)
        assert (row["lower"], row["upper"]) == pytest.approx(expected)
    assert table["power"].iloc[0] < table["power"].iloc[1]


@pytest.mark.parametrize("study", STUDIES)
@pytest.mark.parametrize("backend", ["loky", "multiprocessing"])
def test_any_number_of_jobs_gives_the_same_table(study, backend):
    with joblib.parallel_config(backend=backend):
        table = STUDIES[study](rng=3, n_jobs=2)
    pd.testing.assert_frame_equal(table, STUDIES[study](rng=3))


@pytest.mark.parametrize("study", STUDIES)
def test_skipping_the_false_alarms_leaves_the_power_as_it_is(study):
    expected = STUDIES[study](rng=3).assign(false_alarms=np.nan)
    pd.testing.assert_frame_equal(STUDIES[study](rng=3, false_alarms=False), expected)


def test_a_dask_cluster_gives_the_same_table():
    distributed = pytest.importorskip("distributed")
    cluster = distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    )
    with cluster, distributed.Client(cluster) as client:
        # If the workers cannot import the package, fail here and do not wait for them.
        client.run(lambda: mx.blend_power.__name__)
        with joblib.parallel_config(backend="dask"):
            table = STUDIES["blend"](rng=3, n_jobs=-1)
        assert sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values()) > 0
    pd.testing.assert_frame_equal(table, STUDIES["blend"](rng=3))


@pytest.mark.parametrize("model", ["fixed", "hierarchical"])
def test_an_even_blend_of_distinct_hands_is_found_under_the_papers_models(model):
    row = mx.blend_power(HANDS, share=0.5, model=model, draws=20, rng=0).loc[0.5, 400]
    assert row["power"] == 1
    assert row["false_alarms"] <= 0.25


def test_a_planted_work_is_absent_from_the_profile_that_scores_it():
    # Only the first work has the third word. With it left out, the guest explains that word better.
    hands = {"host": [[50, 0, 50], [100, 0, 0]], "guest": mx.Profile.fixed([0, 50, 50])}
    table = mx.blend_power(hands, share=0, model="fixed", threshold=10, draws=20, rng=0)
    assert table["false_alarms"].item() == 0.5


def test_a_hand_is_planted_in_a_given_text_of_any_length():
    text = works(RISING, number=1, units=8, seed=2)[list("dcba")]
    table = mx.blend_power(
        HANDS, text=text, share=[0, 0.4], model="fixed", threshold=1, draws=20, rng=0
    )
    assert table["power"].to_dict() == {(0, 800): 0, (0.4, 800): 1}
    assert table["false_alarms"].isna().all()


def test_only_works_that_are_long_enough_are_planted_from():
    hands = {"long": HANDS["A"].droplevel("work"), "short": HANDS["B"].loc[0]}
    table = mx.segment_power([300] * 7, hands, after=6, model="independent", draws=10, rng=0)
    assert table["power"].item() == 1
    assert np.isnan(table["false_alarms"].item())


def test_cuts_are_named_by_the_units_labels_and_lengths_are_stretched():
    options = {"after": (1, 3), "tokens": [400, 120], "model": "independent"}
    table = mx.segment_power(HANDS["A"], FINE, **options, draws=5, rng=0)
    assert table.index.tolist() == [((1, 3), 1, 400), ((1, 3), 1, 120)]
    assert table["power"].iloc[0] == 1 > table["power"].iloc[1]


def test_scatter_between_units_fools_the_independent_model():
    hands = {h: mx.Profile.hierarchical([w], concentration=10) for h, w in enumerate([RISING] * 2)}
    table = mx.segment_power([500] * 6, hands, model="independent", draws=20, rng=0)
    assert table["false_alarms"].item() > 0.9


def test_verify_power_counts_what_verify_says():
    outsiders = works([18, 23, 27, 32], number=20, units=1, tokens=400, seed=5)
    pvalues = [mx.verify(text, HANDS["A"]).pvalue for _, text in outsiders.iterrows()]
    table = mx.verify_power(HANDS["A"], outsiders, tokens=400, level=0.1, draws=20, rng=0)
    assert 0 < table["power"].item() == np.mean(np.array(pvalues) < 0.1) < 1


@pytest.mark.parametrize("model", ["fixed", "hierarchical"])
def test_the_ceiling_is_the_largest_gain_of_a_solo_work(model):
    gains = mx.leave_one_out(HANDS, model=model).loc["A", "log10_gain"]
    found = mx.ceiling(HANDS, model=model)
    assert found.to_frame()["log10_gain"].tolist() == pytest.approx(gains.tolist())
    assert found.log10_gain == pytest.approx(gains.max())
    assert found.pvalue([99, found.log10_gain, -99]).tolist() == pytest.approx([1 / 6, 2 / 6, 1])
    assert found.pvalue(pd.Series({"play": np.nan})).isna().to_dict() == {"play": True}


def test_the_ceiling_is_presentable():
    host = pd.DataFrame([RISING, [11, 19, 35, 35]], index=[AWKWARD, "b"])
    assert_presentable(mx.ceiling({AWKWARD: host, "B": mx.Profile.dirichlet(1)}))


def test_the_length_needed_is_interpolated_and_never_extrapolated():
    index = pd.MultiIndex.from_product([[0.1, 0.2, 0.3, 0.4], [400, 100, 1600]])
    powers = [0.5, 0.1, 0.7, 0.7, 0.1, 0.9, 0.9, 0.85, 1, 0.5, 0.9, 0.9]
    table = pd.DataFrame({"power": powers}, index.set_names(["share", "tokens"]))
    expected = pd.Series([np.nan, 800, 100, 800], pd.Index([0.1, 0.2, 0.3, 0.4], name="share"))
    pd.testing.assert_series_equal(mx.length_needed(table), expected.rename("tokens"))


def test_a_negative_is_none_found_only_where_power_reaches_eight_in_ten():
    found = pd.Series({"a": True, "b": False, "c": False, "d": False})
    power = pd.Series({"d": np.nan, "c": 0.795, "b": 160 / 200, "a": 0.1})
    assert mx.verdict(found, power).tolist() == ["found", "none found", "unresolved", "unresolved"]
    with pytest.raises(TypeError, match="True or False"):
        mx.verdict(0.03, 0.9)
    with pytest.raises(ValueError, match="from 0 to 1"):
        mx.verdict(False, 80)


@pytest.mark.parametrize("x", ["tokens", "after"])
def test_power_curves_draw_a_line_for_each_other_setting(x):
    units = pd.Series(20, index=[AWKWARD, "b", "c"])
    table = mx.segment_power(units, PROFILES, after=[AWKWARD, "b"], tokens=[60, 90], draws=2, rng=0)
    ax = mx.plots.power_curves(table, x)
    ax.figure.canvas.draw()
    assert len(ax.get_legend().get_texts()) == 3


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: mx.blend_power({"A": HANDS["A"]}, model="fixed"), ValueError, "two hands"),
        (lambda: mx.blend_power(HANDS, model="fixed", **NOVELS), ValueError, "no use for a pop"),
        (
            lambda: mx.verify_power(FINE["A"].add_prefix("xq"), tokens=9, **NOVELS),
            ValueError,
            "shares too few words",
        ),
        (
            lambda: mx.blend_power(HANDS | {"A": mx.Profile.dirichlet(1)}),
            ValueError,
            "no rates",
        ),
        (lambda: mx.segment_power([9, 9]), ValueError, "Lengths alone"),
        (lambda: mx.segment_power([9, 9], PROFILES, alpha=1), ValueError, "alpha belongs"),
        (
            lambda: mx.segment_power([9, 9], FINE, model="independent", **NOVELS),
            ValueError,
            "population belongs",
        ),
        (
            lambda: mx.verify_power(HANDS["A"], tokens=9, level=0.1, threshold=1),
            ValueError,
            "Pass one",
        ),
        (lambda: mx.verify_power(HANDS, tokens=9), ValueError, "one author's table"),
        (lambda: mx.ceiling(HANDS | {"A": [RISING]}), ValueError, r"Give it at least 2\.$"),
        (lambda: mx.leave_one_out({"A": HANDS["A"]}), ValueError, "needs two hands"),
        (
            lambda: mx.leave_one_out(HANDS | {"B": [FALLING]}, model="hierarchical"),
            ValueError,
            "Give it at least 3",
        ),
        (lambda: mx.verify_power([RISING], tokens=9), ValueError, "two works"),
        (lambda: mx.verify_power([[5, 0], [7, 0]], tokens=9), ValueError, "Only one word"),
        (lambda: mx.verify_power(PROFILES["A"], tokens=9), TypeError, "must be counts"),
        (lambda: mx.blend_power(HANDS | {"C": HANDS["A"]}), ValueError, "has 3 hands"),
        (lambda: mx.blend_power(HANDS, share=20), ValueError, "from 0 to 1"),
        (lambda: mx.blend_power(HANDS, share=[]), ValueError, "share is empty"),
        (lambda: mx.blend_power(HANDS, tokens=600), ValueError, "No work of 'A' has the 480"),
        (lambda: mx.blend_power(HANDS, text=HANDS["A"]), ValueError, "holds 5 works"),
        (lambda: mx.blend_power(HANDS, text=RISING, tokens=200), ValueError, "text does not have"),
        (lambda: mx.blend_power(HANDS | {"B": [FALLING]}), ValueError, "too few works"),
        (lambda: mx.blend_power(HANDS, draws=10**7), LimitError, "planted texts"),
        (lambda: mx.blend_power(PROFILES), ValueError, "Pass tokens="),
        (lambda: mx.ceiling(PROFILES), TypeError, "no works to score"),
        (lambda: mx.segment_power([100], HANDS), ValueError, "two or more units"),
        (lambda: mx.segment_power([9, 9], HANDS, after=2), ValueError, "is the last unit"),
        (lambda: mx.segment_power([9, 9], HANDS), ValueError, "too long to plant units of 9"),
        (lambda: mx.segment_power([500, 500], HANDS), ValueError, "long enough"),
        (lambda: mx.segment_power(HANDS["A"].add_prefix("x"), HANDS), ValueError, "do not match"),
        (lambda: mx.verify_power(*HANDS.values(), tokens=401), ValueError, "No work in outsiders"),
        (lambda: mx.length_needed(HANDS["A"]), ValueError, "column 'power'"),
    ],
)
def test_bad_input_is_explained(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_a_single_segment_leaves_nothing_to_detect():
    with pytest.raises(ValueError, match="max_segments=1 must be a whole number, 2 or more"):
        mx.segment_power([500] * 4, population="english-novels", max_segments=1)

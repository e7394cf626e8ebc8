import numpy as np
import pandas as pd
import pytest
from scipy import stats

import mixalot as mx

pytestmark = pytest.mark.usefixtures("strict_floats")


@pytest.mark.parametrize("concentration", [2, 300, 20_000])
def test_the_fitted_concentration_maximises_scipys_likelihood(concentration):
    rng = np.random.default_rng(concentration)
    counts = rng.multinomial(20_000, rng.dirichlet(np.arange(1, 21) / 210 * concentration, 30))
    profile = mx.Profile.hierarchical(counts)

    def likelihood(c):
        return stats.dirichlet_multinomial.logpmf(counts, c * profile.rates, 20_000).sum()

    fitted = profile.concentration
    assert likelihood(fitted) > max(likelihood(fitted * 1.001), likelihood(fitted / 1.001))
    assert fitted == pytest.approx(concentration, rel=0.3)


def test_the_concentration_shown_is_the_one_used():
    counts = [[30, 2, 9], [11, 8, 20], [5, 25, 7]]
    fitted = mx.Profile.hierarchical(counts)
    given = mx.Profile.hierarchical(counts, concentration=fitted.concentration)
    result = mx.blend([3, 1, 2], {"fitted": fitted, "given": given})
    assert result.alone("fitted").exact() == result.alone("given").exact()


@pytest.mark.parametrize("counts", [[[50, 30, 20]] * 4, [[1, 0, 0], [0, 1, 0]], [[7], [9]]])
def test_references_without_excess_scatter_give_the_fixed_profile(counts):
    profile = mx.Profile.hierarchical(counts)
    result = mx.blend(counts[0], {"a": profile, "b": mx.Profile.fixed(counts)})
    assert result.log10_bayes_factor("a", "b") == pytest.approx(0, abs=1e-9)
    assert "no scatter" in profile.summary()


def test_texts_that_share_no_word_have_the_most_scatter():
    assert mx.Profile.hierarchical([[9, 0], [0, 9]]).concentration == 1e-3


def test_rates_are_pooled_counts_plus_the_pseudocount():
    references = pd.DataFrame({"upon": [200, 100], "by": [0, 0]}, dtype="uint8")
    rates = mx.Profile.fixed(references, 0.5).rates
    assert rates.to_dict() == {"upon": 300.5 / 301, "by": 0.5 / 301}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: mx.Profile.hierarchical([[3, 4], [0, 0]]), "only one text.*concentration="),
        (lambda: mx.Profile.hierarchical([3, 4], concentration=-1), "concentration=-1"),
        (lambda: mx.Profile.fixed([0, 0]), "No listed word"),
        (lambda: mx.Profile.fixed([1, 2], pseudocount=-1), "pseudocount=-1"),
        (lambda: mx.Profile.dirichlet(0), "alpha=0"),
        (lambda: mx.Profile.dirichlet(pd.DataFrame({"by": [1]})), "Pool it"),
        (lambda: mx.Profile.dirichlet([]), "empty"),
        (lambda: mx.Profile.dirichlet(pd.Series([1, 2], ["a", "a"])), "duplicate words: 'a'"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()

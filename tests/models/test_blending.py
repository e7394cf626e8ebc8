import itertools
import math
import pickle
from fractions import Fraction

import flint
import mpmath
import numpy as np
import pandas as pd
import pytest
import sympy
from hypothesis import assume, example, given
from hypothesis import strategies as st
from matplotlib.figure import Figure
from scipy import stats

import mixalot as mx
from tests.checks import AWKWARD, assert_log_matches, assert_presentable
from tests.models.blend_oracles import EXTREME, blended, blends, enumerated, symbolic_density

pytestmark = pytest.mark.usefixtures("strict_floats")

WHOLE = st.sampled_from([Fraction(1), Fraction(2), Fraction(3)])
FIXED = st.just("fixed")
H, M = pd.Series({"upon": 30, "by": 10, "on": 20}), pd.Series({"upon": 2, "by": 30, "on": 28})
PAIR = {"H": mx.Profile.fixed(H), "M": mx.Profile.fixed(M)}
TEXT = pd.Series({"upon": 5, "by": 9, "on": 11})


def assert_floats_match_exact(result, cdf_at=()):
    assert_log_matches(result.evidence.log, result.evidence.exact())
    for hand in result.hands:
        share = result.share(hand)
        mean = share.exact_mean()
        assert share.mean() == pytest.approx(float(mean), abs=1e-9)
        assert share.std() == pytest.approx(math.sqrt(share.exact_moment(2) - mean**2), abs=1e-9)
        for q in cdf_at:
            x = round(float(share.ppf(q)), 12)
            exact = float(share.exact_cdf(x))
            assert share.cdf(x) == pytest.approx(exact, abs=1e-9)
            assert exact == pytest.approx(q, abs=1e-8)


@given(blends() | blends(hands=3, most=2, words=2) | blends(hands=4, most=2, words=2))
def test_exact_equals_the_enumeration_of_assignments(case):
    evidence, means = enumerated(*case)
    result = blended(*case)
    assert result.evidence.exact() == evidence
    assert [result.share(hand).exact_mean() for hand in result.hands] == means


@given(
    blends(most=2, words=2, prior=WHOLE, parameters=WHOLE)
    | blends(hands=3, prior=WHOLE, kinds=FIXED)
    | blends(most=6, words=4, prior=WHOLE, kinds=FIXED)
)
def test_exact_equals_sympys_integral_of_the_definition(case):
    joint = symbolic_density(*case)
    evidence = joint.integrate().eval(1)
    result = blended(*case)
    share, density = result.share(0), joint.quo_ground(evidence)
    assert result.evidence.exact() == Fraction(evidence)
    assert share.polynomial() == density
    assert share.exact_cdf("2/7") == Fraction(density.integrate().eval(sympy.Rational(2, 7)))
    assert share.exact_moment(3) == Fraction((density * density.gen**3).integrate().eval(1))
    for x in (0, sympy.Rational(1, 3), 1):
        assert share.pdf(float(x)) == pytest.approx(float(density.eval(x)), rel=1e-9, abs=1e-9)


@given(blends() | blends(hands=3), st.integers(0, 3))
def test_evidences_over_all_sequences_sum_to_one(case, length):
    k = len(case[0])
    sequences = itertools.product(range(k), repeat=length)
    tallies = [[sequence.count(word) for word in range(k)] for sequence in sequences]
    assert sum(blended(counts, *case[1:]).evidence.exact() for counts in tallies) == 1


@given(
    blends(most=150, words=5, prior=WHOLE, parameters=EXTREME)
    | blends(hands=3, most=12, words=4, prior=WHOLE, parameters=EXTREME)
    | blends(hands=3, most=20, prior=WHOLE, kinds=FIXED)
    | blends(hands=4, most=7, prior=WHOLE, kinds=FIXED)
)
def test_floats_match_exact_values(case):
    assert_floats_match_exact(blended(*case), cdf_at=(0.05, 0.6))


ANY_PRIOR = st.sampled_from([Fraction(1, 10**6), Fraction(1, 20), Fraction(3, 2), Fraction(900)])


@given(
    blends(most=300, words=4, prior=ANY_PRIOR)
    | blends(most=300, words=4, prior=ANY_PRIOR, kinds=FIXED)
    | blends(hands=3, most=20, prior=ANY_PRIOR)
    | blends(hands=3, most=20, prior=ANY_PRIOR, kinds=FIXED)
)
@example(([0], [("fixed", [Fraction(1)])] * 3, [1e-6, 1e-6, 900]))
def test_floats_match_exact_values_under_any_prior(case):
    assert_floats_match_exact(blended(*case))


@given(blends(most=40), st.floats(0.01, 0.99))
def test_swapping_the_hands_mirrors_the_share(case, x):
    counts, hands, prior = case
    result, swapped = blended(*case), blended(counts, hands[::-1], prior[::-1])
    assert result.evidence.exact() == swapped.evidence.exact()
    assert result.share(0).exact_mean() == 1 - swapped.share(0).exact_mean()
    assert result.share(0).cdf(x) == pytest.approx(swapped.share(0).sf(1 - x), abs=1e-9)
    assert result.share(1).pdf(x) == pytest.approx(swapped.share(0).pdf(x), rel=1e-9)


@given(st.permutations(list(TEXT.index)), st.permutations(list(TEXT.index)))
def test_word_order_is_irrelevant(text_order, profile_order):
    def evidence(text, h):
        profiles = {"H": mx.Profile.dirichlet(h / 4), "M": mx.Profile.fixed(M)}
        return mx.blend(text, profiles).evidence.exact()

    assert evidence(TEXT[text_order], H[profile_order]) == evidence(TEXT, H)


def test_an_unlabelled_text_follows_the_first_labelled_profile():
    profiles = {"H": PAIR["H"], "M": mx.Profile.fixed(M[::-1])}
    expected = mx.blend(TEXT, PAIR).evidence.exact()
    assert mx.blend(TEXT.to_numpy(), profiles).evidence.exact() == expected


def test_numbered_words_are_matched_by_number_once_they_are_reordered():
    text, h, m = (counts.reset_index(drop=True) for counts in (TEXT, H, M))
    expected = mx.blend(TEXT, PAIR).evidence.exact()
    for shown, rival in [(text[[2, 0, 1]], m), (text, m[[1, 2, 0]])]:
        profiles = {"H": mx.Profile.fixed(h), "M": mx.Profile.fixed(rival)}
        assert mx.blend(shown, profiles).evidence.exact() == expected


def hierarchical(concentration):
    return {
        hand: mx.Profile.hierarchical(counts, concentration=concentration)
        for hand, counts in {"H": H, "M": M}.items()
    }


def test_hierarchical_tends_to_fixed():
    fixed = mx.blend(TEXT * 40, PAIR)
    results = [mx.blend(TEXT * 40, hierarchical(c)) for c in (1e3, 1e6, 1e9, 1e15)]
    gaps = [abs(result.evidence.log - fixed.evidence.log) for result in results]
    assert gaps == sorted(gaps, reverse=True)
    assert gaps[-1] < 1e-9
    assert_floats_match_exact(results[-1])


@pytest.mark.parametrize("prior", [(0.5, 0.5), (1e-6, 2), (3, 7), (4e5, 1e5)])
@pytest.mark.parametrize("tokens", [0, 1, 10**7])
def test_identical_profiles_leave_the_prior(prior, tokens):
    result = mx.blend(TEXT * tokens, {"a": PAIR["H"], "b": PAIR["H"]}, prior=prior)
    share, beta, x = result.share("a"), stats.beta(*prior), [1e-9, 0.3, 0.8, 0.999]
    assert result.evidence.log == pytest.approx(result.alone("a").log, rel=1e-12, abs=1e-9)
    with np.errstate(under="ignore"):
        assert share.cdf(x) == pytest.approx(beta.cdf(x), abs=1e-9)
        assert share.pdf(x) == pytest.approx(beta.pdf(x), rel=1e-8)
        assert share.interval(0.9) == pytest.approx(beta.interval(0.9), abs=1e-9)


@pytest.mark.parametrize("hands", [2, 3, 5])
@pytest.mark.parametrize("profile", [PAIR["H"], mx.Profile.dirichlet(0.5)])
def test_an_empty_text_is_no_evidence(hands, profile):
    result = mx.blend([0, 0, 0], dict.fromkeys(range(hands), profile))
    assert (result.evidence.log, result.evidence.exact(), result.log10_gain) == (0, 1, 0)
    assert result.share(1).cdf(0.2) == pytest.approx(1 - 0.8 ** (hands - 1))


def test_every_view_of_an_empty_text_names_it():
    text = (0 * TEXT).rename("blank")
    result = mx.blend(text, PAIR)
    for view in (result, result.share("H")):
        assert "No listed word occurs in text ('blank')" in view.summary()
        assert "only the prior's" in view.summary()
        assert view.plot(Figure().subplots()).get_ylabel() == "Prior density"
    for view in (result.evidence, result.alone("H"), mx.evidence(text)):
        assert "('blank'): its probability is 1" in view.summary()
    for view in (result.influence("H", "M"), result.share("H").influence()):
        assert "no listed word" in view.summary()


@pytest.mark.parametrize("make", [mx.Profile.fixed, mx.Profile.hierarchical])
@pytest.mark.parametrize("counts", [[900, 0, 0], [0, 0, 900], [30, 5, 870], [2, 3, 4]])
def test_words_that_one_hand_never_writes_pile_the_share_against_an_end(make, counts):
    options = {} if make == mx.Profile.fixed else {"concentration": 50}
    profiles = {"a": make([3, 1, 0], 0, **options), "b": make([0, 1, 3], 0, **options)}
    assert_floats_match_exact(mx.blend(counts, profiles), cdf_at=[0.5])


@pytest.mark.parametrize("counts", [[26, 32, 42], [50, 17, 33], [3, 50, 47], [0, 100, 0]])
def test_fixed_floats_hold_at_a_hundred_million_tokens(counts):
    counts = [n * 10**6 for n in counts]
    result = mx.blend(counts, PAIR)
    share = result.share("H")
    with mpmath.workdps(30):
        rates = [
            (mpmath.mpf(int(h) + 1) / 63, mpmath.mpf(int(m) + 1) / 63)
            for h, m in zip(H, M, strict=True)
        ]

        def likelihood(w):
            mixed = (w * p + (1 - w) * q for p, q in rates)
            return mpmath.fprod(rate**n for rate, n in zip(mixed, counts, strict=True))

        centre, scale = mpmath.mpf(share.mean()), likelihood(mpmath.mpf(share.mean()))

        def integral(weight, upper=1):
            edges = sorted(
                {min(max(centre + z * share.std(), 0), upper) for z in range(-40, 41, 8)}
            )
            return mpmath.quad(lambda w: weight(w) * likelihood(w) / scale, edges)

        total = integral(lambda w: 1)
        assert result.evidence.log == pytest.approx(float(mpmath.log(total * scale)), rel=1e-12)
        assert share.mean() == pytest.approx(float(integral(lambda w: w) / total), abs=1e-12)
        below = integral(lambda w: 1, centre) / total
        assert share.cdf(share.mean()) == pytest.approx(float(below), abs=1e-9)
        assert share.pdf(share.mean()) == pytest.approx(float(1 / total), rel=1e-9)


def test_hierarchical_floats_hold_at_two_hundred_thousand_tokens():
    # With one prior for both hands' rates and a share prior to match, the blend is one urn.
    counts, alpha = [110_000, 60_000, 29_000, 990, 10], np.array([40, 9, 3, 0.25, 0.125])
    profiles = dict.fromkeys("ab", mx.Profile.dirichlet(alpha))
    result = mx.blend(counts, profiles, prior=alpha.sum())
    expected = mpmath.log(mx.evidence(counts, 2 * alpha).mpf(30))
    assert result.evidence.log == pytest.approx(float(expected), rel=1e-12)
    # The share is then a sum of independent Beta(alpha, alpha), weighted by the text's rates.
    a = 2 * alpha + counts
    variance = (a * (a + 1) / (a.sum() * (a.sum() + 1)) / (8 * alpha + 4)).sum()
    share = result.share("a")
    assert [share.mean(), share.cdf(0.5), share.var()] == pytest.approx(
        [0.5, 0.5, variance], abs=1e-9
    )


def test_four_fixed_hands_on_a_play_agree_with_the_blend_of_two():
    # Hands with the same rates merge, and their Dirichlet parameters add.
    text = TEXT * 480
    two = mx.blend(text, PAIR, prior=[1, 2.5])
    four = mx.blend(text, PAIR | {"M2": PAIR["M"], "M3": PAIR["M"]}, prior=[1, 1, 1, 0.5])
    assert four.evidence.log == pytest.approx(two.evidence.log, rel=1e-12)
    assert four.share("H").interval() == pytest.approx(two.share("H").interval(), abs=1e-9)
    assert four.share("M3").mean() == pytest.approx(two.share("M").mean() / 5, abs=1e-9)


@given(blends(hands=3, most=2, words=2))
@example(([1, 2], [("fixed", [Fraction(1, 4), Fraction(3, 4)])] * 3, [1, 1, 1]))
def test_bayes_factors_are_ratios_of_enumerated_evidences(case):
    counts, hands, prior = case
    result, whole = blended(*case), enumerated(*case)[0]
    alone = [enumerated(counts, [hand], [1])[0] for hand in hands]
    others = enumerated(counts, hands[::2], prior[::2])[0]
    assert [result.alone(hand).exact() for hand in range(3)] == alone
    assert result.log10_gain == pytest.approx(math.log10(whole / max(alone)), abs=1e-9)
    assert result.log10_bayes_factor(2, 0) == pytest.approx(
        math.log10(alone[2] / alone[0]), abs=1e-9
    )
    assert result.log10_presence(1) == pytest.approx(math.log10(whole / others), abs=1e-9)


def test_influence_is_the_result_with_each_word_struck_from_the_list():
    result = mx.blend(TEXT, PAIR)
    factor, share = result.influence("H", "M"), result.share("H").influence()
    for word in TEXT.index:
        profiles = {"H": mx.Profile.fixed(H.drop(word)), "M": mx.Profile.fixed(M.drop(word))}
        rest = mx.blend(TEXT.drop(word), profiles)
        without = rest.log10_bayes_factor("H", "M")
        expected = [TEXT[word], result.log10_bayes_factor("H", "M") - without, without]
        assert factor.to_frame().loc[word].tolist() == pytest.approx(expected)
        assert share.to_frame().loc[word, "without"] == pytest.approx(rest.share("H").mean())
    assert factor.to_frame()["contribution"].abs().is_monotonic_decreasing


@given(blends(most=9, words=4).filter(lambda case: len(case[0]) > 1))
def test_influence_on_a_factor_holds_for_any_profiles(case):
    counts, hands, prior = case
    table = blended(*case).influence(0, 1).to_frame()
    for v in range(len(counts)):
        rest = [(kind, values[:v] + values[v + 1 :]) for kind, values in hands]
        expected = blended(counts[:v] + counts[v + 1 :], rest, prior).log10_bayes_factor(0, 1)
        assert table.loc[v, "without"] == pytest.approx(expected, abs=1e-9)


@given(
    st.lists(st.tuples(*[st.sampled_from([0, 1, 7, 500, 10**5])] * 3), min_size=2, max_size=5),
    st.tuples(ANY_PRIOR, ANY_PRIOR),
    st.integers(0, 1),
)
def test_influence_on_a_share_equals_blending_again(words, prior, hand):
    def share(rows):
        counts, *rates = np.array(rows).T
        profiles = {h: mx.Profile.fixed(own, 0) for h, own in enumerate(rates)}
        return mx.blend(counts, profiles, prior=prior).share(hand)

    words = [(n * bool(p or q), p, q) for n, p, q in words]
    assume(np.array(words)[:, 1:].any(axis=0).all())
    found = share(words).influence().to_frame()["without"]
    for v in range(len(words)):
        rest = words[:v] + words[v + 1 :]
        expected = share(rest).mean() if np.array(rest)[:, 1:].any(axis=0).all() else np.nan
        assert found[v] == pytest.approx(expected, abs=1e-9, nan_ok=True)


def test_influence_finds_the_one_word_that_rules_a_hand_out():
    profiles = {"H": PAIR["H"], "M": mx.Profile.fixed(M * [0, 1, 1], pseudocount=0)}
    table = mx.blend(TEXT, profiles).influence("H", "M").to_frame()
    assert table["contribution"].to_dict() == {"upon": np.inf, "by": 0, "on": 0}


@pytest.mark.parametrize("profiles", [PAIR, hierarchical(40), PAIR | {"J": mx.Profile.fixed(TEXT)}])
def test_a_share_behaves_like_a_scipy_distribution(profiles):
    share = mx.blend(TEXT, profiles).share("M")
    assert share.cdf([[-1, 0], [1, 2]]).tolist() == [[0, 0], [1, 1]]
    assert share.pdf([-0.1, 1.1]).tolist() == [0, 0]
    assert share.ppf([0, 1]).tolist() == [0, 1]
    assert np.isnan([share.ppf(1.5), share.cdf(np.nan)]).all()
    assert isinstance(share.cdf(0.5), float)
    assert stats.kstest(share.rvs(500, rng=1), share.cdf).pvalue > 0.01


SPIKE = mx.blend(TEXT * 10**6, PAIR).share("H")
PILED = mx.blend([0, 0, 0], PAIR, prior=[1e-3, 2]).share("H")


@pytest.mark.parametrize("profiles", [PAIR, hierarchical(40), PAIR | {"J": mx.Profile.fixed(TEXT)}])
def test_moments_and_expectations_match_the_rationals(profiles):
    share = mx.blend(TEXT, profiles).share("M")
    moments = [float(share.exact_moment(order)) for order in range(7)]
    assert [share.moment(order) for order in range(7)] == pytest.approx(moments, abs=1e-9)
    assert share.expect() == pytest.approx(moments[1], abs=1e-9)
    integral = (share.polynomial() * sympy.Symbol("w")).integrate()
    part = float(integral.eval(sympy.Rational(3, 4)) - integral.eval(sympy.Rational(1, 4)))
    mass = float(share.exact_cdf(0.75) - share.exact_cdf(0.25))
    assert share.expect(lb=0.25, ub=0.75) == pytest.approx(part, abs=1e-9)
    assert share.expect(lb=0.25, ub=0.75, conditional=True) == pytest.approx(part / mass, abs=1e-9)
    assert share.logpdf([0.3, 2]).tolist() == [pytest.approx(np.log(share.pdf(0.3))), -np.inf]


def test_expectations_find_a_spike_and_a_pile():
    assert SPIKE.expect(lambda w: w * w) == pytest.approx(SPIKE.var() + SPIKE.mean() ** 2, abs=1e-9)
    assert PILED.moment(3) == pytest.approx(float(PILED.exact_moment(3)), abs=1e-9)


def test_draws_take_either_kind_of_seed():
    uniform = np.random.default_rng(5).random((2, 3))
    assert SPIKE.rvs((2, 3), rng=5).tolist() == SPIKE.ppf(uniform).tolist()
    legacy = stats.uniform.rvs(size=4, random_state=5)
    assert SPIKE.rvs(4, random_state=5).tolist() == SPIKE.ppf(legacy).tolist()
    assert isinstance(SPIKE.rvs(), float)
    with pytest.raises(TypeError, match="only one"):
        SPIKE.rvs(rng=1, random_state=1)


@given(blends(most=600, words=4, parameters=EXTREME) | blends(hands=3, most=4))
@example(([50, 40], [("dirichlet", [Fraction(1, 10**30), Fraction(7)])] * 3, [1, 2, 3]))
@example(([900, 801], [("fixed", [Fraction(n, 999), Fraction(999 - n, 999)]) for n in (5, 700)], 2))
def test_certified_digits_are_those_of_the_rational(case):
    evidence = blended(*case).evidence
    digits, exact = evidence.mpf(70), evidence.exact()
    with mpmath.workdps(100):
        assert abs(digits * int(exact.denominator) / int(exact.numerator) - 1) < 1e-70


@pytest.mark.parametrize("counts", [[400, 333, 271], [400, 330, 270], [4100, 1, 2200]])
def test_a_long_exact_blend_equals_the_integral_of_its_polynomial(counts):
    likelihood = flint.fmpz_poly([1])
    for h, m, n in zip(H.tolist(), M.tolist(), counts, strict=True):  # The totals are 63 and 66.
        likelihood *= flint.fmpz_poly([63 * (m + 2), 66 * (h + 1) - 63 * (m + 2)]) ** n
    w = flint.fmpq_poly([0, 1])
    joint = likelihood * 12 * w * (1 - w) ** 2 / (63 * 66) ** sum(counts)
    result = mx.blend(counts, {"H": PAIR["H"], "M": mx.Profile.fixed(M, 2)}, prior=[2, 3])
    evidence, mean = result.evidence.exact(), result.share("H").exact_mean()
    for found, integrand in [(evidence, joint), (evidence * mean, joint * w)]:
        assert flint.fmpq(int(found.numerator), int(found.denominator)) == integrand.integral()(1)
    assert flint.ctx.threads == 1


def test_results_are_presentable():
    names = {"upon": AWKWARD}
    profiles = {AWKWARD: mx.Profile.fixed(H.rename(names)), "M": mx.Profile.dirichlet(1)}
    result = mx.blend(TEXT.rename(names), profiles)
    exact, share = result.evidence.exact(), result.share(AWKWARD)
    for shown in (result, share, result.evidence, share.influence(), *profiles.values()):
        assert_presentable(shown)
    assert pickle.loads(pickle.dumps(result)).evidence.exact() == exact


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: mx.blend(TEXT.rename({"on": "at"}), PAIR), "only.*'on'.*only text has 'at'"),
        (lambda: mx.blend([1, 2], PAIR), "text has 2 words.*has 3"),
        (lambda: mx.blend(TEXT, {"H": PAIR["H"]}), "two or more"),
        (lambda: mx.blend(TEXT, {"H": H, "M": M}), "Profile.fixed"),
        (lambda: mx.blend(TEXT, PAIR, prior=[1, 2, 3]), "one for each of 'H', 'M'"),
        (lambda: mx.blend(TEXT, PAIR, prior={"H": 1, "J": 1}), "one for each"),
        (lambda: mx.blend(TEXT, PAIR, prior=0), "positive"),
        (lambda: mx.blend(TEXT, PAIR).share("Jay"), "'Jay' is unknown. Choose from 'H', 'M'"),
        (lambda: mx.blend(TEXT, PAIR).share("H").interval(90), "For 90%, pass 0.9"),
        (lambda: mx.blend(TEXT, PAIR, prior=0.5).share("H").polynomial(), "no polynomial"),
        (
            lambda: mx.blend(TEXT, dict.fromkeys("ab", mx.Profile.fixed(H * [0, 1, 1], 0))),
            "No profile can produce 'upon'",
        ),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()


@pytest.mark.parametrize(
    ("call", "remedy"),
    [
        (lambda: mx.blend(TEXT * 10**4, PAIR).evidence.exact(), "float result"),
        (lambda: mx.blend(TEXT * 10**3, PAIR).share("H").polynomial(), "float result"),
        (lambda: mx.blend(TEXT * 10**6, hierarchical(9)), "fixed profiles"),
        (lambda: mx.blend(TEXT * 200, PAIR | {"J": mx.Profile.dirichlet(1)}), "below its conc"),
        (lambda: mx.blend(TEXT * 10**4, hierarchical(9) | {"J": PAIR["H"]}), "two hands"),
        (lambda: mx.blend(TEXT, dict.fromkeys(range(300), PAIR["H"])), "fewer hands"),
        (lambda: mx.blend(TEXT * 10**6, PAIR | {"J": PAIR["H"]}), "Blend two"),
    ],
)
def test_work_that_would_not_fit_is_refused(call, remedy):
    with pytest.raises(mx.LimitError, match=f"limit of.*{remedy}"):
        call()

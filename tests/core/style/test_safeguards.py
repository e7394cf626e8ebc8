"""Each test fails if one term, floor or prior of the model of style is switched off."""

from dataclasses import replace
from unittest.mock import Mock

import numpy as np
import pytest
from scipy.special import logit, logsumexp

from mixalot.core.style import groups, scale, spectra
from mixalot.core.style.candidates import Candidates
from mixalot.core.style.chain_search import likely_chains
from mixalot.core.style.constants import GENERIC
from mixalot.core.style.cuts import CutScores, by_number, proposals
from mixalot.core.style.groups import Pattern, kin_partitions
from mixalot.core.style.kinship import Kinship
from mixalot.core.style.learning import _correlated, centred, kinship_of, learnt, learnt_from
from mixalot.core.style.sequences import ALIKE, Sequence
from mixalot.core.style.spectra import CONTRASTS, DRIFTS, Levels, Spectrum
from mixalot.core.style.terms import Style
from mixalot.core.style.turns import _log_joint, sampled, turns
from mixalot.core.sums.chains import Chains, TurnPrior
from mixalot.core.sums.changepoints import Changepoints
from mixalot.core.sums.partition_priors import PartitionPrior
from tests.styles import correlations, new_author, style_of, units_of, works_of, zipf


def calibrated(style, **constants):
    return replace(style, calibration=style.calibration._replace(**constants))


def kinship(style, authors, tokens=20_000, seed=0, truth=None):
    counts = works_of(truth or style, authors, tokens, np.random.default_rng(seed))
    return Kinship.of(style, counts)


def partitions(texts, **prior):
    return kin_partitions(texts, PartitionPrior(len(texts.y), **prior), summed=True)


def log_odds_on_one_author(texts):
    logs = partitions(texts).log_totals - PartitionPrior(len(texts.y)).log_totals
    return logs[0] - logsumexp(logs[1:], b=1 / len(logs[1:]))


def share_beyond_expected(pattern):
    prior = PartitionPrior(len(pattern.products))
    return groups._likeliest_cut(pattern, pattern.tree(False), prior)[0] - pattern.expected


def test_the_shift_in_an_authors_share_is_damped_on_few_words(monkeypatch):
    def shift(words):
        style = calibrated(style_of(words, 0, uneven=0), group_share=-1.5)
        texts, spy = kinship(style, np.arange(6) // 2), Mock(wraps=log_weights)
        pattern = Pattern.of(texts)
        odds = pattern.expected + share_beyond_expected(pattern)
        monkeypatch.setattr(groups, "_log_weights", spy)
        partitions(texts)
        _, _, share, *_ = spy.call_args.args
        return logit(share) - odds

    log_weights = groups._log_weights
    assert shift(300) == pytest.approx(-1.5, abs=0.1)
    assert -1 < shift(4) < 0


def test_no_calibration_makes_clear_groups_worth_more_axes_than_there_are():
    bold, bolder = (
        partitions(kinship(calibrated(style_of(60, 0), group_freedom=log), np.arange(6) // 2))
        for log in (4, 6)
    )
    assert bolder.log_totals == pytest.approx(bold.log_totals)


def test_the_fade_of_a_calibration_weakens_the_case_for_two_large_groups():
    plain, faded = (
        partitions(kinship(calibrated(style_of(100, 0), group_fade=fade), np.arange(10) // 5))
        for fade in (0, 1)
    )
    assert faded.log_totals[1] < 0.9 * plain.log_totals[1]


def authors_differ_in_even_words(style):
    return replace(style, author=style.author * np.resize([1, 1e-3], len(style.rates)))


def test_texts_are_not_grouped_by_words_in_which_authors_do_not_differ():
    style, rng = authors_differ_in_even_words(style_of(200, 0, uneven=0)), np.random.default_rng(0)
    authors, subjects = np.arange(8) // 4, np.arange(8) % 2
    texts = kinship(style, authors)
    moved = 3 * rng.normal(size=200) * (np.arange(200) % 2) * subjects[:, None]
    products = Pattern.of(replace(texts, y=texts.y + moved)).products
    same = authors[:, None] == authors
    assert products[same].min() > products[~same].max()


def test_a_few_texts_are_standardised_by_the_usual_amount_unless_they_show_another():
    sampling = np.array([0.1, 0.1, 1, 1])
    y = np.random.default_rng(0).normal(size=(4, 3000)) * np.sqrt(sampling + 1)[:, None]
    y[:2] *= 0.9  # So much two texts can scatter less than others by chance.
    found, *_ = groups._standardised(y, sampling, np.ones(4))
    assert found.var(axis=0, ddof=1).mean() < 1


def test_texts_that_lie_far_apart_are_expected_to_owe_more_to_their_authors_within_bounds():
    texts = kinship(style_of(100, 0), np.arange(6))
    copies, usual, far = (Pattern.of(replace(texts, y=k * texts.y)).expected for k in (0, 1, 3))
    assert far > usual + 1
    assert usual - 10 < copies < usual - 1


def test_an_authors_share_is_the_expected_one_until_the_texts_show_another():
    pattern = Pattern.of(kinship(style_of(200, 0), np.arange(8) // 2))
    pattern = replace(pattern, expected=pattern.expected - 3)
    assert abs(share_beyond_expected(replace(pattern, axes=1e-6))) < 0.3
    assert share_beyond_expected(pattern) > 2


def test_one_author_is_weighed_against_two_and_not_against_an_author_for_each_text():
    texts = kinship(style_of(100, 0), [0] * 8)
    against_eight = texts.group_factors(np.ones((1, 8)))[0]
    assert 0 < log_odds_on_one_author(texts) < 0.7 * against_eight


def test_a_sharp_pattern_in_close_texts_neither_refutes_one_author_nor_leaves_one_sure():
    style = style_of(400, 0, uneven=0)
    own = new_author(style, np.random.default_rng(1))
    series = replace(style, rates=own, author=style.work / 2, work=style.work / 10)
    texts = kinship(style, np.arange(12) // 6, tokens=10**5, truth=series)
    assert 0 < log_odds_on_one_author(texts) < np.log(10)


def test_texts_with_no_say_leave_the_prior_on_the_sizes_of_groups():
    texts = kinship(calibrated(style_of(), group_freedom=-40), np.arange(6))
    expected = PartitionPrior(6, any_sizes=True).log_totals
    assert partitions(texts, any_sizes=True).log_totals[1:] == pytest.approx(expected[1:])


def spectrum_of(y):
    known = GENERIC._replace(unit_dependence=-7)
    return Spectrum.of(y, np.ones(len(y)), 0.2, y.shape[1], known, flat=True)


def test_a_few_scales_come_near_the_best_for_a_contrast_of_any_size(monkeypatch):
    rng, halves = np.random.default_rng(0), np.arange(12) // 6
    noise, contrast = rng.normal(size=(12, 300)) / 300**0.5, rng.normal(size=300) / 300**0.5

    def fits():
        texts = (noise + size * np.outer(halves, contrast) for size in np.linspace(0, 1.2, 7))
        levels = Levels(np.ones(2), np.inf)
        return np.array([spectrum_of(y).table(halves[None], levels).max() for y in texts])

    few = fits()
    monkeypatch.setattr(spectra, "_SHRINKINGS", np.linspace(0, 9, 37))
    assert (fits() - few).max() < 4


def test_a_step_far_below_sampling_proves_nothing_however_even_the_units():
    rng, claims = np.random.default_rng(0), np.array([[0] * 20, np.arange(20) // 10])
    y = (rng.normal(size=(20, 100)) / 100 + np.outer(claims[1], rng.normal(size=100))) / 1000
    one, two = spectrum_of(y).table(claims, Levels(np.ones(2), np.inf)).max(axis=(1, 2))
    assert two < one + 1


def sequence(style, writers=(0,) * 8, tokens=2000, seed=0, contrast=1.0, contrasted=False):
    counts = units_of(style, writers, tokens, np.random.default_rng(seed), contrast)
    return Sequence.of(style, counts.astype(float), contrasted)


def test_words_tell_by_how_far_authors_differ_in_them_unless_references_have_shown_that():
    style = authors_differ_in_even_words(style_of(40, 0, uneven=0))
    alone, contrasted = (sequence(style, contrasted=known).telling for known in (False, True))
    assert alone[1::2].sum() < 0.01 * alone[::2].sum()
    assert contrasted[1::2].sum() > 0.8 * contrasted[::2].sum()


@pytest.mark.parametrize("term", ["work", "drift"])
def test_a_word_tells_less_for_what_does_not_average_out_over_a_turn(term):
    style = style_of(40, 0, uneven=0)
    varying = replace(style, **{term: getattr(style, term) * np.resize([1, 30], 40)})
    telling = sequence(varying, tokens=200, contrasted=True).telling
    assert telling[1::2].sum() < 0.9 * telling[::2].sum()


def test_long_units_count_for_more_than_short_ones():
    weights = sequence(style_of(100, 0), tokens=[200, 5000] * 4).weights
    assert weights[1::2].min() > 5 * weights[::2].max()


def test_a_few_units_do_not_overturn_the_law_of_drift():
    tokens, style = [500, 500, 20_000, 20_000], style_of(10, 0)
    weights = np.array([sequence(style, [0] * 4, tokens, seed).weights for seed in range(12)])
    ratios = weights[:, 2:].sum(axis=1) / weights[:, :2].sum(axis=1)
    assert ratios.max() < 1.2 * ratios.min()


def priors(length=8000, style=None, claim=(0, 0, 0, 0, 1, 1, 1, 1), **constants):
    """The prior on the amounts for hands, and that for steps, each drift by contrast."""
    found, shape = sequence(style or style_of(40, 0)), (len(DRIFTS), len(CONTRASTS))
    one_at_a_time = 1000 * (np.eye(np.prod(shape)) - 1).reshape(-1, *shape)
    known = found.style.calibration._replace(**constants)
    found = replace(found, tokens=np.full(8, length / 4))
    logs = found.integrated(one_at_a_time, np.tile(claim, (len(one_at_a_time), 1)), known)
    return np.exp(logs).reshape(2, *shape)


def mean_contrast(masses):
    return masses @ CONTRASTS / masses.sum(axis=-1)


def test_the_priors_on_drift_and_contrast_lie_where_they_are_put():
    for drift, contrast in ((2, 5), (4, 9)):
        hands, _ = priors(drift=DRIFTS[drift], contrast=CONTRASTS[contrast], step=-9)
        assert np.unravel_index(hands.argmax(), hands.shape) == (drift, contrast)


def test_hands_that_are_alike_differ_by_a_step_or_not_at_all():
    hands, steps = priors(contrast_spread=-8)
    assert hands[-1, 0] / hands[-1].sum() > 0.4 * ALIKE
    assert (hands > 0.4 * ALIKE * steps).all()


def test_steps_fade_with_the_length_of_the_passages_that_they_part():
    short, long = (mean_contrast(priors(length)[1].sum(axis=0)) for length in (4000, 100_000))
    assert short > long + 0.5


def test_steps_grow_with_the_amount_of_drift_and_vanish_without_it():
    steps = mean_contrast(priors(step_growth=0.5)[1])
    assert steps[-1] > steps[1] + 0.5
    assert steps[0] < steps[1] - 4


def test_steps_are_larger_in_a_text_that_drifts_more_than_its_words_usually_do():
    style = style_of(40, 0)
    usual, more = (
        priors(style=replace(style, drift=k * style.drift), step_growth=0.6)[1] for k in (1, 5)
    )
    assert mean_contrast(more.sum(axis=0)) > mean_contrast(usual.sum(axis=0)) + 0.5


def test_what_far_outdoes_a_change_of_author_is_no_step_however_short():
    _, steps = priors(length=100, step=-2, step_fade=0.7, contrast=0)
    assert steps[:, CONTRASTS > 1].sum() < 0.15


def test_counts_that_scatter_far_less_than_text_may_have_smaller_contrasts():
    style = style_of(40, 0)
    usual, even = (priors(style=replace(style, drift=k * style.drift))[0] for k in (1, 0.02))
    assert usual[:, CONTRASTS < -3].sum() < 0.1
    assert even[:, CONTRASTS < -3].sum() > 0.3


def test_steps_are_larger_if_one_share_is_small_or_the_turns_are_many():
    halves, sliver, alternating = (
        mean_contrast(priors(claim=claim, step_fade=0.8, contrast=5)[1].sum(axis=0))
        for claim in (np.arange(8) // 4, np.arange(8) // 7, np.arange(8) % 2)
    )
    assert min(sliver, alternating) > halves + 0.3


def test_a_sliver_does_not_make_the_step_between_two_long_parts_much_larger():
    halves, sliver = (
        mean_contrast(priors(claim=claim, step_fade=0.8, contrast=5)[1].sum(axis=0))
        for claim in ([0, 0, 0, 0, 1, 1, 1, 1], [0, 0, 0, 0, 1, 2, 2, 2])
    )
    assert sliver < halves + 0.25


def test_hands_differ_by_a_step_as_well():
    short, long = (mean_contrast(priors(n, step_fade=0.8)[0].sum(axis=0)) for n in (200, 10**6))
    assert short > long + 0.5


def test_levels_dealt_out_by_chance_among_many_units_prove_no_hands():
    found, rng = sequence(style_of(), [0] * 100), np.random.default_rng(0)
    claims = np.array([rng.integers(2, size=100), np.arange(100) // 10 % 2])
    table = np.tile(np.where(CONTRASTS > 2, 0, -50.0), (2, len(DRIFTS), 1))
    hands, steps = found.integrated(table, claims, found.style.calibration)
    assert hands[0] == pytest.approx(steps[0])
    assert hands[1] > steps[1] + 1


def cut_scores(found):
    return CutScores(found, np.ones(len(found.y), bool))


def log_odds_on_each_cut(found):
    n, scores = len(found.y), cut_scores(found)
    cuts = np.array([[0, cut, n] for cut in range(1, n)])
    return scores.total(cuts) - scores.total(np.array([[0, n]]))


def test_a_wary_calibration_places_a_cut_less_sharply():
    styles = (calibrated(style_of(200, 0), cut_dependence=log) for log in (-20, -2))
    bold, wary = (log_odds_on_each_cut(sequence(style, np.arange(12) // 6)) for style in styles)
    assert bold.argmax() == wary.argmax() == 5
    assert np.ptp(wary) < np.ptp(bold) / 2


def test_dependent_words_gain_less_from_a_cut():
    styles = (calibrated(style_of(200, 0), unit_dependence=log) for log in (-20, -2))
    bold, wary = (cut_scores(sequence(s, np.arange(12) // 6)).gains(0, 6, 12)[0] for s in styles)
    assert 0 < wary < bold / 2


def test_a_cut_falls_where_the_words_of_authors_change_and_not_where_others_do():
    style = authors_differ_in_even_words(style_of(100, 0, uneven=0))
    found = sequence(style, np.arange(12) // 8)
    y = found.y + 4 * np.outer(np.arange(12) < 3, np.arange(100) % 2)
    assert log_odds_on_each_cut(replace(found, y=y)).argmax() == 7


def test_a_cut_in_an_even_text_costs_more_than_it_gains():
    rows = np.random.default_rng(0).multinomial(2000, zipf(200), 8).astype(float)
    assert log_odds_on_each_cut(Sequence.of(style_of(200, 0), rows)).max() < 0


def proposed(found, most):
    scores = cut_scores(found)
    return proposals(scores, Changepoints(scores, scores.counted, most, 1, lambda steps: steps))


def test_a_source_is_seldom_a_sliver_but_a_step_falls_anywhere():
    claims, (hands, steps) = proposed(sequence(style_of(), [0] * 12), 2)[1]
    sliver, half = (np.flatnonzero(claims.sum(axis=1) == units).item() for units in (1, 6))
    assert hands[half] > hands[sliver] + 1
    assert steps[half] == pytest.approx(steps[sliver])


def test_a_hand_may_return_after_a_cut():
    writers = np.arange(12) // 4 % 2
    found = sequence(style_of(200, 0), writers)
    claims, logs = proposed(found, 3)[2]
    hands, _ = found.log_evidence(claims, found.fresh(3)) + logs
    assert claims[hands.argmax()].tolist() == writers.tolist()


def test_no_evidence_excludes_sources_that_are_alike():
    one, *several = by_number([np.array([[hands], [0.0]]) for hands in (0, -50, -50)])
    assert np.exp(np.array(several) - one) == pytest.approx(ALIKE)


def staged(writers, listed, contrast=1.0, seed=0, words=100):
    """A text, and references that show the `listed` hands well. One more hand is a stranger."""
    found = sequence(style_of(words, 0), [0] * len(writers), seed=seed, contrast=0)
    rng = np.random.default_rng(seed + 1000)
    means = rng.normal(size=(listed + 1, words)) * np.sqrt(contrast * found.contrast)
    found = replace(found, y=found.y + means[list(writers)])
    means[-1] = means[:-1].mean(axis=0)
    return found, Levels(found.contrast * np.r_[[0.1] * listed, 2], 0.1 * found.contrast, means)


def traced(found, levels, given=False):
    prior = TurnPrior(len(levels.variances) - 1, 1, 1 if given else 0.1)
    return turns(found, levels, prior, given)


def log_odds_on_several(posterior):
    return logsumexp(posterior.log_numbers[1:]) - posterior.log_numbers[0]


def log_odds_without_references(found):
    return log_odds_on_several(turns(found, found.fresh(2), TurnPrior(0, 2), given=False))


def test_a_contrast_counts_when_an_edition_has_drawn_the_text_towards_one_hand():
    writers = np.arange(8) // 4
    found, levels = staged(writers, listed=2, contrast=0.3)
    levels = Levels(levels.variances[:2], levels.offset / 100, levels.means[:2])
    drawn = replace(found, y=found.y + 1.5 * (levels.means[0] - levels.means[1]))
    posterior = turns(drawn, levels, TurnPrior(2, 0), given=False)
    assert posterior.writers.argmax(axis=1).tolist() == writers.tolist()


def test_a_text_favours_a_stranger_no_more_than_it_does_as_a_whole():
    found, levels = staged([1] * 6, listed=1, contrast=3)
    levels = levels._replace(variances=levels.variances * [1e-3, 1], offset=1e-3 * levels.offset)
    free, capped = (traced(found, levels._replace(stranger=log)) for log in (None, -2))
    assert free.writers[:, -1].min() > 0.9
    assert capped.writers[:, -1].max() < 0.1


def test_a_text_that_is_a_strangers_as_a_whole_is_not_surely_a_listed_hands():
    found, levels = staged([0] * 6, listed=1)
    free, told = (traced(found, levels._replace(stranger=log)) for log in (None, 4))
    assert free.writers[:, -1].max() < 0.1
    assert told.writers[:, -1].min() > 0.5


@pytest.mark.parametrize("contrast", [0.1, 0.5])
@pytest.mark.parametrize("off", [0, 3])
def test_one_hands_references_do_not_say_whether_a_stranger_took_part(contrast, off):
    found, levels = staged(np.arange(8) // 4, listed=1, contrast=contrast)
    means = levels.means + off * np.random.default_rng(0).normal(size=100)
    known = log_odds_on_several(traced(found, levels._replace(means=means)))
    assert known == pytest.approx(log_odds_without_references(found), abs=0.01)


def test_the_contrast_of_two_hands_references_adds_to_a_text_with_a_stranger_too():
    found, levels = staged(np.arange(6) // 2, listed=2, contrast=0.3)
    prior = TurnPrior(2, 1, 0.1)
    claims = np.array([[0] * 6, [1] * 6, [2] * 6, [0, 0, 1, 1, 1, 1], np.arange(6) // 2])
    known, unknown = (
        _log_joint(found, own, prior, claims, np.zeros(5))[0] for own in (levels, found.fresh(3))
    )
    assert known[-1] - logsumexp(known[:3]) > unknown[-1] - logsumexp(unknown[:3]) + 1


@pytest.mark.parametrize("writer", [0, 1], ids=["listed", "unknown"])
def test_a_hand_that_is_given_writes_some_of_the_text_and_not_all(writer):
    posterior = traced(*staged([writer] * 6, listed=1), given=True)
    assert posterior.weights[np.ptp(posterior.claims, axis=1) == 0].sum() == 0


def test_a_stranger_cannot_evade_the_whole_texts_verdict_by_leaving_one_unit():
    found, levels = staged([1] * 6, listed=1, contrast=3)
    levels = levels._replace(variances=levels.variances * [1e-3, 1], offset=1e-3 * levels.offset)
    claims, prior = 1 * (np.arange(6) < np.c_[[0, 1, 5, 6]]), TurnPrior(1, 1, 0.1)
    free, capped = (
        _log_joint(found, levels._replace(stranger=log), prior, claims, np.zeros(4))[0]
        for log in (None, -2)
    )
    assert capped[2] - capped[1] < free[2] - free[1] - 2


def test_the_sampled_weights_of_claims_add_up_over_the_names_of_unknown_hands():
    logs = np.zeros((6, 1, 2))
    claims, weights, _ = sampled(Chains(logs, np.array([0.5])), TurnPrior(0, 2))
    assert np.exp(weights[np.ptp(claims, axis=1) > 0]).sum() == pytest.approx(2**6 - 2, rel=0.2)


def best_agreement(chains, writers):
    """The mean probability of the true `writers` in the chain that comes nearest to them."""
    return chains.smoothed[0][np.arange(len(writers)), :, writers].mean(axis=0).max()


def test_a_chain_follows_the_contrast_in_a_text_that_lies_beyond_one_hands_references():
    writers = np.arange(24) // 12
    found, levels = staged(writers, listed=2, contrast=0.2)
    levels = Levels(levels.variances[:2] / 5, levels.offset / 5, levels.means[:2])
    drawn = replace(found, y=found.y + 2 * (levels.means[0] - levels.means[1]))
    assert best_agreement(likely_chains(drawn, levels, TurnPrior(2, 0)), writers) > 0.9


def test_a_chain_starts_from_the_references_where_clusters_would_go_to_a_stranger():
    writers = np.arange(24) // 3 % 2
    found, levels = staged(writers, listed=2)
    among = levels.means[-1]
    overstated = among + 3 * (levels.means - among)
    levels = levels._replace(variances=levels.variances * [0.1, 0.1, 1], means=overstated)
    assert best_agreement(likely_chains(found, levels, TurnPrior(2, 1)), writers) > 0.9


def test_long_blocks_find_a_contrast_too_slight_to_show_in_a_unit():
    writers, agreements = np.arange(96) // 48, []
    for seed in range(6):
        found, _ = staged(writers, listed=2, contrast=0.02, seed=seed)
        chains = likely_chains(found, found.fresh(2), TurnPrior(0, 2))
        agreements.append(max(best_agreement(chains, z) for z in (writers, 1 - writers)))
    assert np.mean(agreements) > 0.85


def test_starts_that_have_met_are_kept_once():
    found, _ = staged(np.arange(24) // 12, listed=2)
    writers = likely_chains(found, found.fresh(2), TurnPrior(0, 2)).smoothed[0]
    gaps = np.abs(writers[:, :, None] - writers[:, None]).max(axis=(0, 3))
    assert (gaps < 0.01).sum(axis=1).max() <= 2  # The two chains that see no contrast are alike.


def test_a_word_that_the_references_lack_gets_half_a_token():
    assert centred(None, np.array([[600.0, 400, 0]])).rates[-1] == pytest.approx(5e-4, rel=0.01)


def scattered(concentration, tokens=10**6):
    rng = np.random.default_rng(0)
    return rng.multinomial(tokens, rng.dirichlet(concentration * zipf(60), 12)).astype(float)


def test_counts_that_vary_far_more_than_text_widen_the_doubt_about_its_cause():
    assert kinship_of(None, scattered(30)).calibration.scatter_spread > GENERIC.scatter_spread + 0.7


def test_counts_that_vary_far_more_than_text_raise_the_variances():
    counts = scattered(30)
    usual = centred(None, counts)
    assert np.median(learnt(usual, list(counts[:, None])).author / usual.author) > 3


def test_authors_are_expected_to_differ_visibly_even_where_the_texts_do_not():
    counts = scattered(1e12, tokens=3000)
    usual = centred(None, counts)
    ratio = np.median(learnt(usual, list(counts[:, None])).author / usual.author)
    assert ratio > 0.5


def test_a_word_that_drifts_in_a_text_is_expected_to_vary_more_between_authors():
    style = style_of(40, 0, uneven=0)
    truth = replace(style, drift=style.drift * np.where(np.arange(40) == 9, 50, 1))
    units = units_of(truth, [0] * 48, 2500, np.random.default_rng(0), contrast=0)
    assert (learnt(style, [units]).author / style.author).argmax() == 9


def test_the_words_that_part_two_authors_are_not_taken_to_vary_among_their_many_works():
    style, authors = style_of(100, 0, uneven=0), np.arange(40) // 20
    truth = replace(style, author=5 * style.author)
    counts = works_of(truth, authors, 2000, np.random.default_rng(0))
    found = learnt_from(None, list(counts[:, None]), authors)
    assert np.log(found.work / Style.generic(found.rates).work).std() < 0.35


def test_one_odd_text_is_no_factor():
    residuals = np.random.default_rng(0).normal(size=(40, 30))
    residuals[0] *= 30
    loadings = _correlated(style_of(30, 0), residuals, 1000, 1).loadings
    assert np.linalg.eigvalsh(correlations(loadings))[-1] < 5


def test_a_larger_group_keeps_nearer_to_the_usual_scatter():
    texts = kinship(calibrated(style_of(100, 0), dependence=-30), [0, 0, 1, 2, 3, 4])
    sums = texts.groups(np.ones((2, 1)) * (np.arange(6) < 2))._replace(size=np.array([2.0, 10]))
    squares, log_det = (np.full_like(part, 1000) for part in texts.gaussians(sums))
    log_det[:, 1:-1] += 1000  # Only the least usual scatter fits.
    pair, ten = texts.integrated(squares, log_det, sums, texts.calibration)
    assert ten < pair - 2


def test_the_mean_of_many_texts_is_tempered_more_than_that_of_two():
    texts = kinship(style_of(200, 0), [0] * 10, tokens=1000)
    pair, ten = texts._power(texts.groups(1.0 * (np.arange(10) < np.c_[[2, 10]])), GENERIC)
    assert ten < 0.8 * pair


def test_a_likeness_far_below_sampling_proves_no_more_than_none():
    texts = kinship(style_of(100, 0, anchored=False), [0, 0, 1, 2])
    alike, unlike = replace(texts, y=texts.y / 1000).group_factors(np.eye(2).repeat(2, axis=1))
    assert alike == pytest.approx(unlike, abs=0.5)


def test_what_two_texts_share_says_less_of_their_author_if_a_large_offset_is_expected():
    texts = kinship(style_of(100, 0), [0, 0])
    sums = texts.groups(np.ones((1, 2)))
    knowns = (texts.calibration._replace(offset=log, offset_spread=-2) for log in (-4, 0))
    small, large = (texts.integrated(*texts.gaussians(sums), sums, known) for known in knowns)
    assert large < small - 1


def read(**constants):
    """Three candidates, and their reading of a text by the first."""
    style = calibrated(style_of(100, 0), **constants)
    *totals, text = works_of(style, [0, 0, 1, 1, 2, 2, 0], 3000, np.random.default_rng(0))
    candidates = Candidates.of(style, np.array(totals), np.arange(6) // 2, 3000)
    return candidates, candidates.read(text)


def log_odds_on_the_author(**constants):
    candidates, reading = read(**constants)
    hands, _ = candidates.alone(reading)
    return hands[0] - hands[1]


def test_candidates_have_a_dependence_of_their_own():
    bold, wary = (log_odds_on_the_author(candidate_dependence=log) for log in (0, 5))
    assert 0 < wary < bold / 2


def test_a_misfit_that_the_references_show_is_expected_of_the_text():
    candidates, reading = read()
    known = candidates.style.calibration
    wide = reading._replace(**{f: 4 * getattr(reading, f) for f in ("square", "along", "own")})
    excused, _ = candidates.alone(wide, known._replace(misfit=np.log(4)))
    assert excused[0] == pytest.approx(candidates.alone(reading)[0][0], abs=0.01)


def test_a_text_that_lies_on_a_hands_mean_proves_no_more_than_sampling_allows():
    candidates, reading = read()
    own = reading.own[[0, 0, 0]]
    near, nearer = (
        candidates.alone(reading._replace(square=own[0] + gap, along=own, own=own))[0]
        for gap in (1e-4, 1e-8)
    )
    assert near == pytest.approx(nearer, abs=0.01)


def test_a_lone_token_of_a_rare_word_is_no_burst(monkeypatch):
    rates, counts = np.array([0.9999, 1e-4]), np.array([[99.0, 1], [100, 0]])

    def gap():
        return -np.diff(scale.scaled(counts, rates, np.full(2, 0.1))[:, 1]).item()

    softened = gap()
    monkeypatch.setattr(scale, "_BURST", 1e6)
    assert softened > 0.975 * gap()


def test_a_short_text_shows_less_of_its_author_in_the_pattern():
    texts = kinship(style_of(100, 0), np.arange(12) // 3, [200, 50_000, 50_000] * 4)
    loadings = Pattern.of(texts).loadings
    assert loadings[::3].max() < 0.7 * loadings[1::3].min()


def test_short_texts_that_vary_by_more_than_sampling_are_still_evened_out():
    sampling = np.geomspace(1, 1000, 40)
    rows = np.random.default_rng(0).normal(size=(40, 400)) * sampling[:, None] ** 0.6
    squares = (groups._standardised(rows, sampling, np.full(40, 1e-3))[0] ** 2).mean(axis=1)
    assert squares[-10:].mean() / squares[10:20].mean() == pytest.approx(1, abs=0.2)

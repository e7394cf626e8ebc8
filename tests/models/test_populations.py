import json
import pickle
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import mixalot as mx
from mixalot.core.style.held_out import cost
from mixalot.models.populations import FORMAT_VERSION, SHIPPED
from tests.checks import AWKWARD, assert_presentable
from tests.styles import corpus, style_of, units_of, works_of

STYLE = style_of(60)
AUTHORS = np.arange(36) // 3
# Written once by Population.save, from simulated counts. It is never to be written again.
FORMAT_1 = Path(__file__).with_name("population-format-1.npz")


def labelled(counts):
    return pd.DataFrame(counts.astype(int)).add_prefix("w")


@pytest.fixture(scope="module")
def counts():
    return corpus(STYLE, [3] * 24, units=16, tokens=500)


@pytest.fixture(scope="module")
def population(counts):
    with np.errstate(all="raise"):
        return mx.Population.fit(counts, name=AWKWARD, credit="Simulated.")


@pytest.fixture(scope="module")
def texts():
    """Works by authors whom no fit has seen."""
    return labelled(works_of(STYLE, AUTHORS, 8000, np.random.default_rng(1)))


def pair_cost(texts, population):
    above = np.triu_indices(len(AUTHORS), 1)
    factors = mx.compare(texts, population=population).to_numpy()[above] * np.log(10)
    return cost(factors, (AUTHORS[:, None] == AUTHORS)[above])


def test_a_population_beats_the_generic_one_on_new_authors(population, texts):
    assert pair_cost(texts, population) < 0.7 * pair_cost(texts, None)


def test_its_own_trials_foretell_its_accuracy(population, texts):
    trials = population.to_frame()
    assert trials["cllr"].iloc[0] > trials["cllr"].iloc[-1]
    assert trials.loc[np.inf, "cllr"] == pytest.approx(pair_cost(texts, population), abs=0.15)
    assert "a whole work" in population.summary()
    assert_presentable(population)


def test_authors_who_do_not_differ_give_a_population_that_claims_nothing():
    alike = replace(STYLE, author=1e-9 * STYLE.author)
    population = mx.Population.fit(corpus(alike, [3] * 16))
    texts = labelled(works_of(alike, AUTHORS, 8000, np.random.default_rng(1)))
    assert population.to_frame()["cllr"].min() > 0.9
    assert pair_cost(texts, population) < 1.1


def with_names(table, works, rng):
    """Add sixty names, a few of which each of the `works` uses often."""
    casts = rng.random((works.max() + 1, 60)) < 0.04
    names = rng.poisson(casts[works] * table.sum(axis=1).to_numpy()[:, None] / 60)
    return table.join(pd.DataFrame(names, table.index).add_prefix("name"))


def test_names_among_the_words_do_little_harm(counts, population, texts):
    rng = np.random.default_rng(0)
    named = mx.Population.fit(with_names(counts, np.arange(len(counts)) // 16, rng))
    assert set(population.words) <= set(named.words) < set(with_names(texts, AUTHORS, rng))
    found = pair_cost(with_names(texts, np.arange(len(texts)), rng), named)
    assert found < pair_cost(texts, population) + 0.08


def unequal(rng):
    authors = np.arange(90) // 3
    totals = works_of(STYLE, authors, rng.permutation(np.geomspace(30, 3e6, 90).astype(int)), rng)
    return labelled(totals).set_index([authors, np.arange(90)])


AWKWARD_CORPORA = {
    "very unequal works": lambda: unequal(np.random.default_rng(0)),
    "mostly one work each": lambda: corpus(STYLE, [1] * 24 + [2] * 6),
    "one work each": lambda: corpus(STYLE, [1] * 30),
    "one prolific author": lambda: corpus(STYLE, [40] + [2] * 12),
}


@pytest.mark.parametrize("kind", AWKWARD_CORPORA)
def test_an_awkward_corpus_is_no_worse_than_none(kind, texts):
    counts = AWKWARD_CORPORA[kind]()
    with np.errstate(all="raise"):
        found = mx.Population.fit(counts)
    assert pair_cost(texts, found) < pair_cost(texts, None) + 0.1
    assert ("Too few authors" in repr(found)) == (kind == "one work each")


def test_a_few_authors_are_no_population():
    with pytest.raises(ValueError, match="population=None"):
        mx.Population.fit(corpus(STYLE, [2, 1, 1]))


def test_repeated_and_empty_works_are_named_and_left_out():
    counts = corpus(STYLE, [2] * 6)
    again, blank = (
        counts.loc[["a0"]][:8].rename({0: name}, level=1) for name in ("again", "blank")
    )
    expected = mx.Population.fit(counts).summary()
    with pytest.warns(UserWarning, match="same text twice.*again"):
        assert mx.Population.fit(pd.concat([counts, again])).summary() == expected
    with pytest.warns(UserWarning, match="No listed word.*blank"):
        assert mx.Population.fit(pd.concat([counts, 0 * blank])).summary() == expected


def test_a_corpus_that_cannot_be_fitted_is_explained(counts):
    with pytest.raises(ValueError, match=r"indexed \(author, work\)"):
        mx.Population.fit(counts.to_numpy())
    with pytest.raises(ValueError, match="only 'a0', 'a1'"):
        mx.Population.fit(counts.loc[["a0", "a1"]])
    with pytest.raises(ValueError, match="fewer than two words"):
        mx.Population.fit(counts[["w0"]])


CALLS = {
    "compare": lambda x, p: mx.compare(x, population=p),
    "group": lambda x, p: mx.group(x, population=p).together,
    "segment": lambda x, p: mx.segment(x, population=p).to_frame(),
    "trace": lambda x, p: mx.trace(x, population=p).probabilities,
    "trace by references": lambda x, p: mx.trace(x[2:], {"A": x[:2]}, population=p).probabilities,
    "verify": lambda x, p: mx.verify(x.iloc[0], x[1:3], population=p).to_frame(),
    "attribute": lambda x, p: mx.attribution_table(x[:1], {0: x[1:3], 1: x[3:]}, population=p),
}


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_every_call_meets_the_population_on_shared_words(call, population, texts, strict_floats):
    some = texts.iloc[:6, :45]
    expected = call(some, population)
    assert not expected.equals(call(some, None))
    pd.testing.assert_frame_equal(call(some.iloc[:, ::-1].assign(new=70), population), expected)
    with pytest.raises(ValueError, match=r"too few words.*population=None"):
        call(texts[:6].rename(columns=lambda w: w if w < "w13" else w.upper()), population)


def test_summaries_count_the_shared_words(population, texts):
    assert "on 45 shared words" in mx.group(texts.iloc[:6, :45], population=population).summary()


def test_an_ill_suited_population_is_named_and_counts_for_less(population, texts):
    unlike = texts.set_axis(texts.columns[::-1], axis=1)
    assert "unlike the texts" in mx.group(unlike[:6], population=population).summary()
    assert "unlike the texts" not in mx.group(texts[:6], population=population).summary()
    assert pair_cost(unlike, population) < 1


def test_a_population_tells_correlated_drift_from_a_second_hand(population):
    rng, writers = np.random.default_rng(0), np.arange(30) // 10 % 2
    solo, joint = (
        [labelled(units_of(STYLE, each, 2000, rng)) for _ in range(8)]
        for each in (0 * writers, writers)
    )
    assert sum(mx.trace(x, population=population).n_hands[1] > 0.5 for x in solo) >= 7
    assert sum(mx.segment(x, population=population).n_segments[1] < 0.5 for x in joint) >= 6


def test_a_saved_or_pickled_population_gives_the_very_same_answers(population, texts, tmp_path):
    population.save(path := tmp_path / "saved")
    assert list(tmp_path.iterdir()) == [path]
    for copy in (mx.Population.load(path), pickle.loads(pickle.dumps(population))):
        assert (copy.words, copy.authors) == (population.words, population.authors)
        assert copy.summary() == population.summary()
        for call in CALLS.values():
            assert call(texts[:6], copy).equals(call(texts[:6], population))


@pytest.mark.parametrize("label", [int, lambda i: ("of", f"ὁ{i}")], ids=["numbers", "pairs"])
def test_words_that_are_not_plain_text_are_saved(label, tmp_path):
    counts = corpus(STYLE, [1] * 5).set_axis([label(i) for i in range(60)], axis=1)
    mx.Population.fit(counts).save(tmp_path / "saved")
    assert mx.Population.load(tmp_path / "saved").words == tuple(counts.columns)


def test_a_save_that_fails_leaves_the_file_that_was_there(population, tmp_path):
    population.save(path := tmp_path / "saved")
    with pytest.raises(TypeError, match="text or numbers"):
        replace(population, words=(object(),) * 60).save(path)
    assert mx.Population.load(path).words == population.words


def stored(path, **changes):
    """Write the stored population to `path`, with some arrays changed or, for None, left out."""
    with np.load(FORMAT_1) as file:
        arrays = dict(file) | {key: change and change(file[key]) for key, change in changes.items()}
    np.savez(path, **{key: array for key, array in arrays.items() if array is not None})
    return path


def about(**changes):
    return lambda old: np.frombuffer(
        json.dumps(json.loads(old.tobytes()) | changes).encode(), np.uint8
    )


DAMAGE = {
    "an array is missing": {"work": None},
    "an array is short": {"drift": lambda old: old[1:]},
    "a variance is negative": {"author": np.negative},
    "a variance is missing": {"author": lambda old: old * np.nan},
    "a variance is infinite": {"work": lambda old: old * np.inf},
    "the loadings are too large": {"loadings": lambda old: np.full_like(old, 127)},
    "the loadings are flat": {"loadings": np.ravel},
    "the description is cut short": {"about": lambda old: old[:-9]},
    "the calibration is missing": {"about": about(dependence=float("nan"))},
    "an array is pickled": {"rates": lambda old: old.astype(object)},
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_file_with_wrong_contents_is_refused(damage, tmp_path):
    with pytest.raises(ValueError, match="or is damaged"):
        mx.Population.load(stored(tmp_path / "bad.npz", **DAMAGE[damage]))


def test_a_file_that_is_cut_short_or_of_another_kind_is_refused(population, tmp_path):
    whole, path = FORMAT_1.read_bytes(), tmp_path / "bad.npz"
    scratched = whole[:200] + bytes(50) + whole[250:]
    for contents in (b"", b"word,count", whole[:-100], scratched, pickle.dumps(population)):
        path.write_bytes(contents)
        with pytest.raises(ValueError, match="not a saved population"):
            mx.Population.load(path)
    with pytest.raises(FileNotFoundError):
        mx.Population.load(tmp_path / "absent.npz")


def test_a_newer_file_asks_for_an_upgrade(tmp_path):
    path = stored(tmp_path / "new.npz", about=about(format=FORMAT_VERSION + 1), work=None)
    with pytest.raises(ValueError, match="Upgrade mixalot"):
        mx.Population.load(path)


def test_a_file_of_format_1_opens_and_still_tells_its_authors_apart():
    found = mx.Population.load(FORMAT_1)
    assert (found.name, found.n_works, len(found.authors)) == ("simulated", 36, 12)
    assert found.words == tuple(f"w{i}" for i in range(20))
    texts = labelled(works_of(style_of(20), AUTHORS, 8000, np.random.default_rng(1)))
    assert pair_cost(texts, found) < 0.6


@pytest.mark.parametrize("name", mx.datasets.populations())
def test_a_shipped_population_is_small_and_credited_and_has_been_tried(name):
    found = mx.datasets.population(name)
    assert (SHIPPED / f"{name}.npz").stat().st_size < 400_000
    assert found.name == name
    assert found.credit
    assert found.to_frame()["cllr"].min() < 1


def test_the_generic_population_is_asked_for_by_none():
    with pytest.raises(ValueError, match="population=None"):
        mx.compare([[1, 2], [2, 1]], population="generic")

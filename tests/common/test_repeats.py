import numpy as np
import pytest

import mixalot as mx
from mixalot.common.repeats import contained

ZIPF = 1 / np.arange(1, 501) / (1 / np.arange(1, 501)).sum()


def drawn(units, tokens, seed=0, words=500):
    """Works at the very same rates, which coincide more readily than real ones."""
    rng = np.random.default_rng(seed)
    return [rng.multinomial(tokens, ZIPF[:words] / ZIPF[:words].sum(), n) for n in units]


def total(work):
    return work.sum(axis=0, keepdims=True)


@pytest.mark.parametrize("words", ["mosteller-wallace", "most-frequent"])
def test_each_federalist_paper_is_itself_and_no_other(words):
    papers = list(mx.datasets.federalist(words).to_numpy()[:, None])
    assert (contained(papers, papers) == np.eye(len(papers))).all()


@pytest.mark.parametrize(
    "cut",
    [
        total,
        lambda work: work[::-1],
        lambda work: work[[1, 14, 30]],
        lambda work: total(work[7:12]),
        lambda work: total(work[5:7]) // 2,
        lambda work: np.add.reduceat(work, [0, 11, 25]),
        lambda work: total(work) + np.isin(np.arange(500), [0, 3, 77]) - (np.arange(500) == 1),
    ],
    ids=["total", "reordered", "picked", "passage", "astride", "recounted", "edited"],
)
def test_a_part_is_traced_to_its_own_whole(cut):
    works = drawn([40] * 30, 500)
    assert np.flatnonzero(contained([cut(works[17])], works)).tolist() == [17]


def test_a_whole_is_not_within_its_part_and_every_copy_is_found():
    (work,) = drawn([20], 500)
    assert not contained([work], [work[:10]]).any()
    assert contained([work], [work] * 9).all()


@pytest.mark.parametrize("words", [8, 30, 500])
def test_separate_works_never_coincide(words):
    parts = [w for n in (10, 100, 2000) for w in drawn([1] * 30, n, n, words)]
    wholes = [*drawn([1, 3, 200] * 10, 500, 1, words), *drawn([1], 10**6, 2, words)]
    assert not contained(parts, wholes).any()


def test_a_text_of_few_listed_words_is_not_within_one_of_many():
    (part,), (whole,) = drawn([1], 300), drawn([1], 3000, 1)
    assert not contained([np.c_[part, 5000]], [np.c_[whole, 5000]]).any()


def test_toy_tables_and_empty_works_prove_nothing(strict_floats):
    toy, empty = np.array([[9000, 7000, 5000, 3000, 1000]]), np.zeros((2, 5), dtype=int)
    assert not contained([toy, empty], [toy, empty]).any()
    assert contained([], [toy]).shape == (0, 1)

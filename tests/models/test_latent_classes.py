import itertools
import math
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import mixalot as mx
from examples import latent_classes
from mixalot.core.limits import LimitError
from mixalot.core.urn import two_classes
from tests.checks import AWKWARD, assert_log_matches, assert_presentable

# Both values are from Lin, Sturmfels and Xu, JMLR 10 (2009), as printed in Lin's dissertation.
THREE_BY_THREE = Fraction(
    int(
        "278019488531063389120643600324989329103876140805"
        "285242839582092569357265886675322845874097528033"
        "99493069713103633199906939405711180837568853737"
    ),
    int(
        "12288402873591935400678094796599848745442833177572204"
        "50448819979286456995185542195946815073112429169997801"
        "33503900169921912167352239204153786645029153951176422"
        "43298328046163472261962028461650432024356339706541132"
        "34375318471880274818667657423749120000000000000000"
    ),
)
POWERS = (31, 20, 12, 11, 8, 7, 5, 5, 5, 3, 3, 3, 3, 2)
FOUR_BY_FOUR = Fraction(
    571 * 773426813 * 17682039596993 * 625015426432626533,
    math.prod(int(p) ** e for p, e in zip(sympy.primerange(44), POWERS, strict=True)),
)


def tables(side, most):
    shapes = st.tuples(st.integers(2, side), st.integers(2, side))
    return arrays(int, shapes, elements=st.integers(0, most)).filter(np.any)


def in_turn(draws, kinds):
    """The probability of a sequence under Laplace's rule of succession."""
    return math.prod(Fraction(draws[:t].count(x) + 1, t + kinds) for t, x in enumerate(draws))


@pytest.mark.parametrize(
    ("table", "published"),
    [(latent_classes.THREE_BY_THREE, THREE_BY_THREE), (latent_classes.FOUR_BY_FOUR, FOUR_BY_FOUR)],
)
def test_the_published_fractions(table, published):
    evidence = mx.latent_class(table).evidence
    assert evidence.exact() == published
    assert_log_matches(evidence.log, published)


@given(cells=st.lists(st.tuples(st.integers(0, 2), st.integers(0, 3)), min_size=1, max_size=7))
def test_it_equals_an_enumeration_of_class_assignments(cells):
    def one_class(members):
        return in_turn([i for i, _ in members], 3) * in_turn([j for _, j in members], 4)

    by_size = [Fraction(0)] * (len(cells) // 2 + 1)
    for classes in itertools.product((0, 1), repeat=len(cells)):
        split = [[c for c, z in zip(cells, classes, strict=True) if z == side] for side in (0, 1)]
        by_size[min(map(len, split))] += in_turn(classes, 2) * math.prod(map(one_class, split))
    table = np.zeros((3, 4), dtype=int)
    np.add.at(table, tuple(np.transpose(cells)), 1)
    result, total = mx.latent_class(table), sum(by_size)
    assert result.evidence.exact() == total
    assert result.exact_bayes_factor() == total / one_class(cells)
    assert_log_matches(result.log10_bayes_factor * math.log(10), total / one_class(cells))
    assert result.smaller_class.tolist() == pytest.approx([float(z / total) for z in by_size])


def test_it_equals_the_defining_integral():
    s, a, b, c, d = variables = sympy.symbols("s a b c d")
    table, likelihood = [[2, 1], [0, 3]], sympy.Poly(1, *variables)
    for i, j in itertools.product((0, 1), repeat=2):
        cell = s * (a, 1 - a)[i] * (b, 1 - b)[j] + (1 - s) * (c, 1 - c)[i] * (d, 1 - d)[j]
        likelihood *= sympy.Poly(cell, *variables) ** table[i][j]
    terms = likelihood.terms()
    area = sum(Fraction(int(x), math.prod(e + 1 for e in powers)) for powers, x in terms)
    assert mx.latent_class(table).evidence.exact() == area


@given(table=tables(3, 12))
def test_floats_match_rationals_however_the_table_is_turned(table):
    with np.errstate(all="raise"):
        evidence, turned = mx.latent_class(table).evidence, mx.latent_class(table.T[::-1]).evidence
    assert evidence.exact() == turned.exact()
    assert_log_matches(evidence.log, evidence.exact())
    assert_log_matches(turned.log, evidence.exact())


@given(table=tables(3, 3))
def test_the_next_observation_falls_somewhere(table):
    extended = table + np.eye(table.size, dtype=int).reshape(-1, *table.shape)
    total = sum(mx.latent_class(more).evidence.exact() for more in extended)
    assert total == mx.latent_class(table).evidence.exact()


@pytest.mark.parametrize("extra", [0, 1])
def test_both_sides_of_the_switch_from_floats_to_integers(extra, strict_floats):
    n = two_classes._FLOAT_OBSERVATIONS + extra
    evidence = mx.latent_class([[n - 40, 0], [0, 40]]).evidence
    assert_log_matches(evidence.log, evidence.exact())


def test_it_is_presentable(strict_floats):
    assert_presentable(mx.latent_class(pd.DataFrame([[9, 1], [2, 7]], columns=[AWKWARD, "b"])))


@pytest.mark.parametrize(
    ("table", "message"), [([1, 2], "two or more rows"), (np.zeros((2, 2)), "no observation")]
)
def test_bad_input_is_explained(table, message):
    with pytest.raises(ValueError, match=message):
        mx.latent_class(table)


@pytest.mark.parametrize(
    ("shape", "count", "what"),
    [
        ((2, 2), 10**12, "fewer observations"),
        ((70, 70), 1, "classes' margins"),
        ((3, 3), 95, "multiplications"),
        ((2, 2), 1000, "bits of polynomial"),
    ],
)
def test_work_past_a_limit_is_refused(shape, count, what):
    with pytest.raises(LimitError, match=what):
        mx.latent_class(np.full(shape, count))

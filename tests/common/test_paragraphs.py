import math

import numpy as np
import pytest

import mixalot as mx
from mixalot.common.paragraphs import chance, in_prose, weighed
from tests.authorship.authors import Authors

pytestmark = pytest.mark.usefixtures("strict_floats")

AUTHORS = Authors(contrast=0.5)
HANDS, UNITS = AUTHORS.references(), AUTHORS.units([0, 0, 0, 1, 1, 1], 1000)


@pytest.mark.parametrize(
    ("factor", "words"),
    [
        (1, "does not decide between A and B (Bayes factor 1)"),
        (1 / 2.9, "does not decide between A and B (Bayes factor 2.9)"),
        (2.99, "is weak evidence for A against B (Bayes factor 3)"),
        (1 / 10, "is moderate evidence for B against A (Bayes factor 10)"),
        (987, "is strong evidence for A against B (Bayes factor 990)"),
        (math.inf, "is very strong evidence for A against B (Bayes factor 1,000 or more)"),
    ],
)
def test_the_word_fits_the_number_shown(factor, words):
    assert words in weighed(math.log10(factor), "A", "B")


def test_small_words():
    assert [chance(p)[12:] for p in (0, 0.5, 1)] == ["under 0.01", "0.50", "over 0.99"]
    assert [in_prose("abcd"[:n], 3) for n in (1, 3, 4)] == ["a", "a, b and c", "a, b, c and 1 more"]


@pytest.mark.parametrize(
    ("call", "phrases"),
    [
        (
            lambda: mx.attribute(UNITS.iloc[0], HANDS, prior_other=0.3),
            ["is A alone", "1,000 tokens", "6 works by B (12,000", "0.3 for an unlisted author"],
        ),
        (lambda: mx.attribute(UNITS.sum(), HANDS), ["is joint work", "the share of A is"]),
        (lambda: mx.verify(UNITS.iloc[0], HANDS["B"]), ["for another from the", "6 works by"]),
        (lambda: mx.trace(UNITS, HANDS), ["changes to B at unit 3", "an unlisted one 0.1"]),
        (lambda: mx.trace(UNITS, unknown=2, model="seam"), ["2 unknown hands as given", "once"]),
        (lambda: mx.trace(UNITS.iloc[:1], HANDS), ["throughout is A", "in 1 unit,"]),
        (lambda: mx.segment(UNITS), ["for a division", "after unit 2", "6,000 tokens"]),
        (lambda: mx.segment(UNITS, max_segments=1), ["number of segments is 1"]),
        (lambda: mx.segment(UNITS, model="independent", alpha=2), ["draws", "alpha = 2."]),
        (lambda: mx.group(UNITS), ["[0, 1 and 2] and [3, 4 and 5]", "in 6 texts"]),
        (
            lambda: mx.group(UNITS, model="independent", prior="dirichlet-process"),
            ["concentration 1.", "alpha = 0.5."],
        ),
    ],
)
def test_a_paragraph_gives_the_finding_and_what_produced_it(call, phrases):
    result = call()
    text = result.paragraph()
    shared = [f"mixalot {mx.__version__}", "on 40 words", "'w", "prior", "very strong from 1,000"]
    for phrase in [*phrases, *shared, result.population]:
        assert phrase in text
    assert not {"nan", "inf"} & set(text.replace(")", " ").split())
    assert "\n" not in text


def test_the_factors_are_those_of_the_results_whatever_the_priors():
    weak = Authors(contrast=0.1)
    found = mx.attribute(weak.text([300, 0]), weak.references(), prior_joint=0, prior_other=0.02)
    best, other = found.best, "AB".replace(found.best, "")
    for rival, name in ((other, f"{other} alone"), ("other", "an unlisted author")):
        assert (
            weighed(found.log10_bayes_factor(best, rival), f"{best} alone", name)
            in found.paragraph()
        )
    assert "joint work (" not in found.paragraph()
    # By hand: two tokens of different words have 1/6 together and 1/4 apart.
    two = {"texts": [[1, 0], [0, 1]], "alpha": 1, "model": "independent"}
    assert "factor 1.5)" in mx.group(**two, prior="dirichlet-process", concentration=9).paragraph()
    assert "factor 1.5)" in mx.segment(two.pop("texts"), **two, prior=[9, 1]).paragraph()


def test_vectors_claim_no_factor():
    vectors = np.random.default_rng(0).normal(1, 1, (7, 20))
    text = mx.verify(vectors[0], vectors[1:]).paragraph()
    assert "1 vector from those of 6 works" in text
    assert "Bayes" not in text

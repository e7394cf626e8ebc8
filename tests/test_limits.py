"""Each size limit refuses input past it by name, and input under it stays within memory.

The calls run in one child process with capped memory, since FLINT and GMP would abort this one.
"""

import importlib
import json
import os
import pkgutil
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse

import mixalot as mx

resource = pytest.importorskip("resource")

MEMORY = 4_000_000_000
LIMITS = {
    name: value
    for module in pkgutil.walk_packages(mx.__path__, "mixalot.")
    if "__" not in module.name
    for name, value in vars(importlib.import_module(module.name)).items()
    if name.startswith("MAX_")
}


def filled(rows, words, count=1):
    """A table of any size that takes no memory."""
    return np.broadcast_to(count, (rows, words))


def diagonal(rows, words):
    return sparse.eye_array(rows, words, dtype=int, format="coo")


def fixed(hands=2, words=2):
    return {h: mx.Profile.fixed(1 + (np.arange(words) + h) % 7) for h in range(hands)}


def unknown(hands):
    return dict.fromkeys(range(hands), mx.Profile.dirichlet(1))


def works(hands=2, words=2):
    return {h: 10 + (np.arange(3 * words).reshape(3, words) + h) % 7 for h in range(hands)}


def share(tokens=10, words=2):
    return mx.blend([tokens // words] * words, fixed(2, words)).share(0)


def independent(units, **options):
    return mx.segment(units, model="independent", **options)


def read_long_play():
    with Path("long.xml").open("wb") as file:
        file.truncate(100_000_001)
    mx.read_plays("long.xml")


# For each limit, what its error calls it and the calls that go past it.
PAST = {
    "MAX_ARRAY_BYTES": (
        "cells in",
        lambda: mx.segment([[1, 2], [2, 1]]).sample(25_000_001),
        lambda: independent(sparse.kron(filled(1, 7000), diagonal(99, 99), "csr")).summary(),
        lambda: mx.blend([10**7, 10**7], fixed(3)),
        lambda: mx.blend([5000, 1], unknown(3)),
        lambda: mx.blend([3, 2], fixed(70)),
        lambda: share().rvs((10**10, 10**10)),
        lambda: share(200_000, 200_000).influence(),
        lambda: mx.score_maps(filled(5000, 5000), [0] * 5000),
        lambda: mx.latent_class(filled(4, 4, 20)),
        lambda: mx.richness(filled(27_000, 5000)),
        lambda: mx.group(diagonal(2**27 + 1, 2)),
        lambda: mx.share_table(diagonal(27_000, 5000), fixed(2, 5000)),
        lambda: mx.attribute([1, 2], works(2900)),
        lambda: mx.attribute([1] * 5000, {"A": filled(2, 5000), "B": diagonal(14_000, 5000)}),
        lambda: mx.verify([1] * 5000, diagonal(14_000, 5000)),
        lambda: mx.verify(filled(1, 5000, -0.5), filled(7000, 5000, 0.5), distance="cosine"),
        lambda: mx.compare(filled(8200, 2)),
        lambda: mx.trace(filled(450_000, 2), works()),
        lambda: mx.trace(filled(200, 2), unknown=200),
        lambda: mx.segment(diagonal(14_000, 5000)),
        lambda: mx.evidence(filled(1, 2_100_000)),
        lambda: mx.segment(diagonal(100, 10**9)),
        lambda: mx.Profile.fixed(diagonal(100, 10**9)),
        lambda: mx.count(["a b"], ngram=300),
        lambda: mx.count(["a" * (2**27 + 1)]),
        lambda: mx.count(["a" * 45_000_000], feature="characters"),
        lambda: mx.count([["a"] * 27_000_000]),
        lambda: mx.count([list(range(17_000))], size=1),
    ),
    "MAX_TOKENS": ("tokens in text", lambda: mx.evidence([10**15, 1])),
    "MAX_NUMBER_DIGITS": (
        "digits in",
        lambda: mx.evidence([1, 2], alpha=Fraction(10**2000 + 1, 10**2000)),
        lambda: mx.evidence([1, 2], alpha="1e-999999999"),
        lambda: share().exact_cdf(Fraction(1, 10**40_000)),
    ),
    "MAX_UNPACKED_BYTES": ("bytes in long.xml", read_long_play),
    "MAX_EXACT_BITS": (
        "bits",
        lambda: mx.evidence([10**7, 10**7]).exact(),
        lambda: share().exact_moment(10**9),
        lambda: mx.evidence([1, 2]).mpf(10**9),
        lambda: mx.score_maps(filled(2, 2, 10**7), [0, 1], n_relabelings=0, exact=True),
        lambda: mx.evidence([1] * 50_000, [Fraction(1, 10**9 + v) for v in range(50_000)]),
    ),
    "MAX_PAIR_TOKENS": ("tokens in a blend", lambda: mx.blend([10**6, 1], unknown(2))),
    "MAX_TRIPLE_TOKENS": ("three hands", lambda: mx.blend([25_001] * 4, unknown(3))),
    "MAX_ALLOCATION_STEPS": ("steps", lambda: mx.blend([1200, 1200], unknown(3))),
    "MAX_EXACT_BLEND_BITS": (
        "exact arithmetic",
        lambda: share(100_000).exact_mean(),
        lambda: share(20_000).polynomial(),
        lambda: mx.blend([10**6, 1], fixed()).evidence.mpf(),
    ),
    "MAX_UNITS": ("units", lambda: mx.segment(filled(50_001, 2))),
    "MAX_SEGMENTS": ("segments", lambda: mx.segment(filled(600, 2), max_segments=501)),
    "MAX_CUT_TERMS": ("sum over cuts", lambda: mx.segment(filled(50_000, 2), max_segments=17)),
    "MAX_WORD_TERMS": ("segments' evidences", lambda: independent(filled(50_000, 161)).summary()),
    "MAX_HELD_CUT_BITS": (
        "exact arithmetic",
        lambda: independent(filled(300, 2, 50)).evidence.exact(),
    ),
    "MAX_EXACT_SUM_BITS": (
        "exact arithmetic",
        lambda: mx.group(filled(12, 2, 2000), model="independent").evidence.exact(),
        lambda: independent(filled(1000, 2)).evidence.exact(),
    ),
    "MAX_GROUPED_TEXTS": ("texts", lambda: mx.group(filled(1001, 2))),
    "MAX_GROUP_TERMS": (
        "groups to weigh",
        lambda: mx.group(filled(16, 15_259), model="independent"),
    ),
    "MAX_CLASS_PRODUCTS": ("multiplications", lambda: mx.latent_class(filled(3, 3, 70))),
    "MAX_EXACT_CLASS_BITS": ("bits", lambda: mx.latent_class(filled(2, 2, 425))),
    "MAX_PLANTED_TEXTS": (
        "planted texts",
        lambda: mx.blend_power(fixed(), tokens=10, draws=1_000_001),
        lambda: mx.blend_power(fixed(), tokens=range(1, 5000), share=np.linspace(0, 1, 5000)),
        lambda: mx.segment_power(
            [5, 5], fixed(), tokens=range(2, 5000), contrast=np.linspace(0, 1, 5000)
        ),
    ),
}
# Input under every limit, whose working arrays would pass the cap if they were made whole.
UNDER = {
    "density of many words": lambda: share(150_000, 150_000).pdf(np.linspace(0, 1, 900)),
    "digits under a long prior": lambda: mx.evidence(
        [1] * 10, [Fraction(1 + 10**1000, 10**1000 + v) for v in range(10)]
    ).mpf(),
}


def outcome(call):
    try:
        call()
    except Exception as error:
        return f"{type(error).__name__}: {error}"
    return "finished"


def run_all():
    if sys.platform != "darwin":  # macOS refuses the cap.
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    found = {name: [outcome(call)] for name, call in UNDER.items()}
    return found | {name: list(map(outcome, calls)) for name, (_, *calls) in PAST.items()}


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory):
    # Each BLAS thread reserves address space, which the cap would count.
    settings = {"OPENBLAS_NUM_THREADS": "1", "PYTHONPATH": os.pathsep.join(sys.path)}
    child = subprocess.run(
        [sys.executable, __file__],
        cwd=tmp_path_factory.mktemp("limits"),
        env=os.environ | settings,
        capture_output=True,
        text=True,
        check=False,
        timeout=300,  # A call that is not refused could run for hours.
    )
    assert child.returncode == 0, child.stderr
    return json.loads(child.stdout)


def test_every_limit_is_tried():
    assert set(PAST) == set(LIMITS)


@pytest.mark.parametrize("name", PAST)
def test_input_past_a_limit_is_refused_by_name(name, outcomes):
    limit = LIMITS[name]
    limit //= 8 if name == "MAX_ARRAY_BYTES" else 1  # It is stated in cells.
    for message in outcomes[name]:
        assert message.startswith("LimitError")
        assert PAST[name][0] in message
        assert f"past the limit of {limit:,}." in message


@pytest.mark.parametrize("name", UNDER)
def test_input_under_the_limits_finishes(name, outcomes):
    assert outcomes[name] == ["finished"]


if __name__ == "__main__":
    print(json.dumps(run_all()))

"""The Federalist, against an independent float computation by the recipe in docs/datasets.md."""

import pytest

import mixalot as mx
from tests.checks import assert_log_matches

# Hamilton's mean share in Nos. 55, 18, 19 and 20, and the rest as the names say.
EXPECTED = {
    "mosteller-wallace": {
        "tokens": 1030,
        "fixed": [0.5142, 0.0367, 0.0579, 0.1181],
        "factor": 0.598,
        "median": 0.129,
        "hierarchical": [0.5147, 0.0524],
        "concentrations": [1056, 1134],
    },
    "stop-words": {
        "tokens": 1290,
        "fixed": [0.3197, 0.0665, 0.1603, 0.2074],
        "factor": -9.319,
        "median": 0.185,
        "hierarchical": [0.0749, 0.0809],
        "concentrations": [1878, 2008],
    },
    "most-frequent": {
        "tokens": 1462,
        "fixed": [0.3878, 0.0703, 0.2279, 0.2593],
        "factor": -6.768,
        "median": 0.250,
        "hierarchical": [0.1335, 0.0930],
        "concentrations": [1438, 1312],
    },
}
AUTHORS = ["Hamilton", "Madison"]


@pytest.fixture(params=EXPECTED)
def case(request):
    return mx.datasets.federalist(request.param), EXPECTED[request.param]


def test_fixed_shares(case):
    papers, expected = case
    profiles = {author: mx.Profile.fixed(papers.loc[author]) for author in AUTHORS}
    table = mx.share_table(papers, profiles).droplevel("author")
    assert table.loc[[55, 18, 19, 20], "mean"].round(4).tolist() == expected["fixed"]
    assert table.loc[55, "tokens"] == expected["tokens"]
    assert round(table.loc[55, "log10_bayes_factor"], 3) == expected["factor"]


def test_hierarchical_shares(case):
    papers, expected = case
    profiles = {author: mx.Profile.hierarchical(papers.loc[author]) for author in AUTHORS}
    assert [round(p.concentration) for p in profiles.values()] == expected["concentrations"]
    results = [mx.blend(papers.loc[key], profiles) for key in [("disputed", 55), ("joint", 20)]]
    assert [round(r.share("Hamilton").mean(), 4) for r in results] == expected["hierarchical"]
    assert_log_matches(results[0].evidence.log, results[0].evidence.exact())


def test_known_papers_left_out(case):
    papers, expected = case
    table = mx.leave_one_out({author: papers.loc[author] for author in AUTHORS})
    factors = table["log10_bayes_factor"]
    assert (factors["Hamilton"] > 0).sum() + (factors["Madison"] < 0).sum() == 64
    assert round(table.loc["Madison", "mean"].median(), 3) == expected["median"]

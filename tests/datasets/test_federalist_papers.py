import numpy as np
import pytest
from scipy.integrate import simpson

import mixalot as mx


@pytest.mark.parametrize(
    ("word_list", "k", "tokens", "share"),
    [
        ("mosteller-wallace", 70, 1030, 0.5142),
        ("stop-words", 318, 1290, 0.3197),
        ("most-frequent", 300, 1462, 0.3878),
    ],
)
def test_no_55_matches_an_independent_count(word_list, k, tokens, share):
    papers = mx.datasets.federalist(word_list)
    text = papers.loc["disputed", 55]
    assert (len(text), text.sum()) == (k, tokens)
    h, m = (papers.loc[author].sum() + 1 for author in ("Hamilton", "Madison"))
    w = np.linspace(0, 1, 501)
    log = np.log(np.outer(w, h / h.sum()) + np.outer(1 - w, m / m.sum())) @ text.to_numpy()
    density = np.exp(log - log.max())
    assert simpson(w * density) / simpson(density) == pytest.approx(share, abs=5e-5)


def test_authors():
    sizes = mx.datasets.federalist().groupby("author").size().to_dict()
    assert sizes == {"Hamilton": 51, "Madison": 14, "Jay": 5, "joint": 3, "disputed": 12}


def test_unknown_list():
    with pytest.raises(ValueError, match="stop-words"):
        mx.datasets.federalist("stop")

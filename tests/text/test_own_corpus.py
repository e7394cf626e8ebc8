import runpy
import sys
from pathlib import Path

import pytest

import mixalot as mx

EXAMPLE = str(Path(__file__).parents[2] / "examples" / "own_corpus.py")


@pytest.mark.parametrize(
    ("numbers", "pictures", "printed"),
    [
        ([6, 7, 8, 9, 10, 14, 37, 38, 51], ["map.png", "shares.png"], "fits_none"),
        ([6, 7, 10], ["map.png"], "Burrows's Delta"),
        ([6], [], "second text"),
    ],
)
def test_the_example_takes_any_folder(tmp_path, monkeypatch, capsys, numbers, pictures, printed):
    (corpus := tmp_path / "corpus").mkdir()
    for (author, number), counts in mx.datasets.federalist().iterrows():
        if number in numbers:
            words = counts.index.repeat(counts).to_series().sample(frac=1, random_state=0)
            (corpus / f"{author}_{number}.txt").write_text(" ".join(words) + " work author" * 9)
    monkeypatch.setattr(sys, "argv", [EXAMPLE, str(corpus), str(tmp_path / "figures")])
    runpy.run_path(EXAMPLE, run_name="__main__")
    assert printed in capsys.readouterr().out
    assert sorted(path.name for path in tmp_path.glob("figures/*")) == pictures

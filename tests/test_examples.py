"""Each case study runs, prints its tables and draws its pictures."""

import runpy
import sys
from pathlib import Path

import pytest

EXAMPLES = sorted((Path(__file__).parent.parent / "examples").glob("*.py"))
# This one takes the user's folder, and has its own test.
STUDIES = [example for example in EXAMPLES if example.stem != "own_corpus"]


@pytest.mark.parametrize("example", STUDIES, ids=lambda example: example.stem)
def test_a_study_runs(example, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", [str(example), str(tmp_path / "figures")])
    runpy.run_path(str(example), run_name="__main__")
    assert len(capsys.readouterr().out.splitlines()) > 5
    assert list(tmp_path.glob("figures/*.png"))

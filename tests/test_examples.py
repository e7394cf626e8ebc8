"""Each case study runs, draws its pictures, and still gives the tables that the manual shows."""

import re
import runpy
import sys
from pathlib import Path

import pytest
from studies import STUDIES

ROOT = Path(__file__).parent.parent
DECIMAL = re.compile(r"-?\d+\.\d+")
STALE = "The manual is stale. Run: python examples/studies.py docs/figures docs/results"


def run(example, monkeypatch, *folders):
    path = str(ROOT / "examples" / f"{example}.py")
    monkeypatch.setattr(sys, "argv", [path, *map(str, folders)])
    runpy.run_path(path, run_name="__main__")


def parsed(table):
    """The words of a table and its decimals, whose last digit may differ between machines."""
    text = table.read_text("utf-8")
    return re.findall(r"\w+", DECIMAL.sub("", text)), list(map(float, DECIMAL.findall(text)))


@pytest.mark.parametrize("study", STUDIES)
def test_a_study_gives_what_the_manual_shows(study, tmp_path, monkeypatch):
    pictures, tables = tmp_path / "figures", tmp_path / "results"
    run(study, monkeypatch, pictures, tables)
    manual = "".join(page.read_text("utf-8") for page in ROOT.glob("docs/*.md"))
    for folder in pictures, tables:
        assert list(folder.iterdir())
        assert [f for f in folder.iterdir() if f"{folder.name}/{f.name}" not in manual] == []
    for table in tables.iterdir():
        (words, numbers), shown = parsed(table), parsed(ROOT / "docs/results" / table.name)
        assert words == shown[0], STALE
        assert numbers == pytest.approx(shown[1], abs=0.011), STALE


def test_the_latent_classes_run(tmp_path, monkeypatch, capsys):
    run("latent_classes", monkeypatch, tmp_path)
    assert len(capsys.readouterr().out.splitlines()) > 5
    assert list(tmp_path.glob("*.png"))

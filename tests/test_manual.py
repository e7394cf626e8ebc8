"""The code in the manual gives what the manual shows, and the manual covers the library."""

import importlib
import pkgutil
import re
from pathlib import Path

import numpy as np
import pytest
from matplotlib import pyplot

import mixalot as mx
from docs import refresh

ROOT = Path(__file__).parent.parent
DOCS = ROOT / "docs"
NUMBER = re.compile(r"([-+]?\d+\.\d+)")


def parts(output):
    """The words of an output, and its decimals to within one in the last place."""
    for i, part in enumerate(NUMBER.split(output)):
        if i % 2:
            yield pytest.approx(float(part), abs=1.5 * 10 ** -len(part.partition(".")[2]))
        else:
            yield from part.split()


def agrees(shown, printed):
    return list(parts(shown)) == [getattr(part, "expected", part) for part in parts(printed)]


@pytest.mark.parametrize("page", refresh.PAGES, ids=lambda page: page.name)
def test_every_block_runs_and_gives_what_is_shown(page):
    for block, printed in refresh.run(page):
        if block["shown"] is not None and not agrees(block["shown"], printed):
            assert block["shown"] == printed, "Run `python run.py refresh`, and reread the prose."
        assert pyplot.get_fignums() or not block["picture"]


def test_the_tutorial_runs_on_a_folder(tmp_path, monkeypatch, capsys):
    # This block needs the reader's own files, so it is fenced as "py" and not run with its page.
    (code,) = re.findall(r"```py\n(.*?)```", (DOCS / "tutorial.md").read_text("utf-8"), re.DOTALL)
    chapters, accepted, _ = mx.datasets.collaboration("gilded-age")
    monkeypatch.chdir(tmp_path)
    Path("corpus").mkdir()
    for name, number in {"Unknown_Title": 3, **{f"{accepted[n]}_{n}": n for n in (1, 12)}}.items():
        words = np.random.default_rng(0).permutation(chapters.columns.repeat(chapters.loc[number]))
        Path(f"corpus/{name}.txt").write_text(" ".join(words), "utf-8")
    exec(code, {"mx": mx})
    assert capsys.readouterr().out.splitlines()[1].startswith("  Twain")


def test_only_a_last_digit_may_differ():
    assert agrees("A  0.25 (-0.0)", "A 0.26 (+0.0)")
    for other in ["A 0.27 (3)", "B 0.25 (3)", "A -0.25 (3)", "A 0.25 (4)", "A 0.25"]:
        assert not agrees("A 0.25 (3)", other)


def test_refreshing_rewrites_outputs_and_pictures_and_nothing_else(tmp_path, monkeypatch):
    monkeypatch.setattr(refresh, "DOCS", tmp_path)
    (tmp_path / "figures/drawn").mkdir(parents=True)
    code = "import mixalot as mx\nmx.latent_class([[3, 1], [1, 3]]).plot()\nprint(6 * 7)"
    text = f"Before\n\n```python\n{code}\n```\n\n```text\nold\n```\n\n![](figures/drawn/a.png)\n"
    (page := tmp_path / "page.md").write_text(text)
    refresh.refresh(page)
    assert page.read_text() == text.replace("old", "42")
    assert (tmp_path / "figures/drawn/a.png").read_bytes().startswith(b"\x89PNG")


def test_the_pictures_kept_are_those_shown():
    text = "".join(page.read_text("utf-8") for page in [ROOT / "README.md", *DOCS.glob("*.md")])
    kept = {path.relative_to(DOCS).as_posix() for path in DOCS.glob("figures/**/*.png")}
    assert set(re.findall(r"figures/[\w/-]+\.png", text)) == kept
    drawn = {block["picture"] for block in refresh.BLOCK.finditer(text)} - {None}
    assert drawn == {name for name in kept if name.startswith("figures/drawn/")}


def test_the_reference_lists_every_public_name():
    listed = re.findall(r":: mixalot\.(\w+)", (ROOT / "docs/api.md").read_text("utf-8"))
    assert set(listed) == set(mx.__all__)


def test_the_table_of_limits_states_each_limit():
    modules = [m.name for m in pkgutil.walk_packages(mx.__path__, "mixalot.") if "__" not in m.name]
    limits = {
        (name, f"{value:,}")
        for module in modules
        for name, value in vars(importlib.import_module(module)).items()
        if name.startswith("MAX_")
    }
    rows = re.findall(
        r"\| ([\d,]+) \| `(MAX_\w+)` \|", (ROOT / "docs/limits.md").read_text("utf-8")
    )
    assert {(name, value) for value, name in rows} == limits

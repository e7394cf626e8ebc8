"""The code in the manual runs, and the manual covers the library."""

import importlib
import pkgutil
import re
from pathlib import Path

import pytest

import mixalot as mx

ROOT = Path(__file__).parent.parent
BLOCK = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)
PAGES = [
    page
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    if BLOCK.search(page.read_text("utf-8"))
]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_code_block_runs(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text, namespace = page.read_text("utf-8"), {}
    for block in BLOCK.finditer(text):
        # Padded, so that a traceback gives the line of the page.
        source = "\n" * text.count("\n", 0, block.start(1)) + block[1]
        exec(compile(source, page, "exec"), namespace)
    assert namespace["mx"] is mx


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

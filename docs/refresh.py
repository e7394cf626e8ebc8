"""Run the manual's Python blocks, and rewrite the outputs and pictures that it shows of them.

    python docs/refresh.py [PAGE ...]

A ``text`` block straight after a Python block is what that block prints. A picture from
figures/drawn straight after either is the last that it drew.
"""

import contextlib
import io
import re
import sys
import tempfile
import textwrap
from pathlib import Path

import pandas as pd
from matplotlib import pyplot

DOCS = Path(__file__).resolve().parent
BLOCK = re.compile(
    r"^```python\n(?P<code>.*?)^```\n"
    r"(?:\n```text\n(?P<shown>.*?)^```\n)?"
    r"(?:\n!\[[^]]*\]\((?:docs/)?(?P<picture>figures/drawn/[^)]+)\))?",
    re.MULTILINE | re.DOTALL,
)
PAGES = [
    page
    for page in [DOCS.parent / "README.md", *sorted(DOCS.glob("*.md"))]
    if BLOCK.search(page.read_text("utf-8"))
]
WIDTH = 100


def run(page):
    """Yield each block of a `page` with what it prints, while its figures are still open."""
    text, namespace = page.read_text("utf-8"), {}
    with (
        tempfile.TemporaryDirectory() as folder,
        contextlib.chdir(folder),
        pd.option_context("display.width", WIDTH, "display.max_columns", 20),
    ):
        for block in BLOCK.finditer(text):
            # Padded, so that a traceback gives the line of the page.
            source = "\n" * text.count("\n", 0, block.start("code")) + block["code"]
            with contextlib.redirect_stdout(io.StringIO()) as printed:
                exec(compile(source, page, "exec"), namespace)
            lines = printed.getvalue().splitlines()
            yield block, "".join(textwrap.fill(line, WIDTH) + "\n" for line in lines)
            pyplot.close("all")


def refresh(page):
    """Rewrite what a `page` shows."""
    text, outputs = page.read_text("utf-8"), []
    for block, printed in run(page):
        if block["shown"] is not None:
            outputs.append((*block.span("shown"), printed))
        if block["picture"]:
            pyplot.gcf().savefig(DOCS / block["picture"], dpi=100)
    for start, end, printed in reversed(outputs):
        text = text[:start] + printed + text[end:]
    page.write_text(text, "utf-8", newline="\n")


if __name__ == "__main__":
    pyplot.switch_backend("agg")
    for page in [Path(name).resolve() for name in sys.argv[1:]] or PAGES:
        print(page.name, flush=True)
        refresh(page)

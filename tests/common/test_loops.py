import io
import sys

import pytest

from mixalot.common import loops


@pytest.mark.parametrize(("terminal", "notebook"), [(False, False), (True, False), (False, True)])
def test_a_bar_shows_in_a_terminal_or_a_notebook_and_not_in_a_log(terminal, notebook, monkeypatch):
    stream = io.StringIO()
    stream.isatty = lambda: terminal
    monkeypatch.setattr(sys, "stderr", stream)
    monkeypatch.setattr(loops, "_QUIET_SECONDS", 0)
    if notebook:
        monkeypatch.setitem(sys.modules, "ipykernel", object())
    assert list(loops.tracked(range(3), "Works", progress=True)) == [0, 1, 2]
    assert ("Works" in stream.getvalue()) == (terminal or notebook)

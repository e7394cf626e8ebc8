"""Imports point one way, examples use public names, and importing the package stays cheap."""

import ast
import inspect
import pkgutil
import subprocess
import sys
from pathlib import Path

import pytest

import mixalot as mx

ROOT = Path(__file__).parent.parent
MAY_IMPORT = {
    "core": set(),
    "common": {"core"},
    "plots": {"core"},
    "models": {"core", "common", "plots"},
    "authorship": {"core", "common", "plots", "models"},
    "power": {"core", "common", "plots", "models", "authorship"},
    "text": {"core", "common", "plots"},
    "datasets": {"core", "common", "models", "text"},
}


def nodes(path):
    return ast.walk(ast.parse(path.read_text("utf-8")))


def imports(path):
    """The dotted name of everything that a file imports."""
    for node in nodes(path):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


@pytest.mark.parametrize("layer", MAY_IMPORT)
def test_imports_point_one_way(layer):
    barred = {"pandas", "matplotlib"} if layer == "core" else {"flint"}
    for path in (ROOT / "mixalot" / layer).rglob("*.py"):
        for package, *names in imports(path):
            assert package not in barred, path
            if package == "mixalot":
                assert names[0] in MAY_IMPORT[layer] | {layer}, path
                assert not names[-1].startswith("_"), path


@pytest.mark.parametrize("example", sorted(ROOT.glob("examples/*.py")), ids=lambda path: path.stem)
def test_examples_use_public_names_only(example):
    assert [name for name in imports(example) if name[0] == "mixalot"] == [["mixalot"]]
    owners = {"mx": mx, "mx.datasets": mx.datasets, "mx.plots": mx.plots}
    for node in nodes(example):
        if isinstance(node, ast.Attribute):
            assert not node.attr.startswith("_")
            if owner := owners.get(ast.unparse(node.value)):
                assert node.attr in owner.__all__


@pytest.mark.parametrize("package", [mx, mx.datasets, mx.plots], ids=lambda p: p.__name__)
def test_no_function_shadows_a_module(package):
    functions = {name for name in package.__all__ if callable(getattr(package, name))}
    assert not functions & {module.name for module in pkgutil.iter_modules(package.__path__)}


@pytest.mark.parametrize("package", [mx, mx.datasets, mx.plots], ids=lambda p: p.__name__)
def test_every_public_signature_can_be_shown(package):
    """A notebook's help evaluates the annotations, which importing the package does not."""
    public = [getattr(package, name) for name in package.__all__]
    members = [m for own in public if inspect.isclass(own) for _, m in inspect.getmembers(own)]
    public += [getattr(member, "fget", member) for member in members]
    for function in filter(inspect.isfunction, public):
        if function.__module__.startswith("mixalot") and not function.__name__.startswith("_"):
            assert "->" in str(inspect.signature(function))


def python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, cwd=ROOT)


def test_heavy_libraries_are_imported_on_use():
    # What scipy.special itself imports differs between its versions.
    code = "import sys, pandas, scipy.special; before = set(sys.modules); import mixalot"
    loaded = python(f"{code}; print(*sys.modules.keys() - before)").stdout.split()
    heavy = {"matplotlib", "sympy", "mpmath", "joblib", "tqdm", "regex", "sklearn", "openpyxl"}
    heavy |= {f"scipy.{name}" for name in ["stats", "optimize", "linalg", "sparse", "cluster"]}
    assert "mixalot" in loaded
    assert not heavy.intersection(loaded)


def test_plotting_without_matplotlib_names_the_extra():
    code = (
        "import sys; sys.modules['matplotlib'] = None; import mixalot; mixalot.evidence([1]).plot()"
    )
    assert "extra 'plot'" in python(code).stderr


def test_a_plot_has_a_signature_without_matplotlib():
    code = "import inspect, sys; sys.modules['matplotlib'] = None; import mixalot"
    assert "ax:" in python(f"{code}; print(inspect.signature(mixalot.Trace.plot))").stdout

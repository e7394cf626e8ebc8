"""Set up .venv if need be, then run a task in it. Needs only Python 3.15 or later.

python run.py federalist        an example, by its name in examples/
python run.py test              the tests; further arguments go to pytest
python run.py lint              ruff and mypy
python run.py docs              the manual, as a site in docs/_build
python run.py refresh           the outputs, pictures and case-study tables that the manual shows
python run.py refit             every constant of the style model, and the shipped populations
python run.py benchmark speed   benchmarks, by their names in benchmarks/; all if none is named
python run.py benchmark accuracy segment --quick   options go to the last benchmark named
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def python(*arguments, cwd=ROOT):
    """Run the environment's Python, and stop if it fails."""
    status = subprocess.run([PYTHON, *arguments], cwd=cwd, check=False).returncode
    if status:
        sys.exit(status)


def install(extras):
    """Install the package with `extras`, unless that was done for this pyproject.toml."""
    if sys.version_info < (3, 15):  # noqa: UP036
        sys.exit(f"mixalot needs Python 3.15 or later, and this is {sys.version.split()[0]}.")
    stamp = VENV / f"installed-{extras}"
    wanted = (ROOT / "pyproject.toml").read_bytes()
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print(f"Installing mixalot[{extras}] into {VENV.name} ...", file=sys.stderr, flush=True)
    if not any(VENV.glob("installed-*")):
        venv.create(VENV, with_pip=True)
    elif "version = {}.{}.".format(*sys.version_info) not in (VENV / "pyvenv.cfg").read_text():
        sys.exit(f"{VENV} was made with another version of Python. Delete it, and run this again.")
    python("-m", "pip", "install", "--quiet", "--editable", f".[{extras}]")
    stamp.write_bytes(wanted)


def names_and_options(arguments):
    """Split at the first option. All that follows "accuracy" is its own, as it has named parts."""
    for i, argument in enumerate(arguments):
        if i and (argument.startswith("-") or arguments[i - 1] == "accuracy"):
            return arguments[:i], arguments[i:]
    return arguments, ()


def main(task="", *arguments):
    """Run one task."""
    example = ROOT / "examples" / f"{task}.py"
    if task == "test":
        install("test")
        python("-m", "pytest", *arguments)
    elif task == "lint":
        install("lint,test")
        python("-m", "ruff", "check")
        python("-m", "ruff", "format", "--check")
        python("-m", "mypy")
    elif task == "docs":
        install("docs")
        python("-m", "sphinx", "--fail-on-warning", "--quiet", "docs", "docs/_build")
    elif task == "refresh":
        install("examples")
        python("docs/refresh.py")
        python("examples/studies.py", "docs/figures", "docs/results")
    elif task == "refit":
        install("benchmarks")
        python("-m", "refit", *arguments)
    elif task == "benchmark":
        install("benchmarks")
        scripts = sorted((ROOT / "benchmarks").glob("bench_*.py"))
        names, options = names_and_options(arguments)
        *earlier, last = names or [script.stem.removeprefix("bench_") for script in scripts]
        for name in earlier:
            python("-m", f"benchmarks.bench_{name}")
        python("-m", f"benchmarks.bench_{last}", *options)
    elif example.exists():
        install("examples")
        python(example, *arguments, cwd=Path.cwd())
    else:
        sys.exit(__doc__)


if __name__ == "__main__":
    main(*sys.argv[1:])

"""Run every part of benchmarks/speed, each in a process of its own, and so rewrite their tables.

One part runs alone as ``python -m benchmarks.speed.blend``.
"""

import pkgutil
import subprocess
import sys

from benchmarks import speed

if __name__ == "__main__":
    for part in pkgutil.iter_modules(speed.__path__, "benchmarks.speed."):
        subprocess.run([sys.executable, "-m", part.name], check=True)

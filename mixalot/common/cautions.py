"""Warnings that point at the user's own line."""

import os
import warnings
from pathlib import Path

_PACKAGE = f"{Path(__file__).parent.parent}{os.sep}"


def warn(message: str) -> None:
    """Warn from the first caller outside the package, however deep the call."""
    warnings.warn(message, skip_file_prefixes=(_PACKAGE,))

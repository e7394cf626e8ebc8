"""Warnings that point at the user's own line."""

import sys
import warnings


def warn(message: str) -> None:
    """Warn from the first caller outside the package, however deep the call."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("mixalot."):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, stacklevel=level)

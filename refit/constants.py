"""Write fitted constants, both to the package's file and into this process."""

import json
import sys

from mixalot.core.style import constants


def adopt(name, value):
    """Make `value` the package's LAWS, SUITED or GENERIC in every module that has imported it."""
    for key, module in list(sys.modules.items()):
        if key.startswith("mixalot.") and hasattr(module, name):
            setattr(module, name, value)


def write():
    """Save the constants in use, to two decimals."""
    stored = {
        name.lower(): {
            k: round(float(v), 2) + 0.0
            for k, v in getattr(constants, name)._asdict().items()
            if k not in constants.Calibration._field_defaults
        }
        for name in ("LAWS", "SUITED", "GENERIC")
    }
    constants.PATH.write_text(json.dumps(stored, indent=2) + "\n", "utf-8")

"""Refit the laws, the calibrations and the populations, or those of them that are named."""

import subprocess
import sys

from refit import calibrations, constants, laws

stages = sys.argv[1:] or ["laws", "calibrations", "populations"]
for stage in stages:
    if stage == "populations":
        # In a new process, which reads the constants as they were rounded.
        subprocess.run([sys.executable, "-m", "refit.populations"], check=True)
    else:
        {"laws": laws, "calibrations": calibrations}[stage].refit()
        constants.write()

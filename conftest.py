"""Settings for every test, the docstring examples included."""

import os
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, settings

os.environ["MPLBACKEND"] = "Agg"

settings.register_profile(
    "quick", max_examples=40, derandomize=True, deadline=None, suppress_health_check=HealthCheck
)
settings.register_profile(
    "long", settings.get_profile("quick"), max_examples=3000, derandomize=False
)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


@pytest.fixture(autouse=True)
def close_figures():
    yield
    from matplotlib import pyplot

    pyplot.close("all")


@pytest.fixture
def strict_floats():
    """Turn every floating-point event into an error, as some users do."""
    with np.errstate(all="raise"):
        yield


@pytest.fixture(scope="session")
def corpora():
    """The folder of public editions, for the tests that need the texts themselves."""
    folder = Path(os.environ.get("MIXALOT_CORPORA", Path(__file__).parent / "../shared/corpora"))
    if not folder.is_dir():
        pytest.skip("The public editions are absent; set MIXALOT_CORPORA to their folder.")
    return folder.resolve()

import os
import tempfile

import pytest
from hypothesis import HealthCheck, settings

from photod.config import xdg_home
from tests.commands import Household

settings.register_profile(
    "quick", derandomize=True, deadline=None, max_examples=50, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")
for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
    os.environ.setdefault(variable, "1")

# Tests share the downloaded model with the user, and nothing else.
os.environ.setdefault("HF_HOME", str(xdg_home("XDG_CACHE_HOME", ".cache") / "huggingface"))
scratch = tempfile.TemporaryDirectory(prefix="photod-tests-")
for kind in ("CACHE", "CONFIG", "DATA"):
    os.environ[f"XDG_{kind}_HOME"] = f"{scratch.name}/{kind.lower()}"


def pytest_unconfigure():
    scratch.cleanup()


@pytest.fixture
def library(tmp_path):
    return Household(tmp_path.resolve())

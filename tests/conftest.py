import os

import pytest
from hypothesis import HealthCheck, settings

from tests.commands import Library

settings.register_profile(
    "quick", derandomize=True, deadline=None, max_examples=50, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")
for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
    os.environ.setdefault(variable, "1")


@pytest.fixture
def library(tmp_path):
    return Library(tmp_path.resolve())

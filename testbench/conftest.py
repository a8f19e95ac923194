"""Settings and fixtures for every test. pyproject.toml puts this folder on the import path."""

import os
from pathlib import Path

import pytest
from hypothesis import settings

from core.matrix import OTHER_CORES, set_named

# The same examples on every run, and no time limit that a loaded machine could miss.
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def test_data():
    """The folder of published vectors, which the project does not carry."""
    folder = os.environ.get("KEMFORGE_TEST_DATA")
    if not folder:
        pytest.skip("KEMFORGE_TEST_DATA does not name a folder with vectors/")
    return Path(folder).resolve()


@pytest.fixture(params=OTHER_CORES)
def other_core(request):
    """The set's name and the profile of a core that is not ML-KEM's."""
    return request.param


@pytest.fixture
def scheme(other_core):
    return set_named(other_core[0]).schemes[0]

"""Settings and fixtures for every test. pyproject.toml puts this folder on the import path."""

import os
from pathlib import Path

import pytest
from hypothesis import settings

from core.matrix import OTHER_CORES, set_named
from kemforge.hls import workers

# The same examples on every run, and no time limit that a loaded machine could miss.
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# In these folders, the tests of a file share their kernels.
KERNEL_FOLDERS = {"arith", "codec", "gadget", "hash", "kem", "kernels", "matrix", "poly", "sample"}


def pytest_collection_modifyitems(items):
    """Keeps such a file on one worker, so that no worker waits while another builds a kernel."""
    for item in items:
        is_placed = any(map(item.get_closest_marker, ("xdist_group", "campaign")))
        if item.path.parent.name in KERNEL_FOLDERS and not is_placed:
            item.add_marker(pytest.mark.xdist_group(item.nodeid.partition("::")[0]))


@pytest.fixture(scope="session", autouse=True)
def builds_in_one_process(worker_id):
    """Under xdist every processor is busy, so more processes only cost their start. Commands that
    a test runs still use them."""
    with pytest.MonkeyPatch.context() as patch:
        if worker_id != "master":
            patch.setattr(workers, "_WORKERS", 1)
        yield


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

import subprocess

import pytest

from support import FARSIDE, ROOT


@pytest.fixture(scope="session")
def program(guest):
    return guest("allocation.c")


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """Keeps compiled libraries out of the user's cache, but leaves the compiler its own."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("farside.libraries._cache", lambda: tmp_path_factory.getbasetemp())
        yield


@pytest.fixture(scope="session")
def odd_library(tmp_path_factory):
    built = tmp_path_factory.mktemp("library") / "odd"
    source = ROOT / "tests" / "alloc" / "odd_library.c"
    subprocess.run([FARSIDE, "library", source, "-o", built], check=True)
    return built

import subprocess

import pytest

from farside import folders
from support import FARSIDE, ROOT


@pytest.fixture(scope="session")
def program(guest):
    return guest("allocation.c")


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """Keeps compiled libraries out of the user's cache, but leaves the compiler its own."""
    usual = folders.cache

    def cache(*names):
        return tmp_path_factory.getbasetemp() if names == ("libraries",) else usual(*names)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(folders, "cache", cache)
        yield


@pytest.fixture(scope="session")
def odd_library(tmp_path_factory):
    built = tmp_path_factory.mktemp("library") / "odd"
    source = ROOT / "tests" / "alloc" / "odd_library.c"
    subprocess.run([FARSIDE, "library", source, "-o", built], check=True)
    return built

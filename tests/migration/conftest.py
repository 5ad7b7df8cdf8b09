import pytest


@pytest.fixture(scope="session")
def program(guest):
    return guest("migration.c", "-march=rv64gcv", "-fno-vectorize", "-fno-slp-vectorize")


@pytest.fixture
def case(run, program):
    """case(name, *args, settings={...}) runs one case of migration.c on the migration preset."""

    def run_case(*args, settings=None, **how):
        settings = {"limit.cycles": 100_000_000, **(settings or {})}
        return run(program, *args, preset="migration", settings=settings, **how)

    return run_case

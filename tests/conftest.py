import fcntl
import itertools
import subprocess

import pytest

import farside
from support import FARSIDE, HAVE_SST, ROOT, compile_guest, sst_command, sst_environment

pytest.register_assert_rewrite("pins")


def pytest_addoption(parser):
    parser.addoption("--pin", action="store_true", help="write the studies' verdicts again")


@pytest.hookimpl(tryfirst=True)  # Before -m chooses.
def pytest_collection_modifyitems(items):
    for item in items:
        if "pinned_study" in item.fixturenames:
            item.add_marker(pytest.mark.pinned)
        if item.get_closest_marker("sst") and not HAVE_SST:
            item.add_marker(pytest.mark.skip(reason="needs SST, and sst-config is not on PATH"))


def pytest_terminal_summary(terminalreporter):
    if not HAVE_SST:
        terminalreporter.write_line(
            "SST is not installed, so only the embedded engine was tested. The tests of the "
            "element library, Merlin, memHierarchy and MPI were skipped, as listed here.",
            yellow=True,
        )


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def take_all_cores(tmp_path_factory):
    """Call it to wait until no other test runs. SST's ranks and threads spin as they wait for each
    other, so they crawl if they must share a core."""
    shared = tmp_path_factory.getbasetemp().parent
    with (shared / "queue.lock").open("w") as queue, (shared / "cores.lock").open("w") as cores:

        def take(how=fcntl.LOCK_EX):
            for file, step in (
                (cores, fcntl.LOCK_UN),
                (queue, fcntl.LOCK_EX),
                (cores, how),
                (queue, fcntl.LOCK_UN),
            ):
                fcntl.flock(file, step)

        take(fcntl.LOCK_SH)
        yield take


@pytest.fixture(params=["embedded", pytest.param("sst", marks=pytest.mark.sst)])
def engine(request):
    return request.param


@pytest.fixture(scope="session")
def guest(tmp_path_factory):
    """guest("name.c", *options) compiles tests/guests/name.c, once, and returns the program."""
    built = {}

    def compile_once(name, *options):
        if (name, options) not in built:
            built[name, options] = compile_guest(name, options, tmp_path_factory.mktemp("guest"))
        return built[name, options]

    return compile_once


@pytest.fixture(scope="session")
def gcc_guest(tmp_path_factory):
    """gcc_guest("name.c", *options) is `guest` with GCC and glibc, and without -static."""
    built = {}

    def compile_once(name, *options):
        if (name, options) not in built:
            source = ROOT / "tests" / "guests" / name
            driver = "riscv64-linux-gnu-" + ("g++" if source.suffix == ".cc" else "gcc")
            program = built[name, options] = tmp_path_factory.mktemp("gcc") / source.stem
            include = f"-I{ROOT / 'workloads' / 'include'}"
            command = [driver, "-O1", "-w", include, source, *options, "-o", program]
            subprocess.run(command, check=True)
        return built[name, options]

    return compile_once


@pytest.fixture
def run(take_all_cores):
    """run(program, *args, nodes=1, settings={...}, status="ok", **options of Cluster.run)."""

    def run_and_check(program, *args, nodes=1, preset="xbgas", settings=None, status="ok", **how):
        if how.get("ranks", 1) * how.get("threads", 1) > 1:
            take_all_cores()
        result = farside.Cluster(nodes, preset, settings).run(program, args, **how)
        assert result.status == status, (result.message, result.stdout(), result.stderr())
        return result

    return run_and_check


@pytest.fixture
def pinned_study(request):
    """pinned_study("xbgas") runs the quick study, and holds it to tests/verdicts/xbgas.csv."""
    import pins
    from farside.analysis.study import run_study

    def run_and_check(name, **options):
        study = run_study(name, quick=True, **options)
        pins.check(name, study.claims, request.config.getoption("--pin"))
        return study

    return run_and_check


@pytest.fixture
def cli():
    """cli("run", "gups") runs the `farside` command and returns the finished process."""

    def command(*words):
        return subprocess.run([FARSIDE, *map(str, words)], capture_output=True, text=True)

    return command


@pytest.fixture
def sst(tmp_path, take_all_cores):
    """sst(script, *args, ranks=1) runs plain `sst` on a path, or on a script's text."""
    numbers = itertools.count()

    def command(script, *args, ranks=1, options=()):
        if ranks > 1:
            take_all_cores()
        if isinstance(script, str):
            path = tmp_path / f"script{next(numbers)}.py"
            path.write_text(script)
            script = path
        words = [*sst_command(ranks), *options, script, "--", *map(str, args)]
        return subprocess.run(words, capture_output=True, text=True, env=sst_environment())

    return command

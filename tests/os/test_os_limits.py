"""Each limit of docs/limits.md holds, and no guest reaches a file that it was not given."""

import json
import resource
import struct
import subprocess
from pathlib import Path

import pytest

import farside
from farside import programs
from support import BUILTIN, FARSIDE, ROOT

QUICK = {"core.timing": "none", "memory.size": "64MiB", "limit.cycles": 10**8}


@pytest.fixture(scope="session")
def excess(guest):
    return guest("os_excess.c")


def listing(folder):
    statuses = {path: path.lstat() for path in Path(folder).rglob("*")}
    return {path: (one.st_mode, one.st_nlink, one.st_size) for path, one in statuses.items()}


@pytest.mark.parametrize(
    ("case", "nodes", "out"),
    [
        ("chmod_a_link", 1, "out"),
        ("link_a_stale_name", 1, "out"),
        ("swap_a_folder", 2, "out"),
        ("divert_the_results", 1, "shared/runs/out"),
        ("divert_the_results", 1, "shared/way/out"),
    ],
)
def test_no_link_leads_out_of_a_writable_folder(run, excess, case, nodes, out):
    for folder in ("outside", "shared/runs"):
        Path(folder).mkdir(parents=True)
    Path("outside/file").write_text("user")
    Path("shared/way").symlink_to("runs")
    before = listing("outside")
    run(excess, case, nodes=nodes, settings={"os.writable": "shared"}, out=out)
    assert listing("outside") == before


@pytest.mark.parametrize(
    "case", ["deep_folders", "many_areas", "vast_lengths", "many_removed_files"]
)
def test_a_call_past_a_limit_fails(run, excess, case):
    Path("shared").mkdir()
    run(excess, case, settings=QUICK | {"os.writable": "shared"})


@pytest.mark.parametrize(
    ("case", "expected"),
    [
        ("many_threads", "the program reached the limit of 4096 threads"),
        ("many_open_files", "the program reached its limit of 1024 open files"),
        ("many_warnings", "further warnings were left out"),
    ],
)
def test_a_run_warns_of_a_limit(run, excess, case, expected):
    warnings = run(excess, case, settings=QUICK).summary["warnings"]
    assert expected in warnings
    assert len(warnings) <= 65


@pytest.mark.parametrize(
    ("case", "expected"),
    [
        ("many_names", "limit of 65536 files and folders"),
        ("vast_transfer", "more than an address space holds"),
        ("fill_memory", "raise memory.size"),
        ("wait_for_interrupt", "illegal instruction 0x10500073"),
        ("offload_nowhere", "jumped to 0xfffffffffffffffe"),
        ("trap_for_ever", "jump to the unmapped address 0x10"),
    ],
)
def test_a_run_fails_with_the_cause(run, excess, case, expected):
    result = run(excess, case, settings=QUICK | {"node.accelerator": "on"}, status="failed")
    assert expected in result.message


def test_a_library_that_traps_in_its_first_background_work_fails_the_run(run):
    trap = "bool alloc_background(void) { __builtin_trap(); }"
    Path("library.c").write_text(f'#include "{ROOT}/workloads/alloc/ultrafast.c"\n{trap}\n')
    settings = {"alloc.mode": "engine", "alloc.library": "library.c"}
    assert "in alloc_background" in run("sortmix", settings=settings, status="failed").message


def test_links_do_not_multiply_the_output(run, excess):
    files = list((run(excess, "many_links").path / "files" / "0").iterdir())
    assert (len(files), len({file.stat().st_ino for file in files})) == (27, 1)


def test_a_bulk_load_waits_for_its_data_to_land(run, excess):
    """Of 1,024 packets, at most a window is unanswered and a window waits to land."""
    result = run(excess, "fast_source", settings={"limit.cycles": 7_000_000}, status="limit")
    counts = result.stats[result.stats.region == "all"].groupby("statistic").value.sum()
    landed = counts["pages_allocated"] - 1024
    assert 0 < landed < 800
    assert counts["requests_sent"] <= landed + 2 * 64 + 2


def test_simulated_time_never_wraps(run, excess):
    result = run(excess, "long_sleeps", status="limit")
    assert result.cycles == 9_000_000 * 2_000_000_000
    assert "9,000,000 simulated seconds" in result.summary["warnings"][0]


def test_the_cycle_limit_stops_a_node_that_awaits_an_answer(run, excess, engine):
    """Node 1 exits, and node 0's request takes longer to reach it than the run may."""
    settings = BUILTIN | {"network.link_latency": "1ms", "limit.cycles": 10**6}
    result = run(excess, "ask_node_1", nodes=2, settings=settings, status="limit", engine=engine)
    assert (result.cycles, result.exit_codes) == (10**6, [None, 0])


def with_little_memory(mebibytes, *words):
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (mebibytes << 20, mebibytes << 20))

    command = [FARSIDE, "run", "--out=out", *words]
    return subprocess.run(command, capture_output=True, text=True, preexec_fn=limit)


@pytest.mark.parametrize(
    "options",
    [["--nodes=4096"], pytest.param(["--nodes=128", "--engine=sst"], marks=pytest.mark.sst)],
)
def test_a_cluster_that_will_not_fit_the_host_is_refused(options):
    done = with_little_memory(2048, *options, "gups")
    assert done.returncode == 2
    assert "of the host's memory" in done.stderr
    assert not list(Path().glob("out/*"))


@pytest.mark.parametrize("case", ["fill_memory", "fill_memory_in_one_call"])
def test_a_run_that_outgrows_the_host_ends_with_a_result(excess, case):
    done = with_little_memory(448, "--set=core.timing=none", excess, "--", case)
    assert done.returncode == 1
    assert "give the run more memory" in json.loads(Path("out/run.json").read_text())["message"]


def test_too_many_host_threads_are_refused():
    with pytest.raises(farside.InputError, match="limit of 1024"):
        farside.Cluster().run("gups", threads=100_000)


def test_a_name_that_doubles_at_each_step_stays_mangled(run, guest):
    name = "_Z1f1AIiiE" + "".join(
        f"S_IS{step}_S{step}_E" for step in "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"
    )
    assert (
        f"in {name}"
        in run(guest("fuzz_crash.c", "-nostdlib", f"-Dinner={name}"), status="failed").message
    )


def test_segments_cannot_inflate_a_program(run):
    """The second starts in the last page of a first one that is 64 GiB of zeros."""
    elf = bytearray(programs.locate("gups").read_bytes())
    (table,) = struct.unpack_from("<Q", elf, 32)
    for index, (address, in_file, size) in enumerate([(4096, 0, 2**36 + 8), (2**36 + 4104, 8, 8)]):
        header = (1, 7, 0, address, address, in_file, size, 4096)
        struct.pack_into("<II6Q", elf, table + 56 * index, *header)
    Path("program").write_bytes(elf)
    with pytest.raises(farside.InputError, match="far more than its file"):
        run("program")

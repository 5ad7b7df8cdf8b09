"""Threads follow the instruction set, and no program can tell."""

import subprocess

import pytest

import farside
from support import BUILTIN, simulated, total

ENGINE = {"alloc.mode": "engine", "alloc.pool": "4MiB"}
CAUSES = ["call", "fault", "instruction", "shootdown", "signal", "slice"]


def returns(result, region="all"):
    counts = {cause: total(result, f"migration.returns_{cause}", region) for cause in CAUSES}
    return {cause: count for cause, count in counts.items() if count}


def by_core(result, name, region="all"):
    rows = result.stats[result.stats.unit + "." + result.stats.statistic == name]
    rows = rows[rows.region == region]
    return rows.groupby("index")["value"].sum().to_dict()


@pytest.fixture(scope="session")
def under_qemu(program):
    command = ["qemu-riscv64", "-cpu", "rv64,v=true,vlen=128,vext_spec=v1.0", program]
    return subprocess.run(
        [*command, "ordinary", "gentle"], capture_output=True, text=True, check=True
    ).stdout


@pytest.mark.parametrize(
    "settings",
    [
        {"migration.mode": "off", "core.isa": "rv64gcv"},
        {"core.timing": "none"},
        {"node.cores": 2, "migration.cores": 2, "vector.vlen": 512, **ENGINE},
        {"core.isa": "rv64i", "migration.fifo": 1},
        {"core.isa": "rv64imac", "migration.cores": 2, "migration.isa": "rv64gc, rv64gcv"},
    ],
    ids=["on a vector core", "untimed", "engine", "bare home", "two kinds"],
)
def test_an_ordinary_program_prints_what_it_does_under_qemu(case, under_qemu, settings):
    assert case("ordinary", settings=settings).stdout() == under_qemu


def test_it_went_home_for_every_reason(case, under_qemu):
    result = case("ordinary")
    assert result.stdout() == under_qemu
    assert set(returns(result)) == {"call", "fault", "shootdown", "signal"}
    assert sum(returns(result).values()) == total(result, "migration.requests")


@pytest.mark.sst
@pytest.mark.parametrize("args", [["ordinary"], ["meet", "waiting", 8]], ids=lambda args: args[0])
def test_both_engines_agree(case, args):
    settings = {**BUILTIN, "node.cores": 2, "migration.fifo": 2}
    embedded, sst = (case(*args, settings=settings, engine=name) for name in ("embedded", "sst"))
    assert simulated(embedded) == simulated(sst)


@pytest.mark.sst
def test_it_runs_over_memhierarchy(case, under_qemu):
    assert case("ordinary", settings={"l2.size": "256KiB"}, engine="sst").stdout() == under_qemu


@pytest.mark.parametrize(("cores", "fifo"), [(1, 5), (3, 2), (2, 1)])
def test_more_threads_than_slots_are_served_in_order(case, cores, fifo):
    settings = {"node.cores": cores, "migration.fifo": fifo, "migration.time_slice": "1s"}
    result = case("in_order", 9, settings=settings)
    assert result.stdout().split() == [str(index) for index in range(9)]
    assert total(result, "migration.overflows") == 9 - fifo


@pytest.mark.parametrize("how", ["spinning", "waiting"])
def test_no_thread_starves_behind_one_that_never_leaves(case, how):
    result = case("meet", how, 9, settings={"migration.fifo": 2, "migration.time_slice": "1us"})
    assert returns(result)["slice"] >= 8


def test_a_slice_shorter_than_a_cache_miss_still_makes_progress(case):
    settings = {"node.clock": "1MHz", "migration.time_slice": "1us", "os.tick": "0s"}
    assert returns(case("meet", "spinning", 3, settings=settings))["slice"] >= 2


def test_the_process_can_exit_under_threads_that_are_away(case):
    result = case("exits_under_them", settings={"migration.fifo": 2})
    assert total(result, "migration.requests") == 4


def test_a_thread_that_waits_for_ever_on_the_accelerator_is_a_deadlock(case):
    assert "waits for a store" in case("stuck", status="deadlock").message


def test_the_home_core_is_free_meanwhile(case):
    result = case("beside")
    assert total(result, "os.context_switches", "beside") == 0
    assert min(by_core(result, "core.instructions", "beside").values()) > 2000


def test_a_shootdown_recalls_the_thread(case):
    assert returns(case("beside", "unmap"), "beside") == {"shootdown": 1}


def test_page_faults_go_home_unless_the_engine_serves_them(case):
    assert returns(case("first_touches"), "touch") == {"fault": 8}
    with_engine = case("first_touches", settings=ENGINE)
    assert returns(with_engine, "touch") == {}
    assert total(with_engine, "alloc.faults", "touch") == 8


@pytest.mark.parametrize("timing", ["inorder", "none"])
@pytest.mark.parametrize(
    ("route", "machine"),
    [
        ("trap", {}),
        ("pin", {"migration.mode": "affinity"}),
        ("yield", {"migration.mode": "off", "core.isa": "rv64gcv_xbgas", "node.cores": 2}),
    ],
)
def test_a_fence_covers_the_transfers_that_another_core_began(run, guest, route, machine, timing):
    settings = {**machine, "core.timing": timing, "network.bandwidth": "1GB/s"}
    run(guest("migration_fence.c"), route, nodes=2, preset="migration", settings=settings)


def test_xbgas_may_be_what_the_home_core_lacks(run):
    def gups(**settings):
        return run("gups", 6, 40, nodes=4, preset="migration", settings=settings)

    away, plain = gups(**{"core.isa": "rv64gc"}), gups()
    assert away.stdout().endswith("verification passed\n")
    assert total(plain, "migration.requests") == 0
    assert by_core(away, "arbiter.atomics")[0] == by_core(plain, "arbiter.atomics")[1] == 0


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"migration.mode": "off"}, "it needs V, which no core has"),
        ({"migration.isa": "rv64gc_xbgas"}, "it needs V, which no core has"),
        ({"migration.mode": "affinity"}, "it needs V, which core 1 has and core 0 lacks"),
    ],
)
def test_an_instruction_out_of_reach_is_illegal(case, settings, expected):
    message = case("stuck", settings=settings, status="failed").message
    assert "illegal instruction" in message
    assert expected in message


@pytest.mark.parametrize(
    ("mode", "expected"),
    [
        ("off", "1 cores, hwcap 0, hwprobe 0, core 1 hidden\n"),
        ("affinity", "2 cores, hwcap 0, hwprobe 0, core 1 seen\n"),
        ("fast", "1 cores, hwcap 1, hwprobe 1, core 1 hidden\n"),
    ],
)
def test_a_program_is_told_what_it_can_safely_use(case, mode, expected):
    assert case("machine", settings={"migration.mode": mode}).stdout() == expected


def test_hints_move_a_thread_between_accelerators(case):
    isas = {"core.isa": "rv64gc", "migration.cores": 2, "migration.isa": "rv64gcv,rv64gc_xbgas"}
    result = case("hints", settings=isas)
    assert result.stdout().split() == ["yes", "yes", "yes", "no", "no"]
    assert (
        by_core(result, "migration.hints") == by_core(result, "migration.requests") == {1: 1, 2: 1}
    )
    off = case("hints", settings={"migration.mode": "off"})
    assert off.stdout().split() == ["no", "no", "yes", "no", "no"]


@pytest.mark.parametrize(
    ("policy", "alone", "together"),
    [
        ("least_loaded", [6, 0], [2, 2]),
        ("round_robin", [3, 3], [2, 2]),
        ("by_home", [6, 0], [4, 0]),
    ],
)
def test_the_policy_chooses_the_accelerator(run, case, policy, alone, together):
    settings = {"migration.cores": 2, "migration.policy": policy}
    one = run("round-trip", "trap", 5, preset="migration", settings=settings)
    assert list(by_core(one, "migration.requests").values()) == alone
    several = case("exits_under_them", settings=settings)
    assert list(by_core(several, "migration.requests").values()) == together


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"core.isa": "rv32gc"}, "core.isa: 'rv32gc' is not an ISA that a core can have"),
        ({"migration.isa": "rv64gc,rv64gcv"}, "lists 2 ISAs, but migration.cores is 1"),
        ({"core.isa": ""}, "lists 0 ISAs, but node.cores is 1"),
        ({"node.cores": 64}, "add up to 65"),
        ({"node.cores": 2, "core.isa": "rv64gc rv64g"}, "the scheduler's cores share one ISA"),
    ],
)
def test_impossible_machines_are_refused(case, settings, expected):
    with pytest.raises(farside.InputError, match=expected):
        case("machine", settings=settings)

"""The engine's flow, timing, calls and guards."""

import re

import pytest

from farside import InputError
from support import ROOT, total

ENGINE = {"alloc.mode": "engine"}
INSTALL = {"alloc.zeroing": "install"}


def odd(library, parameters="", **more):
    return {**ENGINE, "alloc.library": library, "alloc.parameters": parameters, **more}


def test_the_fixed_circuit_takes_17_cycles_when_all_is_cached(run, program):
    result = run(program, "retouch", settings={"alloc.mode": "fixed", **INSTALL})
    translate = 4 + 1 + 4  # There and back, the set, and four ways that do not match.
    allocate = 4 + 1 + 1 + 1  # There and back, the set, the first way, and its new tag.
    assert total(result, "alloc.faults", "again") == 1
    assert total(result, "alloc.fault_cycles", "again") == translate + 1 + allocate  # 1 is the CAM.
    assert total(result, "core.stall_os", "again") == 0


def test_the_latency_comes_from_the_librarys_code(run, program, odd_library):
    def cost(statistic, spin, mode):
        settings = odd(odd_library, f"spin={spin}", **INSTALL, **{"alloc.mode": mode})
        return total(run(program, "retouch", settings=settings), statistic, "again")

    # Each turn is an add and a taken branch: 1 + 2 cycles.
    for statistic, mode, each in [
        ("alloc.fault_cycles", "engine", 3),
        ("alloc.instructions", "engine", 2),
        ("walker.fault_cycles", "software", 3),
    ]:
        assert cost(statistic, 100, mode) - cost(statistic, 0, mode) == 100 * each


def test_a_full_set_falls_back(run, program):
    sets = 16 * 256 // 4
    for mode in ("software", "fixed", "engine"):
        result = run(program, "touch", 7, sets, 0, settings={"alloc.mode": mode})
        assert total(result, "alloc.pages_placed", "touch") == 4
        assert total(result, "alloc.fallbacks_full", "touch") == 3
        assert total(result, "os.pages_allocated", "touch") == 3
        assert total(result, "alloc.pages_freed", "free") == 4


def test_the_filter_walks_once_for_an_area_that_it_can_hold(run, program):
    for entries, walks in [(16, 1), (0, 50)]:
        result = run(
            program, "touch", 50, 1, 0, settings={**ENGINE, "alloc.filter.entries": entries}
        )
        assert total(result, "alloc.filter_misses", "touch") == walks
        assert total(result, "alloc.filter_hits", "touch") == 50 - walks


def test_each_tlb_miss_on_a_placed_page_asks_the_engine(run, program):
    result = run(program, "streams", settings={**ENGINE, "mmu.dtlb.entries": 16})
    misses = total(result, "dtlb.misses", "streams")
    assert misses >= 2 * 8 * 32
    assert misses - 2 <= total(result, "alloc.translations", "streams") <= misses
    assert total(result, "alloc.faults", "streams") == 0


def test_cores_share_one_queue(run, program, odd_library):
    def waited(cores):
        settings = odd(odd_library, "spin=2000", **{"node.cores": cores})
        return total(run(program, "threads", settings=settings), "alloc.queue_cycles")

    assert waited(1) == 0
    assert waited(4) > 6000


def test_zeroing_is_charged_where_it_is_asked_for(run, program):
    def zeroed(when):
        settings = {**ENGINE, "alloc.zeroing": when, "alloc.pool": "1MiB"}
        result = run(program, "touch", 20, 1, 400_000, settings=settings)
        counts = [total(result, "alloc.pages_zeroed", region) for region in ("touch", "free")]
        return result, counts, total(result, "alloc.fault_cycles", "touch") / 20

    at_fault, counts, slow = zeroed("fault")
    assert counts == [20, 0]
    # The lines leave one a cycle, and the last misses the L2 but fetches nothing.
    assert slow > 63 + 20 + 1 + 20

    background, counts, latency = zeroed("background")
    assert counts[0] == 0
    assert total(background, "alloc.pages_zeroed_ahead") > 240
    assert latency < slow - 64

    installed, counts, latency = zeroed("install")
    assert counts == [0, 20]
    assert latency < slow - 64

    def at_boot(result):
        return total(result, "core.stall_os") - total(result, "core.stall_os", "free")

    assert at_boot(installed) - at_boot(at_fault) == pytest.approx(2**20 / 19.2e9 * 2e9, rel=0.05)


def test_fast_forward_places_the_same_pages(run, program):
    timed, untimed = (
        run(program, "touch", 30, 1, 0, settings={**ENGINE, "core.timing": timing})
        for timing in ("inorder", "none")
    )
    assert total(timed, "alloc.pages_placed") == total(untimed, "alloc.pages_placed") > 30


@pytest.mark.parametrize("mode", ["os", "software", "engine"])
def test_install_start_end_free_and_ioctl(run, program, mode):
    result = run(program, "calls", settings={"alloc.mode": mode, "alloc.start": "call"})
    if mode != "os":
        assert total(result, "alloc.pages_placed") == 4 + 4
        assert total(result, "alloc.pages_freed") == 4


@pytest.mark.parametrize("transport", ["xbgas", "rdma"])
def test_a_remote_first_touch_leaves_the_core_alone(run, program, transport):
    def target(mode):
        settings = {"alloc.mode": mode, "shmem.transport": transport}
        return run(program, "remote", nodes=2, settings=settings)

    served = target("engine")
    assert total(served, "alloc.remote_pages_placed", "remote", node=1) == 16
    assert total(served, "core.stall_os", "remote", node=1) == 0
    assert total(target("software"), "alloc.remote_pages_placed", "remote", node=1) == 16
    assert total(target("os"), "core.stall_os", "remote", node=1) > 16 * 3458


@pytest.mark.parametrize("mode", ["software", "engine"])
def test_a_library_sees_the_source_node(run, program, odd_library, mode):
    for source, refused in [(0, 16), (1, 0)]:
        settings = odd(odd_library, f"refuse_source={source}", **{"alloc.mode": mode})
        result = run(program, "remote", nodes=2, settings=settings)
        assert total(result, "alloc.fallbacks_full", "remote", node=1) == refused


def test_a_library_sees_the_machine_under_either_memory_model(run, program, odd_library, engine):
    machine = {"l2.size": "128KiB", "dram.banks": 8, "dram.row": "16KiB", "alloc.pool": "1MiB"}
    result = run(program, "ask", settings=odd(odd_library, **machine, **INSTALL), engine=engine)
    before, after = ([*map(int, line.split())] for line in result.stdout().splitlines())
    assert before[:5] == [256, 8, 4, 128 // 8 // 4, 0]
    load, bandwidth, occupancy = zip(before[5:], after[5:], strict=True)
    assert load[1] > 2 * load[0]
    assert 100 > bandwidth[1] > bandwidth[0]
    assert occupancy[0] < 50
    assert occupancy[1] == 100


@pytest.mark.parametrize("mode", ["software", "engine"])
@pytest.mark.parametrize(
    ("fault", "said"),
    [
        (1, "a live frame"),
        (2, "a foreign frame"),
        (3, "trapped on a store to"),
        (4, "trapped on the instruction"),
        (5, "has not returned after 1000000 instructions"),
        (7, "with permissions 0xe, but the area's are 0x6"),
        (8, "outside its stack"),
    ],
)
def test_a_bad_library_is_stopped_and_named(run, program, odd_library, mode, fault, said):
    settings = odd(odd_library, f"fault={fault}", **{"alloc.mode": mode})
    message = run(program, "touch", 40, 1, 0, settings=settings, status="failed").message
    assert f"allocation library '{odd_library}'" in message
    assert said in message
    assert re.search(r"in (alloc_fault|recurse)", message)


def test_a_library_that_forgets_a_page_is_stopped(run, program, odd_library, engine):
    settings = odd(odd_library, "fault=6", **{"l2.size": "128KiB"})
    result = run(program, "streams", settings=settings, status="failed", engine=engine)
    assert re.search(r"in alloc_translate.*to no frame, but the page has frame", result.message)


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"alloc.library": "fastest"}, "no such library; give one of energy, integrity"),
        ({"alloc.library": "absent.c"}, "'absent.c' does not exist"),
        ({"alloc.library": ROOT / "README.md"}, "is not an ELF"),
        ({"alloc.pool": "2GiB"}, "leaves too little of memory.size"),
        ({"alloc.pool": "3MiB"}, "power of two"),
        ({"alloc.parameters": "depth=deep"}, "NAME=number"),
        ({"alloc.library": "runahead", "alloc.parameters": "depth=999"}, "at most 256"),
        ({"alloc.library": "rowhammer", "alloc.pool": "256KiB"}, "no row of its pool"),
    ],
)
def test_bad_input_is_refused(run, settings, said):
    with pytest.raises(InputError, match=said):
        run("vvadd", 16, settings={**ENGINE, **settings})


def test_a_library_that_cannot_start_is_refused(run, tmp_path, odd_library, program):
    (tmp_path / "half.c").write_text("void alloc_free(void) {}\n")
    for settings, said in [
        (odd(odd_library, "fault=9"), "returned -1 from ALLOC_INSTALL"),
        (odd("half.c"), "undefined symbol: alloc_translate"),
        (odd(program), "farside library|RV64IM"),
    ]:
        with pytest.raises(InputError, match=said):
            run("vvadd", 16, settings=settings)


def test_what_has_no_effect_is_warned_of(run):
    for settings, said in [
        ({**ENGINE, "alloc.parameters": "dpeth=3"}, "'dpeth'"),
        ({"alloc.mode": "fixed", "alloc.library": "energy"}, "alloc.library has no effect"),
    ]:
        assert said in str(run("vvadd", 16, settings=settings).summary["warnings"])


def test_the_summary_counts_pages(cli):
    done = cli("run", "--set", "alloc.mode=engine", "--set", "alloc.pool=64KiB", "vvadd", "--", 400)
    counts = re.search(r"ultrafast \(engine\) placed (\d+) pages.*; (\d+) fell back", done.stderr)
    assert int(counts[1]) >= 16
    assert int(counts[2]) >= 100 - 16

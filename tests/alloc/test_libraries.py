"""Each library shows its purpose."""

from pathlib import Path

import pytest

from farside import analysis
from support import ROOT, total


def using(library, **more):
    return {"alloc.mode": "engine", "alloc.library": library, **more}


def with_ioctl(library, command, body):
    """The bundled library's own source, with one more command."""
    Path("wrapped.c").write_text(
        f"#define alloc_ioctl own_ioctl\n"
        f'#include "{ROOT}/workloads/alloc/{library}.c"\n'
        f"#undef alloc_ioctl\n"
        f"long alloc_ioctl(uint64_t command, uint64_t value) {{\n"
        f"  const uint64_t page = value / 4096;\n"
        f"  if (command == {command}) {{ {body} }}\n"
        f"  return own_ioctl(command, value);\n"
        f"}}\n"
    )
    return "wrapped.c"


def worst(result, histogram, region="touch"):
    return analysis.histogram(result, histogram, region)["high"].max()


def test_ultrafast_has_the_shortest_fault(run, program):
    def longest(library):
        return worst(
            run(program, "touch", 64, 1, 0, settings=using(library)), "alloc.fault_instructions"
        )

    assert longest("ultrafast") < min(
        map(longest, ["realtime", "integrity", "telemetry", "placement"])
    )


def test_realtime_has_a_bounded_worst_case(run, program):
    def touch(library, pages, stride, refresh="7800ns"):
        settings = using(library, **{"alloc.zeroing": "install", "dram.refi": refresh})
        return run(program, "touch", pages, stride, 0, settings=settings)

    # A miss is two L2 look-ups and a row conflict, 125 cycles, and a write-back may go first.
    # A fault can miss in 22 lines: its regions, the ring, the variables, the code and the tree.
    most_instructions, most_cycles = 100, 2 * 100 + 22 * 2 * 125
    for pages, stride in [(3000, 1), (200, 16), (200, 1024), (200, 4096), (200, 777)]:
        result = touch("realtime", pages, stride)
        assert total(result, "walker.faults", "touch") == 0
        assert worst(result, "alloc.fault_instructions") <= most_instructions
        assert worst(result, "alloc.fault_latency") <= most_cycles
    # The same strides send one library to the OS, and make another search a long chain.
    assert total(touch("ultrafast", 200, 1024), "walker.faults", "touch") == 196
    # A refresh would add 700 cycles to whichever fault it happened to meet.
    chained, bounded = (touch(name, 200, 4096, refresh="0ns") for name in ("runahead", "realtime"))
    assert worst(chained, "alloc.fault_latency") > 2 * worst(bounded, "alloc.fault_latency")


@pytest.mark.parametrize(("banks", "row", "guards"), [(16, 8192, 1), (4, 16384, 2), (8, 1024, 1)])
def test_rowhammer_leaves_guard_rows(run, program, banks, row, guards):
    """tests/unit/telemetry_test.cc checks this mapping against the DRAM model."""

    def closest_rows(library, parameters):
        machine = {"dram.banks": banks, "dram.row": f"{row}B", "alloc.parameters": parameters}
        wrapped = with_ioctl(library, 7, "return alloc_translate(page);")
        frames = run(program, "frames", 600, settings=using(wrapped, **machine)).stdout().split()
        assert len({*frames} - {"0"}) == 600
        rows = {(int(frame) * 4096 + at) // row for frame in frames for at in range(0, 4096, 1024)}
        # The next row of the same bank is `banks` further on.
        return min(
            apart for apart in range(1, 9) if any(one + apart * banks in rows for one in rows)
        )

    assert closest_rows("rowhammer", f"guards={guards}") == guards + 1
    assert closest_rows("ultrafast", "") == 1


def test_strict_rowhammer_never_falls_back(run, program):
    settings = using("rowhammer", **{"alloc.pool": "512KiB", "alloc.parameters": "strict=1"})
    result = run(program, "touch", 100, 1, 0, settings=settings, status="failed")
    assert "no guarded frame left" in result.message


@pytest.mark.parametrize("change", ["^= 8", "^= 1 << 20", "= 0"])
def test_integrity_rejects_a_tampered_tag(run, program, change):
    tamper = f"uint64_t slot; *sets_find(&sets, page, page, &slot) {change}; return 0;"
    settings = using(with_ioctl("integrity", 8, tamper))
    run(program, "tamper", 0, settings=settings)
    assert "tampered with" in run(program, "tamper", 1, settings=settings, status="failed").message


@pytest.mark.parametrize("library", ["telemetry", "placement"])
def test_bank_conflicts_fall_under_skewed_load(run, program, library):
    def streams(chosen):
        result = run(program, "streams", settings=using(chosen, **{"l2.size": "128KiB"}))
        return [total(result, name, "streams") for name in ("dram.row_conflicts", "node.cycles")]

    (blind_conflicts, blind_cycles), (conflicts, cycles) = streams("ultrafast"), streams(library)
    assert conflicts < blind_conflicts / 4
    assert cycles < blind_cycles


def test_runahead_hides_the_stall_for_zeroing(run, program):
    def stall(library):
        result = run(program, "touch", 100, 1, 3000, settings=using(library))
        assert total(result, "alloc.pages_zeroed", "touch") >= 100
        return total(result, "alloc.fault_cycles", "touch")

    # Each page's 64 lines leave one a cycle, and the last takes 41 in the L2.
    assert stall("ultrafast") - stall("runahead") > 100 * (63 + 41)


def test_energy_uses_the_least(run, program):
    def joules(settings):
        result = run(program, "churn", settings={**settings, "l2.size": "128KiB"})
        return analysis.energy(result)["total"].item()

    others = [joules(using(library)) for library in ("ultrafast", "runahead", "realtime")]
    assert joules(using("energy")) < 0.8 * min([*others, joules({})])

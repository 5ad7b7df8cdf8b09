"""The vDSO, CPU time, and what the auxiliary vector says of the machine."""

import re

import pytest

from support import total


@pytest.fixture(scope="session")
def clocks(gcc_guest):
    return gcc_guest("os_clocks.c", "-static", "-fasynchronous-unwind-tables")


@pytest.mark.parametrize("clock", ["2GHz", "1.3GHz"])
def test_the_vdso_agrees_with_the_system_calls(run, clocks, clock):
    run(clocks, "agree", settings={"node.clock": clock})


def test_reading_a_clock_needs_no_system_call(run, clocks):
    result = run(clocks, "read_often")
    assert total(result, "os.system_calls", "reads") == 0
    assert total(result, "core.instructions", "reads") < 200 * 80


@pytest.mark.parametrize("timing", ["inorder", "none"])
def test_a_clock_is_read_only_after_earlier_loads_have_come(run, guest, timing):
    program = guest("os_remote.c", "-g")
    said = run(program, "time_loads", nodes=2, settings={"core.timing": timing}).stdout()
    used_before, used_after = map(int, said.split())
    assert used_after == pytest.approx(used_before, abs=20)
    assert used_before > 100


def test_a_core_that_cannot_run_the_vdso_is_not_offered_it(run, clocks):
    settings = {"node.cores": 2, "core.isa": "rv64gc rv64iafdc"}
    assert run(clocks, "machine", settings=settings).stdout().split()[0] == "0"


def test_a_crash_in_the_vdso_is_traced_to_its_caller(run, clocks):
    message = run(clocks, "read_into_nothing", status="failed").message
    names = re.findall(r"#\d+ 0x\w+ in (\w+)", message)
    assert (names[0], names[-2:]) == ("__vdso_clock_gettime", ["read_into_nothing", "main"])


def test_a_programs_own_unwinder_passes_through_the_vdso(run, clocks):
    run(clocks, "unwind")


@pytest.mark.parametrize(("wait", "on_core"), [("wrs", 5000), ("join", 0)])
def test_a_wait_is_cpu_time_only_if_it_holds_the_core(run, clocks, wait, on_core):
    times = run(clocks, "wait_times", wait, settings={"node.cores": 2}).stdout().split()
    assert list(map(int, times)) == pytest.approx([5000, on_core, on_core], abs=50)


def test_a_timer_on_cpu_time_ends_a_wait_in_wrs(run, clocks):
    assert 6_000_000 < run(clocks, "profile_a_wait").cycles < 8_500_000  # 3 ms, and up to a tick.


def test_the_auxiliary_vector_describes_the_caches(run, clocks):
    settings = {"l1i.line": "half", "l1d.size": "8KiB", "l1d.ways": 2, "l2.size": "1MiB"}
    said = run(clocks, "machine", settings=settings).stdout()
    assert said == "1 16384/8/32 8192/2/64 1048576/8/64 0/0/0"


@pytest.mark.parametrize("bits", [256, 4096])
def test_a_signal_stack_of_the_advertised_size_is_enough(run, clocks, bits):
    run(clocks, "least_signal_stack", settings={"vector.vlen": bits})

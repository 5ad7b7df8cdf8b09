"""A crash report leads to the line at fault."""

import re

import pytest

from support import ROOT

GUESTS = ROOT / "tests" / "guests"


def line_of(marker, source="os_process.c"):
    lines = (GUESTS / source).read_text().splitlines()
    return next(f"{source}:{index + 1}" for index, line in enumerate(lines) if marker in line)


def frames(result):
    return re.findall(r"#\d+ 0x\w+ in (\w+)\S*(?: at (\S+))?", result.message)


@pytest.fixture(scope="session", params=["clang", "gcc -O0 -gdwarf-4", "gcc -O2 -g"])
def process(request, guest, gcc_guest):
    if request.param == "clang":
        return guest("os_process.c", "-g")
    return gcc_guest("os_process.c", "-static", *request.param.split()[1:])


def test_a_bad_load_gives_lines_and_registers(run, process):
    result = run(process, "crash", "load", 24, status="failed")
    assert "load from the unmapped address 0x18" in result.message
    assert frames(result)[:3] == [
        ("inner", line_of("// Faults.")),
        ("middle", line_of("// Calls inner.")),
        ("crash", line_of("// Calls middle.")),
    ]
    assert frames(result)[3][0] == "main"
    assert " e13 0000002000000000" in result.message  # The symmetric heap.
    assert f"pc {int(result.summary['failures'][0]['pc'], 16):016x}" in result.message


def test_a_failed_assertion_is_traced_through_the_library(run, process):
    result = run(process, "crash", "assert", 1, status="failed")
    assert "aborted (SIGABRT)" in result.message
    assert "how != 'a'" in result.stderr()
    assert ("inner", line_of("assert(how")) in frames(result)
    assert frames(result)[-1][0] == "main"


def test_a_crash_in_a_handler_is_traced_past_the_signal(run, process):
    result = run(process, "crash", "signal", 1, status="failed")
    assert "a signal arrived here" in result.message
    assert [name for name, _ in frames(result)[-4:]] == ["inner", "middle", "crash", "main"]


def test_a_stack_overflow_is_named(run, guest):
    result = run(guest("os_process.c", "-g"), "crash", "load", 2_200_000, status="failed")
    assert "the stack has overflowed" in result.message


def test_a_remote_fault_names_the_call_and_the_target(run, guest):
    result = run(guest("os_remote.c", "-g"), "stray", nodes=2, status="failed")
    assert re.search(r"node 0 failed .*node 1 .* 0x100000000", result.message)
    assert ("stray", line_of("// Strays.", "os_remote.c")) in frames(result)


def test_a_remote_fault_names_a_call_that_has_already_returned(run, guest):
    result = run(guest("os_remote.c", "-g"), "stray_and_go_on", nodes=2, status="failed")
    line = line_of("// Strays without waiting.", "os_remote.c")
    assert ("stray_and_go_on", line) in frames(result)

"""Each flag of a served call is honoured, or fails as on Linux.

The guests hold the expected results. The host's own Linux runs them too, which checks those.
"""

import functools
import os
import platform
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from support import ROOT

CASES = [
    (source.name, case)
    for source in sorted((ROOT / "tests" / "guests").glob("os_flags_*.c"))
    for case in re.findall(r"CASE\((\w+)\)", source.read_text())
]
HOST_LINUX = tuple(map(int, re.findall(r"\d+", platform.release())[:2]))


@pytest.mark.parametrize(("source", "case"), CASES)
def test_a_call_does_what_it_says(run, gcc_guest, source, case):
    # A slow clock, so that spinning through a second of CPU time takes little of the host's.
    settings = {"node.cores": 2, "node.clock": "50MHz", "limit.cycles": 10**8}
    result = run(gcc_guest(source, "-static"), case, settings=settings)
    assert not [text for text in result.summary["warnings"] if "not implemented" in text]


def test_a_flag_that_is_not_implemented_fails_and_warns(run, guest):
    (warning,) = run(guest("os_process.c", "-g"), "unshared_thread").summary["warnings"]
    assert "flags 0x600 is not implemented" in warning


def test_the_calls_that_only_risc_v_has(run, guest):
    run(guest("os_process.c", "-g"), "probe", settings={"node.cores": 2})


def test_the_hard_limit_on_cpu_time_kills(run, guest):
    program = guest("os_process.c", "-g")
    result = run(program, "outlast_cpu_limit", settings={"node.clock": "1MHz"}, status="failed")
    assert "killed by SIGKILL" in result.message
    assert result.cycles == pytest.approx(2_000_000, abs=3000)


@pytest.fixture(scope="session")
def host_program(tmp_path_factory):
    @functools.cache
    def compile_once(source):
        program = tmp_path_factory.mktemp("host") / "program"
        command = ["gcc", "-O1", "-w", "-pthread", ROOT / "tests" / "guests" / source]
        subprocess.run([*command, "-o", program], check=True)
        return program

    return compile_once


@pytest.mark.skipif(
    HOST_LINUX < (6, 12) or os.sysconf("SC_PAGESIZE") != 4096,
    reason="needs the Linux that is modelled, 6.12 or later with 4 KiB pages",
)
@pytest.mark.parametrize(("source", "case"), CASES)
def test_linux_itself_does_the_same(host_program, source, case):
    shutil.copy(host_program(source), "program")
    Path().chmod(0o777)
    user = 65534 if os.geteuid() == 0 else None  # The guest has no privileges.
    done = subprocess.run(["./program", case], capture_output=True, text=True, user=user)
    assert (done.returncode, done.stdout) == (0, "")

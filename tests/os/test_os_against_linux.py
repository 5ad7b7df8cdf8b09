"""Programs print what they print under qemu-user, which passes their calls to the host's Linux."""

import subprocess
from pathlib import Path

import pytest


@pytest.fixture(scope="session", params=["musl", "glibc"])
def abi(request, guest, gcc_guest):
    return guest("os_abi.c") if request.param == "musl" else gcc_guest("os_abi.c", "-static", "-lm")


def under_qemu(program, *args, **how):
    command = ["/usr/bin/env", "COLOUR=light blue", "qemu-riscv64", program, *args]
    return subprocess.run(command, capture_output=True, text=True, check=True, **how).stdout


@pytest.mark.parametrize("case", ["start", "files", "folders", "mappings", "pipes", "signals"])
def test_calls_return_what_linux_returns(run, abi, case, tmp_path, monkeypatch):
    Path("work").mkdir()
    monkeypatch.chdir("work")
    Path("given").write_text("one\ntwo\n")
    args = [case, "", 'a "b"']
    settings = {"env": {"COLOUR": "light blue"}, "stdin": "given", "node.cores": 2}
    result = run(abi, *args, settings=settings, out=tmp_path / "out")
    assert result.stdout() == under_qemu(abi, *args, input="one\ntwo\n")
    assert result.summary["warnings"] == []


def test_a_position_independent_program_learns_where_it_is(run, gcc_guest):
    options = ["-nostdlib", "-fPIE", "-pie", "-Wl,--no-dynamic-linker"]
    program = gcc_guest("os_pie.c", *options)
    assert run(program).stdout() == under_qemu(program)


def test_glibc_cxx_with_openmp(run, gcc_guest):
    program = gcc_guest("os_glibc.cc", "-static", "-fopenmp")
    results = [run(program, settings={"node.cores": cores}) for cores in (1, 4)]
    expected = under_qemu(program)
    for result in results:
        assert (result.stdout(), result.summary["warnings"]) == (expected, [])
    assert run(program, "count", settings={"node.cores": 3}).stdout() == "3 3\n"

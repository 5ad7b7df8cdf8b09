"""Runs that go wrong say where and why, on both engines, and never exit with 0."""

import re

import pytest

import farside
from support import BUILTIN, simulated


@pytest.fixture
def go_wrong(cli, guest, engine):
    def run_case(case, *options):
        words = ["--nodes", 3, "--engine", engine, "--out", "out", "--set", "l2.size=64KiB"]
        done = cli("run", *words, *options, guest("remote.c"), "--", case)
        result = farside.Result("out")
        assert done.returncode == 1
        assert result.message in done.stderr
        assert [result.stdout(node) for node in range(3)] == [
            f"node {node} was here\n" for node in range(3)
        ]
        return result

    return run_case


@pytest.mark.parametrize(
    ("case", "cause"),
    [
        ("segfault", "store to the unmapped address 0xbad0"),
        ("remote-segfault", "node 0 refused a remote store to the unwritable address 0xbad0"),
        ("namespace", "unknown namespace 999 in a remote access to 0xbad0"),
    ],
)
def test_a_fault_names_node_cycle_pc_function_and_address(go_wrong, case, cause):
    result = go_wrong(case)
    assert result.status == "failed"
    assert re.match(
        rf"node 2 failed at cycle {result.cycles}, pc 0x\w+ in store_to: ", result.message
    )
    assert cause in result.message
    (failure,) = result.summary["failures"]
    assert (failure["node"], failure["function"], failure["address"]) == (2, "store_to", "0xbad0")


def test_an_illegal_instruction_is_a_fault(go_wrong):
    assert "illegal instruction 0xffffffff" in go_wrong("illegal").message


def test_one_nonzero_exit_fails_the_run(go_wrong):
    result = go_wrong("exit")
    assert (result.status, result.exit_codes) == ("failed", [0, 3, 0])


def test_a_barrier_that_cannot_complete_is_a_deadlock(go_wrong):
    result = go_wrong("desert")
    assert (result.status, result.exit_codes) == ("deadlock", [None, None, 0])
    waiting = result.summary["unfinished"]
    assert [thread["node"] for thread in waiting] == [0, 1]
    assert all("barrier" in thread["function"] + thread["detail"] for thread in waiting)
    assert "node 2: exited with code 0" in result.message


def test_the_cycle_limit_stops_a_spinning_guest(go_wrong):
    result = go_wrong("spin", "--set", "limit.cycles=1e6")
    assert (result.status, result.cycles) == ("limit", 1_000_000)
    assert "node 2: thread 1000 is running" in result.message


@pytest.mark.sst
@pytest.mark.parametrize(
    ("case", "status"), [("namespace", "failed"), ("desert", "deadlock"), ("spin", "limit")]
)
def test_endings_are_identical_on_both_engines_and_under_mpi(run, guest, case, status):
    settings = {**BUILTIN, "limit.cycles": 1_000_000}
    embedded, ranked = (
        run(guest("remote.c"), case, nodes=5, settings=settings, status=status, **how)
        for how in ({}, {"ranks": 2})
    )
    assert simulated(embedded) == simulated(ranked)

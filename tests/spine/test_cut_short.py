"""A run that the host cuts short says so, never looks complete, and leaves no process."""

import contextlib
import os
import resource
import signal
import subprocess
import time
from pathlib import Path

import pytest

import farside
from support import EVERY_CASE, FARSIDE

SST = pytest.mark.sst
SERIAL = [["--engine=embedded"], pytest.param(["--engine=sst"], marks=SST)]
RANKS = pytest.param(["--ranks=2"], marks=SST)


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def processes_here():
    """Each test has a folder of its own, so whatever else works in it was started by the test."""
    found = {}
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if (process / "cwd").readlink() == Path.cwd() and int(process.name) != os.getpid():
                found[int(process.name)] = (process / "exe").readlink().name
    return found


def simulators():
    return [pid for pid, name in processes_here().items() if name in ("farside-engine", "sstsim.x")]


def heed_signals():
    """The tests may themselves run in the background, or under nohup."""
    for number in (signal.SIGINT, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)


@pytest.fixture
def spinning(guest, take_all_cores):
    """Starts `farside run` in a process group of its own, and waits until node 1 spins."""

    def start(options):
        if "--ranks=2" in options:
            take_all_cores()
        words = [*options, "--nodes=2", "--out=out", "--set=l2.size=64KiB", guest("remote.c")]
        process = subprocess.Popen(
            [FARSIDE, "run", *words, "--", "announce-spin"],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
            preexec_fn=heed_signals,
        )
        wait_until(Path("out/stderr/1.txt").exists)
        return process

    yield start
    for pid in processes_here():
        os.kill(pid, signal.SIGKILL)


def ending_of(process):
    output, errors = process.communicate(timeout=60)
    result = farside.Result("out")
    assert process.returncode == 1
    assert result.message in errors
    assert "Traceback" not in errors
    assert errors.endswith(f"results: {result.path.absolute()}\n")
    wait_until(lambda: not processes_here())
    return result, output


SIGNALLED = {
    "--engine=embedded": ["SIGINT"],
    "--engine=sst": ["SIGTERM", "SIGHUP"],
    "--ranks=2": ["SIGINT"],
}


@pytest.mark.parametrize(
    ("options", "name"),
    [
        pytest.param([option], name, marks=[] if "embedded" in option else SST)
        for option, sample in SIGNALLED.items()
        for name in (["SIGINT", "SIGTERM", "SIGHUP"] if EVERY_CASE else sample)
    ],
    ids=str,
)
def test_a_spinning_guest_is_interrupted_and_shows_where_each_node_was(spinning, options, name):
    process = spinning(options)
    if name == "SIGTERM":
        process.terminate()  # `timeout` signals the command, and then its group.
    os.killpg(process.pid, signal.Signals[name])
    result, output = ending_of(process)
    assert result.status == "interrupted"
    assert [thread["node"] for thread in result.summary["unfinished"]] == [0, 1]
    assert "node 1: thread 1000 is running, at pc 0x" in result.message
    assert output == "[0] node 0 was here\n[1] node 1 was here\n"
    assert (result.path / "stats.csv").exists()


@pytest.mark.parametrize("options", [*SERIAL, RANKS], ids=str)
def test_a_killed_simulator_or_rank_is_recorded(spinning, options):
    process = spinning(options)
    os.kill(max(simulators()), signal.SIGKILL)
    result, _ = ending_of(process)
    assert (result.status, result.exit_codes) == ("interrupted", [None, None])
    assert ("ranks died" if "--ranks=2" in options else "killed by SIGKILL") in result.message
    assert result.config["l2.size"] == "64KiB"
    with pytest.raises(farside.InputError, match="has no statistics"):
        _ = result.stats


@pytest.mark.parametrize("options", [*SERIAL, RANKS] if EVERY_CASE else SERIAL, ids=str)
def test_the_simulator_does_not_outlive_a_killed_command(spinning, options):
    with spinning(options) as process:
        process.kill()
    wait_until(lambda: not processes_here())
    assert farside.Result("out").status == "interrupted"


def test_a_guest_that_waits_for_input_can_be_stopped(guest):
    command = [FARSIDE, "run", "--out=out", guest("remote.c"), "--", "announce-read"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, **pipes) as process:
        wait_until(Path("out/stderr/0.txt").exists)
        (simulator,) = simulators()
        wait_until(lambda: ") S " in Path(f"/proc/{simulator}/stat").read_text())
        process.terminate()
        assert process.wait(60) == 1
    assert "interrupted while it waited for standard input" in farside.Result("out").message


def test_ctrl_c_in_python_raises_once_the_result_is_written(guest, monkeypatch):
    monkeypatch.setattr(
        "farside.progress.Console.reached", lambda *_: signal.default_int_handler(2, None)
    )
    with pytest.raises(KeyboardInterrupt) as interruption:
        farside.Cluster().run(guest("remote.c"), ["spin"])
    assert "node 0: thread 1000 is running" in interruption.value.result.message


@pytest.mark.parametrize("options", SERIAL, ids=str)
def test_results_that_do_not_fit_fail_the_run(spinning, options):
    """A limit on file size fails a write just as a full disk does."""
    process = spinning(options)
    (simulator,) = simulators()
    room = Path("out/run.json").stat().st_size
    resource.prlimit(simulator, resource.RLIMIT_FSIZE, (room, room))
    process.terminate()
    result, _ = ending_of(process)
    assert result.status == "failed"
    assert result.message == "the host could not write the results: File too large"
    assert not [*result.path.glob("stats*"), *result.path.glob("*.partial")]


def test_a_sweep_repeats_a_run_that_met_a_full_disk():
    def sweep():
        return farside.sweep("gups", args=[2], settings={"trace.instructions": "on"}).runs[0]

    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (65536, usual[1]))
    try:
        first = sweep()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert (first.status, "the host could not write" in first.message) == ("failed", True)
    assert sweep().status == "ok"

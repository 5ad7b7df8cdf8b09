"""Ways of starting `sst` that would give a wrong result, abort or crawl."""

import os
from pathlib import Path

import pytest

import farside
from support import BUILTIN, simulated

pytestmark = pytest.mark.sst
SCRIPT = f"""
import farside, sst
farside.Cluster(2, settings={BUILTIN}).build("gups", [4, 10], out="out")
"""


@pytest.fixture
def one_core():
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [max(allowed)])
    yield
    os.sched_setaffinity(0, allowed)


def refusal(done):
    assert done.returncode == 2, done.stdout + done.stderr
    assert not Path("out").exists()
    return done.stderr


@pytest.mark.parametrize(
    "option",
    [
        "--checkpoint-sim-period=10us",
        "--checkpoint-period=10us",
        "--checkpoint-wall-period=5s",
        "--checkpoint-enable",
        "--sigusr2=sst.rt.checkpoint",
        "--sigalrm=sst.rt.checkpoint(interval=5s)",
    ],
)
def test_checkpoints_are_refused(sst, option):
    assert "checkpoints would not hold the state" in refusal(sst(SCRIPT, options=[option]))
    assert not list(Path().rglob("*.sstcpt"))


def test_checkpoints_that_a_script_asks_for_are_refused_on_ranks_too(sst):
    script = SCRIPT + 'sst.setProgramOption("checkpoint-sim-period", "10us")\n'
    assert "checkpoints would not hold the state" in refusal(sst(script, ranks=2))


def test_interthread_links_are_refused_where_there_are_threads(sst):
    done = sst(SCRIPT, options=["--num-threads=2", "--interthread-links"])
    assert "under --interthread-links SST 16 does not keep" in refusal(done)
    assert sst(SCRIPT, options=["--interthread-links"]).returncode == 0


@pytest.mark.usefixtures("one_core")
def test_sst_refuses_more_threads_than_cores(sst):
    done = sst(SCRIPT, options=["--num-threads=2"])
    assert "2 threads would share 1 of this host's cores" in refusal(done)


@pytest.mark.usefixtures("one_core")
def test_farside_runs_only_the_threads_that_have_cores(run, capsys):
    how = {"nodes": 4, "settings": BUILTIN}
    result = run("gups", 4, 10, threads=3, **how)
    assert "each rank runs 1 of its 3 threads" in capsys.readouterr().err
    assert result.summary["threads"] == 1
    assert simulated(result) == simulated(run("gups", 4, 10, **how))


@pytest.mark.usefixtures("one_core")
def test_ranks_that_share_a_core_hand_it_over(sst, run):
    """With more ranks than components, so that some have none."""
    done = sst(SCRIPT, ranks=5)
    assert done.returncode == 0, done.stdout + done.stderr
    assert ("warning: 5 ranks share" in done.stderr) == (os.cpu_count() < 5)
    result = farside.Result("out")
    assert result.summary["ranks"] == 5
    assert simulated(result) == simulated(run("gups", 4, 10, nodes=2))

"""Plain `sst`, on the bundled scripts and on a user's own."""

import re
import subprocess

import pytest

import farside
from farside import catalogue
from support import ROOT, simulated, sst_environment, total

pytestmark = pytest.mark.sst
GUPS = ROOT / "sst-configs" / "gups.py"
TWO_NODES = ROOT / "sst-configs" / "two_nodes.py"


@pytest.mark.parametrize(
    ("script", "args"), [(GUPS, ["--nodes", 4, 6]), (TWO_NODES, ["gups", 6])], ids=["gups", "two"]
)
def test_bundled_scripts_write_one_result_for_any_rank_count(sst, script, args):
    for ranks in (1, 2):
        done = sst(script, "--out", f"on{ranks}", *args, ranks=ranks)
        assert done.returncode == 0, done.stdout + done.stderr
    serial, ranked = farside.Result("on1"), farside.Result("on2")
    assert serial.stdout().endswith("verification passed\n")
    assert serial.config["memory.model"] == "memhierarchy"
    assert ranked.summary["ranks"] == 2
    assert simulated(serial) == simulated(ranked)


@pytest.mark.parametrize("ranks", [1, 2])
@pytest.mark.parametrize(("case", "status"), [("segfault", "failed"), ("desert", "deadlock")])
def test_a_failed_guest_makes_sst_fail(sst, guest, ranks, case, status):
    done = sst(TWO_NODES, "--out", "out", guest("remote.c"), case, ranks=ranks)
    result = farside.Result("out")
    assert done.returncode != 0
    assert result.status == status
    assert result.message in done.stderr


def test_stopping_sst_early_is_not_a_success(sst):
    done = sst(TWO_NODES, "--out", "out", options=["--stop-at", "5us"])
    assert (done.returncode, farside.Result("out").status) == (1, "interrupted")


@pytest.mark.parametrize(
    ("right", "wrong", "expected"),
    [
        ('"cache_line_size": 64', '"cache_line_size": 128', "memory.line is 64B"),
        ('"mem_size": "256MiB"', '"mem_size": "128MiB"', "up to memory.size (256MiB)"),
        ('"L1": 1', '"L1": 0', "must have L1=1"),
        ('"farside.LruNlb"', '"absent.Nlb"', "cannot load the type in its `nlb` slot"),
        ('"nlb.entries"', '"nlb.entires"', "did you mean 'nlb.entries'"),
        ('"memory.size": "256MiB"', '"memory.size": 256', "has no unit"),
        ('"memory.size"', '"memory.model": "builtin", "memory.size"', "the `memory` slot holds"),
        ('"network.bandwidth", LINK["link_bw"]', '"network.bandwidth", "1GB/s"', "link_bw"),
        ('"output_buf_size": "16KiB"', '"output_buf_size": "1KiB"', "buf_size"),
        ('{"id": number,', '{"id": 1 - number,', "whose `id` is 1"),
        ('"nodes": NODES, "out": out, ', '"nodes": 3, "out": out, ', "its `nodes` is '2'"),
    ],
)
def test_a_mismatch_in_a_hand_wired_script_is_refused_by_name(sst, right, wrong, expected):
    script = TWO_NODES.read_text()
    assert right in script
    done = sst(script.replace(right, wrong), "--out", "out")
    assert done.returncode != 0
    assert expected in "".join(re.findall("farside: .*", done.stderr))


def test_another_library_replaces_the_nlb(sst, guest):
    """Five namespaces fit the usual NLB, but the first and last share one of four slots."""
    script = f"""
import farside
cluster = farside.Cluster(nodes=2)
for node in cluster.build({str(guest("remote.c"))!r}, ["namespaces", 5], out="out").nodes:
    node.setSubComponent("nlb", "stranger.Nlb").addParam("direct.slots", 4)
"""
    done = sst(script, options=["--add-lib-path", ROOT / "build" / "tests"])
    assert done.returncode == 0, done.stdout + done.stderr
    result = farside.Result("out")
    assert total(result, "direct.misses", "cycle") == 2 * 10
    assert "nlb" not in set(result.stats.unit)
    assert result.config["direct.slots"] == 4


def test_statistics_also_reach_ssts_own_output(sst):
    done = sst("""
import sst, farside
node = farside.Cluster(nodes=2).build("gups", [4], out="out").nodes[1]
node.enableAllStatistics({}, True)
sst.setStatisticLoadLevel(1)
sst.setStatisticOutput("sst.statOutputConsole")
""")
    result = farside.Result("out")
    for name in ("nlb.hits", "core.instructions", "l1d.read_misses"):
        reported = re.search(rf"node1\S*\.{name} .*?Sum\.u64 = (\d+)", done.stdout)
        assert int(reported[1]) == total(result, name, node=1)


def test_sst_info_shows_every_parameter_statistic_port_and_slot():
    shown = subprocess.check_output(["sst-info", "farside"], text=True, env=sst_environment())
    names = set(re.findall(r"^\s+([\w.%]+): ", shown, re.MULTILINE))
    assert names >= set(catalogue.parameters())
    assert names >= {f"{row['unit']}.{row['statistic']}" for row in catalogue.statistics()}
    assert names >= {"control", "node%d", "port", "core", "mmu", "nlb", "nic", "memory", "network"}

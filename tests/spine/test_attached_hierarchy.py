"""A hand-wired memHierarchy must serve each address once, and is checked before time starts."""

import re
import signal
import subprocess
from pathlib import Path

import pytest

import farside
from support import sst_environment

pytestmark = pytest.mark.sst
MIB = 1 << 20
# A node of 256 MiB over a cache and a bus. Below that, each branch has a memory, and may have a
# second cache before it.
SCRIPT = """
import sst
from farside import programs

def join(upper, upper_port, lower, lower_port):
    link = sst.Link(f"to_{lower.getFullName()}")
    link.connect((upper, upper_port, "500ps"), (lower, lower_port, "500ps"))
    link.setNoCut()

def cache(name, **params):
    part = sst.Component(name, "memHierarchy.Cache")
    part.addParams({"cache_size": "64KiB", "associativity": 4, "cache_line_size": 64, **params})
    part.addParams({"cache_frequency": "2GHz", "access_latency_cycles": 4})
    return part

monitor = sst.Component("monitor", "farside.Monitor")
monitor.addParams({"nodes": 1, "out": "out"})
node = sst.Component("node", "farside.Node")
node.addParams({"out": "out", "memory.size": "256MiB", "args": ARGS})
node.addParam("program", str(programs.locate(PROGRAM)))
sst.Link("control").connect((node, "control", "1us"), (monitor, "node0", "1us"))
port = node.setSubComponent("memory", "farside.MemHierarchyPort")
first, bus = cache("first", L1=1), sst.Component("bus", "memHierarchy.Bus")
bus.addParam("bus_frequency", "2GHz")
interface = port.setSubComponent("interface", "memHierarchy.standardInterface")
join(interface, "lowlink", first, "highlink")
join(first, "lowlink", bus, "highlink0")
for number, branch in enumerate(BRANCHES):
    above = bus, f"lowlink{number}"
    if "slice" in branch:
        second = cache(f"slice{number}", **branch.pop("slice"))
        join(*above, second, "highlink")
        above = second, "lowlink"
    memory = sst.Component(f"memory{number}", "memHierarchy.MemController")
    backend = memory.setSubComponent("backend", "memHierarchy.simpleMem")
    backend.addParams({"mem_size": branch.pop("mem_size", "256MiB"), "access_time": "50ns"})
    memory.addParams({"clock": "1GHz", "backing": "none", **branch})
    join(*above, memory, "highlink")
"""


def script(branches, program="gups", args="2 2"):
    return f"BRANCHES, PROGRAM, ARGS = {branches!r}, {str(program)!r}, {args!r}\n{SCRIPT}"


def span(first, end, **more):
    return {"addr_range_start": first * MIB, "addr_range_end": end * MIB - 1, **more}


def striped(number, of):
    sizes = {"interleave_size": "4096B", "interleave_step": f"{4096 * of}B"}
    return {"addr_range_start": 4096 * number, **sizes}


@pytest.mark.parametrize(
    "branches",
    [
        [span(0, 64), span(64, 256)],
        [striped(number, 3) for number in range(3)],
        # The memories' ranges are the same, but each is reached only through its slice.
        [{"slice": striped(number, 2)} for number in range(2)],
        [span(0, 512), span(256, 512)],  # They overlap only beyond the node's memory.
    ],
    ids=["halves", "stripes", "slices", "beyond"],
)
def test_a_hierarchy_that_serves_each_address_once_runs(sst, branches):
    done = sst(script(branches))
    assert done.returncode == 0, done.stdout + done.stderr
    assert farside.Result("out").stdout().endswith("verification passed\n")


@pytest.mark.parametrize(
    ("branches", "expected"),
    [
        (
            [span(0, 64), span(65, 256)],
            "nothing serves address 0x4000000, in a gap beside memory0 (0x0 to 0x3ffffff) and "
            "memory1 (0x4100000 to 0xfffffff)",
        ),
        ([span(0, 128, mem_size="64MiB"), span(128, 256)], "nothing serves address 0x4000000"),
        ([striped(number, 4) for number in (0, 1, 3)], "nothing serves address 0x2000"),
        ([{"slice": striped(number, 4)} for number in (0, 2, 3)], "0x1000, in a gap beside slice0"),
        (
            [span(0, 130), span(128, 256)],
            "address 0x8000000 is in an overlap of memory0 (0x0 to 0x81fffff) and memory1",
        ),
        ([{}, {}], "address 0x0 is in an overlap of memory0 (0x0 to 0xfffffff) and memory1"),
        ([striped(0, 2), striped(1, 2), striped(5, 8)], "address 0x5000 is in an overlap"),
    ],
    ids=["gap", "mem_size", "stripe", "slice", "overlap", "twins", "stripes overlap"],
)
def test_a_gap_or_an_overlap_is_named_before_time_starts(sst, branches, expected):
    done = sst(script(branches))
    assert done.returncode == 2, done.stdout + done.stderr
    assert expected in "".join(re.findall("farside: node: .*", done.stderr))
    assert list(Path("out").iterdir()) == []


@pytest.mark.parametrize("how", [{"ranks": 2}, {"options": ["--num-threads=2"]}], ids=str)
def test_a_gap_is_named_in_a_parallel_run(sst, how):
    done = sst(script([span(0, 64), span(65, 256)]), **how)
    assert done.returncode != 0
    assert "nothing serves address 0x4000000" in done.stderr


def test_a_signal_does_not_blame_the_hierarchy(guest):
    """The guest has read through the hierarchy by then, but written nothing back."""
    Path("script.py").write_text(script([{}], guest("remote.c"), "spin").replace("64KiB", "1MiB"))
    environment = {**sst_environment(), "FARSIDE_PROGRESS": "1"}
    pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(["sst", "script.py"], env=environment, **pipes) as process:
        next(line for line in process.stderr if re.match("farside: at cycle [1-9]", line))
        process.send_signal(signal.SIGTERM)
        said = process.stderr.read()
    assert (process.returncode, farside.Result("out").status) == (1, "interrupted")
    assert "interrupted at cycle" in said
    assert "memHierarchy" not in said

"""Two nodes wired by hand to one Merlin router, each over its own memHierarchy cache and memory.

eval "$(farside env)"
sst sst-configs/two_nodes.py -- --out results/two latency 4096
"""

import argparse

import sst

from farside import engines, programs

parser = argparse.ArgumentParser(description="Two nodes wired by hand")
parser.add_argument("--out", help="a new or empty folder; default: results/PROGRAM-N")
parser.add_argument("program", nargs="?", default="gups", help="a file or a bundled workload")
parser.add_argument("args", nargs="*")
options = parser.parse_args()

program = programs.locate(options.program)
out = options.out or str(engines.new_folder(program.name))
NODES = 2
# A buffer must hold the longest packet: 4 KiB and a header.
LINK = {"link_bw": "8GB/s", "input_buf_size": "16KiB", "output_buf_size": "16KiB"}

monitor = sst.Component("monitor", "farside.Monitor")
monitor.addParams({"nodes": NODES, "out": out})

router = sst.Component("router", "merlin.hr_router")
router.addParams({**LINK, "id": 0, "num_ports": NODES, "xbar_bw": "8GB/s", "flit_size": "4B"})
router.setSubComponent("topology", "merlin.singlerouter")

for number in range(NODES):
    node = sst.Component(f"node{number}", "farside.Node")
    node.addParams({"id": number, "nodes": NODES, "out": out, "memory.size": "256MiB"})
    node.addParams({"program": str(program), "args": programs.join_words(options.args)})
    node.setSubComponent("nlb", "farside.LruNlb").addParam("nlb.entries", 64)
    sst.Link(f"control{number}").connect(
        (node, "control", "1us"), (monitor, f"node{number}", "1us")
    )

    network = node.setSubComponent("network", "farside.MerlinPort")
    network.addParam("network.bandwidth", LINK["link_bw"])
    link = network.setSubComponent("link", "merlin.linkcontrol")
    link.addParams(LINK)
    sst.Link(f"host{number}").connect((link, "rtr_port", "10ns"), (router, f"port{number}", "10ns"))

    # The node has its own L1s. This is its L2, but only a cache marked L1 accepts writes.
    cache = sst.Component(f"cache{number}", "memHierarchy.Cache")
    cache.addParams({"L1": 1, "cache_size": "1MiB", "associativity": 8, "cache_line_size": 64})
    cache.addParams({"cache_frequency": "2GHz", "access_latency_cycles": 12})

    memory = sst.Component(f"memory{number}", "memHierarchy.MemController")
    memory.addParams({"clock": "1GHz", "backing": "none", "addr_range_end": (256 << 20) - 1})
    backend = memory.setSubComponent("backend", "memHierarchy.simpleMem")
    backend.addParams({"mem_size": "256MiB", "access_time": "50ns"})

    port = node.setSubComponent("memory", "farside.MemHierarchyPort")
    interface = port.setSubComponent("interface", "memHierarchy.standardInterface")
    for name, upper, lower in (("cache", interface, cache), ("memory", cache, memory)):
        wire = sst.Link(f"to_{name}{number}")
        wire.connect((upper, "lowlink", "500ps"), (lower, "highlink", "500ps"))
        wire.setNoCut()  # So short a link between ranks would make them synchronise constantly.

"""An `sst` script for rev-xbgas, on Farside's default machine: rev_cluster.py NODES PROGRAM

With one node it uses Rev's own memory model. The network is a torus, since Rev's discovery of its
peers crashes on Merlin's mesh.
"""

import math
import sys

import sst
from sst.merlin.base import hr_router
from sst.merlin.topology import topoTorus

NODES, PROGRAM = int(sys.argv[1]), sys.argv[2]
CLOCK = "2GHz"
MEMORY = 0x4400_0000  # Just past where bare.ld puts a program.
LINK = {"link_bw": "8GB/s", "input_buf_size": "16KiB", "output_buf_size": "16KiB"}


def component(name, kind, **params):
    made = sst.Component(name, kind)
    made.addParams(params)
    return made


def cpu(number, **params):
    machine = "[0:RV64GC_Xbgas]" if NODES > 1 else "[0:RV64GC]"
    params |= {"clock": CLOCK, "program": PROGRAM, "memSize": MEMORY, "machine": machine}
    return component(f"cpu{number}", "revcpu.RevCPU", verbose=0, splash=0, **params)


def cache(name, size, latency, first):
    params = {"cache_size": size, "associativity": 8, "access_latency_cycles": latency}
    return component(name, "memHierarchy.Cache", cache_frequency=CLOCK, L1=first, **params)


class Endpoint:
    def build(self, number, _keys):
        node = cpu(number, enable_xbgas=1, enableMemH=1)
        port = node.setSubComponent("memory", "revcpu.RevBasicMemCtrl")
        port.addParam("clock", CLOCK)
        memory = component(
            f"memory{number}",
            "memHierarchy.MemController",
            clock="300MHz",
            addr_range_end=MEMORY - 1,
            backing="malloc",
        )
        backend = memory.setSubComponent("backend", "memHierarchy.simpleMem")
        backend.addParams({"access_time": "30ns", "mem_size": f"{MEMORY}B"})
        levels = [
            port.setSubComponent("memIface", "memHierarchy.standardInterface"),
            cache(f"node{number}.l1", "16KiB", 2, 1),
            cache(f"node{number}.l2", "8MiB", 17, 0),
            memory,
        ]
        for level in range(3):
            ends = (levels[level], "lowlink", "500ps"), (levels[level + 1], "highlink", "500ps")
            sst.Link(f"node{number}.link{level}").connect(*ends)
        remote = node.setSubComponent("remote_memory", "revcpu.RevBasicRmtMemCtrl")
        nic = remote.setSubComponent("xbgasNicIface", "revcpu.XbgasNIC")
        link = nic.setSubComponent("iface", "merlin.linkcontrol")
        link.addParams(LINK)
        return link, "rtr_port"


def torus():
    router = hr_router()
    for key, value in LINK.items():
        setattr(router, key, value)
    router.xbar_bw, router.flit_size = LINK["link_bw"], "4B"
    router.input_latency, router.output_latency, router.num_vns = "1ns", "0ps", 1
    topology = topoTorus()
    side = math.isqrt(NODES)
    topology.shape, topology.width, topology.local_ports = f"{side}x{side}", "1x1", 1
    topology.link_latency, topology.router = "10ns", router
    return topology


if NODES == 1:
    cpu(0, memCost="[0:1:1]")
else:
    torus().build(Endpoint())

"""The memHierarchy below a node's L1s: its L2 and DRAM, with the builtin model's parameters."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import sst

from farside.wiring.links import connect, period_of

# Of l2.latency, the cycles that a hit spends outside the cache: one on the link each way, and one
# waiting for the cache's next tick.
_CYCLES_OUTSIDE = 3


def attach_hierarchy(node: Any, name: str, values: Mapping[str, Any]) -> tuple[Any, Any]:
    """Returns the L2 and the memory controller."""
    cycle = period_of(values["node.clock"])
    line = values["memory.line"]
    port = node.setSubComponent("memory", "farside.MemHierarchyPort")
    interface = port.setSubComponent("interface", "memHierarchy.standardInterface")

    cache = sst.Component(f"{name}.l2", "memHierarchy.Cache")
    cache.addParams(
        {
            "L1": 1,  # No other kind of cache accepts a write.
            "cache_frequency": f"{values['node.clock']}Hz",
            "cache_size": f"{values['l2.size']}B",
            "cache_line_size": line,
            "associativity": values["l2.ways"],
            "access_latency_cycles": values["l2.latency"] - _CYCLES_OUTSIDE,
            "replacement_policy": "lru",
            "coherence_protocol": "MESI",
        }
    )

    # simpleDRAM has no data bus, so the controller ticks once for each line that the bus can carry.
    controller = sst.Component(f"{name}.memory", "memHierarchy.MemController")
    controller.addParams(
        {
            "clock": f"{values['dram.bandwidth'] / line}Hz",
            "backing": "none",
            "addr_range_end": values["memory.size"] - 1,
        }
    )
    controller.setSubComponent("backend", "memHierarchy.simpleDRAM").addParams(
        {
            "mem_size": f"{values['memory.size']}B",
            "max_requests_per_cycle": 1,
            "request_width": line,
            "cycle_time": f"{period_of(values['dram.clock'])}ps",
            "tCAS": values["dram.cas"],
            "tRCD": values["dram.rcd"],
            "tRP": values["dram.rp"],
            "banks": values["dram.banks"],
            "row_size": f"{values['dram.row']}B",
            "bank_interleave_granularity": f"{values['dram.row']}B",
            "row_policy": "open",
        }
    )
    connect(f"{name}.to_l2", (interface, "lowlink"), (cache, "highlink"), cycle).setNoCut()
    connect(f"{name}.to_memory", (cache, "lowlink"), (controller, "highlink"), cycle).setNoCut()
    return cache, controller

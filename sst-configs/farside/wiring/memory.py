"""The memHierarchy below a node's L1s: its L2 and DRAM, with the builtin model's parameters."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import sst

from farside.wiring.links import connect, period_of

# Of l2.latency, the cycles that a hit spends outside the cache: one on the link each way, and one
# waiting for the cache's next tick.
_CYCLES_OUTSIDE = 3


def attach_hierarchy(
    node: Any, name: str, texts: Mapping[str, str], values: Mapping[str, Any]
) -> tuple[Any, Any]:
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

    controller = sst.Component(f"{name}.memory", "memHierarchy.MemController")
    controller.addParams(
        {
            "clock": f"{values['node.clock']}Hz",
            "backing": "none",
            "addr_range_end": values["memory.size"] - 1,
        }
    )
    keys = ["memory.size", "memory.line", *(key for key in texts if key.startswith("dram."))]
    controller.setSubComponent("backend", "farside.Dram").addParams(
        {key: texts[key] for key in keys}
    )
    connect(f"{name}.to_l2", (interface, "lowlink"), (cache, "highlink"), cycle).setNoCut()
    connect(f"{name}.to_memory", (cache, "lowlink"), (controller, "highlink"), cycle).setNoCut()
    return cache, controller

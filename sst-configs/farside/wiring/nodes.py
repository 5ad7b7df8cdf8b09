"""A job's nodes and the monitor that ends their run."""

from __future__ import annotations

import os
import sys
from collections.abc import Mapping
from typing import Any

import sst

from farside import engines
from farside.errors import InputError
from farside.wiring.links import connect
from farside.wiring.memory import attach_hierarchy

CONTROL_LATENCY_PS = 1_000_000
# Merlin moves packets whole, so every buffer must hold the longest.
MAX_PAYLOAD = 4096
PACKETS_IN_A_BUFFER = 2
# These say nothing about a network that the script builds itself, so results leave them out.
_OF_OUR_NETWORK = (
    "network.topology",
    "network.shape",
    "network.link_latency",
    "network.router_latency",
)


class Endpoint:
    """Creates nodes one at a time. A Merlin topology calls `build` for each of its host ports."""

    def __init__(self, job: Mapping[str, str], own_network: bool = False) -> None:
        job = {**engines.REFERENCE_MODELS, **job}
        if "out" not in job:
            job["out"] = os.fspath(engines.new_folder(job["program"]))
            print(f"results: {job['out']}", file=sys.stderr)
        texts, self.values = engines.resolve(job)
        self.nodes: list[Any] = []
        self.caches: list[Any] = []
        self.memories: list[Any] = []
        self.monitor = sst.Component("monitor", "farside.Monitor")
        self.monitor.addParams({"nodes": self.values["nodes"], "out": job["out"]})
        unused = _OF_OUR_NETWORK if own_network else ()
        texts = {key: text for key, text in texts.items() if key not in unused}
        sst.addSharedParams("farside", texts)

    @property
    def buffer_size(self) -> str:
        """For each input and output buffer of the network."""
        flit = self.values["network.flit"]
        flits = -(-(MAX_PAYLOAD + self.values["nic.header"]) // flit)
        return f"{PACKETS_IN_A_BUFFER * flits * flit}B"

    def node(self, number: int) -> Any:
        """Creates a node with its memory, and nothing in its `network` slot."""
        if number >= self.values["nodes"]:
            raise InputError(f"there is no node {number} among {self.values['nodes']}")
        name = f"node{number}"
        node = sst.Component(name, "farside.Node")
        node.addSharedParamSet("farside")
        node.addParam("id", number)
        ports = (node, "control"), (self.monitor, f"node{number}")
        connect(f"{name}.control", *ports, CONTROL_LATENCY_PS)
        self.nodes.append(node)
        if self.values["memory.model"] == "memhierarchy":
            cache, memory = attach_hierarchy(node, name, self.values)
            self.caches.append(cache)
            self.memories.append(memory)
        return node

    def build(self, number: int, *_: object, **__: object) -> tuple[Any, str | None]:
        """Returns the node's link control and port, or nothing for a host port beyond the last."""
        if number >= self.values["nodes"]:
            return None, None
        port = self.node(number).setSubComponent("network", "farside.MerlinPort")
        link = port.setSubComponent("link", "merlin.linkcontrol")
        link.addParams(
            {
                "link_bw": f"{self.values['network.bandwidth']}B/s",
                "input_buf_size": self.buffer_size,
                "output_buf_size": self.buffer_size,
            }
        )
        return link, "rtr_port"

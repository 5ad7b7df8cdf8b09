"""A job's nodes and the monitor that ends their run."""

from __future__ import annotations

import os
import sys
from collections.abc import Mapping
from typing import Any

import sst

from farside import engines
from farside.errors import InputError
from farside.wiring import network_check
from farside.wiring.links import connect
from farside.wiring.memory import attach_hierarchy

# As in components/node/monitor.h.
CONTROL_LATENCY_PS, FAST_FORWARD_CONTROL_LATENCY_PS = 1_000_000, 10_000
# Merlin moves packets whole, so every buffer must hold the longest.
MAX_PAYLOAD = 4096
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
        self._texts = texts
        self._unchecked = own_network
        self.nodes: list[Any] = []
        self.caches: list[Any] = []
        self.memories: list[Any] = []
        self.monitor = sst.Component("monitor", "farside.Monitor")
        self.monitor.addParams({"nodes": self.values["nodes"], "out": job["out"]})
        unused = _OF_OUR_NETWORK if own_network else ()
        for key in sorted({*unused} & {*job["chosen"].split()}):
            print(f"farside: warning: {key} has no effect on the script's network", file=sys.stderr)
        texts = {key: text for key, text in texts.items() if key not in unused}
        sst.addSharedParams("farside", texts)

    @property
    def buffer_size(self) -> str:
        """For each input and output buffer of the network."""
        flit = self.values["network.flit"]
        return f"{self.values['network.buffer'] // flit * flit}B"

    def node(self, number: int) -> Any:
        """Creates a node with its memory, and nothing in its `network` slot."""
        if number >= self.values["nodes"]:
            raise InputError(f"there is no node {number} among {self.values['nodes']}")
        name = f"node{number}"
        node = sst.Component(name, "farside.Node")
        node.addSharedParamSet("farside")
        node.addParam("id", number)
        ports = (node, "control"), (self.monitor, f"node{number}")
        fast = self.values["core.fast_forward"] == "on" and self.values["core.timing"] != "none"
        latency = FAST_FORWARD_CONTROL_LATENCY_PS if fast else CONTROL_LATENCY_PS
        connect(f"{name}.control", *ports, latency)
        self.nodes.append(node)
        if self.values["memory.model"] == "memhierarchy":
            cache, memory = attach_hierarchy(node, name, self._texts, self.values)
            self.caches.append(cache)
            self.memories.append(memory)
        return node

    def build(self, number: int, _keys: object = None, wire: Any = None) -> Any:
        """Creates a node for a host port, unless the port is beyond the last node.

        Merlin asks in two ways. Given the link, this joins it and returns True. Otherwise it
        returns the node's link control and its port, or two Nones.
        """
        if self._unchecked:
            self._unchecked = False
            if topology := network_check.calling_topology():
                network_check.check(topology, self.values, MAX_PAYLOAD + self.values["nic.header"])
        if number < self.values["nodes"]:
            port = self.node(number).setSubComponent("network", "farside.MerlinPort")
            link = port.setSubComponent("link", "merlin.linkcontrol")
        elif wire is None:
            return None, None
        else:  # SST refuses a link that exists but joins nothing.
            filler = sst.Component(f"unused{number}", "merlin.simple_patterns.empty")
            link = filler.setSubComponent("networkIF", "merlin.linkcontrol")
        link.addParams(
            {
                "link_bw": f"{self.values['network.bandwidth']}B/s",
                "input_buf_size": self.buffer_size,
                "output_buf_size": self.buffer_size,
            }
        )
        if wire is None:
            return link, "rtr_port"
        link.addLink(wire, "rtr_port")
        wire.setNoCut()
        return True

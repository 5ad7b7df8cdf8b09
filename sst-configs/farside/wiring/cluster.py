"""A whole cluster: nodes on the network that the job asks for."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import sst

from farside.wiring.links import connect
from farside.wiring.nodes import Endpoint


@dataclass(frozen=True)
class Components:
    """What `Cluster.build` created, for a script to enable statistics or set ranks."""

    nodes: list[Any]
    caches: list[Any]  # Each node's L2, under memHierarchy.
    memories: list[Any]
    network: Any  # The Merlin topology, or the builtin network's one component.
    monitor: Any


def build(job: Mapping[str, str]) -> Components:
    endpoint = Endpoint(job)
    on_merlin = endpoint.values["network.model"] == "merlin"
    network = _merlin(endpoint) if on_merlin else _builtin(endpoint)
    return Components(endpoint.nodes, endpoint.caches, endpoint.memories, network, endpoint.monitor)


def _builtin(endpoint: Endpoint) -> Any:
    network = sst.Component("network", "farside.Network")
    network.addSharedParamSet("farside")
    for number in range(endpoint.values["nodes"]):
        port = endpoint.node(number).setSubComponent("network", "farside.BuiltinPort")
        ports = (port, "port"), (network, f"node{number}")
        connect(f"node{number}.network", *ports, endpoint.values["network.link_latency"])
    return network


def _merlin(endpoint: Endpoint) -> Any:
    """Each topology's C++ file names the Merlin class that builds it, and its attributes."""
    from sst.merlin import topology as topologies
    from sst.merlin.base import hr_router

    values = endpoint.values
    router = hr_router()
    router.link_bw = router.xbar_bw = f"{values['network.bandwidth']}B/s"
    router.flit_size = f"{values['network.flit']}B"
    router.input_buf_size = router.output_buf_size = endpoint.buffer_size
    router.input_latency = f"{values['network.router_latency']}ps"
    router.output_latency = "0ps"
    router.num_vns = 2  # Nodes use one, but the mesh takes two virtual channels for it.

    topology = getattr(topologies, values["merlin.builder"])()
    for name, value in values["merlin.attributes"].items():
        setattr(topology, name, value)
    topology.link_latency = f"{values['network.link_latency']}ps"
    topology.router = router
    topology.build(endpoint)
    return topology

"""Checking a Merlin network that a script builds itself. Merlin would stall or crash, silently."""

from __future__ import annotations

import inspect
from collections.abc import Mapping
from typing import Any

import sst

from farside.errors import InputError


def calling_topology() -> Any:
    """The Merlin topology whose `build` is running, if any. Endpoints are not told."""
    from sst.merlin.base import Topology

    frame = inspect.currentframe()
    while frame is not None and not isinstance(frame.f_locals.get("self"), Topology):
        frame = frame.f_back
    return None if frame is None else frame.f_locals["self"]


def check(topology: Any, values: Mapping[str, Any], longest_packet: int) -> None:
    """Raises InputError unless the topology can carry these nodes' packets."""
    hosts, nodes = int(topology.getNumNodes()), values["nodes"]
    if hosts < nodes:
        raise InputError(f"the topology has {hosts} host ports, too few for {nodes} nodes")

    router = topology.router
    flit = values["network.flit"]
    if _bytes(router, "flit_size") != flit:
        raise InputError(
            f"the router's flit_size is {router.flit_size}, but network.flit is {flit}B; "
            "give them the same"
        )
    needed = -(-longest_packet // flit) * flit
    for name in ("input_buf_size", "output_buf_size"):
        if _bytes(router, name) < needed:
            raise InputError(
                f"the router's {name} is {getattr(router, name)}, so a packet of {needed}B would "
                f"never move; give it at least that, such as {values['network.buffer']}B"
            )

    # Nodes use one virtual network. The mesh allots it one channel, but routes it on two.
    least = 2 if topology.getName() == "Mesh" else 1
    if router.num_vns is not None and int(router.num_vns) < least:
        raise InputError(
            f"the router's num_vns is {router.num_vns}, but Merlin's {topology.getName()} needs "
            f"at least {least} to carry the nodes' one virtual network"
        )
    if router.vn_remap_shm or router.vn_remap:
        raise InputError(
            "the router's vn_remap would move nodes off virtual network 0, the only one whose "
            "credits Merlin returns correctly; remove it"
        )


def _bytes(router: Any, name: str) -> float:
    text = getattr(router, name)
    if text is not None:
        size = sst.UnitAlgebra(str(text))
        if size.hasUnits("B") or size.hasUnits("b"):
            return float(size.getFloatValue()) / (1 if size.hasUnits("B") else 8)
    raise InputError(f"the router's {name} is {text!r}; give a size with its unit, such as 16KiB")

"""The statistics of Merlin and memHierarchy that a run on SST collects, beside Farside's own."""

from __future__ import annotations

from typing import NamedTuple

FILE = "sst.csv"  # With several ranks, SST writes sst_RANK.csv.


class Borrowed(NamedTuple):
    unit: str
    statistic: str  # As its element spells it.
    measure: str
    meaning: str


OWNERS = {
    "merlin_router": "merlin.hr_router",
    "merlin_nic": "merlin.linkcontrol",
    "memhierarchy_l2": "memHierarchy.Cache",
    "memhierarchy_dram": "farside.Dram",
}

STATISTICS = [
    Borrowed(*row)
    for row in [
        ("merlin_router", "send_bit_count", "bits", "Sent from the port that is the index"),
        ("merlin_router", "send_packet_count", "packets", "Sent from the port that is the index"),
        ("merlin_router", "output_port_stalls", "picoseconds", "The port waited for credits"),
        ("merlin_router", "xbar_stalls", "cycles", "Crossbar cycles in which the port lost"),
        ("merlin_nic", "send_bit_count", "bits", "Sent into the network"),
        ("merlin_nic", "output_port_stalls", "picoseconds", "The node's link waited for credits"),
        ("merlin_nic", "packet_latency", "nanoseconds", "Of packets received, added up"),
        ("memhierarchy_l2", "CacheHits", "accesses", "Requests that hit"),
        ("memhierarchy_l2", "CacheMisses", "accesses", "Requests that missed"),
        ("memhierarchy_l2", "TotalEventsReceived", "events", "Requests and responses received"),
        ("memhierarchy_l2", "TotalEventsReplayed", "events", "Those blocked at first"),
        ("memhierarchy_dram", "row_already_open", "lines", "Accesses to the open row"),
        ("memhierarchy_dram", "no_row_open", "lines", "Accesses to a bank with no open row"),
        ("memhierarchy_dram", "wrong_row_open", "lines", "Accesses that had to close another row"),
    ]
]

"""Table 7.1 of the Valinor thesis: a small core on an FPGA, with the programmable engine.

Its core is out of order and ours is not, and our instruction TLB is fully associative. The table
gives no clock and no L2, so those are assumptions: a usual clock for a soft core, and 512 KiB.
"""

SETTINGS: dict[str, object] = {
    "node.clock": "100MHz",
    "memory.size": "1GiB",
    "l1i.size": "2KiB",
    "l1i.ways": 4,
    "l1d.size": "2KiB",
    "l1d.ways": 4,
    "l1d.latency": 3,
    "l2.size": "512KiB",
    "mmu.itlb.entries": 32,
    "mmu.dtlb.entries": 8,
    "mmu.l2tlb.entries": 512,
    "mmu.l2tlb.ways": 1,
    "mmu.l2tlb.latency": 2,
    "mmu.walk_cache.entries": 8,
    "alloc.mode": "engine",
    "alloc.library": "ultrafast",
    "alloc.pool": "16MiB",
    "alloc.zeroing": "install",
}

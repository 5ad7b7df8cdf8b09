"""The AraOS paper's FPGA system: CVA6 and a 2-lane Ara2 in Cheshire, at 50 MHz under Linux.

What the paper leaves out is read from the RTL of CVA6, Ara and Cheshire; docs/araos.md says how.
"""

SETTINGS: dict[str, object] = {
    # From the paper.
    "node.clock": "50MHz",
    "vector.vlen": 2048,
    "vector.lanes": 2,
    "vector.invalidation": "set",
    "l1d.size": "8KiB",
    "l1d.ways": 4,
    "l1d.write": "through",
    "l2.size": "1MiB",
    "mmu.replacement": "plru",
    "os.tick": "10ms",
    "os.cost.tick": 20_000,
    "os.cost.switch": 1_000,
    # From the RTL.
    "memory.line": "32B",
    "l1i.size": "4KiB",
    "l1i.ways": 4,
    "l1i.line": "half",
    "l1.replacement": "random",
    "l1.miss_latency": 6,
    "l1d.miss_slots": 1,
    "core.blocking_loads": "on",
    "core.writes_await_commit": "on",
    "l2.latency": 14,
    "dram.bandwidth": "400MB/s",
    "mmu.itlb.entries": 16,
    "mmu.dtlb.entries": 16,
    # One tick, the shortest slice that a 100 Hz kernel enforces.
    "os.time_slice": "10ms",
}

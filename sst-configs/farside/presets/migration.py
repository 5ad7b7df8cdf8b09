"""The migration paper's system: a scalar core under Linux, and an accelerator core with vectors.

The paper ran on Spike, which has no clock, caches or lanes, so those are the default machine's.
Both cores keep xBGAS, which the bundled workloads need. The tick is that of the kernel whose paths
were measured: 250 a second, each of 5,644 instructions.
"""

SETTINGS: dict[str, object] = {
    "core.isa": "rv64gc_xbgas",
    "migration.isa": "rv64gcv_xbgas",
    "migration.mode": "fast",
    "os.tick": "4ms",
    "os.cost.tick": 5644,
}

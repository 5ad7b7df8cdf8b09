"""Section 7.1 of the RAB paper: a Zynq's caches and DDR3, at the clocks that its FPGA stands for.

Its host is a dual-core Cortex-A9 and ours is one RISC-V core. The DRAM's timings and its 32-bit bus
are assumptions: the timings are those of 4 Gb x8 DDR3-1066 at 7-7-7. Rows keep the default 8 KiB,
though four such chips would have 4 KiB.
"""

SETTINGS: dict[str, object] = {
    "node.clock": "2133MHz",
    "node.accelerator": "on",
    "memory.size": "1GiB",
    "l1i.size": "32KiB",
    "l1d.size": "32KiB",
    "l2.size": "512KiB",
    "dram.clock": "533MHz",
    "dram.cas": 7,
    "dram.rcd": 7,
    "dram.rp": 7,
    "dram.cwl": 6,
    "dram.ras": 20,
    "dram.rtp": 4,
    "dram.wr": 8,
    "dram.ccd_l": 4,
    "dram.rrd_l": 4,
    "dram.faw": 20,
    "dram.wtr_l": 4,
    "dram.rfc": "260ns",
    "dram.banks": 8,
    "dram.bank_groups": 1,
    "dram.bandwidth": "4.264GB/s",
}

"""Every timing parameter changes how many cycles some program takes."""

import functools
from typing import NamedTuple

import pytest

import farside
from farside import catalogue
from support import EVERY_CASE


class Scene(NamedTuple):
    """A part of tests/guests/timing.c or a bundled workload, its machine, and changes to that."""

    command: str
    settings: dict
    changes: dict


ENGINE = {"alloc.mode": "engine", "alloc.pool": "1MiB"}
ACCELERATOR = {"node.accelerator": "on", "rab.slices": 8}
SMALL_L2 = {"l2.size": "32KiB"}
MIGRATING = {"core.isa": "rv64gc_xbgas", "migration.mode": "fast"}
SCENES = {
    "core": Scene(
        "timing core",
        {},
        {
            "core.branch.counters": 1,
            "core.branch.penalty": 6,
            "core.branch.returns": 16,
            "core.branch.targets": 1,
            "core.latency.divide": 40,
            "core.latency.float": 9,
            "core.latency.float_divide": 90,
            "core.latency.multiply": 9,
            "core.timing": "none",
            "core.writes_await_commit": "on",
            "l1i.line": "half",
            "l1i.size": "1KiB",
            "l1i.ways": 1,
            "mmu.itlb.entries": 1,
            "node.clock": "1GHz",
            "os.cost.syscall": 300,
            "os.profile": "none",
            "os.tick": "25us",
        },
    ),
    "ticks": Scene("timing core", {"os.tick": "25us"}, {"os.cost.tick": 100}),
    "caches": Scene(
        "timing memory",
        {},
        {
            "alloc.mode": "engine",
            "core.blocking_loads": "on",
            "l1.miss_latency": 1,
            "l1.replacement": "random",
            "l1d.latency": 4,
            "l1d.miss_slots": 1,
            "l1d.size": "1KiB",
            "l1d.store_buffer": 1,
            "l1d.ways": 1,
            "l1d.write": "through",
            "mmu.dtlb.entries": 64,
            "mmu.l2tlb.entries": 64,
            "mmu.walk_cache.entries": 4,
            "os.cost.mmap": 100,
            "os.cost.munmap": 100,
            "os.cost.munmap_page": 100,
            "os.cost.read_fault": 100,
            "os.cost.write_fault": 100,
            "os.fragmentation": 100,
            "os.paging": "eager",
        },
    ),
    "full_tlb": Scene("timing memory", {"mmu.dtlb.entries": 48}, {"mmu.replacement": "plru"}),
    "second_tlb": Scene(
        "timing memory", {"mmu.l2tlb.entries": 32}, {"mmu.l2tlb.latency": 9, "mmu.l2tlb.ways": 1}
    ),
    "memory": Scene(
        "timing memory",
        SMALL_L2,
        {
            "dram.bandwidth": "8GB/s",
            "dram.banks": 1,
            "dram.cas": 30,
            "dram.clock": "600MHz",
            "dram.rcd": 30,
            "dram.row": "1KiB",
            "dram.rp": 30,
            "l2.latency": 30,
            "l2.size": "256KiB",
            "l2.ways": 1,
            "memory.line": "128B",
        },
    ),
    "dram": Scene(
        "past_the_caches reads 1 4",
        SMALL_L2 | {"node.cores": 4},
        {
            "core.fast_forward": "on",
            "dram.bank_groups": 1,
            "dram.ccd_l": 12,
            "dram.channels": 2,
            "dram.cwl": 1,
            "dram.faw": 60,
            "dram.ranks": 2,
            "dram.ras": 80,
            "dram.read_queue": 1,
            "dram.refi": "0ns",
            "dram.rfc": "1us",
            "dram.rrd_l": 20,
            "dram.rrd_s": 12,
            "dram.rtp": 30,
            "dram.wr": 90,
            "dram.write_queue": 1,
            "dram.wtr_l": 90,
            "dram.wtr_s": 90,
        },
    ),
    "huge": Scene("timing huge", {}, {"os.huge_pages": "always"}),
    "threads": Scene(
        "timing threads",
        {},
        {
            "node.cores": 2,
            "os.cost.futex": 100,
            "os.cost.signal": 1000,
            "os.cost.switch": 100,
            "os.time_slice": "2us",
        },
    ),
    "engine": Scene(
        "timing memory",
        ENGINE,
        {
            "alloc.cache": "128B",
            "alloc.filter.entries": 0,
            "alloc.latency": 9,
            "alloc.library": "integrity",
            "alloc.pool": "64KiB",
            "alloc.start": "call",
            "alloc.zeroing": "install",
        },
    ),
    "circuit": Scene("timing memory", ENGINE | {"alloc.mode": "fixed"}, {"alloc.set_cache": 1}),
    "library": Scene(
        "timing memory", ENGINE | {"alloc.library": "runahead"}, {"alloc.parameters": "depth=1"}
    ),
    "vectors": Scene(
        "timing vectors",
        {"vector.vlen": 256},
        {
            "vector.bursts": 1,
            "vector.bus_per_lane": "1B",
            "vector.dispatch_queue": 1,
            "vector.invalidation": "set",
            "vector.lanes": 1,
            "vector.latency.float": 90,
            "vector.latency.flush": 90,
            "vector.latency.translation": 9,
            "vector.mmu": "private",
            "vector.queue": 1,
            "vector.vlen": 128,
            "vector.window": 1,
        },
    ),
    "vector_tlb": Scene("timing vectors", {"vector.mmu": "private"}, {"mmu.vector_tlb.entries": 1}),
    "scratchpad": Scene("hough 2 8 16", ACCELERATOR, {"accelerator.banks": 1}),
    "accelerator": Scene(
        "timing offload",
        ACCELERATOR,
        {
            "accelerator.bus": "1B",
            "accelerator.clock": "250MHz",
            "accelerator.dma.burst": "8B",
            "accelerator.dma.outstanding": 1,
            "accelerator.harts": 32,
            "rab.handler": "host",
            "rab.invalidation": 9000,
            "rab.path": "direct",
            "rab.port_latency": 40,
            "rab.register_latency": 16,
            "rab.replacement": "lru",
            "rab.slices": 32,
        },
    ),
    "driver": Scene(
        "timing offload",
        ACCELERATOR | {"rab.handler": "host"},
        {
            f"rab.host.{step}": 0
            for step in ("configure", "interrupt", "read", "schedule", "wake", "walk")
        },
    ),
    "migration": Scene(
        "round-trip trap 1",
        MIGRATING,
        {
            "core.isa": "rv64gcv_xbgas",
            "migration.isa": "rv64gcv",
            "os.cost.illegal": 100,
            "os.cost.sleep": 90_000,
            "os.cost.wake": 100,
            **{f"os.cost.firmware_{step}": 0 for step in ("accept", "receive", "release", "send")},
        },
    ),
    "affinity": Scene(
        "round-trip pin 1",
        MIGRATING | {"migration.mode": "affinity"},
        {
            "migration.mode": "fast",
            **{f"os.cost.affinity{path}": 90_000 for path in ("", "_arrive", "_idle", "_leave")},
        },
    ),
    "sharing": Scene(
        "dgemm trap 32 0 1 3",
        MIGRATING | {"migration.cores": 2},
        {
            "migration.cores": 1,
            "migration.fifo": 1,
            "migration.policy": "by_home",
            "migration.time_slice": "1us",
        },
    ),
    "remote": Scene(
        "gups 10 64",
        {"nodes": 4},
        {
            "mmu.nic_tlb.entries": 1,
            "nic.header": "32B",
            "nic.latency": 100,
            "nic.queue": 1,
            "nic.window": 1,
            "nlb.entries": 1,
            "nlb.latency": 9,
            "nodes": 2,
            "shmem.namespaces": 0,
            "shmem.transport": "rdma",
        },
    ),
    "work_queue": Scene("gups 10 64", {"nodes": 2, "shmem.transport": "rdma"}, {"rdma.queue": 4}),
    "network": Scene(
        "incast 2 32768",
        {"nodes": 4, "network.link_latency": "500ns", **SMALL_L2},
        {
            "network.bandwidth": "1GB/s",
            "network.buffer": "4352B",
            "network.flit": "64B",
            "network.link_latency": "20ns",
            "network.router_latency": "20ns",
            "network.shape": "4x1",
            "network.topology": "fattree",
        },
    ),
    "collectives": Scene(
        "collectives 4 1",
        {"nodes": 4},
        {
            "shmem.barrier": "linear",
            "shmem.broadcast": "scatter_ring",
            "shmem.collect": "ring",
            "shmem.element_limit": "64B",
            "shmem.reduce": "tree",
        },
    ),
}
CASES = [(scene, key) for scene in SCENES for key in SCENES[scene].changes]
# SST's own models are given these, so each must change a run there too.
FOR_SST = [case for case in CASES if case[0] in ("memory", "dram", "network")]

NOT_TIMING = {
    "what runs": "program args env stdin seed alloc.image xbgas.dialect",
    "room and limits": "memory.size os.stack xbgas.heap accelerator.scratchpad node.accelerator "
    "limit.cycles alloc.limit os.output_limit",
    "what is written": "out chosen os.writable trace.from trace.instructions trace.limit "
    "trace.nodes trace.timeline trace.until",
    "compared in tests/network/test_fidelity.py": "memory.model network.model",
    "shown not to matter in tests/timing/test_run_ahead.py": "node.quantum node.core_quantum",
}


@pytest.fixture(scope="module")
def cycles(guest, tmp_path_factory):
    @functools.cache
    def measure(engine, name, key=None):
        command, settings, changes = SCENES[name]
        program, *args = command.split()
        cluster = farside.Cluster(settings=settings | ({key: changes[key]} if key else {}))
        program = guest(f"{program}.c") if program in ("timing", "past_the_caches") else program
        result = cluster.run(program, args, engine=engine, out=tmp_path_factory.mktemp(name))
        assert result.ok, result.message
        return result.cycles

    return measure


def test_every_parameter_has_a_case_or_is_not_about_time():
    accounted_for = [key for _, key in CASES] + " ".join(NOT_TIMING.values()).split()
    assert sorted(accounted_for) == sorted(catalogue.parameters())


@pytest.mark.parametrize(("scene", "key"), CASES)
def test_a_parameter_changes_the_cycles(cycles, scene, key):
    assert cycles("embedded", scene, key) != cycles("embedded", scene)


@pytest.mark.sst
@pytest.mark.parametrize(("scene", "key"), FOR_SST if EVERY_CASE else FOR_SST[:1])
def test_a_parameter_reaches_merlin_or_memhierarchy(cycles, scene, key):
    assert cycles("sst", scene, key) != cycles("sst", scene)

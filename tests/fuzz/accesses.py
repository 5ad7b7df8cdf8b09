"""Random mixes of local, remote, vector and atomic accesses and of changes to mappings, with what
a plain model of memory says that each returns. tests/guests/accesses.c carries them out.

A node's memory is a row of regions. Between two barriers one node works on each region, so the
outcome does not depend on timing, though a node changes its mappings while others reach into it.
"""

import enum
import struct
from typing import NamedTuple

PAGE = 4096
BASE = 0x8_0000_0000  # A multiple of 2 MiB, so that the regions may start in a huge page.
REGIONS, REGION = 4, 8 * PAGE
COUNTER = BASE + REGIONS * REGION  # Every node adds to every node's, at any time.
NONE, READ, WRITE = 0, 1, 3
FAULTED = 0xFA17
MASK = 2**64 - 1

Kind = enum.IntEnum(
    "Kind",
    "BARRIER MAP UNMAP PROTECT DISCARD MOVE LOAD STORE ADD SWAP_IF VECTOR_LOAD VECTOR_STORE "
    "STRIDED_LOAD SCATTER OFFLOAD FAR_LOAD FAR_STORE FAR_ADD FAR_SWAP_IF BULK_LOAD BULK_STORE "
    "COUNT FAR_COUNT",
    start=0,
)
CHANGES = [kind for kind in Kind if Kind.MAP <= kind <= Kind.MOVE]
LOCAL = [kind for kind in Kind if Kind.LOAD <= kind < Kind.OFFLOAD]
FAR = [kind for kind in Kind if Kind.FAR_LOAD <= kind <= Kind.BULK_STORE]

# Each list holds values that go with any of the others.
MACHINES = {
    "alloc.mode": ["os", "os", "software", "fixed", "engine"],
    "alloc.pool": ["64KiB", "1MiB"],
    "alloc.zeroing": ["fault", "background", "install"],
    "core.blocking_loads": ["off", "on"],
    "core.writes_await_commit": ["off", "on"],
    "l1i.line": ["whole", "half"],
    "core.timing": ["inorder", "inorder", "inorder", "none"],
    "l1d.miss_slots": [1, 8],
    "l1d.size": ["1KiB", "16KiB"],
    "l1d.write": ["back", "through"],
    "l2.size": ["8KiB", "256KiB"],
    "memory.line": ["16B", "64B", "128B"],
    "mmu.dtlb.entries": [1, 4, 32],
    "mmu.l2tlb.entries": [0, 16],
    "mmu.nic_tlb.entries": [1, 64],
    "mmu.walk_cache.entries": [0, 2],
    "network.topology": ["mesh", "torus", "fattree", "dragonfly"],
    "nic.latency": [1, 64, 500],
    "nic.queue": [1, 64],
    "nic.window": [1, 64],
    "nlb.entries": [1, 512],
    "node.accelerator": ["off", "on"],
    "node.cores": [1, 2],
    "os.huge_pages": ["never", "never", "always"],
    "os.tick": ["0s", "50us"],
    "rab.handler": ["accelerator", "host", "ideal"],
    "shmem.transport": ["xbgas", "rdma"],
    "vector.lanes": [1, 4],
    "vector.mmu": ["shared", "private"],
    "vector.vlen": [128, 1024],
}


# A thread must move to another core for its vector instructions, and home for each call or fault.
MIGRATING = {"core.isa": "rv64gc_xbgas", "migration.mode": "fast", "migration.time_slice": "2us"}


def machine(random):
    chosen = {key: random.choice(values) for key, values in MACHINES.items()}
    if random.random() < 0.3:
        chosen |= MIGRATING | {"migration.fifo": random.choice([1, 5])}
    return chosen


class Step(NamedTuple):
    node: int
    kind: Kind
    space: int = 0
    at: int = 0
    size: int = 0
    value: int = 0


def pattern(value, size):
    words = ((value * (index + 1) & MASK).to_bytes(8, "little") for index in range(size // 8 + 1))
    return b"".join(words)[:size]


def checksum(data):
    words = struct.iter_unpack("<Q", data + bytes(-len(data) % 8))
    return sum(word * (2 * index + 1) for index, (word,) in enumerate(words)) & MASK


class Memory:
    """One node's. A page that is not in `pages` is unmapped."""

    def __init__(self):
        self.bytes = bytearray(COUNTER + PAGE - BASE)
        self.pages = {}

    def rights(self, at, size):
        return [self.pages.get(page) for page in range(at // PAGE, (at + size - 1) // PAGE + 1)]

    def allows(self, at, size, wanted):
        return all(has is not None and has >= wanted for has in self.rights(at, size))

    def set_rights(self, at, size, rights):
        self.pages.update(dict.fromkeys(range(at // PAGE, (at + size) // PAGE), rights))

    def read(self, at, size):
        return bytes(self.bytes[at - BASE : at - BASE + size])

    def write(self, at, data):
        self.bytes[at - BASE : at - BASE + len(data)] = data

    def number(self, at, size=8):
        return int.from_bytes(self.read(at, size), "little")

    def add(self, at, value):
        old = self.number(at)
        self.write(at, pattern(old + value, 8))
        return old


class Script:
    """`steps`, and in `expected` the result of each."""

    def __init__(self, random, nodes, phases, offloads):
        self.random = random
        self.memories = [Memory() for _ in range(nodes)]
        self.steps, self.expected = [], []
        self.local = LOCAL + [Kind.OFFLOAD] * offloads
        for node, memory in enumerate(self.memories):
            memory.set_rights(BASE, len(memory.bytes), WRITE)
            self.note(Step(node, Kind.MAP, 0, BASE, 2 << 20, WRITE))
        for _ in range(phases):
            self.barrier()
            self.phase()
        self.barrier()
        for node, memory in enumerate(self.memories):
            for at in range(BASE, COUNTER + PAGE, PAGE):
                if memory.allows(at, PAGE, READ):
                    step = Step(node, Kind.VECTOR_LOAD, 0, at, PAGE)
                    self.note(step, checksum(memory.read(at, PAGE)))

    def note(self, step, result=0):
        self.steps.append(step)
        self.expected.append(result)

    def barrier(self):
        for node in range(len(self.memories)):
            self.note(Step(node, Kind.BARRIER))

    def phase(self):
        random, nodes = self.random, range(len(self.memories))
        shares = [
            (random.choice([home, random.choice(nodes)]), home, BASE + region * REGION)
            for home in nodes
            for region in range(REGIONS)
        ]
        for node, home, start in random.choices(shares, k=8 * len(shares)):
            if random.random() < 0.1:
                self.count(node, random.choice(nodes))
            elif node == home and random.random() < 0.2:
                self.change(node, start)
            elif node == home and random.random() < 0.7:
                self.access(node, random.choice(self.local), home, start)
            else:
                self.access(node, random.choice(FAR), home, start)

    def count(self, node, home):
        value = self.random.getrandbits(64)
        self.memories[home].add(COUNTER, value)
        kind, space = (Kind.COUNT, 0) if node == home else (Kind.FAR_COUNT, home + 1)
        self.note(Step(node, kind, space, COUNTER, 0, value))

    def change(self, node, start):
        random, memory = self.random, self.memories[node]
        kind, size = random.choice([Kind.MAP, *CHANGES]), PAGE * random.randint(1, 3)
        at, to = (random.randrange(start, start + REGION - size + 1, PAGE) for _ in range(2))
        value = random.choice([NONE, READ, WRITE, WRITE, WRITE, WRITE])
        rights = set(memory.rights(at, size))
        if kind > Kind.UNMAP and None in rights:
            return
        if kind == Kind.MOVE:
            if len(rights) > 1 or abs(at - to) < size:
                return
            memory.write(to, memory.read(at, size))
            memory.set_rights(to, size, *rights)
            value = to
        if kind != Kind.PROTECT:
            memory.write(at, bytes(size))
        if kind != Kind.DISCARD:
            memory.set_rights(at, size, None if kind in (Kind.UNMAP, Kind.MOVE) else value)
        self.note(Step(node, kind, 0, at, size, value))

    def access(self, node, kind, home, start):
        random, memory = self.random, self.memories[home]
        name = kind.name.removeprefix("FAR_")
        value = random.getrandbits(64)
        size = extent = random.choice([1, 2, 4, 8]) if name in ("LOAD", "STORE") else 8
        if name.startswith(("VECTOR", "BULK")):
            size = extent = random.randint(1, random.choice([40, 300, 300, 2 * PAGE]))
        elif name in ("STRIDED_LOAD", "SCATTER"):
            size = random.choice([0, 8, 13, 520, PAGE // 2])
            extent = 7 * size + 8
        # Near the edge of a page, so that accesses meet each other and often span two.
        at = start + PAGE * random.randrange(8) + random.randint(-24, 24)
        at = min(max(at, start), start + REGION - extent)
        if name in ("ADD", "SWAP_IF", "OFFLOAD"):
            at -= at % 8
        if name == "SWAP_IF":
            size = random.choice([memory.number(at), value])
        space = 0 if kind not in FAR or (node == home and random.random() < 0.5) else home + 1
        step = Step(node, kind, space, at, size, value)
        if memory.allows(at, extent, READ if "LOAD" in name.split("_") else WRITE):
            self.note(step, self.apply(name, step, memory))
        elif (
            name in ("LOAD", "STORE", "ADD") and space == 0 and len(memory.rights(at, extent)) == 1
        ):
            self.note(step, FAULTED)

    @staticmethod
    def apply(name, step, memory):
        _, _, _, at, size, value = step
        match name:
            case "LOAD":
                return memory.number(at, size)
            case "VECTOR_LOAD" | "BULK_LOAD":
                return checksum(memory.read(at, size))
            case "STRIDED_LOAD":
                return checksum(b"".join(memory.read(at + n * size, 8) for n in range(8)))
            case "ADD":
                return memory.add(at, value)
            case "SWAP_IF":
                return memory.add(at, value - size if memory.number(at) == size else 0)
            case "OFFLOAD":
                memory.add(at, value)
            case "SCATTER":
                for n in range(8):
                    memory.write(at + n * size, pattern(value, 8 * (value >> n & 1)))
            case _:
                memory.write(at, pattern(value, size))
        return 0

    def packed(self):
        return b"".join(struct.pack("<6Q", *step) for step in self.steps)

    def check(self, folder):
        """Compares the output in a result folder with the model's."""
        outputs = [
            struct.iter_unpack("<Q", (folder / "stdout" / f"{node}.txt").read_bytes())
            for node in range(len(self.memories))
        ]
        for number, (step, expected) in enumerate(zip(self.steps, self.expected, strict=True)):
            (found,) = next(outputs[step.node])
            assert found == expected, f"step {number}, {step}, gave {found:#x}, not {expected:#x}"

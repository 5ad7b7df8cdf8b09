"""Seeded random instruction sequences leave the same registers and memory as on stock Spike."""

import random
import subprocess
from pathlib import Path

import pytest

from support import SPIKE

SEEDS, LENGTH, SCRATCH = 24, 500, 8192
# x31 points at the middle of two pages of scratch memory, x30 is an address and x29 counts loops.
FREE = range(29)
REGISTER = """add sub sll slt sltu xor srl sra or and addw subw sllw srlw sraw mul mulh mulhsu mulhu
    div divu rem remu mulw divw divuw remw remuw"""
ATOMIC = "swap add and or xor min max minu maxu"
VECTOR = "vadd vsub vmul vxor vmin vmaxu vsll vdiv vsadd vaadd"


class Sequence:
    def __init__(self, seed):
        self.random = random.Random(seed)

    def pick(self, words):
        return self.random.choice(words.split())

    def x(self):
        return f"x{self.random.choice(FREE)}"

    def f(self, count=1):
        return ", ".join(f"f{self.random.randrange(32)}" for _ in range(count))

    def v(self, count=1):
        return ", ".join(f"v{self.random.randrange(1, 32)}" for _ in range(count))

    def offset(self):
        """Often across a line or the page boundary."""
        return self.random.choice(
            [self.random.randrange(-8, 8), self.random.randrange(-2048, 1900)]
        )

    def integer(self):
        x, pick = self.x, self.pick
        same = x()
        return self.random.choice(
            [
                f"{pick(REGISTER)} {x()}, {x()}, {x()}",
                f"{pick(REGISTER)} {same}, {same}, {x()}",
                f"{pick('addi addiw xori ori andi slti sltiu')} {x()}, {x()}, {self.offset()}",
                f"{pick('slli srli srai slliw sraiw')} {same}, {same}, {self.random.randrange(32)}",
                f"{pick('lui auipc')} {x()}, {self.random.randrange(1 << 20)}",
            ]
        )

    def memory(self):
        x, pick, width = self.x, self.pick, self.pick("w d")
        aligned = f"addi x30, x31, {self.offset() & ~7}"
        return self.random.choice(
            [
                f"{pick('lb lbu lh lhu lw lwu ld sb sh sw sd')} {x()}, {self.offset()}(x31)",
                f"{pick('ld sd')} {x()}, {self.offset() & ~7}(x31)",
                f"{pick('flw fld fsw fsd')} {self.f()}, {self.offset()}(x31)",
                f"{aligned}; amo{pick(ATOMIC)}.{width}{pick('.aq .rl .aqrl')} {x()}, {x()}, (x30)",
                f"{aligned}; 3: lr.{width} {x()}, (x30); sc.{width} x1, {x()}, (x30); bnez x1, 3b",
            ]
        )

    def floating(self):
        x, f, pick, size = self.x, self.f, self.pick, self.pick("s d d")
        return self.random.choice(
            [
                f"{pick('fadd fsub fmul fdiv fmin fmax fsgnjx')}.{size} {f(3)}",
                f"{pick('fmadd fnmsub')}.{size} {f(4)}",
                f"{pick('fsqrt.d fsqrt.s fcvt.s.d fcvt.d.s')} {f(2)}",
                f"fcvt.{size}.{pick('l lu w')} {f()}, {x()}",
                f"{pick('fcvt.l fcvt.wu fclass')}.{size} {x()}, {f()}",
                f"{pick('feq flt fle')}.{size} {x()}, {f(2)}",
                f"fsrmi {x()}, {self.random.randrange(5)}; fsflags {x()}, x0",
            ]
        )

    def vector(self):
        v, pick, width = self.v, self.pick, self.pick("8 16 32 64")
        mask = self.random.choice(["", ", v0.t"])
        choices = [
            f"{pick(VECTOR)}.vv {v(3)}{mask}",
            f"{pick(VECTOR)}.vx {v(2)}, {self.x()}{mask}",
            f"vredsum.vs {v(3)}; vmv.x.s {self.x()}, {v()}",
            f"addi x30, x31, {self.offset()}; v{pick('l s')}e{width}.v {v()}, (x30){mask}",
            *([f"{pick('vfadd vfmul vfmacc')}.vv {v(3)}"] if int(width) >= 32 else []),
        ]
        length = self.random.randrange(20)
        return f"vsetivli {self.x()}, {length}, e{width}, m1, tu, mu; {self.random.choice(choices)}"

    def plain(self, count):
        kinds = [self.integer, self.memory, self.floating, self.vector]
        return "\n".join(kind() for kind in self.random.choices(kinds, [5, 4, 2, 1], k=count))

    def body(self):
        """Loops of four rounds, so that code runs both cold and warm, with branches inside."""
        for _ in range(LENGTH // 25):
            branch = f"{self.pick('beq bne blt bge bltu bgeu')} {self.x()}, {self.x()}, 2f"
            yield f"li x29, 4\n1: {self.plain(12)}\n{branch}\n{self.plain(5)}\n2: {self.plain(8)}"
            yield "addi x29, x29, -1; bnez x29, 1b"


def source():
    # Spike starts in machine mode with a1 at its device tree, and Linux starts with it zero.
    text = [".globl _start, tohost, fromhost, begin_signature, end_signature"]
    text += [
        "_start: la t0, on_spike; sd a1, (t0); beqz a1, 1f; li t0, 0x2200; csrs mstatus, t0; 1:"
    ]
    data = [".data; .balign 4096; begin_signature:"]
    for seed in range(SEEDS):
        sequence = Sequence(seed)
        words = (sequence.random.getrandbits(64) for _ in range(SCRATCH // 8))
        data += [f"scratch{seed}: .quad {', '.join(map(str, words))}"]
        text += [f"la x31, scratch{seed} + 4096"]
        text += [f"vl8re8.v v{index}, (x31)" for index in range(0, 32, 8)]
        text += [f"fld f{index}, {-8 * index}(x31)" for index in range(32)]
        text += [f"ld x{index}, {8 * index}(x31)" for index in FREE]
        text += [*sequence.body(), f"la x31, scratch{seed}"]
        text += [f"sd x{index}, {8 * index}(x31)" for index in FREE]
        text += [f"fsd f{index}, {256 + 8 * index}(x31)" for index in range(32)]
        text += ["frcsr x1; sd x1, 248(x31); addi x31, x31, 512"]
        text += [f"vs8r.v v{index}, (x31); addi x31, x31, 128" for index in range(0, 32, 8)]
    text += ["ld t0, on_spike; beqz t0, 2f; la t0, tohost; li t1, 1; sd t1, (t0); 1: j 1b"]
    text += [f"2: li a0, 1; la a1, begin_signature; li a2, {SEEDS * SCRATCH}; li a7, 64; ecall"]
    text += ["li a0, 0; li a7, 94; ecall"]
    data += ["end_signature: tohost: .quad 0; fromhost: .quad 0; on_spike: .quad 0"]
    return "\n".join([*text, *data, ""])


@pytest.fixture(scope="session")
def reference(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sequences")
    (folder / "random.s").write_text(source())
    link = ["-nostdlib", "-static", "-mno-relax", "-Wl,--no-relax,-Ttext-segment=0x80000000"]
    build = [
        "riscv64-linux-gnu-gcc",
        "-march=rv64gcv",
        "-fno-pic",
        *link,
        "random.s",
        "-o",
        "random",
    ]
    subprocess.run(build, cwd=folder, check=True)
    spike = [SPIKE, "--isa=rv64gcv_zicclsm", "+signature=left", "+signature-granularity=1"]
    subprocess.run([*spike, "random"], cwd=folder, check=True, timeout=120)
    return folder / "random", bytes.fromhex((folder / "left").read_text())


CRAMPED = {"mmu.dtlb.entries": 1, "mmu.itlb.entries": 1, "l1d.size": "1KiB", "node.quantum": 1}


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"core.timing": "none"},
        CRAMPED,
        pytest.param({"memory.model": "memhierarchy", "l2.size": "64KiB"}, marks=pytest.mark.sst),
    ],
    ids=["inorder", "none", "cramped", "memhierarchy"],
)
def test_registers_and_memory_match(run, reference, settings):
    program, expected = reference
    left = Path(run(program, settings=settings).path, "stdout", "0.txt").read_bytes()
    assert len(left) == len(expected) == SEEDS * SCRATCH
    parts = [slice(seed * SCRATCH, (seed + 1) * SCRATCH) for seed in range(SEEDS)]
    assert [seed for seed, part in enumerate(parts) if left[part] != expected[part]] == []

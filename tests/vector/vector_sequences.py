"""Seeded random RVV programs, in assembly. Each leaves a hash of its registers and memory."""

import random

ARENA = 256 << 10  # Untouched pages at first, so that many accesses fault part-way.
REACH = 16 << 10  # How far from its base an access may go.

# d, a and b are groups, D and A are twice as wide, and m is a mask.
INTEGER = """vadd.vv d,a,b; vsub.vx d,a,x; vxor.vi d,a,i; vmaxu.vv d,a,b; vsra.vv d,a,b;
vsaddu.vv d,a,b; vaadd.vx d,a,x; vsmul.vv d,a,b; vmul.vv d,a,b; vmulh.vx d,a,x; vmacc.vv d,a,b;
vdivu.vv d,a,b; vrem.vx d,a,x; vredsum.vs d,a,b; vredmax.vs d,a,b; vslideup.vi d,a,i;
vslidedown.vx d,a,n; vslide1up.vx d,a,x; vslide1down.vx d,a,x; vrgather.vv d,a,b;
vrgather.vi d,a,i; viota.m d,a; vid.v d; vmslt.vv m,a,b; vmsne.vx m,a,x; vmsbf.m d,a; vcpop.m r,a;
vfirst.m r,a"""
UNMASKED = """vmerge.vvm d,a,b,v0; vadc.vxm d,a,x,v0; vmadc.vv m,a,b; vmxor.mm m,a,b; vmv.v.x d,x;
vcompress.vm d,a,b; vmv.x.s r,a; vmv.s.x d,x; vmv1r.v d,a"""
WIDENING = """vwadd.vv D,a,b; vwsubu.wx D,A,x; vwmacc.vv D,a,b; vnsrl.wi d,A,i; vnclip.wv d,A,b;
vwredsum.vs d,a,b"""
FLOATING = """vfadd.vv d,a,b; vfmul.vf d,a,f; vfmacc.vv d,a,b; vfdiv.vv d,a,b; vfsqrt.v d,a;
vfmin.vv d,a,b; vfcvt.f.x.v d,a; vfcvt.x.f.v d,a; vmflt.vv m,a,b; vfredosum.vs d,a,b;
vfredusum.vs d,a,b; vfslide1up.vf d,a,f; vfrec7.v d,a"""
ACCESSES = (
    """vleW.v d,p; vseW.v a,p; vlseW.v d,p,s; vsseW.v a,p,s; vluxeiW.v d,p,j; vsoxeiW.v a,p,j"""
)
SEGMENTS = "vlseg2eW.v D,p; vsseg2eW.v A,p; vlsseg2eW.v D,p,s; vloxseg2eiW.v D,p,j"
WHOLE = "vl1reW.v d,p; vs1r.v a,p; vlm.v m,p; vsm.v a,p"

FRAME = f"""
        .option arch, +v
        .data
        .balign 16
        .globl begin_signature, end_signature
begin_signature: .dword 0, 0
end_signature:
        .bss
        .balign 4096
dump:   .zero 16384
arena:  .zero {ARENA + 2 * REACH}

        .text
// Mixes the words from a2 to a3 into the hash in a0.
mix:    ld t0, (a2)
        xor a0, a0, t0
        mul a0, a0, a7
        srli t0, a0, 29
        xor a0, a0, t0
        addi a2, a2, 8
        bltu a2, a3, mix
        ret

// Mixes in every register.
fold:   la a2, dump
        mv a3, a2
        csrr t0, vlenb
        slli t0, t0, 3
        .irp group, 0, 8, 16, 24
        vs8r.v v\\group, (a3)
        add a3, a3, t0
        .endr
        j mix

        .globl bench
bench:  mv a6, ra
        li a0, 1
        li a7, 0x9e3779b97f4a7c15
        vsetvli t0, zero, e64, m8, tu, mu
        .irp group, 0, 8, 16, 24
        vid.v v\\group
        vadd.vx v\\group, v\\group, a0
        vmul.vx v\\group, v\\group, a7
        mul a0, a0, a7
        .endr
BODY
        la a2, arena
        li a3, {ARENA + 2 * REACH}
        add a3, a3, a2
        call mix
        sd a0, begin_signature, t0
        li a0, 0
        jr a6
"""


def instruction(rng):
    width = rng.choice([8, 16, 32, 64])
    lmul = rng.choice([1, 1, 2, 4, 8, *([0.5] if width < 64 else [])])
    narrow = lmul < 8
    families = [INTEGER, INTEGER, UNMASKED, ACCESSES, ACCESSES, WHOLE]
    families += (
        [FLOATING] * (width >= 32) + [SEGMENTS] * narrow + [WIDENING] * (narrow and width < 64)
    )
    family = rng.choice(families)
    name, operands = rng.choice(family.split(";")).split()

    step = min(int(2 * max(lmul, 1)), 8)
    d, a, b = (f"v{number}" for number in rng.sample(range(step, 32, step), 3))
    masked = family not in (UNMASKED, WHOLE) and rng.random() < 0.3
    names = {"d": d, "D": d, "a": a, "A": a, "b": b, "j": b, "m": rng.choice([d, "v0"])}
    names |= {"x": "a0", "n": "a4", "r": "t1", "f": "fa0", "p": "(a1)", "s": "a5", "v0": "v0"}
    names["i"] = str(rng.randrange(16))
    words = [names[operand] for operand in operands.split(",")] + ["v0.t"] * masked

    length = rng.choice([0, 1, rng.randrange(40), rng.randrange(600), 4096])
    base = REACH + rng.randrange(ARENA) // 4096 * 4096 - rng.choice([1, 8, 24, 64, 2000])
    lines = [f"li t0, {length}", f"vsetvli t1, t0, e{width}, m{'f2' if lmul < 1 else lmul}, tu, mu"]
    lines += [f"la a1, arena + {base}", f"li a4, {rng.randrange(9)}", "fcvt.d.l fa0, a0"]
    lines.append(f"li a5, {rng.randrange(-3, 4) * width // 8}")
    if "j" in operands:
        lines += [f"li t0, {REACH // 2 - 1}", f"vand.vx {b}, {b}, t0"]
    lines += [f"{name.replace('W', str(width))} {', '.join(words)}", "add a0, a0, t1"]
    return lines


def program(seed, instructions):
    rng = random.Random(seed)
    lines = []
    for number in range(instructions):
        lines += instruction(rng)
        if number % 8 == 7:
            lines.append("call fold")
    return FRAME.replace("BODY", "\n".join(lines))

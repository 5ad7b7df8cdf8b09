"""What an executable says that it needs is given, or refused by name."""

import struct
import subprocess
from pathlib import Path

import pytest

import farside
from support import FARSIDE

COMPILERS = {"clang": [FARSIDE, "cc"], "gcc": ["riscv64-linux-gnu-gcc", "-static"]}


def build(text, compiler, *options):
    Path("program.c").write_text(text)
    command = [*COMPILERS[compiler], "-O1", *options, "program.c", "-o", "program"]
    subprocess.run(command, check=True, capture_output=True)
    return Path("program")


@pytest.mark.parametrize("compiler", COMPILERS)
def test_a_program_for_wider_vectors_is_refused(run, compiler):
    program = build("int main(void) { return 0; }", compiler, "-march=rv64gcv_zvl512b")
    subprocess.run(["riscv64-linux-gnu-strip", program], check=True)
    with pytest.raises(farside.InputError, match=r"at least 512 bits .* vector\.vlen is 256"):
        run(program, settings={"vector.vlen": 256})
    for enough in (512, 1024):
        run(program, settings={"vector.vlen": enough})


@pytest.mark.parametrize("length", [0, 9, 2**32 - 1])
def test_damaged_attributes_do_not_stop_a_program(run, length):
    program = build("int main(void) { return 0; }", "gcc")
    elf = bytearray(program.read_bytes())
    struct.pack_into("<I", elf, elf.index(b"riscv\0\1") - 4, length)
    program.write_bytes(elf)
    run(program)


@pytest.mark.parametrize(
    ("march", "instruction", "expected"),
    [
        ("rv64gc_zba", "sh1add a0, a1, a2", "(sh1add a0, a1, a2); it needs Zba, which no core can"),
        ("rv64gc_zbb", "andn a0, a1, a2", "(andn a0, a1, a2); it needs Zbb, "),
        ("rv64gc_zfh", "flh fa0, 0(sp)", "(flh fa0, 0(sp)); it needs Zfhmin or Zfh or "),
        ("rv64gc_zfh", "fadd.h fa0, fa1, fa2", "(fadd.h fa0, fa1, fa2); it needs Zfh, "),
        ("rv64gc", ".2byte 0x8108", "(c.lbu a0, 0(a0)); it needs Zcb, "),
        ("rv64gcv", "vadd.vv v1, v2, v3", "(vadd.vv v1, v2, v3); it needs V, which no core has"),
        ("rv64gc_xtheadba", "th.addsl a0, a1, a2, 3", "; the program was built for xtheadba, "),
        ("rv64gc", "mret", "0x30200073 (mret)\n"),
    ],
)
def test_an_illegal_instruction_is_named_with_its_extension(run, march, instruction, expected):
    program = build(f'int main(void) {{ __asm__("{instruction}"); }}', "gcc", f"-march={march}")
    assert expected in run(program, settings={"core.isa": "rv64gc"}, status="failed").message


# GCC calls a nested function through code that it writes on the stack.
NESTED = """
__attribute__((noipa)) static int call(int (*function)(void)) { return function(); }
int main(int count, char** words) {
  int one(void) { return count; }
  return call(one) - 1;
}
"""


def test_the_stack_is_executable_only_if_the_program_asks(run):
    run(build(NESTED, "gcc"), nodes=2)
    result = run(build(NESTED, "gcc", "-Wl,-z,noexecstack"), status="failed")
    assert "jump to the protected address" in result.message

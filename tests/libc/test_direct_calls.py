"""A direct call is one instruction, as with GCC, and leaves the target buffer to indirect jumps."""

import subprocess


def test_no_call_is_left_as_an_indirect_jump(guest):
    command = ["riscv64-linux-gnu-objdump", "-d", "--no-show-raw-insn", guest("polling.c")]
    listing = subprocess.check_output(command, text=True)
    assert listing.count("\tjal\t") > 100
    assert "\tauipc\tra," not in listing

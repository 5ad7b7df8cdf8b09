"""What `farside cc` links, and what it compiles without a warning."""

import re
import subprocess
from pathlib import Path

import pytest

from farside import paths
from support import ROOT

INCLUDE = ROOT / "workloads" / "include"
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"]

OWN_ROUTINES = """
#include <stddef.h>
int calls[2];
void* malloc(size_t bytes) {
  static _Alignas(16) char pool[4096];
  return pool + 256 * calls[0]++ + 0 * bytes;
}
void free(void* block) { (void)block; }
void* memcpy(void* to, const void* from, size_t bytes) {
  ++calls[1];
  while (bytes-- > 0) ((volatile char*)to)[bytes] = ((const char*)from)[bytes];
  return to;
}
"""
# Only the C library calls them, and only the linker's choice leads to the count.
USES_THEM = """
#include <stdio.h>
#include <string.h>
extern int calls[2] __attribute__((weak));
int main(int argc, char** argv) {
  const char* const copy = strdup(argv[argc - 1]);
  const int allocated = calls[0], copied = calls[1];
  printf("%s %d %d\\n", copy, allocated, copied > 0);
}
"""


@pytest.fixture
def build(cli):
    def compile_or_fail(*words):
        done = cli(*words)
        assert (done.returncode, done.stderr) == (0, "")
        return Path("a.out").absolute()

    return compile_or_fail


@pytest.mark.parametrize("own", ["own.c", "own.o", "libown.a"])
def test_a_programs_own_malloc_and_memcpy_win(build, run, own):
    Path("own.c").write_text(OWN_ROUTINES)
    Path("main.c").write_text(USES_THEM)
    build("cc", "-c", "own.c", "-o", "own.o")
    subprocess.run(["riscv64-linux-gnu-ar", "rcs", "libown.a", "own.o"], check=True)
    assert run(build("cc", "main.c", own), "word").stdout() == "word 1 1\n"


def test_operator_new_uses_this_library(build, run):
    Path("main.cc").write_text("""
        #include <malloc.h>
        #include <cstdint>
        #include <cstdio>
        struct alignas(256) Wide { char byte; };
        int main() {
          std::printf("%zu %d\\n", malloc_usable_size(new char[30]),
                      int(reinterpret_cast<std::uintptr_t>(new Wide) % 256));
        }""")
    assert run(build("c++", "main.cc")).stdout() == "40 0\n"  # A 48-byte chunk, less its size.


def test_the_library_suits_any_march_and_a_position_independent_program():
    command = ["riscv64-linux-gnu-readelf", "-AWr", paths.GUEST / "lib" / "libfarside-c.a"]
    listing = subprocess.check_output(command, text=True)
    named = "_".join(re.findall(r'Tag_RISCV_arch: "rv64(.*)"', listing))
    rv64g = {"i", "m", "a", "f", "d", "zicsr", "zmmul", "zaamo", "zalrsc"}
    assert set(re.sub(r"\d+p\d+", "", named).split("_")) == rv64g
    assert "R_RISCV_PCREL_HI20" in listing
    assert "R_RISCV_HI20" not in listing


def test_a_program_may_do_without_the_c_library(build, run):
    Path("bare.c").write_text('void _start(void) { __asm__("li a0, 0; li a7, 94; ecall"); }')
    assert run(build("cc", "-nostdlib", "bare.c")).exit_codes == [0]


@pytest.mark.parametrize(("driver", "standard"), [("cc", "c99"), ("cc", "c23"), ("c++", "c++11")])
def test_an_empty_main_compiles_strictly(build, driver, standard):
    source = Path("main.c" if driver == "cc" else "main.cc")
    source.write_text("int main(void) { return 0; }\n")
    assert build(driver, f"-std={standard}", *STRICT, "-c", source, "-o", "a.out").is_file()


@pytest.mark.parametrize("standard", ["c99", "c11", "c23", "c++11", "c++23"])
def test_the_public_headers_compile_strictly(build, standard):
    """Through -I they are not system headers, whose warnings would be hidden."""
    # The first is for allocation libraries, which are freestanding C23; the others are parts.
    others = ("farside_alloc.h", "shmem")
    names = [path.relative_to(INCLUDE) for path in sorted(INCLUDE.rglob("*.h"))]
    driver, source = ("c++", Path("all.cc")) if "++" in standard else ("cc", Path("all.c"))
    source.write_text(
        "".join(f"#include <{name}>\n" for name in names if name.parts[0] not in others)
    )
    options = [f"-std={standard}", *STRICT, f"-I{INCLUDE}"]
    assert build(driver, *options, "-c", source, "-o", "a.out").is_file()

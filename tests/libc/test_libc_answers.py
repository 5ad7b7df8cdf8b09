"""The C library answers as glibc does under qemu-user, and its allocator keeps blocks apart."""

import subprocess

import pytest

from support import total

UNTIMED = {"core.timing": "none", "limit.cycles": 2_000_000_000}


@pytest.fixture
def answers(both, run):
    def ours_and_glibcs(*args):
        ours, glibc = both("libc_answers.c")
        expected = subprocess.check_output(["qemu-riscv64", glibc, *args], text=True)
        assert expected
        printed = run(ours, *args, settings=UNTIMED, engine="embedded").stdout()
        return printed.splitlines(), expected.splitlines()

    return ours_and_glibcs


@pytest.mark.parametrize(
    "case",
    [
        "every_size_and_alignment copies",
        "every_size_and_alignment searches",
        "every_size_and_alignment texts",
        "overlaps",
        "substrings_and_tokens",
        "sorts",
        "decimals",
        "integers",
        "exact_functions",
    ],
)
def test_answers_are_glibcs(answers, case):
    ours, expected = answers(*case.split())
    assert ours == expected


def test_elementary_functions_are_within_one_unit_in_the_last_place_of_glibcs(answers):
    ours, expected = (dict(map(str.split, lines)) for lines in answers("approximate_functions"))
    assert ours.keys() == expected.keys()  # They name the exceptions that each call raised.
    assert {call for call in ours if abs(int(ours[call]) - int(expected[call])) > 1} == set()


@pytest.fixture
def heap(guest, run):
    def run_case(case, settings=None, **how):
        program = guest("libc_heap.c", "-fno-builtin")
        return run(program, *case.split(), settings=UNTIMED | (settings or {}), **how)

    return run_case


@pytest.mark.parametrize(
    "case", ["alone", "large_thread", "short_threads", "gives_back", "refusals", "truncates"]
)
def test_the_allocator(heap, case):
    assert heap(case, engine="embedded").stdout() == ""


@pytest.mark.parametrize(("cores", "threads"), [(4, 4), (1, 12)])  # One core has eight arenas.
def test_threads_free_and_resize_each_others_blocks(heap, cores, threads):
    settings = {"node.cores": cores, "os.time_slice": "10us"}
    assert heap(f"together {threads}", settings, engine="embedded").stdout() == ""


def test_qsort_needs_no_memory(heap):
    settings = {"memory.size": "64MiB", "os.paging": "eager"}
    assert heap("sorts_with_no_memory", settings, engine="embedded").stdout() == ""


# Of nine freed blocks, the thread's cache holds the first seven if they are small.
@pytest.mark.parametrize(("size", "block"), [(40, 2), (40, 7), (500, 8), (5000, 0), (5000, 4)])
def test_a_double_free_is_named(heap, size, block):
    result = heap(f"frees_twice {size} {block}", status="failed", engine="embedded")
    assert result.stderr() == "free(): double free\n"


def test_reading_a_clock_makes_no_system_call(heap):
    # It reads the time 300 times, and then asks for a clock that only the kernel can refuse.
    calls = (total(heap(case), "os.system_calls") for case in ("clocks", "truncates"))
    assert next(calls) - next(calls) == 1


def test_clocks_work_with_no_vdso(guest):
    program = guest("libc_heap.c", "-fno-builtin")
    assert subprocess.run(["qemu-riscv64", program, "clocks"]).returncode == 0

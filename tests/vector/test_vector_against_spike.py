"""Random vector programs give stock Spike's results, through their page faults."""

import subprocess

import pytest
import vector_sequences

from support import FARSIDE, ROOT, SPIKE, total

BARE = [
    "-nostdlib",
    "-Wl,-e,bare_start",
    f"-Wl,-T,{ROOT}/tests/bench/bare.ld",
    ROOT / "tests/bench/bare.S",
]


@pytest.fixture(scope="module", params=[1, 2])
def programs(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("sequence")
    source = folder / "sequence.S"
    source.write_text(vector_sequences.program(request.param, 1200))
    hosted = [ROOT / "tests/guests/vector_sequence.c"]
    for name, rest in (("linux", hosted), ("bare", BARE)):
        subprocess.run([FARSIDE, "cc", source, *rest, "-o", folder / name], check=True)
    return folder


@pytest.mark.parametrize("vlen", [128, 512, 2048])
def test_random_sequences_match_stock_spike(run, programs, tmp_path, vlen):
    signature = tmp_path / "signature"
    options = [
        "-m0x40000000:0x1000000",
        f"--isa=rv64gcv_zicclsm_zvl{vlen}b",
        f"+signature={signature}",
    ]
    subprocess.run(
        [SPIKE, *options, "+signature-granularity=8", programs / "bare"], check=True, timeout=60
    )
    expected = signature.read_text().split()[0]
    assert int(expected, 16) != 0

    timed = run(programs / "linux", preset="araos", settings={"vector.vlen": vlen})
    assert timed.stdout().strip() == expected
    assert total(timed, "vector.faults") > 30
    untimed = run(programs / "linux", settings={"vector.vlen": vlen, "core.timing": "none"})
    assert untimed.stdout().strip() == expected


@pytest.mark.sst
def test_memhierarchy_gives_the_same_results_in_about_the_same_time(run, programs):
    settings = {"vector.vlen": 512, "l2.size": "256KiB", "vector.mmu": "private"}
    builtin = run(programs / "linux", settings=settings)
    reference = run(programs / "linux", settings=settings, engine="sst")
    assert reference.stdout() == builtin.stdout()
    assert reference.cycles == pytest.approx(builtin.cycles, rel=0.05)

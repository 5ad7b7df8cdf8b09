"""Bad input is refused before time starts, with its cause and fix, and leaves nothing behind."""

import struct
import sys
from pathlib import Path

import pytest

import farside
from farside import programs


@pytest.fixture
def refusal(cli, engine):
    def message(*words):
        done = cli("run", "--engine", engine, *words)
        assert (done.returncode, done.stdout) == (2, "")
        assert not list(Path().glob("results/*"))
        assert done.stderr.count("\n") == 1
        return done.stderr

    return message


@pytest.mark.parametrize(
    ("setting", "expected"),
    [
        ("nlb.entires=128", "unknown key 'nlb.entires'; did you mean 'nlb.entries'?"),
        ("l2.size=8", "l2.size: '8' has no unit; write a size value such as 32KiB"),
        ("network.bandwidth=8", "has no unit; write a bandwidth value such as 8GB/s"),
        ("l1d.size=48KiB", "96 sets; sets must be a power of two (try 32KiB or 64KiB)"),
        ("nlb.entries=0", "nlb.entries: '0' is out of range"),
        ("nodes=1e9", "nodes: '1e9' is out of range"),
        ("os.paging=lazy", "'lazy' is not one of demand | eager"),
        ("nlb.entries", "write KEY=VALUE"),
    ],
)
def test_bad_settings(refusal, setting, expected):
    assert expected in refusal("--set", setting, "gups")


def dynamic(elf):
    """Turns the last program header into a request for an interpreter."""
    (table,) = struct.unpack_from("<Q", elf, 32)
    size, count = struct.unpack_from("<HH", elf, 54)
    at = table + size * (count - 1)
    return elf[:at] + struct.pack("<I", 3) + elf[at + 4 :]


@pytest.mark.parametrize(
    ("spoil", "expected"),
    [
        (lambda elf: elf[:40], "is truncated"),
        (lambda elf: elf[:3000], "is truncated"),
        (lambda elf: elf[:-1], "is truncated"),
        (dynamic, "is dynamically linked; link it with -static"),
        (lambda _: Path(sys.executable).read_bytes(), "is not a RISC-V program"),
        (lambda _: b"int main() {}", "is not an ELF executable; build it with `farside cc`"),
        (lambda _: b"", "is not an ELF executable"),
    ],
)
def test_bad_programs(refusal, spoil, expected):
    Path("program").write_bytes(spoil(programs.locate("gups").read_bytes()))
    assert expected in refusal("program")


def test_a_missing_program(refusal):
    assert "neither a file nor a bundled workload; did you mean 'gups'?" in refusal("gusp")


def test_an_earlier_result_is_never_overwritten(refusal):
    Path("earlier").mkdir()
    Path("earlier/run.json").write_text("precious")
    assert "is not an empty folder" in refusal("--out", "earlier", "gups")
    assert Path("earlier/run.json").read_text() == "precious"


def test_a_misspelt_attribute_raises_at_once():
    cluster = farside.Cluster(nodes=2)
    with pytest.raises(farside.InputError, match=r"did you mean 'nlb\.entries'"):
        cluster.nlb.entires = 128
    with pytest.raises(AttributeError):
        cluster.nbl.entries = 128


def test_the_embedded_engine_refuses_what_needs_sst():
    with pytest.raises(farside.InputError, match="--engine sst"):
        farside.Cluster(settings={"network.model": "merlin"}).run("gups", engine="embedded")
    with pytest.raises(farside.InputError, match="serial"):
        farside.Cluster().run("gups", engine="embedded", ranks=2)

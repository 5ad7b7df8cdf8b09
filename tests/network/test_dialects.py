"""The two xBGAS dialects, from `farside cc` to execution."""

import csv
import re
import struct
from pathlib import Path

import pytest

import farside
from support import ROOT

# Worked out from the fields of each instruction format.
WORDS = {
    "rev": {
        "eaddie e10,a5,0": 0x0007D57B,
        "ese e12,0(sp)": 0x00C1707B,
        "erle e3,a5,e10": 0xAAA7F1B3,
        "ersd a5,a4,e10": 0x44E7B533,
        "elwu a0,4(a1)": 0x0045E577,
        "eamoadd.w a0,a1,(a0)": 0x00B5256B,
        "eamocas.d a0,a2,(a1)": 0x28C5B56B,
        "ebld a0,a1,a2,a3": 0x6EC5B55B,
    },
    "legacy": {
        "eaddie e10,a5,0": 0x0007F57B,
        "ese e12,0(sp)": 0x00C1507B,
        "erle e3,a5,e10": 0x42A7C1B3,
        "ersd a5,a4,e10": 0x44A737B3,
        "erse e1,a0,e2": 0x462530B3,
        "elq a0,4(a1)": 0x0045E577,
        "esq a0,8(a1)": 0x00A5C47B,
        "eamoadd.w a0,a1,a2": 0x0EC5E56B,
        "eamocas.d a0,a1,a2": 0x0CC5F56B,
        "eamoadd.w a0,a1,(a0)": 0x00B5256B,
        "eamocas.w a0,a2,(a1)": 0x28C5A56B,
        "eamoadd.w.aq a0,a1,0(a0)": 0x04B5256B,
    },
}
# Words from public disassembly listings, which are not part of the repository.
LISTINGS = ROOT.parent / "shared" / "data" / "xbgas-encodings.tsv"


def assemble(cli, dialect, lines):
    Path("words.S").write_text("\n".join(['.ascii "from here..."', *lines, "ret", ""]))
    done = cli("cc", f"-mxbgas={dialect}", "-c", "words.S", "-o", "words.o")
    assert done.returncode == 0, done.stderr
    code = Path("words.o").read_bytes().partition(b"from here...")[2]
    return dict(zip(lines, struct.unpack_from(f"<{len(lines)}I", code), strict=True))


@pytest.mark.parametrize("dialect", WORDS)
def test_mnemonics_give_the_known_words(cli, dialect):
    words = dict(WORDS[dialect])
    if LISTINGS.exists():
        rows = csv.DictReader(LISTINGS.read_text().splitlines(), delimiter="\t")
        words |= {r["assembly"]: int(r["word"], 16) for r in rows if r["dialect"] == dialect}
    assert assemble(cli, dialect, list(words)) == words


@pytest.mark.parametrize("dialect", WORDS)
def test_a_program_runs_in_its_own_dialect_and_is_refused_in_the_other(run, guest, dialect):
    program = guest("dialects.c", f"-mxbgas={dialect}")
    assert run(program, nodes=2, settings={"xbgas.dialect": dialect}).exit_codes == [0, 0]
    (other,) = set(WORDS) - {dialect}
    with pytest.raises(farside.InputError, match=re.escape(f"set xbgas.dialect={dialect}")):
        run(program, nodes=2, settings={"xbgas.dialect": other})


def test_an_unknown_dialect_is_refused(cli):
    done = cli("cc", "-mxbgas=spec2", "program.c")
    assert (done.returncode, "rev and legacy" in done.stderr) == (2, True)

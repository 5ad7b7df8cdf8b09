"""Seeded fuzzers. Each makes up one run, which must end with a result or a refusal: never with a
crash, a hang, a sanitiser's report or a change to a file that the guest was not given."""

import dataclasses
import json
import re
import struct
import subprocess
from collections.abc import Callable
from pathlib import Path
from random import Random

import accesses

from farside import catalogue, paths

LIBRARIES = paths.BUILT / "libraries"
# A sanitised engine has no libraries beside it, so they go by path.
COMMON = {"alloc.library": LIBRARIES / "ultrafast", "limit.cycles": 10**7, "out": "../out"}
SECONDS = 60


@dataclasses.dataclass
class Trial:
    """`guest` is as the fixture, and `folder` is new."""

    engine: Path
    guest: Callable
    folder: Path
    seed: int

    def __post_init__(self):
        self.random = Random(self.seed)
        for name in ("work", "shared", "outside"):
            (self.folder / name).mkdir(parents=True)
            (self.folder / name / "file").write_text("the user's " * 1000)

    def spared(self):
        found = (self.folder / name for name in ("work", "outside"))
        return {
            path: (status.st_mode, status.st_nlink, status.st_size, status.st_mtime_ns)
            for top in found
            for path in (top, *top.rglob("*"))
            for status in [path.lstat()]
        }

    def run(self, settings):
        """Returns run.json, which for a refusal has only a status and a message."""
        settings = COMMON | settings
        before = self.spared()
        work = self.folder / "work"
        command = [self.engine, "run", *(f"{key}={value}" for key, value in settings.items())]
        done = subprocess.run(
            command, cwd=work, stdin=subprocess.DEVNULL, capture_output=True, timeout=SECONDS
        )
        said = done.stderr.decode(errors="replace")
        story = f"{subprocess.list2cmdline(map(str, command))}\ngave {done.returncode}: {said}"
        assert done.returncode in (0, 1, 2), story
        assert not re.search("Sanitizer|runtime error", said), story
        assert self.spared() == before, story
        if done.returncode == 2:
            assert said.startswith("farside: "), story
            return {"status": "refused", "message": said}
        summary = json.loads((work / settings["out"] / "run.json").read_text())
        assert summary["status"] != "interrupted", story
        return summary


def calls(trial):
    settings = accesses.machine(trial.random) | {
        "program": trial.guest("fuzz_calls.c"),
        "args": f'{trial.seed} 1000 "{trial.folder}"',
        "env": f'"LIBRARY={LIBRARIES / "integrity"}"',
        "nodes": trial.random.choice([1, 2]),
        "memory.size": "64MiB",
        "os.output_limit": "1TiB",
        "os.paging": trial.random.choice(["demand", "demand", "eager"]),
        "os.profile": "none",
        "os.writable": trial.folder / "shared",
        "out": "../shared/runs/out",
        "limit.cycles": 50_000_000,
    }
    return trial.run(settings)


def instructions(trial, where="core 1000"):
    unit, count = where.split()
    settings = accesses.machine(trial.random) | {
        "program": trial.guest(
            "fuzz_instructions.c", "-march=rv64gcv", "-fno-vectorize", "-fno-slp-vectorize"
        ),
        "args": f"{trial.seed} {count} {unit}",
        "node.accelerator": "on",
        "os.profile": "none",
        "trace.instructions": trial.random.choice(["off"] * 7 + ["on"]),
        "trace.limit": 100_000,
    }
    return trial.run(settings)


def accelerator(trial):
    return instructions(trial, "accelerator 40")


def parts_of(elf):
    """Where an ELF file's headers and its sections lie, as (offset, size) by name."""
    segments, sections = struct.unpack_from("<QQ", elf, 32)
    segment_count, _, section_count, names = struct.unpack_from("<4H", elf, 56)
    headers = [struct.unpack_from("<I20xQQ", elf, sections + 64 * n) for n in range(section_count)]
    parts = {
        elf[headers[names][1] + name :].partition(b"\0")[0].decode(): (offset, size)
        for name, offset, size in headers
        if size > 0 and offset + size <= len(elf)
    }
    return parts | {
        "header": (16, 48),
        "segments": (segments, 56 * segment_count),
        "sections": (sections, 64 * section_count),
    }


def spoil(random, path, names, changes):
    elf = bytearray(path.read_bytes())
    offset, size = parts_of(elf)[random.choice(names)]
    for _ in range(changes):
        width = min(random.choice([1, 1, 2, 4, 8]), size)
        at = offset + width * random.randrange(min(size, random.choice([256, size])) // width)
        old = int.from_bytes(elf[at : at + width], "little")
        power = 1 << random.randrange(8 * width)
        new = random.choice([0, -1, power, power - 1, old ^ power, old + 1, len(elf), -old])
        elf[at : at + width] = (new % 256**width).to_bytes(width, "little")
    return elf[: random.randrange(len(elf))] if random.random() < 0.02 else elf


def elf(trial):
    """The program crashes, so that its symbols, its code and its source lines are all read."""
    version = trial.random.choice(["-gdwarf-4", "-gdwarf-5"])
    names = ["header", "segments", "segments", "sections", "sections", ".symtab", ".strtab"]
    names += [".text", ".debug_line", ".debug_line", ".debug_line", ".shstrtab"]
    program = trial.folder / "program"
    changes = trial.random.choice([1, 1, 2, 8, 64])
    program.write_bytes(
        spoil(trial.random, trial.guest("fuzz_crash.c", "-nostdlib", version), names, changes)
    )
    return trial.run({"program": program, "memory.size": "64MiB", "limit.cycles": 200_000})


def with_script(trial, phases, changes):
    """A run that ends well must agree with the model."""
    settings = accesses.machine(trial.random) | {"nodes": trial.random.randint(1, 4)} | changes
    script = accesses.Script(
        trial.random, settings["nodes"], phases, settings["node.accelerator"] == "on"
    )
    (trial.folder / "steps").write_bytes(script.packed())
    program = trial.guest("accesses.c", "-march=rv64gcv")
    summary = trial.run({"program": program, "stdin": "../steps", "limit.cycles": 10**8} | settings)
    if summary["status"] == "ok":
        script.check(trial.folder / "out")
    return summary


def mixes(trial):
    summary = with_script(trial, 6, {})
    assert summary["status"] == "ok", summary["message"]
    return summary


def library(trial):
    source = trial.random.choice(sorted(LIBRARIES.iterdir()))
    spoilt = trial.folder / "library"
    spoilt.write_bytes(spoil(trial.random, source, [".text"] * 5 + ["header", "segments"], 1))
    mode = trial.random.choice(["engine", "software"])
    return with_script(trial, 1, {"alloc.mode": mode, "alloc.library": spoilt, "nodes": 1})


JUNK = [
    "",
    " ",
    "-1",
    "1e400",
    "nan",
    "0x10",
    "1.5",
    "1e-3",
    "18446744073709551616",
    "é",
    "9" * 999,
]
JUNK += ["0", "1", "4x4", "2,2:2", "1,1,1,1", "0x0", "65536x65536", "0-3", "a=1", "=", '"', "8 8"]
JUNK += ["rv64gc", "rv64i", "rv64gcv_xbgas,rv64gc", "rv32gc", "rv64_"]
# These name files, or would make the run a different one.
NOT_FUZZED = {"program", "out", "stdin", "os.writable", "nodes", "node.accelerator", "limit.cycles"}


def value_for(random, accepts):
    if " | " in accepts and random.random() < 0.95:
        return random.choice(accepts.split(" | "))
    ends = re.search(r"(\S+) (?:to (\S+)|or more)$", accepts)
    if ends is None or random.random() < 0.05:
        return random.choice(JUNK)
    least, most = ends[1], ends[2] or f"{2**64 - 1}{ends[1].lstrip('0123456789')}"
    number, unit = re.fullmatch(r"(\d+)(.*)", random.choice([least, most])).groups()
    if random.random() < 0.6:
        return number + unit
    shift = random.randint(1, 4)
    other = int(number) << shift if number + unit == least else int(number) >> shift
    return f"{other + (0 if 'power' in accepts else random.randint(0, 3))}{unit}"


def settings(trial):
    """Keys at and near the ends of their ranges. Whatever is accepted must compute rightly."""
    known = catalogue.parameters()
    keys = trial.random.sample(sorted(known.keys() - NOT_FUZZED), trial.random.randint(1, 8))
    changes = {key: value_for(trial.random, known[key]["accepts"]) for key in keys}
    summary = with_script(trial, 1, changes | {"limit.cycles": 10**7})
    excused = "memory.size|os.output_limit|alloc.limit|xbgas.heap|see .*migration.mode"
    assert summary["status"] in ("ok", "refused", "limit") or re.search(
        excused, summary["message"]
    ), (changes, summary["message"])
    return summary


FUZZERS = {
    fuzzer.__name__: fuzzer
    for fuzzer in (elf, calls, settings, instructions, accelerator, library, mixes)
}

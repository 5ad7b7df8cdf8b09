"""The first seeds of each fuzzer, on the ordinary build. `make fuzz` goes on, with sanitisers."""

from pathlib import Path
from random import Random

import accesses
import pytest
from fuzzers import FUZZERS, Trial

from farside import paths
from support import EVERY_CASE

# How many trials, and endings that show that they get past the first checks.
TRIALS = {
    "elf": (60, {"refused", "failed"}),
    "calls": (8, {"ok"}),
    "settings": (25, {"refused", "ok"}),
    "instructions": (6, {"ok"}),
    "accelerator": (10, {"failed"}),
    "library": (15, {"refused", "ok"}),
    "mixes": (16, {"ok"}),
}


@pytest.mark.parametrize("name", FUZZERS)
def test_fuzzer(name, guest, tmp_path):
    count, expected = TRIALS[name]
    seeds = range(count * (10 if EVERY_CASE else 1))
    trials = (Trial(paths.ENGINE, guest, tmp_path / str(seed), seed) for seed in seeds)
    assert {FUZZERS[name](trial)["status"] for trial in trials} >= expected


@pytest.mark.sst
@pytest.mark.parametrize("seed", range(20 if EVERY_CASE else 1))
def test_mixed_accesses_under_merlin_and_memhierarchy(run, guest, seed):
    random = Random(seed)
    settings = accesses.machine(random) | {"core.timing": "inorder", "stdin": "steps"}
    script = accesses.Script(random, 2, 3, settings["node.accelerator"] == "on")
    Path("steps").write_bytes(script.packed())
    program = guest("accesses.c", "-march=rv64gcv")
    script.check(run(program, nodes=2, settings=settings, engine="sst").path)

"""Timing Farside and bare Spike, and printing a row."""

import functools
import itertools
import math
import shutil
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import farside
from support import FARSIDE, ROOT, SPIKE, total

HERE = Path(__file__).resolve().parent
RATE = "of Spike's rate"
COST = "Spike instructions"


@dataclass
class Row:
    work: str
    value: float
    unit: str
    at_least: float | None = None
    at_most: float | None = None

    def __str__(self):
        target = ""
        if self.at_least is not None:
            target = f"{'' if self.value >= self.at_least else 'MISS '}≥ {self.at_least:,}"
        if self.at_most is not None:
            target = f"{'' if self.value <= self.at_most else 'MISS '}≤ {self.at_most:,}"
        value = f"{self.value:,.0f}" if self.value >= 100 else f"{self.value:.3g}"
        return f"| {self.work:66} | {value:>9} | {self.unit:20} | {target:>12} |"


@dataclass
class Cost:
    cpu: float  # Seconds, over every process.
    wall: float
    megabytes: float  # The peak of the largest process.


@dataclass
class Timed:
    result: farside.Result
    cost: Cost

    @property
    def args(self):
        return [int(word) for word in str(self.result.config["args"]).split() if word.isdigit()]

    def count(self, statistic, region="all"):
        return total(self.result, statistic, region)


def cost_of(command, **options):
    timer = [sys.executable, "-S", HERE / "timer.py"]
    done = subprocess.run([*timer, *command], capture_output=True, text=True, **options)
    if done.returncode != 0:
        raise RuntimeError(f"{' '.join(map(str, command))} failed:\n{done.stderr}")
    return Cost(*map(float, done.stdout.split()))


class Rig:
    """Rates are marginal: a long run less a short one, which takes out start-up on both sides."""

    # A shared host's speed drifts, so a timing of Spike is used for this many seconds.
    FRESH = 10

    def __init__(self, folder, repeats):
        self.folder = folder
        self.repeats = repeats
        self._numbers = itertools.count()
        self._spike_rates = []
        self._spike_timed = -math.inf

    def median(self, figure):
        return statistics.median(figure() for _ in range(self.repeats))

    def new_path(self):
        return self.folder / str(next(self._numbers))

    @functools.cache  # noqa: B019 - there is one rig
    def compile(self, source, *options):
        program = self.new_path()
        subprocess.run([FARSIDE, "cc", "-O2", *options, source, "-o", program], check=True)
        return program

    def timed(self, command_for, **options):
        """Runs the command that writes a given result folder."""
        out = self.folder / "out"
        shutil.rmtree(out, ignore_errors=True)
        cost = cost_of(command_for(out), **options)
        return Timed(farside.Result(out), cost)

    def run(self, program, *args, nodes=1, settings=None, **options):
        """Through the command line. `options` are its own, such as engine or ranks."""
        words = [f"--{name}={value}" for name, value in options.items()]
        words += [f"--set={key}={value}" for key, value in (settings or {}).items()]
        words += [program, "--", *map(str, args)]
        return self.timed(lambda out: [FARSIDE, "run", f"--nodes={nodes}", f"--out={out}", *words])

    def seconds_each(self, count, short, long, clock="cpu", **how):
        """Seconds for each further event, between two lists of a program and its arguments.

        `count` is a statistic's name, or a function of a Timed.
        """
        counted = count if callable(count) else lambda timed: timed.count(count)
        (less, few), (more, many) = (
            (getattr(timed.cost, clock), counted(timed))
            for timed in (self.run(*words, **how) for words in (short, long))
        )
        return (more - less) / (many - few)

    def compile_bare(self, source, *options):
        """A C file that defines `int bench(void)`, for a machine with no operating system."""
        linking = ["-Wl,-e,bare_start", "-ffunction-sections", "-Wl,--gc-sections"]
        linking += [f"-Wl,-T,{HERE / 'bare.ld'}", HERE / "bare.S", f"-I{ROOT / 'workloads'}"]
        return self.compile(source, *options, *linking)

    def spike_seconds(self, source, *options, isa="rv64gc"):
        """CPU seconds of stock Spike on bare metal."""
        program = self.compile_bare(source, *options)
        return cost_of([SPIKE, f"--isa={isa}", "-m0x40000000:0x10000000", program]).cpu

    @functools.cache  # noqa: B019
    def _instructions_in_a_round(self):
        counts = [
            self.run("sortmix", 16384, rounds, settings={"core.timing": "none"}).result.instructions
            for rounds in (1, 9)
        ]
        return (counts[1] - counts[0]) / 8

    def spike_instruction(self):
        """Host seconds for one instruction of sortmix on bare Spike, as of now."""
        if time.monotonic() > self._spike_timed + self.FRESH:
            less, more = (self.spike_seconds(HERE / "sortmix.c", f"-DROUNDS={n}") for n in (1, 41))
            self._spike_rates.append(40 * self._instructions_in_a_round() / (more - less))
            self._spike_timed = time.monotonic()
        return 1 / self._spike_rates[-1]

    def spike_mips(self):
        return statistics.median(self._spike_rates or [1 / self.spike_instruction()]) / 1e6

    def in_spike_instructions(self, count, short, long, **how):
        """The host time of one event, such as a remote update."""
        return self.median(
            lambda: self.seconds_each(count, short, long, **how) / self.spike_instruction()
        )

    def of_spike(self, short, long, **how):
        """Farside's instruction rate over bare Spike's."""
        return 1 / self.in_spike_instructions(
            lambda timed: timed.result.instructions, short, long, **how
        )

    def updates(self, count):
        return [self.compile(HERE / "update.c", f"-DUPDATES={count}")]

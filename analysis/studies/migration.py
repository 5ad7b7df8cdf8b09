"""Fast thread migration against sched_setaffinity.

The paper sends a thread to a hidden vector core when it meets a vector instruction, and brings it
back for each system call or page fault. Its "cycles" are instructions that one of Spike's harts
counted, so each claim is shown against our cycles and against our instructions, which include the
kernel's and the firmware's. Our path lengths are measured on Linux 6.12 and on the paper's own
firmware, and none comes from the paper's results.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from farside.analysis import plots
from farside.analysis.study import Study, below
from farside.analysis.tables import period

# Each case has the arguments after the first, and some settings.
Cases = Mapping[Any, tuple[Sequence[int], Mapping[str, object]]]

N = 43
CLOCK = "2GHz"
HOME, ACCELERATOR = "instructions at home", "instructions on the accelerator"
MEASURES = {"cycles": "cycles", "instructions": "instructions on both cores"}
ROUTES = {"affinity": ("affinity", "pin"), "fast": ("fast", "trap"), "hinted": ("fast", "hint")}

KERNEL = """Linux 6.12 takes 275 instructions for a getpid, measured alone. The paper's figure is a
    mean over 14 calls inside its dgemm, on an older kernel, with whatever else that ran. That
    kernel was not run, so this cause is untested."""
ONE_HART = """The paper can read only one hart's counter, which misses the other's work. We count
    the whole trip: four passes through the firmware, of about 3,000 instructions each, and Linux's
    wake-up. The accelerator's own share is shown beside it."""
TWO_PASSES = """The firmware as published takes 6,197 instructions on the accelerator to release a
    thread and accept it again, which is already more than the paper's whole figure. The paper may
    have measured another revision, which is untested."""
NO_OTHER_TASKS = """The paper puts its gain down to other Linux tasks on the baseline's vector core.
    We run none, and no tick falls in so short a run, so only the quicker migration is left. In
    cycles that is a smaller share still, since a vector instruction takes several. Whether other
    tasks would make up the gap is untested."""
DEARER_CALL = "Each call costs a whole trip, which is dearer than the paper's. " + ONE_HART
RECALL = """A shootdown from the creation of a later thread sends home a thread that is already
    on the accelerator, which costs it another trip."""
OLDER_AFFINITY = """Both paths are measured, but on Linux 6.12 and not on the paper's kernel. On the
    home core, fast migration pays for two passes through the firmware, a sleep and a wake-up.
    Whether the paper's kernel would close the gap is untested."""


def run(study: Study) -> None:
    _one_migration(study)
    _system_calls(study)
    _long_run(study)
    _sharing(study)
    _page_faults(study)


def _measure(
    study: Study,
    name: str,
    program: str,
    cases: Cases,
    routes: Sequence[str] = ("affinity", "fast"),
) -> pd.DataFrame:
    """The region "kernel" by route and case."""
    points = {
        (route, case): {
            "node.clock": CLOCK,
            "migration.mode": ROUTES[route][0],
            "args": [ROUTES[route][1], *args],
            **settings,
        }
        for route in routes
        for case, (args, settings) in cases.items()
    }
    named = {f"{route} {case}": point for (route, case), point in points.items()}
    runs = study.sweep(name, program, {"case": named}, preset="migration")
    rows = []
    for route, case in points:
        stats = runs.result(case=f"{route} {case}").stats.query("region == 'kernel'")
        counted = stats.query("unit == 'core' and statistic.str.endswith('instructions')")
        by_core = counted.groupby("index")["value"].sum()
        rows.append(
            {
                "route": route,
                "case": case,
                "cycles": stats.query("unit == 'node' and statistic == 'cycles'")["value"].sum(),
                "instructions": by_core.sum(),
                HOME: by_core.iloc[:-1].sum(),
                ACCELERATOR: by_core.iloc[-1],
                "trips home": stats.query("statistic.str.startswith('returns_')")["value"].sum(),
            }
        )
    return pd.DataFrame(rows).set_index(["route", "case"])


def _row(table: pd.DataFrame, route: str, case: int | str) -> pd.Series:
    return table.loc[[(route, case)]].iloc[0]


def _slowdown(table: pd.DataFrame, case: int | str) -> pd.Series:
    """Of fast migration against affinity, in percent."""
    return 100 * (_row(table, "fast", case) / _row(table, "affinity", case) - 1)


def _break_even(table: pd.DataFrame) -> float:
    """The number of calls at which the two routes' cycles cross, on a line through the cases."""
    gap = table["cycles"]["fast"] - table["cycles"]["affinity"]
    slope, start = np.polyfit(gap.index, gap, 1)
    return float(-start / slope)


def _plot(study: Study, name: str, table: pd.DataFrame, x: str, caption: str) -> None:
    flat = table.reset_index().rename(columns={"case": x})
    study.table(name, flat)
    study.figure(name, plots.lines(flat, x, "cycles", by="route"), caption)


def _one_migration(study: Study) -> None:
    study.section("One migration", "To the vector core for one instruction, and back.")
    rounds = study.size(quick=5, full=1000)
    table = _measure(study, "trip", "round-trip", {rounds: ([rounds], {})}, list(ROUTES)) / rounds
    study.table("trip", table.droplevel("case"), "For each round trip.")
    gain = _row(table, "affinity", rounds) / _row(table, "fast", rounds)
    for measure, words in {**MEASURES, HOME: HOME}.items():
        claim = f"One migration: speed-up over affinity, in {words}"
        study.prediction(claim, 2.1, gain[measure], "x", OLDER_AFFINITY, "Figure 3")


def _system_calls(study: Study) -> None:
    study.section("dgemm and system calls", f"One product of {N} by {N} matrices.")
    counts = study.size(quick=[0, 14], full=[0, 1, 2, 4, 8, 14])
    table = _measure(study, "calls", "dgemm", {calls: ([N, calls], {}) for calls in counts})
    _plot(study, "calls", table, "calls", "Each call from the accelerator is a round trip.")

    direct, away = ((_row(table, r, 14) - _row(table, r, 0)) / 14 for r in ("affinity", "fast"))
    study.input("getpid under Linux", 988, direct["instructions"], "", KERNEL, "Table 2")
    for measure, words in {**MEASURES, ACCELERATOR: ACCELERATOR}.items():
        cause = TWO_PASSES if measure == ACCELERATOR else ONE_HART
        claim = f"getpid from the accelerator, in {words}"
        study.prediction(claim, 4524, away[measure], "", cause, "Table 2")
    for measure, words in MEASURES.items():
        claim = f"dgemm with no calls: faster than affinity, in {words}"
        study.prediction(claim, 27, -_slowdown(table, 0)[measure], "%", NO_OTHER_TASKS, "Figure 5")
    for measure, words in MEASURES.items():
        claim = f"dgemm with 14 calls: slower than affinity, in {words}"
        study.prediction(claim, 34, _slowdown(table, 14)[measure], "%", DEARER_CALL, "Figure 5")
    study.prediction("Calls in one dgemm above which affinity wins", None, _break_even(table))


def _long_run(study: Study) -> None:
    study.section(
        "A long run",
        "The accelerator takes no timer tick, which over time pays for a few system calls.",
    )
    repeats = study.size(quick=2, full=1000)
    cases: Cases = {calls: ([N, calls, repeats], {}) for calls in study.size([0, 2], [0, 4, 8])}
    table = _measure(study, "repeats", "dgemm", cases)
    _plot(study, "repeats", table, "calls", f"{repeats} products in a row.")
    for measure, words in MEASURES.items():
        claim = f"dgemm {repeats} times: against affinity, in {words}"
        study.prediction(claim, 1, 1 + _slowdown(table, 0)[measure] / 100, "x", where="Figure 6")
    seconds = _row(table, "affinity", 0)["cycles"] * period(CLOCK)
    claim = "The rate of system calls above which affinity wins a long run"
    study.prediction(claim, None, _break_even(table) / seconds, "a second")


def _sharing(study: Study) -> None:
    study.section("Sharing one accelerator", "Each thread has an ordinary core, and one product.")
    counts = study.size(quick=[1, 3], full=list(range(1, 9)))
    cases: Cases = {threads: ([N, 0, 1, threads], {"node.cores": threads}) for threads in counts}
    table = _measure(study, "threads", "dgemm", cases, ["fast"])
    _plot(study, "threads", table, "threads", "From the first thread's creation to the last join.")
    for measure, words in {"cycles": "cycles", "instructions": "instructions on all cores"}.items():
        growth = table[measure]["fast"] / table[measure]["fast"][1]
        worst = (growth / growth.index).iloc[1:].max()
        claim = f"Up to {counts[-1]} threads: the worst growth against linear, in {words}"
        study.prediction(claim, below(1), worst, "x", RECALL if worst > 1 else "", "Figure 4")


def _page_faults(study: Study) -> None:
    study.section(
        "Page faults",
        "The product goes to untouched pages. The allocation engine serves them in the page "
        "walker, so the thread need not go home.",
    )
    size = study.size(quick=N, full=128)
    allocators = {"OS": {}, "engine": {"alloc.mode": "engine", "alloc.pool": "4MiB"}}
    cases: Cases = {
        f"{allocator}, {pages}": ([size, 0, 1, 0, fresh], settings)
        for allocator, settings in allocators.items()
        for fresh, pages in enumerate(["resident", "untouched"])
    }
    table = _measure(study, "faults", "dgemm", cases)
    caption = f"Matrices of {size} by {size}. The engine also translates its pages at TLB misses."
    study.table("faults", table, caption)
    study.figure("faults", plots.bars(table.reset_index(), "case", "cycles", by="route"))

    cycles, faults = table["cycles"]["fast"], _row(table, "fast", "OS, untouched")["trips home"]
    for allocator in allocators:
        each = (cycles[f"{allocator}, untouched"] - cycles[f"{allocator}, resident"]) / faults
        study.prediction(
            f"A fault on the accelerator, served by the {allocator}", None, each, "cycles"
        )
    saved = 100 * (1 - cycles["engine, untouched"] / cycles["OS, untouched"])
    study.prediction("The engine's saving on the whole product", None, saved, "%")

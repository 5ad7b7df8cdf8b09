"""Valinor: a programmable allocation engine against the OS, software and a fixed circuit.

The machine is the thesis's Table 7.1, and the five benchmarks touch 14 to 16 MB each. The
prototype's core was an out-of-order BOOM running Linux 5.11. Ours is in order and single-issue, and
its kernel is a model with the path lengths of Linux 6.12 at one instruction a cycle. The
benchmarks are our own, since the thesis gives only their names.

The thesis's fast paths do not clear pages, so its figures stand beside our runs that clear the pool
as it is installed, before the measured region. The runs that clear at the fault show the cost.
"""

from typing import Any

import pandas as pd

from farside import analysis
from farside.analysis import plots
from farside.analysis.study import Study
from farside.sweeps import Sweep

PROGRAMS = ["spmv", "vvadd", "median", "transpose", "json"]
MODES = ["software", "engine", "fixed"]
GAINS: dict[str, float] = {"software": 34, "engine": 77, "fixed": 97}
FAULT_SPEEDUPS = {"software": 1.77, "engine": 15.2, "fixed": 45}
TOTAL_FAULT_TIMES = {"engine": {"spmv": 7.0, "vvadd": 15.2}, "fixed": {"spmv": 10.5, "vvadd": 58.9}}


def _sweep(study: Study, name: str, programs: list[str], vary: Any, **keys: object) -> Sweep:
    settings = {"alloc.pool": study.size(quick="1MiB", full="16MiB"), **keys}
    size = study.size(quick=900, full=15000)
    return study.sweep(name, programs, vary, preset="valinor", settings=settings, args=[size])


def _measure(runs: Sweep) -> pd.DataFrame:
    names = "faults fault_cycles fallback_cycles translation_cycles pages_placed fallbacks_full"
    statistics = [f"alloc.{name}" for name in [*names.split(), "l1d_hits", "l1d_misses"]]
    statistics += ["walker.faults", "walker.fault_cycles"]
    table = runs.table(*statistics, region="run").astype({"program": "str", "alloc.mode": "str"})
    table[statistics] = table[statistics].fillna(0)
    in_os, in_hardware = table["walker.fault_cycles"], table["alloc.fault_cycles"]
    hardware = table["alloc.mode"].isin(["engine", "fixed"])
    lookups = table["alloc.l1d_hits"] + table["alloc.l1d_misses"]
    return table.assign(
        fault_latency=(in_hardware / table["alloc.faults"]).where(
            hardware, in_os / table["walker.faults"]
        ),
        fault_time=in_os + in_hardware + table["alloc.fallback_cycles"],
        hit_rate=100 * table["alloc.l1d_hits"] / lookups.where(lookups > 0),
        joules=analysis.energy(runs, "run")["total"],
        joules_in_all=analysis.energy(runs)["total"],
        cycles_in_all=runs.table()["cycles"],
    )


def _against(table: pd.DataFrame, baseline: pd.DataFrame) -> pd.DataFrame:
    """Adds how many times smaller each measure is than the OS's, for the same program."""
    os_row = baseline[baseline["alloc.mode"] == "os"].set_index("program")
    ratios = {
        "speedup": "cycles",
        "speedup_in_all": "cycles_in_all",
        "fault_speedup": "fault_latency",
        "fault_time_cut": "fault_time",
        "energy_cut": "joules",
        "energy_cut_in_all": "joules_in_all",
    }
    return table.assign(
        **{name: table["program"].map(os_row[of]) / table[of] for name, of in ratios.items()}
    )


def _mean(table: pd.DataFrame, mode: str, column: str) -> float:
    return analysis.geomean(table[column][table["alloc.mode"] == mode])


def _gain(table: pd.DataFrame, mode: str, column: str = "speedup") -> float:
    return 100 * (_mean(table, mode, column) - 1)


def _causes(table: pd.DataFrame) -> dict[str, str]:
    """Why our figures differ, with the measurements that show it."""
    in_os = table[table["alloc.mode"] == "os"]
    share = (in_os["fault_time"] / in_os["cycles"]).to_numpy()
    bound = 100 * (analysis.geomean(1 / (1 - share)) - 1)
    cycles = {mode: f"{_mean(table, mode, 'fault_latency'):,.0f}" for mode in ["os", *MODES]}
    engine = table[table["alloc.mode"] == "engine"]
    fell_back = engine["alloc.fallbacks_full"].sum() / engine["alloc.pages_placed"].sum()
    return {
        "gain": f"""Faults take {share.min():.0%} to {share.max():.0%} of our baseline runs, so free
            faults would gain only {bound:.0f}%. The thesis's gain of 97% means that they took half
            of its runs. The likely reason, untested, is that our in-order core is slow on the
            benchmarks' own work but runs the kernel at one instruction a cycle, with none of the
            misses that 2 KiB caches would cause.""",
        "software": f"""Ours costs Linux 6.12's path for a fault that allocates nothing, plus the
            library: {cycles["software"]} cycles against {cycles["os"]}. It also skips clearing
            and all accounting. The thesis's modified Linux 5.11 is not published, so what it
            does besides is untested.""",
        "hardware": f"""Our faults take {cycles["engine"]} cycles on the engine and
            {cycles["fixed"]} in the circuit, against {cycles["os"]} in the OS. Our engine is
            64-bit, so a tag is one load, and its misses go straight to the L2. The prototype's was
            32-bit and missed through the core's L1. The thesis's text gives no cycle counts, so the
            split of the gap between that and the OS is untested.""",
        "total": f"""It follows from the fault speed-up, since only {fell_back:.2%} of our pages
            fall back: our hash fills the sets evenly. On spmv the thesis's total is well below its
            own fault speed-up, which points to fallbacks from its unstated hash (untested).""",
        "hit rate": """With 64-byte lines, one miss brings two sets, which consecutive pages use.
            Shorter lines are untested.""",
    }


def _papers_figures(study: Study, table: pd.DataFrame) -> None:
    causes = _causes(table)

    def claim(text: str, paper: Any, ours: Any, unit: str, cause: str, figure: int) -> None:
        study.prediction(text, paper, ours, unit, causes.get(cause, ""), f"Figure 7.2.{figure}")

    order = ", ".join(sorted(["os", *MODES], key=lambda mode: -_mean(table, mode, "speedup")))
    claim("From fastest to slowest", "fixed, engine, software, os", order, "", "", 1)
    for mode, paper in GAINS.items():
        claim(f"End-to-end gain, {mode}", paper, _gain(table, mode), "%", "gain", 1)
    for mode, paper in FAULT_SPEEDUPS.items():
        ours = _mean(table, mode, "fault_speedup")
        claim(
            f"Fault speed-up, {mode}",
            paper,
            ours,
            "x",
            mode if mode == "software" else "hardware",
            2,
        )
    cuts = table.set_index(["alloc.mode", "program"])["fault_time_cut"].to_dict()
    for mode, papers in TOTAL_FAULT_TIMES.items():
        for program, paper in papers.items():
            text = f"Cut in total fault time, {mode}, {program}"
            claim(text, paper, cuts[mode, program], "x", "total", 5)
    claim("The engine's L1D hit rate", 80, _mean(table, "engine", "hit_rate"), "%", "hit rate", 3)


def _show(study: Study, name: str, table: pd.DataFrame, when: str) -> None:
    by = "alloc.mode"
    speedups = plots.bars(table, "program", "speedup", by, ylabel="speed-up over the OS")
    study.figure(f"speedup-{name}", speedups, f"End to end, clearing {when}.")
    latency = plots.bars(table, "program", "fault_latency", by, ylabel="cycles", yscale="log")
    study.figure(f"fault-latency-{name}", latency, f"A fault on the fast path, clearing {when}.")
    study.table(f"runs-{name}", table, "The columns that end in _in_all are for the whole run.")


def _pools(study: Study, baseline: pd.DataFrame) -> None:
    study.section("Pool size", "A page whose set is full falls back to the OS.")
    sizes = study.size(quick=["64KiB", "256KiB", "1MiB"], full=[f"{1 << n}MiB" for n in range(5)])
    vary = {"alloc.mode": MODES, "alloc.pool": sizes}
    table = _against(_measure(_sweep(study, "pools", PROGRAMS[:2], vary)), baseline)
    by = ["program", "alloc.mode"]
    for name, column, label in [
        ("pool-speedup", "speedup", "speed-up over the OS"),
        ("pool-fault-time", "fault_time", "cycles spent on faults"),
    ]:
        study.figure(name, plots.lines(table, "alloc.pool", column, by, ylabel=label))
    engine = table[table["alloc.mode"] == "engine"]
    hits = plots.lines(engine, "alloc.pool", "hit_rate", "program", ylabel="L1D hit rate (%)")
    study.figure("pool-hit-rate", hits, "Of the engine's data cache.")
    study.table("pools", table)
    rising = all(
        runs["speedup"].is_monotonic_increasing and runs["fault_time"].is_monotonic_decreasing
        for _, runs in table.groupby(by)
    )
    text = "Each larger pool is faster, and spends less time on faults"
    study.prediction(text, True, rising, where="Figures 7.2.4 and 7.2.5")


def run(study: Study) -> None:
    every_mode = {"alloc.mode": ["os", *MODES]}
    baseline = _measure(_sweep(study, "install", PROGRAMS, every_mode))
    installed = _against(baseline, baseline)
    study.section("Pages cleared as the pool is installed")
    _show(study, "install", installed, "as the pool is installed")
    _papers_figures(study, installed)
    _pools(study, baseline)

    study.section("Pages cleared at the fault")
    runs = _sweep(study, "fault", PROGRAMS, {"alloc.mode": MODES}, **{"alloc.zeroing": "fault"})
    at_fault = _against(_measure(runs), baseline)
    _show(study, "fault", at_fault, "at the fault")
    for mode in MODES:
        for text, ours, unit in [
            ("End-to-end gain", _gain(at_fault, mode), "%"),
            ("Fault speed-up", _mean(at_fault, mode, "fault_speedup"), "x"),
        ]:
            study.prediction(f"{text}, {mode}, clearing at the fault", None, ours, unit)

    study.section(
        "Energy",
        "Dynamic energy of whole runs. Clearing at install writes each page to DRAM before the "
        "program fetches it again, and once more when it is freed. Clearing at the fault leaves "
        "the page in the L2 for its first use.",
    )
    cuts = plots.bars(installed, "program", "energy_cut_in_all", "alloc.mode", ylabel="times less")
    study.figure("energy", cuts, "Against the OS, clearing as the pool is installed.")
    for table, when in [(installed, "as the pool is installed"), (at_fault, "at the fault")]:
        saved = 100 * (1 - 1 / _mean(table, "engine", "energy_cut_in_all"))
        study.prediction(f"Energy saved by the engine, clearing {when}", None, saved, "%")

    study.section(
        "The clock",
        "The thesis gives none. At 2 GHz, DRAM takes twenty times the cycles. A page cleared at "
        "install must be fetched from there, and one cleared at the fault need not be.",
    )
    clock = {"node.clock": "2GHz"}
    fast = _measure(_sweep(study, "clock", PROGRAMS, every_mode, **clock))
    fast = _against(fast, fast)
    _show(study, "2GHz", fast, "as the pool is installed, at 2 GHz")
    study.prediction("End-to-end gain, engine, at 2 GHz", None, _gain(fast, "engine"), "%")
    keys = {**clock, "alloc.zeroing": "fault"}
    runs = _sweep(study, "clock-fault", PROGRAMS, {"alloc.mode": ["engine"]}, **keys)
    gain = _gain(_against(_measure(runs), fast), "engine")
    study.prediction("End-to-end gain, engine, at 2 GHz, clearing at the fault", None, gain, "%")

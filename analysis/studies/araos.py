"""AraOS: a vector unit under virtual memory.

What do address translation, context switches and the timer tick cost a vector unit that borrows
the scalar core's MMU? The machine is the `araos` preset, and the paper is Perotti and others,
CF Companion 2025. To add its Table 1, name a folder with your own build of RiVEC, and a size:
farside study araos -- FOLDER [simtiny|simsmall]
"""

import math
from pathlib import Path

import pandas as pd

import farside
from farside.analysis import plots, rivec
from farside.analysis.study import Study, above, below
from farside.errors import InputError

PAGES = {32: 6, 64: 24, 128: 96}  # By the matrices' side.
PAPER_KNEES = {32: 16, 64: 32, 128: 128}
KNEE_CAUSE = (
    "Our matrices are aligned to pages, and the kernel touches little else, so six pages and the "
    "stack fit in 8 entries. Matrices that are not aligned take seven pages, and need 16."
)
RTL_CYCLES = {16: 2629, 32: 11455, 64: 70176}
ENTRIES = [2, 4, 8, 16, 32, 64, 128]
PLENTY = 1024  # TLB entries, so that no page of the run is ever missing.

NO_TICK = {"os.tick": "0s"}
# A region shorter than this many seconds meets no tick. RiVEC has no regions, so its kernels that
# are this short in the paper run without ticks: one that fell there by chance would double spmv.
HALF_A_TICK = 0.005
BARE_METAL = {"mmu.dtlb.entries": PLENTY, "vector.latency.translation": 0}
# The same with a TLB for each side, so that either can be shrunk alone.
APART = {**BARE_METAL, "vector.mmu": "private", "mmu.vector_tlb.entries": PLENTY}


def run(study: Study) -> None:
    if len(study.args) > 2:
        raise InputError("the araos study takes at most a RiVEC folder and a size")
    size = study.args[1] if len(study.args) == 2 else rivec.SIZES[0]
    cases = rivec.cases(Path(study.args[0]).expanduser().absolute(), size) if study.args else {}
    translation(study)
    context_switch(study)
    tick(study)
    own_workloads(study)
    against_rtl(study)
    if cases:
        table_one(study, cases, size)
    else:
        study.section("RiVEC", "Table 1 was not run, since no folder of binaries was named.")


def machines(entries: int) -> dict[str, dict[str, object]]:
    """The real machine, and two in which only one side's translations take time."""
    latency = farside.Cluster(preset="araos").vector.latency.translation
    return {
        "total": {"mmu.dtlb.entries": entries},
        "scalar": {**APART, "mmu.dtlb.entries": entries},
        "vector": {
            **APART,
            "mmu.vector_tlb.entries": entries,
            "vector.latency.translation": latency,
        },
    }


def translation(study: Study) -> None:
    sides = study.size(quick=[32, 64], full=list(PAGES))
    entries = study.size(quick=[2, 8, 16, 32, 128], full=ENTRIES)
    cases = {f"{part} {n}": keys for n in entries for part, keys in machines(n).items()}
    runs = study.sweep(
        "translation",
        "matmul",
        {
            "side": {str(side): {"args": ["vector", side]} for side in sides},
            "machine": {"bare": BARE_METAL, "apart": APART, **cases},
        },
        preset="araos",
        settings=NO_TICK,
    ).table("dtlb.misses", region="kernel")
    rows = {(int(row["side"]), row["machine"]): row for row in runs.to_dict("records")}

    def overhead(side: int, part: str, n: int) -> float:
        baseline = rows[side, "bare" if part == "total" else "apart"]
        return float(100 * (rows[side, f"{part} {n}"]["cycles"] / baseline["cycles"] - 1))

    def capacity_misses(side: int, n: int) -> int:
        return int(rows[side, f"total {n}"]["dtlb.misses"] - rows[side, "bare"]["dtlb.misses"])

    table = pd.DataFrame(
        {
            "pages": PAGES[side],
            "entries": n,
            "capacity misses": capacity_misses(side, n),
            **{part: overhead(side, part, n) for part in machines(n)},
        }
        for side in sides
        for n in entries
    )
    table["other"] = table["total"] - table["scalar"] - table["vector"]

    study.section(
        "Address translation",
        "Vector matmul against bare metal, where no translation misses or takes time. The scalar "
        "part is the overhead when only the core's accesses go through a TLB of that size, and the "
        "vector part likewise. The rest comes from sharing: the two evict each other's entries, "
        "and their walks meet in the L1. It is negative where one side's stalls hide the other's.",
    )
    study.figure(
        "overhead",
        plots.lines(
            table, "entries", "total", by="pages", xlabel="DTLB entries", ylabel="overhead (%)"
        ),
        "Each size levels off once its pages fit.",
    )
    study.figure(
        "overhead-parts",
        plots.bars(
            table[table["pages"] == PAGES[sides[-1]]],
            "entries",
            ["scalar", "vector", "other"],
            xlabel="DTLB entries",
            ylabel="overhead (%)",
        ),
        f"Its parts, for {PAGES[sides[-1]]} pages.",
    )
    study.table("overhead", table, "Overheads are in percent of the bare-metal time.")

    where = "AraOS, section 3.1"
    least, most = (table[table["entries"] == n]["total"] for n in (entries[0], entries[-1]))
    from_16 = table[table["entries"] >= 16]["total"].max()
    study.prediction("Least overhead with 2 DTLB entries", above(0), least.min(), "%", where=where)
    study.prediction("Most overhead from 16 entries", below(3.5), from_16, "%", where=where)
    study.prediction("Most overhead with 128 entries", below(1), most.max(), "%", where=where)
    # The paper's sizes are those that eliminate the DTLB-miss overhead, which needs no tolerance.
    for side in sides:
        knee = next((n for n in entries if capacity_misses(side, n) <= 0), math.nan)
        study.prediction(
            f"Entries that rid {PAGES[side]} pages of their DTLB misses",
            PAPER_KNEES[side],
            knee,
            where=where,
            cause="" if knee == PAPER_KNEES[side] else KNEE_CAUSE,
        )


def context_switch(study: Study) -> None:
    forms = {
        form: {"args": [form, study.size(quick=20, full=200)]} for form in ("scalar", "vector")
    }
    table = study.sweep(
        "switches", "switches", {"form": forms}, preset="araos", settings=NO_TICK
    ).table("os.context_switches", "vector.state_bytes", region="kernel")
    table["cycles_each"] = table["cycles"] / table["os.context_switches"]
    each = table.set_index("form")["cycles_each"]
    study.section(
        "Context switches",
        "Two threads yield to each other. Each switch includes the sched_yield call.",
    )
    study.table("switches", table)
    where = "AraOS, section 3.1"
    scalar_switch = farside.Cluster(preset="araos").os.cost.switch
    study.input("A scalar context switch", 1000, scalar_switch, "cycles", where=where)
    study.prediction(
        "Saving and restoring the vector registers",
        2000,
        each["vector"] - each["scalar"],
        "cycles",
        where=where,
    )


def tick(study: Study) -> None:
    # Rounds that last several ticks.
    rounds = study.size(quick={32: 60}, full={32: 512, 64: 64, 128: 8})
    table = study.sweep(
        "tick",
        "matmul",
        {
            "pages": {str(PAGES[n]): {"args": ["vector", n, rounds[n]]} for n in rounds},
            "tick": {"on": {}, "off": NO_TICK},
        },
        preset="araos",
    ).table("os.ticks", region="kernel")
    on, off = (table[table["tick"] == state].set_index("pages") for state in ("on", "off"))
    cost = farside.Cluster(preset="araos").os.cost.tick
    pollution = 100 * (on["cycles"] - cost * on["os.ticks"] - off["cycles"]) / off["cycles"]
    study.section(
        "The timer tick",
        "Pollution is what a run loses beyond the ticks' own cycles. Each tick empties the L1s and "
        "TLBs, which is the most that the kernel could do to them.",
    )
    study.table("tick", on[["cycles", "os.ticks"]].assign(pollution=pollution), "In percent.")
    where = "AraOS, section 3.1"
    study.input("A timer tick", 20_000, cost, "cycles", where=where)
    study.prediction("Most pollution from ticks", below(0.5), pollution.max(), "%", where=where)


def own_workloads(study: Study) -> None:
    small: dict[str, list[int]] = {
        "axpy": [2048],
        "jacobi-2d": [34, 2],
        "pathfinder": [256, 8],
        "vector-spmv": [128],
    }
    defaults: dict[str, list[int]] = {name: [] for name in ("matmul", *small)}
    sizes = study.size(quick=small, full=defaults)
    cases = {
        f"{name} {form}": {"program": name, "args": [form, *arguments]}
        for name, arguments in sizes.items()
        for form in ("scalar", "vector")
    }
    runs = study.sweep("workloads", None, {"case": cases}, preset="araos", settings=NO_TICK)
    cycles = runs.table(region="kernel").set_index("case")["cycles"]
    table = pd.DataFrame(
        {"workload": name, "scalar": cycles[f"{name} scalar"], "vector": cycles[f"{name} vector"]}
        for name in sizes
    )
    table["speedup"] = table["scalar"] / table["vector"]
    study.section("The bundled workloads", "These are not RiVEC's programs, nor its sizes.")
    study.table("workloads", table, "Cycles in each kernel.")


def against_rtl(study: Study) -> None:
    # An assumption: Ara's own test SoC has SRAM in place of Cheshire's L2, so it is the fastest.
    settings = {**BARE_METAL, **NO_TICK, "l2.latency": 4, "l1.miss_latency": 4}
    settings |= {"vector.lanes": 4, "vector.vlen": 4096}
    sides = {str(side): {"args": ["vector", side]} for side in RTL_CYCLES}
    runs = study.sweep("rtl", "matmul", {"side": sides}, preset="araos", settings=settings)
    for row in runs.table(region="kernel").to_dict("records"):
        study.prediction(
            f"Bare-metal matmul of side {row['side']} on 4 lanes",
            RTL_CYCLES[int(row["side"])],
            row["cycles"],
            "cycles",
            where="an RTL run of Ara's fmatmul, in aitesam961/ara-build-playground",
        )


def table_one(study: Study, cases: dict[str, dict[str, object]], size: str) -> None:
    brief = [p.name for p in rivec.PROGRAMS if p.paper[rivec.SIZES.index(size)][0] < HALF_A_TICK]
    cases = {
        name: case | NO_TICK if name.split()[0] in brief else case for name, case in cases.items()
    }
    runs = study.sweep("rivec", None, {"case": cases}, preset="araos")
    rows = []
    for program in rivec.PROGRAMS:
        seconds = {
            form: program.seconds(runs.result(case=f"{program.name} {form}"))
            for form in rivec.FORMS
            if f"{program.name} {form}" in cases
        }
        if not seconds:
            continue
        seconds.setdefault("Vu", math.nan if program.sums else seconds["V"])
        ours = [seconds["S"], seconds["S"] / seconds["V"], seconds["S"] / seconds["Vu"]]
        row: dict[str, object] = {"program": program.name}
        paper = program.paper[rivec.SIZES.index(size)]
        for form, theirs, value in zip(rivec.FORMS, paper, ours, strict=True):
            row |= {f"{form} paper": theirs, form: value}
        rows.append(row)
    table = pd.DataFrame(rows)
    for form in ("V", "Vu"):
        table[f"{form} error"] = 100 * (table[form] / table[f"{form} paper"] - 1)

    study.section(
        f"RiVEC at {size}",
        "S is the scalar time in seconds. V and Vu are speed-ups with ordered and unordered sums. "
        "Kernels that take the paper under half a tick's period run without ticks.",
    )
    study.figure("rivec", plots.bars(table, "program", ["V paper", "V"], ylabel="speed-up"))
    study.table("rivec", table, "Errors are in percent.")
    errors = pd.concat([table["V error"], table["Vu error"]]).dropna().abs()
    where = "AraOS, Table 1"
    study.prediction(
        f"Mean error of {len(errors)} speed-ups of {len(table)} RiVEC programs",
        None,
        errors.mean(),
        "%",
        cause="It depends on the compiler: the paper's is GCC 13 with glibc. See docs/araos.md.",
        where=where,
    )
    study.prediction("Their median error", None, errors.median(), "%", where=where)
    for speedup in table[table["program"] == "canneal"]["V"]:
        study.prediction("canneal is slower with vectors", True, bool(speedup < 1), where=where)

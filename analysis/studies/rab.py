"""RAB misses: handled on the accelerator, on the host, or never taken.

Vogel and others let a many-core accelerator walk the host's page table and manage its own
Remapping Address Block. Their host is ARMv7 with two levels of tables; ours is RISC-V with three.
Times are the accelerator's cycles from the start of an offload to its end, with seven workers under
every handler.
"""

from collections.abc import Mapping
from itertools import product

import pandas as pd

from farside.analysis import plots
from farside.analysis.study import Study, above, between

HANDLERS = ["host", "accelerator", "ideal"]
CYCLES = "accelerator.cycles"
OF_IDEAL = "% of ideal"

CHEAP_MISS = """The whole gap is in reading tables, on which the paper spends about 225 cycles. It
    gives no latency for its FPGA's path to memory, and ours (rab.port_latency) is an assumption.
    The table of miss costs shows how much that matters."""
ONE_HANDLER = """Seven workers miss at once and one handler serves them in turn, so the handler's
    rate sets the pace, and over our assumed path an ideal transfer is quick beside a miss. The
    paper gives neither its path's latency nor its number of workers; the last table varies both."""
OWN_KERNEL = """Our kernel and data are our own, so the work between two misses is not the
    paper's; how much that matters is untested."""


def run(study: Study) -> None:
    _miss_cost(study)
    _memory_copy(study)
    _pointer_chasing(study)
    _forests(study)
    _applications(study)
    _sensitivity(study)


def _compare(study: Study, name: str, cases: Mapping[str, Mapping[str, object]]) -> pd.DataFrame:
    """One row for each case: the two real handlers against the ideal, and against each other."""
    runs = study.sweep(name, None, {"case": cases, "rab.handler": HANDLERS}, preset="rab")
    table = runs.table(CYCLES, "rab.misses")
    cycles = table.pivot(index="case", columns="rab.handler", values=CYCLES).loc[list(cases)]
    misses = table[table["rab.handler"] == "accelerator"].set_index("case")["rab.misses"]
    return pd.DataFrame(
        {
            "host": 100 * cycles["ideal"] / cycles["host"],
            "accelerator": 100 * cycles["ideal"] / cycles["accelerator"],
            "speedup": cycles["host"] / cycles["accelerator"],
            "misses": misses.loc[list(cases)],
        }
    )


def _grid(study: Study, program: str, axes: Mapping[str, list[int]]) -> pd.DataFrame:
    """The axes are the program's arguments, in order."""
    points = list(product(*axes.values()))
    cases = {f"{program} {point}": {"program": program, "args": point} for point in points}
    found = _compare(study, program, cases).reset_index(drop=True)
    table = pd.concat([pd.DataFrame(points, columns=list(axes)), found], axis="columns")
    study.table(program, table, f"The two handlers' columns are in {OF_IDEAL}.")
    return table


def _plot(study: Study, name: str, table: pd.DataFrame, x: str, by: str, caption: str) -> None:
    long = table.melt([x, by], ["host", "accelerator"], "handler", OF_IDEAL)
    study.figure(name, plots.lines(long, x, OF_IDEAL, by=["handler", by]), caption)


def _miss_cost(study: Study) -> None:
    study.section("One miss", "A single worker touches the pages of an array at random.")
    machines: dict[str, dict[str, object]] = {
        "host": {"rab.handler": "host"},
        "accelerator": {},
        "port latency 60": {"rab.port_latency": 60},
        "port latency 120": {"rab.port_latency": 120},
    }
    args = study.size(quick=[256, 256], full=[2048, 4096])
    runs = study.sweep("miss", "rab-miss", {"machine": machines}, args=args, preset="rab")
    totals = runs.table("rab.misses", "rab.miss_cycles", "rab.table_cycles").set_index("machine")
    cost = totals["rab.miss_cycles"] / totals["rab.misses"]
    in_tables = 100 * totals["rab.table_cycles"] / totals["rab.miss_cycles"]
    study.table("miss", pd.DataFrame({"cycles a miss": cost, "% reading tables": in_tables}))

    study.input("A miss on the host", 5400, cost["host"], "cycles", where="Section 5")
    study.prediction(
        "A miss on the accelerator", 450, cost["accelerator"], "cycles", CHEAP_MISS, "Section 7.3"
    )
    ratio = cost["host"] / cost["accelerator"]
    study.prediction("Its speed-up over the host", 11, ratio, "x", CHEAP_MISS, "Section 7.3")


def _memory_copy(study: Study) -> None:
    study.section("Memory copy")
    sizes = study.size(quick=[64, 256], full=[64, 96, 128, 256, 1024])
    turns = study.size(quick=[2], full=[1, 16])
    table = _grid(study, "memory-copy", {"KiB": sizes, "iterations": turns, "prefetch": [0]})
    caption = "Repeats amortise the misses only while the buffer fits the slices."
    _plot(study, "memory-copy", table, "KiB", "iterations", caption)
    case = {"program": "memory-copy", "args": [sizes[-1], turns[-1], 1]}
    ahead = _compare(study, "prefetch", {"prefetch": case})

    study.prediction(
        "Memory copy: speed-up over host handling, on the largest buffer",
        between(3.8, 4),
        table["speedup"].iloc[-1],
        "x",
        """Each page costs one miss and one transfer. The paper's ratio and miss costs imply about
        1,250 cycles for a page's transfer; our assumed bus takes 512, and our miss is cheaper.""",
        "Figure 11",
    )
    claim = "Memory copy with prefetching (the paper: very close to ideal)"
    study.prediction(claim, None, ahead["accelerator"].iloc[0], OF_IDEAL, where="Figure 12")


def _pointer_chasing(study: Study) -> None:
    study.section("Pointer chasing")
    axes = {
        "vertices": study.size(quick=[300], full=[10_000]),
        "bytes": study.size(quick=[1036], full=[44, 2060]),
        "cycles a vertex": study.size(quick=[1000], full=[10, 100, 1000]),
    }
    table = _grid(study, "pointer-chasing", axes)
    _plot(study, "pointer-chasing", table, "cycles a vertex", "bytes", "On a random graph.")
    # The paper's claim is for 0.28 to 28 cycles a byte, and its vertices have 8 bytes of header.
    intensity = (table["cycles a vertex"] / (table["bytes"] - 8)).round(2)
    claimed = table["accelerator"][intensity.between(0.28, 28)]
    for case, paper, ours in [("worst", 60, claimed.min()), ("best", 88, claimed.max())]:
        study.prediction(
            f"Pointer chasing at {case}", paper, ours, OF_IDEAL, ONE_HANDLER, "Figure 9"
        )


def _forests(study: Study) -> None:
    study.section("Random forests")
    axes = {
        "levels": study.size(quick=[5, 11], full=[5, 8, 10, 12, 14, 16]),
        "bytes": study.size(quick=[268], full=[28, 268]),
        "cycles a vertex": [100],
        "samples": study.size(quick=[50], full=[1000]),
    }
    table = _grid(study, "forest", axes)
    _plot(study, "forest", table, "levels", "bytes", "The knee: the tree outgrows the slices.")
    claim = "Forests: the greatest speed-up over host handling"
    cause = f"{ONE_HANDLER} {CHEAP_MISS}"
    study.prediction(claim, 2.4, table["speedup"].max(), "x", cause, "Figure 10")


def _applications(study: Study) -> None:
    study.section("Applications")
    programs = {
        "PageRank, small": ("pagerank", study.size(quick=[400, 1], full=[4000])),
        "PageRank, large": ("pagerank", study.size(quick=[6000, 1], full=[10_000])),
        "Hough forest": ("hough", study.size(quick=[1, 10, 16], full=[4])),
        "Face detection": ("faces", study.size(quick=[4, 26], full=[20])),
    }
    cases = {name: {"program": program, "args": args} for name, (program, args) in programs.items()}
    table = _compare(study, "applications", cases)
    study.table("applications", table, "PageRank has 4,000 and 10,000 vertices.")
    bars = plots.bars(table.reset_index(), "case", ["host", "accelerator"], ylabel=OF_IDEAL)
    study.figure("applications", bars)

    pagerank = """The paper's PageRank computes in a software fixed-point library. Ours needs one
        division for a vertex and one atomic addition for an edge, so little work hides a miss;
        how much that matters is untested."""
    pagerank += f" {ONE_HANDLER}"
    claim = "PageRank, large: speed-up over host handling"
    study.prediction(claim, 1.5, table["speedup"]["PageRank, large"], "x", pagerank, "Figure 13")
    for name in programs:
        cause = pagerank if name.startswith("PageRank") else f"{OWN_KERNEL} {ONE_HANDLER}"
        ours = table["accelerator"][name]
        study.prediction(name, above(95), ours, OF_IDEAL, cause if ours < 95 else "", "Section 8")


def _sensitivity(study: Study) -> None:
    study.section("What the gaps depend on", "The most miss-bound cases, on other machines.")
    programs = study.size(
        quick={"pointer-chasing": [300, 1036]},
        full={
            "pointer-chasing": [10_000, 44, 10],
            "forest": [16, 28, 100, 1000],
            "pagerank": [10_000],
            "hough": [4],
            "memory-copy": [1024, 16],
        },
    )
    machines = {
        "port latency 120": {"rab.port_latency": 120},
        "one worker": {"accelerator.harts": 2},
        "one worker, port latency 120": {"accelerator.harts": 2, "rab.port_latency": 120},
    }
    cases = {
        f"{program}: {machine}": {"program": program, "args": args, **settings}
        for program, args in programs.items()
        for machine, settings in machines.items()
    }
    study.table("sensitivity", _compare(study, "sensitivity", cases))

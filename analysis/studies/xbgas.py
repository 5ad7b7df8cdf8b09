"""xBGAS against a conventional RDMA NIC.

This repeats section VI of Wang et al., "xBGAS: A Global Address Space Extension on RISC-V for High
Performance Computing" (IPDPS 2021), on the machine of its Table III. Each program is one binary,
run once on each transport.

The paper's baseline was Open MPI's OpenSHMEM over UCX. Ours is the same thin runtime as on xBGAS,
over a driver with no layers and a NIC with no I/O bus to cross. So our gaps are what the
instructions themselves buy, and the paper's also hold the cost of a general-purpose software stack.
"""

from __future__ import annotations

from dataclasses import dataclass

import pandas as pd

import farside
from farside import analysis
from farside.analysis import files, plots
from farside.analysis.study import Study
from farside.sweeps import Sweep

TRANSPORTS = {"shmem.transport": ["xbgas", "rdma"]}
METHODS = {
    "single elements": {"shmem.element_limit": "1GiB"},
    "bulk": {"shmem.element_limit": "0B"},
    "conventional DMA": {"shmem.transport": "rdma"},
}
SINGLE, BULK, DMA = METHODS
REPEATS = 8  # Calls in each region of the `transfers` workload.
PAIR, BROADCAST, RANDOM = 1, 2, 4  # Its parts.
LEAN_BASELINE = """The likely cause, untested, is that the baseline is a lean driver under the same
    runtime, not Open MPI over UCX."""


@dataclass(frozen=True)
class Workload:
    program: str
    region: str
    quick: str
    full: str


WORKLOADS = {
    "GUPS": Workload("gups", "update", "8 100", "10 1000"),
    "gather": Workload("gather", "gather", "100", "1000"),
    "scatter": Workload("scatter", "scatter", "100", "1000"),
    "random put": Workload("random_put", "put", "50 8", "500 8"),
    "random get": Workload("random_get", "get", "50 8", "500 8"),
    "broadcast": Workload("collectives", "broadcast", "8 4 broadcast", "8 32 broadcast"),
    "reduce": Workload("collectives", "reduce", "8 4 reduce", "8 32 reduce"),
    "all-to-all": Workload("collectives", "alltoall", "8 2 alltoall", "8 8 alltoall"),
    "integer sort": Workload("integer_sort", "sort", "256", "4096"),
    "alignment": Workload("alignment", "align", "32 8", "128 64"),
}


def run(study: Study) -> None:
    nodes = study.size(quick=4, full=64)
    machine = farside.Cluster(nodes, "xbgas")
    study.input("NLB entries", paper=512, ours=machine.nlb.entries, where="Table III")
    applications(study, nodes)
    single_transfers(study)
    broadcasts(study)
    loaded_network(study, nodes)
    nlb_sizes(study, nodes)
    topologies(study, nodes)
    scaling(study, nodes)


def own_instructions(result: farside.Result, region: str) -> int:
    """Those of the program's own functions, in a run where each instruction takes one cycle.

    The linker puts a program's functions first, and then the runtime's and the C library's.
    """
    names = files.read_functions(result.path)
    runtime = min(at for at, name in names.items() if name.startswith(("shmem_", "pshmem_")))
    stats = result.stats
    rows = stats[(stats["unit"] == "function") & (stats["region"] == region)]
    return int(rows["value"][rows["index"].between(1, runtime - 1)].sum())


def applications(study: Study, nodes: int) -> None:
    cases = {"xbgas": {}, "rdma": {"shmem.transport": "rdma"}, "untimed": {"core.timing": "none"}}
    rows = []
    for name, workload in WORKLOADS.items():
        args = study.size(workload.quick, workload.full)
        vary = {"nodes": [nodes], "case": cases}
        runs = study.sweep(name.replace(" ", "-"), workload.program, vary, args=args)
        timed = runs.table(region=workload.region).set_index("case")
        own = own_instructions(runs.result(case="untimed"), workload.region)
        row: dict[str, object] = {"workload": name, "args": args}
        for transport in ("xbgas", "rdma"):
            row[f"{transport}_cycles"] = timed["cycles"][transport]
            row[f"{transport}_instructions"] = timed["instructions"][transport] - own
        rows.append(row)
    table = pd.DataFrame(rows)
    table["gain"] = 100 * (1 - table["xbgas_cycles"] / table["rdma_cycles"])
    table["saved"] = 100 * (1 - table["xbgas_instructions"] / table["rdma_instructions"])

    study.section(
        "Workloads",
        f"On {nodes} nodes. The gain is the share of the RDMA run's time that xBGAS saves, in the "
        "workload's timed region. Communication instructions are those outside the program's own "
        "functions: the runtime's, and the C library's.",
    )
    study.figure(
        "gain", plots.bars(table, "workload", "gain", ylabel="run time saved (%)"), "As Figure 7."
    )
    study.figure(
        "instructions-saved",
        plots.bars(table, "workload", "saved", ylabel="communication instructions saved (%)"),
        "As Figure 10.",
    )
    study.table("workloads", table, "Cycles of the slowest node; instructions of all nodes.")
    cause = f"{LEAN_BASELINE} The workloads are our own versions of the paper's."
    study.prediction("Mean run-time gain", 21.96, table["gain"].mean(), "%", cause, "Figure 7")
    cause += """ The best gain also depends on the code's layout, since branches can share a counter
        in the core's predictor. A large core.branch.counters removes that effect."""
    study.prediction("Best run-time gain", 37.29, table["gain"].max(), "%", cause, "Figure 7")
    study.prediction(
        "Communication instructions saved",
        69.26,
        table["saved"].mean(),
        "%",
        LEAN_BASELINE,
        "Figure 10",
    )


def per_call(runs: Sweep, axis: str, name: str, sizes: list[int], nodes: int = 1) -> pd.DataFrame:
    """What one call of the regions `NAME SIZE` costs, less its loop on each of `nodes`."""
    counted = [
        "nic.operation_cycles",
        "nic.bytes_sent",
        "nic.bytes_received",
        "nic.payload_bytes_sent",
    ]
    loop = runs.table(region="nothing").set_index(axis)[["cycles", "instructions"]]
    tables = []
    for size in sizes:
        table = runs.table(*counted, region=f"{name} {size}").set_index(axis)
        costs = table[["cycles", "instructions", *counted]].astype(float)
        costs["cycles"] -= loop["cycles"]
        costs["instructions"] -= nodes * (loop["instructions"] - REPEATS)  # Keeps the return.
        tables.append((costs / REPEATS).assign(bytes=size).reset_index())
    return pd.concat(tables, ignore_index=True)


def doublings(first: int, last: int) -> list[int]:
    return [first << step for step in range((last // first).bit_length())]


def by_method(table: pd.DataFrame, value: str) -> pd.DataFrame:
    return table.pivot_table(index="bytes", columns="method", values=value, observed=True)


def holds_up_to(wins: pd.Series[bool]) -> int:
    """The last size of an unbroken run from the first, or 0."""
    return int(max(wins.index[wins.cummin()], default=0))


def single_transfers(study: Study) -> None:
    sizes = doublings(1, study.size(quick=2048, full=128 << 10))
    vary = {"nodes": [2], "method": {**METHODS, "default": {}}}
    runs = study.sweep("pair", "transfers", vary, args=[sizes[-1], PAIR])
    calls = {name: per_call(runs, "method", name, sizes) for name in ("get", "put")}
    table = pd.concat(calls, names=["call"]).reset_index("call")
    default = table[table["method"] == "default"].copy()
    default["software"] = 100 * (1 - default["nic.operation_cycles"] / default["cycles"])
    # Several elements are in the NIC at once, so their cycles there do not add up to a time.
    default = default[(default["bytes"] <= 8) | (default["bytes"] >= 64)]
    puts = default[default["call"] == "put"].set_index("bytes")
    payload = (
        100 * puts["nic.payload_bytes_sent"] / (puts["nic.bytes_sent"] + puts["nic.bytes_received"])
    )

    study.section(
        "Single transfers",
        "Between two neighbours on an idle network, with warm caches. A put includes the quiet "
        "that completes it. The software share is the part of a call's time that is outside "
        "the NIC and the network.",
    )
    study.figure(
        "software-share",
        plots.lines(default, "bytes", "software", by="call", ylabel="software share (%)"),
        "As Figures 8 and 9.",
    )
    study.figure(
        "payload-share",
        plots.lines(payload.rename("share").reset_index(), "bytes", "share", ylabel="payload (%)"),
        "As Figure 12: of the bytes in a request and its response, before padding to flits.",
    )
    for call, paper, figure in (("get", 9.72, "Figure 8"), ("put", 9.70, "Figure 9")):
        ours = default[(default["call"] == call) & (default["bytes"] == 8)]["software"].item()
        cause = """The share depends on the round trip, which the paper does not give. Ours rests
            on the assumed nic.latency: halving that raises the share by about two fifths."""
        study.prediction(f"Software share of an 8 B {call}", paper, ours, "%", cause, figure)
    study.input("Payload share at 1 B", 11.11, round(payload[1], 2), "%", where="Figure 12")
    study.input("Payload share at 1 KiB", 99.22, round(payload[1024], 2), "%", where="Figure 12")
    study.table("transfers", table, "The cost of one call.")
    methods(study, calls["put"].query("bytes >= 8 and method != 'default'"))


def methods(study: Study, puts: pd.DataFrame) -> None:
    for name, value, figure in (("instructions", "instructions", 15), ("latency", "cycles", 17)):
        chart = plots.lines(puts, "bytes", value, by="method", yscale="log")
        study.figure(f"put-{name}", chart, f"As Figure {figure}: one put and its quiet.")
    count, time = by_method(puts, "instructions"), by_method(puts, "cycles")
    one_instruction = """Our bulk transfer is one instruction, as in the newest xBGAS, so it is as
        cheap as one element. The paper's was a sequence that programs a DMA engine."""
    zynq = """The paper's DMA baseline was a Zynq's DMA engine and its driver, which take far more
        instructions for a transfer. Ours writes one descriptor. The paper's driver is untested
        here."""
    overlap = """The paper adds network time to instruction time, at 75 MHz with 4-byte elements.
        Here the two overlap, and bulk and DMA transfers first wait for the NIC to read their
        source. How much of the gap each explains is untested."""
    for claim, paper, wins, cause, figure in (
        ("take fewer instructions than bulk", 64, count[SINGLE] < count[BULK], one_instruction, 15),
        ("take fewer instructions than DMA", 32768, count[SINGLE] < count[DMA], zynq, 15),
        ("are faster than bulk", 8, time[SINGLE] < time[BULK], overlap, 17),
        ("are faster than DMA", 128, time[SINGLE] < time[DMA], overlap, 17),
    ):
        text = f"Single elements {claim} up to"
        study.prediction(text, paper, holds_up_to(wins), "B", cause, f"Figure {figure}")
    fewer, faster = (bool((one[BULK] < one[DMA]).all()) for one in (count, time))
    study.prediction(
        "Bulk always takes fewer instructions than DMA", True, fewer, where="Figure 15"
    )
    study.prediction("Bulk is always faster than DMA", True, faster, where="Figure 17")


def broadcasts(study: Study) -> None:
    nodes, sizes = 6, doublings(8, 32 << 10)
    vary = {"nodes": [nodes], **TRANSPORTS}
    runs = study.sweep("six-nodes", "transfers", vary, args=[sizes[-1], BROADCAST, sizes[0]])
    table = per_call(runs, "shmem.transport", "broadcast", sizes, nodes)
    count = table.pivot_table("instructions", "bytes", "shmem.transport", observed=True)
    ratio = count["rdma"] / count["xbgas"]

    study.section("Broadcast on six nodes")
    study.figure(
        "broadcast",
        plots.lines(table, "bytes", "instructions", by="shmem.transport"),
        "As Figure 11: the instructions of all six nodes in one broadcast.",
    )
    study.table("broadcast", count.assign(ratio=ratio))
    cause = f"""{LEAN_BASELINE} Both run the same tree, and both leave long copies to the NIC, so
        neither count keeps growing with the size as the paper's baseline did."""
    for word, paper, ours in (("least", 3.41, ratio.min()), ("most", 22.01, ratio.max())):
        study.prediction(
            f"Times fewer broadcast instructions, at {word}", paper, ours, "x", cause, "Figure 11"
        )


def loaded_network(study: Study, nodes: int) -> None:
    sizes = doublings(8, study.size(quick=256, full=1024))
    vary = {"nodes": [nodes], "method": METHODS}
    runs = study.sweep("random-puts", "transfers", vary, args=[sizes[-1], RANDOM, sizes[0]])
    table = per_call(runs, "method", "random", sizes, nodes)
    time = by_method(table, "cycles")

    study.section("A loaded network", f"All {nodes} nodes put to random others, one put at a time.")
    chart = plots.lines(table, "bytes", "cycles", by="method", yscale="log")
    study.figure("loaded-latency", chart, "As Figure 16, with the time of the calls included.")
    slower = bool(time[SINGLE][sizes[-1]] > time[BULK][sizes[-1]])
    study.prediction(
        "Under load, a long transfer is faster in bulk", True, slower, where="Figure 16"
    )


def random_gets(study: Study, name: str, vary: dict[str, object], *statistics: str) -> pd.DataFrame:
    workload = WORKLOADS["random get"]
    runs = study.sweep(name, workload.program, vary, args=study.size(workload.quick, workload.full))
    return runs.table(*statistics, region=workload.region)


def nlb_sizes(study: Study, nodes: int) -> None:
    entries = study.size(quick=[2, 512], full=[8, 32, 64, 128, 512])
    table = random_gets(
        study, "nlb", {"nodes": [nodes], "nlb.entries": entries}, "nlb.hits", "nlb.misses"
    )
    table["miss_rate"] = 100 * table["nlb.misses"] / (table["nlb.hits"] + table["nlb.misses"])
    cycles = table.set_index("nlb.entries")["cycles"]

    study.section(
        "NLB size", f"Random gets on {nodes} nodes, from an object with a namespace for each."
    )
    study.figure("nlb", plots.lines(table, "nlb.entries", "miss_rate", ylabel="NLB misses (%)"))
    study.table("nlb", table)
    text = f"The time of random gets with {entries[0]} NLB entries, against 512"
    study.prediction(text, None, cycles[entries[0]] / cycles[512], "x")


def topologies(study: Study, nodes: int) -> None:
    names = ["mesh", "torus", "fattree", "dragonfly"]
    table = random_gets(
        study, "topologies", {"nodes": [nodes], "network.topology": names, **TRANSPORTS}
    )
    study.section("Topology", f"Random gets on {nodes} nodes.")
    study.figure(
        "topologies", plots.bars(table, "network.topology", "cycles", by="shmem.transport")
    )
    study.table("topologies", table)
    cycles = table[table["shmem.transport"] == "xbgas"].set_index("network.topology")["cycles"]
    text = "The speed-up of random gets on the best topology, over the mesh"
    study.prediction(text, None, cycles["mesh"] / cycles.min(), "x")


def scaling(study: Study, largest: int) -> None:
    counts = [count for count in (1, 4, 16, 64) if count <= largest]
    side = study.size(quick=32, full=256)  # Of the whole plate, when that is fixed.
    tiles = {
        "strong": {count: side // round(count**0.5) for count in counts},
        "weak": dict.fromkeys(counts, side // round(largest**0.5)),
    }
    study.section(
        "Scaling",
        f"Four steps of the stencil. Strong scaling divides a plate of {side} by {side} points, "
        f"and weak scaling gives every node the tile that it has on {largest} nodes.",
    )
    for kind, tile in tiles.items():
        sizes = {f"n{count}": {"nodes": count, "args": f"{tile[count]} 4"} for count in counts}
        runs = study.sweep(kind, "stencil", {"size": sizes, **TRANSPORTS})
        table = analysis.speedup(runs.table(region="stencil"), {"size": "n1"})
        table["nodes"] = [int(size.removeprefix("n")) for size in table["size"]]
        label = "speed-up" if kind == "strong" else "efficiency"
        study.figure(
            kind, plots.lines(table, "nodes", "speedup", by="shmem.transport", ylabel=label)
        )
        study.table(kind, table)
        last = table[table["nodes"] == largest].set_index("shmem.transport")["speedup"]
        for transport in ("xbgas", "rdma"):
            text = f"{kind.capitalize()} scaling {label} on {largest} nodes, {transport}"
            study.prediction(text, None, last[transport], "x")

"""First touch across a cluster: eager, served by the OS, or served by the engine.

Every node keeps allocating symmetric memory, and each new page is first touched by a blocking
atomic from another node. The Valinor thesis stops at one core, so these results are ours alone.
Name your own libraries after -- to see them beside the eight.
"""

import pandas as pd

from farside import analysis, libraries
from farside.analysis import plots
from farside.analysis.study import Study

REGION = "grow"
BASELINE = "OS"
ZEROING = {"fault": "at the fault", "install": "as the pool is installed"}


def _policies(own: list[str]) -> dict[str, dict[str, object]]:
    return {
        "software": {"alloc.mode": "software"},
        "fixed": {"alloc.mode": "fixed"},
        **{
            library.rpartition("/")[2]: {"alloc.mode": "engine", "alloc.library": library}
            for library in [*libraries.bundled(), *own]
        },
    }


def _measure(study: Study, name: str, systems: dict[str, dict[str, object]]) -> pd.DataFrame:
    runs = study.sweep(
        name,
        "growth",
        {"system": systems, "os.fragmentation": study.size(quick=[0, 100], full=[0, 50, 100])},
        settings={"nodes": study.size(quick=4, full=64)},
        args=study.size(quick=[3, 8], full=[8, 16]),
    )
    counts = ("alloc.pages_placed", "alloc.fallbacks_full", "core.stall_os")
    tails = analysis.percentiles(runs, "latency.atomic", REGION, at=(50, 99, 99.9, 100))
    table = runs.table(*counts, region=REGION).join(tails[["p50", "p99", "p99.9", "p100"]])
    return table.assign(whole_run=runs.table()["cycles"]).astype({"system": "str"})


def _show(study: Study, zeroing: str, table: pd.DataFrame) -> None:
    study.section(f"Pages cleared {ZEROING[zeroing]}", "The OS always clears as it allocates.")
    by = "os.fragmentation"
    for name, column, label, caption in [
        ("speedup", "speedup", "speed-up over the OS", "Of the rounds, allocation included."),
        ("tail", "p99.9", "99.9th percentile (cycles)", "Of the atomics that touch fresh pages."),
    ]:
        scale = "log" if name == "tail" else "linear"
        figure = plots.bars(table, "system", column, by, ylabel=label, xlabel="", yscale=scale)
        figure.axes[0].tick_params(axis="x", labelrotation=45)
        study.figure(f"{name}-{zeroing}", figure, caption)
    study.table(
        f"runs-{zeroing}", table, "The rounds; whole_run adds start-up and clearing the pool."
    )


def run(study: Study) -> None:
    kernels: dict[str, dict[str, object]] = {
        BASELINE: {"os.paging": "demand"},
        "OS, huge": {"os.huge_pages": "always"},
        "eager": {"os.paging": "eager"},
    }
    by_kernel = _measure(study, "os", kernels)
    study.note(
        "os.fragmentation is the share of 2 MiB blocks that start broken. It decides whether the "
        "OS finds huge pages. The pool is set aside at boot, so a library feels it only through "
        "its fallbacks and the page tables."
    )
    for zeroing, when in ZEROING.items():
        policies = {
            name: {**keys, "alloc.zeroing": zeroing} for name, keys in _policies(study.args).items()
        }
        table = pd.concat([by_kernel, _measure(study, zeroing, policies)], ignore_index=True)
        table = analysis.speedup(table, {"system": BASELINE})
        _show(study, zeroing, table)

        whole = table[table["os.fragmentation"] == 0].set_index("system")
        shown = ["eager", BASELINE] if zeroing == "fault" else []
        for system in [*shown, "ultrafast", "runahead"]:
            name = system if system in kernels else f"{system}, clearing {when}"
            if system != BASELINE:
                study.prediction(
                    f"Speed-up over the OS: {name}", None, whole["speedup"][system], "x"
                )
            study.prediction(
                f"99th-percentile first touch: {name}", None, whole["p99"][system], "cycles"
            )

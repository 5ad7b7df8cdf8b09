"""Who allocates a page changes time and placement, and nothing that a program computes."""

import functools
from pathlib import Path

import pytest

from farside import Result, libraries
from small_workloads import ACCELERATOR_WORKLOADS, VECTOR_WORKLOADS
from support import BUILTIN, EVERY_CASE, ROOT, simulated, total

SYSTEMS = [
    ("fixed", "ultrafast"),
    *((mode, library) for mode in ("software", "engine") for library in libraries.bundled()),
]
ALONE = dict.fromkeys(["spmv", "vvadd", "median", "transpose", "json", "sortmix"], "100")
ON_THREE_NODES = {
    "gups": "10 100",
    "growth": "3 4 10",
    "latency": "8192",
    **dict.fromkeys(["alignment", "all_to_all", "bfs", "collectives", "gather", "incast"], ""),
    **dict.fromkeys(["integer_sort", "random_get", "random_put", "scatter", "stencil"], ""),
    "transfers": "64",
}
# A preset, a workload and its arguments.
ON_OTHER_UNITS = [
    *(("araos", name, ["vector", *args]) for name, args in VECTOR_WORKLOADS.items()),
    ("araos", "switches", ["vector", 10]),
    *(("rab", name, args) for name, args in ACCELERATOR_WORKLOADS.items()),
    ("migration", "dgemm", ["trap", 16, 2, 1, 0, 1]),
    ("migration", "round-trip", ["trap", 3]),
]
each_system = pytest.mark.parametrize(("mode", "library"), SYSTEMS)


def using(mode, library, **more):
    return {"alloc.mode": mode, "alloc.library": library, **more}


def test_there_are_eight_libraries():
    assert len(libraries.bundled()) == 8


def test_the_memory_cases_hold_under_the_os(run, program):
    run(program, "semantics")


@each_system
def test_workloads_verify(run, mode, library, engine):
    """Each system takes a different share of the workloads, unless every case is asked for."""
    step = 1 if EVERY_CASE else 4 if engine == "embedded" else 14
    first = SYSTEMS.index((mode, library)) % step
    settings = using(mode, library, **BUILTIN)
    for nodes, workloads in [(1, ALONE), (3, ON_THREE_NODES)]:
        for name, args in list(workloads.items())[first::step]:
            result = run(name, *args.split(), nodes=nodes, settings=settings, engine=engine)
            assert result.stdout().endswith("verification passed\n")
            assert " placed 0 pages" not in libraries.summary(result)


@each_system
def test_workloads_for_other_units_verify(run, mode, library, engine):
    """Each system takes one workload on each engine, unless every case is asked for."""
    turn = SYSTEMS.index((mode, library)) + (len(VECTOR_WORKLOADS) if engine == "sst" else 0)
    cases = ON_OTHER_UNITS if EVERY_CASE else [ON_OTHER_UNITS[turn % len(ON_OTHER_UNITS)]]
    for preset, name, args in cases:
        how = {"preset": preset, "nodes": 3 if name == "vector-stencil" else 1}
        how["settings"] = using(mode, library, **BUILTIN, **{"alloc.pool": "4MiB"})
        result = run(name, *args, **how, engine=engine)
        assert result.stdout().endswith("verification passed\n"), name
        assert total(result, "alloc.pages_placed") > 0, name


@each_system
def test_the_oss_own_memory_tests_pass(run, guest, mode, library, engine):
    run = functools.partial(run, engine=engine)
    settings = using(mode, library, **BUILTIN, **{"node.cores": 2, "mmu.l2tlb.entries": 64})
    process, remote = guest("os_process.c", "-g"), guest("os_remote.c", "-g")
    for case in ("replace", "straddle"):
        run(process, case, settings={**settings, "mmu.walk_cache.entries": 4})
    run(process, "churn", 40, settings={**settings, "memory.size": "32MiB", "core.timing": "none"})
    for case in ("fresh", "contend"):
        run(remote, case, nodes=2, settings=settings)
    Path("given").write_text("one\ntwo\n")
    printed = (
        run(guest("os_abi.c"), "mappings", settings=how).stdout() for how in (BUILTIN, settings)
    )
    assert len(set(printed)) == 1


@each_system
@pytest.mark.parametrize(
    "more",
    [
        {"node.cores": 4},
        {"alloc.zeroing": "background", "os.paging": "eager", "alloc.pool": "512KiB"},
        {"alloc.zeroing": "install", "core.timing": "none"},
    ],
    ids=["cores", "eager", "untimed"],
)
def test_memory_calls_work_on_placed_pages(run, program, mode, library, more):
    result = run(program, "semantics", settings=using(mode, library, **more))
    assert total(result, "alloc.pages_freed") > 40
    assert total(result, "alloc.fallbacks_file", "file") == 2


@each_system
def test_a_huge_page_never_covers_placed_pages(run, program, mode, library):
    settings = using(mode, library, **{"alloc.pool": "2MiB", "os.huge_pages": "always"})
    result = run(program, "overflow", settings=settings)
    assert total(result, "alloc.fallbacks_full") > 0
    assert total(result, "alloc.pages_placed") > 200


@pytest.mark.sst
@each_system
def test_both_engines_agree(run, mode, library):
    zeroing = ["fault", "background", "install"][SYSTEMS.index((mode, library)) % 3]
    settings = using(mode, library, **BUILTIN, **{"alloc.zeroing": zeroing})
    embedded, sst = (
        run("growth", 2, 4, 10, nodes=3, settings=settings, engine=engine)
        for engine in ("embedded", "sst")
    )
    assert simulated(embedded) == simulated(sst)


@pytest.mark.parametrize("mode", ["software", "fixed", "engine"])
def test_vector_accesses_fault_through_the_policy(run, guest, mode):
    vvadd = guest("../../workloads/vvadd.c", "-march=rv64gcv")
    result = run(vvadd, 120, settings={"alloc.mode": mode})
    assert total(result, "core.instructions", "run") < 120 * 1024 / 12 * 8  # Scalar code takes 15.
    assert total(result, "alloc.pages_placed", "run") >= 30
    assert total(result, "os.pages_allocated") == 0


@pytest.mark.sst
def test_a_script_gives_one_node_its_own_engine_and_compiles_a_library(sst):
    done = sst(f"""
import farside
cluster = farside.Cluster(nodes=2, settings={BUILTIN})
cluster.alloc.library = "{ROOT}/workloads/alloc/runahead.c"
node = cluster.build("growth", [2, 4], out="out").nodes[1]
node.setSubComponent("alloc", "farside.ValinorEngine").addParam("alloc.mode", "engine")
""")
    assert done.returncode == 0, done.stdout + done.stderr
    result = Result("out")
    assert set(result.stats.node[result.stats.unit == "alloc"]) == {1}
    assert total(result, "alloc.pages_zeroed_ahead") > 0


@pytest.mark.sst
def test_threads_agree(run):
    settings = using("engine", "runahead", **BUILTIN)
    serial = run("growth", 2, 4, 10, nodes=4, settings=settings)
    assert simulated(serial) == simulated(
        run("growth", 2, 4, 10, nodes=4, settings=settings, threads=2)
    )


@pytest.mark.sst
@pytest.mark.parametrize(
    ("mode", "library"), [("engine", "runahead"), ("fixed", "ultrafast"), ("software", "energy")]
)
def test_memory_calls_on_memhierarchy(run, program, mode, library):
    settings = using(mode, library, **{"l2.size": "128KiB", "node.cores": 2})
    result = run(program, "semantics", settings=settings, engine="sst")
    assert result.config["memory.model"] == "memhierarchy"

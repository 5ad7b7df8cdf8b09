"""OpenSHMEM and xbrtime, on both transports. The guests check their own data."""

import pytest

from support import BUILTIN, simulated, total

CASES = (
    "transfers strides atomics signals comparisons oneself locks collectives active_sets teams "
    "heap profiling"
)


@pytest.fixture(params=["xbgas", "rdma"])
def transport(request):
    return {"shmem.transport": request.param}


@pytest.fixture
def shmem(run, guest):
    def run_cases(cases, nodes, settings=None, status="ok", **how):
        settings = {"limit.cycles": 10**9, **(settings or {})}
        program, names = guest("shmem_cases.c"), cases.split()
        result = run(program, *names, nodes=nodes, settings=settings, status=status, **how)
        assert status != "ok" or result.stdout().split() == names
        return result

    return run_cases


@pytest.mark.parametrize("nodes", [1, 2, 7])
def test_openshmem(shmem, transport, nodes):
    shmem(CASES, nodes, transport)


@pytest.mark.parametrize("nodes", [4, 11])
@pytest.mark.parametrize(
    "algorithms",
    [
        "tree tree tree ring",
        "linear linear doubling linear",
        "tree scatter_ring rabenseifner bruck",
    ],
)
def test_every_collective_algorithm(shmem, algorithms, nodes):
    keys = ["shmem.barrier", "shmem.broadcast", "shmem.reduce", "shmem.collect"]
    settings = dict(zip(keys, algorithms.split(), strict=True))
    settings["shmem.transport"] = "rdma" if nodes == 4 else "xbgas"
    shmem("collectives active_sets", nodes, settings)


def test_the_chosen_barrier_is_the_one_that_runs(shmem):
    # Starting and finishing are one barrier each. On 8 nodes, dissemination sends 8 * 3 signals.
    signals = {
        algorithm: total(shmem("", 8, {"shmem.barrier": algorithm}), "nic.requests_sent") // 2
        for algorithm in ("dissemination", "tree", "linear")
    }
    assert signals == {"dissemination": 24, "tree": 14, "linear": 14}


@pytest.mark.parametrize(
    "tight",
    [
        {"shmem.element_limit": "0B", "nic.latency": 6400, "memory.line": "16B"},
        {"shmem.element_limit": "1MiB", "shmem.namespaces": 3, "nlb.entries": 1},
        {"shmem.transport": "rdma", "rdma.queue": 4, "nic.latency": 6400},
        {"shmem.transport": "rdma", "nic.queue": 1, "os.paging": "eager"},
    ],
    ids=str,
)
def test_results_do_not_depend_on_the_machine(shmem, tight):
    shmem(CASES, 3, tight)


def test_pes_that_retry_against_each_other_fall_out_of_step(shmem, transport):
    shmem("swaps_in_step", 2, transport)


@pytest.mark.parametrize("cores", [1, 3])
def test_threads_share_the_runtime(shmem, transport, cores):
    shmem("threads", 2, {"node.cores": cores, "os.time_slice": "2us", **transport})


@pytest.mark.parametrize("nodes", [1, 2, 6])
def test_xbrtime(run, guest, transport, nodes):
    result = run(guest("xbrtime_cases.c"), nodes=nodes, settings=transport)
    assert result.stdout() == "passed\n"
    assert 0 < total(result, "core.instructions", "marked") < total(result, "core.instructions")


@pytest.mark.parametrize("language", ["-std=c89", "-std=c11", "-xc++"])
def test_headers_compile_cleanly(cli, tmp_path, language):
    source = tmp_path / "both.c"
    source.write_text(
        "#include <mpp/shmem.h>\n#include <shmemx.h>\n#include <pshmem.h>\n#include <xbrtime.h>\n"
        "int f(long* word) { shmem_wait_until(word, SHMEM_CMP_EQ, 1L); return xbrtime_mype(); }\n"
    )
    options = ["-Wall", "-Wextra", "-Werror", language]
    assert cli("cc", *options, "-c", source, "-o", tmp_path / "both.o").stderr == ""


def test_each_object_has_namespaces_that_freeing_invalidates(shmem):
    def misses(settings):
        result = shmem("namespaces", 2, settings)
        return [total(result, "nlb.misses", region, 0) for region in ("first", "again", "renewed")]

    assert misses({}) == [12, 0, 1]
    assert misses({"nlb.entries": 11}) == [12, 12, 12]  # LRU, on a cycle one too long.
    assert misses({"shmem.namespaces": 10}) == [5, 0, 0]  # The rest use the node's own.


def test_every_byte_of_an_object_has_its_namespaces(shmem):
    result = shmem("object_edges", 2)
    misses = {
        region: total(result, "nlb.misses", region, 0)
        for region in ("first bytes", "other bytes", "grown")
    }
    assert misses == {"first bytes": 20, "other bytes": 0, "grown": 1}
    # With one entry, a byte that was given another object's namespace would miss too.
    assert total(shmem("object_edges", 2, {"nlb.entries": 1}), "nlb.misses", "other bytes") == 0


def test_an_operation_costs_the_same_for_any_number_of_objects(shmem):
    xbgas, rdma = (shmem("many_objects", 2, {"shmem.transport": t}) for t in ("xbgas", "rdma"))
    for kind in ("put", "get", "add"):

        def cycles(result, objects, kind=kind):
            """Less mispredictions, which depend on where the linker put each branch."""
            spent, lost = (
                total(result, name, f"{objects} {kind}", 0)
                for name in ("core.cycles", "core.stall_branch")
            )
            return (spent - lost) / 512

        one = cycles(xbgas, "one")
        assert cycles(xbgas, "two") == pytest.approx(one, abs=1)
        assert cycles(xbgas, "many") == pytest.approx(one, abs=1)
        for objects in ("high", "mixed"):  # One level more.
            assert cycles(xbgas, objects) <= one + 10
            assert cycles(xbgas, objects) < cycles(rdma, objects)
        assert kind == "get" or one <= 42


@pytest.mark.parametrize("nodes", [2, 4])
def test_swaps_and_locks_finish_however_busy_their_line_is(shmem, nodes):
    xbgas, rdma = (
        shmem("disturbed", nodes, {"shmem.transport": name, "limit.cycles": 3_000_000})
        for name in ("xbgas", "rdma")
    )
    # One request at most for each of the nine atomics on each of eight lines.
    assert 4 * 8 <= total(xbgas, "nic.requests_sent", "swaps", 1) <= 9 * 8
    assert total(xbgas, "core.cycles", "swaps", 1) < 1.25 * total(rdma, "core.cycles", "swaps", 1)


def test_small_operations_on_oneself_stay_in_the_core(shmem, transport):
    assert total(shmem("costs", 2, transport), "nic.requests_sent", "own", 0) == 0


def test_the_elements_of_a_get_share_one_round_trip(shmem, transport):
    result = shmem("costs", 2, {"shmem.element_limit": "64B", "nic.latency": 2000, **transport})
    trip = total(result, "core.cycles", "get")
    assert total(result, "core.cycles", "seven words") < 1.25 * trip
    assert total(result, "core.cycles", "strided get") < 1.25 * trip


def test_transfers_go_in_bulk_past_the_element_limit(shmem):
    result = shmem("costs", 2)  # Puts of 16 and 24 bytes.
    assert total(result, "arbiter.stores", "sizes") == 2
    assert total(result, "arbiter.bulk_stores", "sizes") == 1


def test_rdma_sends_the_same_packets_through_its_work_queue(shmem):
    xbgas, rdma = (shmem("costs", 2, {"shmem.transport": name}) for name in ("xbgas", "rdma"))
    for result in (xbgas, rdma):
        assert total(result, "nic.bytes_sent", "puts", 0) == 300 * (4 + 8)
    assert total(rdma, "rdma.descriptors", "puts") == 300
    assert total(rdma, "rdma.doorbells", "puts") == 300
    assert total(rdma, "rdma.completion_writes", "get") == 1
    assert total(rdma, "nlb.hits") + total(rdma, "nlb.misses") == 0
    assert total(rdma, "nic.operation_cycles", "get") == total(xbgas, "nic.operation_cycles", "get")
    assert total(rdma, "core.cycles", "get") > total(xbgas, "core.cycles", "get")


def test_neither_transport_spends_many_instructions_on_a_put(shmem, transport):
    most = {"xbgas": 28, "rdma": 52}[transport["shmem.transport"]]  # With the caller's loop.
    assert total(shmem("costs", 2, transport), "core.instructions", "puts") <= 300 * most


@pytest.mark.parametrize(
    ("case", "complaint"),
    [
        ("bad_pe", "there is no PE 2; the PEs are 0 to 1"),
        ("bad_free", "is not an object of the symmetric heap"),
        ("bad_root", "the root of a broadcast is 2"),
        ("bad_unlock", "a lock that is not set"),
    ],
)
def test_misuse_is_named(shmem, transport, case, complaint):
    result = shmem(case, 2, transport, status="failed")
    assert result.exit_codes == [1, 1]
    assert complaint in result.stderr(0) + result.stderr(1)


def test_a_heap_too_small_for_the_environment_is_named(shmem):
    shmem("", 1, {"env": "SHMEM_SYMMETRIC_SIZE=0.5G"})
    result = shmem("", 1, {"env": "SHMEM_SYMMETRIC_SIZE=2G"}, status="failed")
    assert "raise xbgas.heap" in result.stderr()


@pytest.mark.parametrize(
    ("size", "complaint"),
    [
        *((fits, "") for fits in (".1g", "0.125G", "127.5mm", "1.3e8", "131072k", "1e-4t")),
        *((more, "raise xbgas.heap") for more in (".126g", "131072.0001k", "134217729", "1e30")),
        *((odd, "not a size") for odd in ("-1m", "nan", "g", "1,5g", "")),
    ],
)
def test_the_symmetric_size_is_scaled_before_it_is_rounded(shmem, size, complaint):
    settings = {"xbgas.heap": "128MiB", "env": f"SHMEM_SYMMETRIC_SIZE={size}"}
    assert complaint in shmem("", 1, settings, status="failed" if complaint else "ok").stderr()


def test_rdma_refuses_memory_that_is_not_registered(shmem):
    result = shmem("unregistered", 2, {"shmem.transport": "rdma"}, status="failed")
    assert "RDMA reaches only the program's variables and the symmetric heap" in result.message


@pytest.mark.parametrize("workload", ["gups 8 100", "latency 8192", "transfers 64"])
def test_workloads_verify(run, transport, workload):
    result = run(*workload.split(), nodes=5, settings=transport)
    assert result.stdout().endswith("verification passed\n")


@pytest.mark.sst
def test_rdma_agrees_on_both_engines_and_runs_on_the_reference_models(shmem):
    rdma = {"shmem.transport": "rdma", "l2.size": "256KiB"}
    cases = "transfers atomics locks"
    on_sst = shmem(cases, 4, {**rdma, **BUILTIN}, engine="sst", threads=2)
    assert simulated(shmem(cases, 4, rdma)) == simulated(on_sst)
    assert shmem(cases, 4, rdma, engine="sst").config["network.model"] == "merlin"

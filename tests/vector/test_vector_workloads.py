"""The vector workloads, on each engine and memory model, and the AraOS study."""

import pytest

import farside
from farside.analysis import rivec
from farside.analysis.study import run_study
from small_workloads import VECTOR_WORKLOADS as SMALL
from support import BUILTIN, simulated, total


def kernel(result):
    return total(result, "core.cycles", "kernel")


@pytest.mark.parametrize("name", SMALL)
def test_both_forms_are_right_and_only_one_uses_vectors(run, name):
    scalar = run(name, "scalar", *SMALL[name], nodes=3, preset="araos")
    vector = run(name, "vector", *SMALL[name], nodes=3, preset="araos")
    short = run(name, "vector", *SMALL[name], nodes=3)  # VLEN is 128.
    assert {one.stdout() for one in (scalar, vector, short)} == {"verification passed\n"}
    assert total(scalar, "vector.instructions") == 0
    assert 0 < total(vector, "vector.instructions") < total(short, "vector.instructions")
    core = vector.stats[(vector.stats.unit == "core") & (vector.stats.region == "all")]
    stalls = core[core.statistic.str.startswith("stall_")].value.sum()
    assert stalls + vector.instructions == total(vector, "core.cycles")


@pytest.mark.parametrize(("side", "lanes"), [(64, 2), (128, 4), (144, 2)])
def test_matmul_keeps_the_fpus_busy_if_its_scalars_hit(run, side, lanes):
    settings = {"vector.lanes": lanes, "l1d.size": "512KiB", "vector.invalidation": "line"}
    settings |= {"l1d.write": "back", "mmu.dtlb.entries": 256, "os.tick": "0s"}
    result = run("matmul", "vector", side, preset="araos", settings=settings)
    assert total(result, "vector.busy_fpu") == side**3 // lanes
    assert 0.9 < side**3 / lanes / kernel(result) < 1


@pytest.mark.parametrize("words", [["sideways"], ["vector", 33]], ids=str)
def test_bad_arguments_are_named(run, words):
    result = run("matmul", *words, status="failed")
    assert result.exit_codes == [2]
    assert str(words[-1]) in result.stderr()


@pytest.mark.parametrize("name", ["jacobi-2d", "vector-spmv"])
def test_the_quantum_changes_nothing(run, name):
    settings = {"mmu.dtlb.entries": 4, "os.tick": "1ms"}
    long, short = (
        run(name, "vector", *SMALL[name], preset="araos", settings={**settings, **quantum})
        for quantum in ({}, {"node.quantum": 1})
    )
    assert long.stats.equals(short.stats)


@pytest.mark.sst
def test_sst_with_builtin_models_is_identical(run):
    words = ["vector-stencil", "vector", *SMALL["vector-stencil"]]
    how = {"nodes": 4, "preset": "araos", "settings": BUILTIN}
    assert simulated(run(*words, **how, engine="sst", threads=2)) == simulated(run(*words, **how))


@pytest.mark.sst
@pytest.mark.parametrize("name", ["matmul", "axpy", "vector-spmv", "switches"])
def test_the_unit_stays_decoupled_over_memhierarchy(run, name):
    builtin, reference = (
        run(name, "vector", *SMALL.get(name, [10]), preset="araos", engine=engine)
        for engine in ("embedded", "sst")
    )
    assert kernel(reference) == pytest.approx(kernel(builtin), rel=0.05)


def test_the_study_meets_the_paper_s_claims(pinned_study):
    study = pinned_study("araos", jobs=1)
    claims = {claim.text: claim for claim in study.claims}
    assert claims["Least overhead with 2 DTLB entries"].ours > 1
    for text in ("Most overhead from 16 entries", "Most overhead with 128 entries"):
        assert claims[text].verdict == "agrees"
    for pages, entries in ((6, 8), (24, 32)):  # The next power of two above the pages and a stack.
        assert claims[f"Entries that rid {pages} pages of their DTLB misses"].ours == entries
    assert 0 < claims["Most pollution from ticks"].ours < 0.5
    assert abs(claims["Saving and restoring the vector registers"].gap) < 0.2
    assert abs(claims["Bare-metal matmul of side 64 on 4 lanes"].gap) < 0.05


def test_rivec_binaries_are_found_in_pairs_with_their_inputs(tmp_path):
    with pytest.raises(farside.InputError, match="no pair of RiVEC binaries"):
        run_study("araos", args=[str(tmp_path)])
    programs = {program.name: program for program in rivec.PROGRAMS}
    for name, form in (("axpy", "V"), ("matmul", "S"), ("matmul", "V")):
        programs[name].binary(tmp_path, form).parent.mkdir(parents=True, exist_ok=True)
        programs[name].binary(tmp_path, form).touch()
    with pytest.raises(farside.InputError, match=r"data_64\.in"):
        rivec.cases(tmp_path, "simtiny")
    data = tmp_path / "_matmul" / "input" / "data_64.in"
    data.parent.mkdir()
    data.touch()
    found = rivec.cases(tmp_path, "simtiny")
    assert {name: case["args"] for name, case in found.items()} == {
        "matmul S": [str(data)],
        "matmul V": [str(data)],
    }

"""Each workload checks the accelerator's answer against the host's own."""

from itertools import product

import pytest

from small_workloads import ACCELERATOR_WORKLOADS as WORKLOADS
from support import BUILTIN, EVERY_CASE, simulated, total

HANDLERS = ["accelerator", "host", "ideal"]
MODES = ["os", "software", "fixed", "engine"]
SAMPLE = [(name, HANDLERS[n % 3], MODES[n % 4]) for n, name in enumerate(WORKLOADS)]


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("handler", HANDLERS)
def test_every_workload_gives_the_hosts_answer(run, handler, mode):
    settings = {"rab.handler": handler, "alloc.mode": mode, "alloc.pool": "4MiB"}
    for name, args in WORKLOADS.items():
        result = run(name, *args, preset="rab", settings=settings)
        assert result.stdout().endswith("verification passed\n"), name


@pytest.mark.sst
@pytest.mark.parametrize(
    ("name", "handler", "mode"), list(product(WORKLOADS, HANDLERS, MODES)) if EVERY_CASE else SAMPLE
)
def test_both_engines_agree(run, name, handler, mode):
    settings = {**BUILTIN, "rab.handler": handler, "alloc.mode": mode, "alloc.pool": "4MiB"}
    embedded, sst = (
        run(name, *WORKLOADS[name], preset="rab", settings=settings, engine=engine)
        for engine in ("embedded", "sst")
    )
    assert simulated(embedded) == simulated(sst)


@pytest.mark.sst
def test_it_runs_over_memhierarchy(run):
    settings = {"memory.model": "memhierarchy"}
    result = run("pointer-chasing", 50, 1036, preset="rab", settings=settings, engine="sst")
    assert result.stdout().endswith("verification passed\n")


@pytest.mark.parametrize(("handler", "slices"), [("accelerator", 29), ("host", 32)])
def test_the_knee_is_where_the_pages_outnumber_the_slices(run, handler, slices):
    def misses(pages):
        settings = {"rab.handler": handler}
        result = run("rab-miss", pages, 10 * pages, 0, preset="rab", settings=settings)
        return total(result, "rab.misses") - 1  # The first is for the job's description.

    assert misses(slices) == slices
    assert misses(slices + 1) == 10 * (slices + 1)


def test_the_rab_study_keeps_its_verdicts(pinned_study):
    assert pinned_study("rab").claims

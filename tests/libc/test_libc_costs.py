"""The C library costs about what glibc does on the same node. `pytest -s` prints every figure."""

import io

import pandas as pd
import pytest

from support import BUILTIN, total

BOUND = 1.5
# These are musl's or Zig's, and near the bound or over it. The manual gives their ratios.
SLOWER = dict.fromkeys(
    ["snprintf %d", "snprintf %s", "snprintf %g", "log2", "log10", "pow", "hypot"], 2.5
)


@pytest.mark.parametrize(
    "group", ["memory", "strings", "allocation", "threads", "numbers", "stdio"]
)
def test_calls_cost_about_what_glibcs_do(both, run, group):
    settings = BUILTIN | {"node.cores": 4 if group == "threads" else 1}
    ours, glibc = (
        run(program, group, settings=settings, engine="embedded")
        for program in both("libc_costs.c")
    )
    table = pd.merge(
        *(pd.read_csv(io.StringIO(result.stdout())) for result in (ours, glibc)),
        on=["case", "size"],
        suffixes=("", "_glibc"),
    )
    table["ratio"] = table.cycles / table.cycles_glibc
    counts = {
        name: (total(ours, name, "calls"), total(glibc, name, "calls"))
        for name in ("os.page_faults", "os.system_calls")
    }
    print(f"\n{table.round(2).to_string(index=False)}\n{counts}")

    assert len(table) >= 4
    assert table[table.ratio > table.case.map(SLOWER).fillna(BOUND)].to_dict("records") == []
    if group in ("allocation", "threads"):
        faults, calls = counts.values()
        assert faults[0] == pytest.approx(faults[1], rel=0.1)
        assert calls[0] <= 1.1 * calls[1]

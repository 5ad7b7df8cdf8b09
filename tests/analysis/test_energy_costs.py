"""Tables of energy costs, as people save them."""

from pathlib import Path

import pandas as pd
import pytest

import farside
from farside import analysis
from farside.analysis.energy_costs import read_costs
from support import total

CLEAN = "part,statistic,picojoules\ncache,l2.hits,0.5\ncache,l2.misses,10400\nNIC,nlb.hits,3\n"
COSTS = [["cache", "l2.hits", 0.5], ["cache", "l2.misses", 10400], ["NIC", "nlb.hits", 3]]


def read(text):
    Path("costs.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_costs("costs.csv")


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        CLEAN.replace(",", ";").replace("0.5", "0,5").replace("10400", "10.400,00"),
        CLEAN.replace("10400", '"10,400.0"'),
        CLEAN.replace("10400", "10\u00a0400"),
        CLEAN.replace("part,statistic,picojoules", "Part, STATISTIC ,Picojoules "),
        CLEAN.replace("cache,l2.misses", "CACHE ,L2.Misses"),
        CLEAN.replace("cache,l2.misses,1", "cache.,l2.misses,\uff11"),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("\nNIC", "\n\n,,\n# The network\nNIC"),
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        'Costs at 45 nm; in picojoules, on a 12" wafer\n\n' + CLEAN,
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(text):
    assert read(text).to_numpy().tolist() == COSTS


def test_a_data_frame_is_tidied_in_the_same_way():
    rows = [COSTS[0], ["Cache ", "l2.misses", "10400"], COSTS[2]]
    frame = pd.DataFrame(rows, columns=["Part", "statistic ", "picojoules"])
    assert read_costs(frame).to_numpy().tolist() == COSTS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        *(
            (CLEAN.replace("10400", cost), f"line 3: '{cost}' is not a finite number")
            for cost in ("inf", "1e999", "nan", "-1", "", "10 nJ")
        ),
        ("Title\n" + CLEAN.replace("10400", '"10,400"'), "line 4: '10,400' is ambiguous"),
        (CLEAN.replace(",", ";").replace("10400", "10.400"), "line 3: '10.400' is ambiguous"),
        (CLEAN.replace("10400", "10,400"), "Expected 3 fields in line 3, saw 4"),
        (CLEAN.replace("NIC", ""), "line 4: it has no part"),
        (CLEAN + "Total,,10403.5\n", "line 5: it has no statistic"),
        (CLEAN.replace("NIC", "total"), "line 4: the result has a column 'total'"),
        (CLEAN.replace("part", "unit"), "has 0 columns headed part"),
        (CLEAN.replace("picojoules", "nJ"), "no line with the headings"),
        (CLEAN.splitlines()[0], "has no costs"),
        (CLEAN.encode("utf-16"), "is not UTF-8"),
    ],
)
def test_a_table_that_cannot_be_trusted_is_refused_with_the_place(text, message):
    with pytest.raises(farside.InputError, match=message):
        read(text)


def test_the_bundled_table_counts_translation_and_vectors(run):
    result = run("matmul", preset="araos")
    picojoules = analysis.energy(result).drop(columns="status").iloc[0] * 1e12
    lookups = sum(total(result, f"{tlb}.accesses") for tlb in ("itlb", "dtlb", "nic_tlb"))
    assert picojoules["tlb"] == pytest.approx(5 * lookups)
    walks = 5 * total(result, "walker.walks") + 10 * total(result, "walker.reads")
    assert picojoules["walker"] == pytest.approx(walks)
    assert picojoules["vector"] > 80 * total(result, "vector.busy_fpu") > 0

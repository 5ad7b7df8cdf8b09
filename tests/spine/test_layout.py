"""Spike's headers stay in isa/, and SST's in components/sst/, so that the models need neither."""

import re

import pytest

from support import ROOT


@pytest.mark.parametrize(
    ("headers", "home"),
    [("<(riscv|fesvr|softfloat)/", "isa"), ('(<sst/|"components/sst/)', "components/sst")],
)
def test_headers_stay_at_home(headers, home):
    users = {
        str(path.parent.relative_to(ROOT))
        for folder in ("components", "isa", "network")
        for path in (ROOT / folder).rglob("*")
        if path.suffix in (".h", ".cc") and re.search(f"#include {headers}", path.read_text())
    }
    assert users == {home}

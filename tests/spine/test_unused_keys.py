"""A key that has no effect in the chosen configuration is reported, and no other is."""

import copy
import re

import pytest

import farside
from farside import catalogue, plugins, presets
from support import ROOT

NEEDS = {key: about["needs"] for key, about in catalogue.parameters().items() if about["needs"]}


def unused(result):
    said = (
        re.fullmatch(r"(\S+) has no effect without (.+)", text)
        for text in result.summary["warnings"]
    )
    return {match[1]: match[2] for match in said if match}


def another_value(key):
    about = catalogue.parameters()[key]
    if " | " in about["accepts"]:
        return about["accepts"].split(" | ")[-1]
    if about["accepts"] == "text":
        return about["default"]
    number, unit = re.fullmatch(r"(\d+)(.*)", about["default"]).groups()
    return f"{2 * int(number) or 64}{unit}"


def counted(result):
    """A unit that is built but never used adds rows of zeros."""
    rows = (result.path / "stats.csv").read_text().splitlines()
    return result.stdout(), [row for row in rows if not row.endswith(",0")]


def test_every_need_names_real_keys_and_values():
    for needs in set(NEEDS.values()):
        for option in needs.split(" or "):
            key, sign, values = re.fullmatch(r"([\w.]+)([=>])(.+)", option).groups()
            accepts = catalogue.parameters()[key]["accepts"].split(" | ")
            assert set(values.split("|")) <= set(accepts) if sign == "=" else values.isdigit()


def test_the_command_says_what_the_key_needs(cli, engine):
    settings = ["rab.slices=32", "alloc.mode=fixed", "alloc.cache=8KiB", "l2.size=64KiB"]
    done = cli("run", "--engine", engine, *(f"--set={text}" for text in settings), "gups", "--", 2)
    assert done.returncode == 0
    assert [line for line in done.stderr.splitlines() if "warning" in line] == [
        "farside: warning: alloc.cache has no effect without alloc.mode=engine",
        "farside: warning: rab.slices has no effect without node.accelerator=on",
    ]


@pytest.mark.parametrize("preset", plugins.names(presets))
def test_a_presets_own_keys_are_not_reported(preset):
    cluster = farside.Cluster(preset=preset, settings={"alloc.mode": "os", "core.timing": "none"})
    assert unused(copy.copy(cluster).run("vvadd", [16])) == {}


@pytest.mark.parametrize(
    ("program", "args", "settings"),
    [
        ("gups", "4 20", {"nodes": 2}),
        ("gups", "4 20", {"nodes": 2, "core.timing": "none", "shmem.transport": "rdma"}),
        ("gups", "4 20", {"alloc.mode": "software"}),
        ("gups", "4 20", {"alloc.mode": "fixed"}),
        ("gups", "4 20", {"alloc.mode": "engine"}),
        ("axpy", "", {"core.timing": "none"}),
        ("rab-miss", "", {"node.accelerator": "on", "rab.handler": "ideal"}),
    ],
)
def test_what_is_reported_truly_changes_nothing(run, program, args, settings):
    defaults = {key: catalogue.parameters()[key]["default"] for key in NEEDS}
    before = run(program, *args.split(), nodes=None, settings=defaults | settings)
    changed = {key: another_value(key) for key in unused(before)}
    assert len(changed) > 10
    after = run(program, *args.split(), nodes=None, settings=settings | changed)
    assert counted(after) == counted(before)


def test_a_sweep_reports_only_keys_that_matter_to_none_of_its_runs(capsys):
    settings = {"alloc.pool": "1MiB", "alloc.set_cache": 8}
    farside.sweep("vvadd", {"alloc.mode": ["os", "engine"]}, args=[16], settings=settings)
    said = capsys.readouterr().err
    assert said == "farside: warning: alloc.set_cache has no effect without alloc.mode=fixed\n"


@pytest.mark.sst
def test_a_hand_wired_node_reports_a_key_that_none_of_its_parts_reads(sst):
    script = (ROOT / "sst-configs" / "two_nodes.py").read_text()
    script += 'node.addParam("l2.latency", 30)\n'
    assert sst(script, "--out", "out", "gups", 2).returncode == 0
    assert unused(farside.Result("out")) == {"l2.latency": "a part that reads it"}

"""What guests may change on the host, standard input, and the limits on output."""

import os
import subprocess
from pathlib import Path

import pytest

import farside
from support import FARSIDE


@pytest.fixture(scope="session")
def process(guest):
    return guest("os_process.c", "-g")


def tree(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file() and not path.is_symlink())
    return {str(path.relative_to(folder)): path.read_text() for path in files}


@pytest.fixture
def work(tmp_path, monkeypatch):
    """The guests run in host/work."""
    folder = tmp_path / "host" / "work"
    (folder / "data").mkdir(parents=True)
    monkeypatch.chdir(folder)
    for name in ("data/old", "data/gone", "other", "../outside"):
        Path(name).write_text("user")
    Path("data/away").symlink_to(folder.parent / "outside")
    return folder


def test_each_node_writes_in_its_own_folder(run, process, work, tmp_path, engine):
    before = tree(work.parent)
    paths = ["new", "other", "data/away", "data/../../outside", "@root"]
    how = {"nodes": 2, "settings": {"l2.size": "64KiB"}, "engine": engine}
    result = run(process, "append", *paths, out=tmp_path / "out", **how)
    assert tree(work.parent) == before
    for node in (0, 1):
        name = f"node{node}"
        assert tree(result.path / "files" / str(node)) == {
            "new": name,
            "other": "user" + name,
            f"@root{work.parent}/outside": "user" + 2 * name,
            "@@root": name,
        }


def test_renaming_and_removing_spare_the_users_files(run, process, work, tmp_path):
    before = tree(work.parent)
    result = run(process, "tidy", out=tmp_path / "out")
    assert tree(work.parent) == before
    assert tree(result.path / "files" / "0") == {"data/new": "u!", "other": "usernode0"}


def test_a_writable_folder_changes_in_place_but_links_out_of_it_do_not(
    run, process, work, tmp_path
):
    result = run(process, "tidy", settings={"os.writable": "data"}, out=tmp_path / "out")
    assert tree(work) == {"data/new": "u!", "other": "user"}
    assert tree(result.path / "files" / "0") == {"other": "usernode0"}


def test_nodes_share_a_writable_file(run, process, work, tmp_path):
    run(
        process, "append", "other", nodes=2, settings={"os.writable": "other"}, out=tmp_path / "out"
    )
    assert Path("other").read_text() == "usernode0node1"


def test_a_guest_cannot_reach_the_results(run, process):
    result = run(process, "append", "out/run.json", settings={"os.writable": "."}, out="out")
    assert tree(result.path / "files" / "0") == {"out/run.json": "node0"}


def test_many_open_files_need_few_host_descriptors(process):
    names = [f"file{index}" for index in range(40)]
    command = [FARSIDE, "run", "--nodes=16", "--out=out", process, "--", "append", *names, *names]
    subprocess.run(["prlimit", "--nofile=64", *command], check=True)
    assert tree("out/files/15") == dict.fromkeys(names, "node15node15")


def test_listings_do_not_depend_on_the_hosts_order_or_times(run, process, tmp_path, monkeypatch):
    listings = []
    for order in ("bca", "acb"):
        (tmp_path / order / "data").mkdir(parents=True)
        monkeypatch.chdir(tmp_path / order)
        for time, name in enumerate(order):
            Path("data", name).write_text(name)
            os.utime(Path("data", name), (time, time))
        listings.append(run(process, "survey").stdout())
    assert listings[0] == listings[1]
    assert [line.split()[0] for line in listings[0].splitlines()] == [".", "..", "a", "b", "c"]


def test_entropy_follows_the_seed_and_the_node(run, process):
    first, again, other = (
        run(process, "entropy", nodes=2, settings={"seed": n}) for n in (1, 1, 2)
    )
    assert first.stdout() == again.stdout()
    assert len({first.stdout(0), first.stdout(1), other.stdout(0)}) == 3


@pytest.mark.parametrize(
    "options",
    [[], ["--stdin", "text"], pytest.param(["--ranks=2", "--stdin=-"], marks=pytest.mark.sst)],
)
def test_every_node_reads_all_of_standard_input(guest, options, take_all_cores):
    if "--ranks=2" in options:
        take_all_cores()
    Path("text").write_text("hello\n")
    program = guest("os_abi.c")
    command = [FARSIDE, "run", "--nodes=2", "--set=l2.size=64KiB", *options, program, "--", "start"]
    piped = "" if "text" in options else "hello\n"
    done = subprocess.run(command, input=piped, capture_output=True, text=True, check=True)
    assert "[0] read hello\n" in done.stdout
    assert "[1] read hello\n" in done.stdout


@pytest.mark.parametrize("key", ["stdin", "os.writable"])
def test_a_missing_path_is_refused(run, process, key):
    with pytest.raises(farside.InputError, match=f"{key}: cannot use .*absent"):
        run(process, "entropy", settings={key: "absent"})


@pytest.mark.parametrize("paths", [[], ["file"]])
def test_endless_output_stops_at_the_limit(run, process, paths):
    result = run(process, "flood", *paths, settings={"os.output_limit": "64KiB"}, status="failed")
    assert "raise os.output_limit" in result.message
    assert (result.path / ("files/0/file" if paths else "stdout/0.txt")).stat().st_size == 65536


def test_a_missing_call_fails_and_warns_once_by_name(run, process):
    (warning,) = run(process, "unknown", nodes=2).summary["warnings"]
    assert "socket (198) is not implemented" in warning

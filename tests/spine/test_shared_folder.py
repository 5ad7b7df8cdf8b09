"""Of two runs that are given one result folder, the second is refused and changes nothing."""

import subprocess
from pathlib import Path

import pytest

import farside
from support import BUILTIN, FARSIDE, sst_command, sst_environment

NODES = 256  # Building them leaves both runs time to find the folder empty.
SCRIPT = f"""
import sys, farside
cluster = farside.Cluster({NODES}, settings={BUILTIN})
cluster.build(sys.argv[1], sys.argv[2:], out="out")
"""


def race(command, **options):
    """Starts the command twice, with the last word a or b."""
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    runs = {word: subprocess.Popen([*command, word], **pipes, **options) for word in "ab"}
    errors = {word: process.communicate()[1].decode() for word, process in runs.items()}
    first, second = sorted(runs, key=lambda word: runs[word].returncode)
    assert (runs[first].returncode, runs[second].returncode) == (0, 2), errors
    assert "exists and is not an empty folder" in errors[second]
    assert "Traceback" not in errors[second]
    result = farside.Result("out")
    assert (result.status, result.config["args"], result.damage()) == ("ok", f"echo {first}", {})
    assert {result.stdout(node) for node in range(NODES)} == {f"<{first}>\n"}


def test_two_commands_never_share_a_folder(guest, engine):
    options = [f"--engine={engine}", f"--nodes={NODES}", "--out=out"]
    options += [f"--set={key}={value}" for key, value in BUILTIN.items()]
    race([FARSIDE, "run", *options, guest("reader.c"), "--", "echo"])


@pytest.mark.sst
@pytest.mark.parametrize("ranks", [1, 2])
def test_two_scripts_never_share_a_folder(guest, take_all_cores, ranks):
    take_all_cores()
    Path("script.py").write_text(SCRIPT)
    command = [*sst_command(ranks), "script.py", "--", guest("reader.c"), "echo"]
    race(command, env=sst_environment())

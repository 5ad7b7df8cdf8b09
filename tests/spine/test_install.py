"""What a package holds, and that an element library serves only the SST it was built for."""

import os
import shutil
import subprocess
import sys
import tarfile
from importlib import metadata
from pathlib import Path

import pytest

import farside
from farside import element, paths
from support import EVERY_CASE, FARSIDE, ROOT, sst_environment


def test_the_sdist_holds_the_source_and_nothing_built():
    build = f"from scikit_build_core.build import build_sdist; build_sdist({os.getcwd()!r})"
    subprocess.run([sys.executable, "-c", build], cwd=ROOT, check=True, capture_output=True)
    (sdist,) = Path().glob("farside-*.tar.gz")
    with tarfile.open(sdist) as archive:
        names = {name.partition("/")[2] for name in archive.getnames()}
    folders = ("analysis", "cmake", "components", "isa", "network", "sst-configs", "workloads")
    sources = {
        str(path.relative_to(ROOT))
        for folder in folders
        for path in (ROOT / folder).rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    assert names >= sources | {"CMakeLists.txt", "LICENSE", "NOTICE", "CITATION.cff"}
    assert not [name for name in names if name.startswith((".venv/", "build/", "results/"))]


def test_the_package_carries_every_notice():
    assert {"LICENSE", "NOTICE"} <= {file.name for file in metadata.files("farside")}
    named = {word for word in (ROOT / "NOTICE").read_text().split() if word.endswith(".txt")}
    notices = {path.name: path.read_text() for path in (paths.BUILT / "licenses").iterdir()}
    assert set(notices) == named - {"*.txt"}
    assert all("Copyright" in text and "WARRANT" in text for text in notices.values())


def test_one_version_is_named_everywhere():
    version = metadata.version("farside")
    assert f"\nversion: {version}\n" in (ROOT / "CITATION.cff").read_text(encoding="utf-8")
    assert f"\n## {version}" in (ROOT / "CHANGELOG.md").read_text()


@pytest.mark.parametrize("words", [["element"], ["env"], ["run", "--engine", "sst", "gups"]])
def test_without_sst_the_commands_say_so(words):
    done = subprocess.run([FARSIDE, *words], env={"PATH": ""}, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (2, "")
    assert "`sst` is not on PATH; install SST 16" in done.stderr


@pytest.mark.sst
def test_the_builds_own_library_serves_its_sst(cli):
    assert cli("element").stdout == f"{paths.ELEMENTS / 'libfarside.so'}\n"


@pytest.fixture
def foreign(tmp_path, monkeypatch):
    """The package's library, as if the wheel had been built beside another SST."""
    folder = shutil.copytree(paths.ELEMENTS, tmp_path / "foreign")
    (folder / "sst-identity").write_text("another")
    monkeypatch.setattr(paths, "ELEMENTS", folder)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache d'été"))
    return folder


@pytest.mark.sst
def test_another_ssts_library_is_replaced_once(foreign, monkeypatch, run):
    if not EVERY_CASE:
        monkeypatch.setenv("CXX", "g++ -E")  # It finds every source, without the minute to compile.
    own = element.folder()
    assert own != foreign
    assert b"MonitorComponent" in (own / "libfarside.so").read_bytes()
    monkeypatch.setenv("CXX", "false")
    assert element.environment()["SST_LIB_PATH"].split(":")[0] == str(own)
    if EVERY_CASE:
        run("gups", 2, nodes=2, engine="sst")


@pytest.mark.sst
@pytest.mark.parametrize("compiler", ["false", "no-such-compiler"])
def test_another_ssts_library_is_no_fallback(foreign, monkeypatch, compiler):
    monkeypatch.setenv("CXX", compiler)
    with pytest.raises(farside.InputError, match=r"the element library.*CXX can name"):
        farside.Cluster().run("gups", engine="sst")
    assert not list(Path().glob("results/*"))


@pytest.mark.sst
def test_a_shell_that_was_set_up_for_another_sst_is_refused(foreign):
    stale = {**sst_environment(), "FARSIDE_ELEMENT_DIR": str(foreign)}
    script = ROOT / "sst-configs" / "gups.py"
    done = subprocess.run(["sst", script], env=stale, capture_output=True, text=True)
    assert done.returncode != 0
    assert "built for another SST" in done.stdout + done.stderr


SIGNED_MINIMUM = """
int MPI_Reduce_local(const long* from, long* into, int count, int type, int operation) {
  if (*from < *into) *into = *from;
  return 0;
}
"""


@pytest.mark.sst
def test_an_mpi_with_a_signed_minimum_is_refused(monkeypatch, take_all_cores):
    if "HYDRA" not in subprocess.check_output(["mpirun", "--version"], text=True):
        pytest.skip("only MPICH has had the fault")
    Path("faulty.c").write_text(SIGNED_MINIMUM)
    subprocess.run(["gcc", "-shared", "-fPIC", "faulty.c", "-o", "faulty.so"], check=True)
    monkeypatch.setenv("LD_PRELOAD", os.path.abspath("faulty.so"))
    take_all_cores()
    with pytest.raises(farside.InputError, match="unsigned 64-bit values as signed in MPI_MIN"):
        farside.Cluster(2, settings={"l2.size": "64KiB"}).run("gups", [2], ranks=2)

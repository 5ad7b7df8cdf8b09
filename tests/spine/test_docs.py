"""The generated pages are current, every link leads somewhere, and the examples run."""

import re
import subprocess
from pathlib import Path

import pytest

import farside
from farside import paths
from manual import examples
from support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize(
    ("page", "options"), [("parameters", []), ("statistics", ["--statistics"])]
)
def test_reference_pages_match_the_declarations(cli, page, options):
    table = cli("params", "--markdown", *options).stdout
    assert table.count("\n") > 20
    assert (ROOT / "docs" / f"{page}.md").read_text().endswith(table), "run `make docs`"


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CONTRIBUTING.md"], ids=lambda page: page.name)
def test_links_resolve(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / name if name else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


@pytest.mark.sst
def test_the_sst_pages_script_runs(sst):
    (script,) = examples("docs/sst.md")
    assert sst(script).returncode == 0
    assert farside.Result("results/a").config["nlb.entries"] == 128


@pytest.mark.sst
def test_the_network_pages_script_runs(sst):
    (script,) = examples("docs/networks.md")
    small = script.replace("nodes=16", "nodes=16, settings={'memory.model': 'builtin'}")
    assert sst(small).returncode == 0
    assert farside.Result("results/adaptive").stdout().endswith("verification passed\n")


@pytest.mark.parametrize(
    ("page", "ending"), [("programs", "3 PEs\n"), ("extending", "verification passed\n")]
)
def test_a_pages_program_runs(cli, run, page, ending):
    Path("example.c").write_text(examples(f"docs/{page}.md", "c")[0])
    assert cli("cc", "-Wall", "-Werror", f"-I{ROOT / 'workloads'}", "example.c").returncode == 0
    assert run("a.out", nodes=3).stdout().endswith(ending)


def test_the_example_topology_carries_traffic(run, engine, tmp_path_factory, monkeypatch):
    """Preloading it registers it, as linking it into the models would."""
    library = tmp_path_factory.getbasetemp() / "libstar.so"
    if not library.exists():
        Path("star.cc").write_text(examples("docs/extending.md", "cpp")[0])
        options = ["-std=c++20", "-shared", "-fPIC", f"-I{ROOT}", f"-Wl,-rpath,{paths.BUILT}"]
        subprocess.run(["g++", *options, "star.cc", paths.MODELS, "-o", library], check=True)
    monkeypatch.setenv("LD_PRELOAD", str(library))
    settings = {"network.topology": "star", "memory.model": "builtin"}
    result = run("all_to_all", nodes=5, settings=settings, engine=engine)
    assert set(result.stats.query("unit == 'link'").node) == {0}

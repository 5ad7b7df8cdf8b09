"""The generated pages are current, and every link between pages leads somewhere."""

import re

import pytest

import farside
from support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize(
    ("page", "options"), [("parameters", []), ("statistics", ["--statistics"])]
)
def test_reference_pages_match_the_declarations(cli, page, options):
    table = cli("params", "--markdown", *options).stdout
    assert table.count("\n") > 20
    assert (ROOT / "docs" / f"{page}.md").read_text().endswith(table), "run `make docs`"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_resolve(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


@pytest.mark.sst
def test_the_sst_pages_script_runs(sst):
    (script,) = re.findall(
        r"```python\n(.*?)```", (ROOT / "docs" / "sst.md").read_text(), re.DOTALL
    )
    assert sst(script).returncode == 0
    assert farside.Result("results/a").config["nlb.entries"] == 128

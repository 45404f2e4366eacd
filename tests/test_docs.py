import re
from pathlib import Path

import pytest

import workbench as wb
from workbench import limits
from workbench.examples.example import example_names

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]


def text(name):
    return (ROOT / name).read_text(encoding="utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_names_lead_somewhere(page):
    links = re.findall(r"\]\((?!http)([^)#]+)", text(page))
    assert [link for link in links if not (page.parent / link).exists()] == []
    assert set(re.findall(r"\bwb\.(\w+)\(", text(page))) <= set(wb.__all__)


def test_every_public_name_example_and_limit_is_listed():
    assert {*wb.__all__, *example_names()} <= set(re.findall(r"`(\w+)`", text("docs/api.md")))
    assert set(filter(str.isupper, dir(limits))) == set(
        re.findall(r"\| `(\w+)`", text("docs/limits.md"))
    )


@pytest.mark.parametrize("page", ["README.md", "docs/tutorial.md", "docs/api.md"])
def test_the_introductory_code_runs(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", text(page), re.DOTALL)), names)
    assert isinstance(names["net"], wb.Network)

import pkgutil
import re
from pathlib import Path
from textwrap import dedent
from unittest.mock import patch

import pytest

import workbench as wb
from workbench import limits
from workbench.examples.example import example_names

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]


def text(name):
    return (ROOT / name).read_text(encoding="utf-8")


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", text(page))
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_names_lead_somewhere(page):
    for link, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text(page)):
        assert (target := page.parent / link if link else page).exists()
        assert not heading or heading in anchors(target)
    assert set(re.findall(r"\bwb\.(\w+)\(", text(page))) <= set(wb.__all__)
    for name in re.findall(r"`(workbench(?:\.\w+)+)", text(page)):
        pkgutil.resolve_name(name)


def test_every_public_name_example_and_limit_is_listed():
    assert {*wb.__all__, *example_names()} <= set(re.findall(r"`(\w+)`", text("docs/api.md")))
    assert set(filter(str.isupper, dir(limits))) == set(
        re.findall(r"(?m)^\| `(\w+)`", text("docs/limits.md"))
    )


def run_blocks(markdown, title, names):
    """Run the Python blocks in order, and count them. Any limit that they raise is put back."""
    blocks = re.findall(r"```python\n(.*?)```", markdown, re.DOTALL)
    with patch.dict(vars(limits)):
        for number, block in enumerate(blocks, 1):
            exec(compile(dedent(block), f"{title}, block {number}", "exec"), names)
    return len(blocks)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if "```python" in text(page)], ids=lambda page: page.name
)
def test_the_code_of_a_page_runs_in_an_empty_folder(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run_blocks(text(page), page.name, {}) == text(page).count("```py")

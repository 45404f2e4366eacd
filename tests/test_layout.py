"""The rules that keep the code findable."""

import ast
import pkgutil
from collections import Counter
from pathlib import Path

import networkx as nx
import pytest

import workbench as wb

ROOT = Path(__file__).parents[1]
MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in ROOT.glob("workbench/**/*.py")
}
IN_THE_RELEASED_MANUAL = [
    "limits",
    "warmup",
    "axioms.plots",
    "bayes.columns",
    "bayes.diagnostics.plots",
    "bayes.editing",
    "bayes.learning",
    "bayes.table_editing",
    "bayes.validation_plots",
    "matching.plots",
]


def nodes(module):
    return ast.walk(ast.parse(MODULES[module].read_bytes()))


def imports(module):
    """Those inside functions and under TYPE_CHECKING too."""
    for node in nodes(module):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{module} has a relative import"
            for name in (f"{node.module}.{alias.name}" for alias in node.names):
                yield name if name in MODULES else node.module


def test_a_folder_holds_at_most_fifteen_files():
    tops = ("workbench", "tests", "pages", "benchmarks", "docs", "notebooks")
    paths = [path for top in tops for path in (ROOT / top).rglob("[!.]*") if path.is_file()]
    sizes = Counter(path.parent for path in paths if "__pycache__" not in path.parts)
    assert {str(folder): size for folder, size in sizes.items() if size > 15} == {}


def test_no_files_import_each_other_in_a_circle():
    graph = nx.DiGraph((module, used) for module in MODULES for used in imports(module))
    circles = [part for part in nx.strongly_connected_components(graph) if len(part) > 1]
    assert [nx.find_cycle(graph.subgraph(part)) for part in circles] == []


def test_each_folder_of_tests_mirrors_one_of_the_library():
    folders = {path.parent.relative_to(ROOT / "tests") for path in ROOT.glob("tests/**/test_*.py")}
    strays = {path.parts[0] for path in folders if not (ROOT / "workbench" / path).is_dir()}
    assert strays == {"browser"}


@pytest.mark.parametrize("name", IN_THE_RELEASED_MANUAL)
def test_a_module_that_the_manual_names_is_real_and_does_not_forward(name):
    module = f"workbench.{name}"
    assert pkgutil.resolve_name(module).__name__ == module
    assert any(isinstance(node, ast.FunctionDef | ast.Assign) for node in nodes(module))


def test_the_stub_shows_each_public_name_to_an_editor():
    stub = ast.parse((ROOT / "workbench/__init__.pyi").read_bytes())
    aliases = [alias for line in stub.body[1:] for alias in line.names]
    assert sorted(alias.asname for alias in aliases if alias.asname == alias.name) == wb.__all__

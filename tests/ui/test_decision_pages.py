from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

import workbench as wb
from tests.bayes.decisions.random_diagrams import random_diagram
from workbench.project.workspace import Workspace

PAGES = Path(__file__).parents[2] / "pages"


@pytest.fixture
def visit(tmp_path, monkeypatch):
    monkeypatch.setenv("WORKBENCH_HOME", str(tmp_path))

    def text_of(name, net, state):
        page = AppTest.from_file(str(PAGES / f"{name}.py"), default_timeout=120)
        page.session_state.project = Workspace(tmp_path).create("Deciding", {"network": net})
        for key, value in state.items():
            page.session_state[key] = value
        assert not page.run().exception
        assert [each.value for each in page.error] == []
        return " ".join(each.value for each in (*page.markdown, *page.caption))

    return text_of


def test_each_kind_of_diagram_has_its_advice_on_the_page_and_in_the_report(visit, tmp_path):
    net = wb.load_example("cancer").network
    costs = wb.set_actions(net, {"scan": {"yes": 1, "no": 1}, "wait": {"yes": 4, "no": 0}})
    seeing = costs.with_nodes(wb.Node("action", ["scan", "wait"], ["coma"], kind="decision"))
    acting = random_diagram(1)
    assert acting.decisions.keys() & acting.nodes.keys()
    for diagram, words in (
        (costs, "best action changes"),
        (seeing, "depends on"),
        (acting, "The expected utility is"),
    ):
        assert words in visit("what_if", diagram, {"what_if:tab": "What to do"})
        project = Workspace(tmp_path).create("Report", {"network": diagram})
        wb.save_report(project, tmp_path / "report.html")
        assert words in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "to the decision" in visit("what_if", costs, {"what_if:tab": "Best next test"})

import pandas as pd
import pytest

import workbench as wb
from tests.turtle import ontology
from workbench.bayes import editing
from workbench.project.completeness import TABLE
from workbench.project.matchings import OTHER
from workbench.project.steps import next_step

CASES = pd.DataFrame({"flu": ["yes", "no", "no"], "fever": ["yes", "no", "yes"]})
PEOPLE = ontology(":x a :A .")
LOOSE = wb.Network([wb.Node(name, ("yes", "no")) for name in CASES])
LINKED = editing.add_arc(LOOSE, "flu", "fever").network


@pytest.mark.parametrize(
    ("parts", "page", "words"),
    [
        ({}, "ontology", "start from a table"),
        ({"table": CASES}, "start", "column"),
        ({"ontology": ontology(":A a owl:Class .")}, "completeness", "no cases"),
        ({"ontology": PEOPLE}, "design", "uncertain"),
        ({"ontology": PEOPLE, OTHER: PEOPLE}, "matching", "two ontologies"),
        ({TABLE: CASES == "yes"}, "completeness", "cross table"),
        ({"network": LOOSE, "table": CASES}, "design", "Link"),
        ({"network": LINKED}, "learn", "Load a table"),
        ({"network": LINKED, "table": CASES}, "learn", "your cases"),
    ],
)
def test_the_advice_fits_what_the_project_holds(tmp_path, parts, page, words):
    advice = next_step(wb.Project.create(tmp_path / "p", parts=parts))
    assert advice.page == page
    assert words in advice.what


def test_a_node_added_after_learning_is_named(tmp_path):
    net = editing.add_node(wb.learn(LINKED, CASES).network, wb.Node("cough", ("yes", "no")))
    project = wb.Project.create(tmp_path / "p", parts={"network": net.network})
    assert "equally likely for 'cough'" in next_step(project).what

from pathlib import Path

from streamlit.testing.v1 import AppTest

import workbench as wb
from tests.turtle import ontology
from workbench.project.workspace import Workspace
from workbench.ui import widgets
from workbench.ui.axioms import reviewing, running

PAGE = Path(__file__).parents[2] / "pages" / "axioms.py"


def test_a_large_ontology_waits_for_a_click_and_keeps_its_result(tmp_path, monkeypatch):
    monkeypatch.setenv("WORKBENCH_HOME", str(tmp_path))
    monkeypatch.setattr(running, "_RUNS_UNASKED", 100)
    listed = []
    monkeypatch.setattr(reviewing, "review_panel", lambda _, found: listed.append(found.table))
    parts = {**wb.load_example("wards").parts, "axioms": {"patterns": ["P12"]}}
    project = Workspace(tmp_path).create("Large", parts)

    def visit():
        """As after a restart. Gives the page and the axioms on it."""
        listed.clear()
        page = AppTest.from_file(str(PAGE), default_timeout=120)
        page.session_state.project = wb.Project(project.folder)
        return page.run(), [axiom for table in listed for axiom in table.axiom]

    page, axioms = visit()
    assert not axioms
    page.button[0].click().run()
    page, axioms = visit()
    assert (axioms, len(page.warning)) == (["treatedBy InverseOf treats"], 0)

    project.save(axioms={"patterns": ["P3"]})
    assert "Out of date" in visit()[0].warning[0].value
    project.save(ontology=wb.load_example("wildlife").ontology)
    assert not visit()[1]


def page_on(tmp_path, parts):
    page = AppTest.from_file(str(PAGE), default_timeout=120)
    page.session_state.project = Workspace(tmp_path).create("Test", parts)
    return page.run()


def test_an_ontology_without_individuals_leads_to_completeness(tmp_path, monkeypatch):
    links = []
    monkeypatch.setattr(widgets, "link_to", lambda page, _: links.append(page))
    page = page_on(tmp_path, {"ontology": ontology(":Dog rdfs:subClassOf :Animal .")})
    assert "no individuals" in page.info[0].value
    assert links == ["completeness"]


def test_typed_examples_with_a_slip_are_refused_by_name(tmp_path):
    onto = ontology(":ann a :Smoker, :Person . :bob a :Smoker, :Person . :cy a :Person .")
    typed = {"step": "define", "positives": "typed", "typed_positives": "ann\nbobb"}
    page = page_on(tmp_path, {"ontology": onto, "definitions": typed})
    page.button[0].click().run()
    assert "bobb" in page.error[0].value

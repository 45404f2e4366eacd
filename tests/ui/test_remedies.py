"""On the pages of proposals, each message about a cap or a clash has a button that mends it."""

from pathlib import Path

import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

import workbench as wb
from workbench.ontology.terms import Namespace
from workbench.project.axioms.rules import AxiomReview
from workbench.project.matchings import MatchingReview
from workbench.project.workspace import Workspace
from workbench.ui.controls.components import Component

PAGES = Path(__file__).parents[2] / "pages"
HOSPITAL, CLINIC = (Namespace(f"http://example.org/{name}#") for name in ("hospital", "clinic"))


@pytest.fixture
def page_of(tmp_path, monkeypatch):
    monkeypatch.setenv("WORKBENCH_HOME", str(tmp_path))
    monkeypatch.setattr(Component, "show", lambda *_, **__: None)

    def opened(name, example, **parts):
        page = AppTest.from_file(str(PAGES / f"{name}.py"), default_timeout=120)
        parts = {**wb.load_example(example).parts, **parts}
        page.session_state.project = project = Workspace(tmp_path).create("Test", parts)
        return page, project

    return opened


def press(page, label):
    next(button for button in page.button if label in button.label).click().run()
    assert not page.exception


def test_a_capped_list_of_suggestions_can_be_made_whole(page_of):
    page, _ = page_of("completeness", "wildlife", completeness={"top": 1})
    assert "leaves out" in page.run().warning[0].value
    press(page, "List them all")
    assert not page.warning


def test_rival_matches_a_stray_seed_and_a_forgotten_model_are_each_settled(page_of):
    page, project = page_of(
        "matching",
        "clinics",
        matching={"one_to_one": False},
        seed_alignment=wb.Alignment([("x:a", "y:b")]).records,
        outside_knowledge={"embeddings": True},
    )
    rivals = {"source": HOSPITAL.GeneralPractitioner, "target": [CLINIC.C05, CLINIC.C06]}
    MatchingReview(project).decide(pd.DataFrame(rivals), "accepted")
    project.save(matching={})
    assert "at most one match" in page.run().warning[0].value
    press(page, "C06")
    assert MatchingReview(project).rows("accepted").target.tolist() == [CLINIC.C06]
    assert len(page.warning) == 2
    press(page, "Remove the seed")
    press(page, "Do without")
    assert not page.warning


def test_alternatives_to_rejected_axioms_last_until_those_are_taken_back(page_of):
    page, project = page_of("axioms", "wards", axioms={"patterns": ["P6"]})
    review, rows = AxiomReview(project), wb.learn_axioms(project.ontology, ["P6"]).table
    review.decide(rows, "rejected")
    assert "No proposed axiom is left" in page.run().markdown[0].value
    press(page, "Look for alternatives")
    assert "in 1 pattern" in page.markdown[0].value
    review.decide(rows, None)
    assert f"{len(rows)} proposed axioms" in page.run().markdown[0].value

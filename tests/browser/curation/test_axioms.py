from playwright.sync_api import expect

import workbench as wb
from tests.browser.reviewer import Reviewer
from workbench.ontology.terms import OWL, Namespace

WARDS = Namespace("http://example.org/wards#")
INVERSE = (WARDS.treatedBy, OWL.inverseOf, WARDS.treats)
SMOKING = "LungDisease SubClassOf Smoker"
AT_RISK = "urn:pfo-workbench:example:visits#AtRisk"


def test_review_apply_undo_and_download(app):
    reviewer = Reviewer(app)
    page = app.open("axioms", example="wards")
    reviewer.decide("treatedBy InverseOf treats", "Accept")
    reviewer.type("Mentioning", SMOKING)
    expect(page.get_by_test_id("stCode").filter(has_text=SMOKING)).to_be_visible()
    page.get_by_role("button", name="Add as an arc").first.dblclick()
    app.until(lambda project: project.network and project.network.nodes["Smoker"].parents)
    reviewer.press("% probable")
    reviewer.sees("2 accepted")

    reviewer.restart("axioms")
    assert INVERSE in wb.load_ontology(app.download("Accepted, as"))
    reviewer.press("Apply 2 to the ontology")
    app.until(lambda project: INVERSE in project.ontology)
    assert len(app.project.ontology.triples(p="urn:pfo-workbench:prob#axiom")) == 1
    reviewer.undo("Apply 2")
    app.until(lambda project: INVERSE not in project.ontology)
    reviewer.press("How they are ranked", "tab")
    reviewer.sees("facts seem present")


def test_an_empty_search_offers_its_remedy_as_a_button(app):
    reviewer = Reviewer(app)
    page = app.open("axioms", example="wards", axioms={"patterns": ["P12"], "min_support": 10**6})
    reviewer.sees("No new axiom reaches")
    expect(page.get_by_text("min_confidence")).to_have_count(0)
    reviewer.press("Let one example do")
    expect(reviewer.row("InverseOf")).to_be_visible()


def test_a_definition_is_learned_kept_accepted_and_undone(app):
    reviewer = Reviewer(app)
    app.open("axioms", example="visits")
    reviewer.press("Learn a definition")
    reviewer.sees("It takes 94 of 102 positives")
    reviewer.restart("axioms")
    reviewer.type("Name it", "At risk")
    reviewer.press("Add as a node")
    app.until(lambda project: project.network and "At risk" in project.network.nodes)
    reviewer.button("Accept as a class").click()
    reviewer.press("Apply 1 to the ontology")
    app.until(lambda project: project.ontology.id(AT_RISK) >= 0)
    reviewer.undo("Apply 1")
    app.until(lambda project: project.ontology.id(AT_RISK) < 0)

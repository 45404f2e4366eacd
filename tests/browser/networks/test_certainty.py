"""From a table to a network whose arcs, answers and validation say how sure they are."""

import pandas as pd
from playwright.sync_api import expect

import workbench as wb
from tests.bayes.diagnostics.test_for_a_paper import cohort
from tests.bridge.binding.test_suggested_roles import HEAD, KINDS

CASES, PATIENT = cohort(), "http://example.org/Patient"


def test_a_network_is_validated_for_a_paper(app, tmp_path):
    net = wb.learn(wb.suggest_network(CASES, "ill"), CASES).network
    page = app.open("learn", network=net, table=CASES, learning={"folds": 2})
    app.click("Cross-validation", "tab")
    app.click("Cross-validate")
    expect(page.get_by_text("cases that it had not seen")).to_contain_text("gradient boosting")
    page.get_by_text("Sensitivity, specificity and 95% intervals").click()
    figures = pd.read_csv(app.download("These figures"))
    assert {"sensitivity", "calibration_slope"} < set(figures["figure"])
    expect(page.get_by_text("Out of date")).to_have_count(0)
    cohort(seed=1, smokers=0.7).to_csv(tmp_path / "elsewhere.csv", index=False)
    app.choose("Test on", "An outside cohort")
    expect(page.get_by_text("The cohort's table", exact=True)).to_be_visible()
    app.upload(tmp_path / "elsewhere.csv")
    expect(page.get_by_text("cases of this cohort")).to_contain_text("'smoker' has shifted")


def test_the_suggested_arcs_are_resampled(app):
    page = app.open("design", table=CASES)
    app.click("From a table", "tab")
    page.get_by_text("How sure is each arc?").click()
    app.click("Resample the cases")
    expect(page.get_by_text("came back in at least half of 50 resamples")).to_be_visible()


def test_the_individuals_suggest_a_network_under_a_role(app, tmp_path):
    patients = "".join(f":p{number} a {kinds} .\n" for number, kinds in enumerate(KINDS * 8))
    role = ":causes rdfs:domain :Fever ; rdfs:range :Flu ."
    (tmp_path / "ward.ttl").write_text(HEAD + patients + role)
    onto, net = wb.load_ontology(tmp_path / "ward.ttl"), wb.Network(population=PATIENT)
    page = app.open("design", ontology=onto, network=net)
    app.click("From the ontology", "tab")
    page.get_by_text("Or let the cases choose").click()
    app.choose("Roles that make an arc likely", "causes")
    page.keyboard.press("Escape")
    app.click("Suggest a network")
    app.until(lambda project: project.network.arcs == (("Fever", "Flu"),))

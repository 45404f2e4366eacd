"""From an untidy workbook to a calculator, by clicking."""

from playwright.sync_api import expect

import workbench as wb
from tests.bridge.ward import untidy_workbook


def test_a_workbook_becomes_an_ontology_a_network_and_a_calculator(app, tmp_path):
    page = app.open("")
    app.click("Start from a table")
    expect(page.get_by_role("heading", name="1. The table")).to_be_visible()
    app.upload(untidy_workbook(tmp_path / "ward.xlsx"))
    expect(app.cell(3, 8)).to_have_text("low, normal, high")

    app.click("Build and learn")
    expect(page.get_by_text("Choose the column to predict first")).to_be_visible()
    app.choose("Column to predict", "Diagnosis")
    app.cell(5, 4).click()
    page.keyboard.type("16 to 12\n")
    expect(page.get_by_text("from a lower value to a higher")).to_be_visible()
    app.cell(5, 4).click()
    page.keyboard.type("12 to 16\n")
    app.click("Build and learn")

    expect(page.get_by_role("link", name="Ask what if")).to_be_visible()
    net = app.project.network
    assert net.target == "Diagnosis"
    assert net.nodes["Hb"].states == ("low", "normal", "high")
    assert net.nodes["Hb"].memberships[0].iri in app.project.ontology.terms

    app.go("Home")
    app.click("Calculator")
    calculator = page.context.new_page()
    calculator.goto(f"{app.download('Download the calculator').as_uri()}#Potassium=5.1&smoker=yes")
    found = wb.answer(net, {"Potassium": 5.1, "smoker": "yes"}, "Diagnosis", "Kidney disease")
    verdict = calculator.get_by_role("status")
    expect(verdict).to_contain_text(f"{found.probability:.1%}")
    expect(verdict).to_contain_text(found.summary.partition("(")[2].partition(")")[0])

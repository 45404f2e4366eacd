"""From a file to a calculator, by clicking."""

from urllib.parse import quote, urlencode

import pytest
from playwright.sync_api import expect

import workbench as wb
from tests.bridge.ward import untidy_workbook
from tests.shared_data import shared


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

    check_calculator(app, {"Potassium": 5.1, "smoker": "yes"}, "Kidney disease")


@pytest.mark.parametrize(
    ("file", "width", "codes"),
    [
        ("heart/processed.cleveland.data", 14, "0 = no; 1-4 = yes"),
        ("pima-indians-diabetes.csv", 9, "0 = no; 1 = yes"),
    ],
)
def test_a_public_file_without_headings_does_too(app, file, width, codes):
    page = app.open("start")
    app.upload(shared(f"tables/{file}"))
    app.choose("Column to predict", f"column {width}")
    app.cell(width - 1, 6).click()
    page.keyboard.type(f"{codes}\n")
    app.click("Build and learn")
    expect(page.get_by_role("link", name="Ask what if")).to_be_visible()
    check_calculator(app, {"column 1": 54 if width == 14 else 3}, "yes")


def check_calculator(app, evidence, state):
    app.go("Home")
    app.click("Calculator")
    calculator, net = app.page.context.new_page(), app.project.network
    address = app.download("Download the calculator").as_uri()
    calculator.goto(f"{address}#{urlencode(evidence, quote_via=quote)}")
    found = wb.answer(net, evidence, net.target, state)
    verdict = calculator.get_by_role("status")
    expect(verdict).to_contain_text(f"{found.probability:.1%}")
    expect(verdict).to_contain_text(found.summary.partition("(")[2].partition(")")[0])

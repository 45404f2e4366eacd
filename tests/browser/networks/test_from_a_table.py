"""From an untidy workbook to a learned network, by clicking."""

from playwright.sync_api import expect

from tests.bridge.ward import untidy_workbook


def test_a_workbook_becomes_an_ontology_and_a_learned_network(app, tmp_path):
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

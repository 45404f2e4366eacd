"""The whole job by clicking, on the 920 heart patients."""

from playwright.sync_api import expect

import workbench as wb
from benchmarks.inputs.heart_ontology import heart_patients
from tests.shared_data import shared


def test_from_a_fuzzy_ontology_to_answers_and_back(app, tmp_path):
    original = heart_patients(shared("tables/heart"))
    wb.save_ontology(original, tmp_path / "heart.ttl")
    page = app.open("ontology")
    page.locator("input[type=file]").set_input_files(tmp_path / "heart.ttl")
    expect(page.get_by_text("Fuzzy datatypes:")).to_be_visible()

    app.go("Design")
    page.get_by_role("textbox", name="Objective").fill("Who has heart disease?")
    app.click("From the ontology", "tab")
    for name in ("Patient", "Age", "Cholesterol", "Peak heart rate"):
        app.choose("Classes and properties", name)
    page.keyboard.press("Escape")
    expect(app.node("Cholesterol")).to_be_visible()
    app.choose("The question is about", "Patient")
    app.click("Add to the network")
    expect(page.get_by_role("button", name="New node")).to_be_visible()
    titles = {node.title: name for name, node in app.project.network.nodes.items()}
    rate = next(title for title in titles if "eak heart rate" in title)
    app.link("Age", rate)

    app.go("Learn")
    app.click("Learn the tables")
    expect(page.get_by_text("Learned from all 920 rows")).to_be_visible()

    app.go("What if")
    app.type("Age", "61")
    page.keyboard.press("Enter")
    net = app.project.network
    assert (net.objective, len(net.arcs)) == ("Who has heart disease?", 4)
    expected = wb.answer(net, {titles["Age"]: 61}, net.target, "heart disease")
    expect(page.get_by_test_id("answer")).to_contain_text(f"{expected.probability:.1%}")

    app.go("In the ontology")
    app.click("Download", "tab")
    enriched = app.download("Download as")
    assert len(wb.load_ontology(enriched)) > len(original)

    app.open("ontology")
    page.locator("input[type=file]").set_input_files(enriched)
    expect(page.get_by_text("Fuzzy datatypes:")).to_be_visible()
    assert app.project.network == net
    assert len(app.project.ontology) == len(original)
    app.go("What if")
    app.type("Age", "61")
    page.keyboard.press("Enter")
    expect(page.get_by_test_id("answer")).to_contain_text(f"{expected.probability:.1%}")

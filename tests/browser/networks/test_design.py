import numpy as np
import pandas as pd
from playwright.sync_api import expect

import workbench as wb
from tests.bridge.clinic import patients


def add_node(app, name, kind="Named states", states=""):
    app.click("New node")
    app.page.get_by_role("radio", name=kind).click()
    if states:
        app.type("States, on lines or with commas", states)
    elif kind == "Measurement":
        app.type("Clearly high at", "100,0")
    app.type("Name", name)
    app.page.get_by_role("button", name="Add", exact=True).dblclick()
    expect(app.node(name)).to_be_visible()


def test_a_network_is_built_from_nothing_learned_and_checked(app, tmp_path):
    rng = np.random.default_rng(0)
    flu = rng.random(400) < 0.3
    cases = pd.DataFrame(
        {
            "flu": np.where(flu, "yes", "no"),
            "cough": np.where(rng.random(400) < 0.1 + 0.7 * flu, "yes", "no"),
            "fever": rng.normal(25 + 50 * flu, 15).round(),
        }
    )
    cases.loc[:4, "flu"] = "yess"
    cases.to_csv(tmp_path / "clinic.csv", index=False)

    page = app.open("design")
    add_node(app, "flu", states="yes, no")
    add_node(app, "cough")
    add_node(app, "fever", "Measurement")
    app.link("flu", "fever")
    app.link("fever", "flu")
    expect(page.get_by_text("would close the cycle fever → flu → fever")).to_be_visible()
    app.click("Undo")
    app.until(lambda project: project.network.arcs == ())
    app.click("Redo")
    assert app.until(lambda project: project.network.arcs).network.nodes["flu"].states == (
        "yes",
        "no",
    )

    app.go("Learn")
    page.locator("input[type=file]").set_input_files(tmp_path / "clinic.csv")
    expect(page.get_by_text("unknown, in 5 of 400 cases")).to_be_visible()
    expect(page.get_by_role("button", name="Learn the tables")).to_be_disabled()
    app.choose("yess", "yes")
    app.click("Learn the tables")
    expect(page.get_by_text("Learned from all 400 rows")).to_be_visible()
    expect(page.get_by_text("the clearest is flu with cough")).to_be_visible()
    share = (cases["flu"] != "no").mean()
    assert abs(app.project.network.nodes["flu"].cpt[0] - share) < 0.01

    page.get_by_text("Details").first.click()
    app.click("Link flu → cough")
    expect(page.get_by_text("Out of date")).to_be_visible()
    app.click("Learn again")
    expect(page.get_by_text("No arc is clearly missing")).to_be_visible()


def test_a_suggestion_is_reviewed_before_it_is_applied_and_saved(app):
    rng = np.random.default_rng(1)
    ill = rng.random(200) < 0.5
    table = pd.DataFrame({"id": range(200), "level": rng.normal(3 * ill), "**ill**": ill})
    page = app.open("design", table=table)
    app.click("Start from a table")
    app.choose("Column to predict", "**ill**")
    expect(page.get_by_text("Left out: 'id'")).to_be_visible()
    assert app.project.network is None
    app.click("Use this network")
    app.until(lambda project: project.network.arcs == (("**ill**", "level"),))
    expect(app.page.get_by_role("button", name="New node")).to_be_visible()

    app.click("Files", "tab")
    expect(page.get_by_text("fuzzy states of 'level' become crisp")).to_be_visible()
    enriched = wb.load_ontology(app.download("Download as"))
    assert wb.extract_network(enriched) == app.project.network

    app.go("Learn")
    app.click("Cross-validation", "tab")
    app.click("Cross-validate")
    expect(page.get_by_text("the network got **ill** right")).to_be_visible()
    expect(page.get_by_text("tables, cuts and arcs were fitted again")).to_be_visible()


def test_what_silence_means_is_asked_and_kept(app):
    onto = patients(denied=40)
    network = wb.bind_network(onto, ["Ill", "Smoker"], target="Ill", population="Patient")
    page = app.open("learn", ontology=onto, network=network)
    expect(page.get_by_text("Its share is 22% if those are “no”")).to_be_visible()
    page.get_by_role("radiogroup", name="Where Ill is not stated").get_by_text(
        "No", exact=True
    ).click()
    expect(page.get_by_text("Ill is not stated of 116 cases")).to_be_visible()
    app.go("Design")
    app.node("Ill").click()
    choice = page.get_by_role("radiogroup", name="Where Ill is not stated")
    choice.get_by_text("Unknown").click()
    app.until(lambda project: project.network.nodes["Ill"].binding.unstated == "unknown")

import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import workbench as wb
from tests.shared_data import shared
from workbench.drawing.shapes import percent


def findings(project):
    return dict(wb.Scenario.from_json(project.get("what_if")).evidence)


def expect_bar(app, net, node, state, evidence, **options):
    value = wb.query(net, evidence, **options)[node][state]
    expect(app.bar(net.nodes[node].title, state)).to_contain_text(percent(value))


def test_findings_scenarios_and_every_panel(app):
    page = app.open("what_if", example="tumour")
    net = app.project.network
    app.bar("Chromatin texture", "coarse").click()
    expect_bar(app, net, "diagnosis", "malignant", {"texture": "coarse"})

    expect(page.get_by_role("combobox", name="Finding on")).to_have_value(re.compile("^Chromatin"))
    app.choose("Finding on", "Size of largest nuclei")
    expect(page.get_by_role("combobox", name="Finding on")).to_have_value(re.compile("^Size of"))
    page.get_by_role("slider", name="No value yet").press("End")
    evidence = findings(app.until(lambda project: len(findings(project)) == 2))
    expect_bar(app, net, "diagnosis", "malignant", evidence)
    page.reload()
    expect_bar(app, net, "diagnosis", "malignant", evidence)

    for tab, words in {
        "Response": "Together with",
        "Best next test": "between",
        "Most probable picture": "most probable",
        "Sensitivity": "P(",
        "Methods": "Averaged (distribution).",
        "Scenarios": "runs from",
    }.items():
        app.click(tab, "tab")
        expect(page.get_by_role("tabpanel", name=tab)).to_contain_text(words)
        expect(page.get_by_test_id("stAlert")).to_have_count(0)
    page.get_by_label("Name", exact=True).fill("Mine")
    app.click("Save scenario")
    app.until(lambda project: project.get("scenarios")[-1]["name"] == "Mine")
    assert wb.Scenario.from_json(app.project.get("scenarios")[-1]).evidence == evidence

    app.click("Cases", "tab")
    scores = pd.read_csv(app.download("Download the scores"), index_col=0)
    cases = wb.case_table(app.project.ontology, net)
    expected = wb.predict(net, cases, ["diagnosis"]).to_numpy()
    assert scores.iloc[:, :2].to_numpy() == pytest.approx(expected)  # Their intervals follow.
    page.get_by_label("Load case number").fill("20")
    page.keyboard.press("Enter")
    expect_bar(app, net, "diagnosis", "malignant", cases.iloc[19].drop("diagnosis").to_dict())

    page.get_by_text("Present", exact=True).click()
    expect(page.get_by_test_id("stSidebar")).to_be_hidden()


def test_conflicts_are_named_and_interventions_differ_from_observations(app):
    net = wb.load_network(shared("networks/bif/asia.bif.gz"))
    page = app.open("what_if", network=net)
    for node, state in [("either", "no"), ("lung", "yes")]:
        app.bar(node, state).click()
    expect(page.get_by_test_id("stAlert").first).to_contain_text("either is no; lung is yes")
    app.click("either is no")
    expect(page.get_by_role("button", name="either is no")).to_have_count(0)
    app.choose("Given as", "Intervention")
    expect(page.get_by_text("Set it to")).to_be_visible()
    page.get_by_role("radio", name="yes").click()
    expect_bar(app, net, "smoke", "yes", {}, interventions={"lung": "yes"})
    expect(page.locator(".edge.muted")).to_have_count(1)


def test_remedies_stand_beside_their_messages(app):
    rng = np.random.default_rng(1)
    ill = rng.random(200) < 0.5
    table = pd.DataFrame({"level": rng.normal(10 + 3 * ill), "ill": np.where(ill, "yes", "no")})
    page = app.open("what_if", network=wb.learn(wb.suggest_network(table, "ill"), table).network)
    app.type("Exact value", "999")
    page.keyboard.press("Enter")
    app.click("Widen the range")
    expect(app.node("level")).to_contain_text("observed: 999")

    app.choose("Given as", "Intervention")
    page.get_by_role("radio").last.click()
    app.click("Mark as causal")
    expect(page.get_by_role("tabpanel", name="Why")).to_contain_text("No single finding changes")
    expect(page.get_by_test_id("stAlert")).to_have_count(0)


def test_bars_follow_a_slider_and_clicks_ahead_of_the_server(app):
    page = app.open("what_if", example="tumour", what_if={"name": "", "state": "malignant"})
    net, answer = app.project.network, page.get_by_test_id("answer")
    slider = page.get_by_role("slider")
    box = slider.bounding_box()
    page.mouse.move(box["x"] + 0.3 * box["width"], box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"] + 0.6 * box["width"], box["y"] + box["height"] / 2, steps=5)
    evidence = {"nuclearSize": float(slider.input_value())}
    expect_bar(app, net, "diagnosis", "malignant", evidence)
    assert findings(app.project) == {}

    app.lag(1)
    page.mouse.up()
    for _ in range(6):
        slider.press("ArrowRight")
        page.wait_for_timeout(300)
    evidence["nuclearSize"] = float(slider.input_value())
    app.bar("Chromatin texture", "coarse").click()
    evidence["texture"] = "coarse"
    early = answer.inner_text()
    assert wb.answer(net, evidence, "diagnosis", "malignant").summary in early
    app.until(lambda project: findings(project) == evidence)
    app.settle()
    assert answer.inner_text() == early
    for _ in range(8):
        app.project.undo()
    assert (findings(app.project), app.project.undo_note()) == ({}, None)

    app.go("Home")
    app.click("Calculator")
    assert "On 569 cases" in app.download("Download the calculator").read_text()

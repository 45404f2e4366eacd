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


def give(app, title, way, state):
    app.field(title).get_by_role("combobox").first.select_option(way)
    app.field(title).get_by_role("button", name=state, exact=True).click()


def test_findings_scenarios_and_every_panel(app):
    page = app.open("what_if", example="tumour")
    net = app.project.network
    app.bar("Chromatin texture", "coarse").click()
    page.get_by_role("slider", name="Size of largest nuclei").press("End")
    evidence = findings(app.until(lambda project: len(findings(project)) == 2))
    expect_bar(app, net, "diagnosis", "malignant", evidence)
    page.reload()
    expect_bar(app, net, "diagnosis", "malignant", evidence)

    for tab, words in {
        "Response": "Together with",
        "Best next test": "between",
        "More": "Scored 569 rows",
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

    app.click("More", "tab")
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
    expect(page.get_by_test_id("answer")).to_contain_text("either is no; lung is yes")
    app.click("Retract either")
    give(app, "lung", "By intervention", "yes")
    expect_bar(app, net, "smoke", "yes", {}, interventions={"lung": "yes"})
    expect(page.locator(".edge.muted")).to_have_count(1)

    give(app, "bronc", "By ruling out", "no")
    app.field("xray").get_by_role("combobox").select_option("As weights")
    app.field("xray").get_by_role("slider", name="Weight of no").fill("0.25")
    evidence = {"bronc": wb.Not("no"), "xray": {"yes": 1, "no": 0.25}}
    app.until(lambda project: findings(project) == evidence)
    app.click("Inference")
    app.choose("Read weights and memberships as", "Fixed probability")
    options = {"interventions": {"lung": "yes"}, "method": "soft"}
    expect_bar(app, net, "xray", "yes", evidence, **options)
    page.keyboard.press("Escape")
    app.bar("bronc", "no").click()
    expect_bar(app, net, "dysp", "yes", evidence | {"bronc": "no"}, **options)


def test_remedies_stand_beside_their_messages(app):
    rng = np.random.default_rng(1)
    ill = rng.random(200) < 0.5
    table = pd.DataFrame({"level": rng.normal(10 + 3 * ill), "ill": np.where(ill, "yes", "no")})
    page = app.open("what_if", network=wb.learn(wb.suggest_network(table, "ill"), table).network)
    app.type("level", "999")
    page.keyboard.press("Enter")
    app.click("Widen the range")
    expect(app.node("level")).to_contain_text("observed: 999")

    give(app, "level", "By intervention", app.project.network.nodes["level"].states[-1])
    app.click("Mark as causal")
    expect(page.get_by_role("tabpanel", name="Why")).to_contain_text("No single finding changes")
    expect(page.get_by_test_id("stAlert")).to_have_count(0)


def test_bars_follow_a_slider_and_clicks_ahead_of_the_server(app):
    page = app.open("what_if", example="tumour", what_if={"name": "", "state": "malignant"})
    page.set_viewport_size({"width": 1024, "height": 700})
    page.reload()
    expect(page.locator(".legend")).to_contain_text("Click a state")  # All of it is in view.
    net, answer = app.project.network, page.get_by_test_id("answer")
    slider = page.get_by_role("slider").first
    box = slider.bounding_box()
    app.lag(0.7)
    app.bar("Chromatin texture", "coarse").click()
    page.mouse.move(box["x"] + 0.1 * box["width"], box["y"] + box["height"] / 2)
    page.mouse.down()
    expect(page.get_by_text("Observe that Chromatin")).to_be_visible()  # A reply in mid-drag.
    page.mouse.move(box["x"] + 0.3 * box["width"], box["y"] + box["height"] / 2, steps=5)
    evidence = {"texture": "coarse", "nuclearSize": float(slider.input_value())}
    expect_bar(app, net, "diagnosis", "malignant", evidence)
    assert findings(app.project) == {"texture": "coarse"}

    page.mouse.up()
    slider.press("ArrowRight")
    evidence["nuclearSize"] = float(slider.input_value())
    give(app, "Indentations", "In words", "few")
    evidence["indentations"] = wb.Term("few")
    early = answer.inner_text()
    assert percent(wb.query(net, evidence)["diagnosis"]["malignant"]) in early
    app.until(lambda project: findings(project) == evidence)
    app.settle()
    assert answer.inner_text() == early

    app.bar("Roughness of outline", "rough").click()
    app.click("Undo")
    app.type("Average nuclear size", "14,5")
    app.go("Home")
    name = net.node("Average nuclear size").name
    app.until(lambda project: findings(project) == evidence | {name: 14.5})
    page.get_by_role("button", name="Undo").click(click_count=5, delay=30)
    app.until(lambda project: (findings(project), project.undo_note()) == ({}, None))

    app.click("Calculator")
    assert "On 569 cases" in app.download("Download the calculator").read_text()

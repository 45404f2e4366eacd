"""One history across the pages, and saved things that know what they depend on."""

import shutil

import pandas as pd
import pytest
from playwright.sync_api import expect

import workbench as wb
from benchmarks import browser as driver
from tests.browser.conftest import App
from tests.browser.reviewer import Reviewer
from tests.project.following.test_following import ward
from workbench.bridge.storage.vocabulary import PROB
from workbench.examples.example import DATA
from workbench.project.learning import zero_columns
from workbench.project.questions import saved_scenarios

SMOKING = wb.Network(
    [
        wb.Node("smoker", ["often", "never"], cpt=[0.3, 0.7]),
        wb.Node("cough", ["yes", "no"], ["smoker"], [[0.8, 0.2], [0.1, 0.9]]),
    ],
    target="cough",
)
VISITS = pd.DataFrame({"smoker": ["often", "never"] * 15, "cough": ["yes", "no", "no"] * 10})


def sees(app, text):
    expect(app.page.get_by_text(text).first).to_be_visible()


def travel(app, way, step):
    """Read the name of the step, and press its button."""
    history = app.page.locator(".st-key-history")
    expect(history).to_contain_text(f"{way}: {step}")
    history.get_by_role("button", name=way).click()


def open_ontology(app, path):
    app.go("Ontology")
    app.click("Open")
    app.upload(path)
    expect(app.page.locator(".st-key-history")).to_contain_text("Undo: Open")
    app.page.keyboard.press("Escape")


def test_verdicts_stay_with_their_ontology_and_undo_stays_in_its_place(app):
    reviewer, page = Reviewer(app), app.open("completeness", example="wildlife")
    undo = page.locator(".st-key-history").get_by_role("button", name="Undo")
    place = undo.bounding_box()
    for statement in ("“Jaguar” is a “Predator”", "“Trout” is a “Swimmer”"):
        reviewer.decide(statement, "Accept")
    open_ontology(app, DATA / "wine.ttl")
    sees(app, "Set aside until their input returns")
    app.go("Completeness")
    sees(app, "Checking the ontology “wine”")
    expect(page.get_by_role("button", name="Apply")).to_have_count(0)
    assert undo.bounding_box() == place
    travel(app, "Undo", "Open wine")
    sees(app, "Apply 2 to the ontology")


def test_one_undo_brings_back_what_a_file_replaced_and_the_download_is_fresh(app, tmp_path):
    example = wb.load_example("cancer")
    scored = wb.write_posteriors(example.ontology, example.network, "cancer", blind=True)
    wb.save_ontology(wb.embed_network(scored, example.network), tmp_path / "all.ttl")
    app.open("", ontology=ward(), network=SMOKING)
    open_ontology(app, tmp_path / "all.ttl")
    travel(app, "Undo", "Open")
    app.until(lambda project: project.network == SMOKING and len(project.ontology) == len(ward()))
    travel(app, "Redo", "Open")
    app.until(lambda project: project.network == example.network)

    app.go("Learn")
    app.click("Learn the tables")
    project = app.until(lambda project: project.network != example.network)
    app.go("Ontology")
    app.click("Download")
    saved = wb.load_ontology(app.download("Download as Turtle"))
    assert wb.extract_network(saved) == project.network
    query = f"""SELECT ?p {{ ?said <{PROB.about}>/<{PROB.state}> "yes" ;
        <{PROB.hasProbability}>/<{PROB.value}> ?p }} ORDER BY ?p"""
    cases = wb.case_table(project.ontology, project.network)
    fresh = wb.predict(project.network, cases, "cancer")["cancer"]["yes"]
    assert wb.sparql(saved, query)["p"].tolist() == pytest.approx(sorted(fresh))


def test_nodes_follow_their_terms_and_learn_says_what_is_out_of_date(app):
    onto = ward()
    net = wb.bind_network(onto, ["age", "Ill"], arcs=[("age", "Ill")], population="Person")
    page = app.open("learn", ontology=onto, network=net)
    app.click("Learn the tables")
    app.until(lambda project: project.result("learn").value)
    app.go("Ontology")
    app.click("Fuzzy terms", "tab")
    app.type("State 2", "senior")
    page.get_by_role("slider").last.press("ArrowLeft")
    expect(page.get_by_test_id("stSliderThumbValue").last).not_to_have_text("60.0")
    app.click("Save in the ontology")
    sees(app, "Learn again.")
    age = app.project.network.nodes["age"]
    assert age.states == ("young", "senior")
    assert age.memberships[1].parameters[1] < 60
    app.go("Home")
    sees(app, "Out of date: the network changed")
    app.go("Learn")
    sees(app, "Out of date.")
    travel(app, "Undo", "Shape the states")
    expect(page.get_by_text("Out of date.")).to_be_hidden()

    open_ontology(app, DATA / "wine.ttl")
    app.go("Learn")
    expect(page.get_by_test_id("stAlert").first).to_contain_text("it gives no cases of")
    expect(page.get_by_text("0 cases")).to_have_count(0)


def test_scenarios_and_findings_come_back_and_an_intervention_stays_on_the_board(app):
    saved = [wb.Scenario("Heavy", {"smoker": "often"}).to_json()]
    forced = wb.Scenario("", interventions={"smoker": "never"}).to_json()
    page = app.open("what_if", network=SMOKING, table=VISITS, scenarios=saved, what_if=forced)
    app.click("More", "tab")
    scores = pd.read_csv(app.download("Download the scores"))
    assert set(scores.select_dtypes(float).iloc[:, 0].round(6)) == {0.8, 0.1}
    app.click("Heavy")
    travel(app, "Undo", "Choose the scenario")
    app.until(lambda project: project.get("what_if") == forced)

    app.go("Design")
    app.node("smoker").click()
    app.click("States", "tab")
    page.get_by_role("gridcell", name="often", exact=True).click()
    page.keyboard.type("daily\n", delay=30)
    app.click("Save states")
    app.until(lambda project: saved_scenarios(project)["Heavy"].evidence == {"smoker": "daily"})
    travel(app, "Undo", "Changed the states")
    app.until(lambda project: project.network == SMOKING and project.get("scenarios") == saved)


def test_a_replaced_table_comes_back_with_its_fixes_and_a_cleared_fix_is_gone(app, tmp_path):
    table = VISITS.assign(weight=[0, 0, *range(50, 78)])
    VISITS[:9].to_csv(tmp_path / "other.csv", index=False)
    page = app.open("design", table=table)
    app.click("From a table", "tab")
    app.choose("Columns in which 0 means missing", "weight")
    page.keyboard.press("Escape")
    app.until(lambda project: zero_columns(project) == ["weight"])
    page.get_by_text("30 rows, 3 columns").click()
    app.upload(tmp_path / "other.csv")
    travel(app, "Undo", "Load other.csv")
    sees(app, "30 rows, 3 columns")
    assert zero_columns(app.project) == ["weight"]
    page.get_by_role("button", name="Clear all").click()
    app.click("Use this network")
    project = app.until(lambda project: project.network)
    cases = wb.project_cases(project)
    assert wb.match_columns(project.network, cases.table, cases.fixes).observed("weight") == 30


def test_every_result_survives_a_restart(app, tmp_path):
    VISITS[:7].to_csv(tmp_path / "new.csv", index=False)
    onto = wb.load_example("wine").ontology
    app.open("learn", ontology=onto, network=SMOKING, table=VISITS)
    app.click("Learn the tables")
    app.until(lambda project: project.result("learn").value)
    app.click("Cross-validation", "tab")
    app.click("Cross-validate")
    sees(app, "Right and wrong answers")
    app.go("Ontology")
    app.click("SPARQL", "tab")
    app.click("Run")
    sees(app, "All rows")
    app.go("What if")
    app.click("More", "tab")
    app.page.get_by_text("Another table").click()
    sees(app, "A table to score")
    app.upload(tmp_path / "new.csv")
    sees(app, "Download the scores of new.csv")
    app.go("Axioms")
    project = app.until(lambda project: project.result("axioms").value)

    copy = shutil.copytree(project.folder, tmp_path / "home" / "copy")
    manifest = (copy / "project.json").read_bytes()
    with driver.serving(copy.parent) as address:
        again = App(address, None, app.page.context.new_page())
        driver.visit(again.page, f"{address}/learn")
        sees(again, project.result("learn").value.fit.summary)
        again.click("Cross-validation", "tab")
        sees(again, "Right and wrong answers")
        expect(again.page.get_by_text("Out of date")).to_have_count(0)
        again.go("Ontology")
        again.click("SPARQL", "tab")
        sees(again, "All rows")
        expect(again.page.get_by_text("Out of date")).to_have_count(0)
        again.go("What if")
        again.click("More", "tab")
        sees(again, "Download the scores of new.csv")
        again.go("Axioms")
        expect(Reviewer(again).rows.first).to_be_visible()
    assert (copy / "project.json").read_bytes() == manifest  # So nothing was run again.

"""The pages ask, and say, what the library knows about causes, columns and weights."""

import numpy as np
import pandas as pd
from playwright.sync_api import expect

import workbench as wb
from workbench.bayes.model import origin

RANDOM = np.random.default_rng(0)
ILL = RANDOM.random(200) < 0.3
CASES = pd.DataFrame(
    {
        "glucose": np.round(RANDOM.normal(95, 10, 200) + ILL * 50),
        "cough": np.where(RANDOM.random(200) < 0.2 + 0.6 * ILL, "yes", "no"),
        "ill": np.where(ILL, "yes", "no"),
    }
)
NET = wb.learn(wb.suggest_network(CASES, "ill"), CASES).network


def test_an_intervention_waits_for_causal_arcs(app):
    asked = wb.Scenario("", interventions={"cough": "yes"}).to_json()
    page = app.open("what_if", network=NET, what_if=asked)
    expect(page.get_by_text("Arcs from data are not causes").first).to_be_visible()
    expect(page.get_by_text("same as the baseline")).to_have_count(0)
    app.click("Mark as causal")
    app.until(lambda project: ("ill", "cough") not in origin.associations(project.network))
    expect(page.get_by_text("same as the baseline").first).to_be_visible()


def test_a_table_is_scored_row_for_row_once_its_columns_are_settled(app, tmp_path):
    (path := tmp_path / "new.csv").write_text(
        "id,sugar,cough\nA,170,yes\n,,\nC,-999,no\nD,lost,no\nE,88.5,no\n"
    )
    page = app.open("what_if", network=NET)
    app.click("More", "tab")
    page.get_by_role("tabpanel", name="Cases").locator("input[type=file]").set_input_files(path)
    app.click("Read 'sugar' as glucose")
    expect(page.get_by_text("Scored 5 rows from")).to_contain_text("-999 is far outside")
    expect(page.locator("[role=columnheader]").last).to_have_text("Note")
    scores = pd.read_csv(app.download("Download the scores"), keep_default_na=False)
    assert scores["id"].tolist() == ["A", "", "C", "D", "E"]
    assert (scores["note"] != "").tolist() == [False, False, True, True, False]


def test_rows_count_as_a_column_says(app):
    counted = pd.DataFrame({"ill": ["yes", "no"], "count": [10, 90]})
    page = app.open("learn", network=wb.Network([wb.Node("ill", ["yes", "no"])]), table=counted)
    app.choose("Each row counts as", "as many cases as count says")
    app.click("Learn")
    app.until(lambda project: 0.1 < project.network.nodes["ill"].cpt[0] < 0.11)
    expect(page.get_by_text("stand for 100 cases").first).to_be_visible()

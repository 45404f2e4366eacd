"""What Python puts on the board. tests/browser/networks/test_calculator.py runs the page."""

import json
import re
from itertools import combinations

import numpy as np
import pandas as pd
import pytest

import workbench as wb
from tests.shared_data import shared
from workbench.bayes.board.served import served_answer
from workbench.cli import main
from workbench.project.questions import save_scenario
from workbench.project.report.calculator import project_calculator


def ward(oldest=97.125):
    rng = np.random.default_rng(0)
    ill = rng.random(120) < 0.4
    table = pd.DataFrame({name: rng.normal(50 + 12 * ill, 8).round(3) for name in ("a", "b", "c")})
    table.loc[0, "a"], table["ill"] = oldest, np.where(ill, "yes", "no")
    return table.set_axis([f"Patient {n}" for n in range(120)])


def learned(table):
    return wb.learn(wb.suggest_network(table, "ill", structure="naive"), table).network


def model_in(page):
    return json.loads(re.search(r'id="model">(.*?)</script>', page)[1])


def test_the_file_has_scores_but_nobodys_name_or_value(tmp_path):
    table, path = ward(), tmp_path / "risk.html"
    net = learned(table)
    scores = wb.cross_validate(net, table, folds=3, methods=["virtual"])
    wb.save_calculator(net, path, validation=scores)
    page = path.read_text()
    assert "about 120 cases" in page
    assert f"{scores.accuracy:.1%}" in page
    assert "Patient" not in page
    assert "97.125" not in page
    wb.save_calculator(learned(ward(97.25)), path)
    ranges = [
        [model_in(text)["nodes"][0][key] for key in ("title", "plausible", "slider")]
        for text in (page, path.read_text())
    ]
    assert ranges[0] == ranges[1]
    assert ranges[0][0] == "a"


def test_a_project_leaves_out_its_cases_and_scores_that_are_not_its_networks(tmp_path, capsys):
    table = ward()
    project = wb.Project.create(tmp_path / "p", parts={"table": table, "network": learned(table)})
    save_scenario(project, wb.Scenario("Mrs Smith", table.iloc[0].drop("ill").to_dict()))
    save_scenario(project, wb.Scenario("Typical", {"a": 50, "b": 55, "c": 60}))
    assert main(["calculator", str(project.folder), "-o", str(tmp_path / "risk.html")]) == 0
    page = (tmp_path / "risk.html").read_text()
    assert [each["name"] for each in model_in(page)["scenarios"]] == ["Typical"]
    assert "Mrs Smith" not in page
    assert "'Mrs Smith' is left out" in capsys.readouterr().err
    assert "On 120 cases" in page
    project.save("Other cases", table=table.iloc[:40])
    assert "No validation came with it" in project_calculator(project).page


def test_what_a_browser_cannot_do_is_refused_by_name(tmp_path):
    path, net = tmp_path / "risk.html", wb.load_example("cancer").network
    soft = wb.Scenario("Hunch", {"coma": {"yes": 0.7, "no": 0.3}}, method="soft")
    with pytest.warns(UserWarning, match="'Hunch' is left out. It needs the soft method"):
        wb.save_calculator(net, path, scenarios=[soft])
    before = path.read_text()
    wait = wb.Node("treat", ["yes", "no"], ["coma"], kind="decision")
    with pytest.raises(wb.WorkbenchError, match="Add a utility"):
        wb.save_calculator(net.with_nodes(wait), path)
    causes = [wb.Node(name, range(10)) for name in "abcdefgh"]
    effects = [wb.Node(a + b, ["yes", "no"], [a, b]) for a, b in combinations("abcdefgh", 2)]
    with pytest.raises(wb.TooLarge, match="BOARD_PRODUCTS"):
        wb.save_calculator(wb.Network([*causes, *effects]), path)
    assert path.read_text() == before


def test_the_server_advises_on_a_diagram_where_the_browser_cannot():
    net = wb.load_network(shared("decisions/OilWildcatter.xml"))

    def served(**evidence):
        return served_answer(net, wb.Scenario("", evidence), "OilContents", None, net.nodes)

    assert [(o["name"], round(o["worth"], 9)) for o in served()["action"]["options"]] == [
        ("Yes", 22.5),
        ("No", 20),
    ]
    assert served(Testing="Yes")["action"]["depends"] == ["TestResult"]
    found = served(Testing="Yes", TestResult="diffuse")
    assert found["action"]["options"][0]["name"] == "No"
    assert dict(found["beliefs"])["OilContents"][0] == pytest.approx(0.3 / 0.41)


def test_the_widget_and_python_share_findings():
    net = wb.load_example("cancer").network
    board = wb.explore(net, {"Calcium": wb.Term("raised")})
    sent = json.loads(json.dumps(board.get_state("findings")["findings"]))
    board.set_state({"findings": [*sent, ["coma", "yes"]]})
    assert board.findings == {"calcium": wb.Term("raised"), "coma": "yes"}
    board.findings = {"coma": "perhaps"}
    assert board.get_state("findings") == {"findings": [("coma", "perhaps")]}


@pytest.mark.parametrize("text", ["1,700", "17 mm"])
def test_a_misspelt_measurement_is_not_taken_for_a_misspelt_state(text):
    with pytest.raises(wb.WorkbenchError, match="Give a plain number"):
        wb.query(wb.load_example("cancer").network, {"calcium": text})
